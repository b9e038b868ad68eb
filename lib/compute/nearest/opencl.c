/* Runs kernels/nearest.cl. */
#include "compute/nearest/floors.h"
#include "compute/opencl/runtime.h"

#include <stdlib.h>

enum { WIDE_QUERIES = 4 }; /* for each work-item, as in the kernel */

struct px_floors {
    px_opencl *opencl;
    const px_tree *tree;
    px_buffer panels, halves, anchors, queries, results;
};

px_floors *px_floors_new(px_opencl *opencl, const px_tree *tree, px_error *error)
{
    const size_t size = tree->leaf_count * PX_PANEL * sizeof(float);
    px_floors *floors = px_allocate(sizeof *floors, error);
    if (!floors)
        return NULL;
    *floors = (px_floors){.opencl = opencl, .tree = tree};
    if (px_buffer_fill(opencl, &floors->panels, tree->panels, size * tree->sketcher->width,
                       error) &&
        px_buffer_fill(opencl, &floors->anchors, tree->anchors,
                       tree->leaf_count * px_sketch_stride(tree->sketcher) * sizeof(float),
                       error) &&
        px_buffer_fill(opencl, &floors->halves, tree->halves, size, error))
        return floors;
    px_floors_free(floors);
    return NULL;
}

static bool send_queries(px_floors *floors, const px_sketches *sketches, size_t count,
                         size_t padded, px_error *error)
{
    const size_t width = floors->tree->sketcher->width;
    PX_AUTO(px_arena) scratch = {0};
    float *columns = PX_NEW(&scratch, float, (width * padded));
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++)
            columns[j * padded + i] = sketches->values[i * sketches->stride + j];
    return px_buffer_fill(floors->opencl, &floors->queries, columns,
                          width * padded * sizeof *columns, error);
}

bool px_floors_find(px_floors *floors, const px_sketches *sketches, size_t count, float *results,
                    px_error *error)
{
    enum { MOST_LEAVES_ABREAST = 1 << 15 }; /* a GPU limits the second dimension */
    px_opencl *opencl = floors->opencl;
    const size_t leaves = floors->tree->leaf_count, size = count * leaves * sizeof *results;
    const size_t each = opencl->layout == PX_LAYOUT_TILED ? 1 : WIDE_QUERIES;
    const float halving = px_sketch_halving(floors->tree->sketcher);
    cl_uint halving_bits;
    memcpy(&halving_bits, &halving, sizeof halving_bits);
    const px_launch launch = {
        .source = px_kernel_nearest,
        .name = "find_floors",
        .numbers = (cl_uint[]){count, leaves, floors->tree->sketcher->width, halving_bits},
        .number_count = 4,
        .buffers = (const px_buffer *[]){&floors->queries, &floors->panels, &floors->halves,
                                         &floors->anchors, &floors->results},
        .buffer_count = 5,
        .items = {px_divide_up(count, each), px_min(leaves, MOST_LEAVES_ABREAST)}};
    return send_queries(floors, sketches, count, launch.items[0] * each, error) &&
           px_buffer_fill(opencl, &floors->results, NULL, size, error) &&
           px_opencl_launch(opencl, &launch, error) &&
           px_buffer_read(opencl, &floors->results, results, size, error);
}

void px_floors_free(px_floors *floors)
{
    if (!floors)
        return;
    px_buffer_free(&floors->panels);
    px_buffer_free(&floors->halves);
    px_buffer_free(&floors->anchors);
    px_buffer_free(&floors->queries);
    px_buffer_free(&floors->results);
    free(floors);
}
