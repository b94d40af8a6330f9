/*
 * The host: a C program that is linked to one library, and makes the calls that the container asks for.
 *
 *   host                                            exits with 0 if the loader can link the library, and runs nothing of it
 *   host PARENT STACK EXCHANGE [FD BASE SIZE]...    serves; each triple is a region of the parent's to map
 *
 * When its input ends, however the container went, it kills itself and all that it has started.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "host.h"

enum { FIRST_REGION = 4, CANNOT_START = 125 };

static struct exchange *exchange;
static size_t stack_bytes;
static pid_t parent;
static pid_t self;
static int orders;

/* Since glibc 2.38, the standard functions for this have a version that older ones lack. */
static uint64_t number(const char *digits) {
    uint64_t value = 0;
    while (*digits) {
        value = 10 * value + (uint64_t) (*digits++ - '0');
    }
    return value;
}

/* Pointers cross unchanged, so a region has the same address on both sides. */
static void map_region(const char *descriptor, void *base, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%s", parent, descriptor);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (mmap(base, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0) != base) {
        fprintf(stderr, "cannot map the container's shared memory through %s\n", path);
        _exit(CANNOT_START);
    }
    madvise(base, size, MADV_DONTDUMP);
    close(file);
}

/* This holds while the main thread runs the library's code, and so cannot notice the end of its input. */
static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(CANNOT_START);
    }
}

static void note_exit(void) {
    if (getpid() == self) {
        exchange->progress |= CALLED_EXIT;
    }
}

/* A write to a closed socket fails with EPIPE, as it does in a JVM. Unlike SIG_IGN, children do not inherit this. */
static void on_broken_pipe(int signal_number) {
    (void) signal_number;
}

/* This runs before the library's constructors, which may already open modules. */
static void prepare(int count, char **arguments) {
    if (count < FIRST_REGION) {
        _exit(0);
    }
    parent = (pid_t) number(arguments[1]);
    stack_bytes = number(arguments[2]);
    exchange = (struct exchange *) number(arguments[3]);
    self = getpid();
    /* A session of its own keeps a terminal's signals away, and makes its descendants known. */
    setsid();
    die_with_parent();
    for (int i = FIRST_REGION; i + 2 < count; i += 3) {
        map_region(arguments[i], (void *) number(arguments[i + 1]), number(arguments[i + 2]));
    }
    /* A library that reads standard input must not get the orders. */
    orders = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    setvbuf(stdout, NULL, _IOLBF, 0);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, on_broken_pipe);
    note_handlers();
    atexit(note_exit);
    use_exchange(exchange);
    exchange->progress |= LINKED;
}

__attribute__((section(".preinit_array"), used)) static void (*const before_constructors)(int, char **) = prepare;

/* Callers' threads start from here, and so inherit what the constructors have done to this one, as a C program's do. */
int main(void) {
    prctl(PR_SET_PDEATHSIG, 0);
    for (;;) {
        int32_t order;
        ssize_t got = read(orders, &order, sizeof order);
        if (got == sizeof order && order == ORDER_TO_EXIT) {
            die_with_parent();
            return 0;
        } else if (got == sizeof order) {
            start_thread((uint32_t) order, stack_bytes);
        } else if (got >= 0 || errno != EINTR) {
            kill(-self, SIGKILL);
        }
    }
}

/* The start-up code of glibc 2.34 asks for a new version of this function. The old one does all that a host needs. */
int first_start_main(void *, void *, void *, void *, void *, void *, void *);
__asm__(".symver first_start_main,__libc_start_main@" FIRST_GLIBC);

int __wrap___libc_start_main(void *a, void *b, void *c, void *d, void *e, void *f, void *g) {
    return first_start_main(a, b, c, d, e, f, g);
}
