#include "mcou/checkpoint.h"

#include "base/output.h"
#include "base/random.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SIGNATURE "pessimax-checkpoint "

enum { FORMAT = 1, LONGEST_LINE = 128, WORDS_PER_BLOCK = 4096 };

static uint64_t sum_word(uint64_t sum, uint64_t word)
{
    return px_random_bits(&(px_random){sum ^ word});
}

static uint64_t sum_line(uint64_t sum, const char *line)
{
    while (*line)
        sum = sum_word(sum, (unsigned char)*line++);
    return sum;
}

static bool write_line(px_output *output, const char *line, uint64_t *sum, px_error *error)
{
    *sum = sum_line(*sum, line);
    return px_output_write(output, px_span_of(line), error);
}

static bool write_section(px_output *output, const px_checkpoint_section *section, uint64_t *sum,
                          px_error *error)
{
    const px_matrix *matrix = section->matrix;
    const size_t count = matrix->rows * matrix->columns;
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "%s %zu %zu\n", section->name, matrix->rows, matrix->columns);
    if (!write_line(output, line, sum, error))
        return false;
    for (size_t first = 0; first < count; first += WORDS_PER_BLOCK) {
        uint64_t words[WORDS_PER_BLOCK];
        const size_t some = px_min(WORDS_PER_BLOCK, count - first);
        memcpy(words, matrix->values + first, some * sizeof *words);
        for (size_t i = 0; i < some; i++) {
            *sum = sum_word(*sum, words[i]);
            words[i] = htole64(words[i]);
        }
        if (!px_output_write(output, (px_span){(const char *)words, some * sizeof *words}, error))
            return false;
    }
    return true;
}

static void format_end(char line[LONGEST_LINE], uint64_t sum)
{
    snprintf(line, LONGEST_LINE, "end %016llx\n", (unsigned long long)sum);
}

bool px_checkpoint_save(const char *path, const px_checkpoint_section *sections, px_error *error)
{
    PX_AUTO(px_output) output = {0};
    char line[LONGEST_LINE];
    uint64_t sum = 0;
    snprintf(line, sizeof line, SIGNATURE "%d\n", FORMAT);
    if (!px_output_open(&output, path, error) || !write_line(&output, line, &sum, error))
        return false;
    for (; sections->name; sections++)
        if (!write_section(&output, sections, &sum, error))
            return false;
    format_end(line, sum);
    return write_line(&output, line, &sum, error) && px_output_close(&output, error) &&
           px_output_publish(&output, "", error);
}

typedef struct {
    const char *path;
    FILE *file;
    size_t size;
    uint64_t sum;
    char line[LONGEST_LINE];
    px_matrix ignored;
} loader;

static void loader_free(loader *l)
{
    if (l->file)
        fclose(l->file);
    px_matrix_free(&l->ignored);
}

static bool refuse_damaged(const loader *l, px_error *error)
{
    if (ferror(l->file))
        return px_fail(error, "%s: cannot read: %s", l->path, strerror(errno));
    return px_fail(error, "%s: the checkpoint is cut short or damaged; remove it to start again",
                   l->path);
}

static bool read_signature(loader *l, px_error *error)
{
    if (!fgets(l->line, sizeof l->line, l->file) || !px_span_starts(px_span_of(l->line), SIGNATURE))
        return px_fail(error, "%s: this is no checkpoint, and it is left alone; name another file",
                       l->path);
    const unsigned long format = strtoul(l->line + strlen(SIGNATURE), NULL, 10);
    l->sum = sum_line(0, l->line);
    return format <= FORMAT ||
           px_fail(error, "%s: the checkpoint has format %lu, from a later version; this reads %d",
                   l->path, format, FORMAT);
}

static bool read_section(loader *l, const px_checkpoint_section *sections, px_error *error)
{
    char *end = l->line + strcspn(l->line, " ");
    const px_span name = {l->line, (size_t)(end - l->line)};
    const size_t rows = strtoul(end, &end, 10), columns = strtoul(end, &end, 10);
    size_t count;
    if (*end != '\n' || __builtin_mul_overflow(rows, columns, &count) ||
        count > l->size / sizeof(double))
        return refuse_damaged(l, error);
    while (sections->name && !px_span_is(name, sections->name))
        sections++;
    px_matrix *matrix = sections->name ? sections->matrix : &l->ignored;
    if (!px_matrix_resize(matrix, rows, columns, error))
        return false;
    if (fread(matrix->values, sizeof(double), count, l->file) != count)
        return refuse_damaged(l, error);

    l->sum = sum_line(l->sum, l->line);
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, &matrix->values[i], sizeof word);
        word = le64toh(word);
        memcpy(&matrix->values[i], &word, sizeof word);
        l->sum = sum_word(l->sum, word);
    }
    return true;
}

bool px_checkpoint_load(const char *path, const px_checkpoint_section *sections, bool *found,
                        px_error *error)
{
    PX_AUTO(loader) l = {.path = path};
    struct stat status;
    *found = false;
    if (stat(path, &status) != 0)
        return errno == ENOENT || px_fail(error, "%s: cannot open: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return px_fail(error, "%s: a checkpoint must be a regular file", path);
    l.size = (size_t)status.st_size;
    if (l.size == 0)
        return true;
    l.file = fopen(path, "rbe");
    if (!l.file)
        return px_fail(error, "%s: cannot open: %s", path, strerror(errno));
    if (!read_signature(&l, error))
        return false;

    *found = true;
    for (char end[LONGEST_LINE]; fgets(l.line, sizeof l.line, l.file);) {
        format_end(end, l.sum);
        if (strcmp(l.line, end) == 0 && getc(l.file) == EOF)
            return true;
        if (!read_section(&l, sections, error))
            return false;
    }
    return refuse_damaged(&l, error);
}
