/* What the files behind px_mlp_learner share. learn/learner.h says what its functions do. */
#ifndef PX_LEARN_MLP_STORE_STORE_H
#define PX_LEARN_MLP_STORE_STORE_H

#include "learn/mlp/method/fit.h"
#include "learn/mlp/store/learner.h"

enum {
    PX_MOST_UNITS = 100000, /* in a hidden layer */
    PX_MOST_MEMBERS = 10000,
    PX_MOST_AIMS = 100
};

/*
 * A scaled value beyond this is not learned from, and gets no answer. Sums of such values might
 * overflow a float, which an activation would turn into a number that looks like any other.
 */
static const double PX_FARTHEST_INPUT = 1e15;

/* As they were typed: 0, NULL or PX_BY_DEFAULT stands for an option that was not given. */
typedef struct {
    int activation, method;
    uint64_t epochs, batch, population, generations;
    double rate;
    const char *hidden, *criteria, *decay_text, *validation_text;
    const char *scenario, *perturb_path, *history_path, *front_path;
    double decay, validation; /* the numbers in those texts */
} px_mlp_options;

typedef struct {
    px_mlp_settings settings; /* of a model that was read, only the topology */
    px_mlp_front front;       /* and only the networks, and the targets' units */
    size_t widths[PX_MOST_LAYERS + 1];

    /* Only where it has just been fitted. */
    px_aim aims[PX_MOST_AIMS];
    px_header aim_columns;
    const px_mlp_options *options;
    size_t rows, scenarios;
} px_mlp_body;

/* By px_activation and px_mlp_method. They end with NULL. */
extern const char *const px_activation_words[], *const px_mlp_method_words[];

/* aims.c */
/*
 * Reads a list of criteria into room for PX_MOST_AIMS. Without an encoding it stops at the first
 * that names a class or a target, since only the data shows where that name ends.
 */
PX_MUST_USE bool px_parse_aims(const char *list, const px_encoding *encoding, px_aim *aims,
                               size_t *count, px_error *error);
/* Warns of a class or a target that no criterion cares about. */
void px_warn_of_neglect(const px_aim *aims, size_t count, const px_encoding *encoding,
                        const px_monitor *monitor);

/* options.c */
const px_option *px_mlp_option_table(void *settings, px_arena *arena);
PX_MUST_USE bool px_mlp_settle(void *settings, px_training *training, px_error *error);
/* Completes the options with what the data shows, and refuses those that do not suit it. */
PX_MUST_USE bool px_mlp_choose(px_mlp_body *body, const px_mlp_options *options,
                               const px_encoding *encoding, const px_monitor *monitor,
                               px_error *error);
/* Gives the body the layers of a text such as "64x64", between the features and the outputs. */
PX_MUST_USE bool px_mlp_lay_out(px_mlp_body *body, px_span hidden, const px_encoding *encoding,
                                px_error *error);

/* reach.c */
/* Refuses numbers that are too large for a network, and warns of large ones. `set` may be NULL. */
PX_MUST_USE bool px_mlp_check_reach(const px_dataset *dataset, const px_perturbations *set,
                                    const px_monitor *monitor, px_error *error);

/* rows.c */
void px_mlp_write_options(const px_model *model, px_model_writer *writer);
void px_mlp_write(const px_model *model, px_model_writer *writer);
PX_MUST_USE bool px_mlp_read(px_model *model, const px_model_file *file, px_error *error);

/* exports.c */
px_exporter px_mlp_write_front, px_mlp_write_history;

/* results.c */
void *px_mlp_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
PX_MUST_USE bool px_mlp_apply(void *started, const px_data *data, px_matrix *results,
                              px_error *error);
void px_mlp_stop(void *started);

#endif
