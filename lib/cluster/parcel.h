/* Values in a letter or a gathered span. All ranks run one build, so they go as they are. */
#ifndef PX_CLUSTER_PARCEL_H
#define PX_CLUSTER_PARCEL_H

#include "base/text.h"

#define PX_PACK(parcel, values, count) px_pack(parcel, values, count, sizeof *(values))
static inline void px_pack(px_text *parcel, const void *values, size_t count, size_t size)
{
    if (count > 0)
        px_text_add(parcel, (px_span){values, count * size});
}

static inline void px_pack_span(px_text *parcel, px_span span)
{
    PX_PACK(parcel, &span.length, 1);
    PX_PACK(parcel, span.bytes, span.length);
}

/* For values that this build would not have sent. */
static inline bool px_refuse_parcel(px_error *error)
{
    return px_fail(error, "a message between ranks makes no sense; run one build on every host");
}

/* Takes the next values off `rest`, where they stay, unaligned. */
PX_MUST_USE static inline bool px_unpack_in_place(px_span *rest, size_t count, size_t size,
                                                  px_span *values, px_error *error)
{
    if (count > rest->length / size)
        return px_fail(error, "a message between ranks is cut short; run one build on every host");
    *values = (px_span){rest->bytes, count * size};
    *rest = px_span_after(*rest, values->length);
    return true;
}

#define PX_UNPACK(rest, values, count, error) \
    px_unpack(rest, values, count, sizeof *(values), error)
PX_MUST_USE static inline bool px_unpack(px_span *rest, void *values, size_t count, size_t size,
                                         px_error *error)
{
    px_span packed;
    if (!px_unpack_in_place(rest, count, size, &packed, error))
        return false;
    if (count > 0)
        memcpy(values, packed.bytes, packed.length);
    return true;
}

PX_MUST_USE static inline bool px_unpack_span(px_span *rest, px_span *span, px_error *error)
{
    size_t length;
    return PX_UNPACK(rest, &length, 1, error) && px_unpack_in_place(rest, length, 1, span, error);
}

#endif
