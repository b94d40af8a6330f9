/* Asks what Perl.java asks. Its headers lie in a directory of each version, so the functions are declared here. */
#include <stdio.h>

void Perl_sys_init3(int *count, char ***arguments, char ***environment);
void *perl_alloc(void);
void perl_construct(void *perl);
int perl_parse(void *perl, void (*initialise)(void *), int count, char **arguments, char **environment);
void *Perl_newXS(void *perl, const char *name, void (*subroutine)(void *, void *), const char *file);
void boot_DynaLoader(void *perl, void *code);
void *Perl_eval_pv(void *perl, const char *code, int die_on_error);
char *Perl_sv_2pv_flags(void *perl, void *value, size_t *length, unsigned flags);

static void initialise(void *perl) { Perl_newXS(perl, "DynaLoader::boot_DynaLoader", boot_DynaLoader, "embedded"); }

int main(int count, char **given, char **environment) {
    Perl_sys_init3(&count, &given, &environment);
    char name[] = "perl", script[] = "-e0", *arguments[] = {name, script, NULL};
    void *perl = perl_alloc();
    perl_construct(perl);
    perl_parse(perl, initialise, 2, arguments, NULL);
    const char *code[] = {"qq($^V)", "use List::Util 'sum'; sum(1 .. 100)", "use Digest::MD5 'md5_hex'; md5_hex('berth')"};
    for (int i = 0; i < 3; i++) puts(Perl_sv_2pv_flags(perl, Perl_eval_pv(perl, code[i], 1), NULL, 0));
}
