#!/bin/sh
# The shipped programs get the designs of the paper, and vectors as narrow as their ranges allow.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# shellcheck source=design/properties.sh
. "$SRCDIR/tests/design/properties.sh"

for name in sobel sobel-rgb sobel-paper sobel-paper-rgb; do
    for platform in c avx2-threads; do
        design $name $platform
        has_passes 1 || fail "$name on $platform: the two products do not share a pass"
        has_partitions 0 4 || fail "$name on $platform: not four edges and a centre"
        edges_store_zero || fail "$name on $platform: an edge is more than a store of 0"
        has_no_test b_centre || fail "$name on $platform: the centre holds a test"
    done
    has_no_test b_centre_avx2 || fail "$name: the vectorised centre holds a test"
    centre_has_16_bit_lanes || fail "$name: the centre is not in 16-bit lanes"
    edges_share_one_job || fail "$name: the edges are not batched"
done

for name in average average-rgb; do
    design $name avx2-threads
    has_passes 1 || fail "$name has more than one pass"
    has_partitions 4 4 || fail "$name: not four corners, four edges and a centre"
    has_no_test b_centre || fail "$name: the centre holds a test"
    has_no_test b_centre_avx2 || fail "$name: the vectorised centre holds a test"
    edges_share_one_job || fail "$name: the edges are not batched"
done

for name in unsharp unsharp-rgb; do
    design $name avx2
    has_passes 1 || fail "$name has more than one pass"
    centre_has_16_bit_lanes || fail "$name: the centre is not in 16-bit lanes"
done

design wallis c
takes_each_logarithm_once || fail 'wallis repeats its logarithms'

# A platform gets nothing that it did not ask for.
design sobel c
! grep -E 'pthread|immintrin' design.c || fail 'portable C has threads or intrinsics'
design sobel avx2
! grep pthread design.c || fail 'avx2 has threads'
design sobel threads
! grep immintrin design.c || fail 'threads has intrinsics'

# Up to 64 taps are unrolled.
"$DSLGEN" "$SRCDIR/tests/specs/template-9x9.ins" c --dump factor > 9x9.dump
expect_text 9x9.dump '(%reduce'
"$DSLGEN" "$SRCDIR/tests/specs/template-5x5.ins" c --dump factor > 5x5.dump
! grep '(%reduce' 5x5.dump || fail '25 taps are not unrolled'
