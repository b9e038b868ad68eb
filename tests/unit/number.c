#include "table/number.h"
#include "table/charconv.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(reads_numbers_and_nothing_else)
{
    static const struct {
        const char *text;
        px_reading reading;
        double value;
    } cases[] = {{"007", PX_NUMBER, 7},
                 {"010", PX_NUMBER, 10},
                 {"2.5e-07", PX_NUMBER, 2.5e-7},
                 {"1E+05", PX_NUMBER, 1e5},
                 {"+1", PX_NUMBER, 1},
                 {"-.5", PX_NUMBER, -0.5},
                 {"5.", PX_NUMBER, 5},
                 {"inf", PX_NUMBER, INFINITY},
                 {"-Infinity", PX_NUMBER, -INFINITY},
                 {"5e-324", PX_NUMBER, 5e-324},
                 {"1e-999", PX_NUMBER, 0},
                 {" 2 ", PX_NUMBER, 2},
                 {"\u22123", PX_NUMBER, -3},
                 {"4\u00a0", PX_NUMBER, 4},
                 {"1e999", PX_OVERFLOW, NAN},
                 {"-1e999", PX_OVERFLOW, NAN},
                 {"", PX_MISSING, NAN},
                 {"NA", PX_MISSING, NAN},
                 {"N/A", PX_MISSING, NAN},
                 {"#N/A", PX_MISSING, NAN},
                 {"NaN", PX_MISSING, NAN},
                 {"-nan", PX_MISSING, NAN},
                 {"NULL", PX_MISSING, NAN},
                 {"?", PX_MISSING, NAN},
                 {"info", PX_WORD, NAN},
                 {"1e", PX_WORD, NAN},
                 {".", PX_WORD, NAN},
                 {"-", PX_WORD, NAN},
                 {"+-1", PX_WORD, NAN},
                 {"--1", PX_WORD, NAN},
                 {"0x10", PX_WORD, NAN},
                 {"12,000", PX_WORD, NAN},
                 {"1.2.3", PX_WORD, NAN},
                 {"nan(1)", PX_WORD, NAN},
                 {"NONE", PX_WORD, NAN},
                 {"1 2", PX_WORD, NAN}};
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        double value;
        const px_reading reading = px_parse_number(px_span_of(cases[i].text), &value);
        ck_assert_msg(reading == cases[i].reading && same_number(value, cases[i].value), "\"%s\"",
                      cases[i].text);
    }
}
END_TEST

START_TEST(many_digits_outweigh_an_exponent)
{
    static const struct {
        const char *before, *after; /* 400 zeros */
        px_reading reading;
    } cases[] = {{"1", "", PX_OVERFLOW},    {"1", "e-5", PX_OVERFLOW},  {"1", ".5e-800", PX_NUMBER},
                 {"0.", "1", PX_NUMBER},    {"-0.", "1E+5", PX_NUMBER}, {".", "1e800", PX_OVERFLOW},
                 {"", "1e-330", PX_NUMBER}, {"1.", "e310", PX_OVERFLOW}};
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        char text[512];
        double value;
        snprintf(text, sizeof text, "%s%0400d%s", cases[i].before, 0, cases[i].after);
        EXPECT(px_parse_number(px_span_of(text), &value) == cases[i].reading &&
                   (cases[i].reading == PX_OVERFLOW || value == 0),
               "%s", text);
    }
}
END_TEST

START_TEST(reads_as_strtod_does)
{
    px_random random = {1};
    for (int i = 0; i < 300000; i++) {
        char text[64];
        double value;
        snprintf(text, sizeof text, "%.*f", (int)px_random_below(&random, 18),
                 (px_random_unit(&random) - 0.5) * pow(10, (double)px_random_below(&random, 17)));
        EXPECT(px_parse_number(px_span_of(text), &value) == PX_NUMBER &&
                   value == strtod(text, NULL),
               "%s", text);
    }
}
END_TEST

/* Any digits, with zeros in front, near ties, and with a wrong character anywhere. */
START_TEST(reads_long_fractions_as_strtod_does)
{
    px_random random = {2};
    for (int i = 0; i < 600000; i++) {
        char text[64], *end;
        const double x = ldexp(1 + px_random_unit(&random), (int)px_random_below(&random, 60) - 24);
        const long double tie = ((long double)x + nextafter(x, INFINITY)) / 2;
        const int length = snprintf(text, sizeof text, "%.*Lf", (int)px_random_below(&random, 28),
                                    i % 2 ? tie : -(long double)x);
        if (i % 7 == 0)
            text[px_random_below(&random, (size_t)length)] =
                "/:.e\xb0-"[px_random_below(&random, 6)];
        double value;
        const double expected = strtod(text, &end);
        const px_reading reading = px_parse_number(px_span_of(text), &value);
        EXPECT(*end ? reading == PX_WORD
                    : isinf(expected) || (reading == PX_NUMBER && value == expected),
               "%s", text);
    }
}
END_TEST

START_TEST(writes_whole_numbers_and_specials_plainly)
{
    ck_assert_str_eq(px_numeral_of(100000).text, "100000");
    ck_assert_str_eq(px_numeral_of(-42).text, "-42");
    ck_assert_str_eq(px_numeral_of(-0.0).text, "0");
    ck_assert_str_eq(px_numeral_of(0.1).text, "0.1");
    ck_assert_str_eq(px_numeral_of(0.1 + 0.2).text, "0.30000000000000004");
    ck_assert_str_eq(px_numeral_of(1e22).text, "1e+22");
    ck_assert_str_eq(px_numeral_of(-NAN).text, "nan");
    ck_assert_str_eq(px_numeral_of(-INFINITY).text, "-inf");
}
END_TEST

static void expect_shortest(double value)
{
    char expected[PX_NUMBER_SIZE];
    *px_to_chars(expected, expected + sizeof expected, value) = '\0';
    EXPECT(value == trunc(value) || strcmp(px_numeral_of(value).text, expected) == 0,
           "%s is written %s", expected, px_numeral_of(value).text);
}

START_TEST(writes_fractions_as_to_chars_does)
{
    px_random random = {2};
    for (int i = 0; i < 500000; i++) {
        const int exponent = (int)px_random_below(&random, 70) - 15;
        const double short_decimal = (double)px_random_below(&random, 100000) / pow(10, i % 9);
        /* Few significant bits make exact ties between two decimals. */
        const double few_bits = (double)(px_random_bits(&random) >> (11 + i % 50)) * 0x1p-12;
        expect_shortest(ldexp(px_random_unit(&random) - 0.5, exponent));
        expect_shortest(short_decimal);
        expect_shortest(nextafter(short_decimal, i % 2 ? 0 : INFINITY));
        expect_shortest(few_bits);
        expect_shortest(nextafter(ldexp(1, exponent), i % 2 ? 0 : INFINITY));
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, reads_numbers_and_nothing_else);
    tcase_add_test(plain, many_digits_outweigh_an_exponent);
    tcase_add_test(plain, reads_as_strtod_does);
    tcase_add_test(plain, reads_long_fractions_as_strtod_does);
    tcase_add_test(plain, writes_whole_numbers_and_specials_plainly);
    tcase_add_test(plain, writes_fractions_as_to_chars_does);
}
