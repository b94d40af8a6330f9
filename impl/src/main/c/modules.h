/* Leads a library's own dlopen to private copies. The host and the guard share this. */
#ifndef MODULES_H
#define MODULES_H

#include <limits.h>
#include <stdbool.h>

/* Berth fills this in. An empty stub means that the file needs none. */
struct module {
    char stub[PATH_MAX];
    char file[PATH_MAX];
};

typedef void *Dlopen(const char *name, int flags);

/*
 * Asks Berth which file a name means to the library at the path `opener`. Returns false to leave the name to the loader.
 * Each program defines this.
 */
bool find_module(const char *name, const char *opener, bool may_load, struct module *found);

/*
 * A handle, unless the name is left to the loader. The caller then ends with a tail call of the real dlopen, so that the
 * loader sees the library as its caller, and searches that one's RUNPATH.
 */
struct opened {
    bool found;
    void *handle;
};

/* Returns the path of the library that holds an address, or an empty one. */
const char *library_at(const void *address);

/*
 * Opens what find_module has found. Its stub goes first, since that needs each dependency by the path of its copy.
 * A stub that stays open goes on lending its libraries' symbols to the module.
 */
void *open_module(Dlopen *open, const struct module *module, int flags, bool keep_stub);

#endif
