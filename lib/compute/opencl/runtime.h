/*
 * Buffers and kernels on an open OpenCL device, for the files and folders named opencl.
 *
 * A kernel must keep within a GPU's limits: 48 KiB of local memory, 1024 items to a group, and data
 * in global memory. Put a barrier on every side of the test of a loop that holds barriers, or PoCL
 * 3.1 may miscompile it. Oclgrind refuses `restrict` in inlined functions.
 */
#ifndef PX_COMPUTE_OPENCL_RUNTIME_H
#define PX_COMPUTE_OPENCL_RUNTIME_H

#include "compute/opencl/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* The files of kernels/, embedded by the build. */
extern const char px_kernel_dense[], px_kernel_dense_examples[], px_kernel_dominators[],
    px_kernel_formula[], px_kernel_nearest[], px_kernel_pessimism[], px_kernel_svm[],
    px_kernel_svm_cache[], px_kernel_svm_choose[], px_kernel_svm_rows[], px_kernel_svm_solve[],
    px_kernel_tableau[];

struct px_opencl {
    px_compute *compute;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    bool is_cpu;
    px_layout layout; /* never auto */
    size_t group_size, largest_group, local_memory, largest_buffer, units;
    size_t vector_width; /* in doubles */
    struct px_built_program *programs;
};

PX_MUST_USE bool px_opencl_check(cl_int code, const char *doing, px_error *error);

/* Device memory that grows as needed. */
typedef struct {
    cl_mem memory;
    size_t capacity;
} px_buffer;

/* Makes room for `size` bytes, and fills them from `contents` unless that is NULL. */
PX_MUST_USE bool px_buffer_fill(px_opencl *opencl, px_buffer *buffer, const void *contents,
                                size_t size, px_error *error);
/* Waits for the kernels before it. */
PX_MUST_USE bool px_buffer_read(px_opencl *opencl, const px_buffer *buffer, void *contents,
                                size_t size, px_error *error);
void px_buffer_free(px_buffer *buffer);

/*
 * A kernel's first argument is a uint, the number of items to work on, and it does nothing for
 * zero. Its source sees GROUP, the size of its work-groups, and TILED for the tiled layout.
 */
typedef struct {
    const char *source, *name;
    const cl_uint *numbers; /* its arguments: these, and then the buffers */
    const px_buffer *const *buffers;
    size_t number_count, buffer_count;
    size_t items[3]; /* work-items; the first is rounded up to whole groups, and the last to 1 */
} px_launch;

/* Builds the source the first time that it is seen, off the clock. */
PX_MUST_USE bool px_opencl_launch(px_opencl *opencl, const px_launch *launch, px_error *error);

/* For loops of short launches, and for threads: a kernel that is started without any waiting. */
typedef struct {
    cl_kernel kernel;
    size_t group_size;
} px_routine;

/* Builds the source as px_opencl_launch() does. The kernel takes so many numbers, then buffers. */
PX_MUST_USE bool px_routine_make(px_opencl *opencl, px_routine *routine, const char *source,
                                 const char *name, size_t number_count, size_t group_size,
                                 px_error *error);
/* The launch needs no source or name. */
PX_MUST_USE bool px_routine_start(px_opencl *opencl, const px_routine *routine,
                                  const px_launch *launch, px_error *error);
void px_routine_free(px_routine *routine);

/* The same device with a queue of its own, on which one thread may use buffers and routines. */
PX_MUST_USE bool px_branch_open(px_opencl *branch, const px_opencl *opencl, px_error *error);
void px_branch_close(px_opencl *branch);

void px_opencl_forget_programs(px_opencl *opencl);

#endif
