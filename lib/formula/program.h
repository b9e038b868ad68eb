/*
 * Formulas as instructions for the CPU. Each works on a register: up to PX_ROWS rows of PX_LANES
 * numbers, which is enough to hide the cost of decoding it and few enough to stay in the cache.
 *
 * In the inner loop the lanes are the candidates of one tile and the rows are scenarios, so a
 * worst case is a plain vertical maximum. Outside it, the rows are successive tiles.
 */
#ifndef PX_FORMULA_PROGRAM_H
#define PX_FORMULA_PROGRAM_H

#include "formula/plan.h"

enum { PX_LANES = 16, PX_ROWS = 64, PX_REGISTER = PX_LANES * PX_ROWS };

/* A place in a thread's memory, in doubles. A stride is PX_LANES, or 0 for the same row again. */
typedef struct {
    uint32_t offset;
    uint16_t row_stride, tile_stride;
} px_operand;

typedef enum {
    PX_GATHER,     /* a column of the inputs, an item to a lane */
    PX_SPREAD,     /* a column of the inputs, an item to a row */
    PX_ARITHMETIC, /* up to two steps and a reduction, without leaving the CPU's registers */
    PX_FUNCTION,   /* any other operation */
    PX_TRACK,      /* a reduction that remembers its scenario, in operands[1] */
    PX_SCATTER,    /* to a column of the outputs, a lane to an item */
    PX_EMIT        /* to a column of the outputs, a row to each candidate's scenario */
} px_opcode;

/* The first step joins operands 0 and 1, and the second joins that with operand 2. */
typedef enum {
    PX_STEP_NONE,
    PX_STEP_ADD,
    PX_STEP_SUBTRACT,
    PX_STEP_MULTIPLY,
    PX_STEP_DIVIDE,
    PX_STEP_SUBTRACT_FROM,
    PX_STEP_SQUARE
} px_step;

typedef enum { PX_STORE, PX_KEEP_GREATEST, PX_KEEP_LEAST } px_sink;

typedef struct {
    uint8_t opcode, operation, first, second, sink;
    uint32_t column;
    px_operand operands[PX_MOST_OPERANDS], result;
} px_instruction;

typedef struct {
    px_instruction *items;
    size_t count, capacity;
} px_code;

typedef struct {
    px_code tabulate;   /* scenarios -> the plan's table */
    px_code prepare;    /* a block of candidates -> registers; starts the extremes */
    px_code spread;     /* rows of the table -> registers */
    px_code inner_loop; /* one tile in up to PX_ROWS scenarios */
    px_code collect;    /* extremes -> results */

    double *constants; /* each fills a row at the start of the memory */
    size_t constant_count;
    size_t memory_size; /* in doubles */
    px_arena arena;
} px_program;

/* The program must be freed even if this fails. */
PX_MUST_USE bool px_program_compile(px_program *program, const px_plan *plan, px_error *error);
void px_program_free(px_program *program);

/* What a piece of code runs on. */
typedef struct {
    double *memory;
    bool finite; /* no outcome is NaN */
    size_t rows, tile;
    const double *inputs;
    double *outputs;
    size_t input_width, output_width;
    size_t items;                     /* the rest of the lanes are padding */
    size_t first_scenario, scenarios; /* of this row 0; and in all */
} px_stack_frame;

typedef void px_interpreter(const px_code *code, const px_stack_frame *frame);
px_interpreter px_interpret_baseline, px_interpret_avx2, px_interpret_avx512;

#endif
