#!/bin/sh
# Every spec in tests/specs/, at every width. To add a regression test, add a spec there.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# avx2-threads holds all the code of the platforms between it and c. To save time, AVX-512
# gets only one build.
"$SRCDIR/tests/sweep/run" -b 'c:c99 c:address avx2-threads:clang avx2-threads:address
    avx512-threads:plain slices-of-5:thread' "$SRCDIR"/tests/specs/*.ins
