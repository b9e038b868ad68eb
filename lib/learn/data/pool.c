/* Makes one encoding of the shares that the ranks have read. */
#include "learn/data/intake.h"

#include "cluster/collective.h"
#include "cluster/parcel.h"

enum { OTHER_ATTRIBUTES = 4 }; /* beside the features */

/* Each attribute that is in use, and then NULL. Start `next` at 0. */
static px_attribute *next_attribute(px_intake *in, size_t *next)
{
    px_attribute *const others[OTHER_ATTRIBUTES] = {
        in->targets.columns->count > 0 ? &in->targets.labels : NULL,
        in->roles.scenario != PX_NONE ? &in->groups : NULL,
        in->roles.cohort != PX_NONE ? &in->cohorts : NULL,
        in->roles.suspect != PX_NONE ? &in->suspect : NULL,
    };
    while (*next < PX_LENGTH(others))
        if (others[(*next)++])
            return others[*next - 1];
    const size_t feature = (*next)++ - PX_LENGTH(others);
    return feature < in->features.count ? &in->features.attributes[feature] : NULL;
}

/* The same for those that may have names, which a feature of numbers has not. */
static px_attribute *next_with_names(px_intake *in, size_t *next)
{
    px_attribute *a = next_attribute(in, next);
    while (a && *next > OTHER_ATTRIBUTES && a->content != PX_WORDS)
        a = next_attribute(in, next);
    return a;
}

bool px_intake_is_settled(px_intake *intake)
{
    size_t next = 0;
    for (const px_attribute *a; (a = next_attribute(intake, &next));)
        if (a->content == PX_UNSEEN)
            return false;
    return true;
}

/* The names stay: those at the top of the table are the first of the whole anyway. */
void px_intake_drop_rows(px_intake *intake)
{
    size_t next = 0;
    for (px_attribute *a; (a = next_attribute(intake, &next));)
        px_attribute_drop_rows(a);
    intake->dataset->data.rows = intake->targets.outcomes.rows = intake->weights.rows = 0;
    intake->sieve.incomplete = intake->sieve.imputed = 0;
}

typedef struct {
    size_t rows, rows_read, columns, incomplete, imputed;
    size_t is_zero_based, regresses;
} summary;

static void pack(px_intake *in, px_text *parcel)
{
    const summary s = {.rows = in->dataset->data.rows,
                       .rows_read = in->rows_read,
                       .columns = in->dataset->data.columns,
                       .incomplete = in->sieve.incomplete,
                       .imputed = in->sieve.imputed,
                       .is_zero_based = in->dataset->encoding.zero_based,
                       .regresses = in->targets.task == PX_REGRESS};
    PX_PACK(parcel, &s, 1);
    for (size_t i = 0; i < in->class_weights.names.count; i++)
        PX_PACK(parcel, &in->class_weights.items[i].seen, 1);
    size_t next = 0;
    for (const px_attribute *a; (a = next_with_names(in, &next));)
        px_attribute_pack(a, parcel);
}

/* Takes in what another rank has found, which is `lower` than this one or not. */
static void add_summary(px_intake *in, summary s, bool lower)
{
    px_dataset *dataset = in->dataset;
    px_data *data = &dataset->data;
    data->other_rows += s.rows;
    data->first_row += lower ? s.rows : 0;
    data->columns = px_max(data->columns, s.columns);
    dataset->encoding.zero_based |= s.is_zero_based;
    in->rows_read += s.rows_read;
    in->sieve.incomplete += s.incomplete;
    in->sieve.imputed += s.imputed;
    if (s.regresses)
        in->targets.task = PX_REGRESS;
}

static bool unpack_summaries(px_intake *in, px_span *parcels, px_error *error)
{
    px_dataset *dataset = in->dataset;
    const size_t own = px_own_rank(dataset->data.cluster);
    size_t read_before = 0;
    for (size_t rank = 0; rank < px_rank_count(dataset->data.cluster); rank++) {
        summary s;
        if (!PX_UNPACK(&parcels[rank], &s, 1, error))
            return false;
        if (rank != own)
            add_summary(in, s, rank < own);
        read_before += rank < own ? s.rows_read : 0;
        for (size_t i = 0; i < in->class_weights.names.count; i++) {
            bool seen;
            if (!PX_UNPACK(&parcels[rank], &seen, 1, error))
                return false;
            in->class_weights.items[i].seen |= seen;
        }
    }
    for (size_t row = 0; dataset->origins && row < dataset->data.rows; row++)
        dataset->origins[row] += read_before;
    return true;
}

static bool merge(px_intake *in, px_span *parcels, px_error *error)
{
    const size_t ranks = px_rank_count(in->dataset->data.cluster);
    if (!unpack_summaries(in, parcels, error))
        return false;
    size_t next = 0;
    for (px_attribute *a; (a = next_with_names(in, &next));)
        if (!px_attribute_merge(a, parcels, ranks, error))
            return false;
    return true;
}

/* Few numbers on each rank may be too many for classes in all. */
static bool count_numbered_classes(px_intake *in, px_error *error)
{
    const px_attribute *labels = &in->targets.labels;
    if (in->targets.task == PX_NO_TASK && labels->content == PX_NUMBERS &&
        labels->names.count > PX_MOST_NUMBERED_CLASSES)
        in->targets.task = PX_REGRESS;
    return in->roles.suspect == PX_NONE || in->suspect.content != PX_NUMBERS ||
           in->suspect.names.count <= PX_MOST_NUMBERED_CLASSES ||
           px_refuse_suspect(in, in->header->file, error);
}

/* A share without rows has the other arrays from the top of the table. */
static bool furnish_empty_share(px_intake *in, px_error *error)
{
    px_data *data = &in->dataset->data;
    if (data->rows > 0 || !in->sparse)
        return true;
    if (!px_data_append_entries(data, (px_entries){0}, error))
        return false;
    data->rows = 0;
    return true;
}

bool px_intake_pool(px_intake *intake, px_cluster *cluster, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_text) parcel = {0};
    intake->dataset->data.cluster = cluster;
    pack(intake, &parcel);
    px_span *parcels = px_cluster_gather_texts(cluster, &parcel, &scratch, error);
    return parcels && merge(intake, parcels, error) && count_numbered_classes(intake, error) &&
           furnish_empty_share(intake, error) &&
           px_data_agree_on_storage(&intake->dataset->data, error);
}
