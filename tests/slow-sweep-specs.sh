#!/bin/sh
# Every spec in tests/specs/, at every width. To add a regression test, add a spec there.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# avx2-threads holds all the code of the platforms between it and c. Short of a full run, AVX-512 gets
# a third of the specs, since it has eight of the twenty-four turns.
avx512='avx512-threads:plain'
[ -n "${DSLGEN_FULL:-}" ] || avx512="$avx512 $avx512 $avx512 $avx512 $avx512 $avx512 $avx512 $avx512"
"$SRCDIR/tests/sweep/run" -b avx2-threads:address -n 24 -t "$avx512
    slices-of-5:thread c:address avx2-threads:clang slices-of-5:plain c:c99 $other_targets" \
    "$SRCDIR"/tests/specs/*.ins
