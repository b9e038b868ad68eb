#include "cluster/errand.h"

#include "base/clock.h"
#include "cluster/parcel.h"

/* Waking a deputy and hearing from it, and packing, sending and unpacking, take about so long. */
static const double SECONDS_PER_CALL = 250e-6, SECONDS_PER_BYTE = 2e-9;

typedef struct {
    int64_t duty;
    size_t sheet_count, given_count;
} heading;

/* The items `number`, `number + hands`, and so on, of so many in all. */
typedef struct {
    size_t number, hands, items;
} hand;

static size_t hand_size(hand h)
{
    return (h.items + h.hands - 1 - h.number) / h.hands;
}

static void pack_hand(px_text *parcel, const px_matrix *matrix, hand h)
{
    const size_t rows_each = matrix->rows / px_max(1, h.items);
    const size_t shape[] = {hand_size(h) * rows_each, matrix->columns};
    PX_PACK(parcel, shape, PX_LENGTH(shape));
    for (size_t item = h.number; item < h.items; item += h.hands)
        PX_PACK(parcel, px_row(matrix, item * rows_each), rows_each * matrix->columns);
}

/* Fills in the hand's items. The first hand gives the matrix its shape, with room for all. */
static bool unpack_hand(px_span *rest, px_matrix *matrix, hand h, px_error *error)
{
    size_t shape[2];
    if (!PX_UNPACK(rest, shape, PX_LENGTH(shape), error))
        return false;
    const size_t rows_each = shape[0] / hand_size(h);
    if (shape[1] > 0 && shape[0] > rest->length / sizeof(double) / shape[1])
        return px_refuse_parcel(error);
    if (h.number == 0 && !px_matrix_resize(matrix, h.items * rows_each, shape[1], error))
        return false;
    if (matrix->rows != h.items * rows_each || (rows_each > 0 && matrix->columns != shape[1]))
        return px_refuse_parcel(error);
    for (size_t item = h.number; item < h.items; item += h.hands)
        if (!PX_UNPACK(rest, px_row(matrix, item * rows_each), rows_each * shape[1], error))
            return false;
    return true;
}

static void pack_matrix(px_text *parcel, const px_matrix *matrix)
{
    pack_hand(parcel, matrix, (hand){.hands = 1, .items = 1});
}

static bool unpack_matrix(px_span *rest, px_matrix *matrix, px_error *error)
{
    return unpack_hand(rest, matrix, (hand){.hands = 1, .items = 1}, error);
}

static bool write_order(px_text *order, const px_errand *errand, hand h, px_error *error)
{
    const heading head = {errand->duty, errand->sheet_count, errand->given_count};
    order->length = 0;
    PX_PACK(order, &head, 1);
    px_pack_span(order, errand->terms);
    pack_hand(order, errand->items, h);
    for (size_t i = 0; i < errand->given_count; i++)
        pack_hand(order, errand->sheets[i], h);
    return px_text_check(order, error);
}

static bool read_answer(px_span answer, px_errand *errand, hand h, px_error *error)
{
    uint64_t tallies[PX_MOST_TALLIES];
    if (!PX_UNPACK(&answer, tallies, PX_MOST_TALLIES, error))
        return false;
    for (size_t i = 0; i < PX_MOST_TALLIES; i++)
        errand->tallies[i] += tallies[i];
    for (size_t i = 0; i < errand->sheet_count; i++)
        if (!unpack_hand(&answer, errand->sheets[i], h, error))
            return false;
    return true;
}

/* Where a rank works on its hand. */
typedef struct {
    px_letter letter;
    px_matrix items, sheets[PX_MOST_SHEETS];
    px_text answer;
} desk;

static void desk_free(desk *d)
{
    px_letter_free(&d->letter);
    px_matrix_free(&d->items);
    for (size_t i = 0; i < PX_MOST_SHEETS; i++)
        px_matrix_free(&d->sheets[i]);
    px_text_free(&d->answer);
}

/* Carries out the order in the letter, and writes the answer. */
static bool obey(desk *d, px_performer performer, px_error *error)
{
    px_span rest = px_text_span(&d->letter.body);
    px_errand errand = {.items = &d->items};
    heading head;
    if (!PX_UNPACK(&rest, &head, 1, error) || !px_unpack_span(&rest, &errand.terms, error) ||
        !unpack_matrix(&rest, &d->items, error))
        return false;
    if (head.sheet_count > PX_MOST_SHEETS || head.given_count > head.sheet_count)
        return px_refuse_parcel(error);
    errand.duty = (int)head.duty;
    errand.sheet_count = head.sheet_count;
    errand.given_count = head.given_count;
    for (size_t i = 0; i < PX_MOST_SHEETS; i++) {
        errand.sheets[i] = &d->sheets[i];
        if (i < head.given_count && !unpack_matrix(&rest, &d->sheets[i], error))
            return false;
    }
    if (!performer.perform(performer.context, &errand, error))
        return false;
    d->answer.length = 0;
    PX_PACK(&d->answer, errand.tallies, PX_MOST_TALLIES);
    for (size_t i = 0; i < head.sheet_count; i++)
        pack_matrix(&d->answer, &d->sheets[i]);
    return px_text_check(&d->answer, error);
}

static size_t count_hands(const px_cluster *cluster, const px_errand *errand, const px_pace *pace)
{
    const size_t most = px_min(px_rank_count(cluster), errand->items->rows);
    if (!pace->is_known)
        return most;
    const double gain =
        (pace->seconds - pace->bytes * SECONDS_PER_BYTE) * (double)errand->items->rows;
    const double cost = SECONDS_PER_CALL + (double)errand->terms.length * SECONDS_PER_BYTE;
    return (size_t)px_clamp(gain / cost, 1, (double)most);
}

static size_t count_values(const px_errand *errand)
{
    size_t count = errand->items->rows * errand->items->columns;
    for (size_t i = 0; i < errand->sheet_count; i++) {
        const size_t journeys = i < errand->given_count ? 2 : 1;
        count += journeys * errand->sheets[i]->rows * errand->sheets[i]->columns;
    }
    return count;
}

/* The first rank writes itself an order too, so that all hands take one path. */
static bool share_out(px_cluster *cluster, px_errand *errand, px_performer performer, size_t hands,
                      double *seconds_each, px_error *error)
{
    PX_AUTO(desk) d = {0};
    const size_t items = errand->items->rows;
    const hand own = {0, hands, items};
    for (size_t rank = 1; rank < hands; rank++)
        if (!write_order(&d.letter.body, errand, (hand){rank, hands, items}, error) ||
            !px_cluster_send(cluster, rank, px_text_span(&d.letter.body), error))
            return false;
    if (!write_order(&d.letter.body, errand, own, error) || !px_cluster_flush(cluster, error))
        return false;

    const double start = px_now();
    if (!obey(&d, performer, error))
        return false;
    *seconds_each = (px_now() - start) / (double)hand_size(own);
    if (!read_answer(px_text_span(&d.answer), errand, own, error))
        return false;
    for (size_t answers = 1; answers < hands; answers++)
        if (!px_cluster_receive(cluster, PX_NONE, &d.letter, error) ||
            !read_answer(px_text_span(&d.letter.body), errand,
                         (hand){d.letter.sender, hands, items}, error))
            return false;
    return true;
}

bool px_run_errand(px_cluster *cluster, px_errand *errand, px_performer performer, px_pace *pace,
                   px_error *error)
{
    const double items = (double)errand->items->rows;
    if (!cluster || items == 0)
        return performer.perform(performer.context, errand, error);
    const size_t hands = count_hands(cluster, errand, pace);
    if (hands > 1) {
        if (!share_out(cluster, errand, performer, hands, &pace->seconds, error))
            return false;
    } else {
        const double start = px_now();
        if (!performer.perform(performer.context, errand, error))
            return false;
        pace->seconds = (px_now() - start) / items;
    }
    pace->bytes = (double)(count_values(errand) * sizeof(double)) / items;
    pace->is_known = true;
    return true;
}

bool px_summon(px_cluster *cluster, int duty, px_performer performer, px_error *error)
{
    PX_AUTO(px_text) order = {0};
    px_errand errand = {.duty = duty, .items = &(px_matrix){0}};
    return write_order(&order, &errand, (hand){.hands = 1}, error) &&
           px_tell_deputies(cluster, px_text_span(&order), error) &&
           performer.perform(performer.context, &errand, error);
}

bool px_serve_errands(px_cluster *cluster, const px_monitor *monitor, px_performer performer,
                      px_error *error)
{
    PX_AUTO(desk) d = {0};
    while (px_await_order(cluster, monitor, &d.letter, error)) {
        if (px_is_dismissal(&d.letter))
            return true;
        if (!obey(&d, performer, error) ||
            (d.items.rows > 0 && !px_cluster_send(cluster, 0, px_text_span(&d.answer), error)))
            return false;
    }
    return false;
}
