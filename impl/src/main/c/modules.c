#include "modules.h"

#include <dlfcn.h>
#include <stddef.h>

const char *library_at(const void *address) {
    Dl_info library;
    return dladdr(address, &library) && library.dli_fname ? library.dli_fname : "";
}

void *open_module(Dlopen *open, const struct module *module, int flags, bool keep_stub) {
    if (!module->stub[0] || flags & RTLD_NOLOAD) {
        return open(module->file, flags);
    }
    void *stub = open(module->stub, flags & ~RTLD_NODELETE);
    void *handle = stub ? open(module->file, flags) : NULL;
    if (handle && !keep_stub) {
        dlclose(stub);
    }
    return handle;
}
