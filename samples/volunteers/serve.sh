#!/bin/bash
# serve.sh 'NAME...' ARGUMENT...: runs bpso-serve on this machine, with a worker of each name.
set -euo pipefail
read -ra names <<<"$1"
shift

exec 3< <(exec bpso-serve --listen 127.0.0.1:0 --wait ${#names[@]} "$@" 2>&1)
server=$!
# The server would wait for ever for a worker that has failed. When it goes, so do the others.
# Its last messages need a reader, or it would die before it has saved its files.
trap 'kill "$server" 2>/dev/null && cat <&3 >&2' EXIT

while read -r label rest <&3 && [[ $label != join: ]]; do
    echo "$label $rest" >&2
done
if [[ $label == join: ]]; then
    for name in "${names[@]}"; do
        { bpso-fcnf --join "$rest" --name "$name" --threads 1 --quiet || kill "$server"; } &
    done
    cat <&3 >&2
fi
wait "$server"
trap - EXIT
wait
