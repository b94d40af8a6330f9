/* Asks what Sasl.java asks. */
#include <sasl/sasl.h>
#include <stdio.h>

int main(void) {
    if (sasl_client_init(NULL) != SASL_OK) return 1;
    int version, count = 0;
    sasl_version(NULL, &version);
    printf("%x\n", version);
    for (const char **name = sasl_global_listmech(); *name; name++, count++) puts(*name);
    /* One mechanism is built in, and would be all that there is without the modules. */
    return count < 2;
}
