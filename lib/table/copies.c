#include "table/copies.h"

#include "base/random.h"
#include "cluster/collective.h"
#include "table/source.h"

#include <sys/stat.h>

enum { CHUNK = 1 << 18, NO_FILE = 0 };

/* Without the device, which each host numbers in its own way. */
static uint64_t identity_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NO_FILE;
    const uint64_t marks[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    return px_mix_bytes(0, (px_span){(const char *)marks, sizeof marks});
}

/* Several words at a time, since each step of a hash must wait for the one before. */
static uint64_t mix_chunk(uint64_t seed, px_span chunk)
{
    uint64_t lanes[8] = {seed}, words[PX_LENGTH(lanes)];
    for (; chunk.length >= sizeof words; chunk = px_span_after(chunk, sizeof words)) {
        memcpy(words, chunk.bytes, sizeof words);
        for (size_t i = 0; i < PX_LENGTH(lanes); i++)
            lanes[i] = px_random_bits(&(px_random){lanes[i] ^ words[i]});
    }
    return px_mix_bytes(px_mix_bytes(0, (px_span){(const char *)lanes, sizeof lanes}), chunk);
}

static bool hash_file(const char *path, uint64_t *hash, px_error *error)
{
    PX_AUTO(px_source) source = {0};
    PX_AUTO(px_text) chunk = {0};
    if (!px_source_open(&source, path, error))
        return false;
    for (; !source.ended; chunk.length = 0) {
        if (!px_source_read_raw(&source, &chunk, CHUNK, error))
            return false;
        *hash = mix_chunk(*hash, px_text_span(&chunk));
    }
    return true;
}

bool px_check_copies(const char *path, px_cluster *cluster, px_error *error)
{
    if (!cluster)
        return true;
    const uint64_t identity = identity_of(path);
    uint64_t hash = NO_FILE;
    size_t rank;
    if (!px_cluster_compare(cluster, identity, &rank, error))
        return false;
    if (rank == PX_NONE)
        return true;
    if (identity != NO_FILE && !hash_file(path, &hash, error))
        return px_fail_within(error, "rank %zu: ", px_own_rank(cluster));
    return px_cluster_compare(cluster, hash, &rank, error) &&
           (rank == PX_NONE ||
            px_fail(error,
                    "%s: rank %zu sees another file of this name, or none; give every host the "
                    "same file",
                    path, rank));
}
