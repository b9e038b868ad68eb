#include "learn/cv/pool.h"

#include "cluster/collective.h"
#include "cluster/parcel.h"

/* Marks and mishaps are each a list of numbered items, which ends with this number. */
static const size_t END = PX_NONE;

static void pack_marks(const px_matrix *marks, const bool *tried, px_text *parcel)
{
    for (size_t row = 0; row < marks->rows; row++) {
        if (tried[row]) {
            PX_PACK(parcel, &row, 1);
            PX_PACK(parcel, px_row(marks, row), marks->columns);
        }
    }
    PX_PACK(parcel, &END, 1);
}

static bool unpack_marks(px_span *rest, const px_matrix *marks, px_error *error)
{
    for (size_t row; PX_UNPACK(rest, &row, 1, error);) {
        if (row >= marks->rows)
            return true;
        if (!PX_UNPACK(rest, px_row(marks, row), marks->columns, error))
            return false;
    }
    return false;
}

static void pack_mishaps(const px_study *study, px_text *parcel)
{
    for (size_t setting = 0; setting < study->setting_count; setting++) {
        const px_mishap *mishap = &study->mishaps[setting];
        if (px_has_failed(study, setting)) {
            PX_PACK(parcel, &setting, 1);
            PX_PACK(parcel, &mishap->fold, 1);
            PX_PACK(parcel, &mishap->error.status, 1);
            px_pack_span(parcel, px_span_of(mishap->error.message));
        }
    }
    PX_PACK(parcel, &END, 1);
}

static bool unpack_mishaps(px_span *rest, const px_study *study, px_error *error)
{
    for (size_t setting, fold; PX_UNPACK(rest, &setting, 1, error);) {
        px_status status;
        px_span message;
        if (setting >= study->setting_count)
            return true;
        if (!PX_UNPACK(rest, &fold, 1, error) || !PX_UNPACK(rest, &status, 1, error) ||
            !px_unpack_span(rest, &message, error))
            return false;
        px_mishap *mishap = &study->mishaps[setting];
        if (fold < mishap->fold) {
            mishap->fold = fold;
            px_error_set(&mishap->error, status, "%.*s", (int)message.length, message.bytes);
        }
    }
    return false;
}

bool px_pool_trials(const px_study *study, const bool *tried, px_remarks *remarks, px_arena *arena,
                    px_error *error)
{
    px_cluster *cluster = study->compute->cluster;
    if (!cluster)
        return true;
    const bool is_first = px_is_first_rank(cluster);
    PX_AUTO(px_text) parcel = {0};
    pack_marks(&study->marks, tried, &parcel);
    pack_mishaps(study, &parcel);
    if (!is_first)
        px_remarks_pack(remarks, &parcel);
    const px_span *parcels = px_cluster_gather_texts(cluster, &parcel, arena, error);
    for (size_t rank = 0; parcels && rank < px_rank_count(cluster); rank++) {
        px_span rest = parcels[rank];
        if (!unpack_marks(&rest, &study->marks, error) || !unpack_mishaps(&rest, study, error) ||
            (is_first && !px_remarks_unpack(remarks, rest, error)))
            return false;
    }
    return parcels;
}
