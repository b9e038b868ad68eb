/*
 * A tree is one vector with its nodes in order. Features and classes count from 1:
 *   a split   FEATURE THRESHOLD
 *   a leaf    -CLASS, or 0 COUNT CLASS SHARE CLASS SHARE ..., or 0 ESTIMATE
 */
#include "learn/forest/learner.h"

#include "base/threads.h"
#include "learn/encoding_rows.h"
#include "learn/forest/forest.h"

#include <stdlib.h>

enum { NUMBERS_PER_THREAD = 1 << 13, MOST_NUMBERS_PER_NODE = 3 };

void px_forest_write_options(const px_model *model, px_model_writer *writer)
{
    const px_forest_settings *s = &((const px_forest *)model->body)->settings;
    px_put_number(writer, "option", "trees", (double)s->trees);
    px_put_number(writer, "option", "depth", (double)s->depth);
    px_put_number(writer, "option", "leaf", (double)s->leaf);
    px_put_number(writer, "option", "try", (double)s->tries);
}

/* Without `numbers` it only counts. */
typedef struct {
    double *numbers;
    size_t count;
} spelling;

static void spell_pair(spelling *s, double first, double second)
{
    if (s->numbers) {
        s->numbers[s->count] = first;
        s->numbers[s->count + 1] = second;
    }
    s->count += 2;
}

static size_t spell(const px_decision_tree *tree, bool classifies, double *numbers)
{
    spelling s = {numbers, 0};
    for (size_t i = 0; i < tree->count;) {
        const px_decision_node *node = &tree->nodes[i];
        if (!px_is_vote(node) || !classifies) {
            spell_pair(&s, node->subject + 1, node->value);
            i++;
        } else if (node->next == i + 1) {
            if (numbers)
                numbers[s.count] = node->subject;
            s.count++;
            i++;
        } else {
            spell_pair(&s, 0, (double)(node->next - i));
            for (; i < node->next; i++)
                spell_pair(&s, -tree->nodes[i].subject, tree->nodes[i].value);
        }
    }
    return s.count;
}

size_t px_forest_size(const px_model *model)
{
    const px_forest *forest = model->body;
    size_t size = 0;
    for (size_t i = 0; i < forest->settings.trees; i++)
        size += spell(&forest->trees[i], forest->classes > 0, NULL);
    return size;
}

static void put_fit(px_model_writer *writer, const px_forest *forest)
{
    px_put_number(writer, "fit", "rows", (double)forest->rows);
    px_put_number(writer, "fit", "leaves", (double)px_forest_leaf_count(forest));
    px_put_number(writer, "fit", "oob_rows", (double)forest->oob_rows);
    if (isfinite(forest->oob_score))
        px_put_number(writer, "fit", forest->classes > 0 ? "oob_accuracy" : "oob_r2",
                      forest->oob_score);
    if (isfinite(forest->oob_rmse))
        px_put_number(writer, "fit", "oob_rmse", forest->oob_rmse);
}

void px_forest_write(const px_model *model, px_model_writer *writer)
{
    const px_forest *forest = model->body;
    PX_AUTO(px_arena) scratch = {0};
    size_t most = 0;
    put_fit(writer, forest);
    px_put_by_feature(writer, "importance", &model->encoding, forest->importances, 1);
    for (size_t i = 0; i < forest->settings.trees; i++)
        most = px_max(most, forest->trees[i].count);
    double *numbers = px_arena_take(&scratch, most, MOST_NUMBERS_PER_NODE * sizeof *numbers);
    if (!px_arena_check(&scratch, &writer->error))
        return;
    for (size_t i = 0; i < forest->settings.trees; i++)
        px_put_numbers(writer, "tree", px_numeral_of((double)i + 1).text, numbers,
                       spell(&forest->trees[i], forest->classes > 0, numbers));
}

/* The rows of one tree, as they are read. */
typedef struct {
    px_section rows;
    px_span words; /* what is left of the row in hand */
    px_decision_tree *tree;
    size_t features, classes;
} reading;

static bool take_word(reading *r, px_span *word)
{
    for (; !px_take_word(&r->words, word); r->rows.count--) {
        if (r->rows.count == 0)
            return false;
        r->words = r->rows.rows++->value;
    }
    return true;
}

static bool take_value(reading *r, double *value)
{
    px_span word;
    return take_word(r, &word) && px_word_number(word, value);
}

static bool take_ordinal(reading *r, size_t most, size_t *ordinal)
{
    px_span word;
    return take_word(r, &word) && px_word_count(word, most, ordinal) && *ordinal > 0;
}

static void add_node(px_decision_tree *tree, double value, int64_t subject, size_t next)
{
    tree->nodes[tree->count++] = (px_decision_node){value, (int32_t)subject, (uint32_t)next};
}

static bool take_shares(reading *r)
{
    static const double TOLERANCE = 1e-6;
    size_t count, label;
    double share, total = 0;
    if (!take_ordinal(r, r->classes, &count))
        return false;
    for (const size_t end = r->tree->count + count; r->tree->count < end;) {
        if (!take_ordinal(r, r->classes, &label) || !take_value(r, &share) || share < 0)
            return false;
        add_node(r->tree, share, -(int64_t)label, end);
        total += share;
    }
    return fabs(total - 1) < TOLERANCE;
}

static bool take_node(reading *r)
{
    px_span word;
    size_t number;
    double value;
    if (!take_word(r, &word))
        return false;
    if (word.bytes[0] == '-') {
        if (!px_word_count(px_span_after(word, 1), r->classes, &number) || number == 0)
            return false;
        add_node(r->tree, 1, -(int64_t)number, r->tree->count + 1);
        return true;
    }
    if (!px_word_count(word, r->features, &number))
        return false;
    if (number == 0 && r->classes > 0)
        return take_shares(r);
    if (!take_value(r, &value))
        return false;
    add_node(r->tree, value, (int64_t)number - 1, r->tree->count + 1);
    return true;
}

/* The splits that await their upper branches form a stack, which is linked by `next`. */
static bool take_tree(reading *r)
{
    static const uint32_t NOBODY = UINT32_MAX;
    px_decision_node *nodes = r->tree->nodes;
    px_span word;
    for (uint32_t waiting = NOBODY;;) {
        const uint32_t place = (uint32_t)r->tree->count;
        if (!take_node(r))
            return false;
        if (!px_is_vote(&nodes[place])) {
            nodes[place].next = waiting;
            waiting = place;
        } else if (waiting != NOBODY) {
            px_decision_node *split = &nodes[waiting];
            waiting = split->next;
            split->next = (uint32_t)r->tree->count;
        } else {
            return !take_word(r, &word);
        }
    }
}

/* Gives each tree its rows, and room for a node for each of their words. */
static bool lay_out(px_section section, const px_model *model, reading *readings, px_error *error)
{
    const px_forest *forest = model->body;
    for (size_t i = 0; i < forest->settings.trees; i++) {
        px_section rows = section;
        if (!px_expect_row(&section, px_numeral_of((double)i + 1).text, error))
            return false;
        for (; section.count > 0 && px_span_equal(section.rows->name, rows.rows->name);
             section.rows++)
            section.count--;
        rows.count -= section.count;
        const size_t room = px_section_room(&rows);
        if (room == 0 || room > INT32_MAX)
            return px_malformed(&section, error, "number %zu is not a tree", i + 1);
        readings[i] = (reading){rows, px_span_of(""), &forest->trees[i],
                                model->encoding.feature_count, forest->classes};
        if (!(forest->trees[i].nodes = malloc(room * sizeof(px_decision_node))))
            return px_fail_memory(error);
    }
    return section.count == 0 || px_malformed(&section, error, "there are too many");
}

bool px_forest_read(px_model *model, const px_model_file *file, px_error *error)
{
    const px_section options = px_model_section(file, "option");
    const px_section section = px_model_section(file, "tree");
    px_forest *forest = model->body;
    PX_AUTO(px_arena) scratch = {0};
    size_t trees, first_bad = PX_NONE;
    if (!px_get_count(&options, "trees", PX_MOST_TREES, &trees, error))
        return false;
    if (trees == 0 || model->encoding.task == PX_NO_TASK || model->encoding.targets.count != 1)
        return px_malformed(&options, error, "a forest needs a tree and one target");
    reading *readings = PX_NEW(&scratch, reading, trees);
    forest->settings.trees = trees;
    forest->classes = model->encoding.classes.count;
    forest->trees = PX_NEW(&forest->arena, px_decision_tree, trees);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&forest->arena, error) ||
        !lay_out(section, model, readings, error))
        return false;

    const bool large = px_part_count(px_section_room(&section), NUMBERS_PER_THREAD) > 1;
#pragma omp parallel for reduction(min : first_bad) if (large)
    for (size_t i = 0; i < trees; i++)
        if (!take_tree(&readings[i]))
            first_bad = px_min(first_bad, i);
    return first_bad == PX_NONE ||
           px_malformed(&section, error, "number %zu is not a tree", first_bad + 1);
}
