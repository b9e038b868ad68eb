/* The interpreter of program.h, compiled once for each instruction set. */
#include "compute/vector.h"
#include "formula/program.h"

#include <math.h>

enum {
    VECTORS = PX_LANES / PX_VECTOR_WIDTH, /* in a row */
    STRIP = 2                             /* of them, whose reduction fits the CPU's registers */
};

#define EACH_VECTOR(v) _Pragma("GCC unroll 8") for (size_t v = 0; v < VECTORS; v++)

#if defined PX_HAVE_LIBMVEC && defined PX_VECTOR_ABI
#define USE_LIBMVEC
px_vector px_vector_exp(px_vector) __asm__(PX_VECTOR_ABI "v_exp");
px_vector px_vector_log(px_vector) __asm__(PX_VECTOR_ABI "v_log");
px_vector px_vector_sin(px_vector) __asm__(PX_VECTOR_ABI "v_sin");
px_vector px_vector_cos(px_vector) __asm__(PX_VECTOR_ABI "v_cos");
px_vector px_vector_tanh(px_vector) __asm__(PX_VECTOR_ABI "v_tanh");
px_vector px_vector_pow(px_vector, px_vector) __asm__(PX_VECTOR_ABI "vv_pow");
#endif

/* An operand's rows, one after another. */
typedef struct {
    px_vector *row;
    size_t stride;
} cursor;

PX_INLINE double *address(const px_stack_frame *frame, px_operand operand)
{
    return frame->memory + operand.offset + frame->tile * operand.tile_stride;
}

PX_INLINE cursor cursor_at(const px_stack_frame *frame, px_operand operand)
{
    return (cursor){(px_vector *)address(frame, operand), operand.row_stride / PX_VECTOR_WIDTH};
}

PX_INLINE void advance(cursor *c)
{
    c->row += c->stride;
}

PX_INLINE px_vector take_step(px_step step, px_vector a, const px_vector *b)
{
    switch (step) {
    case PX_STEP_ADD: return a + *b;
    case PX_STEP_SUBTRACT: return a - *b;
    case PX_STEP_MULTIPLY: return a * *b;
    case PX_STEP_DIVIDE: return a / *b;
    case PX_STEP_SUBTRACT_FROM: return *b - a;
    case PX_STEP_SQUARE: return a * a;
    default: return a;
    }
}

PX_INLINE px_vector take_steps(px_step first, px_step second, const cursor in[3], size_t v)
{
    return take_step(second, take_step(first, in[0].row[v], &in[1].row[v]), &in[2].row[v]);
}

PX_INLINE void advance_all(cursor in[3])
{
    advance(&in[0]);
    advance(&in[1]);
    advance(&in[2]);
}

PX_INLINE void store_rows(px_step first, px_step second, cursor in[3], px_vector *out, size_t rows)
{
    for (size_t row = 0; row < rows; row++, advance_all(in), out += VECTORS) {
        EACH_VECTOR (v)
            out[v] = take_steps(first, second, in, v);
    }
}

PX_INLINE px_vector keep(px_sink sink, px_vector value, px_vector extreme)
{
    return sink == PX_KEEP_GREATEST ? px_greater(value, extreme) : px_lesser(value, extreme);
}

/*
 * The CPU's maximum passes over a NaN, so those are looked for apart: in two rows with one
 * comparison. Once the extreme is NaN, the maximum keeps it.
 */
PX_INLINE void reduce_strip(px_step first, px_step second, px_sink sink, bool finite, cursor in[3],
                            px_vector *out, size_t rows)
{
    px_vector extremes[STRIP] = {out[0], out[1]};
    px_mask undefined[STRIP] = {{0}};
    if (rows % 2 == 1) {
        for (size_t v = 0; v < STRIP; v++) {
            const px_vector a = take_steps(first, second, in, v);
            undefined[v] = px_unordered(a, a);
            extremes[v] = keep(sink, a, extremes[v]);
        }
        advance_all(in);
    }
#pragma GCC unroll 2
    for (size_t pair = 0; pair < rows / 2; pair++) {
        const cursor upper[3] = {in[0], in[1], in[2]};
        advance_all(in);
#pragma GCC unroll 2
        for (size_t v = 0; v < STRIP; v++) {
            const px_vector a = take_steps(first, second, upper, v);
            const px_vector b = take_steps(first, second, in, v);
            undefined[v] |= px_unordered(a, b);
            extremes[v] = keep(sink, keep(sink, b, a), extremes[v]);
        }
        advance_all(in);
    }
    for (size_t v = 0; v < STRIP; v++)
        out[v] = finite ? extremes[v] : px_nan_where(undefined[v], extremes[v]);
}

/* Rounding is monotonic, so a term that is the same in all rows can be added to their extreme. */
PX_INLINE void reduce_then_shift(px_step first, px_step shift, px_sink sink, cursor in[3],
                                 px_vector *out, size_t rows)
{
    const bool greatest = (sink == PX_KEEP_GREATEST) != (shift == PX_STEP_SUBTRACT_FROM);
    const px_vector start = px_splat(greatest ? -INFINITY : INFINITY);
    px_vector extremes[STRIP] = {start, start};
    reduce_strip(first, PX_STEP_NONE, greatest ? PX_KEEP_GREATEST : PX_KEEP_LEAST, true, in,
                 extremes, rows);
    for (size_t v = 0; v < STRIP; v++)
        out[v] = keep(sink, take_step(shift, extremes[v], &in[2].row[v]), out[v]);
}

/*
 * The commonest cheap case gets a loop of its own: the outcomes are finite, and only the operand
 * `moving` changes from row to row, so that the others stay in the CPU's registers.
 */
enum { ANY_MOVING = -1 };

PX_INLINE void reduce_strips(px_step first, px_step second, px_sink sink, int moving,
                             const cursor in[3], px_vector *out, size_t rows)
{
    const bool any = moving == ANY_MOVING;
    for (size_t v = 0; v < VECTORS; v += STRIP) {
        cursor strip[3] = {{in[0].row + v, any           ? in[0].stride
                                           : moving == 0 ? VECTORS
                                                         : 0},
                           {in[1].row + v, any           ? in[1].stride
                                           : moving == 1 ? VECTORS
                                                         : 0},
                           {in[2].row + v, any ? in[2].stride : 0}};
        if (!any && (second == PX_STEP_ADD || second == PX_STEP_SUBTRACT ||
                     second == PX_STEP_SUBTRACT_FROM))
            reduce_then_shift(first, second, sink, strip, out + v, rows);
        else
            reduce_strip(first, second, sink, !any, strip, out + v, rows);
    }
}

/* The branches below exist to hand these loops constants, so that each case gets its own code. */
PX_INLINE void reduce_rows(px_step first, px_step second, px_sink sink, const cursor in[3],
                           px_vector *out, const px_stack_frame *frame)
{
    const size_t strides = in[0].stride + in[1].stride + in[2].stride;
    if (frame->finite && strides == VECTORS && in[0].stride > 0)
        reduce_strips(first, second, sink, 0, in, out, frame->rows);
    else if (frame->finite && strides == VECTORS && in[1].stride > 0)
        reduce_strips(first, second, sink, 1, in, out, frame->rows);
    else
        reduce_strips(first, second, sink, ANY_MOVING, in, out, strides > 0 ? frame->rows : 1);
}

PX_INLINE void run_steps(const px_instruction *instruction, const px_stack_frame *frame,
                         px_step first, px_step second)
{
    cursor in[3] = {cursor_at(frame, instruction->operands[0]),
                    cursor_at(frame, instruction->operands[1]),
                    cursor_at(frame, instruction->operands[2])};
    px_vector *out = cursor_at(frame, instruction->result).row;
    switch (instruction->sink) {
    case PX_STORE: store_rows(first, second, in, out, frame->rows); break;
    case PX_KEEP_GREATEST: reduce_rows(first, second, PX_KEEP_GREATEST, in, out, frame); break;
    default: reduce_rows(first, second, PX_KEEP_LEAST, in, out, frame); break;
    }
}

PX_INLINE void run_second_step(const px_instruction *i, const px_stack_frame *frame, px_step first)
{
    switch (i->second) {
    case PX_STEP_ADD: run_steps(i, frame, first, PX_STEP_ADD); break;
    case PX_STEP_SUBTRACT: run_steps(i, frame, first, PX_STEP_SUBTRACT); break;
    case PX_STEP_MULTIPLY: run_steps(i, frame, first, PX_STEP_MULTIPLY); break;
    case PX_STEP_DIVIDE: run_steps(i, frame, first, PX_STEP_DIVIDE); break;
    case PX_STEP_SUBTRACT_FROM: run_steps(i, frame, first, PX_STEP_SUBTRACT_FROM); break;
    case PX_STEP_SQUARE: run_steps(i, frame, first, PX_STEP_SQUARE); break;
    default: run_steps(i, frame, first, PX_STEP_NONE); break;
    }
}

static void run_arithmetic(const px_instruction *i, const px_stack_frame *frame)
{
    switch (i->first) {
    case PX_STEP_ADD: run_second_step(i, frame, PX_STEP_ADD); break;
    case PX_STEP_SUBTRACT: run_second_step(i, frame, PX_STEP_SUBTRACT); break;
    case PX_STEP_MULTIPLY: run_second_step(i, frame, PX_STEP_MULTIPLY); break;
    case PX_STEP_DIVIDE: run_second_step(i, frame, PX_STEP_DIVIDE); break;
    default: run_steps(i, frame, PX_STEP_NONE, PX_STEP_NONE); break;
    }
}

PX_INLINE px_vector one_where(px_mask mask)
{
    return (px_vector)(mask & (px_mask)px_splat(1));
}

PX_INLINE px_vector apply_to_lanes(px_operation operation, px_vector a, px_vector b)
{
    for (size_t lane = 0; lane < PX_VECTOR_WIDTH; lane++)
        a[lane] = px_apply(operation, a[lane], b[lane], 0);
    return a;
}

/* px_apply() for vectors. */
PX_INLINE px_vector apply(px_operation operation, px_vector a, px_vector b, px_vector c)
{
    const px_vector zero = {0}, one = px_splat(1);
    const px_mask either_nan = px_unordered(a, b), a_is_nan = px_unordered(a, a);
    switch (operation) {
    case PX_NEGATE: return -a;
    case PX_LESS: return px_nan_where(either_nan, one_where((px_mask)(a < b)));
    case PX_LESS_EQUAL: return px_nan_where(either_nan, one_where((px_mask)(a <= b)));
    case PX_EQUAL: return px_nan_where(either_nan, one_where((px_mask)(a == b)));
    case PX_AND:
        return px_select((px_mask)((a == zero) | (b == zero)), zero, px_nan_where(either_nan, one));
    case PX_OR:
        return px_select((px_mask)((px_absolute(a) > zero) | (px_absolute(b) > zero)), one,
                         px_nan_where(either_nan, zero));
    case PX_NOT: return px_nan_where(a_is_nan, one_where((px_mask)(a == zero)));
    case PX_IF: return px_nan_where(a_is_nan, px_select((px_mask)(a == zero), c, b));
    case PX_MIN: return px_nan_where(either_nan, px_lesser(a, b));
    case PX_MAX: return px_nan_where(either_nan, px_greater(a, b));
    case PX_ABS: return px_absolute(a);
    case PX_SQRT: return px_square_root(a);
#ifdef USE_LIBMVEC
    case PX_POW: return px_vector_pow(a, b);
    case PX_EXP: return px_vector_exp(a);
    case PX_LOG: return px_vector_log(a);
    case PX_SIN: return px_vector_sin(a);
    case PX_COS: return px_vector_cos(a);
    case PX_TANH: return px_vector_tanh(a);
#endif
    default: return apply_to_lanes(operation, a, b);
    }
}

PX_INLINE void apply_to_rows(const px_instruction *instruction, const px_stack_frame *frame,
                             px_operation operation)
{
    cursor in[3] = {cursor_at(frame, instruction->operands[0]),
                    cursor_at(frame, instruction->operands[1]),
                    cursor_at(frame, instruction->operands[2])};
    px_vector *out = cursor_at(frame, instruction->result).row;
    for (size_t rows = frame->rows; rows > 0; rows--, advance_all(in), out += VECTORS) {
        EACH_VECTOR (v)
            out[v] = apply(operation, in[0].row[v], in[1].row[v], in[2].row[v]);
    }
}

static void run_function(const px_instruction *i, const px_stack_frame *frame)
{
    switch (i->operation) {
    case PX_NEGATE: apply_to_rows(i, frame, PX_NEGATE); break;
    case PX_LESS: apply_to_rows(i, frame, PX_LESS); break;
    case PX_LESS_EQUAL: apply_to_rows(i, frame, PX_LESS_EQUAL); break;
    case PX_IF: apply_to_rows(i, frame, PX_IF); break;
    case PX_MIN: apply_to_rows(i, frame, PX_MIN); break;
    case PX_MAX: apply_to_rows(i, frame, PX_MAX); break;
    case PX_ABS: apply_to_rows(i, frame, PX_ABS); break;
    case PX_SQRT: apply_to_rows(i, frame, PX_SQRT); break;
    default: apply_to_rows(i, frame, i->operation); break;
    }
}

static void track(const px_instruction *instruction, const px_stack_frame *frame)
{
    cursor in = cursor_at(frame, instruction->operands[0]);
    px_vector *extremes = cursor_at(frame, instruction->result).row;
    px_vector *witnesses = cursor_at(frame, instruction->operands[1]).row;
    const bool greatest = instruction->sink == PX_KEEP_GREATEST;
    for (size_t row = 0; row < frame->rows; row++, advance(&in)) {
        const px_vector scenario = px_splat((double)(frame->first_scenario + row));
        EACH_VECTOR (v) {
            const px_vector value = in.row[v], extreme = extremes[v];
            const px_mask within =
                greatest ? (px_mask)(value <= extreme) : (px_mask)(value >= extreme);
            const px_mask stays = within | px_unordered(extreme, extreme);
            extremes[v] = px_select(stays, extreme, value);
            witnesses[v] = px_select(stays, witnesses[v], scenario);
        }
    }
}

/* Padding repeats the last item, so that it meets no case slower than the real ones. */
static void gather(const px_instruction *instruction, const px_stack_frame *frame)
{
    const double *in = frame->inputs + instruction->column;
    double *out = address(frame, instruction->result);
    for (size_t item = 0; item < frame->items; item++)
        out[item] = in[item * frame->input_width];
    for (size_t item = frame->items; item < frame->rows * PX_LANES; item++)
        out[item] = out[item - 1];
}

static void spread(const px_instruction *instruction, const px_stack_frame *frame)
{
    px_vector *out = cursor_at(frame, instruction->result).row;
    for (size_t row = 0; row < frame->rows; row++, out += VECTORS) {
        const px_vector value =
            px_splat(frame->inputs[row * frame->input_width + instruction->column]);
        EACH_VECTOR (v)
            out[v] = value;
    }
}

static void scatter(const px_instruction *instruction, const px_stack_frame *frame)
{
    const double *in = address(frame, instruction->operands[0]);
    for (size_t item = 0; item < frame->items; item++)
        frame->outputs[item * frame->output_width + instruction->column] = in[item];
}

static void emit(const px_instruction *instruction, const px_stack_frame *frame)
{
    const px_operand operand = instruction->operands[0];
    const double *in = address(frame, operand);
    const size_t first = frame->tile * PX_LANES, lanes = px_min(PX_LANES, frame->items - first);
    for (size_t lane = 0; lane < lanes; lane++) {
        const size_t first_row = (first + lane) * frame->scenarios + frame->first_scenario;
        double *out = frame->outputs + first_row * frame->output_width + instruction->column;
        for (size_t row = 0; row < frame->rows; row++)
            out[row * frame->output_width] = in[row * operand.row_stride + lane];
    }
}

void PX_SIMD_NAME(px_interpret)(const px_code *code, const px_stack_frame *frame)
{
    for (size_t i = 0; i < code->count; i++) {
        const px_instruction *instruction = &code->items[i];
        switch (instruction->opcode) {
        case PX_ARITHMETIC: run_arithmetic(instruction, frame); break;
        case PX_FUNCTION: run_function(instruction, frame); break;
        case PX_TRACK: track(instruction, frame); break;
        case PX_GATHER: gather(instruction, frame); break;
        case PX_SPREAD: spread(instruction, frame); break;
        case PX_SCATTER: scatter(instruction, frame); break;
        default: emit(instruction, frame); break;
        }
    }
}
