/* Asks what Hdf5.java asks. */
#include <hdf5.h>
#include <hdf5_hl.h>
#include <stdio.h>

int main(void) {
    unsigned major, minor, release;
    H5get_libversion(&major, &minor, &release);
    printf("%u.%u.%u\n", major, minor, release);
    hid_t file = H5Fcreate("c.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    double read[3];
    printf("%d\n", H5LTmake_dataset_int(file, "primes", 1, (hsize_t[]){3}, (int[]){2, 3, 5}));
    printf("%d\n", H5LTread_dataset_double(file, "primes", read));
    printf("%ld\n%d\n", (long)read[2], H5Fclose(file));
}
