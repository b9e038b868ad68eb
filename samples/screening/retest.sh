#!/bin/bash
# retest.sh MODEL FRONT TABLE: measures the criteria of each member of the front on another table.
set -euo pipefail

echo member,min:miss_malignant,min:false_alarm_malignant
for member in $(tail -n +2 "$2" | cut -d, -f1); do
    model-apply --member "$member" "$1" "$3" | model-score -q --by class |
        awk -F, -v member="$member" '{ wrong[$1] = 1 - $3 }
            END { print member "," wrong["malignant"] "," wrong["benign"] }'
done
