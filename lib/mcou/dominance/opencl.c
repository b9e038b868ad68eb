/* Runs kernels/dominators.cl. */
#include "compute/opencl/runtime.h"
#include "mcou/dominance/cloud.h"

enum { WIDE_LANES = 32, SHORTEST_LAUNCH = 4096 /* points */ };

/* Comparisons. A desktop's GPU driver ends a kernel that runs for seconds. */
static const double LONGEST_LAUNCH = 2e10;

bool px_opencl_counts(px_opencl *opencl, const px_cloud *cloud, int32_t *counts, px_error *error)
{
    const size_t size = cloud->size, bytes = size * sizeof(int32_t);
    const bool tiled = opencl->layout == PX_LAYOUT_TILED;
    const size_t lanes = tiled ? 1 : WIDE_LANES;
    if (size == 0)
        return true;
    if (tiled && (cloud->axes + 1) * opencl->group_size * sizeof(int32_t) > opencl->local_memory)
        return px_fail(error,
                       "the device's local memory is too small for %zu criteria; try "
                       "--device cpu",
                       cloud->axes + 1);

    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_buffer) places = {0}, weights = {0}, results = {0};
    const char *source = px_arena_format(&scratch, "#define AXES %zu\n#define LANES %zu\n%s",
                                         cloud->axes, lanes, px_kernel_dominators);
    if (!px_arena_check(&scratch, error) ||
        !px_buffer_fill(opencl, &places, cloud->places, cloud->axes * bytes, error) ||
        !px_buffer_fill(opencl, &weights, cloud->weights, bytes, error) ||
        !px_buffer_fill(opencl, &results, NULL, bytes, error))
        return false;

    const size_t step = px_max(SHORTEST_LAUNCH, (size_t)LONGEST_LAUNCH / (size * cloud->axes));
    for (size_t start = 0; start < size; start += step) {
        const size_t end = px_min(start + step, size);
        const px_launch launch = {.source = source,
                                  .name = "count_dominators",
                                  .numbers = (cl_uint[]){end, start, size},
                                  .number_count = 3,
                                  .buffers = (const px_buffer *[]){&places, &weights, &results},
                                  .buffer_count = 3,
                                  .items = {px_divide_up(end - start, lanes), 1}};
        if (!px_opencl_launch(opencl, &launch, error))
            return false;
    }
    return px_buffer_read(opencl, &results, counts, bytes, error);
}
