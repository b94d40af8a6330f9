/* Functions that do next to nothing, so that a call's time is that of the crossing. */
#include <signal.h>
#include <string.h>

int version(void) { return VERSION; }
int add(int a, int b) { return a + b; }
int length(const char *text) { return (int)strlen(text); }
int apply(int (*step)(int), int value) { return step(value); }

double sum(const double *values, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += values[i];
    return total;
}

#ifdef CRASH_AT_LOAD
__attribute__((constructor))
#endif
void crash(void) { raise(SIGSEGV); }
