/*
 * Open MPI is loaded and not linked, since it would double the time that a tool takes to start,
 * and would have to be there even for work on one machine. Its handles are addresses of its own.
 */
#include "cluster/wire.h"

#include <dlfcn.h>
#include <mpi.h>

#define LIBRARY "libmpi.so.40" /* Open MPI 3 to 5 */

/* clang-format off */
#define ROUTINES(X) \
    X(Init_thread) X(Finalize) X(Abort) X(Comm_rank) X(Comm_size) X(Allreduce) X(Iallreduce) \
    X(Bcast) X(Allgather) X(Allgatherv) X(Isend) X(Iprobe) X(Get_count) X(Recv) X(Test)
#define HANDLES(X) \
    X(comm_world) X(byte) X(double) X(float) X(uint64_t) X(int64_t) X(op_sum) X(op_min) X(op_max)
/* clang-format on */
#define DECLARE_ROUTINE(name) __typeof__(MPI_##name) *(name);
#define DECLARE_HANDLE(name) void *the_##name;
#define FIND_ROUTINE(name) found &= (mpi.name = dlsym(library, "MPI_" #name)) != NULL;
#define FIND_HANDLE(name) found &= (mpi.the_##name = dlsym(library, "ompi_mpi_" #name)) != NULL;

/* A loaded library belongs to the whole process. */
static struct {
    ROUTINES(DECLARE_ROUTINE)
    HANDLES(DECLARE_HANDLE)
} mpi;

static void reduce(void *values, size_t count, px_wire_type type, px_wire_fold fold)
{
    const MPI_Datatype types[] = {mpi.the_double, mpi.the_float, mpi.the_uint64_t};
    const MPI_Op folds[] = {mpi.the_op_sum, mpi.the_op_min, mpi.the_op_max};
    mpi.Allreduce(MPI_IN_PLACE, values, (int)count, types[type], folds[fold], mpi.the_comm_world);
}

static px_wire_request start_greatest(int64_t *values, size_t count)
{
    MPI_Request request;
    mpi.Iallreduce(MPI_IN_PLACE, values, (int)count, mpi.the_int64_t, mpi.the_op_max,
                   mpi.the_comm_world, &request);
    return request;
}

static void broadcast(size_t from, void *bytes, size_t size)
{
    mpi.Bcast(bytes, (int)size, mpi.the_byte, (int)from, mpi.the_comm_world);
}

static void gather(void *all, size_t size)
{
    mpi.Allgather(MPI_IN_PLACE, 0, mpi.the_byte, all, (int)size, mpi.the_byte, mpi.the_comm_world);
}

static void gather_uneven(void *all, const int *sizes, const int *starts)
{
    mpi.Allgatherv(MPI_IN_PLACE, 0, mpi.the_byte, all, sizes, starts, mpi.the_byte,
                   mpi.the_comm_world);
}

static px_wire_request start_send(size_t to, int tag, px_span bytes)
{
    MPI_Request request;
    mpi.Isend(bytes.bytes, (int)bytes.length, mpi.the_byte, (int)to, tag, mpi.the_comm_world,
              &request);
    return request;
}

static bool probe(size_t from, int tag, px_wire_envelope *envelope)
{
    const int source = from == PX_NONE ? MPI_ANY_SOURCE : (int)from;
    MPI_Status status;
    int found = 0, size;
    /* Open MPI looks first and takes in afterwards, so what has just come needs a second look. */
    for (int look = 0; look < 2 && !found; look++)
        mpi.Iprobe(source, tag, mpi.the_comm_world, &found, &status);
    if (!found)
        return false;
    mpi.Get_count(&status, mpi.the_byte, &size);
    *envelope = (px_wire_envelope){(size_t)status.MPI_SOURCE, (size_t)size};
    return true;
}

static void receive(px_wire_envelope envelope, int tag, void *bytes)
{
    mpi.Recv(bytes, (int)envelope.size, mpi.the_byte, (int)envelope.sender, tag, mpi.the_comm_world,
             MPI_STATUS_IGNORE);
}

static bool is_done(px_wire_request request)
{
    MPI_Request own = request;
    int done;
    mpi.Test(&own, &done, MPI_STATUS_IGNORE);
    return done;
}

static void abort_job(int status)
{
    mpi.Abort(mpi.the_comm_world, status);
}

static void finalize(void)
{
    mpi.Finalize();
}

static bool load(px_error *error)
{
    /* Its plug-ins look for its names among the global ones. */
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
    bool found = library;
    if (library) {
        ROUTINES(FIND_ROUTINE)
        HANDLES(FIND_HANDLE)
    }
    return found ||
           px_fail(error, "cannot load Open MPI (%s); install it, or load its module", dlerror());
}

const px_wire *px_wire_open(size_t *rank, size_t *count, px_error *error)
{
    static const px_wire wire = {.reduce = reduce,
                                 .start_greatest = start_greatest,
                                 .broadcast = broadcast,
                                 .gather = gather,
                                 .gather_uneven = gather_uneven,
                                 .start_send = start_send,
                                 .probe = probe,
                                 .receive = receive,
                                 .is_done = is_done,
                                 .abort = abort_job,
                                 .close = finalize};
    int level = MPI_THREAD_SINGLE, own, all;
    if (!load(error))
        return NULL;
    if (mpi.Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level) != MPI_SUCCESS ||
        level < MPI_THREAD_SERIALIZED) {
        px_error_set(error, PX_FAILED,
                     "this MPI cannot start with threads; use Open MPI 3 or later");
        return NULL;
    }
    mpi.Comm_rank(mpi.the_comm_world, &own);
    mpi.Comm_size(mpi.the_comm_world, &all);
    *rank = (size_t)own;
    *count = (size_t)all;
    return &wire;
}
