#include "learn/data/subset.h"

#include "learn/data/target.h"

static bool copy_name(px_names *names, const px_names *from, size_t number, px_error *error)
{
    return px_names_add(names, px_names_get(from, number), &number, error);
}

static bool copy_names(px_names *names, const px_names *from, px_error *error)
{
    for (size_t i = 0; i < from->count; i++)
        if (!copy_name(names, from, i, error))
            return false;
    return true;
}

/* Numbers the names anew, as they first appear in the subset. */
static bool renumber(px_subset s, const uint32_t *old_codes, const px_names *old_names,
                     uint32_t **codes, px_names *names, px_error *error)
{
    *codes = px_allocate(s.count * sizeof **codes, error);
    for (size_t i = 0, code; *codes && i < s.count; i++) {
        if (!px_names_add(names, px_names_get(old_names, old_codes[s.rows[i]]), &code, error))
            return false;
        (*codes)[i] = (uint32_t)code;
    }
    return *codes;
}

static bool take_classes(px_dataset *part, px_subset s, px_error *error)
{
    PX_AUTO(px_names) met = {0};
    if (!renumber(s, s.whole->labels, &s.whole->encoding.classes, &part->labels, &met, error))
        return false;
    if (met.count == 1)
        return px_fail(error,
                       "every row to train on has the class \"%s\"; a classifier needs two or more",
                       px_excerpt_of(px_names_get(&met, 0)).text);
    const bool swap = px_must_swap_classes(&met);
    for (size_t i = 0; i < met.count; i++)
        if (!copy_name(&part->encoding.classes, &met, i ^ swap, error))
            return false;
    for (size_t i = 0; swap && i < s.count; i++)
        part->labels[i] ^= 1;
    return true;
}

static bool take_weights(px_dataset *part, px_subset s, px_error *error)
{
    part->weights = px_allocate(s.count * sizeof *part->weights, error);
    for (size_t i = 0; part->weights && i < s.count; i++)
        part->weights[i] = s.whole->weights[s.rows[i]];
    return part->weights;
}

static bool take_origins(px_dataset *part, px_subset s, px_error *error)
{
    part->origins = px_allocate(s.count * sizeof *part->origins, error);
    for (size_t i = 0; part->origins && i < s.count; i++)
        part->origins[i] = s.whole->origins[s.rows[i]];
    return part->origins;
}

/* The input's indicators start at the feature `first`. */
static bool find_categories(px_names *categories, px_subset s, size_t input, size_t first,
                            px_error *error)
{
    const px_data *data = &s.whole->data;
    const px_names *all = &s.whole->encoding.inputs[input].categories;
    for (size_t i = 0; i < s.count && categories->count < all->count; i++)
        for (size_t j = 0; j < all->count; j++)
            if (px_load(data->values, data->storage, s.rows[i] * data->columns + first + j) != 0 &&
                !copy_name(categories, all, j, error))
                return false;
    return all->count == 0 || categories->count > 0 ||
           px_fail(error, "column \"%s\": every value is missing; leave it out with --ignore",
                   px_excerpt_of(px_names_get(&s.whole->encoding.input_names, input)).text);
}

static bool take_inputs(px_encoding *encoding, px_subset s, px_error *error)
{
    const px_encoding *whole = &s.whole->encoding;
    encoding->inputs = px_allocate(whole->input_names.count * sizeof *encoding->inputs, error);
    if (!encoding->inputs || !copy_names(&encoding->input_names, &whole->input_names, error))
        return false;
    for (size_t i = 0, first = 0; i < whole->input_names.count; i++) {
        px_input *input = &encoding->inputs[i];
        input->position = whole->inputs[i].position;
        input->fill = NAN;
        if (!find_categories(&input->categories, s, i, first, error))
            return false;
        encoding->feature_count += px_input_width(input);
        first += px_input_width(&whole->inputs[i]);
    }
    return true;
}

/* Up to the last feature that any of these sparse rows has. Only the whole knows of written 0s. */
static size_t sparse_width(px_subset s)
{
    if (s.count == s.whole->data.rows)
        return s.whole->data.columns;
    size_t width = 0;
    for (size_t i = 0; i < s.count; i++) {
        const px_entries entries = px_data_entries(&s.whole->data, s.rows[i]);
        if (entries.count > 0)
            width = px_max(width, (size_t)entries.indices[entries.count - 1] + 1);
    }
    return width;
}

/* For each feature of the encoding: which of the whole's it is, and what stands in for a NaN. */
typedef struct {
    size_t *sources;
    double *fills;
    bool is_plain; /* the features are the whole's, and none is to be filled in */
} feature_map;

static void map_features(feature_map *map, const px_encoding *whole, const px_encoding *encoding)
{
    map->is_plain = encoding->feature_count == whole->feature_count;
    for (size_t i = 0, feature = 0, first = 0; i < encoding->input_names.count; i++) {
        const px_input *input = &encoding->inputs[i];
        for (size_t j = 0; j < px_input_width(input); j++, feature++) {
            map->sources[feature] = first;
            if (input->categories.count > 0)
                map->sources[feature] += px_names_find(&whole->inputs[i].categories,
                                                       px_names_get(&input->categories, j));
            map->fills[feature] = input->fill;
            map->is_plain &= map->sources[feature] == feature;
        }
        first += px_input_width(&whole->inputs[i]);
    }
}

static bool encode_dense(px_data *data, px_subset s, const px_encoding *encoding, px_error *error)
{
    const px_data *whole = &s.whole->data;
    const size_t width = encoding->feature_count;
    PX_AUTO(px_arena) scratch = {0};
    feature_map map = {PX_NEW(&scratch, size_t, width), PX_NEW(&scratch, double, width), false};
    const px_matrix row = {.values = PX_NEW(&scratch, double, width), .rows = 1, .columns = width};
    if (!px_arena_check(&scratch, error))
        return false;
    map_features(&map, &s.whole->encoding, encoding);
    if (map.is_plain && (encoding->missing != PX_MISSING_IMPUTED || whole->storage == PX_BYTES))
        return px_data_gather(data, whole, s.rows, s.count, error);

    data->columns = width;
    for (size_t i = 0; i < s.count; i++) {
        for (size_t j = 0; j < width; j++) {
            const double value =
                px_load(whole->values, whole->storage, s.rows[i] * whole->columns + map.sources[j]);
            row.values[j] = isnan(value) ? map.fills[j] : value;
        }
        if (!px_data_append(data, &row, error))
            return false;
    }
    return true;
}

bool px_subset_encode(px_data *data, px_subset subset, const px_encoding *encoding, px_error *error)
{
    if (subset.whole->data.storage != PX_SPARSE)
        return encode_dense(data, subset, encoding, error);
    if (!px_data_gather(data, &subset.whole->data, subset.rows, subset.count, error))
        return false;
    data->columns = px_max(encoding->feature_count, sparse_width(subset));
    return true;
}

static bool take_features(px_dataset *part, px_subset s, px_error *error)
{
    px_encoding *encoding = &part->encoding;
    if (s.whole->data.storage == PX_SPARSE)
        encoding->feature_count = sparse_width(s);
    else if (!take_inputs(encoding, s, error))
        return false;
    if (encoding->feature_count == 0)
        return px_fail(error, "no row to train on has a feature");
    if (!px_subset_encode(&part->data, s, encoding, error))
        return false;
    for (size_t i = 0; i < encoding->input_names.count; i++)
        encoding->inputs[i].fill = 0; /* it was NaN, to leave the missing values missing */
    return true;
}

bool px_subset_read(px_dataset *part, px_subset subset, px_error *error)
{
    const px_dataset *whole = subset.whole;
    part->encoding = (px_encoding){.table_width = whole->encoding.table_width,
                                   .zero_based = whole->encoding.zero_based,
                                   .missing = whole->encoding.missing,
                                   .task = whole->encoding.task};
    if (subset.count == 0)
        return px_fail(error, "no row is left to train on");
    return copy_names(&part->encoding.targets, &whole->encoding.targets, error) &&
           (!whole->labels || take_classes(part, subset, error)) &&
           (whole->encoding.task != PX_REGRESS ||
            px_matrix_gather(&part->outcomes, &whole->outcomes, subset.rows, subset.count,
                             error)) &&
           (!whole->weights || take_weights(part, subset, error)) &&
           (!whole->origins || take_origins(part, subset, error)) &&
           (!whole->groups || renumber(subset, whole->groups, &whole->group_names, &part->groups,
                                       &part->group_names, error)) &&
           take_features(part, subset, error);
}
