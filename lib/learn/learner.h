/* A learner: all that the trainers and model-apply know of one kind of model. */
#ifndef PX_LEARN_LEARNER_H
#define PX_LEARN_LEARNER_H

#include "base/option.h"
#include "compute/compute.h"
#include "learn/data/dataset.h"
#include "learn/model_file.h"
#include "learn/model_writer.h"

typedef struct px_learner px_learner;

typedef struct {
    const px_learner *learner;
    px_encoding encoding;
    void *body;      /* the learner's own */
    bool is_foreign; /* another program wrote it, so its features have no names, nor a known end */
    size_t member_count; /* of one that was read: the predictors to choose from, if it has such */
} px_model;

/* A further file, which is made of the fitted model and shares its fate. */
typedef bool px_exporter(const px_model *model, px_output *output, const px_monitor *monitor,
                         px_error *error);
typedef struct {
    const char *path; /* NULL if it is not wanted */
    px_exporter *write;
} px_export;

enum { PX_MOST_EXPORTS = 2 };

/* What a training is to do, beyond the learner's own settings. */
typedef struct {
    px_data_choice data;
    const char *import_path; /* a further file that the learner is to read, or NULL */
    px_export exports[PX_MOST_EXPORTS];
    uint64_t seed;
    size_t rivals; /* other fits that run meanwhile, and share any allowance of memory */
} px_training;

/* What is wanted beside the predictions. */
typedef struct {
    bool probabilities, decisions;
    bool neighbors;  /* asked only of a learner that `finds_neighbors` */
    uint64_t member; /* from 1 to the model's count; or 0 for its favourite */
} px_wishes;

/* One of several fits to the same rows. */
typedef struct {
    const void *settings; /* settled */
    void *body;           /* zeroed at first; the caller frees it, whatever happens */
    px_error error;       /* its status stays PX_OK unless this fit fails */
} px_attempt;

typedef enum {
    PX_SPREADS_WORK,   /* every rank has all rows, and fit() divides the work as it likes */
    PX_SPREADS_ROWS,   /* each rank has a share of them */
    PX_SPREADS_NOTHING /* the first rank fits alone, without a cluster, and the others sleep */
} px_spreading;

struct px_learner {
    const char *kind;
    px_scale usual_scale;
    px_targets usual_targets; /* PX_NO_TARGET has no --task or --class-weight; see settle() */
    bool is_unweighted;       /* it has no --weight or --class-weight */
    bool is_native_only;      /* its trainer has no --device */
    bool finds_neighbors;
    bool can_stop_early; /* when the monitor asks for a stop, fit() ends with its best so far */
    /*
     * What its trainer does under --mpi, where only the first rank's model is used. Shared rows
     * are described in `dataset->data`; only its cluster tells that fit() has not been given all.
     */
    px_spreading spreading;
    size_t settings_size, body_size; /* both start zeroed */

    /* A table that stores into the settings, in the arena; or NULL if that has failed. */
    const px_option *(*options)(void *settings, px_arena *arena);
    /* Checks the options before any data is read, and adds what follows from them, such as
       another kind of `data.targets`. */
    bool (*settle)(void *settings, px_training *training, px_error *error);

    /* The data set is prepared. Warnings go to the monitor of `compute`. */
    bool (*fit)(void *body, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error);
    /*
     * Optional: fit() for each attempt, in any order, sharing what work it can. Each body must be
     * what fit() makes, to within the fit's tolerance. If it fails as a whole, fit() is then
     * tried for each.
     *
     * model-cv calls this, fit(), start() and apply() from several threads at once, each with a
     * `compute` and a px_thread_count() of its own. It applies bodies that were never written.
     */
    bool (*fit_several)(px_attempt *attempts, size_t count, const px_training *training,
                        const px_dataset *dataset, px_compute *compute, px_error *error);
    /* Optional: whether fit_several() can take these two settings together. */
    bool (*can_share)(const void *settings, const void *others);
    /* How many numbers a fitted model predicts by, without zeros that a sparse form would omit
       and without its encoding. Only a learner with targets needs it. */
    size_t (*size)(const px_model *model);
    /* Appends a few words on what has been fitted. */
    void (*describe)(const px_model *model, px_text *text);

    /* The rows that precede the encoding's, and those that follow. For fitted models only. */
    void (*write_options)(const px_model *model, px_model_writer *writer);
    void (*write)(const px_model *model, px_model_writer *writer);
    /* The encoding has been read. */
    bool (*read)(px_model *model, const px_model_file *file, px_error *error);

    /* Names the columns of the results, or refuses the wishes. A classifier's class comes first. */
    bool (*name_results)(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error);
    /* Makes what apply() needs, for about so many rows. The arguments outlive it. */
    void *(*start)(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
    /* A class is given by its number. A row whose arithmetic overflows is all NaN. */
    bool (*apply)(void *started, const px_data *data, px_matrix *results, px_error *error);
    void (*stop)(void *started);

    /* Frees what the body owns, however far it has been filled in. */
    void (*free)(void *body);
};

/* A copy of the table that lasts as long as the arena, for options(). */
const px_option *px_keep_options(const px_option *options, px_arena *arena);

/* An option that is silently ignored would let its user believe in a model that was not made. */
PX_MUST_USE static inline bool px_refuse_idle(bool idle, const char *option, const char *when,
                                              px_error *error)
{
    return !idle || px_fail_usage(error, "--%s has no effect %s", option, when);
}

/* For an option that may be 0, and so is kept as text to tell whether it was given. */
PX_MUST_USE bool px_read_nonnegative(const char *option, const char *text, double *number,
                                     px_error *error);

/* For the name_results() of a learner that does not classify, and says so in `reason`. */
PX_MUST_USE bool px_refuse_class_wishes(px_wishes wishes, const char *reason, px_error *error);

/* For name_results(): adds the column whose name is the two joined. */
PX_MUST_USE bool px_name_result(px_header *columns, const char *prefix, const char *name,
                                px_error *error);

/* The name_results() of predictions and probabilities. A model without a task has neither. */
PX_MUST_USE bool px_name_predictions(const px_model *model, px_wishes wishes, px_header *columns,
                                     px_error *error);

#endif
