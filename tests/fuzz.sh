#!/bin/sh
# Random specs give the evaluator's results. tests/fuzz/run takes longer ranges of seeds.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

quick=-q last=16 last_wide=55
[ -z "${DSLGEN_FULL:-}" ] || quick='' last=28 last_wide=65
"$SRCDIR/tests/fuzz/run" $quick -b 'avx2-threads:quick c:plain' 1 $last
"$SRCDIR/tests/fuzz/run" $quick -b avx2-threads:quick 100600 100609
"$SRCDIR/tests/fuzz/run" $quick -b avx2-threads:address 41 45
! has_avx512 || "$SRCDIR/tests/fuzz/run" $quick -b avx512-threads:quick 46 $last_wide
