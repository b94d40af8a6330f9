/* Rewrites the addresses that the loader has stored for a copy's imports. */
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guard.h"

#define MAX_RANGES 2048

/* NativeParts.java lists those for which a copy gets a guard. */
static const struct {
    const char *name;
    void *function;
} guarded[] = {
    {"dlopen", guarded_dlopen},
    {"exit", guarded_exit},
    {"_exit", guarded_immediate_exit},
    {"_Exit", guarded_immediate_exit},
    {"quick_exit", guarded_immediate_exit},
    {"fcntl", guarded_fcntl},
    {"fcntl64", guarded_fcntl},
    {"lockf", guarded_lockf},
    {"lockf64", guarded_lockf},
    {"close", guarded_close},
    {"fclose", guarded_fclose},
    {"sigaction", guarded_sigaction},
    {"signal", guarded_signal},
    {"bsd_signal", guarded_signal},
    {"sysv_signal", guarded_sysv_signal},
    {"__sysv_signal", guarded_sysv_signal},
};

/* The linker defines this at the start of the guard. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

struct range {
    uintptr_t start, end;
};

/* An entry is complete before it is counted. The loader lets one thread at a time list the libraries, and so add one. */
static struct range code[MAX_RANGES];
static atomic_size_t code_count;

struct library {
    uintptr_t base;
    const ElfW(Sym) *symbols;
    const char *names;
    /* The pages that the loader has made read-only after relocating them. */
    struct range sealed;
    struct range writable;
};

static bool holds(struct range range, uintptr_t address) {
    return address >= range.start && address < range.end;
}

bool is_guarded_code(uintptr_t address) {
    for (size_t i = 0, count = code_count; i < count; i++) {
        if (holds(code[i], address)) {
            return true;
        }
    }
    return false;
}

static void store(const struct library *library, uintptr_t slot, void *function) {
    if (!holds(library->writable, slot) || *(void **) slot == function) {
        return;
    }
    size_t length = library->sealed.end - library->sealed.start;
    if (!holds(library->sealed, slot)) {
        *(void **) slot = function;
    } else if (!mprotect((void *) library->sealed.start, length, PROT_READ | PROT_WRITE)) {
        *(void **) slot = function;
        mprotect((void *) library->sealed.start, length, PROT_READ);
    }
}

static void redirect(const struct library *library, const ElfW(Rela) *relocations, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *relocations; i++) {
        size_t index = ELF64_R_SYM(relocations[i].r_info);
        const ElfW(Sym) *symbol = &library->symbols[index];
        if (!index || symbol->st_shndx != SHN_UNDEF || relocations[i].r_addend) {
            continue;
        }
        for (size_t j = 0; j < sizeof guarded / sizeof *guarded; j++) {
            if (!strcmp(library->names + symbol->st_name, guarded[j].name)) {
                store(library, library->base + relocations[i].r_offset, guarded[j].function);
            }
        }
    }
}

static int visit(struct dl_phdr_info *loaded, size_t size, void *directory) {
    (void) size;
    /* The guard lies in the copy's directory too, and its own calls must reach the C library. */
    if (strncmp(loaded->dlpi_name, directory, strlen(directory)) || loaded->dlpi_addr == (uintptr_t) &__ehdr_start) {
        return 0;
    }
    struct library library = {.base = loaded->dlpi_addr, .writable = {UINTPTR_MAX, 0}};
    uintptr_t page = (uintptr_t) getpagesize();
    const ElfW(Dyn) *dynamic = NULL;
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
        struct range range = {library.base + segment->p_vaddr, library.base + segment->p_vaddr + segment->p_memsz};
        if (segment->p_type == PT_DYNAMIC) {
            dynamic = (const ElfW(Dyn) *) range.start;
        } else if (segment->p_type == PT_GNU_RELRO) {
            library.sealed = (struct range){range.start & -page, range.end & -page};
        } else if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
            library.writable.start = range.start < library.writable.start ? range.start : library.writable.start;
            library.writable.end = range.end;
        } else if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && code_count < MAX_RANGES
                   && !is_guarded_code(range.start)) {
            code[code_count] = range;
            code_count++;
        }
    }
    uintptr_t tags[DT_JMPREL + 1] = {0};
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
        if (dynamic->d_tag > 0 && dynamic->d_tag <= DT_JMPREL) {
            tags[dynamic->d_tag] = dynamic->d_un.d_val;
        }
    }
    /* The loader adds the base to these addresses, unless the dynamic section is read-only. */
    uintptr_t offset = tags[DT_SYMTAB] < library.base ? library.base : 0;
    library.symbols = (const ElfW(Sym) *) (offset + tags[DT_SYMTAB]);
    library.names = (const char *) (offset + tags[DT_STRTAB]);
    redirect(&library, (const ElfW(Rela) *) (offset + tags[DT_RELA]), tags[DT_RELASZ]);
    redirect(&library, (const ElfW(Rela) *) (offset + tags[DT_JMPREL]), tags[DT_PLTRELSZ]);
    return 0;
}

void redirect_imports(const char *directory) {
    dl_iterate_phdr(visit, (void *) directory);
}
