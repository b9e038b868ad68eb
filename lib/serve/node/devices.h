/* The types of device that workers may be, and how many particles each is allowed. */
#ifndef PX_SERVE_NODE_DEVICES_H
#define PX_SERVE_NODE_DEVICES_H

#include "base/text.h"

typedef enum { PX_DESKTOP, PX_LAPTOP, PX_TABLET, PX_PHONE, PX_DEVICE_TYPES } px_device_type;

extern const char *const px_device_type_names[PX_DEVICE_TYPES];

PX_MUST_USE bool px_find_device_type(px_span name, px_device_type *type, px_error *error);

enum { PX_MOST_ALLOWANCE = 256 };

typedef struct {
    uint64_t particles[PX_DEVICE_TYPES];
} px_allowances;

/* The defaults, changed by a list such as "phone=1,laptop=4", or by "4" for all. It may be NULL. */
PX_MUST_USE bool px_parse_allowances(const char *list, px_allowances *allowances, px_error *error);

#endif
