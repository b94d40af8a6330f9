/* Asks what Icu.java asks. */
#include <stdio.h>
#include <unicode/ucol.h>

int main(void) {
    UVersionInfo version;
    u_getVersion(version);
    printf("%d.%d\n", version[0], version[1]);
    const char *locales[] = {"de", "sv"};
    for (int i = 0; i < 2; i++) {
        UErrorCode status = U_ZERO_ERROR;
        printf("%d\n", ucol_strcollUTF8(ucol_open(locales[i], &status), "ö", -1, "z", -1, &status));
        if (U_FAILURE(status)) return 1;
    }
}
