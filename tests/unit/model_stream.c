/* Models read back exactly, and no content can harm their reader. */
#include "unit.h"

#include "learn/encoding_rows.h"
#include "learn/model.h"
#include "table/reader.h"

#include <float.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in memory, which has a path all the same. */
typedef struct {
    int descriptor;
    char path[32];
    px_output output;
} scratch_file;

static void open_scratch(scratch_file *file)
{
    file->descriptor = memfd_create("model", MFD_CLOEXEC);
    EXPECT(file->descriptor >= 0, "no file in memory");
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    EXPECT(px_output_open(&file->output, file->path, &failure), "%s", failure.message);
}

static void scratch_file_free(scratch_file *file)
{
    px_output_free(&file->output);
    close(file->descriptor);
}

static double draw_value(px_random *random, px_storage storage)
{
    static const double extremes[] = {-0.0, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN, 1e15, 0x1p53, 0.1};
    const uint64_t bits = px_random_bits(random);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (storage == PX_BYTES || bits % 5 == 0)
        return (uint8_t)(bits >> 8) >> (bits >> 16) % 9;
    if (storage == PX_FLOATS)
        return ldexpf((float)(int32_t)bits, (int)((bits >> 32) % 200) - 150);
    return bits % 5 == 1 || !isfinite(value) ? extremes[(bits >> 8) % PX_LENGTH(extremes)] : value;
}

static void draw_data(px_random *random, px_data *data, size_t rows)
{
    PX_AUTO(px_arena) arena = {0};
    uint32_t *indices = PX_NEW(&arena, uint32_t, data->columns);
    double *values = PX_NEW(&arena, double, data->columns);
    MUST(px_arena_check(&arena, &failure));
    if (data->storage != PX_SPARSE) {
        MUST(px_data_resize(data, rows, &failure));
        for (size_t i = 0; i < rows * data->columns; i++)
            px_store(data->values, data->storage, i, draw_value(random, data->storage));
    }
    while (data->rows < rows) {
        const uint64_t density = px_random_bits(random) % 4;
        size_t count = 0;
        for (uint32_t j = 0; j < data->columns; j++) {
            indices[count] = j;
            values[count] = draw_value(random, PX_SPARSE);
            count += values[count] != 0 && px_random_bits(random) % 3 < density;
        }
        MUST(px_data_append_entries(data, (px_entries){indices, values, count}, &failure));
    }
}

static void expect_same_data(const px_data *a, const px_data *b)
{
    EXPECT(a->rows == b->rows && a->columns == b->columns && a->storage == b->storage, "shape");
    if (a->rows == 0)
        return;
    const size_t count = a->starts ? a->starts[a->rows] : a->rows * a->columns;
    EXPECT(!a->starts || (memcmp(a->starts, b->starts, (a->rows + 1) * sizeof *a->starts) == 0 &&
                          memcmp(a->indices, b->indices, count * sizeof *a->indices) == 0),
           "indices");
    EXPECT(memcmp(a->values, b->values, count * px_storage_size(a->storage)) == 0, "values");
}

static void write_and_read(const px_data *data, int threads, px_model_file *file)
{
    PX_AUTO(scratch_file) scratch = {0};
    open_scratch(&scratch);
    PX_AUTO(px_model_writer) writer = {.output = &scratch.output};
    PX_AUTO(px_data) copy = {0};
    omp_set_num_threads(threads);
    px_model_begin(&writer, "test");
    px_put_data(&writer, "matrix", data);
    MUST(px_model_end(&writer, &failure));
    omp_set_num_threads(4 - threads);
    MUST(px_model_file_read(file, scratch.path, NULL, &failure));
    MUST(px_get_data(file, "matrix", &copy, &failure));
    expect_same_data(data, &copy);
}

START_TEST(matrices_read_back_bit_for_bit_on_any_threads)
{
    static const size_t shapes[][2] = {{0, 3},   {1, 1},    {7, 899},  {7, 900},
                                       {7, 901}, {3, 5000}, {3000, 2}, {400, 784}};
    const int threads = omp_get_max_threads();
    px_random random = px_random_stream(1, (uint64_t)_i);
    for (size_t i = 0; i < PX_LENGTH(shapes); i++) {
        PX_AUTO(px_data) data = {.columns = shapes[i][1], .storage = (px_storage)_i};
        PX_AUTO(px_model_file) one = {0};
        PX_AUTO(px_model_file) three = {0};
        draw_data(&random, &data, shapes[i][0]);
        write_and_read(&data, 1, &one);
        write_and_read(&data, 3, &three);
        EXPECT(px_span_equal(px_text_span(&one.text), px_text_span(&three.text)), "shape %zu", i);
    }
    omp_set_num_threads(threads);
}
END_TEST

static void draw_names(px_random *random, px_names *names, size_t count)
{
    static const char awkward[] = " \t\r\n,;\"\\#x41\x7f\xc3\xa9\xef\xbb\xbf";
    for (size_t number; names->count < count;) {
        char name[12];
        const size_t length = px_random_bits(random) % sizeof name;
        for (size_t i = 0; i < length; i++) {
            const uint64_t bits = px_random_bits(random);
            name[i] = (char)(bits % 4 > 0 ? awkward[(bits >> 8) % strlen(awkward)]
                                          : (char)(1 + (bits >> 8) % UINT8_MAX));
        }
        EXPECT(px_names_add(names, (px_span){name, length}, &number, &failure), "no memory");
    }
}

static bool same_names(const px_names *a, const px_names *b)
{
    return px_span_equal(px_text_span(&a->bytes), px_text_span(&b->bytes));
}

static size_t count_table_rows(const char *path)
{
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&path, 1, &(px_reader_options){0}, &failure);
    MUST(reader);
    ck_assert_uint_eq(px_reader_header(reader)->count, 3);
    for (px_rows rows = {.count = 1}; rows.count > 0;)
        MUST(px_reader_next(reader, &rows, &failure));
    return px_reader_row_count(reader);
}

START_TEST(any_bytes_in_names_survive_and_leave_a_table)
{
    enum { INPUTS = 300 };
    px_random random = {2};
    PX_AUTO(px_encoding) encoding = {.inputs = px_allocate(INPUTS * sizeof(px_input), &failure),
                                     .table_width = INPUTS,
                                     .missing = PX_MISSING_IMPUTED,
                                     .task = PX_CLASSIFY};
    MUST(encoding.inputs);
    draw_names(&random, &encoding.input_names, INPUTS);
    draw_names(&random, &encoding.targets, 1);
    draw_names(&random, &encoding.classes, 1000);
    for (size_t i = 0; i < INPUTS; i++) {
        encoding.inputs[i].position = INPUTS - 1 - i;
        encoding.inputs[i].fill = i % 4 == 0 ? draw_value(&random, PX_DOUBLES) : 0;
        draw_names(&random, &encoding.inputs[i].categories, i % 4);
        encoding.feature_count += px_max(1, i % 4);
    }

    PX_AUTO(scratch_file) scratch = {0};
    open_scratch(&scratch);
    PX_AUTO(px_model_writer) writer = {.output = &scratch.output};
    PX_AUTO(px_model_file) file = {0};
    PX_AUTO(px_encoding) copy = {0};
    px_model_begin(&writer, "test");
    px_put_encoding(&writer, &encoding);
    MUST(px_model_end(&writer, &failure));
    MUST(px_model_file_read(&file, scratch.path, NULL, &failure));
    MUST(px_get_encoding(&file, &copy, &failure));
    ck_assert(same_names(&encoding.input_names, &copy.input_names));
    ck_assert(same_names(&encoding.targets, &copy.targets));
    ck_assert(same_names(&encoding.classes, &copy.classes));
    for (size_t i = 0; i < INPUTS; i++)
        EXPECT(same_names(&encoding.inputs[i].categories, &copy.inputs[i].categories) &&
                   encoding.inputs[i].position == copy.inputs[i].position &&
                   encoding.inputs[i].fill == copy.inputs[i].fill,
               "input %zu", i);
    ck_assert_uint_eq(count_table_rows(scratch.path), file.row_count + 1);
}
END_TEST

START_TEST(a_number_that_is_not_finite_is_never_written)
{
    PX_AUTO(scratch_file) scratch = {0};
    open_scratch(&scratch);
    PX_AUTO(px_model_writer) writer = {.output = &scratch.output};
    px_model_begin(&writer, "test");
    px_put_numbers(&writer, "weight", "w", (double[]){1, _i == 0 ? NAN : -INFINITY}, 2);
    ck_assert(!px_model_end(&writer, &failure));
    ck_assert_ptr_nonnull(strstr(failure.message, "\"weight,w\" has overflowed"));
    ck_assert(!scratch.output.started);
}
END_TEST

static const char *const sound_models[] = {
    "model,kind,svm\nmodel,format,1\noption,type,c_svc\noption,kernel,poly\noption,gamma,1\n"
    "option,degree,2\noption,coef0,1\ndata,task,classify\ndata,missing,impute\ndata,scale,range\n"
    "data,features,3\ndata,columns,3\ncolumn,x,1\ncolumn,t,2\ncategory,t,u\ncategory,t,v\n"
    "fill,x,2\nscaling,offset,0 0 0\nscaling,divisor,2 1 1\ntarget,1,y\nclass,1,a\nclass,2,b\n"
    "class,3,c\nrho,,1\nrho,,2\nrho,,3\nsigmoid,,1 2\nsigmoid,,1 2\nsigmoid,,1 2\nsupport,a,1\n"
    "support,b,1\nsupport,c,1\nmachine,rows,3\nmachine,columns,3\nmachine,storage,sparse\n"
    "machine,1,1:1 2:-1\nmachine,2,1:1 3:-1\nmachine,3,2:1\nmachine,3,3:-1\nvector,rows,3\n"
    "vector,columns,3\nvector,storage,bytes\nvector,1,1 0 1\nvector,2,20 1\nvector,2,0\n"
    "vector,3,255 0 1\n",
    "model,kind,svm\nmodel,format,1\noption,type,nu_svr\noption,kernel,rbf\noption,gamma,1\n"
    "data,task,regress\ndata,missing,error\ndata,scale,none\ndata,features,3\ndata,first_index,1\n"
    "target,1,y\nrho,,1\nmachine,rows,1\nmachine,columns,2\nmachine,storage,sparse\n"
    "machine,1,1:1 2:-1\nvector,rows,2\nvector,columns,3\nvector,storage,sparse\n"
    "vector,1,1:2 3:1\nvector,2,\n",
    "svm_type c_svc\nkernel_type sigmoid\ngamma 1\ncoef0 0\nnr_class 3\ntotal_sv 3\nrho 1 2 3\n"
    "label 1 2 3\nprobA 1 2 3\nprobB 1 2 3\nnr_sv 1 1 1\nSV\n1 1 1:2 3:1\n-1 1 2:1\n-1 -1\n",
    "svm_type one_class\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 1\n"
    "prob_density_marks 0 1 2 3 4 5 6 7 8 9\nSV\n1 0:2 3:1\n0.5 2:1\n"};

/* Drops or doubles a line, or puts another word in the place of one. */
static void mutate(px_random *random, px_text *text)
{
    static const char *const words[] = {"",
                                        "0",
                                        "1",
                                        "2",
                                        "3",
                                        "4",
                                        "-1",
                                        "256",
                                        "70000",
                                        "1e308",
                                        "1e999",
                                        "nan",
                                        "1 1",
                                        "1:1",
                                        "0.5",
                                        "\\",
                                        "\\x00",
                                        "bytes",
                                        "floats",
                                        "sparse",
                                        "linear",
                                        "one_class",
                                        "c_svc",
                                        "regress",
                                        "none",
                                        "rows",
                                        "vector",
                                        "4294967296",
                                        "99999999999999999999"};
    const uint64_t kind = px_random_bits(random) % 8;
    const char *separators = kind < 2 ? "\n" : "\n, :";
    size_t start = px_random_bits(random) % text->length, end = start;
    while (start > 0 && !strchr(separators, text->bytes[start - 1]))
        start--;
    while (!strchr(separators, text->bytes[end]))
        end++;
    PX_AUTO(px_text) old = *text;
    *text = (px_text){0};
    px_text_add(text, (px_span){old.bytes, kind == 1 ? end + 1 : start});
    if (kind >= 2)
        px_text_put(text, words[px_random_bits(random) % PX_LENGTH(words)]);
    px_text_add(text, px_span_after(px_text_span(&old), kind == 1 ? start : end));
}

/* Writes LIBSVM's models as they are, and ours with a header and a right checksum. */
static void seal(px_span rows, bool ours, px_output *output)
{
    PX_AUTO(px_text) text = {0};
    px_checksum checksum = {0};
    px_text_put(&text, ours ? "part,name,value\n" : "");
    px_text_add(&text, rows);
    while (rows.length > 0) {
        px_span line = px_span_take_line(&rows);
        px_model_row row;
        if (px_span_split(&line, ',', &row.part) && px_span_split(&line, ',', &row.name) &&
            px_span_split(&line, ',', &row.value)) {
            row.value = px_span_trim(row.value);
            px_checksum_add(&checksum, &row);
        }
    }
    if (ours)
        px_text_format(&text, "end,checksum,%016" PRIx64 "\n", checksum.sum);
    EXPECT(px_output_write(output, px_text_span(&text), &failure), "%s", failure.message);
}

static void apply_to_a_row(const px_model *model, px_compute *compute)
{
    const px_learner *learner = model->learner;
    PX_AUTO(px_header) refused = {0};
    PX_AUTO(px_header) columns = {0};
    PX_AUTO(px_data) data = {.columns = model->encoding.feature_count, .storage = PX_SPARSE};
    PX_AUTO(px_matrix) results = {0};
    px_wishes wishes = {.probabilities = true, .decisions = true};
    wishes.probabilities = learner->name_results(model, wishes, &refused, &failure);
    void *started = learner->start(model, wishes, 1, compute, &failure);
    EXPECT(started && learner->name_results(model, wishes, &columns, &failure) &&
               px_data_append_entries(&data, (px_entries){(uint32_t[]){0}, (double[]){1}, 1},
                                      &failure) &&
               learner->apply(started, &data, &results, &failure),
           "%s", failure.message);
    learner->stop(started);
    const double first = results.values[0];
    EXPECT(results.columns == columns.count, "%zu results", results.columns);
    EXPECT(model->encoding.task != PX_CLASSIFY || isnan(first) ||
               (first >= 0 && first < (double)model->encoding.classes.count),
           "class %g", first);
}

/* The sanitizers judge much of this. */
START_TEST(any_content_is_refused_or_can_be_applied)
{
    enum { TRIALS = 2000 };
    px_compute compute = {.choice = PX_DEVICE_CPU, .simd = px_best_simd()};
    px_random random = px_random_stream(3, (uint64_t)_i);
    size_t accepted = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        PX_AUTO(px_text) text = {0};
        PX_AUTO(px_model) model = {0};
        PX_AUTO(scratch_file) scratch = {0};
        open_scratch(&scratch);
        px_text_put(&text, sound_models[_i]);
        for (size_t i = 0; trial > 0 && i <= trial % 3; i++)
            mutate(&random, &text);
        seal(px_text_span(&text), sound_models[_i][0] == 'm', &scratch.output);
        if (px_model_load(&model, scratch.path, NULL, &failure)) {
            apply_to_a_row(&model, &compute);
            accepted++;
        } else {
            EXPECT(trial > 0 && px_span_starts(px_span_of(failure.message), scratch.path), "%s",
                   failure.message);
        }
    }
    ck_assert(accepted > TRIALS / 100 && accepted < TRIALS / 2);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, matrices_read_back_bit_for_bit_on_any_threads, 0, PX_SPARSE + 1);
    tcase_add_test(plain, any_bytes_in_names_survive_and_leave_a_table);
    tcase_add_loop_test(plain, a_number_that_is_not_finite_is_never_written, 0, 2);
    tcase_add_loop_test(plain, any_content_is_refused_or_can_be_applied, 0,
                        PX_LENGTH(sound_models));
}
