#!/bin/bash
# mcou-evolve's method, as a loop of filters. Writes the last generation's front.
# Usage: loop.sh PROBLEM SCENARIOS POPULATION GENERATIONS
set -euo pipefail
problem=$1 scenarios=$2 size=$3 generations=$4
population=$(mktemp)
trap 'rm -f "$population"' EXIT

mcou-sample -p "$problem" -n "$size" | mcou-minimax -p "$problem" -z "$scenarios" -o "$population"
for generation in $(seq 2 "$generations"); do
    mcou-pareto --fitness "$population" |
        mcou-breed -p "$problem" --seed "$generation" |
        mcou-minimax -p "$problem" -z "$scenarios" |
        mcou-pareto --keep "$size" - "$population" -o "$population"
done
mcou-pareto "$population"
