/* The kernel cannot run a program for aarch64, so the emulated JVM starts Berth's hosts through the emulator too. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int execve(const char *path, char *const arguments[], char *const environment[]) {
    char *emulated[32] = {EMULATOR, (char *) path};
    if (!strstr(path, "/berth-host")) {
        return (int) syscall(SYS_execve, path, arguments, environment);
    }
    for (int i = 1; i < 30 && arguments[i]; i++) {
        emulated[i + 1] = arguments[i];
    }
    return (int) syscall(SYS_execve, EMULATOR, emulated, environment);
}
