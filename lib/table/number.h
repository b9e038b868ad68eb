/* Numbers as text, exactly and in any locale. */
#ifndef PX_TABLE_NUMBER_H
#define PX_TABLE_NUMBER_H

#include "base/text.h"

typedef enum {
    PX_NUMBER,
    PX_MISSING,  /* empty, NA and the like; the value is NaN */
    PX_OVERFLOW, /* a number too large for a double */
    PX_WORD      /* anything else */
} px_reading;

px_reading px_parse_number(px_span text, double *value);

/* Why a text that is PX_WORD or PX_OVERFLOW is no number, to follow it in a message. */
const char *px_number_complaint(px_span text);

enum { PX_NUMBER_SIZE = 48 }; /* the room that formatting needs */

/* Writes the shortest form that reads back exactly, with no terminator. Returns its end. */
char *px_format_number(char *buffer, double value);

/* The shortest form of a finite float that gives it back, even if that is read as a double. */
char *px_format_float(char *buffer, float value);

/* A double as a string, for messages. */
typedef struct {
    char text[PX_NUMBER_SIZE];
} px_numeral;
px_numeral px_numeral_of(double value);

#endif
