#include "learn/score/split.h"

#include "learn/score/deal.h"
#include "table/number.h"

#include <stdlib.h>

enum { BYTES_PER_WRITE = 1 << 16 };

bool px_split_open(px_split *split, const px_header *header, const px_split_choice *choice,
                   px_error *error)
{
    *split = (px_split){.header = header, .choice = *choice};
    if (choice->group && !px_header_select(header, choice->group, &split->groups.columns, error))
        return false;
    if (choice->stratify)
        return px_header_select(header, choice->stratify, &split->classes.columns, error);
    return choice->per_class == 0 ||
           px_columns_add(&split->classes.columns, header->count - 1, error);
}

static bool number_rows(px_split_key *key, const px_rows *rows, size_t first, px_error *error)
{
    if (key->columns.count == 0)
        return true;
    if (!PX_RESERVE(key->numbers, key->capacity, first + rows->count))
        return px_fail_memory(error);
    return px_rows_group(rows, &key->columns, &key->names, key->numbers + first, error);
}

static void add_line(px_text *lines, const px_sparse_row *row)
{
    px_text_put(lines, px_numeral_of(row->label).text);
    for (const px_pair *pair = row->pairs; pair < row->pairs + row->count; pair++)
        px_text_format(lines, " %u:%s", pair->index, px_numeral_of(pair->value).text);
    px_text_put(lines, "\n");
}

bool px_split_add(px_split *split, const px_rows *rows, const px_sparse_row *sparse,
                  px_error *error)
{
    const size_t first = split->table.row_count;
    for (size_t row = 0; sparse && row < rows->count; row++)
        add_line(&split->lines, &sparse[row]);
    return px_text_check(&split->lines, error) && px_table_append(&split->table, rows, error) &&
           number_rows(&split->classes, rows, first, error) &&
           number_rows(&split->groups, rows, first, error);
}

/* For messages. The cells of several columns are joined by zero bytes, which become commas. */
static px_excerpt name_of_class(const px_split *split, size_t class)
{
    const px_span key = px_names_get(&split->classes.names, class);
    char name[2 * sizeof(px_excerpt)];
    const size_t length = px_min(key.length, sizeof name);
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(key.bytes[i] ? key.bytes[i] : ',');
    return px_excerpt_of((px_span){name, length});
}

typedef struct {
    size_t rows[PX_SPLIT_PARTS];
} census;

static bool check_enough(const px_split *split, const census *classes, px_error *error)
{
    size_t least = 0;
    for (size_t c = 1; c < split->classes.names.count; c++)
        if (classes[c].rows[PX_TRAINING_ROWS] < classes[least].rows[PX_TRAINING_ROWS])
            least = c;
    const size_t rows = classes[least].rows[PX_TRAINING_ROWS];
    const char *column = px_header_name(split->header, split->classes.columns.items[0]);
    return rows == split->choice.per_class ||
           px_fail(error,
                   "%s: column \"%s\": the class \"%s\" has only %zu row%s; lower --per-class, or "
                   "%s",
                   split->header->file, px_excerpt_of(px_span_of(column)).text,
                   name_of_class(split, least).text, rows, px_plural(rows),
                   split->choice.stratify ? "leave the class out with --where"
                                          : "name the column of classes with --stratify");
}

static void tell_absences(const px_split *split, const census *classes, px_split_part part,
                          const px_monitor *monitor)
{
    size_t count = 0, first = 0;
    for (size_t c = 0; c < split->classes.names.count; c++)
        if (classes[c].rows[part] == 0 && count++ == 0)
            first = c;
    if (count > 0)
        px_tell(monitor, PX_NOTE, "no row to %s on for %zu of %zu classes, such as \"%s\"",
                part == PX_TEST_ROWS ? "test" : "train", count, split->classes.names.count,
                name_of_class(split, first).text);
}

static bool review(const px_split *split, const px_deck *deck, const px_monitor *monitor,
                   px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    census *classes = PX_NEW(&scratch, census, deck->strata.count), all = {{0}};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < deck->rows; row++) {
        classes[px_key(deck->strata, row)].rows[split->parts[row]]++;
        all.rows[split->parts[row]]++;
    }
    if (split->choice.per_class > 0 && !check_enough(split, classes, error))
        return false;
    if (all.rows[PX_TEST_ROWS] == 0)
        return px_fail(error, "%s: no row is left to test on; lower --per-class",
                       split->header->file);

    tell_absences(split, classes, PX_TRAINING_ROWS, monitor);
    tell_absences(split, classes, PX_TEST_ROWS, monitor);
    /* Whole groups may be far from the share that was asked for. */
    px_tell(monitor, deck->groups.count > 0 ? PX_NOTE : PX_DETAIL,
            "%zu row%s to train on, %zu to test on", all.rows[PX_TRAINING_ROWS],
            px_plural(all.rows[PX_TRAINING_ROWS]), all.rows[PX_TEST_ROWS]);
    return true;
}

bool px_split_deal(px_split *split, const px_monitor *monitor, px_error *error)
{
    const px_split_choice *choice = &split->choice;
    const double shares[PX_SPLIT_PARTS] = {1 - choice->test_share, choice->test_share};
    const px_deck deck = {.rows = split->table.row_count,
                          .strata = {split->classes.numbers, px_max(split->classes.names.count, 1)},
                          .groups = {split->groups.numbers, split->groups.names.count},
                          .seed = choice->seed};
    if (deck.rows < PX_SPLIT_PARTS)
        return px_fail(error, "%s: %zu row%s cannot be split", split->header->file, deck.rows,
                       px_plural(deck.rows));
    if (deck.groups.count == 1)
        return px_fail(error, "%s: all rows are in one group; give --group a column that varies",
                       split->header->file);
    split->parts = px_allocate(deck.rows * sizeof *split->parts, error);
    return split->parts &&
           (choice->per_class > 0 ? px_deal_each(&deck, choice->per_class, split->parts, error)
                                  : px_deal(&deck, shares, PX_SPLIT_PARTS, split->parts, error)) &&
           review(split, &deck, monitor, error);
}

static bool write_block(const px_rows *block, const uint32_t *parts, px_split_part part,
                        px_writer *writer, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_rows own = *block;
    own.cells = PX_NEW(&scratch, px_cell, block->count * block->width);
    own.count = 0;
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < block->count; row++)
        if (parts[row] == part)
            memcpy(own.cells + own.count++ * own.width, block->cells + row * own.width,
                   own.width * sizeof *own.cells);
    return px_writer_write(writer, &own, NULL, error);
}

static bool write_lines(const px_split *split, px_split_part part, px_output *output,
                        px_error *error)
{
    PX_AUTO(px_text) text = {0};
    px_span rest = px_text_span(&split->lines);
    for (size_t row = 0; rest.length > 0; row++) {
        const px_span line = px_span_take_line(&rest);
        if (split->parts[row] == part)
            px_text_add(&text, (px_span){line.bytes, line.length + 1});
        if (text.length < BYTES_PER_WRITE && rest.length > 0)
            continue;
        if (!px_text_check(&text, error) || !px_output_write(output, px_text_span(&text), error))
            return false;
        text.length = 0;
    }
    return true;
}

bool px_split_write(const px_split *split, px_split_part part, px_writer *writer, px_error *error)
{
    const px_table *table = &split->table;
    if (split->lines.length > 0)
        return write_lines(split, part, writer->output, error);
    if (!px_writer_pass_all(writer, split->header, error))
        return false;
    for (size_t i = 0, first = 0; i < table->block_count; first += table->blocks[i++].count)
        if (!write_block(&table->blocks[i], split->parts + first, part, writer, error))
            return false;
    return true;
}

static void free_key(px_split_key *key)
{
    px_columns_free(&key->columns);
    px_names_free(&key->names);
    free(key->numbers);
}

void px_split_free(px_split *split)
{
    free_key(&split->classes);
    free_key(&split->groups);
    px_table_free(&split->table);
    px_text_free(&split->lines);
    free(split->parts);
    *split = (px_split){0};
}
