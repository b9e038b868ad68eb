# shellcheck shell=bash
# What the tests of pca-train and kmeans-train share.
# shellcheck source=tests/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

iris=$root/samples/iris/iris.csv

# MODEL | is_near PART,NAME TOLERANCE NUMBER...: that row has these numbers.
is_near() {
    awk -F, -v row="$1" -v tolerance="$2" -v expected="${*:3}" '
        $1 "," $2 == row { found = $3 }
        END {
            count = split(expected, wanted, " ")
            bad = split(found, got, " ") != count
            for (i = 1; i <= count; i++) bad += (got[i] - wanted[i]) ^ 2 > tolerance ^ 2
            if (bad) print row " is " found ", not " expected
            exit bad > 0
        }'
}

# The iris as a sparse file, in which the narrowest petals lack their width.
write_twins() {
    awk -F, -v OFS=, 'NR > 1 { print $1, $2, $3, ($4 < 0.5 ? 0 : $4) }' "$iris" >dense.csv
    awk -F, '{ print 1, "1:" $1, "2:" $2, "3:" $3, ($4 ? "4:" $4 : "") }' dense.csv >sparse.txt
}

# stays_on_the_cpu TRAINER [OPTION]...: a sparse file does, so --device opencl is refused.
stays_on_the_cpu() {
    has_opencl || return 0
    fails 1 'multiplied on the CPU' "$1" --device opencl sparse.txt
    fails 1 'multiplied on the CPU' model-apply --device opencl -o out model sparse.txt
    PESSIMAX_DEVICE=opencl "$1" -q "${@:2}" sparse.txt | cmp - <("$1" -q "${@:2}" sparse.txt)
    PESSIMAX_DEVICE=opencl model-apply model sparse.txt | cmp - <(model-apply model sparse.txt)
}

# inspect LAYOUT COMMAND...: in a simulator that checks memory, races and a GPU's limits.
inspect() {
    needs oclgrind
    has_opencl || skip "no OpenCL device"
    [[ -z ${ASAN_OPTIONS-} ]] || skip "Oclgrind cannot be loaded ahead of the sanitizer"
    PESSIMAX_OPENCL_LAYOUT=$1 oclgrind --check-api --data-races --local-mem-size 49152 \
        --max-wgsize 1024 --log log "${@:2}" --device opencl >simulated
    cat log
    [[ ! -s log ]]
}
