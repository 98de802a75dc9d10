#!/bin/sh
# Dependency files, and what make, ninja and CMake rebuild of examples/project.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# mark: whatever is written from now on is newer than $tmp/mark, and than all that came before.
mark() {
    touch "$tmp/mark" "$tmp/tick"
    until [ -n "$(find "$tmp/tick" -newer "$tmp/mark")" ]; do touch "$tmp/tick"; done
}

# Dependency files

odd="a b#c\$d:e"
mkdir "$odd"
echo '(pointwise (twice ?x) => (+ ?x ?x))' > "$odd/own.pack"
echo '(define (next x) (+ x 1))' > "$odd/own.defs"
echo '((PL C) (SIMD SSE2) (SIMD NEON))' > "$odd/own.exps"
echo '(use own) (include "own.defs") (input x i32) (output y i32) (= y (twice (next x)))' > "$odd/x.ins"

"$DSLGEN" "$odd/x.ins" "$odd/own.exps" -o x.c -MD -MP
expect_text x.c.d 'x.c x.h: '
for file in x.ins own.pack own.defs own.exps; do
    # shellcheck disable=SC2016 # The dollars are make's.
    expect_text x.c.d ' a\ b\#c$$d\:e/'$file
done
for file in core/core image/ranks targets/sse2 targets/neon; do
    grep -q "/packs/$file\.pack:\$" x.c.d || fail "no empty rule for $file"
done
printf 'x.c: ; @echo again\ninclude x.c.d\n' > read.mk
make -s -q -f read.mk || fail 'make finds a new file out of date'
mark && touch "$odd/own.defs"
[ "$(make -s -f read.mk)" = again ] || fail 'make misses a file with an odd name'

"$DSLGEN" "$odd/x.ins" c -o x.c
mark
"$DSLGEN" "$odd/x.ins" c -o x.c -MF other.d -MT one -MT 't wo'
expect_text other.d 'one t\ wo: '
! grep ':$' other.d || fail 'empty rules without -MP'
[ -z "$(find x.c x.h -newer mark)" ] || fail 'an unchanged file has a new timestamp'
sed 's/+ x 1/+ x 2/' "$odd/own.defs" > edited && mv edited "$odd/own.defs"
"$DSLGEN" "$odd/x.ins" c -o x.c
[ "$(find x.c x.h -newer mark)" = x.c ] || fail 'a change of the same length should renew just x.c'

echo '(output y u8) (= y 1)' | tee 'a;b.ins' | "$DSLGEN" /dev/stdin c -o piped.c -MD
! grep /dev/stdin piped.c.d || fail 'a stream is a dependency'
expect_failure 1 'cannot name a;b.ins' "$DSLGEN" 'a;b.ins' c -o refused.c -MD
[ ! -e refused.c ] || fail 'a failure left a file'
expect_failure 2 'needs an output file' "$DSLGEN" "$odd/x.ins" c -MD
expect_failure 2 '-MP needs -MD' "$DSLGEN" "$odd/x.ins" c -o x.c -MP
expect_failure 1 'one of the inputs' "$DSLGEN" "$odd/x.ins" c -o x.c -MF "$odd/own.pack"
expect_failure 1 'one of the inputs' "$DSLGEN" "$odd/x.ins" c -o "$odd/own.defs"
expect_failure 1 'both be written' "$DSLGEN" "$odd/x.ins" c -o x.c -MF x.h

# Flags

[ "$("$DSLGEN" list link-flags openmp | LC_ALL=C sort | xargs)" = '-fopenmp -lm' ] || fail 'OpenMP'
[ -z "$("$DSLGEN" list link-flags freestanding)" ] || fail 'freestanding code has libraries'
echo '(support mine :link "-lmine")' >> "$odd/own.pack"
"$DSLGEN" list link-flags "$odd/x.ins" threads > flags
expect_text flags -lmine
expect_text flags -pthread

# The example, with an installation that has been moved

install_in "$tmp/stage" /usr
mv stage/usr 'my tools'
PATH="$tmp/my tools/bin:$PATH"

# rebuilds SPECS OBJECTS COMMAND...: it generates from just those specs, and compiles just those.
rebuilds() {
    expected="$1; $2"
    shift 2
    mark
    "$@" > "$tmp/log" 2>&1 || fail "$*: $(cat "$tmp/log")"
    generated=$(grep -oE '(highest|rugged)\.ins' "$tmp/log" | sort -u | xargs)
    compiled=$(find build -name '*.o' -newer "$tmp/mark" | sed 's,.*/,,; s/\..*//' | sort | xargs)
    [ "$generated; $compiled" = "$expected" ] ||
        fail "$* rebuilt '$generated; $compiled', not '$expected': $(cat "$tmp/log")"
    mark
}

edit() {
    sed "$2" "$1" > edited && mv edited "$1"
}

prints() {
    [ "$(build/survey)" = "$1" ] || fail "expected $1, but got $(build/survey)"
}

start_project() {
    cp -R "$SRCDIR/examples/project" "$tmp/$1"
    cd "$tmp/$1"
    rm -rf build
}

follows_edits() {
    rebuilds 'highest.ins rugged.ins' 'highest main rugged' "$@"
    prints 'top 32, rises 1 3 6 12 24 16'
    rebuilds '' '' "$@"

    echo '; Only a comment.' >> footprints.defs
    rebuilds rugged.ins '' "$@"
    rebuilds '' '' "$@"

    edit footprints.defs 's/1 1 1/1 0 0 0 1/'
    rebuilds rugged.ins rugged "$@"
    prints 'top 32, rises 3 7 15 30 28 24'

    edit terrain.pack 's/=> .*/=> (dilate ?a ?t))/'
    rebuilds rugged.ins rugged "$@"
    prints 'top 32, rises 4 8 16 32 32 32'

    mv footprints.defs renamed.defs
    edit rugged.ins s/footprints/renamed/
    rebuilds rugged.ins '' "$@"
    rebuilds '' '' "$@"
}

start_project 'with make'
follows_edits make -j2 PLATFORM=c CFLAGS=-O0
rm build/rugged.h
rebuilds rugged.ins main make PLATFORM=c CFLAGS=-O0
rebuilds '' '' make PLATFORM=c CFLAGS=-O0

if need_tool ninja ninja-build; then
    start_project 'with ninja'
    edit build.ninja 's/^platform = native/platform = c/; s/-O2/-O0/'
    follows_edits ninja
fi

need_tool cmake cmake || exit 0

configure() {
    cmake -B build -DPLATFORM="$1" -G "$2" > "$tmp/log" 2>&1 || fail "$(cat "$tmp/log")"
}

start_project 'with CMake'
echo '((PL C))' > own.exps
configure own.exps 'Unix Makefiles'
follows_edits cmake --build build
expect_text build/CMakeFiles/survey.dir/link.txt ' -lm'

[ -n "${DSLGEN_FULL:-}" ] || exit 0

expect_failure 1 'add CUDA to the languages' cmake -B build -DPLATFORM=cuda > log
expect_failure 1 'cannot use the platform avx3' cmake -B build -DPLATFORM=avx3 > log

echo '((PL C) Mcore)' > own.exps
configure own.exps 'Unix Makefiles'
expect_text build/CMakeCache.txt CMAKE_HAVE_LIBC_PTHREAD

start_project 'with CMake and ninja'
configure openmp Ninja
follows_edits cmake --build build
if need_opencl; then
    configure opencl Ninja
    rebuilds 'highest.ins rugged.ins' 'highest main rugged' cmake --build build
    prints 'top 32, rises 4 8 16 32 32 32'
fi
if need_mpi; then
    configure mpi-c Ninja
    rebuilds 'highest.ins rugged.ins' 'highest main rugged' cmake --build build
fi
if need_tool nvcc 'that scripts/setup --targets installs'; then
    start_project 'with CUDA'
    edit CMakeLists.txt 's/survey C)/survey C CUDA)/'
    configure cuda Ninja
    rebuilds 'highest.ins rugged.ins' 'highest main rugged' cmake --build build
fi
