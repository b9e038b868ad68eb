/* The program of kernels/dense*.cl, and a queue of its launches that keeps the first failure. */
#ifndef PX_COMPUTE_DENSE_OPENCL_QUEUE_H
#define PX_COMPUTE_DENSE_OPENCL_QUEUE_H

#include "compute/opencl/runtime.h"

typedef enum {
    PX_DO_GATHER,
    PX_DO_FORWARD,
    PX_DO_ASSESS_CLASSES,
    PX_DO_ASSESS_TARGETS,
    PX_DO_TRANSPOSE,
    PX_DO_BACKWARD,
    PX_DO_DESCEND,
    PX_DO_DERIVE,
    PX_DO_ADJUST,
    PX_DENSE_KERNELS
} px_dense_kernel;

typedef struct {
    px_dense_kernel kernel;
    size_t numbers[8];            /* its arguments: these, which must fit in a uint, */
    const px_buffer *buffers[11]; /* and these, of which any may be NULL */
    size_t items[3];
} px_dense_call;

typedef struct {
    px_opencl *opencl;
    size_t width, rows;  /* a work-item's strip: the floats of a vector, and the vectors */
    size_t across, down; /* the strips of a group */
    px_text source;
    px_routine routines[PX_DENSE_KERNELS]; /* each is compiled when it is first called */
    size_t backlog;
    bool failed;
    px_error failure;
} px_dense_queue;

PX_MUST_USE bool px_dense_queue_open(px_dense_queue *queue, px_opencl *opencl, px_error *error);

/* The floats from one row of a sheet to the next. */
static inline size_t px_dense_pitch(const px_dense_queue *queue, size_t units)
{
    return (units / queue->width + 1) * queue->width;
}

/* The first dimension of a product's launch: a group of work-items for each row of tiles. */
static inline size_t px_dense_down(const px_dense_queue *queue, size_t rows)
{
    return px_divide_up(rows, queue->down * queue->rows) * queue->down * queue->across;
}

/* The second: its columns of tiles. */
static inline size_t px_dense_across(const px_dense_queue *queue, size_t columns)
{
    return px_divide_up(columns, queue->across * queue->width);
}

/* Makes room for so many floats and a vector's slack. If it grows, they are all `filler`. */
PX_MUST_USE bool px_dense_reserve(px_dense_queue *queue, px_buffer *buffer, size_t count,
                                  float filler, px_error *error);

/* Does nothing once the queue has failed. */
void px_dense_start(px_dense_queue *queue, const px_dense_call *call);

void px_dense_queue_free(px_dense_queue *queue);

#endif
