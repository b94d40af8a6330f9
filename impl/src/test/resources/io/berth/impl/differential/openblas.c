/* Asks what OpenBlas.java asks. */
#include <stdio.h>

#include "product.h"

const char *openblas_get_config(void);
int openblas_get_parallel(void);
int openblas_get_num_threads(void);

int main(void) {
    printf("%s\n%d\n%d\n", openblas_get_config(), openblas_get_parallel(), openblas_get_num_threads());
    printf("%ld\n", product());
}
