/* Asks what Zstd.java asks. */
#include <stdio.h>
#include <zstd.h>

enum { SIZE = 40000 };

int main(void) {
    static unsigned char plain[SIZE], packed[SIZE], unpacked[SIZE];
    for (int i = 0; i < SIZE; i++) plain[i] = i * i % 251;
    puts(ZSTD_versionString());
    size_t size = ZSTD_compress(packed, SIZE, plain, SIZE, 9);
    for (size_t i = 0; i < size; i++) printf("%02x", packed[i]);
    printf("\n%zu\n", ZSTD_decompress(unpacked, SIZE, packed, size));
    printf("%d\n", unpacked[SIZE - 1]);
    puts(ZSTD_getErrorName(ZSTD_decompress(unpacked, 1, packed, size)));
}
