/*
 * Keeps the process's signal handlers from OpenCL drivers.
 *
 * A JVM takes SIGSEGV in normal work. LLVM, which PoCL and others compile kernels with, replaces that handler and a
 * dozen more at its first use, with ones that last for one signal. It does so only once in a process.
 */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <signal.h>

typedef struct Handlers {
    struct sigaction of[SIGSYS + 1];
} Handlers;

void save_handlers(Handlers *saved);

/* Puts back those that have changed. */
void restore_handlers(const Handlers *saved);

/*
 * If the driver that this address lies in links to LLVM, has LLVM install its handlers now, and undoes that at once.
 * They are then in place for some microseconds, and not for all of the driver's start or a kernel's build.
 */
void forestall_llvm(const void *in_driver);

#endif
