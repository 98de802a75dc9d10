#!/bin/sh
# On a cluster, each block fetches just the rows that it reads, and the results are right.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

halos=$SRCDIR/tests/cluster/halos.ins

# design_of SPEC: its blocks on one line, with no marks that tell like names apart.
design_of() {
    "$DSLGEN" "$1" mpi --dump synthetic | tr -s ' \n' ' ' | sed "s/'[0-9]*//g; s/%//g" > design.txt
}

design_of "$halos"
expect_text design.txt '(source a-near a (sub first-row 2) (add end-row 2) clamped steady)'
expect_text design.txt '(source a-near a (sub first-row 2) (add end-row 2) periodic steady)'
expect_text design.txt '(source x-near x (add first-row by) (add end-row by) periodic steady)'
expect_text design.txt '(source x-near x (mul 2 first-row) (sub (mul 2 end-row) 1) clamped steady)'
expect_text design.txt '(source a-near a (sub m end-row) (sub m first-row) clamped steady)'
expect_text design.txt '(source a-near a (sub first-row 3) (add end-row 3) clamped steady)'
expect_text design.txt '(spread grey 0 first-row end-row ()'
expect_text design.txt '(spread b 1 first-row end-row (exchange'
expect_text design.txt 'periodic changing)) (repeat'
! grep -oE 'collective [a-z0-9-]*-whole gather [a-z0-9-]*' design.txt | grep -v columns ||
    fail 'a stage that reads nearby rows gathers a whole array'

# The planes of a picture get a view each, and not one that spans both.
design_of "$SRCDIR/specs/image/nv12-to-rgb.ins"
expect_text design.txt '(source a-near a first-row end-row clamped steady)'

design_of "$SRCDIR/specs/image/affine-warp.ins"
expect_text design.txt '(collective a-whole gather a 0 m)'

# A halo that wraps is as wide as a displacement's type, unless that would be billions of rows.
for type in i8 i32; do
    echo "(input a f32 (m n)) (input d $type (m n)) (output b f32 (m n))
          (= b (forall ((i m) (j n)) (at a (+ i (at d i j)) j :border wrap)))" > "by-$type.ins"
done
design_of by-i8.ins
expect_text design.txt '(sub first-row 128) (add end-row 127) periodic steady)'
design_of by-i32.ins
expect_text design.txt '(collective a-whole gather a 0 m)'

need_mpi || skip 'the kernels were not run'
CFLAGS=-O1 "$DSLGEN" check "$halos" mpi-c --ranks 1-4 --quick || fail 'a halo is wrong'
[ -n "${DSLGEN_FULL:-}" ] || exit 0

# Vector code must read nothing outside the rows that a rank holds.
CFLAGS='-O1 -fsanitize=address,undefined -fno-sanitize-recover=all' ASAN_OPTIONS=detect_leaks=0 \
    "$DSLGEN" check "$halos" mpi --ranks 1-5 || fail 'a halo is wrong in vectors'
