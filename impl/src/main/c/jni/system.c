/* What the stub needs of the operating system. */
#include "stub.h"

#ifdef _WIN32
#include <windows.h>

void stay_loaded(void) {
    HMODULE self;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, thunk_code, &self);
}

char *map_thunks(size_t bytes) {
    char *block = VirtualAlloc(NULL, 2 * bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    DWORD before;
    if (!block) {
        return NULL;
    }
    write_thunks(block, bytes);
    if (!VirtualProtect(block, bytes, PAGE_EXECUTE_READ, &before)) {
        VirtualFree(block, 0, MEM_RELEASE);
        return NULL;
    }
    return block;
}

/* No stack there is smaller than 64 KiB. */
bool has_stack_to_attach(void) {
    return true;
}

bool detach_at_thread_end(JavaVM *vm) {
    return false;
}

/* Windows ends all other threads before it runs a DLL's destructors. */
void watch_for_exit(void) {}

bool is_exiting(void) {
    return false;
}

#else
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_bool exiting;
static pthread_key_t attached;
static bool has_key;

bool has_stack_to_attach(void) {
    pthread_attr_t attributes;
    void *low;
    size_t bytes;
    if (pthread_getattr_np(pthread_self(), &attributes)) {
        return true;
    }
    pthread_attr_getstack(&attributes, &low, &bytes);
    pthread_attr_destroy(&attributes);
    return (uintptr_t) &attributes - (uintptr_t) low >= 48 << 10;
}

static void detach(void *vm) {
    if (!exiting) {
        (*(JavaVM *) vm)->DetachCurrentThread(vm);
    }
}

__attribute__((constructor)) static void make_key(void) {
    has_key = !pthread_key_create(&attached, detach);
}

bool detach_at_thread_end(JavaVM *vm) {
    return has_key && !pthread_setspecific(attached, vm);
}

static void note_exit(void) {
    exiting = true;
}

void watch_for_exit(void) {
    atexit(note_exit);
}

bool is_exiting(void) {
    return exiting;
}

/* It is linked with -z nodelete. */
void stay_loaded(void) {}

char *map_thunks(size_t bytes) {
    char *block = mmap(NULL, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        return NULL;
    }
    write_thunks(block, bytes);
    if (mprotect(block, bytes, PROT_READ | PROT_EXEC)) {
        munmap(block, 2 * bytes);
        return NULL;
    }
    return block;
}
#endif
