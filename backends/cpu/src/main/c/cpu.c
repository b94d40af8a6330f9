/* The standard ops on the calling thread. Nothing is allocated and no state is kept, so every call is independent. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "standard_ops.h"

/* The newest versions of these two would need glibc 2.29. Nothing else here needs more than 2.17. */
#if defined(__GLIBC__) && defined(__x86_64__)
__asm__(".symver exp,exp@GLIBC_2.2.5\n.symver expf,expf@GLIBC_2.2.5");
#elif defined(__GLIBC__) && defined(__aarch64__)
__asm__(".symver exp,exp@GLIBC_2.17\n.symver expf,expf@GLIBC_2.17");
#endif

#ifdef __AVX2__
#define VECTOR_BYTES 32
#define DEVICE_NAME "main processor, AVX2 build"
#define SCORE 20
#else
#define VECTOR_BYTES 16
#define DEVICE_NAME "main processor, baseline build"
#define SCORE 10
#endif

enum {
    /* A tile of the product is two vectors wide: 12 sums and their operands fill the 16 registers. */
    TILE_ROWS = 6,
    /* A panel of b, this deep and one tile wide, stays in the first cache, and a block of a in the second. */
    BLOCK_DEPTH = 256,
    BLOCK_ROWS = 32 * TILE_ROWS,
    /* Up to here, adding the blocks' sums plainly loses less than each of those sums does. */
    PLAIN_DEPTH = 32 * BLOCK_DEPTH,
    /* Lanes that lie side by side are walked together, so that memory is read in order. */
    LANES_AT_ONCE = 128,
    /* Independent sums that the compiler can keep in vectors. */
    PARTIAL_SUMS = 16
};

#define real float
#define real_exp expf
#define TYPED(name) name##_float32
#include "loops.h"

#define real double
#define real_exp exp
#define TYPED(name) name##_float64
#include "loops.h"

#define BY_TYPE(name, ...) (is_float64(call) ? name##_float64(__VA_ARGS__) : name##_float32(__VA_ARGS__))

static BerthStatus run_add(const BerthCall *call, BerthError *error) {
    (void) error;
    BY_TYPE(add, call->inputs[0].data, call->inputs[1].data, call->outputs[0].data, berth_elements(call->outputs));
    return BERTH_OK;
}

static BerthStatus run_relu(const BerthCall *call, BerthError *error) {
    (void) error;
    BY_TYPE(relu, call->inputs[0].data, call->outputs[0].data, berth_elements(call->outputs));
    return BERTH_OK;
}

static BerthStatus run_softmax(const BerthCall *call, BerthError *error) {
    (void) error;
    BY_TYPE(softmax, call->inputs[0].data, call->outputs[0].data, lanes_of(call));
    return BERTH_OK;
}

static BerthStatus run_reduce_sum(const BerthCall *call, BerthError *error) {
    (void) error;
    BY_TYPE(reduce_sum, call->inputs[0].data, call->outputs[0].data, lanes_of(call));
    return BERTH_OK;
}

static BerthStatus run_matmul(const BerthCall *call, BerthError *error) {
    (void) error;
    const BerthTensor *a = &call->inputs[0];
    const BerthTensor *b = &call->inputs[1];
    BY_TYPE(matmul, a->data, b->data, call->outputs[0].data, a->shape[0], a->shape[1], b->shape[1]);
    return BERTH_OK;
}

static void survey_machine(BerthSurvey *survey) {
#ifdef __AVX2__
    /* Berth's search passes this build over on such a processor, but it can be copied anywhere. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        survey->reason = "this build needs AVX2 and FMA, which the processor lacks; use the baseline build";
        return;
    }
#endif
    static BerthDevice processor = {sizeof processor, DEVICE_NAME, {BERTH_DEVICE_CPU, 0}, 0};
    long pages = sysconf(_SC_PHYS_PAGES);
    processor.memory_bytes = pages > 0 ? (uint64_t) pages * (uint64_t) sysconf(_SC_PAGESIZE) : 0;
    survey->score = SCORE;
    survey->devices = &processor;
    survey->device_count = 1;
}

const BerthBackend *berth_backend(void) {
    static const BerthBackend backend = {
        .struct_size = sizeof backend,
        .abi_major = BERTH_ABI_MAJOR,
        .abi_minor = BERTH_ABI_MINOR,
        .name = "cpu",
        .version = BACKEND_VERSION,
        .survey = survey_machine,
        .ops = STANDARD_OPS,
        .op_count = BERTH_COUNT(STANDARD_OPS),
    };
    return &backend;
}
