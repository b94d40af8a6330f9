/* What the container asks of a host beside the library's own functions, and the dlopen that the library gets. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "host.h"
#include "modules.h"

static void (*first_handlers[NSIG])(int);

static Dlopen *real_dlopen(void) {
    static Dlopen *_Atomic next;
    if (!next) {
        next = (Dlopen *) dlsym(RTLD_NEXT, "dlopen");
    }
    return next;
}

bool find_module(const char *name, const char *opener, bool may_load, struct module *found) {
    struct registers registers = {.integers = {(uint64_t) name, (uint64_t) opener, may_load, (uint64_t) found}};
    call_container(FIND_MODULE, &registers, NULL);
    return registers.integers[0];
}

__attribute__((noinline)) static struct opened open_copy(const char *name, int flags, const void *caller) {
    struct module module;
    bool found = name && *name && find_module(name, library_at(caller), !(flags & RTLD_NOLOAD), &module);
    return (struct opened){found, found ? open_module(real_dlopen(), &module, flags, false) : NULL};
}

/* The program's definition comes before the C library's for every library. */
__attribute__((visibility("default"))) void *dlopen(const char *name, int flags) {
    struct opened copy = open_copy(name, flags, __builtin_return_address(0));
    return copy.found ? copy.handle : real_dlopen()(name, flags);
}

static void *open_now(const char *path) {
    return real_dlopen()(path, RTLD_NOW);
}

void on_callback(uint64_t thunk, struct registers *registers, const uint64_t *stack) {
    call_container(thunk, registers, stack);
}

/* Returns a block of C functions that each call the container, or NULL. They last as long as the process. */
static char *new_thunks(size_t bytes) {
    char *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        return NULL;
    }
    write_thunks(block, bytes);
    return mprotect(block, bytes, PROT_READ | PROT_EXEC) ? NULL : block;
}

static void (*handler_of(int number))(int) {
    struct sigaction action;
    return sigaction(number, NULL, &action) ? SIG_ERR : action.sa_handler;
}

void note_handlers(void) {
    for (int number = 1; number < NSIG; number++) {
        first_handlers[number] = handler_of(number);
    }
}

/* Returns the first signal after a given one whose handler has changed, or zero. */
static long changed_signal(long after) {
    for (int number = (int) after + 1; number < NSIG; number++) {
        if (handler_of(number) != first_handlers[number]) {
            return number;
        }
    }
    return 0;
}

void *const services[SERVICES] = {
    [COPY] = memcpy,
    [TEXT_LENGTH] = strnlen,
    [OPEN] = open_now,
    [SYMBOL] = dlsym,
    [LOADER_ERROR] = dlerror,
    [NEW_THUNKS] = new_thunks,
    [CHANGED_SIGNAL] = changed_signal,
};
