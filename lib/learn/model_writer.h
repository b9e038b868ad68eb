/* Writes the rows of a model. The rows of one part must follow each other. */
#ifndef PX_LEARN_MODEL_WRITER_H
#define PX_LEARN_MODEL_WRITER_H

#include "base/output.h"
#include "learn/data/data.h"
#include "learn/model_format.h"

/*
 * Set `output` in a zeroed one. It remembers its first failure, which px_model_end() reports, and
 * a number that is not finite is one.
 */
typedef struct {
    px_output *output;
    px_text text, cells;
    px_checksum checksum;
    px_error error;
} px_model_writer;

void px_model_begin(px_model_writer *writer, const char *kind);

/* A part is a plain word. Names and texts may hold any bytes. */
void px_put_text(px_model_writer *writer, const char *part, const char *name, const char *text);
void px_put_number(px_model_writer *writer, const char *part, const char *name, double number);

/* In several rows if there are many. */
void px_put_numbers(px_model_writer *writer, const char *part, const char *name,
                    const double *numbers, size_t count);

/* The same for floats, each as short as a float can be. */
void px_put_floats(px_model_writer *writer, const char *part, const char *name,
                   const float *numbers, size_t count);

/* A whole part: the shape and the storage, and then each row under its number. */
void px_put_data(px_model_writer *writer, const char *part, const px_data *data);

PX_MUST_USE bool px_model_end(px_model_writer *writer, px_error *error);

void px_model_writer_free(px_model_writer *writer);

#endif
