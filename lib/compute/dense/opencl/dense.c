/* Dense layers on an OpenCL device. kernels/dense.cl says how a sheet is laid out. */
#include "compute/dense/dense.h"

#include "base/memory.h"
#include "compute/dense/opencl/blast.h"
#include "compute/dense/opencl/queue.h"

#include <stdlib.h>

/* A GPU needs much work in a launch, and a CPU wants it to stay in the cache. */
enum { TILED_SHEET_BYTES = 64 << 20, WIDE_SHEET_BYTES = 2 << 20 };

/* The arrays of a px_supply. */
enum {
    VALUES,
    STARTS,
    INDICES,
    OFFSETS,
    DIVISORS,
    VARIANTS,
    GAIN_OF,
    SHIFT_OF,
    LABELS,
    TARGETS,
    PARTS
};

typedef struct {
    px_dense base;
    px_dense_queue queue;
    px_blast blast;
    px_buffer parts[PARTS];
    size_t value_size, variant_size;
    px_buffer scratch; /* a layer's weights transposed, or a product of CLBlast's */
} device;

static px_dense_queue *queue_of(px_dense *dense)
{
    return &((device *)dense)->queue;
}

static const px_buffer *copy_of(const px_mirror *mirror)
{
    return mirror && mirror->host ? mirror->copy : NULL;
}

/* A float, as a kernel's number. */
static size_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The floats from one network's values to the next's. */
static size_t stride_of(px_dense *dense, const px_sheet *sheet)
{
    return sheet->examples * px_dense_pitch(queue_of(dense), sheet->units);
}

static bool reserve(px_dense *dense, void **buffer, size_t count, float filler, px_error *error)
{
    if (!*buffer)
        *buffer = px_allocate(sizeof(px_buffer), error);
    return *buffer && px_dense_reserve(queue_of(dense), *buffer, count, filler, error);
}

static void release(void **buffer)
{
    if (*buffer)
        px_buffer_free(*buffer);
    free(*buffer);
    *buffer = NULL;
}

static bool push(px_dense *dense, px_mirror *mirror, bool is_input, px_error *error)
{
    return reserve(dense, &mirror->copy, mirror->count, 0, error) &&
           (!is_input || px_buffer_fill(queue_of(dense)->opencl, mirror->copy, mirror->host,
                                        mirror->count * sizeof(float), error));
}

static bool pull(px_dense *dense, const px_mirror *mirror, px_error *error)
{
    px_dense_queue *queue = queue_of(dense);
    if (queue->failed) {
        *error = queue->failure;
        return false;
    }
    queue->backlog = 0;
    return px_buffer_read(queue->opencl, mirror->copy, mirror->host, mirror->count * sizeof(float),
                          error);
}

static void drop_mirror(px_dense *dense, px_mirror *mirror)
{
    (void)dense;
    release(&mirror->copy);
}

static void drop_sheet(px_dense *dense, px_sheet *sheet)
{
    (void)dense;
    release(&sheet->memory);
}

/* No kernel overwrites the ones that follow the units. */
static bool spread(px_dense *dense, px_sheet *sheet, px_error *error)
{
    drop_sheet(dense, sheet);
    return reserve(dense, &sheet->memory, sheet->networks * stride_of(dense, sheet), 1, error);
}

static bool load(px_dense *dense, const px_supply *supply, px_error *error)
{
    static const px_matrix no_variants;
    device *self = (device *)dense;
    const px_matrix *variants = supply->variants ? supply->variants : &no_variants;
    const size_t rows = supply->rows, columns = supply->columns;
    const size_t entries = supply->starts ? supply->starts[rows] : rows * columns;
    const struct {
        const void *contents;
        size_t size;
    } parts[PARTS] = {
        [VALUES] = {supply->values, entries * supply->value_size},
        [STARTS] = {supply->starts, (rows + 1) * sizeof(size_t)},
        [INDICES] = {supply->starts ? supply->indices : NULL, entries * sizeof(uint32_t)},
        [OFFSETS] = {supply->offsets, columns * sizeof(double)},
        [DIVISORS] = {supply->divisors, columns * sizeof(double)},
        [VARIANTS] = {variants->values, variants->rows * variants->columns * sizeof(double)},
        [GAIN_OF] = {supply->variants ? supply->gain_of : NULL, columns * sizeof(size_t)},
        [SHIFT_OF] = {supply->variants ? supply->shift_of : NULL, columns * sizeof(size_t)},
        [LABELS] = {supply->labels, rows * sizeof(uint32_t)},
        [TARGETS] = {supply->targets, rows * supply->target_count * sizeof(float)},
    };
    self->value_size = supply->value_size;
    self->variant_size = variants->columns;
    for (size_t i = 0; i < PARTS; i++)
        if (!parts[i].contents)
            px_buffer_free(&self->parts[i]);
        else if (!px_buffer_fill(self->queue.opencl, &self->parts[i], parts[i].contents,
                                 parts[i].size, error))
            return false;
    return true;
}

static void gather(px_dense *dense, px_picks picks, const px_sheet *features, px_stretch range)
{
    device *self = (device *)dense;
    const px_buffer *parts = self->parts;
    const px_dense_call call = {
        PX_DO_GATHER,
        {features->units, picks.first, self->value_size, self->variant_size},
        {copy_of(picks.rows), copy_of(picks.variants), &parts[VALUES], &parts[STARTS],
         &parts[INDICES], &parts[OFFSETS], &parts[DIVISORS], &parts[VARIANTS], &parts[GAIN_OF],
         &parts[SHIFT_OF], features->memory},
        {range.end * self->queue.across * self->queue.down, 1}};
    px_dense_start(&self->queue, &call);
}

/* Never by CLBlast, whose rounding depends on the number of examples. */
static void forward(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range)
{
    px_dense_queue *queue = queue_of(dense);
    const px_dense_call call = {
        PX_DO_FORWARD,
        {range.end, inputs->units, outputs->units, curve, layer.start, layer.stride,
         inputs->networks > 1 ? stride_of(dense, inputs) : 0, stride_of(dense, outputs)},
        {layer.weights->copy, inputs->memory, outputs->memory},
        {px_dense_down(queue, range.end), px_dense_across(queue, outputs->units), layer.networks}};
    px_dense_start(queue, &call);
}

static void assess(px_dense *dense, const px_assessment *assessment, const px_sheet *outputs,
                   px_stretch range)
{
    device *self = (device *)dense;
    const bool classifies = self->parts[LABELS].memory;
    const px_picks *picks = &assessment->picks;
    const px_dense_call call = {
        classifies ? PX_DO_ASSESS_CLASSES : PX_DO_ASSESS_TARGETS,
        {range.end, outputs->units, picks->first, assessment->first, assessment->stride,
         stride_of(dense, outputs), bits_of(assessment->share)},
        {copy_of(picks->rows), copy_of(picks->weights), outputs->memory,
         copy_of(assessment->losses), assessment->deltas ? assessment->deltas->memory : NULL,
         &self->parts[classifies ? LABELS : TARGETS],
         copy_of(classifies ? assessment->guesses : assessment->emphases)},
        {range.end, assessment->networks}};
    px_dense_start(&self->queue, &call);
}

/* Makes the scratch a sheet of so many rows and units. */
static bool reserve_scratch(device *self, size_t rows, size_t units)
{
    px_dense_queue *queue = &self->queue;
    const size_t count = rows * px_dense_pitch(queue, units);
    queue->failed =
        queue->failed || !px_dense_reserve(queue, &self->scratch, count, 0, &queue->failure);
    return !queue->failed;
}

/* Whether it is CLBlast that multiplies, into the scratch. */
static bool delegate(device *self, px_blast_product product)
{
    px_dense_queue *queue = &self->queue;
    if (!px_blast_takes(&self->blast, queue->opencl, &product))
        return false;
    product.result =
        (px_blast_matrix){&self->scratch, .pitch = px_dense_pitch(queue, product.columns)};
    if (reserve_scratch(self, product.rows, product.columns))
        queue->failed = !px_blast_multiply(&self->blast, queue->opencl, &product, &queue->failure);
    return true;
}

static px_blast_matrix matrix_of(px_dense *dense, const px_sheet *sheet, bool is_transposed)
{
    return (px_blast_matrix){sheet->memory, 0, px_dense_pitch(queue_of(dense), sheet->units),
                             is_transposed};
}

static void transpose(device *self, px_wiring layer, size_t fan_in, size_t units)
{
    const px_dense_call call = {PX_DO_TRANSPOSE,
                                {fan_in, units, layer.start},
                                {layer.weights->copy, &self->scratch},
                                {fan_in, units}};
    if (reserve_scratch(self, units, fan_in))
        px_dense_start(&self->queue, &call);
}

static void backward(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                     const px_sheet *deltas, const px_sheet *earlier, px_stretch range)
{
    device *self = (device *)dense;
    const size_t fan_in = inputs->units, units = deltas->units;
    const bool is_ready =
        delegate(self, (px_blast_product){range.end, fan_in, units, matrix_of(dense, deltas, false),
                                          .b = {layer.weights->copy, layer.start, units, true}});
    if (!is_ready)
        transpose(self, layer, fan_in, units);
    const px_dense_call call = {
        PX_DO_BACKWARD,
        {range.end, fan_in, is_ready ? 0 : units, curve},
        {&self->scratch, inputs->memory, deltas->memory, earlier->memory},
        {px_dense_down(&self->queue, range.end), px_dense_across(&self->queue, fan_in)}};
    px_dense_start(&self->queue, &call);
}

static bool delegate_derivatives(px_dense *dense, size_t examples, const px_sheet *inputs,
                                 const px_sheet *deltas)
{
    return delegate((device *)dense, (px_blast_product){inputs->units + 1, deltas->units, examples,
                                                        matrix_of(dense, inputs, true),
                                                        .b = matrix_of(dense, deltas, false)});
}

static void descend(px_dense *dense, px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch rows)
{
    device *self = (device *)dense;
    const size_t units = deltas->units;
    const bool is_ready = delegate_derivatives(dense, adam->examples, inputs, deltas);
    const px_dense_call call = {
        PX_DO_DESCEND,
        {rows.end, units, is_ready ? 0 : adam->examples, layer.start, bits_of(adam->rate),
         bits_of(adam->epsilon), bits_of(adam->decay)},
        {&self->scratch, inputs->memory, deltas->memory, layer.weights->copy, adam->means->copy,
         adam->squares->copy},
        {px_dense_down(&self->queue, rows.end), px_dense_across(&self->queue, units)}};
    px_dense_start(&self->queue, &call);
}

static void derive(px_dense *dense, px_wiring derivatives, size_t examples, const px_sheet *inputs,
                   const px_sheet *deltas, px_stretch rows)
{
    device *self = (device *)dense;
    const size_t units = deltas->units;
    const bool is_ready = delegate_derivatives(dense, examples, inputs, deltas);
    const px_dense_call call = {
        PX_DO_DERIVE,
        {rows.end, units, is_ready ? 0 : examples, derivatives.start},
        {&self->scratch, inputs->memory, deltas->memory, derivatives.weights->copy},
        {px_dense_down(&self->queue, rows.end), px_dense_across(&self->queue, units)}};
    px_dense_start(&self->queue, &call);
}

static void adjust(px_dense *dense, const px_mirror *weights, const px_adam *adam,
                   px_wiring derivatives, px_stretch range)
{
    px_dense_queue *queue = queue_of(dense);
    const size_t count = range.end - range.first;
    const px_dense_call call = {
        PX_DO_ADJUST,
        {count, range.first, derivatives.start, bits_of(adam->rate), bits_of(adam->epsilon),
         bits_of(adam->decay)},
        {derivatives.weights->copy, weights->copy, adam->means->copy, adam->squares->copy},
        {px_divide_up(count, queue->width), 1}};
    px_dense_start(queue, &call);
}

static void emit(px_dense *dense, const px_sheet *sheet, const px_mirror *values, size_t first,
                 px_stretch range)
{
    px_dense_queue *queue = queue_of(dense);
    if (queue->failed)
        return;
    const px_buffer *from = sheet->memory, *to = values->copy;
    const size_t size = sheet->units * sizeof(float);
    const size_t pitch = px_dense_pitch(queue, sheet->units) * sizeof(float);
    const cl_int code = clEnqueueCopyBufferRect(
        queue->opencl->queue, from->memory, to->memory, (size_t[]){0, 0, 0},
        (size_t[]){0, first, 0}, (size_t[]){size, range.end, 1}, pitch, 0, size, 0, 0, NULL, NULL);
    queue->failed = !px_opencl_check(code, "copy the outputs", &queue->failure);
}

static void free_device(px_dense *dense)
{
    device *self = (device *)dense;
    px_dense_queue_free(&self->queue);
    for (size_t i = 0; i < PARTS; i++)
        px_buffer_free(&self->parts[i]);
    px_buffer_free(&self->scratch);
    free(self);
}

px_dense *px_opencl_dense(px_opencl *opencl, px_error *error)
{
    static const px_dense_table table = {.push = push,
                                         .pull = pull,
                                         .spread = spread,
                                         .drop_mirror = drop_mirror,
                                         .drop_sheet = drop_sheet,
                                         .load = load,
                                         .gather = gather,
                                         .forward = forward,
                                         .assess = assess,
                                         .backward = backward,
                                         .descend = descend,
                                         .derive = derive,
                                         .adjust = adjust,
                                         .emit = emit,
                                         .free = free_device};
    device *self = px_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    const size_t bytes = opencl->layout == PX_LAYOUT_TILED ? TILED_SHEET_BYTES : WIDE_SHEET_BYTES;
    self->base = (px_dense){.table = &table, .grain = 1, .sheet_bytes = bytes};
    if (px_dense_queue_open(&self->queue, opencl, error))
        return &self->base;
    free_device(&self->base);
    return NULL;
}
