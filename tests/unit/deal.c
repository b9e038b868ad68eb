/* What a deal promises, on random decks. */
#include "unit.h"

#include "learn/score/deal.h"

enum { MOST_ROWS = 300, MOST_KEYS = 30, MOST_PARTS = 5, TRIALS = 500 };

typedef struct {
    px_deck deck;
    uint32_t strata[MOST_ROWS], groups[MOST_ROWS], hands[MOST_ROWS];
    double shares[MOST_PARTS];
    size_t parts;
} game;

/* Of uneven sizes, and none empty. */
static px_keys draw_keys(px_random *random, uint32_t *numbers, size_t rows, size_t least)
{
    const size_t count = least + px_random_below(random, px_min(rows, MOST_KEYS) - least + 1);
    for (size_t row = 0; row < rows; row++)
        numbers[row] =
            (uint32_t)(row < count ? row
                                   : px_random_below(random, 1 + px_random_below(random, count)));
    return (px_keys){numbers, count};
}

static void set_up(game *g, uint64_t trial)
{
    px_random random = px_random_stream(3, trial);
    g->parts = 2 + px_random_below(&random, MOST_PARTS - 1);
    for (size_t part = 0; part < g->parts; part++)
        g->shares[part] = 1 / (double)g->parts;
    if (g->parts == 2) {
        g->shares[1] = px_random_unit(&random);
        g->shares[0] = 1 - g->shares[1];
    }
    g->deck.seed = trial;
    g->deck.rows = MOST_PARTS + px_random_below(&random, MOST_ROWS - MOST_PARTS);
    g->deck.strata = draw_keys(&random, g->strata, g->deck.rows, 1);
    g->deck.groups = draw_keys(&random, g->groups, g->deck.rows, MOST_PARTS);
}

/* The rows with this key in this part; PX_NONE stands for any. */
static double count_rows(const game *g, const uint32_t *keys, size_t key, size_t part)
{
    double count = 0;
    for (size_t row = 0; row < g->deck.rows; row++)
        count += (key == PX_NONE || keys[row] == key) && (part == PX_NONE || g->hands[row] == part);
    return count;
}

static double surplus(const game *g, size_t stratum, size_t part)
{
    return count_rows(g, g->strata, stratum, part) -
           g->shares[part] * count_rows(g, g->strata, stratum, PX_NONE);
}

START_TEST(each_stratum_is_shared_to_within_a_row)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        game g;
        set_up(&g, trial);
        g.deck.groups = (px_keys){0};
        MUST(px_deal(&g.deck, g.shares, g.parts, g.hands, &failure));
        for (size_t part = 0; part < g.parts; part++) {
            EXPECT(count_rows(&g, g.strata, PX_NONE, part) > 0, "an empty part");
            EXPECT(fabs(surplus(&g, PX_NONE, part)) < 1, "trial %d: the total", (int)trial);
            for (size_t s = 0; s < g.deck.strata.count; s++)
                EXPECT(fabs(surplus(&g, s, part)) < 1, "trial %d: stratum %zu", (int)trial, s);
        }
    }
}
END_TEST

START_TEST(groups_stay_whole_and_fill_every_part)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        game g;
        double largest = 0;
        set_up(&g, trial);
        if (trial % 2)
            g.deck.strata = (px_keys){NULL, 1};
        MUST(px_deal(&g.deck, g.shares, g.parts, g.hands, &failure));
        for (size_t row = 0; row < g.deck.rows; row++)
            EXPECT(g.hands[row] == g.hands[g.groups[row]], "trial %d: a broken group", (int)trial);
        for (size_t group = 0; group < g.deck.groups.count; group++)
            largest = fmax(largest, count_rows(&g, g.groups, group, PX_NONE));
        for (size_t part = 0; part < g.parts; part++) {
            EXPECT(count_rows(&g, g.strata, PX_NONE, part) > 0, "an empty part");
            EXPECT(trial % 2 == 0 || fabs(surplus(&g, PX_NONE, part)) <= largest,
                   "trial %d: off by more than a group", (int)trial);
        }
    }
}
END_TEST

/* Of 3 strata of 10 rows, with and without groups of 2. Five standard deviations are 0.05. */
START_TEST(every_row_is_as_likely_to_be_tested)
{
    enum { ROWS = 30, DEALS = 2000 };
    uint32_t strata[ROWS], groups[ROWS], hands[ROWS];
    double tested[ROWS] = {0};
    for (uint32_t row = 0; row < ROWS; row++) {
        strata[row] = row / 10;
        groups[row] = row / 2;
    }
    for (uint64_t seed = 0; seed < DEALS; seed++) {
        const px_deck deck = {ROWS, {strata, 3}, {groups, _i ? ROWS / 2 : 0}, seed};
        MUST(px_deal(&deck, (double[]){0.8, 0.2}, 2, hands, &failure));
        for (size_t row = 0; row < ROWS; row++)
            tested[row] += hands[row];
    }
    for (size_t row = 0; row < ROWS; row++)
        ck_assert_double_eq_tol(tested[row] / DEALS, 0.2, 0.05);
}
END_TEST

TESTS
{
    tcase_add_test(plain, each_stratum_is_shared_to_within_a_row);
    tcase_add_test(plain, groups_stay_whole_and_fill_every_part);
    tcase_add_loop_test(plain, every_row_is_as_likely_to_be_tested, 0, 2);
}
