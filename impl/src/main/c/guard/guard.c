/*
 * The guard: it stands between one private copy in the container and the functions of the C library that act on the whole
 * process. Each copy that imports one of those has a copy of the guard, so the state here is one generation's.
 */
#include "guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

#include "modules.h"

AS_AT_FIRST(dlopen);

typedef long Listener(long event, long first, long second, long third);

static char backend[128];
static char directory[PATH_MAX];
static char stub[PATH_MAX];
static pid_t container;
static Listener *_Atomic listener;
static atomic_int telling;

/* Berth calls this when the copy has been loaded. The directory ends with a slash. */
EXPORTED void berth_guard_start(const char *name, const char *copy_directory, const char *copy_stub, Listener *berth) {
    /* A library that loads only once keeps its guard for later generations. */
    if (!container) {
        snprintf(backend, sizeof backend, "%s", name);
        snprintf(directory, sizeof directory, "%s", copy_directory);
        snprintf(stub, sizeof stub, "%s", copy_stub);
        container = getpid();
        redirect_imports(directory);
    }
    listener = berth;
}

/* The listener may be freed when this has returned. */
EXPORTED void berth_guard_stop(Listener *berth) {
    atomic_compare_exchange_strong(&listener, &berth, NULL);
    while (telling) {
        sched_yield();
    }
}

bool in_forked_child(void) {
    return getpid() != container;
}

bool is_in_any_copy(const void *address) {
    /* All copies lie beside this one's directory, whose path ends with a slash. */
    const char *end_of_parent = memrchr(directory, '/', strlen(directory) - 1);
    return !strncmp(library_at(address), directory, (size_t) (end_of_parent + 1 - directory));
}

bool is_serving(void) {
    return listener;
}

long tell_berth(enum event event, long first, long second, long third) {
    if (in_forked_child()) {
        return 0;
    }
    int error = errno;
    telling++;
    Listener *berth = listener;
    long answer = berth ? berth(event, first, second, third) : 0;
    telling--;
    errno = error;
    return answer;
}

bool find_module(const char *name, const char *opener, bool may_load, struct module *found) {
    return tell_berth(may_load ? OPENS_MODULE : ASKS_FOR_MODULE, (long) name, (long) opener, (long) found);
}

__attribute__((noinline)) static struct opened open_copy(const char *name, int flags, const void *caller) {
    /* A C program's own handle finds the library's symbols. Here the stub's does. */
    if (!name || !*name) {
        return (struct opened){true, dlopen(stub, RTLD_NOW | RTLD_NOLOAD)};
    }
    struct module module;
    if (!find_module(name, library_at(caller), !(flags & RTLD_NOLOAD), &module)) {
        return (struct opened){false, NULL};
    }
    /* A copy must stay out of the global scope, where the next generation would bind to it. Its stub stands in for that. */
    void *handle = open_module(dlopen, &module, flags & ~RTLD_GLOBAL, true);
    if (handle) {
        redirect_imports(directory);
    }
    return (struct opened){true, handle};
}

void *guarded_dlopen(const char *name, int flags) {
    struct opened copy = open_copy(name, flags, __builtin_return_address(0));
    return copy.found ? copy.handle : dlopen(name, flags);
}

/* The container's end must not look like a success. */
static int reported(int status) {
    if (in_forked_child()) {
        return status;
    }
    dprintf(STDERR_FILENO, "berth: the backend %s has called exit(%d), which ends this JVM\n", backend, status);
    tell_berth(EXITS, status, 0, 0);
    return status & 0xff ? status : EX_SOFTWARE;
}

void guarded_exit(int status) {
    exit(reported(status));
}

void guarded_immediate_exit(int status) {
    _exit(reported(status));
}
