/* Turns calls of the standard ops into launches of kernels.h. Whoever includes this defines launch(). */
#ifndef LAUNCHES_H
#define LAUNCHES_H

#include "standard_ops.h"

#define GROUP_SIZE 256
#define TILE 64

/* Enough to fill any device. A test lowers it, so that small inputs make each group take several turns. */
#ifndef MOST_GROUPS
#define MOST_GROUPS 8192
#endif

typedef enum { ADD, RELU, SOFTMAX, REDUCE_SUM, MATMUL, KERNEL_COUNT } Kernel;

/* The kernel's arguments in order, and how many groups of GROUP_SIZE threads run it. */
typedef struct Launch {
    Kernel kernel;
    size_t groups;
    void *buffers[3];
    int64_t sizes[4];
} Launch;

/* Returns when the kernel has ended. */
static BerthStatus launch(const BerthCall *call, Launch plan, BerthError *error);

static int64_t pieces_of(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

static Launch plan_for(const BerthCall *call, Kernel kernel, int64_t pieces, int64_t p, int64_t q, int64_t r, int64_t s) {
    void *second = kernel == ADD || kernel == MATMUL ? call->inputs[1].data : NULL;
    Launch plan = {
        kernel, (size_t) least(pieces, MOST_GROUPS), {call->inputs[0].data, second, call->outputs[0].data}, {p, q, r, s}};
    return plan;
}

static Launch by_element(const BerthCall *call, Kernel kernel) {
    int64_t count = berth_elements(call->outputs);
    return plan_for(call, kernel, pieces_of(count, GROUP_SIZE), count, 0, 0, 0);
}

/* A long lane gets many threads. Where lanes lie side by side, up to 32 stay together, to be read in one access. */
static Launch by_lane(const BerthCall *call, Kernel kernel) {
    Lanes lanes = lanes_of(call);
    int64_t width = GROUP_SIZE;
    while (width / 2 >= least(lanes.inner, 32) && GROUP_SIZE / width * 4 < lanes.length) {
        width /= 2;
    }
    int64_t count = lanes.outer * lanes.inner;
    return plan_for(call, kernel, pieces_of(count, width), count, lanes.length, lanes.inner, width);
}

static BerthStatus run_add(const BerthCall *call, BerthError *error) {
    return launch(call, by_element(call, ADD), error);
}

static BerthStatus run_relu(const BerthCall *call, BerthError *error) {
    return launch(call, by_element(call, RELU), error);
}

static BerthStatus run_softmax(const BerthCall *call, BerthError *error) {
    return launch(call, by_lane(call, SOFTMAX), error);
}

static BerthStatus run_reduce_sum(const BerthCall *call, BerthError *error) {
    return launch(call, by_lane(call, REDUCE_SUM), error);
}

static BerthStatus run_matmul(const BerthCall *call, BerthError *error) {
    int64_t m = call->inputs[0].shape[0];
    int64_t k = call->inputs[0].shape[1];
    int64_t n = call->inputs[1].shape[1];
    int64_t tiles = pieces_of(m, TILE) * pieces_of(n, TILE);
    return launch(call, plan_for(call, MATMUL, tiles, m, k, n, tiles), error);
}

#endif
