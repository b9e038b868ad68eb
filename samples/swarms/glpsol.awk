# From the log of glpsol.sh to a table like bpso-fcnf's; `report` is summary or trace.
BEGIN {
    OFS = ","
    OFMT = "%.10g"
    status = "unknown"
    print (report == "trace" ? "seconds,cost,worker,device" : "status,cost,bound,gap,evaluations,seconds")
}

NR == 1 { start = $1 }
{ seconds = sprintf("%.6f", $1 - start); sub(/^[^:]*: /, "") }

$1 == ">>>>>" {
    status = "feasible"
    cost = $2 + 0
    if (report == "trace")
        print seconds, cost, "", "cpu"
}
match($0, />= +[-0-9.]+e[-+][0-9]+/) { bound = substr($0, RSTART + 2, RLENGTH - 2) + 0 }
/INTEGER OPTIMAL/ { status = "optimal"; bound = cost }

END {
    if (report == "summary")
        print status, cost, bound, (cost && bound != "" ? 1 - bound / cost : ""), "", seconds
}
