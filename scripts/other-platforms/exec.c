/* The kernel cannot run a program for aarch64, so the emulated JVM starts Berth's hosts through the emulator too. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int execvp(const char *path, char *const arguments[]) {
    char *emulated[32] = {EMULATOR, (char *) path};
    if (!strstr(path, "/berth-host")) {
        return execvpe(path, arguments, environ);
    }
    for (int i = 1; i < 30 && arguments[i]; i++) {
        emulated[i + 1] = arguments[i];
    }
    unsetenv("LD_PRELOAD");
    return execv(EMULATOR, emulated);
}
