/* What the parts of the guard offer each other. */
#ifndef GUARD_H
#define GUARD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define EXPORTED __attribute__((visibility("default")))

/* guard.c */

/* Guard.java has the same numbers. */
enum event { OPENS_MODULE, ASKS_FOR_MODULE, CHANGES_HANDLER, LOCKS_A_FILE, EXITS };

/* Returns Berth's answer, or zero if Berth no longer listens. */
long tell_berth(enum event event, long first, long second, long third);

/* A forked child is a process of its own, and gets the C library's functions as they are. */
bool in_forked_child(void);

/* Tells whether an address lies in a private copy of this runtime's, whichever backend it belongs to. */
bool is_in_any_copy(const void *address);

/* Tells whether the copy has yet to retire. A signal handler may ask. */
bool is_serving(void);

void *guarded_dlopen(const char *name, int flags);
void guarded_exit(int status);
void guarded_immediate_exit(int status);

/* imports.c */

/* Points the imports of every library under a directory at the guarded functions. Repeating it does no harm. */
void redirect_imports(const char *directory);

/* Tells whether an address lies in the code of one of those libraries. A signal handler may ask. */
bool is_guarded_code(uintptr_t address);

/* locks.c */

int guarded_fcntl(int descriptor, int command, ...);
int guarded_lockf(int descriptor, int command, off_t length);
int guarded_close(int descriptor);
int guarded_fclose(FILE *stream);

/* signals.c */

int guarded_sigaction(int number, const struct sigaction *action, struct sigaction *before);
sighandler_t guarded_signal(int number, sighandler_t handler);
sighandler_t guarded_sysv_signal(int number, sighandler_t handler);

#endif
