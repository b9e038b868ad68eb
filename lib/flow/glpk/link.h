/*
 * The socket between the tool and GLPK's process. Both run one program, so they share its types,
 * and one function describes a message for both ends: it sends or receives, as its link does.
 */
#ifndef PX_FLOW_GLPK_LINK_H
#define PX_FLOW_GLPK_LINK_H

#include "flow/core/routing.h"
#include "flow/glpk/mip.h"

#include <limits.h>

typedef struct {
    int socket;
    bool sends;
} px_link;

static inline px_link px_link_out(int socket)
{
    return (px_link){socket, true};
}

static inline px_link px_link_in(int socket)
{
    return (px_link){socket, false};
}

/*
 * To PX_READ_MODEL the child answers with a px_error and, if that is PX_OK, which may hold a
 * warning, a program. PX_SOLVE is followed by a digraph and its first flows, and answered by
 * reports.
 */
typedef struct {
    enum { PX_READ_MODEL, PX_SOLVE } task;
    char model[PATH_MAX], data[PATH_MAX]; /* the second may be empty */
} px_glpk_request;

typedef struct {
    double bound;
    uint64_t nodes;
    bool has_flows; /* which follow it */
    bool is_last;
} px_glpk_report;

static inline bool px_glpk_cannot_start(int number, px_error *error)
{
    return px_fail(error, "cannot start a process for GLPK: %s", strerror(number));
}

/* Whether a message, or the other's end, has come within so many seconds. */
bool px_link_hears(int socket, double seconds);

/* Each of these moves all of its message, and fails if the other end has gone. */
PX_MUST_USE bool px_link_bytes(px_link link, void *bytes, size_t size, px_error *error);
#define PX_LINK(link, items, count, error) \
    px_link_bytes(link, items, (count) * sizeof *(items), error)

PX_MUST_USE bool px_link_flows(px_link link, const px_digraph *digraph, double *flows,
                               px_error *error);

/* What these two receive must start zeroed. */
PX_MUST_USE bool px_link_digraph(px_link link, px_digraph *digraph, px_error *error);
PX_MUST_USE bool px_link_mip(px_link link, px_mip *mip, px_error *error);

#endif
