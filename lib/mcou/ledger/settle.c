/* Checks that a ledger's candidates can be compared, and computes their measures. */
#include "base/threads.h"
#include "mcou/judge/measure.h"
#include "mcou/ledger/ledger.h"

enum { ENTRIES_PER_THREAD = 1 << 15 };

static bool refuse_single_rows(const px_ledger *l, px_error *error)
{
    const px_schema *schema = &l->schema;
    PX_AUTO(px_text) names = {0};
    for (size_t i = 0; i < schema->by.count; i++)
        px_text_format(&names, "%s%s", i > 0 ? "," : "",
                       px_header_name(schema->header, schema->by.items[i]));
    return px_fail(error,
                   "%s: every row is a candidate of its own by the other columns (%s), so nothing "
                   "would be reduced; name those that identify a candidate with --by",
                   schema->header->file, px_excerpt_of(px_text_span(&names)).text);
}

/* Where candidates lack scenarios, a key that formulas read is most likely what split them up. */
static bool check_keys_are_no_outcomes(const px_ledger *l, px_error *error)
{
    const px_schema *schema = &l->schema;
    for (size_t i = 0; schema->by_is_inferred && i < schema->by.count; i++)
        if (px_column_is_read(&schema->scope, schema->by.items[i]))
            return px_fail(
                error,
                "%s: the column \"%s\" is in a formula, and may be an outcome or part of "
                "a candidate; name the columns that identify a candidate with --by",
                schema->header->file, px_column_excerpt(schema->header, schema->by.items[i]).text);
    return true;
}

static bool check_accounts(const px_ledger *l, size_t *most_rows, px_error *error)
{
    const char *file = l->schema.header->file;
    size_t fewest = 0, most = 0;
    for (size_t i = 0; i < l->candidates.count; i++) {
        const double weight = l->accounts[i].weight.rounded;
        if (!(weight > 0 && isfinite(weight)))
            return px_fail(error, "%s: the weights of the candidate \"%s\" add up to %s", file,
                           px_key_excerpt(&l->candidates, i).text, weight > 0 ? "infinity" : "0");
        fewest = l->accounts[i].rows < l->accounts[fewest].rows ? i : fewest;
        most = l->accounts[i].rows > l->accounts[most].rows ? i : most;
    }
    *most_rows = l->accounts[most].rows;
    if (*most_rows == 1 && l->schema.by_is_inferred && l->schema.by.count > 0)
        return refuse_single_rows(l, error);
    if (l->accounts[fewest].rows < l->scenarios.count && !check_keys_are_no_outcomes(l, error))
        return false;
    if (l->accounts[fewest].rows < *most_rows)
        px_tell(l->compute->monitor, PX_NOTE,
                "%s: the candidates have unequal numbers of scenarios, from %zu for \"%s\" to %zu "
                "for \"%s\"; one with fewer may look better than it is",
                file, l->accounts[fewest].rows, px_key_excerpt(&l->candidates, fewest).text,
                *most_rows, px_key_excerpt(&l->candidates, most).text);
    if (*most_rows < l->scenarios.count)
        px_tell(l->compute->monitor, PX_NOTE,
                "%s: no candidate has met more than %zu of the %zu scenarios, of which the last to "
                "appear is \"%s\"",
                file, *most_rows, l->scenarios.count,
                px_key_excerpt(&l->scenarios, l->scenarios.count - 1).text);
    return true;
}

/* The entries, candidate by candidate, and room for each thread to measure one candidate's. */
typedef struct {
    uint32_t *order, *starts;
    px_outcome *room;
    size_t parts, most_rows;
    px_matrix best; /* for regrets: each deferred target's least loss in each scenario */
    px_arena arena;
} folder;

static void folder_free(folder *f)
{
    px_matrix_free(&f->best);
    px_arena_free(&f->arena);
}

static bool sort_entries(const px_ledger *l, folder *f, px_error *error)
{
    const size_t count = l->candidates.count;
    f->parts = px_min(count, px_part_count(l->entries.rows, ENTRIES_PER_THREAD));
    f->order = PX_NEW(&f->arena, uint32_t, l->entries.rows);
    f->starts = PX_NEW(&f->arena, uint32_t, count);
    f->room = PX_NEW(&f->arena, px_outcome, f->parts * f->most_rows);
    if (!px_arena_check(&f->arena, error))
        return false;
    for (uint32_t i = 0, end = 0; i < count; i++)
        f->starts[i] = end += (uint32_t)l->accounts[i].rows;
    for (uint32_t row = (uint32_t)l->entries.rows; row-- > 0;)
        f->order[--f->starts[(size_t)px_row(&l->entries, row)[PX_ENTRY_CANDIDATE]]] = row;
    return true;
}

static void measure_candidate(px_ledger *l, const folder *f, size_t candidate, size_t deferred,
                              px_outcome *outcomes)
{
    const size_t target = l->deferred.items[deferred], count = l->accounts[candidate].rows;
    const px_measure measure = l->agenda.measures[target];
    for (size_t i = 0; i < count; i++) {
        const double *entry = px_row(&l->entries, f->order[f->starts[candidate] + i]);
        px_outcome *o = &outcomes[i];
        *o = (px_outcome){entry[PX_ENTRY_LOSSES + deferred], entry[PX_ENTRY_WEIGHT],
                          (uint32_t)entry[PX_ENTRY_SCENARIO]};
        if (measure.kind == PX_REGRET)
            o->loss = px_regret(o->loss, px_row(&f->best, o->scenario)[deferred]);
    }
    const px_outcome result = px_measure_outcomes(measure, outcomes, count);
    px_subtotals_of(l, candidate)[target] =
        (px_subtotal){.loss = result.loss, .scenario = result.scenario};
}

/* The regrets, or all the others. */
static void measure_deferred(px_ledger *l, const folder *f, bool regrets)
{
    const size_t count = l->candidates.count;
#pragma omp parallel for if (f->parts > 1)
    for (size_t part = 0; part < f->parts; part++) {
        const size_t end = px_part_start(count, f->parts, part + 1);
        for (size_t i = px_part_start(count, f->parts, part); i < end; i++)
            for (size_t d = 0; d < l->deferred.count; d++)
                if ((l->agenda.measures[l->deferred.items[d]].kind == PX_REGRET) == regrets)
                    measure_candidate(l, f, i, d, f->room + part * f->most_rows);
    }
}

static void read_subtotals(const px_ledger *l, const px_matrix *values)
{
    for (size_t i = 0; i < values->rows; i++) {
        for (size_t t = 0; t < values->columns; t++) {
            const px_measure_kind kind = l->agenda.measures[t].kind;
            const px_subtotal *subtotal = &px_subtotals_of(l, i)[t];
            const double loss = kind == PX_MEAN
                                    ? px_sum_divide(subtotal->sum, l->accounts[i].weight)
                                    : subtotal->loss;
            px_row(values, i)[t] = kind == PX_REGRET ? loss : px_agenda_sign(&l->agenda, t) * loss;
        }
    }
}

static bool find_best(const px_ledger *l, folder *f, const px_matrix *values, px_error *error)
{
    if (!px_matrix_resize(&f->best, l->scenarios.count, l->deferred.count, error))
        return false;
    for (size_t i = 0; i < f->best.rows * f->best.columns; i++)
        f->best.values[i] = NAN;
    bool any = false;
    for (size_t row = 0; row < l->entries.rows; row++) {
        const double *entry = px_row(&l->entries, row);
        if (px_agenda_violation(&l->agenda, px_row(values, (size_t)entry[PX_ENTRY_CANDIDATE])) > 0)
            continue;
        any = true;
        double *best = px_row(&f->best, (size_t)entry[PX_ENTRY_SCENARIO]);
        for (size_t d = 0; d < f->best.columns; d++)
            best[d] = fmin(best[d], entry[PX_ENTRY_LOSSES + d]);
    }
    return any || px_refuse_regret(error);
}

bool px_ledger_settle(px_ledger *ledger, px_matrix *values, px_error *error)
{
    PX_AUTO(folder) f = {0};
    if (!px_matrix_resize(values, ledger->candidates.count, ledger->agenda.count, error))
        return false;
    if (values->rows == 0)
        return true;
    if (!check_accounts(ledger, &f.most_rows, error) ||
        (ledger->deferred.count > 0 && !sort_entries(ledger, &f, error)))
        return false;
    measure_deferred(ledger, &f, false);
    read_subtotals(ledger, values);
    if (ledger->agenda.has_regret) {
        if (!find_best(ledger, &f, values, error))
            return false;
        measure_deferred(ledger, &f, true);
        read_subtotals(ledger, values);
    }

    size_t undefined = 0;
    for (size_t i = 0; i < values->rows; i++)
        undefined += px_agenda_is_undefined(&ledger->agenda, px_row(values, i));
    px_report_undefined(ledger->compute->monitor, undefined, values->rows, "candidate");
    return true;
}
