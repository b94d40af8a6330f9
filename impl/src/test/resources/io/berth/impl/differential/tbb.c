/* Asks what Tbb.java asks. */
#include <stdio.h>

const char *TBB_runtime_version(void);
int node_count(void) __asm__("_ZN3tbb6detail2r115numa_node_countEv");
void fill_nodes(int *indices) __asm__("_ZN3tbb6detail2r117fill_numa_indicesEPi");
int concurrency(int node) __asm__("_ZN3tbb6detail2r124numa_default_concurrencyEi");

int main(void) {
    int nodes[node_count()];
    fill_nodes(nodes);
    printf("%s\n%d\n%d\n", TBB_runtime_version(), nodes[0], concurrency(nodes[0]));
    return nodes[0] < 0;
}
