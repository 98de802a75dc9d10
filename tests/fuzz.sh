#!/bin/sh
# Random specs give the evaluator's results. tests/fuzz/run takes longer ranges of seeds.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

"$SRCDIR/tests/fuzz/run" -b 'avx2-threads:quick c:plain' 1 40
"$SRCDIR/tests/fuzz/run" -b avx2-threads:address 41 45
! has_avx512 || "$SRCDIR/tests/fuzz/run" -b avx512-threads:quick 46 65
