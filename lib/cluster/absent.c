/* What stands in for open_mpi.c in a build without MPI. */
#include "cluster/wire.h"

const px_wire *px_wire_open(size_t *rank, size_t *count, px_error *error)
{
    *rank = *count = 0;
    px_error_set(error, PX_FAILED,
                 "this build has no MPI; install libopenmpi-dev, and build again");
    return NULL;
}
