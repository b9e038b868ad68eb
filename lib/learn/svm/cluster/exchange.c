#include "learn/svm/cluster/exchange.h"

#include "cluster/collective.h"
#include "cluster/parcel.h"

static void pack_assignment(px_text *parcel, const px_assignment *assignment)
{
    const px_machine *machine = &assignment->machine;
    PX_PACK(parcel, assignment, 1);
    PX_PACK(parcel, machine->vectors, machine->count);
    PX_PACK(parcel, machine->coefficients, machine->count);
}

static bool unpack_assignment(px_span *rest, px_assignment *assignment, px_arena *arena,
                              px_error *error)
{
    px_machine *machine = &assignment->machine;
    if (!PX_UNPACK(rest, assignment, 1, error))
        return false;
    machine->vectors = PX_NEW(arena, uint32_t, machine->count);
    machine->coefficients = PX_NEW(arena, double, machine->count);
    return px_arena_check(arena, error) &&
           PX_UNPACK(rest, machine->vectors, machine->count, error) &&
           PX_UNPACK(rest, machine->coefficients, machine->count, error);
}

/* The place of the failure, and its reason; or PX_NONE, and each place with its assignments. */
static void pack(px_text *parcel, const px_docket *docket, size_t orders, size_t stride)
{
    PX_PACK(parcel, &docket->failure, 1);
    if (docket->failure != PX_NONE) {
        PX_PACK(parcel, &docket->reason, 1);
        return;
    }
    for (size_t place = 0; place < docket->count; place++) {
        if (!docket->is_own[place])
            continue;
        PX_PACK(parcel, &place, 1);
        for (size_t i = 0; i < orders; i++)
            pack_assignment(parcel, docket->queue[place] + i * stride);
    }
}

static bool unpack(px_span rest, px_docket *docket, size_t orders, size_t stride, px_arena *arena,
                   px_error *error)
{
    size_t place;
    if (!PX_UNPACK(&rest, &place, 1, error))
        return false;
    if (place < docket->failure) {
        docket->failure = place;
        return PX_UNPACK(&rest, &docket->reason, 1, error);
    }
    while (docket->failure == PX_NONE && rest.length > 0) {
        if (!PX_UNPACK(&rest, &place, 1, error))
            return false;
        if (place >= docket->count)
            return px_fail(error,
                           "a message between ranks is garbled; run one build on every host");
        for (size_t i = 0; i < orders; i++)
            if (!unpack_assignment(&rest, docket->queue[place] + i * stride, arena, error))
                return false;
    }
    return true;
}

bool px_exchange_machines(px_docket *docket, size_t orders, size_t stride, px_arena *arena,
                          px_error *error)
{
    px_cluster *cluster = docket->cluster;
    if (!cluster)
        return true;
    PX_AUTO(px_text) parcel = {0};
    PX_AUTO(px_arena) scratch = {0};
    pack(&parcel, docket, orders, stride);
    if (!px_dealer_close(docket->dealer, error))
        return false;
    const px_span *all = px_cluster_gather_texts(cluster, &parcel, &scratch, error);
    if (!all)
        return false;
    for (size_t rank = 0; rank < px_rank_count(cluster); rank++)
        if (rank != px_own_rank(cluster) &&
            !unpack(all[rank], docket, orders, stride, arena, error))
            return false;
    return true;
}
