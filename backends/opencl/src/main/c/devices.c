#include "devices.h"


/* A processor scores below the cpu backend, which needs no copies and builds no kernels. */
enum { PROCESSOR = 5, INTEGRATED = 100, DISCRETE = 150 };

enum { MOST_PLATFORMS = 16 };

/* Written by the survey alone, which runs before everything else. */
static Found found[MOST_DEVICES];
static BerthDevice listed[MOST_DEVICES];
static size_t count;
static char reason[512];

/* What a device does not tell is zero. */
#define DEFINE_QUERY(function, type)                                 \
    static type function(cl_device_id id, cl_device_info property) { \
        type value = 0;                                              \
        clGetDeviceInfo(id, property, sizeof value, &value, NULL);   \
        return value;                                                \
    }

DEFINE_QUERY(flag_of, cl_bool)
DEFINE_QUERY(size_of, size_t)
DEFINE_QUERY(ulong_of, cl_ulong)

static const char *obstacle_of(cl_device_id id, size_t group_size) {
    if (!flag_of(id, CL_DEVICE_AVAILABLE)) {
        return "is not available";
    }
    if (!flag_of(id, CL_DEVICE_COMPILER_AVAILABLE)) {
        return "has no compiler for kernels";
    }
    return size_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < group_size ? "has work groups too small for the kernels" : NULL;
}

static int32_t score_of(cl_device_id id) {
    if (ulong_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) {
        return PROCESSOR;
    }
    return flag_of(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? INTEGRATED : DISCRETE;
}

/* Keeps the best first, and equals in the loader's order. */
static void consider(cl_platform_id platform, cl_device_id id, size_t group_size) {
    Found device = {
        .platform = platform,
        .id = id,
        .score = score_of(id),
        .has_float64 = ulong_of(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .memory_bytes = ulong_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .name = "OpenCL device",
    };
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof device.name - 1, device.name, NULL);
    const char *obstacle = obstacle_of(id, group_size);
    if (obstacle) {
        snprintf(reason, sizeof reason, "no OpenCL device can be used: %s %s", device.name, obstacle);
        return;
    }
    size_t place = count++;
    for (; place > 0 && found[place - 1].score < device.score; place--) {
        found[place] = found[place - 1];
    }
    found[place] = device;
}

static void find_devices(size_t group_size) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS || platform_count == 0) {
        snprintf(reason, sizeof reason, "there is no OpenCL platform; install your GPU's OpenCL driver, "
                                        "or pocl-opencl-icd to run on the processor");
        return;
    }
    snprintf(reason, sizeof reason, "no OpenCL platform has a device; check that this user may open the GPU's files in "
                                    "/dev, or install pocl-opencl-icd to run on the processor");
    for (cl_uint p = 0; p < platform_count && p < MOST_PLATFORMS; p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint id_count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &id_count) == CL_SUCCESS) {
            for (cl_uint i = 0; i < id_count && i < MOST_DEVICES && count < MOST_DEVICES; i++) {
                consider(platforms[p], ids[i], group_size);
            }
        }
    }
}

void survey_devices(BerthSurvey *survey, size_t group_size) {
    count = 0;
    find_devices(group_size);

    for (size_t i = 0; i < count; i++) {
        listed[i] = (BerthDevice) {
            sizeof(BerthDevice), found[i].name, {BERTH_DEVICE_OPENCL, (int32_t) i}, found[i].memory_bytes};
    }
    survey->score = count > 0 ? found[0].score : 0;
    survey->reason = count > 0 ? NULL : reason;
    survey->devices = listed;
    survey->device_count = count;
}

const Found *found_device(size_t index) {
    return &found[index];
}
