/* What the files of this learner share. Its model is the training rows themselves. */
#ifndef PX_LEARN_KNN_KNN_H
#define PX_LEARN_KNN_KNN_H

#include "compute/nearest/nearest.h"
#include "learn/knn/learner.h"

enum { PX_KNN_MOST_NEIGHBORS = 10000 };

typedef struct {
    size_t neighbors;
    px_distance distance;
    bool by_distance; /* a neighbour counts as the inverse of its distance */

    px_data rows;
    /* For each row, or NULL. */
    double *targets; /* an outcome, or the number of a class from 1 */
    double *weights;
    double *numbers; /* its number in the training table from 1, if any row was left out */
    px_arena arena;
} px_knn;

/* rows.c */
void px_knn_write_options(const px_model *model, px_model_writer *writer);
void px_knn_write(const px_model *model, px_model_writer *writer);
bool px_knn_read(px_model *model, const px_model_file *file, px_error *error);

/* results.c */
bool px_knn_name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error);
void *px_knn_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
bool px_knn_apply(void *started, const px_data *data, px_matrix *results, px_error *error);
void px_knn_stop(void *started);

#endif
