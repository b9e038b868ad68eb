#include "flow/glpk/confined.h"
#include "unit.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#ifdef PX_HAVE_SECCOMP
#include <seccomp.h>
#endif

static const px_allowance ample = {.seconds = 100, .bytes = 1 << 30};
static const char plant[] = "var x >= 0; var y binary; minimize cost: 2 * x + 10 * y;\n"
                            "s.t. town: x >= 8; gate: x <= 9 * y; end;\n";

static bool import(const char *model, px_allowance allowance, const px_monitor *monitor)
{
    PX_AUTO(px_network) network = {0};
    const bool is_read =
        px_import_confined((px_named_text){"m.mod", px_span_of(model)}, (px_named_text){0},
                           allowance, &network, monitor, &failure);
    ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "the child is left");
    return is_read;
}

static void expect_failure(const char *start)
{
    ck_assert_msg(px_span_starts(px_span_of(failure.message), start), "%s", failure.message);
}

#ifdef PX_HAVE_SECCOMP

static const char endless[] = "check sum{i in 1..3000, j in 1..3000, k in 1..3000} 1 > 0;\nend;\n";

START_TEST(ends_a_model_that_takes_too_long)
{
    ck_assert(!import(endless, (px_allowance){0.1, ample.bytes}, NULL));
    expect_failure("m.mod: GLPK has not read it within the 0.1 seconds");
}
END_TEST

static bool stop_at_third_call(void *context, double share, const char *status)
{
    (void)share, (void)status;
    return ++*(int *)context < 3;
}

START_TEST(heeds_the_monitor_meanwhile)
{
    int calls = 0;
    ck_assert(!import(endless, ample, &(px_monitor){NULL, stop_at_third_call, &calls}));
    expect_failure("m.mod: stopped");
    ck_assert_int_eq(calls, 3);
}
END_TEST

/* A sanitizer has reserved its heap before the limit is set. */
#ifndef __SANITIZE_ADDRESS__
START_TEST(ends_a_model_that_takes_too_much_memory)
{
    const px_allowance scant = {ample.seconds, 16 << 20};
    MUST(import(plant, scant, NULL));
    ck_assert(!import("set S := 1..2000 cross 1..2000;\ncheck card(S) > 0;\nend;\n", scant, NULL));
    expect_failure("m.mod: GLPK needs more than the 16 MiB");
}
END_TEST
#endif

/* This test's own process plays a kernel that has no filters. */
static void withhold_confinement(void)
{
    MUST(import(plant, ample, NULL));
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    ck_assert(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0) == 0);
    ck_assert(seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                               SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP)) == 0);
    ck_assert(seccomp_load(filter) == 0);
    seccomp_release(filter);
}

#else

static void withhold_confinement(void)
{
}

#endif

START_TEST(reads_no_model_that_it_cannot_confine)
{
    withhold_confinement();
    ck_assert(!import(plant, ample, NULL));
    expect_failure("m.mod: not read, since ");
}
END_TEST

TESTS
{
#ifdef PX_HAVE_SECCOMP
    tcase_add_test(plain, ends_a_model_that_takes_too_long);
    tcase_add_test(plain, heeds_the_monitor_meanwhile);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(plain, ends_a_model_that_takes_too_much_memory);
#endif
#endif
    tcase_add_test(plain, reads_no_model_that_it_cannot_confine);
}
