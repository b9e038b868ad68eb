# shellcheck shell=bash
# The part of .ci/run that builds as packagers do: from the tarball, and on machines that lack things.

# Each optional dependency: its pkg-config module, its header, and the tests that it bears on.
declare -A optional=(
    [OpenCL]='OpenCL CL/cl.h mlp-opencl oclgrind pessimax'
    [CLBlast]='clblast clblast_c.h mlp-opencl'
    [GLPK]='- glpk.h bpso-fcnf fcnf-generate manual'
    [MPI]='ompi-c mpi.h manual pessimax-cluster'
    [libwebsockets]='libwebsockets libwebsockets.h bpso-fcnf serve-join'
    [json-c]='json-c json.h bpso-fcnf serve-join'
    [libqrencode]='libqrencode qrencode.h bpso-fcnf serve-join'
    [libseccomp]='libseccomp seccomp.h bpso-serve serve-load'
    [WebAssembly]='- - bpso-fcnf serve-join'
    [Check]='check check.h'
)

# without FOLDER 'DEPENDENCY...' COMMAND...: the command's configure and compilers find only broken
# stand-ins for them, which are kept in the folder.
without() (
    # A name of its own, since ccache does not notice a header that newly hides another.
    local shadows=$PWD/$1/no-${2// /-} name module header
    mkdir -p "$shadows/CL"
    for name in $2; do
        read -r module header _ <<<"${optional[$name]}"
        [[ $module == - ]] ||
            printf 'Name: x\nDescription: x\nVersion: 0\nRequires: absent\n' >"$shadows/$module.pc"
        [[ $header == - ]] || echo "#error there is no $name" >"$shadows/$header"
        [[ $name != WebAssembly ]] || export WASM_CC=false
    done
    PKG_CONFIG_PATH=$shadows CPPFLAGS=-I$shadows "${@:3}"
)

# With no optional dependency. To be quick, it borrows the objects of build/, but for those whose
# sources ask what configure found.
links_bare() {
    rm -rf build/bare
    without build/bare "${!optional[*]}" configure_in build/bare || return
    env -C build find cmd lib '(' -name '*.o' -o -name .dirstamp ')' -exec cp -p --parents -t bare {} +
    files '*.c' | xargs grep -lP 'PX_HAVE_(?!X86_SIMD)' | sed 's|^|build/bare/|; s/c$/o/' | xargs rm -f
    make -s -C build/bare -j "$(nproc)" CFLAGS='-O0 -Werror'
}

# The tarball has the tracked files and what autoreconf makes, even if configure has found nothing.
distributes_all_files() {
    local folder=build/bare/listed
    make -s -C build/bare distdir distdir=listed || return
    diff <(files | sort) <(find $folder -type f -printf '%P\n' | sort |
        grep -Ev '^(Makefile\.in|aclocal\.m4|configure|lib/config\.h\.in|lib/build-aux/.*)$')
}

# passes_without DEPENDENCY: it builds, and its tests pass or are skipped.
passes_without() {
    local folder=build/release-without tests
    read -ra tests <<<"${optional[$1]}"
    tests=(installed "${tests[@]:2}")
    rm -rf $folder
    without $folder "$1" build_in $folder all -O0 &&
        make -s -C $folder -j "$(nproc)" CFLAGS='-O0 -Werror' check \
            TESTS="$(printf 'tests/cli/%s.test ' "${tests[@]}")"
}

unpack() {
    mkdir -p "$1" && tar -xzf build/pessimax-*.tar.gz -C "$1" --strip-components 1
}

clone() {
    git clone -q . "$1" && (cd "$1" && autoreconf -i)
}

# survives_its_source unpack|clone FOLDER: an installation works once its sources are gone, and with
# them the folder of its build.
survives_its_source() {
    local top=$PWD/build/release-$1 results
    rm -rf "$top"
    "$1" "$top/source" && mkdir -p "$top/source/$2" &&
        env -C "$top/source/$2" "$top/source/configure" -q --prefix="$top/prefix" CFLAGS=-O0 &&
        make -s -C "$top/source/$2" -j "$(nproc)" install &&
        rm -rf "$top/source" || return
    results=$(PESSIMAX_BUILD=$top PESSIMAX_PREFIX=$top/prefix tests/cli/installed.test)
    echo "$results"
    grep -qx 'ok 1 - an installation is complete' <<<"$results"
}

# All the tests, from the tarball, which they must leave as it was: root can write into distcheck's.
passes_bare() {
    local top=build/release-bare
    rm -rf $top
    unpack $top/source && unpack $top/untouched && mkdir $top/build || return
    # shellcheck disable=SC2154 # .ci/run sets it
    without $top "${!optional[*]}" env -C $top/build ../source/configure -q "${with_clang[@]}" &&
        make -s -C $top/build -j "$(nproc)" check && diff -r $top/untouched $top/source
}

stage_release() {
    local name
    rm -f build/pessimax-*.tar.gz
    check 'make distcheck' make -s -C build -j "$(nproc)" distcheck || return
    check 'an installation from the tarball' survives_its_source unpack .
    check 'an installation from a clone' survives_its_source clone b
    check 'the tests with clang and no optional dependency' passes_bare
    for name in "${!optional[@]}"; do
        check "without $name" passes_without "$name"
    done
}
