/* A model's file in memory, found to be whole and unchanged, and cut into its parts. */
#ifndef PX_LEARN_MODEL_FILE_H
#define PX_LEARN_MODEL_FILE_H

#include "base/names.h"
#include "cluster/cluster.h"
#include "learn/model_format.h"

typedef struct {
    const char *name; /* for messages */
    px_text text;
    bool is_libsvm; /* then there is nothing but the text */

    px_model_row *rows; /* from the kind up to the checksum, which is not among them */
    size_t row_count, row_capacity;
    px_names parts;
    size_t *part_starts, part_capacity; /* each part's first row */
} px_model_file;

/* Fills in a zeroed file. "-" is standard input. The path must outlive the file. */
PX_MUST_USE bool px_model_file_read(px_model_file *file, const char *path, px_cluster *cluster,
                                    px_error *error);

static inline px_span px_model_file_kind(const px_model_file *file)
{
    return file->rows[0].value;
}

/* The rows of one part that have not been taken yet. */
typedef struct {
    const char *file, *part;
    const px_model_row *rows;
    size_t count;
} px_section;

/* It has no rows if there is no such part. */
px_section px_model_section(const px_model_file *file, const char *part);

void px_model_file_free(px_model_file *file);

#endif
