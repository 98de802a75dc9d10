#!/bin/sh
# On a cluster, a stage that reads through steady indices fetches only its ghosts.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
here=$SRCDIR/tests/mpi-ghosts

### Designs

# design_of SPEC: design.txt has it on one line, and steps.txt has each of its iterations.
design_of() {
    "$DSLGEN" "$1" mpi --dump synthetic | tr -s ' \n' ' ' | sed "s/'[0-9]*//g; s/%//g" > design.txt
    awk '{ gsub(/[(]repeat /, "\n&"); gsub(/[(]advance /, "\n&"); print }' design.txt |
        grep '^(repeat ' > steps.txt
}

# has_ghosts FIELD...: no step plans anything, or gathers one of these.
has_ghosts() {
    ! grep -qE '[(](ghosts|reach) ' steps.txt || fail 'a step looks for its ghosts'
    for field; do
        grep -qE "[(]$field-near $field [0-9] changing[)]" steps.txt || fail "$field has no ghosts"
        ! grep -q "$field-whole gather" steps.txt || fail "a step gathers all of $field"
    done
}

design_of "$SRCDIR/specs/mesh/shallow-water.ins"
has_ghosts water change-terms swept-terms
expect_text steps.txt '(water-near water 0 kept)'

design_of "$SRCDIR/specs/mesh/poisson.ins"
has_ghosts direction
! grep -oE ' gather [a-z-]*' steps.txt || fail 'a step gathers that for its totals'
! grep -oE 'gather stiffness[a-z-]*' design.txt || fail 'each rank has the whole matrix'

design_of "$SRCDIR/specs/graph/pagerank.ins"
has_ghosts next-rank-terms

design_of "$here/kernels.ins"
[ "$(grep -c 'x-whole gather' steps.txt)" -eq 1 ] || fail 'only indices that change need a gather'
! grep -oE 'gather a[.][a-z]*' design.txt || fail 'each rank has the whole of a sparse input'

need_mpi || skip 'the kernels were not run'

### Results, bytes and memory, with vectors and threads, and with messages cut short

{
    echo '(use linalg)'
    sed -n '/^(kernel fixed/,/^$/p; /^(kernel compressed/,/^$/p' "$here/kernels.ins"
} > ghosts.ins
"$DSLGEN" ghosts.ins mpi -o ghosts.c
flags="-O1 -Wall -Wextra -Wshadow -Wconversion -Werror"
flags="$flags ${DSLGEN_FULL:+-fsanitize=address,undefined -fno-sanitize-recover=all}"
# shellcheck disable=SC2086 # They are several words.
{
    mpicc $flags -Dmalloc=counted_malloc -Dfree=counted_free -DDSLGEN_LONGEST_MESSAGE=100 \
        -c ghosts.c
    mpicc $flags -I . "$here/calls.c" ghosts.o -o calls -pthread -lm
}
export ASAN_OPTIONS=detect_leaks=0
DSLGEN_THREADS=2 run_sanitized timeout 100 mpirun -np 3 ./calls

### The other kinds of index, against the evaluator

unset CC
CFLAGS=-O0 "$DSLGEN" check "$here/kernels.ins" mpi-c --ranks 1-4 --quick || fail 'a ghost is wrong'

### A mesh that is too large for the evaluator gives the bits of one processor

cp "$SRCDIR"/tests/unstructured/*.ins "$SRCDIR/specs/mesh/shallow-water.ins" .
slosh() {
    CFLAGS=-O0 "$DSLGEN" run slosh.ins "$@" n=300 duration=0.001 > /dev/null
}
slosh "$SRCDIR/tests/platforms/strict.exps" water=one.npy
slosh "$SRCDIR/tests/platforms/strict.exps" water=three.npy --ranks 3
cmp one.npy three.npy
[ -n "${DSLGEN_FULL:-}" ] || exit 0

for spec in kernels rare; do
    CFLAGS='-O1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
        "$DSLGEN" check "$here/$spec.ins" mpi --ranks 1-5 || fail 'a ghost is wrong in vectors'
done
