/* Asks what Rust.java asks. */
#include <stdio.h>

typedef struct {
    int (*distinct)(const char *text);
    int (*apply_on_a_thread)(int (*step)(int), int value);
    int (*catches_panic)(void);
} Table;

const Table *words(void);

static int next(int i) { return i + 1; }

int main(void) {
    const Table *table = words();
    printf("%d\n%d\n%d\n", table->distinct("to be or not to be"), table->apply_on_a_thread(next, 41), table->catches_panic());
}
