/* A backend whose ops give back what they get. */
#include <berth.h>
#include <string.h>

#define ANY ((BERTH_COMPLEX128 << 1) - 1)

static BerthStatus copy(const BerthCall *call, size_t from, size_t to) {
    const BerthTensor *x = &call->inputs[from];
    if (berth_elements(x) > 0) {
        memcpy(call->outputs[to].data, x->data, (size_t)berth_elements(x) * (x->dtype.bits / 8));
    }
    return BERTH_OK;
}

static BerthStatus same(const BerthCall *call, BerthError *error) {
    (void)error;
    return copy(call, 0, 0);
}

static BerthStatus swap(const BerthCall *call, BerthError *error) {
    (void)error;
    return copy(call, 0, 1) | copy(call, 1, 0);
}

static void survey(BerthSurvey *survey) {
    survey->score = 1;
}

const BerthBackend *berth_backend(void) {
    static const BerthArgument inputs[] = {
        {sizeof(BerthArgument), "a", ANY, "...", "The first."}, {sizeof(BerthArgument), "b", ANY, "...", NULL}};
    static const BerthArgument outputs[] = {
        {sizeof(BerthArgument), "x", ANY, "...", NULL}, {sizeof(BerthArgument), "y", ANY, "...", NULL}};
    static const BerthOp ops[] = {
        {sizeof(BerthOp), "same", "Copies a tensor.\n\nAny type will do.", inputs, 1, outputs, 1, NULL, 0, same, NULL},
        {sizeof(BerthOp), "swap", NULL, inputs, 2, outputs, 2, NULL, 0, swap, NULL}};
    static const BerthBackend table = {.struct_size = sizeof table,
                                       .abi_major = BERTH_ABI_MAJOR,
                                       .name = "echo",
                                       .version = "1.0",
                                       .survey = survey,
                                       .ops = ops,
                                       .op_count = BERTH_COUNT(ops)};
    return &table;
}
