# shellcheck shell=bash
# The harness of the end-to-end tests. A test is a function named test_*, or device_test_* to run
# once on the CPU and once in OpenCL. It runs in an empty folder, and its first failing command
# fails it. `run_tests` reports in TAP; its arguments, if any, name the tests to run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${PESSIMAX_BUILD:-$root/build}
export PATH=$build/cmd:$PATH LC_ALL=C POCL_CACHE_DIR=${POCL_CACHE_DIR:-$build/tests/pocl-cache}
unset PESSIMAX_DEVICE PESSIMAX_SEED PESSIMAX_SIMD PESSIMAX_OPENCL_LAYOUT MAKEFLAGS MAKELEVEL

# shellcheck disable=SC2034 # the tests use them
quadratic=$root/samples/quadratic/quadratic.mcou beam=$root/samples/beam/beam.mcou
readonly SKIPPED=77

skip() {
    echo "$*"
    exit $SKIPPED
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# script_needs TOOL: at the top of a script, for a tool that not every build has.
script_needs() {
    [[ ! -x $build/cmd/$1 ]] || return 0
    echo "1..0 # SKIP this build has no $1"
    exit 0
}

# For long searches whose code shorter tests run too.
is_lengthy() {
    [[ ! ${PESSIMAX_QUICK_TESTS-} ]] || skip "it is lengthy"
}

# full_or_quick FULL QUICK: a count or a size, which is the second in a quick run.
full_or_quick() {
    if [[ ${PESSIMAX_QUICK_TESTS-} ]]; then echo "$2"; else echo "$1"; fi
}

# seeds COUNT: from 1 to that, for a check that must hold on each.
seeds() {
    seq "$(full_or_quick "$1" 1)"
}

has_opencl() {
    [[ $(mcou-minimax --device list) == *opencl:* ]]
}

# rows 'a,b' '1,2': writes each argument as a line.
rows() {
    printf '%s\n' "$@"
}

# The files here, hidden ones too.
listing() {
    find . -mindepth 1 -maxdepth 1 -printf '%f\n' | sort
}

# COMMAND | is LINE...: the input is exactly these lines.
is() {
    diff -u <(rows "$@") -
}

# COMMAND | has PATTERN: some line of the input matches.
has() {
    local text
    text=$(cat)
    grep -Eq -- "$1" <<<"$text" || { rows "nothing matches $1 in:" "$text" && return 1; }
}

lacks() {
    if grep -E -- "$1"; then return 1; fi
}

# fails STATUS PATTERN COMMAND...: it exits so, with such a message, and writes no data.
fails() {
    local expected=$1 pattern=$2 status=0
    shift 2
    "$@" >failed.out 2>failed.err || status=$?
    has "$pattern" <failed.err
    echo "exit $status, $(wc -c <failed.out) bytes" | is "exit $expected, 0 bytes"
}

# eventually COMMAND...: it succeeds within half a minute.
eventually() {
    local tries
    for ((tries = 0; tries < 1500; tries++)); do
        "$@" && return
        sleep 0.02
    done
    echo "never: $*"
    return 1
}

has_lines() {
    [[ -e $2 ]] && (($(wc -l <"$2") >= $1))
}

# TABLE | values NAME: one column of a table without quotes, on one line.
values() {
    awk -F, -v name="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i; if (!column) exit 1; next }
        { printf "%s%s", (NR > 2 ? " " : ""), $column }
        END { print "" }'
}

# TABLE | all CONDITION: there is a row, and an awk condition on c["NAME"] holds for each.
# To mawk a missing column is 0 and nan equals every number, so both fail, unless nan is expected.
all() {
    condition=$1 awk -F, '
        function near(a, b, tolerance) {
            return (a "" b) !~ /nan/ && a - b <= tolerance && b - a <= tolerance
        }
        function is_sound(    name) {
            for (name in used)
                if (!(name in c) || (c[name] ~ /^-?nan$/ && ENVIRON["condition"] !~ /nan/))
                    return 0
            return 1
        }
        BEGIN {
            for (rest = ENVIRON["condition"]; match(rest, /c\["[^"]*"\]/); rest = substr(rest, RSTART + 1))
                used[substr(rest, RSTART + 3, RLENGTH - 5)]
        }
        NR == 1 { split($0, names); next }
        { for (i = 1; i <= NF; i++) c[names[i]] = $i }
        !is_sound() || !('"$1"') { print "fails in line " NR ": " $0; failed = 1 }
        END { exit failed || NR < 2 }'
}

# ROWS | seal: a model, with the checksum worked out as the manual says. ASCII without quotes only.
seal() {
    local -r m=0x9e3779b97f4a7c15
    local sum=0 hash cells cell words word at byte
    echo part,name,value
    while IFS=, read -r 'cells[0]' 'cells[1]' 'cells[2]'; do
        hash=1
        for cell in "${cells[@]}"; do
            words=("${#cell}" 0)
            for ((at = 0; at < ${#cell}; at++)); do
                printf -v byte %d "'${cell:at:1}"
                : $((words[1 + at / 8] |= byte << at % 8 * 8, words[1 + (at + 1) / 8] |= 0))
            done
            for word in "${words[@]}"; do
                : $((hash = (hash ^ word) * m, hash ^= hash >> 32 & 0xffffffff))
            done
        done
        sum=$((sum * m + hash))
        rows "${cells[0]},${cells[1]},${cells[2]}"
    done
    printf 'end,checksum,%016x\n' "$sum"
}

run_test() {
    local name=$1 device=$2 label=${1#*test_} folder log status
    folder=$(mktemp -d)
    log=$(
        exec 2>&1 </dev/null
        cd "$folder" || exit
        [[ $device != opencl ]] || has_opencl || skip "no OpenCL device"
        [[ -z $device ]] || export PESSIMAX_DEVICE=$device
        # One mpirun that ends would remove the folder in which another is starting.
        export OMPI_MCA_orte_tmpdir_base=$folder.mpi
        set -eEo pipefail
        trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
        "$name"
    )
    status=$?
    rm -rf "$folder" "$folder.mpi"
    label="$((++count)) - ${label//_/ }${device:+ ($device)}"
    case $status in
    0) echo "ok $label" ;;
    "$SKIPPED") echo "ok $label # SKIP ${log##*$'\n'}" ;;
    *) rows "not ok $label" "# ${log//$'\n'/$'\n'# }" ;;
    esac
}

run_tests() {
    local name names=("$@") count=0
    (($# > 0)) || mapfile -t names < <(compgen -A function)
    for name in "${names[@]}"; do
        case $name in
        test_*) run_test "$name" "" ;;
        device_test_*)
            run_test "$name" cpu
            run_test "$name" opencl
            ;;
        esac
    done
    echo "1..$count"
}
