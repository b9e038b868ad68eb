#include "serve/node/muster.h"

#include "base/memory.h"
#include "serve/node/caption.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum { MOST_ABSENT = 256, MOST_KEPT_BYTES = 64 << 20 };

static const px_service NO_SERVICE = {.finder = PX_NONE, .best_cost = INFINITY};

void px_muster_open(px_muster *muster)
{
    *muster = (px_muster){0};
    TAILQ_INIT(&muster->all);
    TAILQ_INIT(&muster->absent);
}

/* It takes as long wherever they differ. */
static bool has_token(const px_recruit *recruit, const char *token)
{
    unsigned difference = 0;
    for (size_t i = 0; i < PX_TOKEN_DIGITS; i++)
        difference |= (unsigned char)(recruit->token[i] ^ token[i]);
    return difference == 0;
}

px_recruit *px_muster_find(const px_muster *muster, px_span token)
{
    if (token.length != PX_TOKEN_DIGITS)
        return NULL;
    px_recruit *recruit = TAILQ_FIRST(&muster->all);
    while (recruit && !has_token(recruit, token.bytes))
        recruit = TAILQ_NEXT(recruit, by_id);
    return recruit;
}

bool px_recruit_renew_token(px_recruit *recruit, px_error *error)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        return px_fail(error, "no random token: %s", strerror(errno));
    snprintf(recruit->token, sizeof recruit->token, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    return true;
}

px_recruit *px_muster_enlist(px_muster *muster, px_error *error)
{
    px_recruit *recruit = px_allocate(sizeof *recruit, error);
    if (!recruit || !px_recruit_renew_token(recruit, error)) {
        free(recruit);
        return NULL;
    }
    recruit->badge.id = ++muster->last_id;
    recruit->service = NO_SERVICE;
    TAILQ_INSERT_TAIL(&muster->all, recruit, by_id);
    TAILQ_INSERT_TAIL(&muster->absent, recruit, by_absence);
    muster->absent_count++;
    return recruit;
}

static bool has_namesake(const px_muster *muster, const px_recruit *recruit)
{
    for (px_recruit *other = TAILQ_FIRST(&muster->all); other; other = TAILQ_NEXT(other, by_id)) {
        if (other != recruit && other->stint && strcmp(other->badge.name, recruit->badge.name) == 0)
            return true;
    }
    return false;
}

void px_muster_name(const px_muster *muster, px_recruit *recruit, px_span name)
{
    px_badge *badge = &recruit->badge;
    px_make_caption(badge->name, sizeof badge->name, name);
    if (!*badge->name) {
        snprintf(badge->name, sizeof badge->name, "%s %" PRIu64,
                 px_device_type_names[badge->device], badge->id);
    } else if (has_namesake(muster, recruit)) {
        char suffix[32];
        const size_t length = (size_t)snprintf(suffix, sizeof suffix, " (%" PRIu64 ")", badge->id);
        px_make_caption(badge->name, sizeof badge->name - length, name);
        memcpy(badge->name + strlen(badge->name), suffix, length + 1);
    }
}

void px_muster_arrive(px_muster *muster, px_recruit *recruit, struct px_stint *stint)
{
    recruit->stint = stint;
    TAILQ_REMOVE(&muster->absent, recruit, by_absence);
    muster->absent_count--;
    muster->present_count++;
}

static void drop_best(px_muster *muster, px_recruit *recruit)
{
    muster->kept_bytes -= recruit->service.best.length;
    px_text_free(&recruit->service.best);
}

static void forget(px_muster *muster, px_recruit *recruit)
{
    TAILQ_REMOVE(&muster->absent, recruit, by_absence);
    TAILQ_REMOVE(&muster->all, recruit, by_id);
    muster->absent_count--;
    drop_best(muster, recruit);
    free(recruit);
}

void px_muster_depart(px_muster *muster, px_recruit *recruit)
{
    recruit->stint = NULL;
    TAILQ_INSERT_TAIL(&muster->absent, recruit, by_absence);
    muster->present_count--;
    if (++muster->absent_count > MOST_ABSENT)
        forget(muster, TAILQ_FIRST(&muster->absent));
}

void px_muster_keep(px_muster *muster, px_recruit *recruit, double cost, px_span solution)
{
    px_service *service = &recruit->service;
    if (!(cost < service->best_cost))
        return;
    service->best_cost = cost;
    drop_best(muster, recruit);
    if (muster->kept_bytes + solution.length <= MOST_KEPT_BYTES)
        px_text_add(&service->best, solution);
    muster->kept_bytes += service->best.length;
}

void px_muster_reset(px_muster *muster)
{
    for (px_recruit *recruit = TAILQ_FIRST(&muster->all), *next; recruit; recruit = next) {
        next = TAILQ_NEXT(recruit, by_id);
        drop_best(muster, recruit);
        recruit->service = NO_SERVICE;
        if (!recruit->stint)
            forget(muster, recruit);
    }
}

void px_muster_free(px_muster *muster)
{
    px_muster_reset(muster);
}
