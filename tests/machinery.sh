#!/bin/sh
# The paper's machinery carries weight: without any one part, the shipped programs cannot be
# generated or lose a property that design.sh demands.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# shellcheck source=design/properties.sh
. "$SRCDIR/tests/design/properties.sh"
image=$SRCDIR/specs/image

# Method-transforms give templates their weights, borders their meanings and designs their jobs.
expect_failure 1 'the template s has no weights' \
    "$DSLGEN" "$image/sobel-paper.ins" c --disable method-transforms
for name in sobel wallis average unsharp; do
    expect_failure 1 'error:' "$DSLGEN" "$image/$name.ins" threads --disable method-transforms
done
"$DSLGEN" "$image/average.ins" c --dump factor > with.dump
"$DSLGEN" "$image/average.ins" c --dump factor --disable method-transforms > without.dump
! cmp -s with.dump without.dump || fail 'the skip border needs no method-transform'

# Backchaining answers every question of domain logic.
for name in sobel sobel-paper wallis average unsharp; do
    expect_failure 1 'error:' "$DSLGEN" "$image/$name.ins" avx2-threads --disable backchaining
done

# A deferred rule carries each loop up to be a stage.
design wallis c
takes_each_logarithm_once || fail 'wallis repeats its logarithms'
design wallis c --disable deferred-rules
! takes_each_logarithm_once || fail 'wallis gets its stage without deferred rules'

# Fourier-Motzkin decides a body's conditions under each partition's bounds.
for name in sobel sobel-paper average; do
    design $name c
    has_no_test b_centre || fail "$name: the centre holds a test"
    design $name c --disable fourier-motzkin
    [ -n "$(routine b_centre)" ] || fail "$name has no centre"
    ! has_no_test b_centre || fail "$name: the centre is clean without Fourier-Motzkin"
done
design sobel c --disable fourier-motzkin
! edges_store_zero || fail 'the edges are plain stores without Fourier-Motzkin'

# The history

"$DSLGEN" "$image/sobel-paper.ins" threads --history > with.c 2> history
expect_text history 'method-transform w:'
expect_text history 'method-transform arrange: (slicer-slicee'
expect_text history 'generic row:'
expect_text history 'deferred name-stage:'
"$DSLGEN" "$image/sobel-paper.ins" threads | cmp - with.c

"$DSLGEN" "$image/sobel.ins" c --history > with.c 2> history
expect_text history 'method-transform result: ((%border edge'
expect_text history 'generic w:'
"$DSLGEN" "$image/sobel.ins" c --history --disable deferred-rules > without.c 2> history
! grep ': deferred ' history || fail 'a deferred rule fired though they are off'

expect_failure 1 'did you mean backchaining?' "$DSLGEN" "$image/sobel.ins" --disable backchainig
