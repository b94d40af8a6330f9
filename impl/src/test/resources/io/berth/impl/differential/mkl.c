/* Asks what Mkl.java asks. */
#include <stdio.h>

#include "product.h"

void MKL_Get_Version_String(char *text, int capacity);
int MKL_Get_Max_Threads(void);

int main(void) {
    char version[256] = "";
    MKL_Get_Version_String(version, sizeof version - 1);
    printf("%s\n%d\n", version, MKL_Get_Max_Threads());
    printf("%ld\n", product());
}
