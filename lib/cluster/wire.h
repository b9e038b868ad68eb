/* The little of MPI that this folder uses. One thread at a time; MPI's own errors end the job. */
#ifndef PX_CLUSTER_WIRE_H
#define PX_CLUSTER_WIRE_H

#include "base/text.h"

enum { PX_WIRE_MOST = INT32_MAX }; /* items in one call */

typedef enum { PX_WIRE_DOUBLE, PX_WIRE_FLOAT, PX_WIRE_COUNT } px_wire_type;
typedef enum { PX_WIRE_SUM, PX_WIRE_LEAST, PX_WIRE_GREATEST } px_wire_fold;

/* A transfer that has begun. */
typedef void *px_wire_request;

typedef struct {
    size_t sender, size;
} px_wire_envelope;

typedef struct {
    void (*reduce)(void *values, size_t count, px_wire_type type, px_wire_fold fold);
    px_wire_request (*start_greatest)(int64_t *values, size_t count);
    void (*broadcast)(size_t from, void *bytes, size_t size);
    /* Each rank's own bytes are in their place already. */
    void (*gather)(void *all, size_t size);
    void (*gather_uneven)(void *all, const int *sizes, const int *starts);

    px_wire_request (*start_send)(size_t to, int tag, px_span bytes);
    /* Whether something has come from that rank, or with PX_NONE from any. */
    bool (*probe)(size_t from, int tag, px_wire_envelope *envelope);
    void (*receive)(px_wire_envelope envelope, int tag, void *bytes);
    /* Moves all transfers on. Once it has said yes, the request is gone. */
    bool (*is_done)(px_wire_request request);

    void (*abort)(int status);
    void (*close)(void);
} px_wire;

/* Loads and starts MPI. */
const px_wire *px_wire_open(size_t *rank, size_t *count, px_error *error);

#endif
