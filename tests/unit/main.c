/* Runs the unit tests, and reports in TAP. $CK_RUN_CASE chooses "plain" or "device". */
#include "unit.h"

#include <stdlib.h>

enum { TIME_LIMIT = 300, MOST_FILES = 256 };

px_error failure;

static test_list *lists[MOST_FILES];
static size_t list_count;

void enlist(test_list *add)
{
    if (list_count == MOST_FILES)
        abort();
    lists[list_count++] = add;
}

static bool is_set_to(const char *variable, const char *value)
{
    const char *setting = getenv(variable);
    return setting && strcmp(setting, value) == 0;
}

size_t full_or_quick(size_t full, size_t quick)
{
    const char *setting = getenv("PESSIMAX_QUICK_TESTS");
    return setting && *setting ? quick : full;
}

/* An open device points back at this, so it must outlive the call that opens it. */
static px_compute compute;

bool has_run_a_kernel(void)
{
    return compute.used_opencl;
}

px_compute open_test_device(void)
{
    compute = (px_compute){.simd = px_best_simd()};
    for (px_simd simd = PX_SIMD_BASELINE; simd < compute.simd; simd++)
        if (is_set_to("PESSIMAX_SIMD", px_simd_names[simd]))
            compute.simd = simd;
    compute.layout =
        is_set_to("PESSIMAX_OPENCL_LAYOUT", "tiled") ? PX_LAYOUT_TILED : PX_LAYOUT_WIDE;
    MUST(px_compute_parse(&compute, is_set_to("PESSIMAX_DEVICE", "opencl") ? "opencl" : "cpu",
                          &failure));
    MUST(px_compute_start(&compute, &failure));
    return compute;
}

int main(void)
{
    Suite *suite = suite_create("libcore");
    TCase *plain = tcase_create("plain"), *on_device = tcase_create("device");
    for (size_t i = 0; i < list_count; i++)
        lists[i](plain, on_device);
    tcase_set_timeout(plain, TIME_LIMIT);
    tcase_set_timeout(on_device, TIME_LIMIT);
    suite_add_tcase(suite, plain);
    suite_add_tcase(suite, on_device);

    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
