/* What the unit tests share. */
#ifndef PX_TESTS_UNIT_H
#define PX_TESTS_UNIT_H

#include "base/matrix.h"
#include "base/random.h"
#include "compute/compute.h"

#include <check.h>
#include <math.h>

/* Where the library's calls say why they failed. */
extern px_error failure;
#define MUST(call) ck_assert_msg(call, "%s: %s", #call, failure.message)

/* Check's own assertions write to a pipe even when they pass, which is too slow for a loop. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

/* The device that $PESSIMAX_DEVICE, $PESSIMAX_SIMD and $PESSIMAX_OPENCL_LAYOUT name. */
px_compute open_test_device(void);
bool has_run_a_kernel(void); /* since then */

/* A count or a size: the second where $PESSIMAX_QUICK_TESTS is set. */
size_t full_or_quick(size_t full, size_t quick);

/* Equal, or both NaN. */
static inline bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Each file ends with TESTS { ... }, which adds its own. `on_device` runs on each back end. */
typedef void test_list(TCase *plain, TCase *on_device);
void enlist(test_list *add);
#define TESTS                                                   \
    static test_list add_tests;                                 \
    __attribute__((constructor)) static void enlist_it(void)    \
    {                                                           \
        enlist(add_tests);                                      \
    }                                                           \
    static void add_tests(__attribute__((unused)) TCase *plain, \
                          __attribute__((unused)) TCase *on_device)

#endif
