/* Asks what Gmp.java asks. */
#include <gmp.h>
#include <stdio.h>

int main(void) {
    mpz_t factorial, prime;
    mpz_init(factorial);
    mpz_init(prime);
    mpz_fac_ui(factorial, 40);
    mpz_nextprime(prime, factorial);
    char text[128];
    gmp_snprintf(text, sizeof text, "%s %Zd %.2f", "prime", prime, 0.125);
    printf("%s\n%d\n", text, prime->_mp_size);
}
