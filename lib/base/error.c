#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void px_error_set(px_error *error, px_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->lacks_memory = false;
}

void px_error_prefix(px_error *error, const char *format, ...)
{
    const px_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}
