#!/bin/sh
# Arrays of more than 2^31 elements.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" c -o sobel.c
for platform in native ${DSLGEN_FULL:+c sse2 avx2}; do
    "$DSLGEN" "$SRCDIR/tests/interface/vast.ins" "$platform" > kernels.c
    # shellcheck disable=SC2086 # CC may hold options.
    $CC -O2 -Wall -Wextra -Werror -I. kernels.c "$SRCDIR/tests/interface/vast.c" -pthread -lm -o vast
    ./vast || { [ $? -ne 77 ] || skip 'this needs 7 GB of memory' && fail "on $platform"; }
done
