#include "formula/problem.h"

#include "cluster/collective.h"
#include "formula/edges.h"
#include "formula/loader.h"
#include "table/source.h"

#include <stdlib.h>

const char *const px_measure_names[] = {"worst", "mean", "quantile", "cvar", "regret", NULL};

static bool fetch_text(px_problem *problem, const char *path, px_text *text, px_error *error)
{
    PX_AUTO(px_source) source = {0};
    if (!px_source_open(&source, path, error) ||
        !px_source_read(&source, text, 1, PX_LARGEST_PROBLEM + 1, error))
        return false;
    problem->file = source.name;
    return source.ended || px_fail(error, "%s: a problem may be %d MiB long at most", source.name,
                                   PX_LARGEST_PROBLEM >> 20);
}

static bool read_file(px_loader *l, const char *path, px_cluster *cluster, px_error *error)
{
    PX_AUTO(px_text) text = {0};
    l->problem->file = path;
    return (!px_is_first_rank(cluster) || fetch_text(l->problem, path, &text, error)) &&
           px_cluster_broadcast_text(cluster, 0, &text, error) &&
           px_loader_read(l, l->problem->file, 1, px_text_span(&text));
}

static bool load(px_problem *problem, const px_problem_source *source, px_scope table,
                 px_error *error)
{
    PX_AUTO(px_loader) l = {0};
    if (!px_loader_start(&l, problem, source, table, error))
        return false;
    problem->file = "-e";
    if (source->path && !read_file(&l, source->path, source->cluster, error))
        return false;
    size_t line = 1;
    for (size_t i = 0; i < source->statements.count; i++) {
        const px_span text = px_span_of(source->statements.items[i]);
        if (!px_loader_read(&l, "-e", line, text))
            return false;
        line += px_count_lines(text) + 1;
    }
    return px_loader_finish(&l, error);
}

bool px_problem_load(px_problem *problem, const px_problem_source *source, px_error *error)
{
    if (!px_problem_is_given(source))
        return px_fail_usage(error, "no problem; give -p FILE or -e TEXT");
    return load(problem, source, (px_scope){.advice = "declare it above its use"}, error) &&
           px_find_edges(problem, error);
}

bool px_problem_load_on_table(px_problem *problem, const px_problem_source *source,
                              px_column_scope *table, px_error *error)
{
    return load(problem, source, px_scope_of_columns(table), error);
}

bool px_measure_parse(px_measure *measure, const char *text, px_error *error)
{
    PX_AUTO(px_problem) problem = {0};
    if (!load(&problem, &(px_problem_source){.measure = text},
              (px_scope){.advice = "give a number"}, error))
        return false;
    *measure = problem.measure;
    return true;
}

void px_warn_of_unread_params(const px_problem *problem, const px_header *header,
                              const px_monitor *monitor)
{
    const px_goals *scalars = &problem->scalars;
    for (const px_goal *s = scalars->items; s < scalars->items + scalars->count; s++)
        if (problem->graph.nodes[s->node].depends == 0 &&
            px_header_exact(header, s->name) != PX_NONE)
            px_tell(monitor, PX_NOTE,
                    "%s: the column \"%s\" is not read, since %s makes it a constant", header->file,
                    s->name, s->place);
}

bool px_goals_add(px_goals *goals, const px_goal *goal, px_error *error)
{
    if (!PX_RESERVE(goals->items, goals->capacity, goals->count + 1))
        return px_fail_memory(error);
    goals->items[goals->count++] = *goal;
    return true;
}

void px_problem_free(px_problem *problem)
{
    px_graph_free(&problem->graph);
    px_factors_free(&problem->variables);
    px_factors_free(&problem->uncertain);
    px_factors_free(&problem->outputs);
    free(problem->criteria.items);
    free(problem->constraints.items);
    free(problem->scalars.items);
    px_arena_free(&problem->arena);
    *problem = (px_problem){0};
}
