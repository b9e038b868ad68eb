# shellcheck shell=bash disable=SC2034,SC2154 # tap.sh sets root and build; the tests use the rest
# For the tests of bpso-serve, after tap.sh.

# Debian's own Python has Debian's websockets, and another may come first on the PATH.
client_python=/usr/bin/python3

needs_serve() {
    [[ -x $build/cmd/bpso-serve ]] || skip "this build has no bpso-serve"
}

needs_client() {
    "$client_python" -c 'import importlib.util as u; exit(not u.find_spec("websockets"))' ||
        skip "python3-websockets is not installed"
}

kill_jobs() {
    local job
    for job in $(jobs -p); do
        kill -KILL "$job" 2>/dev/null || true
    done
}

has_links_or_ended() {
    grep -q 'join: http.*/$' server.err || ! kill -0 "$server" 2>/dev/null
}

# launch COMMAND...: starts a server that writes to server.out and server.err, and sets $server to
# its process, and $panel and $join to its links. The test's end kills all jobs that still run.
launch() {
    trap kill_jobs EXIT
    : >server.err
    "$@" >server.out 2>>server.err &
    server=$!
    eventually has_links_or_ended
    has 'join: http' <server.err
    panel=$(sed -n 's/.*panel: \(http\)/\1/p' server.err)
    join=$(sed -n 's/.*join: \(http\)/\1/p' server.err)
    export server panel join
}

# start_server [ARGUMENT]...: launches bpso-serve on any free port of loopback.
start_server() {
    needs_serve
    launch bpso-serve --listen 127.0.0.1:0 "$@"
}

# isolated FUNCTION: runs a function of the script on a network of its own.
isolated() {
    needs ip
    unshare --map-root-user --net ip link set lo up 2>/dev/null || skip "no namespace may be made"
    unshare --map-root-user --net bash -eo pipefail -c \
        "$(declare -p root build SKIPPED && declare -f); ip link set lo up; $1"
}

# Sets $wire to the process of a relay, and $wired to the join link that leads through it.
lay_wire() {
    needs python3
    python3 -B "$root/tests/cut_wire.py" "$join" >wired &
    wire=$!
    eventually has_lines 1 wired
    wired=$(cat wired)
    export wire wired
}

# Sets $bounder to the server's child.
find_bound_process() {
    bounder=$(grep -hs "(pessimax-bound) . $server " /proc/[0-9]*/stat | cut -d' ' -f1) || true
    [[ $bounder ]]
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# await_server [STATUS]: it ends by itself, with that status or else 0.
await_server() {
    local status=0
    eventually has_ended "$server"
    wait "$server" || status=$?
    echo "exit $status" | is "exit ${1-0}" || { cat server.err && return 1; }
}

# stop_server [STATUS]: the same after SIGTERM.
stop_server() {
    kill "$server"
    await_server "$@"
}

# as_client [ARGUMENT]... <<PYTHON: runs a script, which may await at its top level, and has all the
# names of swarm_client.py, and `panel` and `join` for the links.
as_client() {
    needs_client
    timeout 120 "$client_python" -B -X utf8 "$root/tests/swarm_client.py" "$@"
}
