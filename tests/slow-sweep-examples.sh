#!/bin/sh
# Every shipped spec, at every width. Short of a full run, each takes one of the other targets, by
# turns.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# shellcheck disable=SC2086 # One word for each build.
set -- $other_targets
status=0
for spec in "$SRCDIR"/specs/*/*.ins; do
    others=$1
    [ -z "${DSLGEN_FULL:-}" ] || others=$*
    "$SRCDIR/tests/sweep/run" -b "avx2-threads:plain $others" "$spec" || status=1
    set -- "$@" "$1"
    shift
done
exit $status
