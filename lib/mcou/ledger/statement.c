/* A settled ledger as a table. The candidates' cells and the witnesses' stay text. */
#include "mcou/ledger/ledger.h"

#include <stdlib.h>

enum { TEXT_PER_BLOCK = 1 << 20 };

/* The text columns, and a block of rows of them. */
typedef struct {
    px_header header;
    px_text text;
    px_cell *cells;
    size_t cell_count, capacity;
    px_matrix numbers;
} sheet;

static void sheet_free(sheet *s)
{
    px_header_free(&s->header);
    px_text_free(&s->text);
    free(s->cells);
    px_matrix_free(&s->numbers);
}

static bool declare_text(sheet *s, px_writer *writer, const char *name, px_error *error)
{
    return (name || px_fail_memory(error)) && px_header_add(&s->header, px_span_of(name), error) &&
           px_writer_pass(writer, &s->header, s->header.count - 1, error);
}

static bool declare_witnesses(const px_ledger *l, sheet *s, px_writer *writer, px_error *error)
{
    const px_schema *schema = &l->schema;
    PX_AUTO(px_arena) scratch = {0};
    for (size_t t = 0; t < schema->problem.criteria.count; t++) {
        for (size_t j = 0; j < schema->over.count; j++) {
            const char *column = px_header_name(schema->header, schema->over.items[j]);
            if (!declare_text(s, writer, px_agenda_detail(&l->agenda, t, column, &scratch), error))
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

static bool declare(const px_ledger *l, sheet *s, px_writer *writer, px_error *error)
{
    const px_schema *schema = &l->schema;
    for (size_t j = 0; j < schema->by.count; j++)
        if (!declare_text(s, writer, px_header_name(schema->header, schema->by.items[j]), error))
            return false;
    return px_agenda_declare(&l->agenda, writer, error) &&
           (!l->witnesses || declare_witnesses(l, s, writer, error));
}

static bool add_cells(sheet *s, const px_names *keys, size_t number, size_t count, px_error *error)
{
    px_span key = px_names_get(keys, number), cell;
    if (!PX_RESERVE(s->cells, s->capacity, s->cell_count + count))
        return px_fail_memory(error);
    for (; count > 0 && px_span_split(&key, '\0', &cell); count--) {
        if (cell.length > UINT32_MAX - s->text.length)
            return px_fail(error, "a row would be too long to write");
        s->cells[s->cell_count++] = (px_cell){(uint32_t)s->text.length, (uint32_t)cell.length};
        px_text_add(&s->text, cell);
    }
    return px_text_check(&s->text, error);
}

static bool add_row(const px_ledger *l, sheet *s, size_t candidate, const double *values,
                    px_error *error)
{
    const px_schema *schema = &l->schema;
    const px_goals *constraints = &schema->problem.constraints;
    if (!px_matrix_resize(&s->numbers, s->numbers.rows + 1, s->numbers.columns, error) ||
        !add_cells(s, &l->candidates, candidate, schema->by.count, error))
        return false;
    double *to = px_agenda_results(&l->agenda, values, px_row(&s->numbers, s->numbers.rows - 1));
    if (!l->witnesses)
        return true;
    for (size_t i = 0; i < constraints->count; i++)
        if (constraints->items[i].name)
            *to++ = values[px_agenda_slack(&l->agenda, i)];
    for (size_t t = 0; t < schema->problem.criteria.count; t++)
        if (!add_cells(s, &l->scenarios, px_subtotals_of(l, candidate)[t].scenario,
                       schema->over.count, error))
            return false;
    return true;
}

static bool flush(sheet *s, px_writer *writer, px_error *error)
{
    const px_rows rows = {.header = &s->header,
                          .count = s->numbers.rows,
                          .width = s->header.count,
                          .text = (char *)px_text_span(&s->text).bytes,
                          .cells = s->cells};
    const bool written = px_writer_write(writer, &rows, &s->numbers, error);
    s->text.length = s->cell_count = s->numbers.rows = 0;
    return written;
}

bool px_ledger_write(const px_ledger *ledger, const px_matrix *values, px_writer *writer,
                     px_error *error)
{
    PX_AUTO(sheet) s = {0};
    if (!declare(ledger, &s, writer, error))
        return false;
    s.numbers.columns = writer->computed;
    for (size_t i = 0; i < values->rows; i++)
        if (!add_row(ledger, &s, i, px_row(values, i), error) ||
            (s.text.length >= TEXT_PER_BLOCK && !flush(&s, writer, error)))
            return false;
    return flush(&s, writer, error);
}
