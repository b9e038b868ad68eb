/* A program in the CPLEX LP format, and in free MPS. */
#include "flow/glpk/spelling.h"

#include "table/number.h"

#include <math.h>

static const char *column_name(const px_mip *mip, size_t column)
{
    return mip->names + mip->columns[column].name;
}

static void spell_term(px_text *text, const px_mip *mip, size_t column, double value)
{
    px_text_format(text, "\n    %c ", value < 0 ? '-' : '+');
    if (fabs(value) != 1)
        px_text_format(text, "%s ", px_numeral_of(fabs(value)).text);
    px_text_put(text, column_name(mip, column));
}

/* A sum may not be empty. */
static void spell_row(px_text *text, const px_mip *mip, px_mip_sums sums, size_t number)
{
    const px_mip_row *row = &mip->rows[number];
    px_text_format(text, " %s:", mip->names + row->name);
    if (sums.starts[number] == sums.starts[number + 1])
        spell_term(text, mip, 0, 0);
    for (size_t k = sums.starts[number]; k < sums.starts[number + 1]; k++)
        spell_term(text, mip, sums.terms[k].column, sums.terms[k].value);
    px_text_format(text, " %s %s\n", isinf(row->lower) ? "<=" : "=",
                   px_numeral_of(row->upper).text);
}

static void spell_lp_bounds(px_text *text, const px_mip *mip)
{
    px_text_put(text, "\nBounds\n");
    for (const px_mip_column *c = mip->columns; c < mip->columns + mip->column_count; c++) {
        if (isinf(c->lower))
            px_text_format(text, " %s free\n", mip->names + c->name);
        else if (isfinite(c->upper) && !c->is_integer)
            px_text_format(text, " %s %s %s\n", mip->names + c->name,
                           c->lower == c->upper ? "=" : "<=", px_numeral_of(c->upper).text);
    }
    const char *heading = "\nBinaries\n";
    for (size_t column = 0; column < mip->column_count; column++) {
        if (mip->columns[column].is_integer) {
            px_text_format(text, "%s %s\n", heading, column_name(mip, column));
            heading = "";
        }
    }
}

bool px_spell_lp(px_text *text, const px_mip *mip, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    const px_mip_sums sums = px_mip_by_rows(mip, &arena);
    if (!px_arena_check(&arena, error))
        return false;
    px_text_put(text, "Minimize\n total:");
    for (size_t column = 0; column < mip->column_count; column++) {
        if (column == 0 || mip->columns[column].cost != 0)
            spell_term(text, mip, column, mip->columns[column].cost);
    }
    px_text_put(text, "\n\nSubject To\n");
    for (size_t row = 0; row < mip->row_count; row++)
        spell_row(text, mip, sums, row);
    spell_lp_bounds(text, mip);
    px_text_put(text, "\nEnd\n");
    return true;
}

static void spell_field(px_text *text, const char *first, const char *second, double value)
{
    px_text_format(text, " %s %s %s\n", first, second, px_numeral_of(value).text);
}

static void spell_columns(px_text *text, const px_mip *mip, bool integers)
{
    for (const px_mip_column *c = mip->columns; c < mip->columns + mip->column_count; c++) {
        if (c->is_integer != integers)
            continue;
        if (c->cost != 0 || c->first == c->end)
            spell_field(text, mip->names + c->name, "total", c->cost);
        for (const px_mip_entry *e = mip->entries + c->first; e < mip->entries + c->end; e++)
            spell_field(text, mip->names + c->name, mip->names + mip->rows[e->row].name, e->value);
    }
}

void px_spell_mps(px_text *text, const px_mip *mip)
{
    const px_mip_row *const rows_end = mip->rows + mip->row_count;
    px_text_put(text, "NAME network\nROWS\n N total\n");
    for (const px_mip_row *row = mip->rows; row < rows_end; row++)
        px_text_format(text, " %c %s\n", isinf(row->lower) ? 'L' : 'E', mip->names + row->name);

    px_text_put(text, "COLUMNS\n");
    spell_columns(text, mip, false);
    px_text_put(text, " MARKER 'MARKER' 'INTORG'\n");
    spell_columns(text, mip, true);
    px_text_put(text, " MARKER 'MARKER' 'INTEND'\nRHS\n");
    for (const px_mip_row *row = mip->rows; row < rows_end; row++) {
        if (row->upper != 0)
            spell_field(text, "RHS", mip->names + row->name, row->upper);
    }

    px_text_put(text, "BOUNDS\n");
    for (const px_mip_column *c = mip->columns; c < mip->columns + mip->column_count; c++) {
        if (isinf(c->lower))
            px_text_format(text, " FR BOUND %s\n", mip->names + c->name);
        else if (isfinite(c->upper))
            spell_field(text, c->lower == c->upper ? "FX BOUND" : "UP BOUND", mip->names + c->name,
                        c->upper);
    }
    px_text_put(text, "ENDATA\n");
}
