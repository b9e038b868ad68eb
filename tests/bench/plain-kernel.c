/*
 * The quadratic task's worst cases by the obvious OpenCL kernel: one work-item for each candidate,
 * looping over the scenarios. Its --stats compare with mcou-minimax's.
 */
#include "cli/app.h"
#include "compute/opencl/runtime.h"
#include "mcou/population.h"

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "kernel void worst(uint count, uint scenarios, global const double *x,\n"
    "                  global const double *z, global double *f)\n"
    "{\n"
    "    const size_t i = get_global_id(0);\n"
    "    if (i >= count)\n"
    "        return;\n"
    "    const double x1 = x[2 * i], x2 = x[2 * i + 1];\n"
    "    double least1 = INFINITY, least2 = INFINITY;\n"
    "    for (uint s = 0; s < scenarios; s++) {\n"
    "        const double z1 = z[2 * s], z2 = z[2 * s + 1];\n"
    "        const double f1 = x1 * x1 + x2 * x2 - x1 * (z1 * z1 - z2 * z2);\n"
    "        const double f2 = x1 * x1 - x2 * x2 - x1 * (z1 * z1 + z2 * z2);\n"
    "        least1 = f1 < least1 ? f1 : least1;\n"
    "        least2 = f2 < least2 ? f2 : least2;\n"
    "    }\n"
    "    f[2 * i] = least1;\n"
    "    f[2 * i + 1] = least2;\n"
    "}\n";

static bool evaluate(px_opencl *opencl, const px_matrix *x, const px_matrix *z, px_matrix *f,
                     px_error *error)
{
    const size_t row_size = 2 * sizeof(double);
    PX_AUTO(px_buffer) candidates = {0}, scenarios = {0}, results = {0};
    const px_launch launch = {.source = source,
                              .name = "worst",
                              .numbers = (cl_uint[]){x->rows, z->rows},
                              .number_count = 2,
                              .buffers = (const px_buffer *[]){&candidates, &scenarios, &results},
                              .buffer_count = 3,
                              .items = {x->rows, 1}};
    return px_matrix_resize(f, x->rows, 2, error) &&
           px_buffer_fill(opencl, &candidates, x->values, x->rows * row_size, error) &&
           px_buffer_fill(opencl, &scenarios, z->values, z->rows * row_size, error) &&
           px_buffer_fill(opencl, &results, NULL, x->rows * row_size, error) &&
           px_opencl_launch(opencl, &launch, error) &&
           px_buffer_read(opencl, &results, f->values, x->rows * row_size, error);
}

static bool run(px_app *app, const void *settings, px_error *error)
{
    (void)settings;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_matrix) x = {0}, f = {0};
    PX_AUTO(px_conditions) conditions = {0};
    px_opencl *opencl = app->compute.opencl;
    if (!opencl || app->operands.count != 1)
        return px_fail_usage(error, "give --device opencl and one file");
    if (!px_app_load_problem(app, &problem, error) ||
        !px_app_load_conditions(app, &problem, true, &conditions, error) ||
        !px_load_factors(app->operands.items[0], &app->reading, &problem.variables, PX_MUST_EXIST,
                         &x, error))
        return false;
    opencl->group_size = 64;
    px_compute_begin(&app->compute);
    const bool evaluated = evaluate(opencl, &x, &conditions.scenarios, &f, error);
    px_compute_end(&app->compute);
    return evaluated && px_writer_add(&app->writer, "max:f1", error) &&
           px_writer_add(&app->writer, "max:f2", error) && px_app_write(app, NULL, &f, error);
}

int main(int argc, char **argv)
{
    const px_tool tool = {.name = "plain-kernel",
                          .operands = "FILE",
                          .summary = "The quadratic task by a plain OpenCL kernel.",
                          .example =
                              "plain-kernel --device opencl -p quadratic.mcou -z z.csv x.csv",
                          .takes = PX_TAKES_PROBLEM | PX_TAKES_SCENARIOS | PX_TAKES_DEVICE,
                          .run = run};
    return px_tool_main(&tool, argc, argv);
}
