#include "table/operands.h"

#include "cluster/collective.h"
#include "table/copies.h"
#include "table/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

px_operands px_operands_of(const char *const *paths, size_t count)
{
    static const char *const standard_input[] = {"-"};
    return (px_operands){.paths = count > 0 ? paths : standard_input, .count = px_max(count, 1)};
}

static bool keep_spool(px_operands *o, size_t file, px_cluster *receivers, size_t *size,
                       px_error *error)
{
    PX_AUTO(px_source) copy = {0};
    if (!px_spool(&copy, o->paths[file], receivers, error))
        return false;
    o->spools[file] = copy.descriptor;
    copy.descriptor = -1;
    *size = copy.size;
    return true;
}

static bool take_in_streams(px_operands *o, bool lends, size_t *sizes, px_error *error)
{
    const bool is_first = px_is_first_rank(o->cluster);
    for (size_t i = 0; is_first && i < o->count; i++)
        o->are_streams[i] = (sizes[i] = px_regular_size(o->paths[i])) == 0;
    if (!px_cluster_broadcast(o->cluster, 0, o->are_streams, o->count, error))
        return false;
    for (size_t i = 0; (is_first || !lends) && i < o->count; i++)
        if (o->are_streams[i] && !keep_spool(o, i, lends ? NULL : o->cluster, &sizes[i], error))
            return false;
    return px_cluster_broadcast(o->cluster, 0, sizes, o->count * sizeof *sizes, error);
}

bool px_operands_measure(px_operands *operands, px_cluster *cluster, bool lends, px_error *error)
{
    px_operands *o = operands;
    o->cluster = cluster;
    o->starts = PX_NEW(&o->arena, size_t, o->count + 1);
    o->are_streams = PX_NEW(&o->arena, bool, o->count);
    o->spools = PX_NEW(&o->arena, int, o->count);
    for (size_t i = 0; o->spools && i < o->count; i++)
        o->spools[i] = -1;
    if (!px_arena_check(&o->arena, error) || !take_in_streams(o, lends, o->starts + 1, error))
        return false;
    for (size_t i = 0; i < o->count; i++) {
        o->starts[i + 1] += o->starts[i];
        if (!o->are_streams[i] && !px_check_copies(o->paths[i], cluster, error))
            return false;
    }
    if (!cluster || !lends || !px_is_first_rank(cluster) || !memchr(o->are_streams, true, o->count))
        return true;
    o->lender = px_lender_open(cluster, o->spools, error);
    return o->lender;
}

static bool open_stream(const px_operands *o, size_t file, px_source *source, px_error *error)
{
    *source = (px_source){.name = px_source_name(o->paths[file]),
                          .descriptor = -1,
                          .size = o->starts[file + 1] - o->starts[file]};
    if (o->spools[file] < 0) {
        source->lenders = o->cluster;
        source->loan = file;
        return true;
    }
    source->descriptor = fcntl(o->spools[file], F_DUPFD_CLOEXEC, 0);
    if (source->descriptor < 0)
        return px_fail(error, "%s: cannot open: %s", source->name, strerror(errno));
    return px_source_seek(source, 0, PX_ASCII, error);
}

bool px_operand_open(const px_operands *operands, size_t file, px_source *source, px_error *error)
{
    if (!operands->starts)
        return px_source_open(source, operands->paths[file], error);
    if (operands->are_streams[file])
        return open_stream(operands, file, source, error);
    if (!px_source_open(source, operands->paths[file], error))
        return !px_is_first_rank(operands->cluster) &&
               px_fail_within(error, "rank %zu: ", px_own_rank(operands->cluster));
    return source->size == operands->starts[file + 1] - operands->starts[file] ||
           px_fail(error, "%s: the file has changed while it was read", source->name);
}

void px_operands_stop_lending(px_operands *operands)
{
    px_lender_free(operands->lender);
    operands->lender = NULL;
}

void px_operands_free(px_operands *operands)
{
    px_operands_stop_lending(operands);
    for (size_t i = 0; operands->spools && i < operands->count; i++)
        if (operands->spools[i] >= 0)
            close(operands->spools[i]);
    px_arena_free(&operands->arena);
}
