#include "learn/svm/opencl/program.h"

enum { LARGEST_TEAM = 256 };

bool px_svm_program_write(px_svm_program *program, px_opencl *opencl, const px_points *points,
                          px_error *error)
{
    const bool tiled = opencl->layout == PX_LAYOUT_TILED;
    *program = (px_svm_program){.opencl = opencl,
                                .tiled = tiled,
                                .width = tiled ? 1 : PX_PANEL,
                                .group = tiled ? opencl->group_size : 1,
                                .team = tiled ? px_min(opencl->largest_group, LARGEST_TEAM) : 1};
    const struct {
        const char *name;
        size_t value;
    } constants[] = {{"WIDTH", program->width},  {"TEAM", program->team}, {"PANEL", PX_PANEL},
                     {"SEATS", PX_DEVICE_SEATS}, {"SPAN", PX_SPAN},       {"RISE", PX_CAN_RISE},
                     {"FALL", PX_CAN_FALL},      {"RBF", PX_RBF},         {"LINEAR", PX_LINEAR},
                     {"SIGMOID", PX_SIGMOID}};
    px_text *source = &program->source;
    for (size_t i = 0; i < PX_LENGTH(constants); i++)
        px_text_format(source, "#define %s %zu\n", constants[i].name, constants[i].value);
    if (points->precision == PX_QUICK)
        px_text_put(source, "#define QUICK\n");
    if (points->frame->sparse)
        px_text_format(source, "#define SPARSE\ntypedef %s offset;\n",
                       sizeof(size_t) == sizeof(cl_ulong) ? "ulong" : "uint");
    px_text_format(source, "%s%s%s%s%s", px_kernel_svm, px_kernel_svm_rows, px_kernel_svm_cache,
                   px_kernel_svm_choose, px_kernel_svm_solve);
    px_text_add(source, (px_span){"", 1});
    return px_text_check(source, error);
}

void px_svm_program_free(px_svm_program *program)
{
    px_text_free(&program->source);
}
