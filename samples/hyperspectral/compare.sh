#!/bin/bash
# compare.sh TABLE N...: trains each solver on N rows of each class, and writes a row for each run.
set -euo pipefail
table=$1
shift

echo solver,per_class,compute_seconds,objective,accuracy
for n; do
    model-split --per-class "$n" --train train.csv --test test.csv "$table"
    for solver in smo gradient; do
        svm-smo -q -j 1 --solver $solver --scale range -c 100 -g 0.5 --stats stats.csv \
            -o model train.csv
        model-apply model test.csv | model-score -o score.csv
        seconds=$(tail -n 1 stats.csv | cut -d, -f7)
        objective=$(sed -n 's/^fit,objective,//p' model)
        accuracy=$(tail -n 1 score.csv | cut -d, -f2)
        echo "$solver,$n,$seconds,$objective,$accuracy"
    done
done
