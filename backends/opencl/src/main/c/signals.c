#include "signals.h"

#include <dlfcn.h>
#include <stddef.h>

/* llvm::sys::SetInterruptFunction. Given no function, all that it does is to install the handlers. */
#define INSTALLS_HANDLERS "_ZN4llvm3sys20SetInterruptFunctionEPFvvE"

void save_handlers(Handlers *saved) {
    for (int number = 1; number <= SIGSYS; number++) {
        sigaction(number, NULL, &saved->of[number]);
    }
}

static void restore(const Handlers *saved, int number) {
    struct sigaction now;
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved->of[number].sa_handler) {
        sigaction(number, &saved->of[number], NULL);
    }
}

void restore_handlers(const Handlers *saved) {
    restore(saved, SIGSEGV); /* This one is restored first, since the JVM may need it at any moment. */
    for (int number = 1; number <= SIGSYS; number++) {
        restore(saved, number);
    }
}

void forestall_llvm(const void *in_driver) {
    Dl_info file;
    void *driver = dladdr(in_driver, &file) ? dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!driver) {
        return;
    }
    void (*install)(void (*)(void)) = (void (*)(void (*)(void))) dlsym(driver, INSTALLS_HANDLERS);
    if (install) {
        Handlers saved;
        save_handlers(&saved);
        install(NULL);
        restore_handlers(&saved);
    }
    dlclose(driver);
}
