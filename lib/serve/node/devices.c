#include "serve/node/devices.h"

#include "table/number.h"

#include <math.h>

const char *const px_device_type_names[] = {"desktop", "laptop", "tablet", "phone"};

bool px_find_device_type(px_span name, px_device_type *type, px_error *error)
{
    for (*type = 0; *type < PX_DEVICE_TYPES; ++*type) {
        if (px_span_is(name, px_device_type_names[*type]))
            return true;
    }
    return px_fail_usage(error,
                         "\"%s\" is no type of device; give desktop, laptop, tablet or phone",
                         px_excerpt_of(name).text);
}

static bool parse_count(px_span text, uint64_t *count, px_error *error)
{
    double value;
    if (px_parse_number(text, &value) != PX_NUMBER || value < 0 || value > PX_MOST_ALLOWANCE ||
        value != floor(value))
        return px_fail_usage(error,
                             "\"%s\" is not a whole number from 0 to %d; write as in phone=2",
                             px_excerpt_of(text).text, PX_MOST_ALLOWANCE);
    *count = (uint64_t)value;
    return true;
}

static bool parse_item(px_span item, px_allowances *allowances, px_error *error)
{
    const char *equals = memchr(item.bytes, '=', item.length);
    if (!equals) {
        for (size_t type = 0; type < PX_DEVICE_TYPES; type++) {
            if (!parse_count(item, &allowances->particles[type], error))
                return false;
        }
        return true;
    }
    const px_span name = {item.bytes, (size_t)(equals - item.bytes)};
    px_device_type type;
    return px_find_device_type(px_span_trim(name), &type, error) &&
           parse_count(px_span_after(item, name.length + 1), &allowances->particles[type], error);
}

bool px_parse_allowances(const char *list, px_allowances *allowances, px_error *error)
{
    *allowances =
        (px_allowances){{[PX_DESKTOP] = 8, [PX_LAPTOP] = 4, [PX_TABLET] = 2, [PX_PHONE] = 1}};
    if (!list)
        return true;
    for (px_span rest = px_span_of(list), item; px_span_split(&rest, ',', &item);) {
        if (!parse_item(item, allowances, error))
            return false;
    }
    return true;
}
