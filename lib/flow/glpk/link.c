#include "flow/glpk/link.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>

bool px_link_hears(int socket, double seconds)
{
    struct pollfd watched = {.fd = socket, .events = POLLIN};
    return poll(&watched, 1, (int)px_clamp(ceil(1000 * seconds), 0, INT_MAX)) > 0;
}

bool px_link_bytes(px_link link, void *bytes, size_t size, px_error *error)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)bytes + done;
        const ssize_t length = link.sends ? send(link.socket, rest, size - done, MSG_NOSIGNAL)
                                          : recv(link.socket, rest, size - done, 0);
        if (length > 0)
            done += (size_t)length;
        else if (length == 0 || errno != EINTR)
            return px_fail(error, "GLPK's process has died");
    }
    return true;
}

bool px_link_flows(px_link link, const px_digraph *digraph, double *flows, px_error *error)
{
    return PX_LINK(link, flows, digraph->scenario_count * digraph->arc_count, error);
}

bool px_link_digraph(px_link link, px_digraph *d, px_error *error)
{
    return PX_LINK(link, &d->node_count, 1, error) && PX_LINK(link, &d->arc_count, 1, error) &&
           PX_LINK(link, &d->scenario_count, 1, error) &&
           (link.sends || px_digraph_allocate(d, error)) &&
           PX_LINK(link, d->tails, d->arc_count, error) &&
           PX_LINK(link, d->heads, d->arc_count, error) &&
           PX_LINK(link, d->fees, d->arc_count, error) &&
           PX_LINK(link, d->costs, d->arc_count, error) &&
           PX_LINK(link, d->capacities, d->scenario_count * d->arc_count, error) &&
           PX_LINK(link, d->supplies, d->scenario_count * d->node_count, error);
}

bool px_link_mip(px_link link, px_mip *mip, px_error *error)
{
    return px_link_bytes(link, mip, offsetof(px_mip, rows), error) &&
           (link.sends || px_mip_allocate(mip, error)) &&
           PX_LINK(link, mip->rows, mip->row_count, error) &&
           PX_LINK(link, mip->columns, mip->column_count, error) &&
           PX_LINK(link, mip->entries, mip->entry_count, error) &&
           PX_LINK(link, mip->names, mip->name_bytes, error);
}
