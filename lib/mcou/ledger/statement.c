/* A settled ledger as a table. The candidates' cells and the witnesses' stay text. */
#include "mcou/ledger/ledger.h"

#include "table/draft.h"

enum { TEXT_PER_BLOCK = 1 << 20 };

static bool declare_witnesses(const px_ledger *l, px_draft *draft, px_writer *writer,
                              px_error *error)
{
    const px_schema *schema = &l->schema;
    PX_AUTO(px_arena) scratch = {0};
    for (size_t t = 0; t < schema->problem.criteria.count; t++) {
        for (size_t j = 0; j < schema->over.count; j++) {
            const char *column = px_header_name(schema->header, schema->over.items[j]);
            const char *name = px_agenda_detail(&l->agenda, t, column, &scratch);
            if (!px_arena_check(&scratch, error) || !px_draft_declare(draft, writer, name, error))
                return false;
        }
    }
    for (size_t i = 0; i < schema->problem.constraints.count; i++) {
        if (!schema->problem.constraints.items[i].name)
            continue;
        const char *name =
            px_agenda_detail(&l->agenda, px_agenda_slack(&l->agenda, i), "slack", &scratch);
        if (!px_arena_check(&scratch, error) || !px_writer_add(writer, name, error))
            return false;
    }
    return true;
}

static bool declare(const px_ledger *l, px_draft *draft, px_writer *writer, px_error *error)
{
    const px_schema *schema = &l->schema;
    for (size_t j = 0; j < schema->by.count; j++)
        if (!px_draft_declare(draft, writer, px_header_name(schema->header, schema->by.items[j]),
                              error))
            return false;
    return px_agenda_declare(&l->agenda, writer, error) &&
           (!l->witnesses || declare_witnesses(l, draft, writer, error));
}

static bool add_cells(px_draft *draft, const px_names *keys, size_t number, size_t count,
                      px_error *error)
{
    px_span key = px_names_get(keys, number), cell;
    for (; count > 0 && px_span_split(&key, '\0', &cell); count--)
        if (!px_draft_add(draft, cell, error))
            return false;
    return true;
}

static bool add_row(const px_ledger *l, px_draft *draft, size_t candidate, const double *values,
                    px_error *error)
{
    const px_schema *schema = &l->schema;
    const px_goals *constraints = &schema->problem.constraints;
    if (!px_matrix_resize(&draft->numbers, draft->numbers.rows + 1, draft->numbers.columns,
                          error) ||
        !add_cells(draft, &l->candidates, candidate, schema->by.count, error))
        return false;
    double *to =
        px_agenda_results(&l->agenda, values, px_row(&draft->numbers, draft->numbers.rows - 1));
    if (!l->witnesses)
        return true;
    for (size_t i = 0; i < constraints->count; i++)
        if (constraints->items[i].name)
            *to++ = values[px_agenda_slack(&l->agenda, i)];
    for (size_t t = 0; t < schema->problem.criteria.count; t++)
        if (!add_cells(draft, &l->scenarios, px_subtotals_of(l, candidate)[t].scenario,
                       schema->over.count, error))
            return false;
    return true;
}

bool px_ledger_write(const px_ledger *ledger, const px_matrix *values, px_writer *writer,
                     px_error *error)
{
    PX_AUTO(px_draft) draft = {0};
    if (!declare(ledger, &draft, writer, error))
        return false;
    draft.numbers.columns = writer->computed;
    for (size_t i = 0; i < values->rows; i++)
        if (!add_row(ledger, &draft, i, px_row(values, i), error) ||
            (draft.text.length >= TEXT_PER_BLOCK && !px_draft_flush(&draft, writer, error)))
            return false;
    return px_draft_flush(&draft, writer, error);
}
