#!/bin/sh
# glpsol.sh MODEL SECONDS TRACE: runs GLPK alone, and writes a summary and a trace like bpso-fcnf's.
set -eu

# glpsol's log has no times, so each line is stamped as it comes.
stamp() {
    while IFS= read -r line; do
        echo "$(date +%s.%N) $line"
    done
}

{ echo start && glpsol --lp "$1" --tmlim "$2"; } | stamp | awk -v trace="$3" '
    BEGIN { OFS = ","; OFMT = "%.10g"; status = "unknown"; print "seconds,cost,worker,device" >trace }
    NR == 1 { start = $1 }
    { seconds = $1 - start; sub(/^[^:]*: /, "") }
    $1 == ">>>>>" { status = "feasible"; cost = $2 + 0; print seconds, cost, "", "cpu" >trace }
    match($0, />= +[-0-9.]+e[-+][0-9]+/) { bound = substr($0, RSTART + 2, RLENGTH - 2) + 0 }
    /INTEGER OPTIMAL/ { status = "optimal"; bound = cost }
    END {
        print "status,cost,bound,gap,evaluations,seconds"
        print status, cost, bound, (cost && bound != "" ? 1 - bound / cost : ""), "", seconds
    }'
