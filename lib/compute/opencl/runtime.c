#include "compute/opencl/runtime.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_KERNELS = 4, MOST_ARGUMENTS = 32 };

struct px_built_program {
    struct px_built_program *older;
    char *source;
    cl_program program;
    struct {
        const char *name;
        cl_kernel kernel;
    } kernels[MOST_KERNELS];
};

bool px_opencl_check(cl_int code, const char *doing, px_error *error)
{
    if (code == CL_SUCCESS)
        return true;
    const bool exhausted = code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES ||
                           code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return px_fail(error, "OpenCL cannot %s (%serror %d); try --device cpu", doing,
                   exhausted ? "out of memory, " : "", code);
}

bool px_buffer_fill(px_opencl *opencl, px_buffer *buffer, const void *contents, size_t size,
                    px_error *error)
{
    if (size > opencl->largest_buffer)
        return px_fail(error, "the device cannot hold %zu MiB in one piece; try --device cpu",
                       px_divide_up(size, 1 << 20));
    cl_int code = CL_SUCCESS;
    if (!buffer->memory || size > buffer->capacity) {
        px_buffer_free(buffer);
        buffer->capacity = px_max(size, sizeof(double)); /* an empty buffer is an error */
        buffer->memory =
            clCreateBuffer(opencl->context, CL_MEM_READ_WRITE, buffer->capacity, NULL, &code);
    }
    if (code == CL_SUCCESS && contents && size > 0)
        code = clEnqueueWriteBuffer(opencl->queue, buffer->memory, CL_TRUE, 0, size, contents, 0,
                                    NULL, NULL);
    return px_opencl_check(code, "fill a buffer", error);
}

bool px_buffer_read(px_opencl *opencl, const px_buffer *buffer, void *contents, size_t size,
                    px_error *error)
{
    return px_opencl_check(clEnqueueReadBuffer(opencl->queue, buffer->memory, CL_TRUE, 0, size,
                                               contents, 0, NULL, NULL),
                           "fetch its results", error);
}

void px_buffer_free(px_buffer *buffer)
{
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    *buffer = (px_buffer){0};
}

static bool refuse_build(const px_opencl *opencl, cl_program program, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    size_t size = 0;
    clGetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = PX_NEW(&scratch, char, size + 1);
    if (!px_arena_check(&scratch, error))
        return false;
    clGetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return px_fail(error, "OpenCL cannot build a kernel; try --device cpu. Its compiler says:\n%s",
                   log);
}

static bool build(const px_opencl *opencl, struct px_built_program *built, px_error *error)
{
    char options[96];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DGROUP=%zu%s", opencl->group_size,
             opencl->layout == PX_LAYOUT_TILED ? " -DTILED" : "");
    cl_int code;
    const char *source = built->source;
    built->program = clCreateProgramWithSource(opencl->context, 1, &source, NULL, &code);
    if (code == CL_SUCCESS)
        code = clBuildProgram(built->program, 1, &opencl->device, options, NULL, NULL);
    /* On a signal LLVM deletes its files, although a search lives on to write what it has. */
    if (code == CL_BUILD_PROGRAM_FAILURE)
        code = clBuildProgram(built->program, 1, &opencl->device, options, NULL, NULL);
    return code == CL_BUILD_PROGRAM_FAILURE ? refuse_build(opencl, built->program, error)
                                            : px_opencl_check(code, "build a kernel", error);
}

static bool enqueue(const px_opencl *opencl, px_routine routine, const px_launch *launch,
                    cl_uint count, px_error *error)
{
    cl_kernel kernel = routine.kernel;
    cl_uint index = 0;
    cl_int code = clSetKernelArg(kernel, index++, sizeof count, &count);
    for (size_t i = 1; i < launch->number_count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, index++, sizeof(cl_uint), &launch->numbers[i]);
    for (size_t i = 0; i < launch->buffer_count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, index++, sizeof(cl_mem), &launch->buffers[i]->memory);

    /* One group size for all of a kernel's launches, since PoCL compiles anew for each. */
    const size_t group[] = {routine.group_size, 1, 1};
    const size_t items[] = {px_divide_up(launch->items[0], group[0]) * group[0], launch->items[1],
                            px_max(launch->items[2], 1)};
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(opencl->queue, kernel, 3, NULL, items, group, 0, NULL, NULL);
    return px_opencl_check(code, "start a kernel", error);
}

static struct px_built_program *find_program(px_opencl *opencl, const char *source, px_error *error)
{
    opencl->compute->used_opencl = true;
    for (struct px_built_program *built = opencl->programs; built; built = built->older)
        if (strcmp(built->source, source) == 0)
            return built;

    struct px_built_program *built = px_allocate(sizeof *built, error);
    if (!built)
        return NULL;
    built->source = strdup(source);
    if (!built->source) {
        free(built);
        px_fail_memory(error);
        return NULL;
    }
    built->older = opencl->programs;
    opencl->programs = built;
    return build(opencl, built, error) ? built : NULL;
}

static bool find_kernel(px_opencl *opencl, const px_launch *launch, cl_kernel *kernel,
                        px_error *error)
{
    struct px_built_program *built = find_program(opencl, launch->source, error);
    if (!built)
        return false;
    size_t i = 0;
    while (i + 1 < MOST_KERNELS && built->kernels[i].name &&
           strcmp(built->kernels[i].name, launch->name) != 0)
        i++;
    *kernel = built->kernels[i].kernel;
    if (*kernel)
        return strcmp(built->kernels[i].name, launch->name) == 0 ||
               px_fail(error, "more than %d kernels in a program", MOST_KERNELS);

    cl_int code;
    *kernel = built->kernels[i].kernel = clCreateKernel(built->program, launch->name, &code);
    built->kernels[i].name = launch->name;
    /* Drivers finish compiling at the first launch, so make one with nothing to do. */
    return px_opencl_check(code, "create a kernel", error) &&
           enqueue(opencl, (px_routine){*kernel, opencl->group_size}, launch, 0, error) &&
           px_opencl_check(clFinish(opencl->queue), "run a kernel", error);
}

bool px_opencl_launch(px_opencl *opencl, const px_launch *launch, px_error *error)
{
    cl_kernel kernel;
    if (!px_opencl_check(clFinish(opencl->queue), "run a kernel", error))
        return false;
    px_compute_end(opencl->compute);
    const bool found = find_kernel(opencl, launch, &kernel, error);
    px_compute_begin(opencl->compute);
    return found && enqueue(opencl, (px_routine){kernel, opencl->group_size}, launch,
                            launch->numbers[0], error);
}

/* Launches it with nothing to do, as find_kernel() does. */
static bool rehearse(const px_opencl *opencl, px_routine routine, size_t number_count,
                     px_error *error)
{
    static const cl_uint zeros[MOST_ARGUMENTS];
    static const px_buffer nothing;
    const px_buffer *buffers[MOST_ARGUMENTS];
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        buffers[i] = &nothing;
    cl_uint count = number_count;
    clGetKernelInfo(routine.kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    const px_launch launch = {.numbers = zeros,
                              .number_count = number_count,
                              .buffers = buffers,
                              .buffer_count = px_min(count, MOST_ARGUMENTS) - number_count,
                              .items = {1, 1}};
    return enqueue(opencl, routine, &launch, 0, error) &&
           px_opencl_check(clFinish(opencl->queue), "run a kernel", error);
}

bool px_routine_make(px_opencl *opencl, px_routine *routine, const char *source, const char *name,
                     size_t number_count, size_t group_size, px_error *error)
{
    px_compute_end(opencl->compute);
    const struct px_built_program *built = find_program(opencl, source, error);
    cl_int code = CL_SUCCESS;
    if (built)
        *routine = (px_routine){clCreateKernel(built->program, name, &code), group_size};
    const bool made = built && px_opencl_check(code, "create a kernel", error) &&
                      rehearse(opencl, *routine, number_count, error);
    px_compute_begin(opencl->compute);
    return made;
}

bool px_routine_start(px_opencl *opencl, const px_routine *routine, const px_launch *launch,
                      px_error *error)
{
    return enqueue(opencl, *routine, launch, launch->numbers[0], error);
}

void px_routine_free(px_routine *routine)
{
    if (routine->kernel)
        clReleaseKernel(routine->kernel);
    *routine = (px_routine){0};
}

bool px_branch_open(px_opencl *branch, const px_opencl *opencl, px_error *error)
{
    cl_int code;
    *branch = *opencl;
    branch->programs = NULL;
    branch->queue = clCreateCommandQueue(opencl->context, opencl->device, 0, &code);
    return px_opencl_check(code, "open a queue", error);
}

void px_branch_close(px_opencl *branch)
{
    if (branch->queue) {
        clFinish(branch->queue);
        clReleaseCommandQueue(branch->queue);
    }
    *branch = (px_opencl){0};
}

void px_opencl_forget_programs(px_opencl *opencl)
{
    while (opencl->programs) {
        struct px_built_program *built = opencl->programs;
        opencl->programs = built->older;
        for (size_t i = 0; i < MOST_KERNELS && built->kernels[i].kernel; i++)
            clReleaseKernel(built->kernels[i].kernel);
        if (built->program)
            clReleaseProgram(built->program);
        free(built->source);
        free(built);
    }
}
