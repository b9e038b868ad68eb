#include "mcou/ledger/ledger.h"

#include "base/threads.h"
#include "mcou/judge/conditions.h"
#include "mcou/judge/measure.h"

#include <stdlib.h>

enum { ROWS_PER_THREAD = 4096, LOOKAHEAD = 8 };

/* Whether the targets are just the columns that are read, in their order. */
static bool needs_no_formulas(const px_ledger *l)
{
    for (size_t t = 0; t < l->agenda.count; t++) {
        const px_node *node = &l->schema.problem.graph.nodes[l->agenda.targets[t].node];
        if (node->operation != PX_VARIABLE || node->operands[0] != t)
            return false;
    }
    return true;
}

bool px_ledger_start(px_ledger *ledger, const px_header *header, const px_schema_choice *choice,
                     px_compute *compute, px_error *error)
{
    const px_agenda *agenda = &ledger->agenda;
    const px_schema *schema = &ledger->schema;
    ledger->witnesses = choice->witnesses;
    ledger->compute = compute;
    if (!px_schema_find(&ledger->schema, header, choice, error) ||
        !px_agenda_make(&ledger->agenda, &schema->problem,
                        choice->witnesses ? PX_FOR_SLACKS : PX_FOR_VIOLATION, error))
        return false;
    for (size_t t = 0; t < agenda->count; t++) {
        const px_measure_kind kind = agenda->measures[t].kind;
        if (kind != PX_WORST && kind != PX_MEAN && !px_columns_add(&ledger->deferred, t, error))
            return false;
    }
    if (needs_no_formulas(ledger))
        return true;
    const px_point_layout layout = {.variables = schema->scope.columns.count};
    ledger->formulas = px_pointwise_new(&schema->problem.graph, agenda->targets, agenda->count,
                                        layout, compute, error);
    return ledger->formulas;
}

px_excerpt px_key_excerpt(const px_names *keys, size_t number)
{
    char text[2 * sizeof(px_excerpt)];
    const px_span key = px_names_get(keys, number);
    const size_t length = px_min(key.length, sizeof text);
    for (size_t i = 0; i < length; i++)
        text[i] = key.bytes[i] ? key.bytes[i] : ',';
    return px_excerpt_of((px_span){text, length});
}

/* A block's rows, by their numbers among the candidates and the scenarios. */
typedef struct {
    const px_rows *rows;
    uint32_t *candidates, *scenarios;
    const px_matrix *outcomes;
} block;

static bool open_accounts(px_ledger *l, size_t first, px_error *error)
{
    const size_t count = l->candidates.count;
    if (!PX_RESERVE(l->accounts, l->account_capacity, count) ||
        !PX_RESERVE(l->subtotals, l->subtotal_capacity, count * l->agenda.count))
        return px_fail_memory(error);
    memset(l->accounts + first, 0, (count - first) * sizeof *l->accounts);
    memset(px_subtotals_of(l, first), 0, (count - first) * l->agenda.count * sizeof *l->subtotals);
    return true;
}

static bool identify(px_ledger *l, const block *b, px_error *error)
{
    const size_t known = l->candidates.count;
    return px_rows_group(b->rows, &l->schema.by, &l->candidates, b->candidates, error) &&
           (l->schema.over.count == 0 ||
            px_rows_group(b->rows, &l->schema.over, &l->scenarios, b->scenarios, error)) &&
           open_accounts(l, known, error);
}

static bool check_for_repeats(px_ledger *l, const block *b, px_error *error)
{
    size_t repeat = PX_NONE;
    if (l->schema.over.count > 0 &&
        !px_pairs_add(&l->pairs, b->candidates, b->scenarios, b->rows->count, &repeat, error))
        return false;
    return repeat == PX_NONE ||
           px_fail(error,
                   "%s:%zu: the candidate \"%s\" has met the scenario \"%s\" already; remove the "
                   "repeat, or add the column that tells them apart to --by or --over",
                   b->rows->file, b->rows->lines[repeat],
                   px_key_excerpt(&l->candidates, b->candidates[repeat]).text,
                   px_key_excerpt(&l->scenarios, b->scenarios[repeat]).text);
}

static double weight_of(const px_ledger *l, size_t row)
{
    return l->schema.weight == PX_NONE ? 1 : l->weights.values[row];
}

static void add_up_block(px_ledger *l, const block *b)
{
    const px_agenda *agenda = &l->agenda;
    for (size_t row = 0; row < b->rows->count; row++) {
        const size_t later = b->candidates[px_min(row + LOOKAHEAD, b->rows->count - 1)];
        __builtin_prefetch(&l->accounts[later]);
        __builtin_prefetch(px_subtotals_of(l, later));
        px_account *account = &l->accounts[b->candidates[row]];
        px_subtotal *subtotal = px_subtotals_of(l, b->candidates[row]);
        const double weight = weight_of(l, row);
        for (size_t t = 0; t < agenda->count; t++, subtotal++) {
            const double loss = px_agenda_sign(agenda, t) * px_row(b->outcomes, row)[t];
            if (px_is_worse(loss, subtotal->loss) || account->rows == 0) {
                subtotal->loss = loss;
                subtotal->scenario = b->scenarios[row];
            }
            if (agenda->measures[t].kind == PX_MEAN)
                px_sum_add_weighted(&subtotal->sum, loss, weight);
        }
        account->rows++;
        px_sum_add(&account->weight, weight);
    }
}

static bool keep_entries(px_ledger *l, const block *b, px_error *error)
{
    const size_t first = l->entries.rows;
    if (b->rows->count > INT32_MAX - first)
        return px_fail(error, "%s: more than %d rows, too many for this measure", b->rows->file,
                       INT32_MAX);
    if (!px_matrix_resize(&l->entries, first + b->rows->count, PX_ENTRY_LOSSES + l->deferred.count,
                          error))
        return false;
    for (size_t row = 0; row < b->rows->count; row++) {
        double *entry = px_row(&l->entries, first + row);
        entry[PX_ENTRY_CANDIDATE] = b->candidates[row];
        entry[PX_ENTRY_SCENARIO] = b->scenarios[row];
        entry[PX_ENTRY_WEIGHT] = weight_of(l, row);
        for (size_t i = 0; i < l->deferred.count; i++) {
            const size_t t = l->deferred.items[i];
            entry[PX_ENTRY_LOSSES + i] =
                px_agenda_sign(&l->agenda, t) * px_row(b->outcomes, row)[t];
        }
    }
    return true;
}

static bool enter(px_ledger *l, const block *b, px_error *error)
{
    if ((l->formulas && !px_pointwise_run(l->formulas, &l->inputs, &l->outcomes, error)) ||
        !identify(l, b, error))
        return false;
    bool distinct = false;
#pragma omp parallel sections if (px_part_count(b->rows->count, ROWS_PER_THREAD) > 1)
    {
#pragma omp section
        add_up_block(l, b);
#pragma omp section
        distinct = check_for_repeats(l, b, error);
    }
    return distinct && (l->deferred.count == 0 || keep_entries(l, b, error));
}

bool px_ledger_add(px_ledger *ledger, const px_rows *rows, px_error *error)
{
    const px_schema *schema = &ledger->schema;
    PX_AUTO(px_arena) scratch = {0};
    const block b = {rows, PX_NEW(&scratch, uint32_t, rows->count),
                     PX_NEW(&scratch, uint32_t, rows->count),
                     ledger->formulas ? &ledger->outcomes : &ledger->inputs};
    if (!px_arena_check(&scratch, error) ||
        !px_column_values(&schema->scope, rows, &ledger->inputs, error) ||
        (schema->weight != PX_NONE &&
         !px_read_weights(rows, schema->weight, &ledger->weights, error)))
        return false;
    px_compute_begin(ledger->compute);
    const bool entered = enter(ledger, &b, error);
    px_compute_end(ledger->compute);
    return entered;
}

void px_ledger_free(px_ledger *ledger)
{
    px_pointwise_free(ledger->formulas);
    px_agenda_free(&ledger->agenda);
    px_schema_free(&ledger->schema);
    px_names_free(&ledger->candidates);
    px_names_free(&ledger->scenarios);
    px_pairs_free(&ledger->pairs);
    free(ledger->accounts);
    free(ledger->subtotals);
    px_columns_free(&ledger->deferred);
    px_matrix_free(&ledger->entries);
    px_matrix_free(&ledger->inputs);
    px_matrix_free(&ledger->outcomes);
    px_matrix_free(&ledger->weights);
}
