#include "cli/common.h"

#include "base/threads.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const devices[] = {"auto", "cpu", "opencl", "list", NULL};

typedef struct {
    unsigned taken_with; /* 0 for every tool */
    const char *section;
    px_option option;
} common_option;

/* Copies those that the tool takes, starting a group wherever the section changes. */
static bool pick_options(const common_option *all, size_t count, unsigned takes, px_arena *arena,
                         px_option_group *group, px_error *error)
{
    px_option *next = PX_NEW(arena, px_option, 2 * count + 1);
    if (!px_arena_check(arena, error))
        return false;
    const char *section = "";
    for (const common_option *c = all; c < all + count; c++) {
        if (c->taken_with != 0 && !(c->taken_with & takes))
            continue;
        if (strcmp(c->section, section) != 0)
            *group++ = (px_option_group){section = c->section, ++next};
        *next++ = c->option;
    }
    *group = (px_option_group){0};
    return true;
}

bool px_gather_options(px_app *app, const px_tool *tool, px_arena *arena,
                       px_option_group groups[PX_MOST_OPTION_GROUPS], px_error *error)
{
    px_overrides *overrides = &app->reading.overrides;
    /* clang-format off */
    const common_option all[] = {
        {PX_TAKES_PROBLEM, "The problem",
         {'p', "problem", "FILE", "read the problem from FILE", .text = &app->problem.path}},
        {PX_TAKES_PROBLEM, "The problem",
         {'e', "expression", "TEXT", "add statements to the problem; may be repeated",
          .texts = &app->problem.statements}},
        {PX_TAKES_PROBLEM, "The problem",
         {'D', "define", "NAME=VALUE", "override a param", .texts = &app->problem.definitions}},
        {PX_TAKES_SCENARIOS, "The problem",
         {'z', "scenarios", "FILE", "a table with a column for each uncertain factor",
          .text = &app->scenario_path}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "nominal", NULL, "use the nominal values as the only scenario", .flag = &app->nominal}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "witness", NULL, "add where each worst case happens, and each constraint's slack",
          .flag = &app->witness}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "measure", "MEASURE", "worst (default), mean, quantile:P, cvar:P or regret",
          .text = &app->problem.measure, .choices = px_measure_names}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "weight", "COL", "the column with each scenario's weight", .text = &app->weight}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "certify", "TOL", "prove a bound on each worst case, to within TOL (default: 1e-6)",
          .positive = &app->tolerance, .implied = "1e-6"}},
        {PX_TAKES_SCENARIOS, "The problem",
         {0, "certify-budget", "N", "give up narrowing a bound after N boxes",
          .count = &app->proof_budget, .least = 1, .most = UINT32_MAX}},

        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec", "CMD", "a filter that turns a CSV of cases into a CSV of outputs",
          .text = &app->simulator.filter}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-batch", "N", "give the filter at most N cases at once",
          .count = &app->simulator.batch, .least = 1, .most = INT32_MAX}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-each", "CMD", "run CMD for each case, with {name} filled in; it prints name=value",
          .text = &app->simulator.each}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-template", "FILE", "fill in FILE too, in the case's folder; may be repeated",
          .texts = &app->simulator.templates}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-timeout", "SECONDS", "end a run that takes longer",
          .positive = &app->simulator.timeout}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-retries", "N", "try a case that fails N more times",
          .count = &app->simulator.retries, .most = 1000}},
        {PX_TAKES_SCENARIOS, "Simulators",
         {0, "exec-log", "FILE", "record every case in FILE, and reuse those that are there",
          .text = &app->simulator.log_path}},

        {PX_TAKES_CRITERIA, "Input",
         {0, "min", "COLS", "criteria to minimise, instead of the columns named min: and max:",
          .texts = &app->criteria.minimize}},
        {PX_TAKES_CRITERIA, "Input",
         {0, "max", "COLS", "criteria to maximise, likewise", .texts = &app->criteria.maximize}},
        {PX_TAKES_WHERE, "Input",
         {0, "where", "EXPR", "use only the rows where EXPR is true", .text = &app->where}},
        {PX_TAKES_SOURCE, "Input",
         {0, "source", "COL", "add a column with each row's file name",
          .text = &app->reading.source_column}},
        {PX_TAKES_DIALECT, "Input",
         {0, "delimiter", "C", "cells are separated by C, or by 'tab' or 'blank'",
          .text = &app->delimiter}},
        {PX_TAKES_DIALECT, "Input",
         {0, "decimal", "C", "the decimal mark is C, a point or a comma", .text = &app->decimal_mark}},
        {PX_TAKES_DIALECT, "Input",
         {0, "header", NULL, "the first row is names", .flag = &overrides->header}},
        {PX_TAKES_DIALECT, "Input",
         {0, "no-header", NULL, "the first row is data; the columns are c1, c2, ...",
          .flag = &overrides->no_header}},
        {PX_TAKES_DIALECT, "Input",
         {0, "skip", "N", "pass over the first N lines of each file", .count = &overrides->skip,
          .most = UINT32_MAX}},

        {0, "General",
         {'o', "output", "FILE", "write to FILE, whole or not at all", .text = &app->output_path}},
        {PX_TAKES_EXCEL, "General",
         {0, "excel", NULL, "write for a spreadsheet: with a BOM, and no text as a formula",
          .flag = &app->writer.excel}},
        {0, "General",
         {'j', "threads", "N", "use N threads (default: all usable cores)", .count = &app->threads,
          .least = 1, .most = PX_MOST_THREADS, .suits_host = true}},
        {PX_TAKES_DEVICE, "General",
         {0, "device", "DEVICE", "auto (default), cpu, opencl, opencl:N; or list to see them",
          .text = &app->device, .choices = devices, .environment = "PESSIMAX_DEVICE",
          .suits_host = true}},
        {PX_TAKES_MPI, "General",
         {0, "mpi", NULL, "share the work among the ranks of mpirun or srun", .flag = &app->spreads}},
        {PX_TAKES_SEED, "General",
         {0, "seed", "N", "start the random numbers from N (default: 1)", .count = &app->seed,
          .most = UINT64_MAX, .environment = "PESSIMAX_SEED"}},
        {0, "General",
         {0, "stats", "FILE", "write a row with the device, rows and seconds to FILE",
          .text = &app->stats_path}},
        {0, "General",
         {'q', "quiet", NULL, "show errors only", .flag = &app->console.quiet, .suits_host = true}},
        {0, "General",
         {'v', "verbose", NULL, "say what runs where", .flag = &app->console.verbose,
          .suits_host = true}},
        {0, "General", {'h', "help", NULL, "show this help", .flag = &app->help}},
        {0, "General", {0, "version", NULL, "show the version", .flag = &app->version}},
        {0, "General", {0, "complete", "WORD", NULL, .text = &app->complete}},
    };
    /* clang-format on */
    if (tool->options)
        *groups++ = (px_option_group){"Options", tool->options};
    if (tool->network_options)
        *groups++ = (px_option_group){"Limits, inputs and reports", tool->network_options};
    if (tool->data_options)
        *groups++ = (px_option_group){"The data", tool->data_options};
    return pick_options(all, PX_LENGTH(all), tool->takes, arena, groups, error);
}

static bool apply_delimiter(const char *text, char *delimiter, px_error *error)
{
    static const struct {
        const char *name;
        char delimiter;
    } named[] = {{"tab", '\t'}, {"\\t", '\t'}, {"blank", ' '}, {"space", ' '}};
    for (size_t i = 0; i < PX_LENGTH(named); i++) {
        if (strcmp(text, named[i].name) == 0) {
            *delimiter = named[i].delimiter;
            return true;
        }
    }
    *delimiter = text[0];
    return (strlen(text) == 1 && !strchr("\"\r\n", text[0]) && (unsigned char)text[0] < 0x80) ||
           px_fail_usage(error, "--delimiter: give one ASCII character other than a quote, or tab, "
                                "or blank");
}

static bool apply_dialect(px_app *app, px_error *error)
{
    px_overrides *overrides = &app->reading.overrides;
    if (overrides->header && overrides->no_header)
        return px_fail_usage(error, "give --header or --no-header, not both");
    if (app->decimal_mark) {
        if (strcmp(app->decimal_mark, ".") != 0 && strcmp(app->decimal_mark, ",") != 0)
            return px_fail_usage(error, "--decimal: give a point or a comma, as in --decimal=,");
        overrides->decimal_mark = app->decimal_mark[0];
    }
    return !app->delimiter || apply_delimiter(app->delimiter, &overrides->delimiter, error);
}

/* A setting that only the environment has. `choice` stays as it is if the variable is not set. */
static bool read_setting(const char *variable, const char *const *choices, int *choice,
                         px_error *error)
{
    const px_option table[] = {
        {.name = variable, .choice = choice, .choices = choices, .environment = variable}, {0}};
    return px_parse_options((px_option_group[]){{NULL, table}, {0}}, (char *[]){NULL}, NULL, error);
}

static bool apply_device(px_app *app, px_error *error)
{
    static const char *const layouts[] = {"auto", "wide", "tiled", NULL};
    const px_simd best = px_best_simd();
    int simd = (int)best, layout = PX_LAYOUT_AUTO;
    if (!read_setting("PESSIMAX_SIMD", px_simd_names, &simd, error) ||
        !read_setting("PESSIMAX_OPENCL_LAYOUT", layouts, &layout, error))
        return false;
    app->compute.simd = (px_simd)px_min((size_t)simd, best);
    app->compute.layout = (px_layout)layout;
    /* An option's text is not copied, so its address tells where it came from. */
    app->compute.is_standing = app->device == getenv("PESSIMAX_DEVICE");
    const bool lists = app->device && strcmp(app->device, "list") == 0;
    return px_compute_parse(&app->compute, app->device && !lists ? app->device : "auto", error);
}

static void apply_threads(px_app *app)
{
    char count[32];
    if (app->threads == 0)
        app->threads = px_usable_cores();
    omp_set_num_threads((int)app->threads);
    snprintf(count, sizeof count, "%d", (int)app->threads);
    setenv("POCL_MAX_PTHREAD_COUNT", count, false);
    /*
     * Woken for a short kernel, PoCL's threads often share a core. It can pin thread N to core N,
     * which is right only if they are to have the whole machine.
     */
    if (!app->shares_host && app->threads == px_usable_cores() &&
        (long)app->threads == sysconf(_SC_NPROCESSORS_CONF))
        setenv("POCL_AFFINITY", "1", false);
}

bool px_apply_options(px_app *app, px_error *error)
{
    apply_threads(app);
    return apply_dialect(app, error) && apply_device(app, error);
}
