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

#endif
