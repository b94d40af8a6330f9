/* Asks what OpenSsl.java asks. */
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdio.h>

int main(void) {
    if (!OSSL_PROVIDER_load(NULL, "legacy") || !OSSL_PROVIDER_load(NULL, "default")) return 1;
    puts(OpenSSL_version(OPENSSL_VERSION));
    const char *algorithms[] = {"MD4", "WHIRLPOOL", "SHA256"};
    for (int i = 0; i < 3; i++) {
        EVP_MD *digest = EVP_MD_fetch(NULL, algorithms[i], NULL);
        unsigned char out[64];
        unsigned length;
        if (!EVP_Digest("berth", 5, out, &length, digest, NULL)) return 1;
        printf("%s ", OSSL_PROVIDER_get0_name(EVP_MD_get0_provider(digest)));
        for (unsigned j = 0; j < length; j++) printf("%02x", out[j]);
        puts("");
    }
}
