/* A sheet of outputs -> losses, guesses and deltas. */
#ifndef PX_COMPUTE_DENSE_LOSSES_H
#define PX_COMPUTE_DENSE_LOSSES_H

#include "compute/dense/curves.h"

/* One vector of examples, of which the first `count` are real, under one network. */
typedef struct {
    size_t count, units;
    const uint32_t *rows;
    const reals *outputs;
    reals weights;     /* times the share */
    reals *deltas;     /* these three */
    float *losses;     /* may be */
    uint32_t *guesses; /* NULL */
} strip;

PX_INLINE words labels_of(const px_supply *supply, const uint32_t *rows, size_t count)
{
    words labels = {0};
    for (size_t lane = 0; lane < count; lane++)
        labels[lane] = supply->labels[rows[lane]];
    return labels;
}

PX_INLINE void assess_classes(const strip *s, words labels)
{
    reals top = s->outputs[0], truth = top, guess = {0}, total = {0};
    words number = {0};
    for (size_t unit = 1; unit < s->units; unit++) {
        const reals output = s->outputs[unit * VECTORS];
        number += 1;
        guess = choose((words)(output > top), (reals)number, guess);
        truth = choose((words)(labels == number), output, truth);
        top = greater(output, top);
    }
    for (size_t unit = 0; unit < s->units; unit++) {
        const reals odds = exponential(s->outputs[unit * VECTORS] - top);
        total += odds;
        if (s->deltas)
            s->deltas[unit * VECTORS] = odds;
    }
    if (s->losses)
        store_some(s->losses, logarithm(total) + (top - truth), s->count);
    if (s->guesses)
        store_some(s->guesses, guess, s->count);
    if (!s->deltas)
        return;
    const reals scale = s->weights / total;
    for (size_t unit = 0; unit < s->units; unit++) {
        const reals wanted = choose((words)(labels == (word)unit), total, splat(0));
        s->deltas[unit * VECTORS] = scale * (s->deltas[unit * VECTORS] - wanted);
    }
}

PX_INLINE void assess_targets(const strip *s, const float *targets, const float *emphases)
{
    for (size_t unit = 0; unit < s->units; unit++) {
        reals wanted = {0};
        for (size_t lane = 0; lane < s->count; lane++)
            wanted[lane] = targets[s->rows[lane] * s->units + unit];
        const reals miss = s->outputs[unit * VECTORS] - wanted, square = miss * miss;
        if (s->deltas)
            s->deltas[unit * VECTORS] = s->weights * (emphases ? emphases[unit] : 1) * miss;
        for (size_t lane = 0; s->losses && lane < s->count; lane++)
            s->losses[lane * s->units + unit] = square[lane];
    }
}

static void assess(const px_supply *supply, const px_assessment *a, const px_sheet *outputs,
                   px_stretch range)
{
    const float *weights = px_host_of(a->picks.weights);
    float *losses = px_host_of(a->losses);
    uint32_t *guesses = px_host_of(a->guesses);
    for (size_t example = range.first; example < range.end; example += LANES) {
        const size_t pick = a->picks.first + example;
        strip s = {.count = px_min(LANES, range.end - example),
                   .units = outputs->units,
                   .rows = (const uint32_t *)a->picks.rows->host + pick,
                   .weights = splat(a->share),
                   .deltas = a->deltas ? panel_at(a->deltas, 0, example) : NULL};
        if (weights)
            s.weights *= load_some(weights + pick, s.count);
        const words labels = supply->labels ? labels_of(supply, s.rows, s.count) : (words){0};
        for (size_t n = 0; n < a->networks; n++) {
            const size_t at = a->first + n * a->stride + example;
            s.outputs = panel_at(outputs, n, example);
            s.losses = losses ? losses + at * (supply->labels ? 1 : s.units) : NULL;
            s.guesses = guesses ? guesses + at : NULL;
            if (supply->labels)
                assess_classes(&s, labels);
            else
                assess_targets(&s, supply->targets, px_host_of(a->emphases));
        }
    }
    for (size_t example = range.first; a->deltas && example < range.end; example += PANEL)
        transpose_deltas(a->deltas, example);
}

#endif
