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

#else
#include <sys/mman.h>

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
