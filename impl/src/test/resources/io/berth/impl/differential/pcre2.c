/* Asks what Pcre2.java asks. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdio.h>

int main(void) {
    char version[64];
    pcre2_config(PCRE2_CONFIG_VERSION, version);
    int error;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR) "(\\p{Greek}+)-\\d{2}", PCRE2_ZERO_TERMINATED, PCRE2_UTF, &error, &offset, NULL);
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    printf("%s\n%d\n", version, pcre2_jit_compile(code, PCRE2_JIT_COMPLETE));
    printf("%d\n", pcre2_match(code, (PCRE2_SPTR) "α-1 βγδ-42", PCRE2_ZERO_TERMINATED, 0, 0, match, NULL));
    printf("%zu\n", pcre2_get_ovector_pointer(match)[3]);
}
