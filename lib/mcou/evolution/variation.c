#include "mcou/evolution/variation.h"

enum { MUTATION_ATTEMPTS = 8, WIDE_REACH = 32 };
enum { LONGEST_NUDGE = 4, NUDGE_SIZES = 12 }; /* in halvings of the range */

typedef struct {
    const px_factors *variables;
    const px_mates *mates;
    size_t parent;
    px_random *random;
    const double *mate;
    double *child; /* starts as a copy of the parent */
} birth;

/* The distribution index 15 needs only square roots, which round alike on every machine. */
static double sixteenth_root(double value)
{
    return sqrt(sqrt(sqrt(sqrt(value))));
}

/* A variable with levels is varied by their numbers, so that gaps in a list do not matter. */
static double gene_of(const px_factor *variable, double value)
{
    return variable->levels > 0 ? (double)px_factor_level(variable, value) : value;
}

/* Clamping, not redrawing, is what lets a child land exactly on a bound, where optima often are. */
static double value_of(const px_factor *variable, double gene)
{
    if (variable->levels == 0)
        return px_clamp(gene, variable->low, variable->high);
    return px_factor_level_value(variable,
                                 (size_t)round(px_clamp(gene, 0, (double)variable->levels - 1)));
}

static void move(birth *b, size_t j, double step)
{
    const px_factor *variable = &b->variables->items[j];
    b->child[j] = value_of(variable, gene_of(variable, b->child[j]) + step);
}

/* A step of less than one level would be rounded away. */
static void move_by_share(birth *b, size_t j, double share)
{
    const px_factor *variable = &b->variables->items[j];
    move(b, j,
         variable->levels > 0 ? copysign(ceil(fabs(share) * (double)variable->levels), share)
                              : share * (variable->high - variable->low));
}

static double gap(const birth *b, size_t j, const double *from, const double *to)
{
    const px_factor *variable = &b->variables->items[j];
    return gene_of(variable, to[j]) - gene_of(variable, from[j]);
}

static double draw_between(birth *b, double low, double high)
{
    return low + (high - low) * px_random_unit(b->random);
}

static size_t draw_variable(birth *b)
{
    return px_random_below(b->random, b->variables->count);
}

static const double *draw_winner(birth *b)
{
    return px_row(&b->mates->designs, px_hold_tournament(b->mates, b->random));
}

/* From 2 to the wide reach, or to a quarter of the parents; each doubling is as likely. */
static size_t draw_reach(birth *b)
{
    const size_t widest = px_max(b->mates->designs.rows / 4, WIDE_REACH);
    return (size_t)2 << px_random_below(b->random, 63 - (size_t)__builtin_clzll(widest));
}

static const double *draw_neighbour(birth *b, size_t reach)
{
    return px_row(&b->mates->designs, px_find_neighbour(b->mates, b->parent, reach, b->random));
}

/* SBX's spread factor, before the root that its distribution index takes of it. */
static double draw_spread(birth *b)
{
    const double u = px_random_unit(b->random);
    return u <= 0.5 ? 2 * u : 0.5 / (1 - u);
}

/* Coins say whether each variable is crossed, and near which parent it then lands. */
static void cross(birth *b)
{
    for (size_t j = 0; j < b->variables->count; j++) {
        const uint64_t coins = px_random_bits(b->random);
        if (coins & 1) {
            const double spread = sixteenth_root(draw_spread(b));
            move(b, j, gap(b, j, b->child, b->mate) * (coins & 2 ? 1 + spread : 1 - spread) / 2);
        }
    }
}

static void mutate_polynomially(birth *b, size_t j)
{
    const double u = px_random_unit(b->random);
    move_by_share(b, j, u < 0.5 ? sixteenth_root(2 * u) - 1 : 1 - sixteenth_root(2 - 2 * u));
}

static void cross_widely(birth *b)
{
    b->mate = draw_winner(b);
    cross(b);
    mutate_polynomially(b, draw_variable(b));
}

static void cross_nearby(birth *b)
{
    b->mate = draw_neighbour(b, draw_reach(b));
    cross(b);
}

static void add_scaled_gap(birth *b, const double *from, const double *to, double scale)
{
    for (size_t j = 0; j < b->variables->count; j++)
        move(b, j, scale * gap(b, j, from, to));
}

/* This follows an active constraint or a valley, which separate steps would cross or leave. */
static void follow_line(birth *b)
{
    b->mate = draw_neighbour(b, draw_reach(b));
    add_scaled_gap(b, b->child, b->mate, draw_between(b, -0.75, 0.75));
}

static void add_difference(birth *b)
{
    const size_t reach = draw_reach(b);
    const double *from = draw_neighbour(b, reach);
    b->mate = draw_neighbour(b, reach);
    add_scaled_gap(b, from, b->mate, draw_between(b, 0.1, 0.8));
}

/* Where local optima repeat, the whole gap between two of them leads from one to the next. */
static void shift_variable(birth *b)
{
    const double *from = draw_winner(b), *to = draw_winner(b);
    const size_t j = draw_variable(b);
    move(b, j, gap(b, j, from, to) * (px_random_bits(b->random) & 1 ? 1 : 0.5));
}

static void nudge_variable(birth *b)
{
    const size_t j = draw_variable(b);
    const int halvings = LONGEST_NUDGE + (int)px_random_below(b->random, NUDGE_SIZES);
    move_by_share(b, j, ldexp(draw_between(b, -1, 1), -halvings));
}

static void jump_variable(birth *b)
{
    const size_t j = draw_variable(b);
    if (px_random_bits(b->random) & 1)
        b->child[j] = px_factor_value(&b->variables->items[j], px_random_unit(b->random));
    else
        mutate_polynomially(b, j);
}

void px_vary(px_variation variation, const px_factors *variables, const px_mates *mates,
             size_t parent, px_random *random, double *child)
{
    static void (*const ways[PX_VARIATIONS])(birth *) = {
        [PX_CROSS_WIDELY] = cross_widely,     [PX_CROSS_NEARBY] = cross_nearby,
        [PX_FOLLOW_LINE] = follow_line,       [PX_ADD_DIFFERENCE] = add_difference,
        [PX_SHIFT_VARIABLE] = shift_variable, [PX_NUDGE_VARIABLE] = nudge_variable,
        [PX_JUMP_VARIABLE] = jump_variable};
    const size_t count = variables->count;
    const double *own = px_row(&mates->designs, parent);
    birth b = {variables, mates, parent, random, own, child};
    memcpy(child, own, count * sizeof *child);
    ways[variation](&b);

    /* A copy of a parent would waste an evaluation. */
    for (int attempt = 0; attempt < MUTATION_ATTEMPTS; attempt++) {
        if (!px_same_values(child, own, count) && !px_same_values(child, b.mate, count))
            break;
        mutate_polynomially(&b, draw_variable(&b));
    }
}
