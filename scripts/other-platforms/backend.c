/* A backend with a dependency, and one function for each way of passing values. BREAK runs when it is loaded. */
#include <stdarg.h>
#include <stdlib.h>

int dependency(void);

struct mixed {
    long long whole;
    double fraction;
};

int a_variable = 1;
static int started;

#ifdef BREAK
__attribute__((constructor)) static void loaded(void) { BREAK; }
#endif

void start(void) {
#ifdef BREAK_START
    BREAK_START;
#endif
    started++;
}

int answer(void) { return started * (ANSWER + dependency()); }
int apply(int (*step)(int), int value) { return step(value); }
long negate(long value) { return -value; }
const char *tail(const char *text) { return text + 1; }

void scale(double *values, int count, float factor) {
    for (int i = 0; i < count; i++) values[i] *= factor;
}

/* The struct comes where the integer registers of x86-64 run out. */
struct mixed add(double a, int b, int c, int d, int e, int f, struct mixed m) {
    return (struct mixed){m.whole + b + c + d + e + f, m.fraction + a};
}

double sum(int count, ...) {
    va_list values;
    va_start(values, count);
    double total = 0;
    while (count-- > 0) total += va_arg(values, double);
    va_end(values);
    return total;
}

#if defined OPENS && defined _WIN32
#include <windows.h>

int open_library(const char *path) {
    wchar_t wide[MAX_PATH];
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH) && LoadLibraryW(wide);
}
#elif defined OPENS
#include <dlfcn.h>

int open_library(const char *path) { return dlopen(path, RTLD_NOW) != NULL; }
#endif
