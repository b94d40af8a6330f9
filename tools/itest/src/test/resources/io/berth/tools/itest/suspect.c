/* A backend named NAME with the op relu. It conforms, unless a -D switch makes it break one rule. */
#include <berth.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A variable is common to all copies in a process, as the state of a driver is. */
#define DRIVER "BERTH_SUSPECT_DRIVER"

static BerthStatus relu(const BerthCall *call, BerthError *error) {
    float *x = call->inputs[0].data;
    float *y = call->outputs[0].data;
    int64_t count = berth_elements(call->inputs);
    (void)error;
#ifdef SHARED_SCRATCH
    static float *volatile scratch;
    scratch = x;
    usleep(200);
    float first = *scratch;
#else
    float first = x[0];
#endif
#ifdef SKIPS_TAIL
    count -= count % 4;
#endif
    for (int64_t i = 0; i < count; i++) {
        float value = i == 0 ? first : x[i];
#ifdef LOSES_NAN
        y[i] = value > 0 ? value : 0;
#else
        y[i] = value < 0 ? 0 : value;
#endif
    }
#ifdef WRITES_INPUT
    x[count - 1] = 9;
#endif
#ifdef OVERRUNS
    y[count] = 9;
#endif
#ifdef DRIFTS
    static int calls;
    y[0] += (float)calls++;
#endif
#ifdef FAILS_SILENTLY
    if (isnan(first)) return BERTH_INVALID_ARGUMENT;
#endif
#ifdef INVENTS_STATUS
    if (isnan(first)) return berth_fail(error, 77, "no NaN, please");
#endif
#ifdef CLOSES_DRIVER
    if (!getenv(DRIVER)) return berth_fail(error, BERTH_FAILED, "the driver is closed");
#endif
#ifdef CRASHES
    if (count == 7 && first > 0) abort();
#endif
#ifdef HANGS
    for (;;) pause();
#endif
    return BERTH_OK;
}

#ifndef SHAPE
#define SHAPE "..."
#endif
#ifndef RUN
#define RUN relu
#endif
#ifndef MAJOR
#define MAJOR BERTH_ABI_MAJOR
#endif
#ifndef SCORE
#define SCORE 1
#endif
#ifndef DEVICE
#define DEVICE BERTH_DEVICE_CPU
#endif

BerthStatus (*const keeps_relu_in_use)(const BerthCall *, BerthError *) = relu;

static void survey(BerthSurvey *survey) {
    static const BerthDevice device = {sizeof device, "test device", {DEVICE, 0}, 0};
    survey->score = SCORE;
    survey->reason = "no card is plugged in";
    survey->devices = &device;
    survey->device_count = 1;
}

#ifdef CLOSES_DRIVER
static BerthStatus open_driver(void **context, BerthError *error) {
    (void)context, (void)error;
    setenv(DRIVER, "open", 1);
    return BERTH_OK;
}

static void close_driver(void *context) {
    (void)context;
    unsetenv(DRIVER);
}
#endif

static BerthStatus allocate(void *context, size_t device, size_t bytes, void **data, BerthError *error) {
    (void)context, (void)device;
    *data = calloc(bytes, 1);
    return *data ? BERTH_OK : berth_fail(error, BERTH_OUT_OF_MEMORY, "no room for %zu bytes", bytes);
}

static void release(void *context, size_t device, void *data) {
    (void)context, (void)device;
    free(data);
}

static BerthStatus copy(void *context, size_t device, void *to, const void *from, size_t bytes, BerthError *error) {
    (void)context, (void)device, (void)error;
#ifdef COPIES_WORDS
    bytes -= bytes % 4;
#endif
    memcpy(to, from, bytes);
    return BERTH_OK;
}

const BerthBackend *berth_backend(void) {
    static const BerthArgument x = {sizeof x, "x", BERTH_FLOAT32, SHAPE, NULL};
    static const BerthArgument y = {sizeof y, "y", BERTH_FLOAT32, "...", NULL};
    static const BerthOp op = {sizeof op, "relu", NULL, &x, 1, &y, 1, NULL, 0, RUN, NULL};
    static const BerthBackend table = {
        .struct_size = sizeof table,
        .abi_major = MAJOR,
        .name = NAME,
        .version = "1",
        .survey = survey,
        .ops = &op,
        .op_count = 1,
#ifdef CLOSES_DRIVER
        .open = open_driver,
        .close = close_driver,
#endif
        .allocate = allocate,
        .release = release,
        .copy_to_device = copy,
        .copy_to_host = copy,
    };
    return &table;
}
