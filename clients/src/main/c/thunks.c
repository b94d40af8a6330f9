#include "thunks.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

AS_AT_FIRST(pthread_key_delete);

#define FIRST_DEPTH 8
#define CACHE_LINE 64

struct call {
    /* Null while the entry is free. */
    void *_Atomic target;
    void *return_address;
};

/* One thread's running calls, the innermost last. Only that thread writes to it, and it moves `calls` only under the lock. */
struct lane {
    _Alignas(CACHE_LINE) struct call *top;
    struct call *limit;
    struct call *calls;
    struct lane *next;
};

_Static_assert(offsetof(struct lane, top) == LANE_TOP && offsetof(struct lane, limit) == LANE_LIMIT, "see thunks.h");
_Static_assert(sizeof(struct call) == CALL_BYTES, "see thunks.h");

/* The assembly code defines the first, and uses the others. */
extern char thunks[] __attribute__((visibility("hidden")));
void *_Atomic thunk_targets[THUNK_COUNT];
__thread struct lane *own_lane;
void make_room(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lane *lanes;
static pthread_key_t thread_end;

/* Whole cache lines, so that no two threads write to one. A thunk has no way to fail. */
static void *zeroed(size_t bytes) {
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    if (memory == NULL) {
        fputs("berth: no native memory is left for a call\n", stderr);
        abort();
    }
    return memset(memory, 0, bytes);
}

/* Gives this thread a lane with a free entry. */
void make_room(void) {
    int callers_errno = errno;
    pthread_mutex_lock(&lock);
    struct lane *lane = own_lane;
    if (lane == NULL) {
        lane = own_lane = zeroed(sizeof *lane);
        lane->next = lanes;
        lanes = lane;
        pthread_setspecific(thread_end, lane);
    }
    size_t depth = (size_t)(lane->top - lane->calls);
    size_t capacity = depth == 0 ? FIRST_DEPTH : 2 * depth;
    struct call *calls = zeroed(capacity * sizeof *calls);
    for (size_t i = 0; i < depth; i++) {
        calls[i] = lane->calls[i];
    }
    free(lane->calls);
    lane->calls = calls;
    lane->top = calls + depth;
    lane->limit = calls + capacity;
    pthread_mutex_unlock(&lock);
    errno = callers_errno;
}

/* The caller holds the lock. */
static void drop(struct lane **link) {
    struct lane *lane = *link;
    *link = lane->next;
    free(lane->calls);
    free(lane);
}

static void end_thread(void *lane) {
    own_lane = NULL;
    pthread_mutex_lock(&lock);
    for (struct lane **link = &lanes; *link != NULL; link = &(*link)->next) {
        if (*link == lane) {
            drop(link);
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

bool thunks_start(void) {
    return pthread_key_create(&thread_end, end_thread) == 0;
}

void thunks_stop(void) {
    pthread_key_delete(thread_end);
    pthread_mutex_lock(&lock);
    while (lanes != NULL) {
        drop(&lanes);
    }
    pthread_mutex_unlock(&lock);
}

void *thunk_to(size_t index, void *target) {
    atomic_store(&thunk_targets[index], target);
    return thunks + index * THUNK_BYTES;
}

static bool fence_every_thread(void) {
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0) == 0;
}

bool thunks_may_run(void *const *targets, size_t count) {
    bool found = !fence_every_thread();
    pthread_mutex_lock(&lock);
    for (struct lane *lane = lanes; lane != NULL && !found; lane = lane->next) {
        for (struct call *call = lane->calls; call < lane->limit; call++) {
            void *running = atomic_load(&call->target);
            for (size_t i = 0; running != NULL && i < count; i++) {
                found |= running == targets[i];
            }
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}
