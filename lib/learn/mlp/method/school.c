#include "learn/mlp/method/school.h"

#include "base/random.h"
#include "base/threads.h"
#include "learn/mlp/method/health.h"
#include "learn/score/deal.h"

enum { LONGEST_LESSON = 1 << 16, MOST_LESSON_VALUES = 1 << 22 /* of all the pupils */ };

static const double REACH = 4.5;   /* the logarithm of the greatest ratio of two shares */
static const double FLOOR = 0.002; /* the share of the mean loss, so that no row is forgotten */
static const double LIGHTEST_DECAY = 1e-5, HEAVIEST_DECAY = 0.3; /* for the aim `weights` */

static void set_emphases(const px_course *c, px_coach *coach)
{
    for (size_t t = 0; t < c->loss_count; t++)
        coach->emphases[t] = (float)FLOOR;
    double total = FLOOR;
    for (size_t a = 0; a < c->settings->aim_count; a++) {
        const double *coefficients = px_row(&c->coefficients, a);
        double mean = 0;
        for (size_t t = 0; t < c->loss_count; t++)
            mean += coefficients[t] / (double)c->loss_count;
        for (size_t t = 0; t < c->loss_count; t++)
            coach->emphases[t] += (float)(coach->shares[a] * coefficients[t] / mean);
        total += coach->shares[a];
    }
    for (size_t t = 0; t < c->loss_count; t++)
        coach->emphases[t] /= (float)total;
}

/* Shares and decays change by factors, as a front's ends lie orders of magnitude apart. */
static void follow_leanings(px_school *school, size_t pupil)
{
    const px_mlp_settings *s = school->course->settings;
    px_coach *coach = &school->coaches[pupil];
    double total = 0, decay = s->decay;
    for (size_t a = 0; a < s->aim_count; a++) {
        if (s->aims[a].kind != PX_AIM_WEIGHTS) {
            total += coach->shares[a] = exp(REACH * coach->leanings[a]);
        } else if (coach->leanings[a] > 0) {
            const double least = fmax(s->decay, LIGHTEST_DECAY);
            decay = least * pow(fmax(HEAVIEST_DECAY / least, 1), coach->leanings[a]);
        }
    }
    for (size_t a = 0; a < s->aim_count && total > 0; a++)
        coach->shares[a] /= total;
    school->lessons[pupil].decay = decay;
    set_emphases(school->course, coach);
}

static void centre(px_school *school, size_t pupil)
{
    const size_t aims = school->course->settings->aim_count;
    for (size_t a = 0; a < aims; a++)
        school->coaches[pupil].leanings[a] = aims == 1;
    follow_leanings(school, pupil);
}

/* Two aims are traded in even steps. Of more, each has a champion, and the rest lean at random. */
void px_school_place(px_school *school, size_t pupil, size_t pupils)
{
    const px_mlp_settings *s = school->course->settings;
    if (s->aim_count == 1 || pupils == 1) {
        centre(school, pupil);
        return;
    }
    px_random random = px_random_stream(px_mix(s->seed, PX_FOR_LEANINGS), pupil);
    const double along = (double)pupil / (double)(pupils - 1);
    for (size_t a = 0; a < s->aim_count; a++)
        school->coaches[pupil].leanings[a] = s->aim_count == 2      ? (a == 0 ? 1 - along : along)
                                             : pupil < s->aim_count ? a == pupil
                                                                    : px_random_unit(&random);
    follow_leanings(school, pupil);
}

/* Of all ranks together. */
static size_t whole_batch(const px_course *c)
{
    return c->settings->batch * px_rank_count(c->cluster);
}

static size_t count_steps(const px_course *c)
{
    return px_divide_up(c->trained.count, whole_batch(c));
}

static size_t count_lessons(const px_course *c, size_t pupils)
{
    const size_t affordable = MOST_LESSON_VALUES / (pupils * (2 + c->loss_count));
    return px_divide_up(count_steps(c),
                        px_max(1, px_min(affordable, LONGEST_LESSON) / whole_batch(c)));
}

/* Lessons are whole batches, and none has more than the first. */
static size_t first_step(const px_school *school, size_t lesson)
{
    return px_part_start(count_steps(school->course), school->lessons_per_epoch, lesson);
}

/*
 * How many of so many rows come before a lesson. Ranks go through their shares at an even pace, so
 * that each batch has its due part of every share, however the table is sorted.
 */
static size_t rows_before(const px_school *school, size_t lesson, size_t rows)
{
    const px_course *c = school->course;
    const size_t step = first_step(school, lesson);
    if (!c->cluster)
        return px_min(rows, step * c->settings->batch);
    const size_t steps = count_steps(c);
    return rows / steps * step + rows % steps * step / steps;
}

/* A place in the order. */
static size_t lesson_start(const px_school *school, size_t lesson)
{
    return rows_before(school, lesson, school->course->trained.own);
}

/* Whether all examples count the same throughout, and so need no preparing. */
static bool is_ordinary(const px_school *school)
{
    const px_course *c = school->course;
    for (size_t a = 0; a < c->settings->aim_count; a++)
        if (c->settings->aims[a].kind == PX_AIM_MISS ||
            c->settings->aims[a].kind == PX_AIM_FALSE_ALARM)
            return false;
    return school->scenarios == 1 && !c->settings->perturbations && !c->weights;
}

static void hire_coach(px_school *school, size_t pupil, size_t pupils)
{
    const px_course *c = school->course;
    const size_t aims = c->settings->aim_count;
    const size_t rows = lesson_start(school, 1) + 1; /* a later lesson may be rounded up */
    const size_t grudges = aims * school->scenarios;
    const size_t sharers = px_divide_up(pupils, PX_MOST_GRUDGES / grudges);
    px_arena *arena = &school->arena;
    px_coach *coach = &school->coaches[pupil];
    *coach = (px_coach){
        .leanings = PX_NEW(arena, double, aims),
        .shares = PX_NEW(arena, double, aims),
        .grudges = pupil % sharers == 0 ? PX_NEW(arena, float, grudges) : coach[-1].grudges,
        .weights = is_ordinary(school) ? NULL : PX_NEW(arena, float, rows),
        .emphases = PX_NEW(arena, float, c->loss_count),
        .perturbations = c->settings->perturbations ? PX_NEW(arena, uint32_t, rows) : NULL};
    school->lessons[pupil] =
        (px_epoch){.examples = {.rows = school->order, .perturbations = coach->perturbations},
                   .weights = coach->weights,
                   .emphases = c->settings->topology.classifies ? NULL : coach->emphases,
                   .batch = c->settings->batch,
                   .mean_batch = (double)c->trained.count / (double)count_steps(c),
                   .losses = PX_NEW(arena, float, rows * c->loss_count)};
}

bool px_school_open(px_school *school, const px_course *course, size_t pupils, px_error *error)
{
    const size_t scenarios = course->groups * course->perturbations;
    const size_t aims = course->settings->aim_count;
    px_arena *arena = &school->arena;
    school->course = course;
    school->scenarios = scenarios;
    school->lessons_per_epoch = count_lessons(course, pupils);
    school->coaches = PX_NEW(arena, px_coach, pupils);
    school->lessons = PX_NEW(arena, px_epoch, pupils);
    school->order = PX_NEW(arena, uint32_t, course->trained.own);
    school->attention = PX_NEW(arena, float, aims *scenarios);
    school->stakes = PX_NEW(arena, double, aims * course->groups);
    school->findings = PX_NEW(arena, px_finding, scenarios);
    for (size_t pupil = 0; pupil < pupils && !arena->failed; pupil++)
        hire_coach(school, pupil, pupils);
    if (!px_arena_check(arena, error))
        return false;
    memcpy(school->order, course->trained.rows.items, course->trained.own * sizeof(uint32_t));
    for (size_t pupil = 0; pupil < pupils; pupil++)
        px_school_place(school, pupil, pupils);
    return true;
}

bool px_school_enrol(const px_school *school, size_t count, float *room, px_error *error)
{
    for (size_t pupil = 0; pupil < count; pupil++) {
        px_course_draw(school->course, pupil, room);
        if (!px_mlp_set(school->course->engine, pupil, room, error))
            return false;
    }
    return true;
}

bool px_school_fetch(const px_school *school, size_t count, float *networks, px_error *error)
{
    const px_course *c = school->course;
    for (size_t pupil = 0; pupil < count; pupil++)
        if (!px_mlp_get(c->engine, pupil, networks + pupil * c->network_size, error))
            return false;
    return true;
}

bool px_check_pupils(const px_school *school, size_t count, const float *networks, px_error *error)
{
    const px_course *c = school->course;
    for (size_t pupil = 0; pupil < count; pupil++)
        if (!px_check_health(c, networks + pupil * c->network_size, &school->lessons[pupil],
                             school->peak, error))
            return false;
    return true;
}

void px_school_confer(px_school *school, size_t pupils)
{
    const size_t grudges = school->course->settings->aim_count * school->scenarios;
    for (size_t pupil = 1; pupil < pupils; pupil++)
        memmove(school->coaches[pupil].grudges, school->coaches[0].grudges,
                grudges * sizeof(float));
}

static const float *attention_to(const px_school *school, size_t aim, size_t group)
{
    return school->attention + aim * school->scenarios + group * school->course->perturbations;
}

/* Returns the stake that every row has, whatever the aims. */
static double set_stakes(px_school *school, const px_coach *coach)
{
    const px_course *c = school->course;
    const double rows = (double)c->trained.count;
    double total = FLOOR;
    for (size_t a = 0; a < c->settings->aim_count; a++)
        total += coach->shares[a];
    for (size_t a = 0; a < c->settings->aim_count; a++) {
        const size_t start = a * school->scenarios;
        px_attend(c, a, coach->grudges + start, school->attention + start);
        for (size_t g = 0; g < c->groups; g++) {
            const double mass = px_row(&c->trained.masses, a)[g];
            const double part = coach->shares[a] * attention_to(school, a, g)[c->perturbations - 1];
            school->stakes[a * c->groups + g] = mass > 0 ? rows * part / total / mass : 0;
        }
    }
    return rows * FLOOR / total / c->trained.mass;
}

/* A row draws an aim by its stakes, and then a perturbation by that aim's attention. */
static uint32_t perturb(const px_school *school, uint32_t row, double stake, px_random *random)
{
    const px_course *c = school->course;
    const size_t group = px_group_of(c, row);
    double mark = stake * px_random_unit(random);
    for (size_t a = 0; a < c->settings->aim_count; a++) {
        if (px_aim_concerns(c->settings->aims[a], c->material.labels, row))
            mark -= school->stakes[a * c->groups + group];
        if (mark < 0)
            return (uint32_t)px_draw_perturbation(attention_to(school, a, group), c->perturbations,
                                                  px_random_unit(random));
    }
    return (uint32_t)px_random_below(random, c->perturbations);
}

/* Drawing the bad perturbations more often is far less noisy than weighting them more would be. */
static void prepare(px_school *school, const px_coach *coach, px_examples examples,
                    px_random random)
{
    const px_course *c = school->course;
    const double least = set_stakes(school, coach);
    for (size_t i = 0; i < examples.count; i++) {
        const uint32_t row = examples.rows[i];
        const double *stakes = school->stakes + px_group_of(c, row);
        double stake = least;
        for (size_t a = 0; a < c->settings->aim_count; a++)
            stake += stakes[a * c->groups] *
                     px_aim_concerns(c->settings->aims[a], c->material.labels, row);
        coach->weights[i] = (float)(stake * px_weight_of(c, row));
        if (coach->perturbations)
            coach->perturbations[i] = perturb(school, row, stake, &random);
    }
}

/* `share` is what this pupil's lesson counts in the figures of the epoch. */
static bool learn_from(px_school *school, size_t pupil, double share, px_error *error)
{
    const px_course *c = school->course;
    const px_epoch *lesson = &school->lessons[pupil];
    double loss;
    if (!px_lesson_loss(c, lesson, &loss, error))
        return false;
    if (!isfinite(loss))
        return px_fail_diverged(c, "the loss is no longer finite", error);
    school->peak = fmax(school->peak, loss);
    school->loss += share * loss;
    for (size_t a = 0; a < c->settings->aim_count && school->scenarios > 1; a++) {
        if (!px_review(c, a, lesson, school->findings, error))
            return false;
        if (a == 0)
            school->worst += share * px_worst_harm(c, school->findings);
        if (!px_aim_is_mean(c->settings->aims[a]))
            px_resent(c, school->findings, school->lesson_count,
                      school->coaches[pupil].grudges + a * school->scenarios);
    }
    return true;
}

/* `rows` are those of all ranks. */
static bool review_lessons(px_school *school, size_t count, size_t rows, px_error *error)
{
    const double share = (double)rows / (double)school->course->trained.count / (double)count;
    for (size_t pupil = 0; pupil < count; pupil++)
        if (!learn_from(school, pupil, share, error))
            return false;
    school->lesson_count++;
    return true;
}

bool px_school_teach(px_school *school, size_t count, double first_rate, double last_rate,
                     px_error *error)
{
    const px_course *c = school->course;
    const size_t rows = c->trained.count;
    const double fall = (first_rate - last_rate) / (double)rows;
    px_random random = px_random_stream(
        px_mix(c->settings->seed, PX_FOR_LESSONS) + px_own_rank(c->cluster), school->epoch_count++);
    px_shuffle(school->order, c->trained.own, &random);
    school->loss = school->worst = 0;
    for (size_t part = 0; part < school->lessons_per_epoch; part++) {
        const size_t start = rows_before(school, part, rows);
        const size_t end = rows_before(school, part + 1, rows);
        const uint64_t seed = px_random_bits(&random);
        for (size_t pupil = 0; pupil < count; pupil++) {
            px_epoch *lesson = &school->lessons[pupil];
            lesson->examples.rows = school->order + lesson_start(school, part);
            lesson->examples.count = lesson_start(school, part + 1) - lesson_start(school, part);
            lesson->steps = first_step(school, part + 1) - first_step(school, part);
            lesson->first_rate = last_rate + fall * (double)(rows - start);
            lesson->last_rate = last_rate + fall * (double)(rows - end);
            if (lesson->weights)
                prepare(school, &school->coaches[pupil], lesson->examples,
                        px_random_stream(seed, pupil));
        }
        if (!px_mlp_train(c->engine, school->lessons, count, error) ||
            !review_lessons(school, count, end - start, error))
            return false;
    }
    return true;
}

void px_school_free(px_school *school)
{
    px_arena_free(&school->arena);
}
