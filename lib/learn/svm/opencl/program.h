/* The program of kernels/svm*.cl, and what the host shares with it. */
#ifndef PX_LEARN_SVM_OPENCL_PROGRAM_H
#define PX_LEARN_SVM_OPENCL_PROGRAM_H

#include "compute/opencl/runtime.h"
#include "learn/svm/points.h"

enum {
    PX_DEVICE_SEATS = 512, /* in a working set, which must fit in 32 KiB of local memory */
    PX_SPAN = 2048,        /* the columns of a sparse row that a group sums there */
    PX_CAN_RISE = 1,
    PX_CAN_FALL = 2
};

/* Multiplications. A desktop's GPU driver ends a kernel that runs for seconds. */
#define PX_LONGEST_PRODUCT 3e10

typedef struct {
    cl_double gamma, coef0;
    cl_uint shape, degree;
} px_device_function;

/* Asks for a point's kernel row, in a slot of the rows. */
typedef struct {
    cl_uint point, slot;
} px_order;

/* Weighted variables, and where the cache has their rows. */
typedef struct {
    cl_double weights[PX_DEVICE_SEATS];
    cl_uint variables[PX_DEVICE_SEATS], slots[PX_DEVICE_SEATS];
    cl_uint count, unused;
} px_roster;

typedef struct {
    cl_double tolerance, goal; /* for the gap: of the dual, and of this round's working set */
    cl_ulong steps_left;
    cl_uint finished, whole; /* whole: the working set has every variable that can move */
} px_descent;

/* One program serves all points of a precision and storage, whatever their kernel function. */
typedef struct {
    px_opencl *opencl;
    bool tiled;
    size_t width;       /* the columns of a work-item */
    size_t group, team; /* the items of a group: one of many, and one that works alone */
    px_text source;
} px_svm_program;

PX_MUST_USE bool px_svm_program_write(px_svm_program *program, px_opencl *opencl,
                                      const px_points *points, px_error *error);

PX_MUST_USE static inline bool px_svm_routine(const px_svm_program *program, px_routine *routine,
                                              const char *name, size_t number_count,
                                              size_t group_size, px_error *error)
{
    return px_routine_make(program->opencl, routine, program->source.bytes, name, number_count,
                           group_size, error);
}

void px_svm_program_free(px_svm_program *program);

/* Members of a px_launch. */
#define PX_NUMBERS(...) \
    .numbers = (cl_uint[]){__VA_ARGS__}, .number_count = PX_LENGTH(((cl_uint[]){__VA_ARGS__}))
#define PX_BUFFERS(...)                            \
    .buffers = (const px_buffer *[]){__VA_ARGS__}, \
    .buffer_count = sizeof(const px_buffer *[]){__VA_ARGS__} / sizeof(const px_buffer *)

#endif
