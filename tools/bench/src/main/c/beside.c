/* A library that reads its version from a file beside itself. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int version(void) {
    Dl_info self;
    char path[4096];
    int value = -1;
    dladdr((void *)version, &self);
    int directory = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    snprintf(path, sizeof path, "%.*s/version%d.txt", directory, self.dli_fname, VERSION);
    FILE *data = fopen(path, "r");
    if (data) {
        value = fgetc(data) - '0';
        fclose(data);
    }
    return value;
}
