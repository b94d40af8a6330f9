/*
 * Thunks: functions that pass any call on to a target that can be changed, and tell when an old target is no longer running.
 *
 * A thunk knows no signature, so it must leave the arguments on the stack where they are. It therefore keeps its return
 * address in the thread's lane, beside the target that it is about to call. That target is a hazard pointer: the thunk stores
 * it, and reads it again to see that it still holds. The fence that belongs between the two is the reader's membarrier, so a
 * call makes no atomic operation.
 */
#ifndef BERTH_THUNKS_H
#define BERTH_THUNKS_H

#define THUNK_COUNT 16384
#define THUNK_BYTES 16

/* The offsets that the assembly code uses. */
#define LANE_TOP 0
#define LANE_LIMIT 8
#define CALL_BYTES 16

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stddef.h>

/* Returns false if the process has no thread key left. */
bool thunks_start(void);

/* No thunk may be running. */
void thunks_stop(void);

/* Sets a thunk's target, and returns the thunk. */
void *thunk_to(size_t index, void *target);

/* Tells whether a thread may still be in one of the given former targets. Without membarrier, the answer is always yes. */
bool thunks_may_run(void *const *targets, size_t count);

#endif
#endif
