/* Asks what Go.java asks. */
#include <stdint.h>
#include <stdio.h>

void version(char *text, int capacity);
int64_t total(int64_t (*term)(int64_t), int64_t count);
int survivesNil(void);

static int64_t square(int64_t i) { return i * i; }

int main(void) {
    char text[32] = "";
    version(text, sizeof text);
    printf("%s\n%ld\n%d\n", text, total(square, 8), survivesNil());
}
