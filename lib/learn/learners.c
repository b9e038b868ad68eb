/* The table of all learners. It stands apart, so that a trainer links its own and no other. */
#include "learn/encoding_rows.h"
#include "learn/forest/learner.h"
#include "learn/glm/store/learner.h"
#include "learn/kmeans/learner.h"
#include "learn/knn/learner.h"
#include "learn/mlp/store/learner.h"
#include "learn/model.h"
#include "learn/pca/learner.h"
#include "learn/svm/store/learner.h"
#include "learn/umap/learner.h"

static const px_learner *const learners[] = {
    &px_svm_learner,    &px_mlp_learner, &px_glm_learner,    &px_pca_learner,
    &px_kmeans_learner, &px_knn_learner, &px_forest_learner, &px_umap_learner};

bool px_model_load(px_model *model, const char *path, px_cluster *cluster, px_error *error)
{
    PX_AUTO(px_model_file) file = {0};
    if (!px_model_file_read(&file, path, cluster, error))
        return false;
    if (file.is_libsvm)
        return px_model_start(model, &px_svm_learner, error) &&
               px_libsvm_read(model, file.name, px_text_span(&file.text), error);

    const px_span kind = px_model_file_kind(&file);
    for (size_t i = 0; i < PX_LENGTH(learners); i++)
        if (px_span_is(kind, learners[i]->kind))
            return px_model_start(model, learners[i], error) &&
                   px_get_encoding(&file, &model->encoding, error) &&
                   learners[i]->read(model, &file, error);
    return px_fail(error, "%s: this version knows no models of the kind \"%s\"; upgrade Pessimax",
                   file.name, px_excerpt_of(kind).text);
}

const px_learner *px_learner_at(size_t index)
{
    return index < PX_LENGTH(learners) ? learners[index] : NULL;
}
