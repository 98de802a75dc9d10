#!/bin/sh
# Every shipped spec, at every width.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

"$SRCDIR/tests/sweep/run" -b avx2-threads:plain -t "$other_targets" -n 18 "$SRCDIR"/specs/*/*.ins
