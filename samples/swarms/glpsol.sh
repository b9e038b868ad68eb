#!/bin/bash
# glpsol.sh MODEL SECONDS: runs GLPK alone. Its log has no times, so each line is stamped as it comes.
set -euo pipefail

{ echo start && glpsol --lp "$1" --tmlim "$2"; } | while IFS= read -r line; do
    echo "${EPOCHREALTIME/,/.} $line"
done
