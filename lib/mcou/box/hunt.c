/*
 * A net of scenarios is scanned, and a team of climbers sets out from its peaks. The team shrinks
 * as it becomes plain who stands low. Its leader then looks along the axes for higher summits.
 */
#include "mcou/box/hunt.h"

#include "base/random.h"
#include "base/threads.h"
#include "mcou/sample.h"

enum {
    MOST_ENUMERATED = 1 << 16,
    LARGEST_TEAM = 64,
    LAST_ROUNDS = 60,
    MOST_RETRIES = 8,
    MOST_STOPS = 96, /* on an axis */
    MOST_STOPS_IN_ALL = 4096,
    LARGEST_CHUNK = 128,   /* candidates */
    MOST_NUMBERS = 1 << 22 /* in the trials of a chunk */
};

/* After so many more rounds, so many of a team go on. */
static const struct {
    size_t rounds, kept;
} stages[] = {{3, 16}, {4, 8}, {LAST_ROUNDS, 4}};

static const double SAME_PLACE = 1e-6, FRESH_REACH = 1e-3;
static const double WORTH_A_RETRY = 1e-9; /* in reliefs */

typedef struct {
    px_climber *climbers; /* the highest first, after each stage */
    size_t count;
    double before, record; /* its leader's height before this attempt, and before the last */
} team;

typedef struct {
    px_hunt *hunt;
    px_terrain *terrain;
    team *teams; /* one for each candidate */
    size_t count;
    px_party party;
} expedition;

static size_t team_size(const px_terrain *t)
{
    return px_min(LARGEST_TEAM, 2 + 8 * (size_t)LARGEST_TEAM / t->axes.count);
}

static size_t stops_on_each_axis(const px_terrain *t)
{
    return px_min(MOST_STOPS, MOST_STOPS_IN_ALL / t->axes.count);
}

/* The number of scenarios, which is infinite with a continuous axis. */
static double count_scenarios(const px_factors *axes)
{
    double count = 1;
    for (size_t j = 0; j < axes->count; j++)
        count *= axes->items[j].levels > 0 ? (double)axes->items[j].levels : INFINITY;
    return count;
}

static bool lay_out_scenarios(px_hunt *h, px_net *nets, px_error *error)
{
    const px_factors *axes = &h->terrain.axes;
    const double all = count_scenarios(axes);
    if (all <= MOST_ENUMERATED) {
        PX_AUTO(px_sampler) grid = {0};
        return px_sampler_start(&grid, axes, PX_GRID, (size_t)all, 0, error) &&
               px_sampler_draw(&grid, 0, grid.count, &h->scenarios, error);
    }
    px_net *net = &nets[axes->count];
    if ((net->knots.rows == 0 && !px_net_make(net, axes->count, h->seed, error)) ||
        !px_matrix_resize(&h->scenarios, net->knots.rows, axes->count, error))
        return false;
    for (size_t i = 0; i < net->knots.rows; i++)
        for (size_t j = 0; j < axes->count; j++)
            px_row(&h->scenarios, i)[j] =
                px_factor_value(&axes->items[j], px_row(&net->knots, i)[j]);
    h->net = net;
    return true;
}

bool px_hunt_start(px_hunt *hunt, const px_problem *problem, px_target target, px_net *nets,
                   uint64_t seed, px_compute *compute, px_error *error)
{
    const px_terrain *t = &hunt->terrain;
    hunt->seed = seed;
    if (!px_terrain_make(&hunt->terrain, problem, target, compute, error))
        return false;
    if (t->axes.count == 0)
        return true;
    if (!lay_out_scenarios(hunt, nets, error))
        return false;
    const px_formula_task task = {.graph = &t->graph,
                                  .targets = &t->target,
                                  .target_count = 1,
                                  .variable_count = t->variables.count,
                                  .scenarios = &hunt->scenarios,
                                  .reduction = hunt->net ? PX_OUTCOMES : PX_WITNESSES};
    hunt->scan = px_evaluator_new(&task, compute, error);
    return hunt->scan;
}

/* The first climber starts from the known scenario, and its height is still to be found. */
static void form_team(const expedition *e, size_t candidate, const double *known)
{
    const px_terrain *t = e->terrain;
    const px_net *net = e->hunt->net;
    double *heights = px_row(&e->hunt->outcomes, candidate * net->knots.rows);
    double lowest = INFINITY;
    for (size_t i = 0; i < net->knots.rows; i++) {
        heights[i] = px_terrain_height(t, heights[i]);
        lowest = heights[i] < lowest ? heights[i] : lowest;
    }
    uint16_t peaks[LARGEST_TEAM];
    team *own = &e->teams[candidate];
    own->count = 1 + px_net_peaks(net, heights, peaks, team_size(t) - 1);
    const double highest = heights[peaks[0]];
    for (size_t i = 0; i < own->count; i++) {
        px_climber *c = &own->climbers[i];
        c->candidate = candidate;
        c->height = i > 0 ? heights[peaks[i - 1]] : -INFINITY;
        c->relief = fmin(highest - lowest, fmax(1, fabs(highest)));
        c->reach = net->mesh / 4;
        for (size_t j = 0; i > 0 && j < t->axes.count; j++)
            c->point[j] = px_snap(&t->axes.items[j], px_row(&net->knots, peaks[i - 1])[j]);
    }
    px_terrain_locate(t, known, own->climbers[0].point);
}

static bool are_together(const px_terrain *t, const px_climber *a, const px_climber *b)
{
    for (size_t j = 0; j < t->axes.count; j++)
        if (fabs(a->point[j] - b->point[j]) > SAME_PLACE)
            return false;
    return true;
}

/* Keeps the highest, and of several in one place just one. */
static void thin_team(const px_terrain *t, team *own, size_t most)
{
    px_climber *climbers = own->climbers;
    for (size_t i = 1; i < own->count; i++) {
        const px_climber moved = climbers[i];
        size_t place = i;
        for (; place > 0 && moved.height > climbers[place - 1].height; place--)
            climbers[place] = climbers[place - 1];
        climbers[place] = moved;
    }
    size_t kept = 1;
    for (size_t i = 1; i < own->count && kept < most && climbers[0].height < INFINITY; i++)
        if (!are_together(t, &climbers[i], &climbers[kept - 1]))
            climbers[kept++] = climbers[i];
    own->count = kept;
}

static void thin_teams(expedition *e, size_t most)
{
    for (size_t i = 0; i < e->count; i++)
        thin_team(e->terrain, &e->teams[i], most);
}

typedef bool selection(const team *own, const px_climber *climber);

static bool is_first(const team *own, const px_climber *c)
{
    return c == own->climbers;
}

/* A team that gains nothing retires for good, however long the others go on. */
static bool has_gained(const team *own, const px_climber *c)
{
    return c->height < DBL_MAX && !(c->height - own->record <= WORTH_A_RETRY * c->relief);
}

static bool is_climbing(const team *own, const px_climber *c)
{
    return c->reach > 0 && has_gained(own, c);
}

/* One who is still climbing after so many rounds is zigzagging in a narrow valley. */
static bool is_stuck(const team *own, const px_climber *c)
{
    return (c->on_ridge || c->reach > 0) && has_gained(own, c);
}

static px_party *gather(expedition *e, selection *is_chosen)
{
    e->party.count = 0;
    for (const team *own = e->teams; own < e->teams + e->count; own++)
        for (px_climber *c = own->climbers; c < own->climbers + own->count; c++)
            if (is_chosen(own, c))
                e->party.members[e->party.count++] = c;
    return &e->party;
}

static px_party *refresh(px_party *party, size_t axes)
{
    for (size_t i = 0; i < party->count; i++) {
        party->members[i]->reach = FRESH_REACH;
        memset(party->members[i]->last_move, 0, axes * sizeof(double));
    }
    return party;
}

static bool set_out(expedition *e, const px_matrix *places, px_error *error)
{
    px_terrain *t = e->terrain;
#pragma omp parallel for if (px_part_count(e->count, 16) > 1)
    for (size_t i = 0; i < e->count; i++)
        form_team(e, i, px_row(places, i));
    if (!px_terrain_plan(t, gather(e, is_first), 1, error))
        return false;
    for (size_t i = 0; i < e->count; i++)
        memcpy(px_row(&t->trials, i), e->teams[i].climbers->point, t->axes.count * sizeof(double));
    if (!px_terrain_survey(t, &e->party, error))
        return false;
    for (size_t i = 0; i < e->count; i++) {
        e->teams[i].climbers->height = t->heights.values[i];
        e->teams[i].record = -INFINITY;
    }
    return true;
}

/* The strategy only comes near a face, so a climb follows it. */
static bool free_the_stuck(expedition *e, uint64_t attempt, px_error *error)
{
    px_terrain *t = e->terrain;
    if (t->continuous_axes < 2 || t->axes.count > PX_MOST_RIDGE_AXES)
        return px_climb(t, gather(e, is_climbing), 4 * (size_t)LAST_ROUNDS, error);
    refresh(gather(e, is_stuck), t->axes.count);
    return px_follow_ridges(t, &e->party, px_mix(e->hunt->seed, attempt), error) &&
           px_climb(t, gather(e, is_climbing), LAST_ROUNDS, error);
}

static bool is_in_a_corner(const px_terrain *t, const px_climber *c)
{
    for (size_t j = 0; j < t->axes.count; j++)
        if (c->point[j] > px_snap(&t->axes.items[j], 0) &&
            c->point[j] < px_snap(&t->axes.items[j], 1))
            return false;
    return true;
}

/* On a convex landscape every corner may be a summit, and the net has only some of them. */
static bool hop_between_corners(expedition *e, px_error *error)
{
    px_terrain *t = e->terrain;
    px_party *party = gather(e, is_climbing);
    size_t count = 0;
    for (size_t i = 0; i < party->count; i++)
        if (is_in_a_corner(t, party->members[i]))
            party->members[count++] = party->members[i];
    party->count = count;
    for (size_t hop = 0; hop < t->axes.count && party->count > 0; hop++)
        if (!px_traverse(t, party, 2, error))
            return false;
    return true;
}

static bool explore(expedition *e, px_error *error)
{
    px_terrain *t = e->terrain;
    if (t->axes.count > PX_NET_CORNER_BITS && !hop_between_corners(e, error))
        return false;
    for (size_t i = 0; i < PX_LENGTH(stages); i++) {
        if (!px_climb(t, gather(e, is_climbing), stages[i].rounds, error))
            return false;
        thin_teams(e, stages[i].kept);
    }
    for (size_t attempt = 0; attempt < MOST_RETRIES && t->axes.count > 1; attempt++) {
        for (size_t i = 0; i < e->count; i++)
            e->teams[i].before = e->teams[i].climbers->height;
        if (!free_the_stuck(e, attempt, error))
            return false;
        thin_teams(e, 1);
        if (!px_traverse(t, gather(e, has_gained), stops_on_each_axis(t), error) ||
            !px_climb(t, refresh(&e->party, t->axes.count), LAST_ROUNDS, error))
            return false;
        for (size_t i = 0; i < e->count; i++)
            e->teams[i].record = e->teams[i].before;
        if (gather(e, has_gained)->count == 0)
            break;
    }
    return true;
}

static bool climb_from_peaks(px_hunt *h, const px_matrix *places, px_error *error)
{
    const size_t axes = h->terrain.axes.count, size = team_size(&h->terrain), count = places->rows;
    PX_AUTO(px_arena) scratch = {0};
    px_climber *climbers = PX_NEW(&scratch, px_climber, count * size);
    double *memory = PX_NEW(&scratch, double, count *size * 4 * axes);
    expedition e = {.hunt = h,
                    .terrain = &h->terrain,
                    .teams = PX_NEW(&scratch, team, count),
                    .count = count,
                    .party = {.members = PX_NEW(&scratch, px_climber *, count * size)}};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count * size; i++, memory += 4 * axes)
        climbers[i] = (px_climber){.point = memory,
                                   .start = memory + axes,
                                   .step = memory + 2 * axes,
                                   .last_move = memory + 3 * axes};
    for (size_t i = 0; i < count; i++)
        e.teams[i].climbers = climbers + i * size;
    if (!set_out(&e, places, error) || !explore(&e, error))
        return false;
    for (size_t i = 0; i < count; i++)
        px_terrain_report(e.terrain, e.teams[i].climbers->point, px_row(places, i));
    return true;
}

static void take_witnesses(const px_hunt *h, const px_matrix *places)
{
    const px_columns *columns = &h->terrain.uncertain;
    for (size_t i = 0; i < places->rows; i++) {
        const double *worst = px_row(&h->scenarios, (size_t)px_row(&h->outcomes, i)[1]);
        for (size_t j = 0; j < columns->count; j++)
            px_row(places, i)[columns->items[j]] = worst[j];
    }
}

bool px_hunt_run(px_hunt *hunt, const px_matrix *candidates, px_matrix *places, px_error *error)
{
    px_terrain *t = &hunt->terrain;
    if (t->axes.count == 0)
        return true;
    const size_t trials = t->axes.count * px_max(2 * team_size(t), stops_on_each_axis(t));
    const size_t numbers = trials * (t->variables.count + t->axes.count);
    const size_t chunk =
        hunt->net ? px_min(LARGEST_CHUNK, px_divide_up(MOST_NUMBERS, numbers)) : candidates->rows;
    for (size_t first = 0; first < candidates->rows; first += chunk) {
        const size_t count = px_min(chunk, candidates->rows - first);
        const px_matrix some = px_matrix_view(candidates, first, count);
        const px_matrix theirs = px_matrix_view(places, first, count);
        if (!px_terrain_visit(t, &some, error) ||
            !px_evaluate(hunt->scan, &t->candidates, &hunt->outcomes, error))
            return false;
        t->evaluations += count * hunt->scenarios.rows;
        if (!hunt->net)
            take_witnesses(hunt, &theirs);
        else if (!climb_from_peaks(hunt, &theirs, error))
            return false;
    }
    return true;
}

void px_hunt_free(px_hunt *hunt)
{
    px_evaluator_free(hunt->scan);
    px_terrain_free(&hunt->terrain);
    px_matrix_free(&hunt->scenarios);
    px_matrix_free(&hunt->outcomes);
}
