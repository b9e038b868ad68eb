#include "formula/program.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const px_plan *plan;
    const px_node *nodes;
    px_program *program;
    px_code *code; /* being written */
    bool failed;

    px_operand *places;  /* of each node's value */
    uint32_t *uses_left; /* its register is free again at 0 */
    bool *placed;
    bool *absorbed;   /* it is computed within its only user's instruction */
    uint32_t *vacant; /* a stack of registers */
    size_t vacant_count;
} compiler;

static void emit(compiler *c, px_instruction instruction)
{
    if (PX_RESERVE(c->code->items, c->code->capacity, c->code->count + 1))
        c->code->items[c->code->count++] = instruction;
    else
        c->failed = true;
}

static px_operand fresh_register(compiler *c)
{
    const px_operand place = {(uint32_t)c->program->memory_size, PX_LANES, 0};
    c->program->memory_size += PX_REGISTER;
    return place;
}

static px_operand take_register(compiler *c)
{
    return c->vacant_count > 0 ? (px_operand){c->vacant[--c->vacant_count], PX_LANES, 0}
                               : fresh_register(c);
}

/* A register as the inner loop sees it: the row of its tile, in every scenario. */
static px_operand by_tile(px_operand place)
{
    return (px_operand){place.offset, 0, PX_LANES};
}

static px_operand add_constant(compiler *c, double value)
{
    px_program *program = c->program;
    program->constants[program->constant_count] = value;
    return (px_operand){(uint32_t)(program->constant_count++ * PX_LANES), 0, 0};
}

/* Inputs are loaded at their first use, so that a long sum needs few registers. */
static px_operand fetch(compiler *c, px_ref ref)
{
    if (!c->placed[ref]) {
        c->placed[ref] = true;
        c->places[ref] = take_register(c);
        emit(c, (px_instruction){.opcode = PX_GATHER,
                                 .column = c->nodes[ref].operands[0],
                                 .result = c->places[ref]});
    }
    return c->places[ref];
}

static void release(compiler *c, px_ref ref)
{
    if (--c->uses_left[ref] == 0 && c->nodes[ref].depends != 0 && !c->plan->hoisted[ref])
        c->vacant[c->vacant_count++] = c->places[ref].offset;
}

static px_step step_of(const px_node *node)
{
    switch (node->operation) {
    case PX_ADD: return PX_STEP_ADD;
    case PX_SUBTRACT: return PX_STEP_SUBTRACT;
    case PX_MULTIPLY: return PX_STEP_MULTIPLY;
    case PX_DIVIDE: return PX_STEP_DIVIDE;
    default: return PX_STEP_NONE;
    }
}

static bool is_square(const px_node *node)
{
    return node->operation == PX_MULTIPLY && node->operands[0] == node->operands[1];
}

/* Pairs arithmetic nodes up, from the targets down. */
static void choose_absorbed(compiler *c)
{
    for (size_t ref = c->plan->task.graph->count; ref-- > 0;) {
        const px_node *node = &c->nodes[ref];
        if (c->plan->uses[ref] == 0 || c->absorbed[ref] || step_of(node) == PX_STEP_NONE)
            continue;
        /* The later operand first: it is the term of a sum, whose inputs need not be kept. */
        for (size_t side = 2; side-- > 0;) {
            const px_ref operand = node->operands[side];
            if (step_of(&c->nodes[operand]) != PX_STEP_NONE &&
                c->nodes[operand].depends == node->depends &&
                c->plan->uses[operand] == (is_square(node) ? 2 : 1) &&
                !(node->operation == PX_DIVIDE && side == 1)) {
                c->absorbed[operand] = true;
                break;
            }
        }
    }
}

/* Fills in all but the result. `refs` gets the nodes that the instruction reads. */
static size_t describe(const compiler *c, const px_node *node, px_instruction *instruction,
                       px_ref refs[PX_MOST_OPERANDS])
{
    memcpy(refs, node->operands, sizeof node->operands);
    if (step_of(node) == PX_STEP_NONE) {
        *instruction =
            (px_instruction){.opcode = PX_FUNCTION, .operation = (uint8_t)node->operation};
        return px_operations[node->operation].operands;
    }
    *instruction = (px_instruction){.opcode = PX_ARITHMETIC, .first = step_of(node)};
    const size_t side = c->absorbed[node->operands[1]];
    if (!c->absorbed[node->operands[side]])
        return 2;

    const px_node *inner = &c->nodes[node->operands[side]];
    refs[0] = inner->operands[0];
    refs[1] = inner->operands[1];
    refs[2] = node->operands[1 - side];
    instruction->first = step_of(inner);
    instruction->second = is_square(node)                               ? PX_STEP_SQUARE
                          : node->operation == PX_SUBTRACT && side == 1 ? PX_STEP_SUBTRACT_FROM
                                                                        : step_of(node);
    return is_square(node) ? 2 : 3;
}

static void compile_node(compiler *c, px_ref ref)
{
    px_instruction instruction;
    px_ref refs[PX_MOST_OPERANDS];
    const size_t count = describe(c, &c->nodes[ref], &instruction, refs);
    for (size_t i = 0; i < count; i++)
        instruction.operands[i] = fetch(c, refs[i]);
    for (size_t i = 0; i < count; i++)
        release(c, refs[i]);
    instruction.result = c->places[ref] = take_register(c);
    c->placed[ref] = true;
    emit(c, instruction);
}

static bool needs_instruction(const compiler *c, px_ref ref, uint16_t depends)
{
    const px_node *node = &c->nodes[ref];
    return c->plan->uses[ref] > 0 && node->depends == depends && !c->absorbed[ref] &&
           px_operations[node->operation].operands > 0;
}

/* All that depends on the candidate alone, or on the scenario alone. */
static void compile_outside_loop(compiler *c, px_code *code, uint16_t depends)
{
    c->code = code;
    for (px_ref ref = 0; ref < c->plan->task.graph->count; ref++) {
        if (needs_instruction(c, ref, depends))
            compile_node(c, ref);
        if (c->plan->hoisted[ref] && c->nodes[ref].depends == depends)
            fetch(c, ref);
    }
}

static void compile_scenarios(compiler *c)
{
    compile_outside_loop(c, &c->program->tabulate, PX_ON_SCENARIO);
    for (uint32_t column = 0; column < c->plan->tabled_count; column++) {
        const px_operand place = c->places[c->plan->tabled[column]];
        c->code = &c->program->tabulate;
        emit(c, (px_instruction){.opcode = PX_SCATTER, .column = column, .operands = {place}});
        c->code = &c->program->spread;
        emit(c, (px_instruction){.opcode = PX_SPREAD, .column = column, .result = place});
    }
}

static void compile_candidates(compiler *c)
{
    compile_outside_loop(c, &c->program->prepare, PX_ON_CANDIDATE);
    for (px_ref ref = 0; ref < c->plan->task.graph->count; ref++)
        if (c->plan->hoisted[ref] && c->nodes[ref].depends == PX_ON_CANDIDATE)
            c->places[ref] = by_tile(c->places[ref]);
}

/* A register that starts from a constant, and ends up in a column of the results. */
static px_operand add_accumulator(compiler *c, double start, size_t column)
{
    const px_operand place = fresh_register(c);
    c->code = &c->program->prepare;
    emit(c, (px_instruction){
                .opcode = PX_ARITHMETIC, .operands = {add_constant(c, start)}, .result = place});
    c->code = &c->program->collect;
    emit(c,
         (px_instruction){.opcode = PX_SCATTER, .column = (uint32_t)column, .operands = {place}});
    c->code = &c->program->inner_loop;
    return by_tile(place);
}

static void compile_target(compiler *c, size_t number)
{
    const px_formula_task *task = &c->plan->task;
    const px_target *target = &task->targets[number];
    px_instruction instruction = {
        .opcode = PX_EMIT, .column = (uint32_t)number, .operands = {c->places[target->node]}};
    if (task->reduction != PX_OUTCOMES) {
        instruction.opcode = PX_ARITHMETIC;
        instruction.sink = target->greatest ? PX_KEEP_GREATEST : PX_KEEP_LEAST;
        instruction.result = add_accumulator(c, target->greatest ? -INFINITY : INFINITY, number);
    }
    if (task->reduction == PX_WITNESSES) {
        instruction.opcode = PX_TRACK;
        instruction.operands[1] = add_accumulator(c, 0, task->target_count + number);
    }

    /* Arithmetic that serves only this target goes straight into its extreme. */
    const px_node *node = &c->nodes[target->node];
    if (task->reduction == PX_EXTREMES && node->depends == PX_ON_BOTH &&
        step_of(node) != PX_STEP_NONE && c->plan->uses[target->node] == 1 && !c->failed) {
        c->code->items[c->code->count - 1].sink = instruction.sink;
        c->code->items[c->code->count - 1].result = instruction.result;
    } else {
        emit(c, instruction);
    }
    release(c, target->node);
}

/* `first` and `next` list the targets of each node, by their numbers plus one. */
static void compile_inner_loop(compiler *c, size_t *first, size_t *next)
{
    const px_formula_task *task = &c->plan->task;
    for (size_t i = 0; i < task->target_count; i++) {
        next[i] = first[task->targets[i].node];
        first[task->targets[i].node] = i + 1;
    }
    c->code = &c->program->inner_loop;
    for (px_ref ref = 0; ref < task->graph->count; ref++) {
        if (needs_instruction(c, ref, PX_ON_BOTH))
            compile_node(c, ref);
        for (size_t entry = first[ref]; entry > 0; entry = next[entry - 1])
            compile_target(c, entry - 1);
    }
}

static void place_constants(compiler *c, size_t room_for_starts)
{
    for (px_ref ref = 0; ref < c->plan->task.graph->count; ref++) {
        if (c->plan->uses[ref] > 0 && c->nodes[ref].depends == 0) {
            c->places[ref] = add_constant(c, c->nodes[ref].value);
            c->placed[ref] = true;
        }
    }
    c->program->memory_size = (c->program->constant_count + room_for_starts) * PX_LANES;
}

bool px_program_compile(px_program *program, const px_plan *plan, px_error *error)
{
    const size_t nodes = plan->task.graph->count, results = px_plan_result_width(plan);
    PX_AUTO(px_arena) scratch = {0};
    compiler c = {.plan = plan,
                  .nodes = plan->task.graph->nodes,
                  .program = program,
                  .places = PX_NEW(&scratch, px_operand, nodes),
                  .uses_left = PX_NEW(&scratch, uint32_t, nodes),
                  .placed = PX_NEW(&scratch, bool, nodes),
                  .absorbed = PX_NEW(&scratch, bool, nodes),
                  .vacant = PX_NEW(&scratch, uint32_t, nodes)};
    size_t *first = PX_NEW(&scratch, size_t, nodes), *next = PX_NEW(&scratch, size_t, results);
    program->constants = PX_NEW(&program->arena, double, nodes + results);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&program->arena, error))
        return false;

    memcpy(c.uses_left, plan->uses, nodes * sizeof *c.uses_left);
    choose_absorbed(&c);
    place_constants(&c, results);
    compile_candidates(&c);
    compile_scenarios(&c);
    compile_inner_loop(&c, first, next);
    return !c.failed || px_fail_memory(error);
}

void px_program_free(px_program *program)
{
    free(program->tabulate.items);
    free(program->prepare.items);
    free(program->spread.items);
    free(program->inner_loop.items);
    free(program->collect.items);
    px_arena_free(&program->arena);
}
