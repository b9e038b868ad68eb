# From the results and then the traces: each run's cost over time, in % above the least for its size.
BEGIN { FS = OFS = ","; print "size", "method", "seconds", "excess" }

FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }

$column["cost"] == "" { next }

NR == FNR && (!($1 in least) || $column["cost"] < least[$1]) { least[$1] = $column["cost"] }

# A result is a row too, which carries its line on to the end of the run.
{ run[++rows] = $1 OFS $2 OFS $column["seconds"]; size[rows] = $1; cost[rows] = $column["cost"] }

END { for (i = 1; i <= rows; i++) print run[i], 100 * (cost[i] / least[size[i]] - 1) }
