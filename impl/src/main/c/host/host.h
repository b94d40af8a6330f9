/* What the parts of the host offer each other. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol.h"

/* mailbox.c */

void use_exchange(struct exchange *shared);

/* Starts the thread that answers one caller's mailbox. */
void start_thread(uint32_t mailbox, size_t stack_bytes);

/* Calls the container, on any thread. The results take the place of the arguments, and are zero in a forked child. */
void call_container(uint64_t function, struct registers *registers, const uint64_t *stack);

/* services.c */

extern void *const services[SERVICES];

/* Notes the signal handlers that the library starts with. */
void note_handlers(void);

/* amd64.S and aarch64.S */

/* Calls a function with these registers and words on the stack, and stores its results in the registers. */
void invoke(struct registers *registers, void *function, const uint64_t *stack, size_t words);

/* A thunk is a copy of this code whose last word holds the address of callback_entry. It passes its own address on. */
#define THUNK_BYTES 32
extern const char thunk_code[THUNK_BYTES];
void callback_entry(void);

#endif
