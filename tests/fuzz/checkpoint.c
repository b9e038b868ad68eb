/* A checkpoint, whose checksum is put right. Whatever loads is searched for a generation. */
#include "base/random.h"
#include "fuzz.h"
#include "mcou/search.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>

/* That of tests/formats/checkpoint-1. */
static const char *const PROBLEM = "param limit = 2\n"
                                   "var width in [0, 2]\n"
                                   "var bolts in [1, 4] integer\n"
                                   "uncertain load in [0, 2]\n"
                                   "minimize mass = width + bolts\n"
                                   "maximize grip = bolts * width + (load - width)^2\n"
                                   "require load * (2 * width - load) <= limit\n";
enum { POPULATION = 8, SEED = 1, LONGEST_LINE = 128 };

static void add_to_sum(uint64_t *sum, uint64_t word)
{
    *sum = px_random_bits(&(px_random){*sum ^ word});
}

/* Takes a line and any numbers that it announces. False if they are not all there. */
static bool sum_section(px_span *rest, uint64_t *sum)
{
    char line[LONGEST_LINE], *end;
    const char *last = memchr(rest->bytes, '\n', px_min(rest->length, sizeof line - 1));
    if (!last)
        return false;
    const size_t length = (size_t)(last + 1 - rest->bytes);
    *(char *)mempcpy(line, rest->bytes, length) = '\0';
    *rest = px_span_after(*rest, length);
    for (const char *c = line; *c; c++)
        add_to_sum(sum, (unsigned char)*c);
    const size_t rows = strtoul(line + strcspn(line, " "), &end, 10);
    for (size_t count = rows * strtoul(end, NULL, 10); count > 0; count--) {
        uint64_t word;
        if (rest->length < sizeof word)
            return false;
        memcpy(&word, rest->bytes, sizeof word);
        add_to_sum(sum, le64toh(word));
        *rest = px_span_after(*rest, sizeof word);
    }
    return true;
}

static void seal(px_span checkpoint, px_text *sealed)
{
    uint64_t sum = 0;
    px_span rest = checkpoint;
    while (!px_span_starts(rest, "end ")) {
        if (!sum_section(&rest, &sum)) {
            px_text_add(sealed, checkpoint);
            return;
        }
    }
    px_text_add(sealed, (px_span){checkpoint.bytes, checkpoint.length - rest.length});
    px_text_format(sealed, "end %016" PRIx64 "\n", sum);
}

static void check_designs(const px_factors *variables, const px_matrix *designs)
{
    for (size_t row = 0; row < designs->rows; row++)
        for (size_t j = 0; j < variables->count; j++)
            MUST(px_factor_check(&variables->items[j], px_row(designs, row)[j], &failure));
}

/* Laying the box's net takes far longer than a generation, so all inputs share one search. */
static px_search *fresh_search(void)
{
    static px_problem problem;
    static px_compute compute = {.choice = PX_DEVICE_CPU, .monitor = &proofreader};
    static const px_conditions conditions = {.seed = SEED};
    static px_search s = {.problem = &problem,
                          .conditions = &conditions,
                          .population = POPULATION,
                          .seed = SEED,
                          .budget.generations = 1,
                          .compute = &compute};
    if (!problem.file) {
        const px_problem_source source = {.statements = {(const char *[]){PROBLEM}, 1, 1}};
        MUST(px_problem_load(&problem, &source, &failure) &&
             px_search_run(&s, &(px_matrix){0}, &failure));
    }
    const px_evolution evolution = {s.evolution.objective, POPULATION, SEED, .compute = &compute};
    px_evolution_free(&s.evolution);
    px_archive_free(&s.archive);
    s.evolution = evolution;
    s.archive = (px_archive){.box = &s.minimax.box, .evolution = &s.evolution};
    s.past.rows = 0;
    return &s;
}

void fuzz_checkpoint(px_span input)
{
    PX_AUTO(px_text) sealed = {0};
    px_search *search = fresh_search();
    bool found;
    seal(input, &sealed);
    search->checkpoint = write_file("checkpoint", px_text_span(&sealed));
    if (!accepted(px_search_restore(search, &found, &failure)) || !found)
        return;
    MUST(px_archive_start(&search->archive, &failure) &&
         px_evolution_step(&search->evolution, POPULATION, &failure) &&
         px_archive_review(&search->archive, &failure));
    check_designs(&search->problem->variables, &search->evolution.population);
}
