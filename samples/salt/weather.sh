#!/bin/bash
# weather.sh SHORTAGE NETWORK WINTERS PLAN...: what each plan costs in each winter.
set -euo pipefail
shortage=$1 network=$2 winters=$3
shift 3

echo plan,winter,cost
for plan; do
    # The trips that the plan has booked. A plan for several winters lists each once for each.
    tail -n +2 "$plan" | cut -d, -f1-7 | sort -u >out/booked.tmp
    fees=$(awk -F, '{ sum += $3 } END { print sum }' out/booked.tmp)

    # The network's header and nodes, and those trips, which are paid for whether used or not.
    awk -F, 'NR == 1 || $2 == ""' "$network" >out/paid.tmp
    awk -F, -v OFS=, '{ $3 = 0; print }' out/booked.tmp >>out/paid.tmp

    tail -n +2 "$winters" | cut -d, -f1 | uniq | while read -r winter; do
        awk -F, -v winter="$winter" 'NR == 1 || $1 == winter' "$winters" |
            bpso-fcnf -q -z - --shortage "$shortage" --summary out/summary.tmp out/paid.tmp >/dev/null
        awk -F, -v row="$(basename "$plan" .csv),$winter" -v fees="$fees" \
            'NR == 2 { print row "," fees + $2 }' out/summary.tmp
    done
done
rm out/*.tmp
