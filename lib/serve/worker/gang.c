#include "serve/worker/gang.h"

#include "base/threads.h"
#include "serve/worker/hub.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    px_gang *gang;
    size_t number;
    px_particle *particle; /* NULL until its thread has made it */
    pthread_t thread;
} hand;

struct px_gang {
    hand hands[PX_MOST_THREADS];
    size_t running;

    pthread_mutex_t lock; /* guards the rest */
    px_hub hub;
    px_labour labour;
    bool is_resting;
    px_error failure;
};

px_gang *px_gang_new(const px_packet *problem, px_error *error)
{
    px_gang *g = px_allocate(sizeof *g, error);
    if (!g)
        return NULL;
    pthread_mutex_init(&g->lock, NULL);
    if (px_hub_open(&g->hub, problem, error))
        return g;
    px_gang_free(g);
    return NULL;
}

static void *toil(void *argument)
{
    hand *h = argument;
    px_gang *g = h->gang;
    px_error error = {0};
    if (!h->particle)
        h->particle = px_hub_hatch(&g->hub, h->number, &error);

    pthread_mutex_lock(&g->lock);
    if (!h->particle)
        g->failure = error;
    for (double seen = INFINITY; h->particle && !g->is_resting;) {
        px_hub_brief(&g->hub, h->particle, &seen);
        pthread_mutex_unlock(&g->lock);
        const uint64_t evaluations = px_particle_update(h->particle);
        pthread_mutex_lock(&g->lock);
        px_hub_post(&g->hub, h->particle, &seen);
        g->labour.evaluations += evaluations;
        g->labour.updates++;
    }
    pthread_mutex_unlock(&g->lock);
    return NULL;
}

void px_gang_rest(px_gang *g)
{
    pthread_mutex_lock(&g->lock);
    g->is_resting = true;
    pthread_mutex_unlock(&g->lock);
    while (g->running > 0)
        pthread_join(g->hands[--g->running].thread, NULL);
    g->is_resting = false;
}

bool px_gang_work(px_gang *g, size_t count, size_t first, px_error *error)
{
    px_gang_rest(g);
    for (size_t i = 0; i < PX_LENGTH(g->hands); i++) {
        hand *h = &g->hands[i];
        if (i >= count || h->number != first + i) {
            px_particle_free(h->particle);
            h->particle = NULL;
        }
        h->gang = g;
        h->number = first + i;
    }
    for (; g->running < px_min(count, PX_LENGTH(g->hands)); g->running++) {
        hand *h = &g->hands[g->running];
        const int code = pthread_create(&h->thread, NULL, toil, h);
        if (code != 0)
            return px_fail(error, "cannot start a thread: %s", strerror(code));
    }
    return true;
}

bool px_gang_hear(px_gang *g, const px_packet *best, px_error *error)
{
    pthread_mutex_lock(&g->lock);
    const bool is_sound = px_hub_hear(&g->hub, best, error);
    pthread_mutex_unlock(&g->lock);
    return is_sound;
}

bool px_gang_tell(px_gang *g, px_text *message)
{
    pthread_mutex_lock(&g->lock);
    const bool has_news = px_hub_tell(&g->hub, message);
    pthread_mutex_unlock(&g->lock);
    return has_news;
}

px_labour px_gang_collect(px_gang *g)
{
    pthread_mutex_lock(&g->lock);
    const px_labour labour = g->labour;
    g->labour = (px_labour){0};
    pthread_mutex_unlock(&g->lock);
    return labour;
}

bool px_gang_check(px_gang *g, px_error *error)
{
    pthread_mutex_lock(&g->lock);
    const bool is_well = g->failure.status == PX_OK;
    if (!is_well)
        *error = g->failure;
    pthread_mutex_unlock(&g->lock);
    return is_well;
}

void px_gang_free(px_gang *g)
{
    if (!g)
        return;
    px_gang_rest(g);
    for (size_t i = 0; i < PX_LENGTH(g->hands); i++)
        px_particle_free(g->hands[i].particle);
    px_hub_free(&g->hub);
    pthread_mutex_destroy(&g->lock);
    free(g);
}
