#include "compute/opencl/runtime.h"

#include "base/memory.h"

#include <signal.h>
#include <stdlib.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, WIDE_GROUP = 4, TILED_GROUP = 64 };

typedef struct {
    cl_device_id id;
    char name[256];
    bool is_cpu, has_double;
} description;

typedef struct {
    description devices[MOST_DEVICES];
    size_t count;
    cl_uint platforms;
} inventory;

static description describe(cl_device_id id)
{
    description device = {.id = id};
    cl_device_type type = 0;
    cl_device_fp_config doubles = 0;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof device.name - 1, device.name, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    device.is_cpu = !(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR));
    device.has_double = doubles != 0;
    for (char *mark = device.name; (mark = strpbrk(mark, ",\"\r\n"));)
        *mark = ' ';
    return device;
}

static void ask_drivers(inventory *found)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    found->count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &found->platforms) != CL_SUCCESS)
        found->platforms = 0;
    for (size_t p = 0; p < px_min(found->platforms, MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (size_t d = 0; d < count && found->count < MOST_DEVICES; d++)
            found->devices[found->count++] = describe(ids[d]);
    }
}

/*
 * As PoCL starts, LLVM takes over these signals, with a handler that serves once. Of two that came
 * together, as timeout(1) sends them, the second would kill a search before it wrote what it has.
 */
static void take_inventory(inventory *found)
{
    static const int ours[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGXFSZ, SIGPIPE};
    struct sigaction actions[PX_LENGTH(ours)];
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < PX_LENGTH(ours); i++) {
        sigaction(ours[i], NULL, &actions[i]);
        if (actions[i].sa_handler != SIG_IGN)
            sigaddset(&held, ours[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    ask_drivers(found);
    for (size_t i = 0; i < PX_LENGTH(ours); i++)
        sigaction(ours[i], &actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void px_opencl_list(px_text *table)
{
    inventory found;
    take_inventory(&found);
    for (size_t i = 0; i < found.count; i++) {
        const description *device = &found.devices[i];
        px_text_format(table, "opencl:%zu,%s,%s,%s\n", i, device->is_cpu ? "cpu" : "gpu",
                       device->has_double ? "yes" : "no", device->name);
    }
}

static int merit(const description *device)
{
    return 2 * device->has_double + !device->is_cpu;
}

static size_t best_in_turn(const inventory *found, size_t turn)
{
    size_t best[MOST_DEVICES] = {0}, count = 1;
    for (size_t i = 1; i < found->count; i++) {
        const int lead = merit(&found->devices[i]) - merit(&found->devices[best[0]]);
        if (lead > 0)
            count = 0;
        if (lead >= 0)
            best[count++] = i;
    }
    return best[turn % count];
}

static bool pick(const px_compute *compute, const inventory *found, size_t *number, px_error *error)
{
    if (found->platforms == 0)
        return px_fail(error, "no OpenCL platform; install your GPU's OpenCL driver, or "
                              "pocl-opencl-icd for the CPU, or give --device cpu");
    if (found->count == 0)
        return px_fail(error, "OpenCL offers no device; check the GPU's driver, or for PoCL set "
                              "POCL_CACHE_DIR to a folder that you may write to");
    *number =
        compute->device != PX_NONE ? compute->device : best_in_turn(found, compute->host_position);
    if (*number >= found->count)
        return px_fail(error, "no device opencl:%zu; see --device list", *number);
    const description *device = &found->devices[*number];
    return device->has_double ||
           px_fail(error, "opencl:%zu (%s) has no double precision; see --device list", *number,
                   device->name);
}

static bool connect_device(px_opencl *opencl, const description *device, px_error *error)
{
    cl_ulong local_memory = 0, largest_buffer = 0;
    cl_uint units = 1, width = 1;
    size_t largest_group = 1;
    cl_device_id id = device->id;
    clGetDeviceInfo(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest_buffer, &largest_buffer, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, sizeof width, &width, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL);

    opencl->device = id;
    opencl->is_cpu = device->is_cpu;
    opencl->layout = opencl->compute->layout;
    if (opencl->layout == PX_LAYOUT_AUTO)
        opencl->layout = device->is_cpu ? PX_LAYOUT_WIDE : PX_LAYOUT_TILED;
    opencl->group_size =
        px_min(largest_group, opencl->layout == PX_LAYOUT_WIDE ? WIDE_GROUP : TILED_GROUP);
    opencl->largest_group = largest_group;
    opencl->local_memory = local_memory;
    opencl->largest_buffer = largest_buffer;
    opencl->units = units;
    opencl->vector_width = width;

    cl_int code;
    opencl->context = clCreateContext(NULL, 1, &id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        opencl->queue = clCreateCommandQueue(opencl->context, id, 0, &code);
    return px_opencl_check(code, "open the device", error);
}

px_opencl *px_opencl_open(px_compute *compute, px_error *error)
{
    inventory found;
    size_t number;
    take_inventory(&found);
    if (!pick(compute, &found, &number, error))
        return NULL;
    px_opencl *opencl = px_allocate(sizeof *opencl, error);
    if (!opencl)
        return NULL;
    opencl->compute = compute;
    if (!connect_device(opencl, &found.devices[number], error)) {
        px_opencl_free(opencl);
        return NULL;
    }
    px_tell(compute->monitor, PX_DETAIL, "opened opencl:%zu, %s", number,
            found.devices[number].name);
    return opencl;
}

bool px_opencl_is_cpu(const px_opencl *opencl)
{
    return opencl->is_cpu;
}

void px_opencl_free(px_opencl *opencl)
{
    if (!opencl)
        return;
    px_opencl_forget_programs(opencl);
    if (opencl->queue)
        clReleaseCommandQueue(opencl->queue);
    if (opencl->context)
        clReleaseContext(opencl->context);
    free(opencl);
}
