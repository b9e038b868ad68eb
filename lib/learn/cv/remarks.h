/* What the fits of a study have to say: each thing once, in an order that no thread decides. */
#ifndef PX_LEARN_CV_REMARKS_H
#define PX_LEARN_CV_REMARKS_H

#include "base/monitor.h"
#include "base/names.h"

/* Where a message was given. */
typedef struct {
    size_t trial, turn; /* these order the messages */
    const char *setting;
    size_t fold;
} px_occasion;

/* Start with a zeroed one. */
typedef struct {
    px_names messages;
    struct px_remark *items; /* for each message */
    size_t capacity;
    bool failed;
} px_remarks;

void px_remarks_add(px_remarks *remarks, px_occasion occasion, px_verbosity verbosity,
                    const char *message);

/* For another rank, which adds them to its own. They point into the parcel then. */
void px_remarks_pack(const px_remarks *remarks, px_text *parcel);
PX_MUST_USE bool px_remarks_unpack(px_remarks *remarks, px_span parcel, px_error *error);

/* Passes them on, after which no more may be added. Only the first few stay notes. */
PX_MUST_USE bool px_remarks_tell(px_remarks *remarks, const px_monitor *monitor, px_error *error);

void px_remarks_free(px_remarks *remarks);

#endif
