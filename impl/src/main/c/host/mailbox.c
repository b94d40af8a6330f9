/* The host's side of the conversations that protocol.h describes. */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

/* About what it costs to sleep and be woken. */
#define SPIN_NANOS 50000
/* Long enough for the next of a series of calls, if the caller has a processor of its own. */
#define PURE_SPIN_NANOS 2000
#define MAX_SKIPS 255

static struct exchange *exchange;
static pthread_key_t claim_key;
static bool forked;
static __thread struct mailbox *own;

static void wake(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static void ring(struct mailbox *mailbox) {
    size_t index = (size_t) (mailbox - exchange->mailboxes);
    exchange->rung[index / 64] |= UINT64_C(1) << index % 64;
    exchange->bell++;
    wake(&exchange->bell);
}

static void pass_turn(struct mailbox *mailbox, uint32_t kind) {
    mailbox->kind = kind;
    uint32_t waiting = atomic_exchange(&mailbox->turn, 0);
    if (waiting & SLEEPING) {
        wake(&mailbox->turn);
    } else if (waiting & PARKED) {
        ring(mailbox);
    }
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Spins without yielding, for as long as that has paid off lately. */
static bool spin_first(struct mailbox *mailbox) {
    static __thread unsigned to_skip, after_a_miss;
    if (to_skip) {
        to_skip--;
        return false;
    }
    for (int64_t start = now(); !(mailbox->turn & HOSTS_TURN);) {
        if (now() - start > PURE_SPIN_NANOS) {
            to_skip = after_a_miss;
            after_a_miss = after_a_miss < MAX_SKIPS ? 2 * after_a_miss + 1 : MAX_SKIPS;
            return false;
        }
    }
    after_a_miss = 0;
    return true;
}

/* Then it yields as it spins, since on a busy machine the other side may need this very processor. */
static void await_turn(struct mailbox *mailbox) {
    if (spin_first(mailbox)) {
        return;
    }
    int64_t start = now();
    for (uint32_t turn; !((turn = mailbox->turn) & HOSTS_TURN);) {
        if (now() - start < SPIN_NANOS) {
            sched_yield();
        } else if (atomic_compare_exchange_strong(&mailbox->turn, &turn, turn | SLEEPING)) {
            syscall(SYS_futex, &mailbox->turn, FUTEX_WAIT, turn | SLEEPING, NULL, NULL, 0);
        }
    }
}

/* Answers calls until another kind of message comes. */
static void answer_calls(struct mailbox *mailbox) {
    for (await_turn(mailbox); mailbox->kind == CALL; await_turn(mailbox)) {
        mailbox->read = 1;
        struct registers registers = mailbox->registers;
        void *function = mailbox->function < SERVICES ? services[mailbox->function] : (void *) mailbox->function;
        errno = 0;
        invoke(&registers, function, mailbox->stack, mailbox->stack_words);
        if (forked) {
            /* The parent answers this call, and a child has no caller to return to. */
            _exit(0);
        }
        mailbox->error = errno;
        mailbox->registers = registers;
        pass_turn(mailbox, RETURN);
    }
}

static void *serve(void *mailbox) {
    own = mailbox;
    answer_calls(mailbox);
    own = NULL;
    pass_turn(mailbox, RETURN);
    return NULL;
}

void start_thread(uint32_t index, size_t stack_bytes) {
    struct mailbox *mailbox = &exchange->mailboxes[index];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, serve, mailbox);
    pthread_attr_destroy(&attributes);
    if (error) {
        mailbox->error = error;
        pass_turn(mailbox, NO_THREAD);
    }
}

/* The container starts a thread for a mailbox when it hears the bell, so a fresh one looks as if that were parked. */
static struct mailbox *claim(void) {
    for (;; sched_yield()) {
        for (size_t index = MAILBOXES / 2; index < MAILBOXES; index++) {
            struct mailbox *mailbox = &exchange->mailboxes[index];
            if (!atomic_exchange(&mailbox->claimed, 1)) {
                mailbox->turn = HOSTS_TURN | PARKED;
                pthread_setspecific(claim_key, mailbox);
                return mailbox;
            }
        }
    }
}

/* The container's thread gives the mailbox back when it has read this. */
static void release(void *mailbox) {
    own = NULL;
    if (!forked) {
        pass_turn(mailbox, END);
    }
}

void call_container(uint64_t function, struct registers *registers, const uint64_t *stack) {
    if (forked) {
        *registers = (struct registers){0};
        return;
    }
    int error = errno;
    struct mailbox *mailbox = own = own ? own : claim();
    mailbox->function = function;
    mailbox->registers = *registers;
    mailbox->stack = stack;
    pass_turn(mailbox, CALL);
    answer_calls(mailbox);
    *registers = mailbox->registers;
    errno = error;
}

static void note_fork(void) {
    forked = true;
}

void use_exchange(struct exchange *shared) {
    exchange = shared;
    pthread_key_create(&claim_key, release);
    pthread_atfork(NULL, NULL, note_fork);
}
