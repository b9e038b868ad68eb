#include "learn/mlp/engine/desk.h"

static px_curve hidden_curve(const px_topology *topology)
{
    static const px_curve CURVES[] = {
        [PX_RELU] = PX_CURVE_RELU, [PX_TANH] = PX_CURVE_TANH, [PX_LOGISTIC] = PX_CURVE_LOGISTIC};
    return CURVES[topology->activation];
}

static bool spread_sheets(px_desk *desk, size_t examples, size_t networks, px_error *error)
{
    const px_topology *t = desk->topology;
    px_dense *dense = desk->dense;
    for (size_t i = 0; i <= t->layer_count; i++) {
        desk->values[i] = (px_sheet){t->widths[i], examples, .networks = i == 0 ? 1 : networks};
        if (!dense->table->spread(dense, &desk->values[i], error))
            return false;
    }
    for (size_t i = 0; desk->deltas && i < t->layer_count; i++) {
        desk->deltas[i] = (px_sheet){t->widths[i + 1], examples, 1, .holds_deltas = true};
        if (!dense->table->spread(dense, &desk->deltas[i], error))
            return false;
    }
    return true;
}

bool px_desk_prepare(px_desk *desk, size_t examples, size_t networks, bool trains, px_error *error)
{
    if (examples <= desk->examples && networks <= desk->networks && (desk->deltas || !trains))
        return true;
    px_desk_free(desk);
    const size_t layers = desk->topology->layer_count;
    desk->values = PX_NEW(&desk->arena, px_sheet, layers + 1);
    desk->deltas = trains ? PX_NEW(&desk->arena, px_sheet, layers) : NULL;
    if (!px_arena_check(&desk->arena, error) || !spread_sheets(desk, examples, networks, error))
        return false;
    desk->examples = examples;
    desk->networks = networks;
    return true;
}

void px_desk_forward(const px_desk *desk, px_wiring wiring, px_stretch range)
{
    const px_topology *t = desk->topology;
    for (size_t i = 0; i < t->layer_count; i++) {
        const px_curve curve = i + 1 < t->layer_count ? hidden_curve(t) : PX_CURVE_NONE;
        desk->dense->table->forward(desk->dense, wiring, curve, &desk->values[i],
                                    &desk->values[i + 1], range);
        wiring.start += px_layer_size(t, i);
    }
}

void px_desk_backward(const px_desk *desk, const px_mirror *weights, px_stretch range)
{
    const px_topology *t = desk->topology;
    px_wiring wiring = {weights, px_network_size(t), .networks = 1};
    for (size_t i = t->layer_count - 1; i > 0; i--) {
        wiring.start -= px_layer_size(t, i);
        desk->dense->table->backward(desk->dense, wiring, hidden_curve(t), &desk->values[i],
                                     &desk->deltas[i], &desk->deltas[i - 1], range);
    }
}

void px_desk_free(px_desk *desk)
{
    for (size_t i = 0; desk->values && i <= desk->topology->layer_count; i++)
        desk->dense->table->drop_sheet(desk->dense, &desk->values[i]);
    for (size_t i = 0; desk->deltas && i < desk->topology->layer_count; i++)
        desk->dense->table->drop_sheet(desk->dense, &desk->deltas[i]);
    px_arena_free(&desk->arena);
    *desk = (px_desk){.dense = desk->dense, .topology = desk->topology};
}

static bool point(px_dense *dense, px_mirror *mirror, void *array, size_t count, bool is_input,
                  px_error *error)
{
    mirror->host = count > 0 ? array : NULL;
    mirror->count = count;
    return !mirror->host || dense->table->push(dense, mirror, is_input, error);
}

bool px_mirror_input(px_dense *dense, px_mirror *mirror, const void *array, size_t count,
                     px_error *error)
{
    return point(dense, mirror, (void *)array, count, true, error);
}

bool px_mirror_output(px_dense *dense, px_mirror *mirror, void *array, size_t count,
                      px_error *error)
{
    return point(dense, mirror, array, count, false, error);
}

bool px_mirror_collect(px_dense *dense, const px_mirror *mirror, px_error *error)
{
    return !mirror->host || dense->table->pull(dense, mirror, error);
}
