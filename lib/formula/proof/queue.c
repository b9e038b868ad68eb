#include "formula/proof/queue.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* This much is kept in order of the bounds, and as much again in order of age. */
enum { AMPLE_BYTES = 8 << 20 };

void px_queue_reset(px_queue *queue, size_t dimensions)
{
    queue->count = queue->slots = queue->serial = 0;
    queue->dimensions = dimensions;
    queue->ample = 1 + AMPLE_BYTES / (sizeof(px_queue_entry) + dimensions * sizeof(px_interval));
}

/* Among equals the newest is first, which leads straight down to a pole or a narrow step. */
static bool precedes(const px_queue_entry *a, const px_queue_entry *b)
{
    return a->priority > b->priority || (a->priority == b->priority && a->serial > b->serial);
}

static bool add_slot(px_queue *queue)
{
    const size_t slots = queue->slots + 1;
    if (slots > 2 * queue->ample)
        return false;
    if (!PX_RESERVE(queue->heap, queue->heap_capacity, slots) ||
        !PX_RESERVE(queue->sides, queue->sides_capacity, slots * queue->dimensions)) {
        queue->failed = true;
        return false;
    }
    queue->heap[queue->slots].slot = queue->slots;
    queue->slots = slots;
    return true;
}

bool px_queue_push(px_queue *queue, const px_interval *box, px_piece_verdict verdict)
{
    if (queue->count == queue->slots && !add_slot(queue))
        return false;
    const bool urgent = verdict.may_be_nan || queue->count >= queue->ample;
    const px_queue_entry entry = {verdict, urgent ? INFINITY : verdict.bound, queue->serial++,
                                  queue->heap[queue->count].slot};
    memcpy(queue->sides + entry.slot * queue->dimensions, box, queue->dimensions * sizeof *box);

    size_t at = queue->count++;
    for (; at > 0 && precedes(&entry, &queue->heap[(at - 1) / 2]); at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = entry;
    return true;
}

bool px_queue_pop(px_queue *queue, px_interval *box, px_piece_verdict *verdict)
{
    if (queue->count == 0)
        return false;
    px_queue_entry *heap = queue->heap;
    const px_queue_entry first = heap[0], last = heap[--queue->count];
    memcpy(box, queue->sides + first.slot * queue->dimensions, queue->dimensions * sizeof *box);
    *verdict = first.verdict;

    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    heap[queue->count].slot = first.slot;
    return true;
}

void px_queue_free(px_queue *queue)
{
    free(queue->heap);
    free(queue->sides);
    *queue = (px_queue){0};
}
