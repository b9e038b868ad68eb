#include "base/monitor.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void px_tell(const px_monitor *monitor, px_verbosity verbosity, const char *format, ...)
{
    if (!monitor)
        return;
    char message[PX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    monitor->tell(monitor->context, verbosity, message);
}

bool px_progress(const px_monitor *monitor, double share, const char *format, ...)
{
    if (!monitor)
        return true;
    char status[PX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status, sizeof status, format, arguments);
    va_end(arguments);
    return monitor->progress(monitor->context, share, status);
}
