/* Reads a data set, a block at a time: first each part sifts the rows, then takes its columns. */
#include "learn/data/intake.h"

#include "table/number.h"

#include <stdlib.h>

static void px_intake_free(px_intake *in)
{
    px_column_roles_free(&in->roles);
    free(in->sieve.keep);
    px_features_free(&in->features);
    px_pair_buffer_free(&in->pairs);
    px_target_reader_free(&in->targets);
    px_attribute_free(&in->suspect);
    px_attribute_free(&in->groups);
    px_attribute_free(&in->cohorts);
    px_class_weights_free(&in->class_weights);
    px_matrix_free(&in->block_weights);
    px_matrix_free(&in->weights);
}

static bool open_sparse(px_intake *in, px_error *error)
{
    const px_data_choice *choice = in->choice;
    size_t label = 0;
    if (choice->features || choice->ignore || choice->weight)
        return px_fail_usage(error, "%s: a sparse file has no columns for -x, --ignore or --weight",
                             in->header->file);
    if (choice->cohort)
        return px_fail_usage(error, "%s: a sparse file has no column for --group",
                             in->header->file);
    in->dataset->data.storage = PX_SPARSE;
    in->roles.weight = in->roles.scenario = in->roles.cohort = in->roles.suspect = PX_NONE;
    if (choice->scenario &&
        !px_header_find(in->header, px_span_of(choice->scenario), &in->roles.scenario, error))
        return false;
    return (!choice->target ||
            px_header_find(in->header, px_span_of(choice->target), &label, error)) &&
           px_columns_add(&in->roles.targets, label, error);
}

/* Whole numbers at the end of a table may be measurements, so only their name can betray them. */
static void warn_of_numbered_labels(const px_intake *in, size_t column)
{
    static const char *const names[] = {"class", "label", "target", "category"};
    for (size_t i = 0; i < PX_LENGTH(names); i++)
        if (px_span_equal_caseless(px_names_get(&in->header->names, column), px_span_of(names[i])))
            px_tell(in->monitor, PX_NOTE,
                    "%s: the last column, \"%s\", is taken as a feature; -y can set it aside",
                    in->header->file, px_column_excerpt(in->header, column).text);
}

/* Sets the last column aside if it looks like labels. If it was a feature, it must go on so. */
static bool judge_suspect(px_intake *in, const px_rows *rows, px_error *error)
{
    px_column_roles *roles = &in->roles;
    const size_t column = in->suspect.column = roles->suspect;
    bool likely = false;
    roles->suspect = PX_NONE;
    if (column != PX_NONE && !px_looks_like_labels(&in->suspect, rows, &likely, error))
        return false;
    if (!likely)
        return true;
    if (in->choice->targets == PX_NO_TARGET && in->suspect.content != PX_WORDS) {
        if (px_columns_have(&roles->features, column))
            warn_of_numbered_labels(in, column);
        return true;
    }
    if (roles->features.items[roles->features.count - 1] == column) {
        roles->features.count--;
        roles->suspect = column;
        px_tell(in->monitor, PX_NOTE,
                "%s: the last column, \"%s\", looks like class labels, so it is no feature; -x "
                "can make it one",
                in->header->file, px_column_excerpt(in->header, column).text);
    }
    return px_columns_add(&roles->targets, column, error);
}

bool px_refuse_suspect(const px_intake *intake, const char *file, px_error *error)
{
    return px_fail(error,
                   "%s: column \"%s\": it looks like class labels only at first; make "
                   "it a feature with -x, or set it aside with -y",
                   file, px_column_excerpt(intake->header, intake->roles.suspect).text);
}

static bool watch_suspect(px_intake *in, const px_rows *rows, px_error *error)
{
    bool likely = true;
    if (in->roles.suspect != PX_NONE && !px_looks_like_labels(&in->suspect, rows, &likely, error))
        return false;
    return likely || px_refuse_suspect(in, rows->file, error);
}

static bool open_table(px_intake *in, const px_rows *rows, px_error *error)
{
    if (px_has_model_columns(in->header) && px_span_is(px_rows_cell(rows, 0, 0), "model") &&
        px_span_is(px_rows_cell(rows, 0, 1), "kind"))
        return px_refuse_model(in->header, error);
    return px_column_roles_choose(&in->roles, in->reader, in->choice, in->monitor, error) &&
           judge_suspect(in, rows, error) &&
           px_features_open(&in->features, &in->roles.features, &in->dataset->data, error);
}

static bool open_intake(px_intake *in, const px_rows *rows, px_error *error)
{
    if (rows->count == 0)
        return px_fail(error, "%s: no rows to learn from", in->header->file);
    if (!px_class_weights_parse(&in->class_weights, in->choice->class_weights, in->sparse, error) ||
        !(in->sparse ? open_sparse(in, error) : open_table(in, rows, error)) ||
        !px_target_reader_open(&in->targets, &in->roles.targets, in->choice, in->sparse, error))
        return false;
    return !in->choice->class_weights || in->targets.columns->count > 0 ||
           px_fail_usage(error, "--class-weight needs classes, and this model has none; drop it");
}

static bool sift_weights(px_intake *in, const px_rows *rows, px_error *error)
{
    size_t column = in->roles.weight;
    if (column == PX_NONE)
        return true;
    if (!px_rows_numbers(rows, &(px_columns){&column, 1, 1}, &in->block_weights, error))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        const double weight = in->block_weights.values[row];
        if (weight < 0 || isinf(weight)) {
            px_error_set(error, PX_FAILED, "%g is no weight; give a finite number from 0 up",
                         weight);
            return px_rows_blame(rows, row, column, error);
        }
        in->sieve.keep[row] &= weight != 0;
        if (isnan(weight) &&
            !px_sift_missing(&in->sieve, rows, row, column, "give --missing drop", error))
            return false;
    }
    return true;
}

/* As with classes, NA is missing among numbers but a name among words. */
static bool sift_groups(px_intake *in, px_attribute *groups, size_t column, const px_rows *rows,
                        px_error *error)
{
    groups->column = column;
    if (column == PX_NONE)
        return true;
    if (!px_attribute_seek_word(groups, rows, error))
        return false;
    px_attribute_settle(groups, rows);
    for (size_t row = 0; row < rows->count; row++) {
        const px_span cell = px_rows_cell(rows, row, column);
        double value;
        const bool missing = groups->content == PX_WORDS
                                 ? cell.length == 0
                                 : px_parse_number(cell, &value) == PX_MISSING;
        if (missing &&
            !px_sift_missing(&in->sieve, rows, row, column, "give --missing drop", error))
            return false;
    }
    return true;
}

static bool take_groups(const px_intake *in, px_attribute *groups, const px_rows *rows,
                        px_error *error)
{
    return groups->column == PX_NONE || px_attribute_code(groups, rows, in->sieve.keep, error);
}

static bool take_origins(px_intake *in, const px_rows *rows, px_error *error)
{
    px_dataset *dataset = in->dataset;
    if (!in->choice->wants_origins)
        return true;
    if (!PX_RESERVE(dataset->origins, in->origin_capacity, dataset->data.rows))
        return px_fail_memory(error);
    const size_t first = px_reader_row_count(in->reader) - rows->count;
    for (size_t row = rows->count, end = dataset->data.rows; row-- > 0;)
        if (in->sieve.keep[row])
            dataset->origins[--end] = first + row;
    return true;
}

/* Indices stay as they are, until the end shows whether there is a 0 among them. */
static bool take_pairs(px_intake *in, const px_rows *rows, px_error *error)
{
    const px_sparse_row *sparse = px_reader_sparse_rows(in->reader);
    bool *keep = in->sieve.keep;
    for (size_t row = 0; row < rows->count; row++) {
        if (!keep[row])
            continue;
        if (!px_check_pairs(rows, sparse, row, in->sieve.missing == PX_MISSING_DROPPED, &keep[row],
                            error) ||
            (keep[row] && !px_append_pairs(&in->dataset->data, &sparse[row], 0, &in->pairs, error)))
            return false;
        in->sieve.incomplete += !keep[row];
        in->dataset->encoding.zero_based |=
            sparse[row].count > 0 && sparse[row].pairs[0].index == 0;
    }
    return true;
}

static bool take_features(px_intake *in, const px_rows *rows, px_error *error)
{
    return in->sparse ? take_pairs(in, rows, error)
                      : px_features_sift(&in->features, rows, &in->sieve, error) &&
                            px_features_take(&in->features, rows, &in->sieve, error);
}

static bool take_block(px_intake *in, const px_rows *rows, px_error *error)
{
    px_row_sieve *sieve = &in->sieve;
    if (rows->count > INT32_MAX - in->dataset->data.rows)
        return px_fail(error, "%s: more than %d rows", rows->file, INT32_MAX);
    if (!PX_RESERVE(sieve->keep, sieve->capacity, rows->count))
        return px_fail_memory(error);
    memset(sieve->keep, true, rows->count);
    px_class_weights_sift(&in->class_weights, rows, in->targets.labels.column, sieve->keep);
    if (!watch_suspect(in, rows, error) || !sift_weights(in, rows, error) ||
        !sift_groups(in, &in->groups, in->roles.scenario, rows, error) ||
        !sift_groups(in, &in->cohorts, in->roles.cohort, rows, error) ||
        !px_target_reader_sift(&in->targets, rows, sieve, error) ||
        !take_features(in, rows, error) ||
        !px_target_reader_take(&in->targets, rows, sieve->keep, error) ||
        !take_groups(in, &in->groups, rows, error) || !take_groups(in, &in->cohorts, rows, error) ||
        !take_origins(in, rows, error))
        return false;
    px_matrix_keep(&in->block_weights, sieve->keep);
    return in->roles.weight == PX_NONE || px_matrix_append(&in->weights, &in->block_weights, error);
}

static bool finish_sparse(px_intake *in, px_error *error)
{
    px_data *data = &in->dataset->data;
    px_encoding *encoding = &in->dataset->encoding;
    if (data->columns == 0)
        return px_fail(error, "%s: no row has a feature", in->header->file);
    if (!encoding->zero_based) {
        for (size_t i = 0, count = data->starts[data->rows]; i < count; i++)
            data->indices[i]--;
        data->columns--;
    }
    encoding->feature_count = data->columns;
    return true;
}

static bool report_losses(const px_intake *in, px_error *error)
{
    const px_row_sieve *sieve = &in->sieve;
    if (px_total_rows(&in->dataset->data) == 0)
        return px_fail(error, "%s: no row is left to learn from: each has %s", in->header->file,
                       sieve->incomplete == in->rows_read ? "a missing value"
                       : sieve->incomplete == 0           ? "the weight 0"
                                                          : "a missing value or the weight 0");
    if (sieve->incomplete > 0)
        px_tell(in->monitor, PX_NOTE, "left out %zu row%s with a missing %s", sieve->incomplete,
                px_plural(sieve->incomplete),
                sieve->missing != PX_MISSING_IMPUTED ? "value"
                : in->choice->cohort                 ? "target, weight or group"
                : in->choice->scenario               ? "target, weight or scenario"
                                                     : "target or weight");
    if (sieve->imputed > 0)
        px_tell(in->monitor, PX_NOTE, "imputed %zu missing value%s", sieve->imputed,
                px_plural(sieve->imputed));
    return true;
}

static void hand_over_groups(px_intake *in)
{
    if (!px_columns_have(&in->roles.targets, in->roles.scenario))
        px_attribute_note_twins(&in->groups, in->header, in->monitor);
    in->dataset->groups = in->groups.codes;
    in->dataset->group_names = in->groups.names;
    in->groups.codes = NULL;
    in->groups.names = (px_names){0};

    px_attribute_note_twins(&in->cohorts, in->header, in->monitor);
    in->dataset->cohorts = in->cohorts.codes;
    in->dataset->cohort_count = in->cohorts.names.count;
    in->cohorts.codes = NULL;
}

/* R calls its own row labels X once it has read them again; but X may be a coordinate too. */
static void note_row_numbers(const px_intake *in)
{
    enum { LEAST_ROWS = 10 };
    const px_data *data = &in->dataset->data;
    if (in->sparse || in->choice->features || data->rows < LEAST_ROWS ||
        in->roles.features.items[0] != 0 || px_header_exact(in->header, "X") != 0)
        return;
    for (size_t row = 0; row < data->rows; row++)
        if (px_load(data->values, data->storage, row * data->columns) != (double)(row + 1))
            return;
    px_tell(in->monitor, PX_NOTE,
            "%s: the feature \"X\" only counts the rows, as R's row labels do; --ignore X leaves "
            "it out",
            in->header->file);
}

static bool finish(px_intake *in, px_error *error)
{
    px_dataset *dataset = in->dataset;
    px_encoding *encoding = &dataset->encoding;
    encoding->missing = in->choice->missing;
    dataset->weights = in->weights.values;
    in->weights = (px_matrix){0};
    hand_over_groups(in);
    for (size_t i = 0, number; i < in->roles.targets.count; i++)
        if (!px_names_add(&encoding->targets,
                          px_names_get(&in->header->names, in->roles.targets.items[i]), &number,
                          error))
            return false;
    return report_losses(in, error) &&
           (in->sparse
                ? finish_sparse(in, error)
                : px_features_finish(&in->features, in->header, encoding, in->monitor, error)) &&
           px_target_reader_finish(&in->targets, in->header, dataset, in->monitor, error) &&
           px_class_weights_check(&in->class_weights, encoding, error);
}

/*
 * The first block in which a column has something settles how it is read. So every rank starts at
 * the top, as one process would, and seldom needs a second block. `rows` become its share's first.
 */
static bool go_to_share(px_intake *in, px_rows *rows, px_error *error)
{
    while (rows->count > 0) {
        if (!take_block(in, rows, error))
            return false;
        px_intake_drop_rows(in);
        if (px_intake_is_settled(in))
            break;
        if (!px_reader_next(in->reader, rows, error))
            return false;
    }
    return px_reader_start_share(in->reader, error) && px_reader_next(in->reader, rows, error);
}

static bool take_table(px_intake *in, px_error *error)
{
    px_reader *reader = in->reader;
    px_rows rows;
    if (!px_reader_next(reader, &rows, error) || !open_intake(in, &rows, error) ||
        (px_reader_sharers(reader) && !go_to_share(in, &rows, error)))
        return false;
    while (rows.count > 0) {
        if (!take_block(in, &rows, error) || !px_reader_next(reader, &rows, error))
            return false;
        if (rows.count > 0)
            px_progress(in->monitor, px_reader_progress(reader), "%zu rows",
                        px_reader_row_count(reader));
    }
    return true;
}

bool px_dataset_read(px_dataset *dataset, px_reader *reader, const px_data_choice *choice,
                     const px_monitor *monitor, px_error *error)
{
    PX_AUTO(px_intake) in = {.dataset = dataset,
                             .reader = reader,
                             .header = px_reader_header(reader),
                             .choice = choice,
                             .monitor = monitor,
                             .sparse = px_reader_is_sparse(reader),
                             .sieve.missing = choice->missing};
    px_cluster *cluster = px_reader_sharers(reader);
    if (!px_reader_end_share(reader, take_table(&in, error), error))
        return false;
    in.rows_read = px_reader_row_count(reader);
    if (cluster && !px_intake_pool(&in, cluster, error))
        return false;
    if (!px_is_first_rank(cluster))
        in.monitor = NULL;
    if (!finish(&in, error))
        return false;
    note_row_numbers(&in);
    return true;
}

void px_dataset_free(px_dataset *dataset)
{
    px_encoding_free(&dataset->encoding);
    px_data_free(&dataset->data);
    free(dataset->labels);
    px_matrix_free(&dataset->outcomes);
    free(dataset->weights);
    free(dataset->groups);
    px_names_free(&dataset->group_names);
    free(dataset->cohorts);
    free(dataset->origins);
    *dataset = (px_dataset){0};
}
