# shellcheck shell=bash disable=SC2154 # tap.sh sets root and build
# For the tests of samples/, after tap.sh.

copy_samples() {
    needs make
    tar -C "$root/samples" --exclude out --mode u+w -cf - . | tar -xmf -
    mkdir fakes
    fakes=$PWD/fakes
    PATH=$fakes:$PATH
}

# fake TOOL COMMANDS: from now on they run in the tool's place.
fake() {
    rows '#!/bin/sh' "$2" >"$fakes/$1"
    chmod +x "$fakes/$1"
}

# make_sample NAME [VARIABLE=VALUE]...: makes it and its part of the page in a copy, holds it to
# what samples/README promises, and stays in its folder.
make_sample() {
    copy_samples
    cd "$1" || return
    shift
    make -j2 "$@" all out/section.html
    make -q "$@" all out/section.html
    make -n -B --trace "$@" all out/section.html >../steps
    reruns_what_depends_on_a_change "$@"
    leaves_no_result_when_killed "$@"
}

reruns_what_depends_on_a_change() {
    local file steps
    steps=$(<../steps)
    # A dry run forgets that a step renews every target of its group, so they are taken apart.
    sed 's/ &:/:/' Makefile >../ungrouped
    {
        find out -type f -printf 'result %f\n'
        echo 'change all' && cat ../steps
        for file in * ../*/*.{csv,mcou}; do
            [[ -f $file && ($file != ../* || $steps == *" $file"*) ]] || continue
            echo "change ${file##*/}"
            make -f ../ungrouped -n -W "$file" "$@" all out/section.html
        done
    } | awk -f "$root/tests/reruns.awk"
}

# Each step's commands write half a table and kill make, which thus cannot clear up after them.
leaves_no_result_when_killed() {
    local result results status tools=("$root"/cmd/*.c awk sed) killers=$PWD/../killers
    results=$(sed -n "/ target '.*\(settings\|stamp\)' /d; s/.* target '\(out\/[^']*\)' .*/\1/p" ../steps)
    [[ $results ]]
    ! command -v glpsol >/dev/null || tools+=(glpsol)
    tools=("${tools[@]##*/}")
    mkdir "$killers"
    # shellcheck disable=SC2016 # the script expands it
    rows '#!/bin/sh' 'echo a,b; kill -KILL "$victim"; exit 1' |
        (cd "$killers" && tee "${tools[@]%.c}" && chmod +x ./*) >/dev/null
    for result in $results; do
        mv "$result" ../kept
        status=0
        # Reading its output to the end waits for the step, which outlives make.
        _=$(export victim=$BASHPID && PATH=$killers:$PATH exec make "$@" "$result" 2>&1) || status=$?
        [[ $status == 137 && ! -e $result ]] || { echo "$result: exit $status" && return 1; }
        mv ../kept "$result"
    done
}
