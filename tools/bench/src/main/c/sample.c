/* Functions that do next to nothing, so that a call's time is that of the crossing. */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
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

struct point {
    int x;
    double y;
};

static int count;
int *counter(void) { return &count; }
int count_up(const int *counter, int step) { return *counter + step; }
double by_value(struct point point) { return point.x + point.y; }
double by_reference(const struct point *point) { return point->x + point->y; }
int failing(int code) { return -(errno = code); }

int divide(int a, int b, int *remainder) {
    *remainder = a % b;
    return a / b;
}

int total(int count, ...) {
    va_list values;
    va_start(values, count);
    int sum = 0;
    while (count-- > 0) sum += va_arg(values, int);
    va_end(values);
    return sum;
}

#ifdef CRASH_AT_LOAD
__attribute__((constructor))
#endif
void crash(void) { raise(SIGSEGV); }
