#include "learn/svm/apply/rule.h"

#include "learn/svm/apply/probability.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A margin allows for every kernel value being 1, and wrong by this many deviations one way. */
static const double DEVIATIONS = 6;
/* Of the distance from a machine's boundary to its free vectors. */
static const double WIDEST_MARGIN = 0.25;
/* Beyond this, an error in the exponent is no longer a small one in the value. */
static const double LARGEST_ERROR = 1e-3;

/* The inside and the outside of one class hold a vote too. */
static size_t voters(const px_svm *svm)
{
    return svm->type == PX_ONE_CLASS ? 2 : svm->class_count;
}

static double prediction_of(const px_svm *svm, double winner)
{
    return svm->type == PX_ONE_CLASS ? 1 - 2 * winner : winner;
}

bool px_desk_start(px_desk *desk, const px_rule *rule, size_t lanes, px_error *error)
{
    const px_svm *svm = rule->svm;
    desk->kernel = PX_NEW(&desk->arena, double, PX_TILE_ROOM);
    desk->sums = PX_NEW(&desk->arena, double, svm->machine_count *lanes);
    desk->decisions = PX_NEW(&desk->arena, double, svm->machine_count);
    desk->wins = PX_NEW(&desk->arena, double, voters(svm) * PX_PANEL);
    desk->losses = PX_NEW(&desk->arena, double, voters(svm) * PX_PANEL);
    if (rule->extras.probabilities)
        desk->coupling = PX_NEW(&desk->arena, double, px_coupling_room(svm));
    return px_arena_check(&desk->arena, error);
}

void px_desk_free(px_desk *desk)
{
    px_points_free(&desk->tile);
    px_points_free(&desk->doubtful);
    px_reckoner_free(&desk->reckoner);
    px_arena_free(&desk->arena);
}

bool px_set_margins(px_leeway *margins, const px_svm *svm, const px_points *vectors, double *errors)
{
    bool narrow = true;
    for (size_t i = 0; i < svm->vectors.rows; i++) {
        errors[i] = px_quick_error(vectors, i) + FLT_EPSILON / 2; /* the sum has roundings too */
        narrow &= errors[i] < LARGEST_ERROR;
    }
    for (size_t m = 0; m < svm->machine_count; m++) {
        const px_machine *machine = &svm->machines[m];
        px_leeway margin = {0};
        for (size_t i = 0; i < machine->count; i++) {
            const double size = DEVIATIONS * fabs(machine->coefficients[i]);
            margin.fixed += size * errors[machine->vectors[i]] + FLT_MIN;
            margin.factor += size;
        }
        margins[m] = margin;
        narrow &= 2 * margin.fixed < WIDEST_MARGIN * (svm->type == PX_ONE_CLASS ? machine->rho : 1);
        narrow &= margin.factor < FLT_MAX;
    }
    return narrow;
}

/* The factor by which a row's features beyond the vectors' shrink its values of the kernel. */
static double fade_of(const px_frame *frame, const px_data *data, size_t row)
{
    if (frame->kernel.shape != PX_RBF || data->storage != PX_SPARSE)
        return 1;
    const px_entries entries = px_data_entries(data, row);
    double squares = 0;
    for (size_t i = entries.count; i-- > 0 && entries.indices[i] >= frame->dimension;)
        squares += entries.values[i] * entries.values[i];
    return squares > 0 && frame->kernel.gamma > 0 ? exp(-frame->kernel.gamma * squares) : 1;
}

static size_t first_greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

static size_t vote(const double *decisions, size_t classes, double *wins)
{
    memset(wins, 0, classes * sizeof *wins);
    for (size_t a = 0; a < classes; a++) {
        size_t won = 0;
        for (size_t b = a + 1; b < classes; b++, decisions++) {
            won += *decisions > 0;
            wins[b] += *decisions <= 0;
        }
        wins[a] += (double)won;
    }
    return first_greatest(wins, classes);
}

static void conclude(const px_rule *rule, px_desk *desk, const px_tile *tile, size_t lane)
{
    const px_svm *svm = rule->svm;
    double *result = px_row(tile->results, tile->first + lane);
    double *decisions = rule->extras.decisions
                            ? result + tile->results->columns - svm->machine_count
                            : desk->decisions;
    bool finite = true;
    for (size_t m = 0; m < svm->machine_count; m++) {
        decisions[m] = px_sums_of(tile->sums, m)[lane] + rule->biases[m];
        finite &= isfinite(decisions[m]) != 0;
    }
    if (!finite) {
        for (size_t i = 0; i < tile->results->columns; i++)
            result[i] = NAN;
    } else if (rule->extras.probabilities) {
        px_couple(svm, decisions, desk->coupling, result + 1);
        *result = (double)first_greatest(result + 1, svm->class_count);
    } else if (px_svm_labels(svm->type)) {
        *result = prediction_of(svm, (double)vote(decisions, voters(svm), desk->wins));
    } else {
        *result = *decisions;
    }
}

/* The rows of a tile whose winner the quick sums leave open. */
typedef struct {
    size_t count;
    uint32_t rows[PX_TILE];
    double errors[PX_TILE];
} doubts;

static void screen_panel(const px_rule *rule, px_desk *desk, const px_tile *tile, size_t first,
                         doubts *open)
{
    _Alignas(64) double errors[PX_PANEL], winners[PX_PANEL];
    for (size_t i = 0; i < PX_PANEL; i++)
        errors[i] = px_quick_error(&tile->points, first + i);
    const px_poll poll = {voters(rule->svm), rule->biases, rule->margins, desk->wins, desk->losses};
    const px_sums sums = {tile->sums.values + first, PX_PANEL, tile->sums.stride};
    px_lane_loops_for(rule->simd)->poll(&poll, sums, errors, winners);

    for (size_t i = 0; i < px_min(PX_PANEL, tile->count - first); i++) {
        const size_t row = tile->first + first + i;
        *px_row(tile->results, row) = prediction_of(rule->svm, winners[i]);
        if (isnan(winners[i])) {
            open->rows[open->count] = (uint32_t)row;
            open->errors[open->count++] = errors[i];
        }
    }
}

static bool is_sure(const px_rule *rule, const px_tile *tile, const doubts *open, size_t machine)
{
    const px_leeway margin = rule->margins[machine];
    const double *sums = px_sums_of(tile->sums, machine);
    bool sure = true;
    for (size_t i = 0; i < open->count; i++)
        sure &= fabs(sums[open->rows[i] - tile->first] + rule->biases[machine]) >
                margin.fixed + margin.factor * open->errors[i];
    return sure;
}

/* Makes precise those sums of the open rows whose votes are in doubt. */
static bool recount(const px_rule *rule, px_desk *desk, const px_tile *tile, const doubts *open,
                    px_error *error)
{
    if (!px_points_make(&desk->doubtful, &rule->frame, PX_PRECISE, tile->data, open->rows, 0,
                        open->count, error))
        return false;
    for (size_t m = 0; m < rule->svm->machine_count; m++) {
        _Alignas(64) double sums[PX_TILE];
        if (is_sure(rule, tile, open, m))
            continue;
        if (!px_reckon(&desk->reckoner, rule->svm, m, &desk->doubtful, rule->simd, desk->kernel,
                       sums, error))
            return false;
        for (size_t i = 0; i < open->count; i++)
            px_sums_of(tile->sums, m)[open->rows[i] - tile->first] =
                sums[i] * fade_of(&rule->frame, tile->data, open->rows[i]);
    }
    return true;
}

bool px_rule_apply(const px_rule *rule, px_desk *desk, const px_tile *tile, px_error *error)
{
    for (size_t lane = 0; lane < tile->count && tile->data->columns > rule->frame.dimension;
         lane++) {
        const double fade = fade_of(&rule->frame, tile->data, tile->first + lane);
        for (size_t m = 0; m < rule->svm->machine_count && fade != 1; m++)
            px_sums_of(tile->sums, m)[lane] *= fade;
    }
    if (!rule->margins) {
        for (size_t lane = 0; lane < tile->count; lane++)
            conclude(rule, desk, tile, lane);
        return true;
    }
    doubts open;
    open.count = 0;
    for (size_t first = 0; first < tile->count; first += PX_PANEL)
        screen_panel(rule, desk, tile, first, &open);
    if (open.count > 0 && !recount(rule, desk, tile, &open, error))
        return false;
    for (size_t i = 0; i < open.count; i++)
        conclude(rule, desk, tile, open.rows[i] - tile->first);
    return true;
}
