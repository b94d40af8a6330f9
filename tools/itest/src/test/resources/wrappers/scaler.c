/*
 * A backend whose ops differ from build to build.
 *   FACTOR        what "scale" multiplies by
 *   NO_NEGATE     leaves "negate" out
 *   BIAS=default  gives "negate" an attribute; NULL makes it required
 */
#include <berth.h>

static BerthStatus multiply(const BerthCall *call, float factor) {
    const float *x = call->inputs[0].data;
    float *y = call->outputs[0].data;
    for (int64_t i = 0; i < berth_elements(call->inputs); i++) {
        y[i] = x[i] * factor;
    }
    return BERTH_OK;
}

static BerthStatus scale(const BerthCall *call, BerthError *error) {
    (void) error;
    return multiply(call, FACTOR);
}

static const BerthArgument X[] = {{sizeof(BerthArgument), "x", BERTH_FLOAT32, "...", NULL}};
static const BerthArgument Y[] = {{sizeof(BerthArgument), "y", BERTH_FLOAT32, "...", NULL}};

#ifndef NO_NEGATE
static BerthStatus negate(const BerthCall *call, BerthError *error) {
    (void) error;
    return multiply(call, -1);
}
#endif

#ifdef BIAS
static const BerthAttribute ATTRIBUTES[] = {{sizeof(BerthAttribute), "bias", BERTH_ATTRIBUTE_FLOAT, BIAS, NULL}};
#endif

static const BerthOp OPS[] = {
    {sizeof(BerthOp), "scale", NULL, X, 1, Y, 1, NULL, 0, scale, NULL},
#if defined(BIAS)
    {sizeof(BerthOp), "negate", NULL, X, 1, Y, 1, ATTRIBUTES, 1, negate, NULL},
#elif !defined(NO_NEGATE)
    {sizeof(BerthOp), "negate", NULL, X, 1, Y, 1, NULL, 0, negate, NULL},
#endif
};

static void survey(BerthSurvey *found) {
    found->score = 1;
}

const BerthBackend *berth_backend(void) {
    static const BerthBackend backend = {
        .struct_size = sizeof(BerthBackend),
        .abi_major = BERTH_ABI_MAJOR,
        .abi_minor = BERTH_ABI_MINOR,
        .name = "scaler",
        .version = "1",
        .survey = survey,
        .ops = OPS,
        .op_count = BERTH_COUNT(OPS),
    };
    return &backend;
}
