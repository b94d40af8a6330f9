/*
 * Keeps the JVM's signal handlers in place when a library sets its own in a call, until Berth has moved the library out.
 *
 * The library sees the handler that it has set. That handler gets the faults of the library's own code, and the requests to
 * end that this process sends to itself. It gets no other signal that the JVM handles. Any other is the library's to take.
 */
#include <dlfcn.h>
#include <stdatomic.h>
#include <ucontext.h>
#include <unistd.h>

#include "guard.h"
#include "modules.h"

AS_AT_FIRST(dlopen);

#ifdef __x86_64__
#define PROGRAM_COUNTER(context) ((uintptr_t) ((ucontext_t *) (context))->uc_mcontext.gregs[REG_RIP])
#else
#define PROGRAM_COUNTER(context) ((uintptr_t) ((ucontext_t *) (context))->uc_mcontext.pc)
#endif

/* Who had a signal when the library first set its handler. */
static enum { UNTOUCHED, NOBODY, JVM } owners[NSIG];
static struct sigaction of_jvm[NSIG];
static struct sigaction of_library[NSIG];
static atomic_bool told;

static bool is_function(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool is_fault(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}

static bool is_request(int number) {
    return number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    bool own = is_function(&of_library[number])
               && (is_fault(number) ? is_guarded_code(PROGRAM_COUNTER(context))
                                    : is_serving() && info->si_code <= SI_USER && info->si_pid == getpid());
    const struct sigaction *action = own ? &of_library[number] : &of_jvm[number];
    if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

static void take(int number, const struct sigaction *current) {
    of_jvm[number] = of_library[number] = *current;
    /* Another copy's handler is not the JVM's. It may even be a retired one's. Another guard's stands for the JVM's. */
    bool between_jvm_and_copy = is_fault(number) || is_request(number);
    owners[number] = is_function(current) && (between_jvm_and_copy || !is_in_any_copy(current->sa_handler)) ? JVM : NOBODY;
    if (owners[number] == JVM && between_jvm_and_copy) {
        /* The JVM's signals pass through here from now on, so this guard must never be unloaded. */
        dlopen(library_at(on_signal), RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
        struct sigaction between = *current;
        between.sa_sigaction = on_signal;
        between.sa_flags |= SA_SIGINFO;
        sigaction(number, &between, NULL);
    }
}

int guarded_sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    struct sigaction current;
    if (number < 1 || number >= NSIG || in_forked_child() || sigaction(number, NULL, &current)) {
        return sigaction(number, action, before);
    }
    if (action && owners[number] == UNTOUCHED && action->sa_handler != current.sa_handler) {
        take(number, &current);
        /* Libraries that use sockets ignore SIGPIPE, as the JVM does anyway. */
        if (number != SIGPIPE && !atomic_exchange(&told, true)) {
            tell_berth(CHANGES_HANDLER, number, 0, 0);
        }
    }
    if (owners[number] != JVM) {
        return sigaction(number, action, before);
    }
    current = of_library[number];
    if (action) {
        of_library[number] = *action;
    }
    if (before) {
        *before = current;
    }
    return 0;
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction before;
    return guarded_sigaction(number, &action, &before) ? SIG_ERR : before.sa_handler;
}

sighandler_t guarded_signal(int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESTART);
}

sighandler_t guarded_sysv_signal(int number, sighandler_t handler) {
    return set_handler(number, handler, (int) (SA_RESETHAND | SA_NODEFER));
}
