/* A whole backend, to copy. Its one op multiplies a tensor by a number. */
#include <berth.h>

/* Berth has checked the types and the attribute, and has allocated y. Many threads may be in here at once. */
static BerthStatus scale(const BerthCall *call, BerthError *error) {
    const float *x = call->inputs[0].data;
    float *y = call->outputs[0].data;
    double factor = call->attributes[0].as.real;
    if (factor < 0) {
        return berth_fail(error, BERTH_INVALID_ARGUMENT, "the factor %g is negative", factor);
    }
    for (int64_t i = 0, count = berth_elements(&call->inputs[0]); i < count; i++) {
        y[i] = (float) (x[i] * factor);
    }
    return BERTH_OK;
}

/* "..." is any shape, and the same one in both places. */
static const BerthArgument INPUTS[] = {{sizeof(BerthArgument), "x", BERTH_FLOAT32, "...", "What to scale."}};
static const BerthArgument OUTPUTS[] = {{sizeof(BerthArgument), "y", BERTH_FLOAT32, "...", NULL}};
static const BerthAttribute ATTRIBUTES[] = {
    {sizeof(BerthAttribute), "factor", BERTH_ATTRIBUTE_FLOAT, "2", "Zero or more."}};

static const BerthOp OPS[] = {{
    .struct_size = sizeof(BerthOp),
    .name = "scale",
    .doc = "Multiplies each element by a factor.",
    .inputs = INPUTS,
    .input_count = BERTH_COUNT(INPUTS),
    .outputs = OUTPUTS,
    .output_count = BERTH_COUNT(OUTPUTS),
    .attributes = ATTRIBUTES,
    .attribute_count = BERTH_COUNT(ATTRIBUTES),
    .run = scale,
}};

/* With no devices, ops run on the caller's memory. A backend that cannot run here sets a reason and no score. */
static void survey_machine(BerthSurvey *survey) {
    survey->score = 1;
}

const BerthBackend *berth_backend(void) {
    static const BerthBackend backend = {
        .struct_size = sizeof backend,
        .abi_major = BERTH_ABI_MAJOR,
        .abi_minor = BERTH_ABI_MINOR,
        .name = "scale", /* As in libberth_scale.so. */
        .version = "1.0.0",
        .survey = survey_machine,
        .ops = OPS,
        .op_count = BERTH_COUNT(OPS),
    };
    return &backend;
}
