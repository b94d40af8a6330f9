/*
 * The memory that the container and a host share. Mailbox.java and Exchange.java mirror it, and both sides always come
 * from one build.
 *
 * A mailbox joins one thread of each side, and they take turns. Whoever has the turn writes a message and passes the turn
 * on. A CALL is answered by a RETURN, or first by a CALL the other way, which is a callback. Calls nest as on one stack.
 */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdatomic.h>
#include <stdint.h>

#include "call/call.h"

/* The container hands out the first half to its callers, and the library's own threads claim the second. */
#define MAILBOXES 16384

/* The bits of a mailbox's turn. Whoever waits may add SLEEPING, to be woken by a futex, or PARKED, by the bell. */
enum { HOSTS_TURN = 1, SLEEPING = 2, PARKED = 4 };

/* END closes a mailbox. NO_THREAD answers a first call for which the system has refused a thread. */
enum { CALL = 1, RETURN, END, NO_THREAD };

/* The bits of the host's progress. */
enum { LINKED = 1, CALLED_EXIT = 2 };

/* A function whose address is one of these is a service of the side that is called. */
enum { COPY, TEXT_LENGTH, OPEN, SYMBOL, LOADER_ERROR, NEW_THUNKS, CHANGED_SIGNAL, SERVICES };
enum { FIND_MODULE };

/* An order on the host's standard input is the number of a mailbox that needs a thread, or this. */
enum { ORDER_TO_EXIT = -1 };

struct mailbox {
    _Atomic uint32_t turn;
    uint32_t kind;
    /* The host sets this when it reads a message. If it dies before that, nothing of the call has run. */
    _Atomic uint32_t read;
    int32_t error;
    uint64_t function;
    uint64_t stack_words;
    const uint64_t *stack;
    struct registers registers;
    /* Whether a thread of the library's has it. */
    _Atomic uint64_t claimed;
    /* Where the container puts a few arguments for the stack. */
    uint64_t words[41];
};

struct exchange {
    /* The host adds one and wakes the container after it has set a bit in `rung`. */
    _Atomic uint32_t bell;
    _Atomic uint32_t progress;
    _Alignas(2048) _Atomic uint64_t rung[MAILBOXES / 64];
    struct mailbox mailboxes[MAILBOXES];
};

_Static_assert(sizeof(struct mailbox) == 512, "Mailbox.java knows the size");

#endif
