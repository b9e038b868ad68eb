/* What the files of this folder share. */
#ifndef PX_LEARN_GLM_STORE_STORE_H
#define PX_LEARN_GLM_STORE_STORE_H

#include "learn/glm/glm.h"
#include "learn/glm/store/learner.h"

/* As given. A setting that has no text or is 0 takes its default. */
typedef struct {
    const char *lambda_text;
    px_glm_settings given;
} px_glm_options;

typedef struct {
    px_glm glm;
    /* Of a model that has been fitted, not read. */
    px_glm_settings settings;
    px_glm_report report;
    size_t rows;
} px_glm_body;

const px_option *px_glm_option_table(void *settings, px_arena *arena);
bool px_glm_settle(void *settings, px_training *training, px_error *error);
PX_MUST_USE bool px_glm_choose(px_glm_settings *settings, const px_glm_options *options,
                               const px_dataset *dataset, px_error *error);

/* Tells whatever makes the fit less than a unique minimum. */
void px_glm_warn(const px_glm_body *body, const px_encoding *encoding, bool is_one_of_several,
                 const px_monitor *monitor);

void px_glm_write_options(const px_model *model, px_model_writer *writer);
void px_glm_write(const px_model *model, px_model_writer *writer);
bool px_glm_read(px_model *model, const px_model_file *file, px_error *error);

void *px_glm_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error);
bool px_glm_apply(void *started, const px_data *data, px_matrix *results, px_error *error);
void px_glm_stop(void *started);

#endif
