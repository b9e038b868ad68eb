#include "flow/network/write.h"

#include "base/sum.h"
#include "flow/network/decimal.h"
#include "table/number.h"

enum { MODEL_COLUMNS = 6, ROWS_AT_ONCE = 256 };

static void add_cell(px_text *text, px_span content, px_cell **next)
{
    *(*next)++ = (px_cell){(uint32_t)text->length, (uint32_t)content.length};
    px_text_add(text, content);
}

static void add_number(px_text *text, double value, px_cell **next)
{
    add_cell(text, px_span_of(isinf(value) ? "" : px_numeral_of(value).text), next);
}

static void add_arc(px_text *text, const px_network *network, size_t arc, px_cell *next)
{
    const px_arc *a = &network->arcs[arc];
    add_cell(text, px_names_get(&network->nodes, a->tail), &next);
    add_cell(text, px_names_get(&network->nodes, px_named_head(network, arc)), &next);
    add_number(text, a->fixed, &next);
    add_number(text, a->cost, &next);
    add_number(text, a->capacity, &next);
    add_cell(text, px_names_get(&network->arc_names, arc), &next);
}

bool px_tabulate_arcs(const px_network *network, px_header *header, px_table *arc_rows,
                      px_error *error)
{
    static const char *const names[MODEL_COLUMNS] = {"from", "to",       "fixed",
                                                     "cost", "capacity", "variable"};
    for (size_t column = 0; column < MODEL_COLUMNS; column++)
        if (!px_header_add(header, px_span_of(names[column]), error))
            return false;

    PX_AUTO(px_text) text = {0};
    px_cell cells[ROWS_AT_ONCE * MODEL_COLUMNS];
    size_t lines[ROWS_AT_ONCE] = {0};
    px_rows rows = {header, header->file, .width = MODEL_COLUMNS, .cells = cells, .lines = lines};
    for (size_t first = 0; first < network->arc_names.count; first += ROWS_AT_ONCE) {
        rows.count = px_min(ROWS_AT_ONCE, network->arc_names.count - first);
        text.length = 0;
        for (size_t row = 0; row < rows.count; row++)
            add_arc(&text, network, first + row, cells + row * MODEL_COLUMNS);
        rows.text = text.bytes;
        if (!px_text_check(&text, error) || !px_table_append(arc_rows, &rows, error))
            return false;
    }
    return true;
}

static bool add_scenario_column(px_writer *writer, const px_network *network, px_error *error)
{
    return network->scenarios.count == 0 ||
           px_writer_add_texts(writer, "scenario", &network->scenarios, error);
}

static bool write_scenario(px_writer *writer, const px_table *arc_rows, const px_network *network,
                           const px_answer *answer, size_t scenario, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    const double *flows = answer->flows + scenario * network->arc_count;
    const size_t width = arc_rows->blocks->width;
    px_cell *cells = PX_NEW(&arena, px_cell, answer->open_count * width);
    px_matrix numbers = {.columns = writer->computed};
    numbers.values = PX_NEW(&arena, double, answer->open_count *numbers.columns);
    if (!px_arena_check(&arena, error))
        return false;

    for (size_t block = 0, arc = 0; block < arc_rows->block_count; block++) {
        const px_rows *all = &arc_rows->blocks[block];
        px_rows open = *all;
        open.cells = cells;
        open.count = 0;
        for (size_t row = 0; row < all->count; row++, arc++) {
            if (!answer->is_open[arc])
                continue;
            memcpy(cells + open.count * width, all->cells + row * width, width * sizeof *cells);
            double *number = px_row(&numbers, open.count++);
            if (network->scenarios.count > 0)
                *number++ = (double)scenario;
            number[0] = flows[arc];
            number[1] =
                px_tidy(network->arcs[arc].fixed + px_tidy(network->arcs[arc].cost * flows[arc]));
        }
        numbers.rows = open.count;
        if (!px_writer_write(writer, &open, &numbers, error))
            return false;
    }
    return true;
}

bool px_write_flows(px_writer *writer, const px_header *header, const px_table *arc_rows,
                    const px_network *network, const px_answer *answer, px_error *error)
{
    if (!px_writer_pass_all(writer, header, error) ||
        !add_scenario_column(writer, network, error) || !px_writer_add(writer, "flow", error) ||
        !px_writer_add(writer, "total", error))
        return false;
    for (size_t scenario = 0; arc_rows->block_count > 0 && scenario < px_scenario_count(network);
         scenario++)
        if (!write_scenario(writer, arc_rows, network, answer, scenario, error))
            return false;
    return px_writer_finish(writer, error);
}

bool px_write_unmet(px_writer *writer, const px_network *network, const px_answer *answer,
                    px_error *error)
{
    PX_AUTO(px_matrix) numbers = {0};
    if (!add_scenario_column(writer, network, error) ||
        !px_writer_add_texts(writer, "node", &network->nodes, error) ||
        !px_writer_add(writer, "unmet", error) || !px_writer_add(writer, "total", error) ||
        !px_matrix_resize(&numbers, network->nodes.count, writer->computed, error))
        return false;
    for (size_t scenario = 0; scenario < px_scenario_count(network); scenario++) {
        const double *unmet = answer->unmet + scenario * network->nodes.count;
        numbers.rows = 0;
        for (size_t node = 0; node < network->nodes.count; node++) {
            if (unmet[node] == 0)
                continue;
            double *number = px_row(&numbers, numbers.rows++);
            if (network->scenarios.count > 0)
                *number++ = (double)scenario;
            number[0] = (double)node;
            number[1] = unmet[node];
            number[2] = px_tidy(unmet[node] * network->shortage_cost);
        }
        if (!px_writer_write(writer, NULL, &numbers, error))
            return false;
    }
    return px_writer_finish(writer, error);
}

static void itemise(const px_network *network, const px_answer *answer, size_t scenario, double *to)
{
    const double *flows = answer->flows + scenario * network->arc_count;
    const double *unmet = answer->unmet + scenario * network->nodes.count;
    px_sum fixed = {0}, variable = {0}, shortage = {0};
    for (size_t arc = 0; arc < network->arc_count; arc++) {
        px_sum_add(&fixed, answer->is_open[arc] ? network->arcs[arc].fixed : 0);
        px_sum_add(&variable, px_tidy(network->arcs[arc].cost * flows[arc]));
    }
    for (size_t node = 0; node < network->nodes.count; node++)
        px_sum_add(&shortage, px_tidy(network->shortage_cost * unmet[node]));
    *to++ = px_tidy(px_sum_total(fixed));
    *to++ = px_tidy(px_sum_total(variable));
    *to++ = px_tidy(px_sum_total(shortage));
    *to = answer->costs[scenario];
}

bool px_write_costs(px_writer *writer, const px_network *network, const px_answer *answer,
                    px_error *error)
{
    PX_AUTO(px_matrix) numbers = {0};
    if (!add_scenario_column(writer, network, error) || !px_writer_add(writer, "fixed", error) ||
        !px_writer_add(writer, "variable", error) || !px_writer_add(writer, "shortage", error) ||
        !px_writer_add(writer, "total", error) ||
        !px_matrix_resize(&numbers, px_scenario_count(network), writer->computed, error))
        return false;
    for (size_t scenario = 0; scenario < numbers.rows; scenario++) {
        double *number = px_row(&numbers, scenario);
        if (network->scenarios.count > 0)
            *number++ = (double)scenario;
        itemise(network, answer, scenario, number);
    }
    return px_writer_write(writer, NULL, &numbers, error) && px_writer_finish(writer, error);
}
