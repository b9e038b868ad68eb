#include "learn/mlp/engine/lesson.h"

#include "base/threads.h"

static const double EPSILON = 1e-8;

void px_find_deltas(const px_lesson *l, px_stretch batch, float share, px_teammate who)
{
    const size_t first = batch.first, examples = batch.end - batch.first;
    const px_desk *desk = l->desk;
    px_dense *dense = desk->dense;
    const size_t grain = dense->grain, grains = px_divide_up(examples, grain);
    const px_stretch range = {
        grain * px_part_start(grains, who.count, who.index),
        px_min(examples, grain * px_part_start(grains, who.count, who.index + 1))};
    if (range.first >= range.end)
        return;

    const px_pupil *p = l->pupil;
    const px_assessment assessment = {.picks = {&p->rows, &p->variants, &p->importances, first},
                                      .losses = &p->losses,
                                      .first = first,
                                      .networks = 1,
                                      .deltas = &desk->deltas[desk->topology->layer_count - 1],
                                      .emphases = &p->emphases,
                                      .share = share};
    dense->table->gather(dense, assessment.picks, desk->values, range);
    px_desk_forward(desk, (px_wiring){&p->weights, .networks = 1}, range);
    dense->table->assess(dense, &assessment, px_desk_outputs(desk), range);
    px_desk_backward(desk, &p->weights, range);
}

/* The moments start at 0, for which the rate and epsilon make up. */
px_adam px_adam_for(const px_lesson *l, size_t batch, size_t examples)
{
    const px_epoch *e = l->epoch;
    const double progress = (double)batch / (double)l->batches;
    const double rate = e->first_rate + (e->last_rate - e->first_rate) * progress;
    const double step = (double)(l->pupil->steps + batch + 1);
    const double root = sqrt(1 - pow(PX_ADAM_SQUARE, step));
    return (px_adam){.means = &l->pupil->means,
                     .squares = &l->pupil->squares,
                     .rate = (float)(rate * root / (1 - pow(PX_ADAM_MEAN, step))),
                     .epsilon = (float)(EPSILON * root),
                     .decay = (float)e->decay,
                     .examples = examples};
}

/* The row of a layer, on a grain or at an end, that is nearest to a place in the network. */
static size_t row_near(size_t place, size_t start, size_t rows, size_t units, size_t grain)
{
    const size_t row = place > start ? (place - start) / units : 0;
    return row >= rows ? rows : px_min(rows, (row + grain / 2) / grain * grain);
}

px_stretch px_own_layer_rows(const px_lesson *l, size_t layer, size_t start, px_teammate who)
{
    const size_t *widths = l->desk->topology->widths;
    const size_t size = l->pupil->weights.count, grain = l->desk->dense->grain;
    const size_t rows = widths[layer] + 1, units = widths[layer + 1];
    return (px_stretch){
        row_near(px_part_start(size, who.count, who.index), start, rows, units, grain),
        row_near(px_part_start(size, who.count, who.index + 1), start, rows, units, grain)};
}
