#include "learn/cv/remarks.h"

#include "base/memory.h"
#include "cluster/parcel.h"

#include <stdlib.h>

enum { MOST_NOTES = 5 };

typedef struct px_remark {
    size_t message, times;
    px_verbosity verbosity;
    px_occasion first;
} remark;

static int compare_occasions(px_occasion a, px_occasion b)
{
    if (a.trial != b.trial)
        return a.trial < b.trial ? -1 : 1;
    return (a.turn > b.turn) - (a.turn < b.turn);
}

static int earlier_first(const void *a, const void *b)
{
    return compare_occasions(((const remark *)a)->first, ((const remark *)b)->first);
}

static void add(px_remarks *remarks, remark news, px_span message)
{
    const size_t known = remarks->messages.count;
    size_t number;
    px_error error;
    if (!PX_RESERVE(remarks->items, remarks->capacity, known + 1) ||
        !px_names_add(&remarks->messages, message, &number, &error)) {
        remarks->failed = true;
        return;
    }
    remark *r = &remarks->items[number];
    if (number == known)
        *r = (remark){.message = number, .verbosity = news.verbosity, .first = news.first};
    else if (compare_occasions(news.first, r->first) < 0)
        r->first = news.first;
    r->times += news.times;
}

void px_remarks_add(px_remarks *remarks, px_occasion occasion, px_verbosity verbosity,
                    const char *message)
{
    add(remarks, (remark){.times = 1, .verbosity = verbosity, .first = occasion},
        px_span_of(message));
}

void px_remarks_pack(const px_remarks *remarks, px_text *parcel)
{
    parcel->failed |= remarks->failed;
    for (size_t i = 0; i < remarks->messages.count; i++) {
        const remark *r = &remarks->items[i];
        PX_PACK(parcel, r, 1);
        px_pack_span(parcel, (px_span){r->first.setting, strlen(r->first.setting) + 1});
        px_pack_span(parcel, px_names_get(&remarks->messages, r->message));
    }
}

bool px_remarks_unpack(px_remarks *remarks, px_span parcel, px_error *error)
{
    while (parcel.length > 0) {
        remark news;
        px_span setting, message;
        if (!PX_UNPACK(&parcel, &news, 1, error) || !px_unpack_span(&parcel, &setting, error) ||
            !px_unpack_span(&parcel, &message, error))
            return false;
        news.first.setting = setting.bytes;
        add(remarks, news, message);
    }
    return true;
}

bool px_remarks_tell(px_remarks *remarks, const px_monitor *monitor, px_error *error)
{
    const size_t count = remarks->messages.count;
    size_t notes = 0;
    if (count > 0)
        qsort(remarks->items, count, sizeof *remarks->items, earlier_first);
    for (size_t i = 0; i < count; i++) {
        const remark *r = &remarks->items[i];
        const char *message = px_names_get(&remarks->messages, r->message).bytes;
        const px_verbosity verbosity =
            r->verbosity == PX_NOTE && notes++ < MOST_NOTES ? PX_NOTE : PX_DETAIL;
        if (r->times == 1)
            px_tell(monitor, verbosity, "%sfold %zu: %s", r->first.setting, r->first.fold + 1,
                    message);
        else
            px_tell(monitor, verbosity, "%sfold %zu, and %zu more time%s: %s", r->first.setting,
                    r->first.fold + 1, r->times - 1, px_plural(r->times - 1), message);
    }
    if (notes > MOST_NOTES)
        px_tell(monitor, PX_NOTE, "the fits gave %zu more message%s, which -v shows",
                notes - MOST_NOTES, px_plural(notes - MOST_NOTES));
    return !remarks->failed || px_fail_memory(error);
}

void px_remarks_free(px_remarks *remarks)
{
    px_names_free(&remarks->messages);
    free(remarks->items);
}
