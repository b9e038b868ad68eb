#!/usr/bin/env bash
# run.sh FUZZER SECONDS HARNESS...: for `make fuzz`. Each harness keeps what it has learned, and any
# input that breaks it, in a folder of its name here.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd) fuzzer=$(realpath "$1") seconds=$2 here=$PWD status=0
# shellcheck source=tests/fuzz/seeds.sh
. "$root/tests/fuzz/seeds.sh"
shift 2

# Checkpoints are synced, which is quick only in memory.
scratch=$(mktemp -d -p /dev/shm || mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# An absurd size in the input is to end as "out of memory", and soon.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256:quarantine_size_mb=32
export UBSAN_OPTIONS=print_stacktrace=1
# A problem may take half a minute here to reach its limit on terms.
for harness; do
    folder=$here/$harness words=$root/tests/fuzz/words/$harness options=()
    [[ ! -f $words ]] || options=(-dict="$words")
    gather_seeds "$harness" "$folder/corpus"
    if "$fuzzer" "--$harness" "${options[@]}" -max_total_time="$seconds" -max_len=4096 \
        -len_control=100 -timeout=120 -malloc_limit_mb=1000000 -artifact_prefix="$folder/" \
        "$folder/corpus" 2>"$folder/log"; then
        echo "$harness: $(grep DONE "$folder/log")"
    else
        tail -n 60 "$folder/log"
        echo "$harness: FAILED; see $folder/log"
        status=1
    fi
done
exit $status
