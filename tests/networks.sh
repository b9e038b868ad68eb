# shellcheck shell=bash
# What the tests of networks share.

# network NODE=SUPPLY... FROM,TO,FIXED,COST,CAPACITY...: writes n.csv.
network() {
    rows from,to,fixed,cost,capacity,supply "$@" | sed -E '1! { s/=/,,,,,/; t; s/$/,/ }' >n.csv
}

# optimum COST [OPTION]...: every method proves this of n.csv. The last leaves flows.csv and err.
optimum() {
    local cost=$1 method
    shift
    for method in exact bpso hybrid; do
        bpso-fcnf n.csv --method $method --summary summary.csv "$@" >flows.csv 2>err || cat err
        cut -d, -f1-4 summary.csv | is status,cost,bound,gap "optimal,$cost,$cost,0"
    done
}

# audit NETWORK FLOWS: the cost of flows that balance and fit, worked out apart from the tool.
audit() {
    awk -F, '
        FNR == 1 { next }
        NR == FNR { if ($2 == "") supply[$1] = $6; else arcs[$1, $2, $3, $4, $5]++; next }
        --arcs[$1, $2, $3, $4, $5] < 0 || $7 <= 0 || ($5 != "" && $7 > $5) { print "bad: " $0 }
        { out[$1] += $7; out[$2] -= $7; cost += $3 + $4 * $7 }
        END {
            for (v in supply) out[v] += 0
            for (v in out)
                if (out[v] > supply[v] + 1e-9 || out[v] < (supply[v] < 0 ? supply[v] : 0) - 1e-9)
                    print "unbalanced: " v
            printf "%.12g\n", cost
        }' "$@"
}
