#include "table/charconv.h"

#include <charconv>

px_chars_result px_from_chars(const char *begin, const char *end, bool hexadecimal, double *value)
{
    const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    const auto [stop, failure] = std::from_chars(begin, end, *value, format);
    if (stop != end || failure == std::errc::invalid_argument)
        return PX_CHARS_INVALID;
    return failure == std::errc() ? PX_CHARS_OK : PX_CHARS_OUT_OF_RANGE;
}

char *px_to_chars(char *begin, char *end, double value)
{
    return std::to_chars(begin, end, value).ptr;
}

char *px_float_to_chars(char *begin, char *end, float value)
{
    return std::to_chars(begin, end, value).ptr;
}
