/* Asks what Krb5.java asks. */
#include <com_err.h>
#include <krb5.h>
#include <stdio.h>

int main(void) {
    krb5_context context;
    krb5_keyblock key;
    krb5_principal principal;
    krb5_data password = {0, 5, "berth"}, salt = {0, 4, "salt"};
    if (krb5_init_context(&context)) return 1;
    if (krb5_c_string_to_key(context, ENCTYPE_AES256_CTS_HMAC_SHA1_96, &password, &salt, &key)) return 1;
    puts(error_message(krb5_parse_name(context, "a@b@c", &principal)));
    for (unsigned i = 0; i < key.length; i++) printf("%02x", key.contents[i]);
    puts("");
}
