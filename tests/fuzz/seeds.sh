# shellcheck shell=bash
# The inputs that fuzzing starts from, and that the tests replay.

# join_files FILE...: as take_part() reads them.
join_files() {
    awk 'FNR == 1 && NR > 1 { print "%%" } { print }' "$@"
}

# gather_seeds HARNESS FOLDER: what users store, the samples, and what is in corpus/.
# shellcheck disable=SC2154 # whoever reads this file sets $root
gather_seeds() {
    local formats=$root/tests/formats samples=$root/samples own=$root/tests/fuzz/corpus/$1 files=()
    mkdir -p "$2"
    case $1 in
    table) files=("$formats"/*.input "$formats"/network-1*.csv "$formats"/simulator-log-1.csv) ;;
    problem) files=("$formats"/*.mcou "$samples"/*/*.mcou "$root"/tests/bench/problems/*) ;;
    model) files=("$formats"/*-1*.model) ;;
    libsvm) files=("$formats"/libsvm-*.{input,model} "$formats"/*-sparse.input) ;;
    checkpoint) files=("$formats"/checkpoint-1) ;;
    log) files=("$formats"/simulator-log-1.csv) ;;
    network)
        files=("$formats"/network-1.csv)
        join_files "$formats"/network-1{,-supplies,-scenarios}.csv <(echo 50) \
            "$formats"/network-1-flows.csv >"$2/all-tables"
        ;;
    esac
    [[ ! -d $own ]] || files+=("$own"/*)
    ((${#files[@]} == 0)) || cp -f "${files[@]}" "$2"
}
