/* What a checkpoint holds of a search, and whether it belongs to this one. */
#include "mcou/search.h"

#include "base/random.h"
#include "mcou/checkpoint.h"

/* These are rows of the section "run", each of 64 bits in two halves. Add only at the end. */
enum { PROBLEM, SCENARIOS, SIMULATOR, SEED, POPULATION, GENERATION, JUDGED, EVALUATIONS, FACTS };

enum { SECTIONS = 9 };

static void list_sections(px_search *s, px_matrix *run, px_checkpoint_section sections[SECTIONS])
{
    const px_checkpoint_section all[SECTIONS] = {{"run", run},
                                                 {"population", &s->evolution.population},
                                                 {"scores", &s->evolution.scores},
                                                 {"learned", &s->evolution.learned},
                                                 {"archive", &s->archive.scenarios},
                                                 {"last-used", &s->archive.last_used},
                                                 {"schedule", &s->archive.schedule},
                                                 {"history", &s->past},
                                                 {0}};
    memcpy(sections, all, sizeof all);
}

static uint64_t mix_matrix(uint64_t hash, const px_matrix *matrix)
{
    hash = px_mix(hash, matrix->rows);
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
        hash = px_mix_number(hash, matrix->values[i]);
    return hash;
}

static void state_facts(const px_search *s, uint64_t facts[FACTS])
{
    const px_conditions *conditions = s->conditions;
    const px_simulator *simulator = s->minimax.finite.cases.simulator;
    facts[PROBLEM] = s->problem->fingerprint;
    facts[SCENARIOS] = mix_matrix(mix_matrix(0, &conditions->scenarios), &conditions->weights);
    facts[SIMULATOR] = simulator ? px_simulator_fingerprint(simulator) : 0;
    facts[SEED] = s->seed;
    facts[POPULATION] = s->population;
    facts[GENERATION] = s->evolution.generation;
    facts[JUDGED] = s->evolution.judged;
    facts[EVALUATIONS] = px_is_box(conditions) ? px_box_evaluations(&s->minimax.box) : 0;
}

bool px_search_save(px_search *search, px_error *error)
{
    uint64_t facts[FACTS];
    double halves[FACTS][2];
    state_facts(search, facts);
    for (size_t i = 0; i < FACTS; i++) {
        halves[i][0] = (double)(facts[i] >> 32);
        halves[i][1] = (double)(uint32_t)facts[i];
    }
    px_matrix run = {.values = halves[0], .rows = FACTS, .columns = 2};
    px_checkpoint_section sections[SECTIONS];
    list_sections(search, &run, sections);
    return px_checkpoint_save(search->checkpoint, sections, error);
}

static bool check_facts(px_search *s, const uint64_t saved[FACTS], px_error *error)
{
    static const char *const differences[] = {[PROBLEM] = "another problem, or other params",
                                              [SCENARIOS] = "other scenarios or weights",
                                              [SEED] = "another --seed",
                                              [POPULATION] = "another --population"};
    uint64_t facts[FACTS];
    state_facts(s, facts);
    for (size_t i = 0; i < PX_LENGTH(differences); i++)
        if (differences[i] && facts[i] != saved[i])
            return px_fail(error,
                           "%s: the checkpoint was made with %s; undo the change, or remove the "
                           "file to start again",
                           s->checkpoint, differences[i]);
    s->has_new_simulator = facts[SIMULATOR] != saved[SIMULATOR];
    if (s->has_new_simulator)
        px_tell(s->compute->monitor, PX_NOTE,
                "%s: the simulator's command or template has changed, so the saved designs are run "
                "again",
                s->checkpoint);
    return true;
}

static bool read_facts(const px_matrix *run, uint64_t facts[FACTS])
{
    if (run->rows < FACTS || run->columns != 2)
        return false;
    for (size_t i = 0; i < FACTS; i++) {
        const double high = px_row(run, i)[0], low = px_row(run, i)[1];
        if (!(high >= 0 && high <= UINT32_MAX && low >= 0 && low <= UINT32_MAX))
            return false;
        facts[i] = (uint64_t)high << 32 | (uint64_t)low;
    }
    return facts[GENERATION] > 0;
}

static bool has_the_right_shape(const px_search *s)
{
    const px_problem *p = s->problem;
    const px_evolution *e = &s->evolution;
    return e->population.rows == s->population && e->population.columns == p->variables.count &&
           e->scores.rows == s->population && e->scores.columns == p->criteria.count + 1 &&
           (s->past.rows == 0 || s->past.columns == px_history_width(p));
}

/* Breeding takes this for granted. */
static bool has_possible_designs(const px_search *s)
{
    const px_factors *variables = &s->problem->variables;
    const px_matrix *designs = &s->evolution.population;
    px_error ignored;
    for (size_t row = 0; row < designs->rows; row++)
        for (size_t j = 0; j < variables->count; j++)
            if (!px_factor_check(&variables->items[j], px_row(designs, row)[j], &ignored))
                return false;
    return true;
}

static bool refuse_inconsistent(const px_search *s, px_error *error)
{
    return px_fail(error,
                   "%s: the checkpoint's parts do not fit together; remove it to start again",
                   s->checkpoint);
}

bool px_search_restore(px_search *search, bool *found, px_error *error)
{
    PX_AUTO(px_matrix) run = {0};
    px_checkpoint_section sections[SECTIONS];
    uint64_t facts[FACTS];
    list_sections(search, &run, sections);
    if (!px_checkpoint_load(search->checkpoint, sections, found, error))
        return false;
    if (!*found)
        return true;
    if (!read_facts(&run, facts))
        return refuse_inconsistent(search, error);
    if (!check_facts(search, facts, error))
        return false;
    if (!has_the_right_shape(search) || !has_possible_designs(search))
        return refuse_inconsistent(search, error);
    search->evolution.generation = facts[GENERATION];
    search->evolution.judged = facts[JUDGED];
    search->minimax.box.evaluations = facts[EVALUATIONS];
    px_tell(search->compute->monitor, PX_NOTE, "%s: resuming after generation %zu",
            search->checkpoint, search->evolution.generation);
    return px_evolution_resume(&search->evolution, error);
}
