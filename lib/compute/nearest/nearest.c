#include "compute/nearest/nearest.h"

#include "compute/nearest/batch.h"
#include "compute/nearest/postings.h"
#include "compute/nearest/surplus.h"

#include <stdlib.h>

/* Of a plain product; boxes spare the CPU more than half of one, and all of it in few columns. */
static const double PRODUCTS_PER_SECOND = 1e11;
enum { FEW_COLUMNS = 24 };

const char *const px_distance_words[] = {"euclidean", "cosine", NULL};

struct px_nearest {
    px_postings postings; /* either these, */
    px_space space;       /* or the rest */
    px_sketcher sketcher;
    px_tree tree;
    px_floors *device;
    px_arena arena;
};

static bool plant(px_nearest *n, size_t queries, px_compute *compute, px_error *error)
{
    if (!px_space_survey(&n->space, &n->arena, error) ||
        !px_sketcher_make(&n->sketcher, &n->space, queries, &n->arena, error) ||
        !px_tree_grow(&n->tree, &n->sketcher, error))
        return false;
    const size_t width = n->sketcher.width > FEW_COLUMNS ? n->sketcher.width : 0;
    const double products = (double)queries * (double)n->space.rows.rows * (double)width;
    px_opencl *opencl =
        px_compute_choose(compute, (px_job){.core_seconds = products / PRODUCTS_PER_SECOND});
    return !opencl || (n->device = px_floors_new(opencl, &n->tree, error));
}

static bool post(px_nearest *n, const px_compute *compute, px_error *error)
{
    if (px_insists_on_opencl(compute))
        return px_fail(error, "rows as sparse as these are searched on the CPU; give --device cpu");
    return px_postings_make(&n->postings, &n->arena, error);
}

px_nearest *px_nearest_new(const px_raw_rows *rows, px_distance distance, size_t queries,
                           px_compute *compute, px_error *error)
{
    px_nearest *n = px_allocate(sizeof *n, error);
    if (!n)
        return NULL;
    n->postings = (px_postings){.rows = *rows, .distance = distance};
    n->space = (px_space){
        .rows = *rows, .distance = distance, .loops = px_nearest_loops_for(compute->simd)};
    if (px_suits_postings(rows, distance) ? post(n, compute, error)
                                          : plant(n, queries, compute, error))
        return n;
    px_nearest_free(n);
    return NULL;
}

static bool search(px_nearest *n, const px_raw_rows *queries, const px_neighbors *found,
                   px_error *error)
{
    const size_t choice = n->space.rows.rows - !queries;
    if (found->count == 0 || found->count > choice)
        return px_fail(error, "cannot find %zu neighbours among %zu row%s", found->count, choice,
                       px_plural(choice));
    return n->postings.entries ? px_postings_search(&n->postings, queries, found, error)
                               : px_search_batch(&n->tree, n->device, queries, found, error);
}

bool px_nearest_find(px_nearest *nearest, const px_raw_rows *queries, const px_neighbors *found,
                     px_error *error)
{
    if (!search(nearest, queries, found, error))
        return false;
    px_count_surplus(&nearest->space.rows, nearest->space.distance, queries, found);
    return true;
}

bool px_nearest_others(px_nearest *nearest, const px_neighbors *found, px_error *error)
{
    return search(nearest, NULL, found, error);
}

void px_nearest_free(px_nearest *nearest)
{
    if (!nearest)
        return;
    px_floors_free(nearest->device);
    px_tree_free(&nearest->tree);
    px_arena_free(&nearest->arena);
    free(nearest);
}
