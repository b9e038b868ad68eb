/* The C++ library's exact number conversions, for which C has nothing as fast. */
#ifndef PX_TABLE_CHARCONV_H
#define PX_TABLE_CHARCONV_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PX_CHARS_OK, PX_CHARS_INVALID, PX_CHARS_OUT_OF_RANGE } px_chars_result;

/* Valid only if all of the text is the number. */
px_chars_result px_from_chars(const char *begin, const char *end, bool hexadecimal, double *value);

/* Writes the shortest form that reads back exactly, and returns its end. */
char *px_to_chars(char *begin, char *end, double value);
char *px_float_to_chars(char *begin, char *end, float value);

#ifdef __cplusplus
}
#endif

#endif
