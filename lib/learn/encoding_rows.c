#include "learn/encoding_rows.h"

#include "table/header.h"
#include "table/number.h"
#include "table/sparse.h"

const char *const px_scale_words[] = {"none", "standard", "range", NULL};
const char *const px_missing_words[] = {"error", "drop", "impute", NULL};
static const char *const task_words[] = {"none", "classify", "regress", NULL};

static void put_names(px_model_writer *writer, const char *part, const px_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        px_put_text(writer, part, px_numeral_of((double)i + 1).text, px_names_get(names, i).bytes);
}

static void put_inputs(px_model_writer *writer, const px_encoding *encoding)
{
    const px_names *names = &encoding->input_names;
    const px_input *inputs = encoding->inputs;
    for (size_t i = 0; i < names->count; i++)
        px_put_number(writer, "column", px_names_get(names, i).bytes,
                      (double)inputs[i].position + 1);
    for (size_t i = 0; i < names->count; i++)
        for (size_t j = 0; j < inputs[i].categories.count; j++)
            px_put_text(writer, "category", px_names_get(names, i).bytes,
                        px_names_get(&inputs[i].categories, j).bytes);
    for (size_t i = 0; encoding->missing == PX_MISSING_IMPUTED && i < names->count; i++)
        if (inputs[i].categories.count == 0)
            px_put_number(writer, "fill", px_names_get(names, i).bytes, inputs[i].fill);
}

void px_put_encoding(px_model_writer *writer, const px_encoding *encoding)
{
    const px_scaling *scaling = &encoding->scaling;
    px_put_text(writer, "data", "task", task_words[encoding->task]);
    px_put_text(writer, "data", "missing", px_missing_words[encoding->missing]);
    px_put_text(writer, "data", "scale", px_scale_words[scaling->method]);
    px_put_number(writer, "data", "features", (double)encoding->feature_count);
    if (encoding->input_names.count > 0)
        px_put_number(writer, "data", "columns", (double)encoding->table_width);
    else
        px_put_number(writer, "data", "first_index", encoding->zero_based ? 0 : 1);
    put_inputs(writer, encoding);
    if (scaling->method != PX_SCALE_NONE) {
        px_put_numbers(writer, "scaling", "offset", scaling->offsets, encoding->feature_count);
        px_put_numbers(writer, "scaling", "divisor", scaling->divisors, encoding->feature_count);
    }
    put_names(writer, "target", &encoding->targets);
    put_names(writer, "class", &encoding->classes);
}

void px_put_by_feature(px_model_writer *writer, const char *part, const px_encoding *encoding,
                       const double *values, size_t width)
{
    const px_names *names = &encoding->input_names;
    for (size_t j = 0; names->count == 0 && j < encoding->feature_count; j++) {
        size_t zeros = 0;
        while (zeros < width && values[j * width + zeros] == 0)
            zeros++;
        if (zeros < width)
            px_put_numbers(writer, part, px_numbered_feature(encoding, j).text, values + j * width,
                           width);
    }
    PX_AUTO(px_text) name = {0};
    for (size_t i = 0, at = 0; i < names->count; i++) {
        const px_names *categories = &encoding->inputs[i].categories;
        if (categories->count == 0)
            px_put_numbers(writer, part, px_names_get(names, i).bytes, values + width * at++,
                           width);
        for (size_t j = 0; j < categories->count; j++) {
            name.length = 0;
            px_text_format(&name, "%s=%s", px_names_get(names, i).bytes,
                           px_names_get(categories, j).bytes);
            if (!px_text_check(&name, &writer->error))
                return;
            px_put_numbers(writer, part, name.bytes, values + width * at++, width);
        }
    }
}

static bool get_names(const px_model_file *file, const char *part, px_names *names, px_error *error)
{
    const px_section section = px_model_section(file, part);
    for (size_t i = 0; i < section.count; i++)
        if (!px_add_model_name(&section, section.rows[i].value, names, error))
            return false;
    return true;
}

static bool is_next(const px_section *section, px_span name)
{
    return section->count > 0 && px_span_equal(section->rows->name, name);
}

/* The categories and the fills come in the order of their columns. */
static bool get_input(px_section *columns, px_section *categories, px_section *fills,
                      px_encoding *encoding, px_error *error)
{
    px_input *input = &encoding->inputs[encoding->input_names.count];
    const px_span name = columns->rows->name;
    if (!px_add_model_name(columns, name, &encoding->input_names, error) ||
        !px_take_count(columns, encoding->table_width, &input->position, error))
        return false;
    if (input->position-- == 0)
        return px_malformed(columns, error, "positions count from 1");
    for (; is_next(categories, name); categories->rows++, categories->count--)
        if (!px_add_model_name(categories, categories->rows->value, &input->categories, error))
            return false;
    if (encoding->missing != PX_MISSING_IMPUTED || input->categories.count > 0)
        return true;
    return is_next(fills, name)
               ? px_take_numbers(fills, &input->fill, 1, error)
               : px_malformed(fills, error, "\"%s\" is missing", px_excerpt_of(name).text);
}

static bool get_inputs(const px_model_file *file, const px_section *data, px_encoding *encoding,
                       px_error *error)
{
    px_section columns = px_model_section(file, "column"), fills = px_model_section(file, "fill");
    px_section categories = px_model_section(file, "category");
    size_t features = 0;
    if (columns.count == 0) {
        size_t first_index;
        if (!px_get_count(data, "first_index", 1, &first_index, error))
            return false;
        encoding->zero_based = first_index == 0;
        return encoding->feature_count - 1 + first_index <= PX_LARGEST_SPARSE_INDEX ||
               px_malformed(data, error, "there are more features than a sparse file can have");
    }
    encoding->inputs = px_allocate(columns.count * sizeof *encoding->inputs, error);
    if (!encoding->inputs ||
        !px_get_count(data, "columns", PX_MOST_COLUMNS, &encoding->table_width, error))
        return false;
    for (size_t i = 0; columns.count > 0; i++) {
        if (!get_input(&columns, &categories, &fills, encoding, error))
            return false;
        features += px_input_width(&encoding->inputs[i]);
    }
    return (features == encoding->feature_count && categories.count == 0) ||
           px_malformed(&columns, error, "they and the categories do not make up the features");
}

static bool get_scaling(const px_model_file *file, px_scaling *scaling, size_t count,
                        px_error *error)
{
    px_section section = px_model_section(file, "scaling");
    if (scaling->method == PX_SCALE_NONE)
        return true;
    if (count > px_section_room(&section))
        return px_malformed(&section, error, "there are too few numbers");
    scaling->offsets = px_allocate(count * sizeof(double), error);
    scaling->divisors = px_allocate(count * sizeof(double), error);
    if (!scaling->offsets || !scaling->divisors || !px_expect_row(&section, "offset", error) ||
        !px_take_numbers(&section, scaling->offsets, count, error) ||
        !px_expect_row(&section, "divisor", error) ||
        !px_take_numbers(&section, scaling->divisors, count, error))
        return false;
    for (size_t j = 0; j < count; j++)
        if (scaling->divisors[j] <= 0)
            return px_malformed(&section, error, "a divisor is not above 0");
    return true;
}

bool px_get_encoding(const px_model_file *file, px_encoding *encoding, px_error *error)
{
    const px_section data = px_model_section(file, "data");
    int task, missing, scale;
    if (!px_get_choice(&data, "task", task_words, &task, error) ||
        !px_get_choice(&data, "missing", px_missing_words, &missing, error) ||
        !px_get_choice(&data, "scale", px_scale_words, &scale, error) ||
        !px_get_count(&data, "features", INT32_MAX, &encoding->feature_count, error))
        return false;
    if (encoding->feature_count == 0)
        return px_malformed(&data, error, "there is no feature");
    encoding->task = (px_task)task;
    encoding->missing = (px_missing)missing;
    encoding->scaling.method = (px_scale)scale;
    if (!get_inputs(file, &data, encoding, error) ||
        !get_scaling(file, &encoding->scaling, encoding->feature_count, error) ||
        !get_names(file, "target", &encoding->targets, error) ||
        !get_names(file, "class", &encoding->classes, error))
        return false;
    const size_t targets = encoding->targets.count, classes = encoding->classes.count;
    return (task == PX_CLASSIFY ? targets == 1 && classes >= 2
                                : (targets > 0 || task == PX_NO_TASK) && classes == 0) ||
           px_malformed(&data, error, "the task does not go with the targets and the classes");
}
