/* The ops that cpu, opencl and cuda have in common. Whoever includes this defines the five run_ functions. */
#ifndef STANDARD_OPS_H
#define STANDARD_OPS_H

#include <berth.h>
#include <stdbool.h>

static BerthStatus run_add(const BerthCall *call, BerthError *error);
static BerthStatus run_relu(const BerthCall *call, BerthError *error);
static BerthStatus run_softmax(const BerthCall *call, BerthError *error);
static BerthStatus run_reduce_sum(const BerthCall *call, BerthError *error);
static BerthStatus run_matmul(const BerthCall *call, BerthError *error);

#define REAL(name, shape) {sizeof(BerthArgument), name, BERTH_FLOAT32 | BERTH_FLOAT64, shape, NULL}

static const BerthArgument ADDENDS[] = {REAL("a", "..."), REAL("b", "...")};
static const BerthArgument FACTORS[] = {REAL("a", "m,k"), REAL("b", "k,n")};
static const BerthArgument OPERAND[] = {REAL("x", "...")};
static const BerthArgument SAME_SHAPE[] = {REAL("y", "...")};
static const BerthArgument WITHOUT_AXIS[] = {REAL("y", "...-axis")};
static const BerthArgument PRODUCT[] = {REAL("y", "m,n")};
static const BerthAttribute AXIS[] = {
    {sizeof(BerthAttribute), "axis", BERTH_ATTRIBUTE_AXIS, "-1", "The dimension to work along."}};

static const BerthOp STANDARD_OPS[] = {
    {sizeof(BerthOp), "add", "Adds two tensors of one shape, element by element.",
     ADDENDS, 2, SAME_SHAPE, 1, NULL, 0, run_add, NULL},
    {sizeof(BerthOp), "relu", "Replaces each negative element with zero. NaN stays NaN.",
     OPERAND, 1, SAME_SHAPE, 1, NULL, 0, run_relu, NULL},
    {sizeof(BerthOp), "softmax", "Divides exp(x) by its sum along an axis. Large inputs do not overflow.",
     OPERAND, 1, SAME_SHAPE, 1, AXIS, 1, run_softmax, NULL},
    {sizeof(BerthOp), "reduce_sum", "Sums along an axis, and removes it. A sum over nothing is zero.",
     OPERAND, 1, WITHOUT_AXIS, 1, AXIS, 1, run_reduce_sum, NULL},
    {sizeof(BerthOp), "matmul", "Multiplies two matrices.",
     FACTORS, 2, PRODUCT, 1, NULL, 0, run_matmul, NULL},
};

static inline bool is_float64(const BerthCall *call) {
    return call->inputs[0].dtype.bits == 64;
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* A tensor seen as [outer, length, inner], with the chosen axis in the middle. A lane is one run along that axis. */
typedef struct Lanes {
    int64_t outer;
    int64_t length;
    int64_t inner;
} Lanes;

static inline Lanes lanes_of(const BerthCall *call) {
    const BerthTensor *x = &call->inputs[0];
    int64_t axis = call->attributes[0].as.integer;
    Lanes lanes = {1, x->shape[axis], 1};
    for (int64_t i = 0; i < axis; i++) {
        lanes.outer *= x->shape[i];
    }
    for (int64_t i = axis + 1; i < x->ndim; i++) {
        lanes.inner *= x->shape[i];
    }
    return lanes;
}

#endif
