/* Asks what Jemalloc.java asks. */
#include <stdio.h>
#include <stdlib.h>

int mallctl(const char *name, void *value, size_t *size, void *replacement, size_t replacement_size);
size_t malloc_usable_size(void *memory);
size_t nallocx(size_t size, int flags);

int main(void) {
    const char *version;
    size_t size = sizeof version;
    mallctl("version", &version, &size, NULL, 0);
    printf("%s\n%zu\n%zu\n", version, malloc_usable_size(malloc(1025)), nallocx(5000, 0));
}
