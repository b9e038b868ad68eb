#include "mcou/simulator/simulator.h"
#include "mcou/simulator/field.h"
#include "unit.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static double any_size(px_random *random)
{
    return (px_random_unit(random) - 0.5) * pow(10, (double)px_random_below(random, 16) - 6);
}

/* Says whether the value fits. */
static bool write_field(const char *format, double value, px_text *text)
{
    px_field field;
    EXPECT(px_field_parse(px_span_of(format), &field, &failure), "%s", format);
    text->length = 0;
    return px_field_write(&field, value, text, &failure);
}

START_TEST(fields_are_those_of_printf_or_do_not_fit)
{
    px_random random = {5};
    PX_AUTO(px_text) text = {0};
    for (int round = 0; round < 20000; round++) {
        const double value = any_size(&random);
        const int width = 1 + (int)px_random_below(&random, 20);
        const int digits = (int)px_random_below(&random, 12);
        static const char *const flags[] = {"", "<", "+0", "+"}, styles[] = "fEeG";
        char format[16], expected[64];
        snprintf(format, sizeof format, "%s%d.%d%c", flags[round % 4], width, digits,
                 styles[round % 4]);
        switch (round % 4) {
        case 0: snprintf(expected, sizeof expected, "%#*.*f", width, digits, value); break;
        case 1: snprintf(expected, sizeof expected, "%#-*.*E", width, digits, value); break;
        case 2: snprintf(expected, sizeof expected, "%#+0*.*e", width, digits, value); break;
        default: snprintf(expected, sizeof expected, "%+*.*G", width, digits, value);
        }
        const bool fits = write_field(format, value, &text);
        EXPECT(fits == (strlen(expected) == (size_t)width), "%s: \"%s\"", format, expected);
        EXPECT(!fits || px_span_is(px_text_span(&text), expected), "%s: \"%s\"", format, expected);
    }
}
END_TEST

/* The sign, the point and an exponent take six columns at most. */
START_TEST(a_field_without_a_style_has_the_digits_that_fit)
{
    px_random random = {6};
    PX_AUTO(px_text) text = {0};
    for (int round = 0; round < 5000; round++) {
        const double value = any_size(&random);
        const int width = 8 + round % 18;
        char format[8], field[32];
        snprintf(format, sizeof format, "%d", width);
        EXPECT(write_field(format, value, &text) && text.length == (size_t)width, "%g", value);
        snprintf(field, sizeof field, "%.*s", width, text.bytes);
        EXPECT(fabs(strtod(field, NULL) - value) <= fabs(value) * pow(10, 7 - width) / 2,
               "%.17g is \"%s\"", value, field);
    }
}
END_TEST

/* Each of these gives y = 3 a - b, but for a = 3, 5 and 7, on which it fails in some way. */
static const px_simulator_options faulty[] = {
    {.each = "case {a} in 3) exit 1;; 5) kill -9 $$;; 7) echo y=x; exit;; esac; "
             "echo y=$((3 * {a} - {b}))"},
    {.filter = "awk -F, 'NR == 1 { print \"y\"; next } $1 == 3 { exit 1 } $1 == 5 { next } "
               "{ print $1 == 7 ? \"NA\" : 3 * $1 - $2 }'"},
    {.filter = "awk -F, 'NR == 1 { print $0 \",y\"; next } $1 == 3 || $1 == 7 { print 1 } "
               "$1 != 5 { print $0 \",\" 3 * $1 - $2 }' | sort -n -s -k1.1,1.1",
     .batch = 3,
     .retries = 1},
};

START_TEST(each_case_gets_its_own_output_whatever_fails_beside_it)
{
    const px_simulation simulation = {.options = &faulty[_i],
                                      .inputs = (const char *[]){"a", "b"},
                                      .outputs = (const char *[]){"y"},
                                      .input_count = 2,
                                      .output_count = 1};
    px_random random = {7};
    PX_AUTO(px_matrix) cases = {0};
    PX_AUTO(px_matrix) outputs = {0};
    omp_set_num_threads(3);
    px_simulator *simulator = px_simulator_new(&simulation, &failure);
    MUST(simulator);
    for (size_t rows = 30, call = 0; call < 4; call++, rows = px_random_below(&random, 20)) {
        MUST(px_matrix_resize(&cases, rows, 2, &failure));
        for (size_t i = 0; i < 2 * rows; i++)
            cases.values[i] = (double)px_random_below(&random, i % 2 ? 4 : 16);
        MUST(px_simulate(simulator, &cases, &outputs, &failure));
        ck_assert_uint_eq(outputs.rows, rows);
        for (size_t row = 0; row < rows; row++) {
            const double a = px_row(&cases, row)[0], b = px_row(&cases, row)[1];
            EXPECT(same_number(outputs.values[row], a == 3 || a == 5 || a == 7 ? NAN : 3 * a - b),
                   "a = %g, b = %g: %g", a, b, outputs.values[row]);
        }
    }
    px_simulator_free(simulator);
}
END_TEST

static bool count_down(void *context, __attribute__((unused)) double share,
                       __attribute__((unused)) const char *status)
{
    return --*(int *)context != 0;
}

START_TEST(cases_that_were_stopped_are_run_when_asked_for_again)
{
    int calls_left = 2;
    const px_simulation simulation = {
        .options = &(px_simulator_options){.each = "echo y={a}"},
        .inputs = (const char *[]){"a"},
        .outputs = (const char *[]){"y"},
        .input_count = 1,
        .output_count = 1,
        .monitor = &(px_monitor){.progress = count_down, .context = &calls_left}};
    const px_matrix cases = {.values = (double[]){4, 5, 6}, .rows = 3, .columns = 1};
    PX_AUTO(px_matrix) outputs = {0};
    omp_set_num_threads(2);
    px_simulator *simulator = px_simulator_new(&simulation, &failure);
    MUST(simulator);
    ck_assert(!px_simulate(simulator, &cases, &outputs, &failure));
    ck_assert(px_simulator_stopped(simulator));
    MUST(px_simulate(simulator, &cases, &outputs, &failure));
    ck_assert_mem_eq(outputs.values, cases.values, 3 * sizeof(double));
    px_simulator_free(simulator);
}
END_TEST

TESTS
{
    tcase_add_test(plain, fields_are_those_of_printf_or_do_not_fit);
    tcase_add_test(plain, a_field_without_a_style_has_the_digits_that_fit);
    tcase_add_loop_test(plain, each_case_gets_its_own_output_whatever_fails_beside_it, 0,
                        PX_LENGTH(faulty));
    tcase_add_test(plain, cases_that_were_stopped_are_run_when_asked_for_again);
}
