/* What the files behind px_svm_learner share. learn/learner.h says what its functions do. */
#ifndef PX_LEARN_SVM_STORE_STORE_H
#define PX_LEARN_SVM_STORE_STORE_H

#include "learn/svm/fit.h"
#include "learn/svm/store/learner.h"

/* As they were typed: 0 or NULL stands for an option that was not given. */
typedef struct {
    int kernel, solver;
    double cost, gamma, nu, tolerance, cache;
    uint64_t degree, iterations;
    const char *coef0_text, *tube_text, *libsvm_path;
    double coef0, tube; /* the numbers in those texts */
    bool one_class, probability;
} px_svm_options;

enum { PX_MOST_DEGREE = INT32_MAX, PX_DENSITY_MARKS = 10 };

typedef struct {
    px_svm svm;

    /* Only where it has just been fitted. */
    px_svm_settings settings;
    px_svm_report report;
    size_t rows;

    /* Only where it was read: a sparse row for each machine, which points into it. */
    px_data weights;

    /* Only from LIBSVM, for one class: the decision values that part the probabilities. */
    bool has_marks;
    double marks[PX_DENSITY_MARKS];
} px_svm_body;

/* By px_kernel_shape, px_svm_type and px_svm_solver. They end with NULL. */
extern const char *const px_kernel_words[], *const px_svm_type_words[], *const px_solver_words[];
extern const char *const px_libsvm_kernel_words[];

static inline bool px_kernel_has_gamma(px_kernel_shape shape)
{
    return shape != PX_LINEAR;
}

static inline bool px_kernel_has_coef0(px_kernel_shape shape)
{
    return shape == PX_POLYNOMIAL || shape == PX_SIGMOID;
}

static inline bool px_svm_has_cost(px_svm_type type)
{
    return type != PX_NU_SVC && type != PX_ONE_CLASS;
}

static inline px_task px_svm_task(px_svm_type type)
{
    return px_svm_classifies(type) ? PX_CLASSIFY : type == PX_ONE_CLASS ? PX_NO_TASK : PX_REGRESS;
}

/* The classes of a machine. Start with {0, 1}. */
typedef struct {
    size_t first, second;
} px_class_pair;

static inline px_class_pair px_next_pair(px_class_pair pair, size_t classes)
{
    return pair.second + 1 < classes ? (px_class_pair){pair.first, pair.second + 1}
                                     : (px_class_pair){pair.first + 1, pair.first + 2};
}

/* Where each class's vectors start, and the last one's end; or NULL if the arena has failed. */
size_t *px_class_starts(const px_svm *svm, px_arena *arena);

/* Makes a machine of each row of the weights. */
PX_MUST_USE bool px_svm_point_machines(px_svm_body *body, px_error *error);

/* options.c */
const px_option *px_svm_option_table(void *settings, px_arena *arena);
PX_MUST_USE bool px_svm_settle(void *settings, px_training *training, px_error *error);
/* Completes the options with what the data shows, and refuses those that do not suit it. */
PX_MUST_USE bool px_svm_choose(px_svm_settings *settings, const px_svm_options *options,
                               const px_encoding *encoding, px_error *error);

/* rows.c */
void px_svm_write_options(const px_model *model, px_model_writer *writer);
void px_svm_write(const px_model *model, px_model_writer *writer);
PX_MUST_USE bool px_svm_read(px_model *model, const px_model_file *file, px_error *error);

/* results.c */
PX_MUST_USE bool px_svm_name_results(const px_model *model, px_wishes wishes, px_header *columns,
                                     px_error *error);
void *px_svm_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
PX_MUST_USE bool px_svm_apply(void *started, const px_data *data, px_matrix *results,
                              px_error *error);
void px_svm_stop(void *started);

/* libsvm_write.c */
PX_MUST_USE bool px_libsvm_write(const px_model *model, px_output *output,
                                 const px_monitor *monitor, px_error *error);
/* LIBSVM numbers features by their place, and readers match a column fN by its number. */
PX_MUST_USE bool px_libsvm_check_names(const px_encoding *encoding, px_error *error);

#endif
