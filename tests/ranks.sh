# shellcheck shell=bash
# For the tests that run under mpirun, after tap.sh.

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Probing for networks takes most of the time to start, and a failed job would linger for seconds.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
# Open MPI keeps its memory to the end.
export ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0

needs_mpi() {
    needs mpirun
    # shellcheck disable=SC2154 # tap.sh sets it
    grep -q '^#define PX_HAVE_MPI' "$build/lib/config.h" || skip "this build has no MPI"
}

# on N TOOL ARGUMENT...: runs the tool with --mpi on N ranks. One that hangs ends with status 124.
on() {
    local count=$1 tool=$2
    shift 2
    timeout 120 mpirun -q --oversubscribe -n "$count" "$tool" --mpi "$@"
}

# fails_on N STATUS PATTERN TOOL ARGUMENT...: every rank exits so, there is one message, which
# matches, and no file is written.
fails_on() {
    local count=$1 expected=$2 pattern=$3 tool=$4
    shift 4
    mkdir job
    # shellcheck disable=SC2016 # each rank's shell expands them
    timeout 120 mpirun -q --oversubscribe -n "$count" \
        sh -c '"$@"; echo $? >"job/$OMPI_COMM_WORLD_RANK"' - "$tool" --mpi -q -o job/output "$@" \
        2>failed.err
    has "$pattern" <failed.err
    grep -c "^$tool: " failed.err | is 1
    find job -type f -exec cat {} + | uniq -c | awk '{ print $1, $2 }' | is "$count $expected"
    rm -r job
}
