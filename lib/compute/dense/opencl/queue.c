#include "compute/dense/opencl/queue.h"

#include "compute/dense/dense.h"

enum {
    CROWD = 64,            /* the items of a group in which each works alone */
    LONGEST_BACKLOG = 4096 /* a driver keeps about a kilobyte for each launch that waits */
};

static const struct {
    const char *name;
    size_t number_count, buffer_count;
    bool is_teamwork;
} KERNELS[PX_DENSE_KERNELS] = {
    [PX_DO_GATHER] = {"gather", 4, 11, true},
    [PX_DO_FORWARD] = {"forward", 8, 3, true},
    [PX_DO_ASSESS_CLASSES] = {"assess_classes", 7, 7, false},
    [PX_DO_ASSESS_TARGETS] = {"assess_targets", 7, 7, false},
    [PX_DO_TRANSPOSE] = {"transpose", 3, 2, false},
    [PX_DO_BACKWARD] = {"backward", 4, 4, true},
    [PX_DO_DESCEND] = {"descend", 7, 6, true},
    [PX_DO_DERIVE] = {"derive", 4, 4, true},
    [PX_DO_ADJUST] = {"adjust", 6, 4, false},
};

static bool write_source(px_dense_queue *queue, px_error *error)
{
    const struct {
        const char *name;
        size_t value;
    } constants[] = {{"WIDTH", queue->width},        {"ROWS", queue->rows},
                     {"ACROSS", queue->across},      {"DOWN", queue->down},
                     {"RELU", PX_CURVE_RELU},        {"TANH", PX_CURVE_TANH},
                     {"LOGISTIC", PX_CURVE_LOGISTIC}};
    px_text *source = &queue->source;
    for (size_t i = 0; i < PX_LENGTH(constants); i++)
        px_text_format(source, "#define %s %zu\n", constants[i].name, constants[i].value);
    px_text_format(source, "#define MEAN_PACE %af\n#define SQUARE_PACE %af\n",
                   (float)(1 - PX_ADAM_MEAN), (float)(1 - PX_ADAM_SQUARE));
    px_text_format(source, "typedef %s place;\n%s%s",
                   sizeof(size_t) == sizeof(cl_ulong) ? "ulong" : "uint", px_kernel_dense,
                   px_kernel_dense_examples);
    px_text_add(source, (px_span){"", 1});
    return px_text_check(source, error);
}

bool px_dense_queue_open(px_dense_queue *queue, px_opencl *opencl, px_error *error)
{
    /* A wide strip fills twelve of AVX2's sixteen registers, or keeps AVX-512's adders busy. */
    const size_t rows = opencl->vector_width >= 8 ? 8 : 6;
    *queue = (px_dense_queue){.opencl = opencl, .width = 16, .rows = rows, .across = 1, .down = 1};
    if (opencl->layout == PX_LAYOUT_TILED) {
        queue->width = queue->rows = 4;
        queue->across = px_min(opencl->group_size, 8);
        queue->down = opencl->group_size / queue->across;
    }
    return write_source(queue, error);
}

bool px_dense_reserve(px_dense_queue *queue, px_buffer *buffer, size_t count, float filler,
                      px_error *error)
{
    if (count > UINT32_MAX - queue->width)
        return px_fail(error, "OpenCL cannot count %zu numbers in one piece; try --device cpu",
                       count);
    const size_t size = (count + queue->width) * sizeof filler;
    if (buffer->memory && size <= buffer->capacity)
        return true;
    return px_buffer_fill(queue->opencl, buffer, NULL, size, error) &&
           px_opencl_check(clEnqueueFillBuffer(queue->opencl->queue, buffer->memory, &filler,
                                               sizeof filler, 0, size, 0, NULL, NULL),
                           "fill a buffer", error);
}

static bool finish(px_dense_queue *queue)
{
    queue->backlog = 0;
    return px_opencl_check(clFinish(queue->opencl->queue), "run a kernel", &queue->failure);
}

/* Compiling is off the clock, so the work before it must end first. */
static bool compile(px_dense_queue *queue, px_dense_kernel kernel)
{
    const size_t group_size = KERNELS[kernel].is_teamwork
                                  ? queue->across * queue->down
                                  : px_min(queue->opencl->largest_group, CROWD);
    return finish(queue) &&
           px_routine_make(queue->opencl, &queue->routines[kernel], queue->source.bytes,
                           KERNELS[kernel].name, KERNELS[kernel].number_count, group_size,
                           &queue->failure);
}

static bool start(px_dense_queue *queue, const px_dense_call *call)
{
    static const px_buffer absent;
    cl_uint numbers[PX_LENGTH(call->numbers)];
    const px_buffer *buffers[PX_LENGTH(call->buffers)];
    for (size_t i = 0; i < PX_LENGTH(numbers); i++)
        numbers[i] = (cl_uint)call->numbers[i];
    for (size_t i = 0; i < PX_LENGTH(call->buffers); i++)
        buffers[i] = call->buffers[i] ? call->buffers[i] : &absent;
    const px_launch launch = {.numbers = numbers,
                              .number_count = KERNELS[call->kernel].number_count,
                              .buffers = buffers,
                              .buffer_count = KERNELS[call->kernel].buffer_count,
                              .items = {call->items[0], call->items[1], call->items[2]}};
    const px_routine *routine = &queue->routines[call->kernel];
    return (routine->kernel || compile(queue, call->kernel)) &&
           px_routine_start(queue->opencl, routine, &launch, &queue->failure) &&
           (++queue->backlog < LONGEST_BACKLOG || finish(queue));
}

void px_dense_start(px_dense_queue *queue, const px_dense_call *call)
{
    if (!queue->failed && call->items[0] > 0 && call->items[1] > 0)
        queue->failed = !start(queue, call);
}

void px_dense_queue_free(px_dense_queue *queue)
{
    if (queue->opencl)
        clFinish(queue->opencl->queue);
    for (size_t i = 0; i < PX_DENSE_KERNELS; i++)
        px_routine_free(&queue->routines[i]);
    px_text_free(&queue->source);
}
