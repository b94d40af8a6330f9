/* Finds the OpenCL devices that can run the kernels, and scores them. */
#ifndef DEVICES_H
#define DEVICES_H

#include <CL/cl.h>
#include <berth.h>
#include <stdbool.h>

enum { MOST_DEVICES = 32 };

typedef struct Found {
    cl_platform_id platform;
    cl_device_id id;
    int32_t score;
    bool has_float64;
    uint64_t memory_bytes;
    char name[256];
} Found;

/* Fills in the survey. A device must run this many threads in a group. */
void survey_devices(BerthSurvey *survey, size_t group_size);

/* Returns a device by its index in the survey. */
const Found *found_device(size_t index);

#endif
