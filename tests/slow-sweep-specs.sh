#!/bin/sh
# Every spec in tests/specs/, at every width. To add a regression test, add a spec there.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# avx2-threads holds all the code of the platforms between it and c. Short of a full run, each spec
# gets two builds and one of the others, by turns.
usual='avx2-threads:address avx512-threads:plain'
# shellcheck disable=SC2086 # One word for each build.
set -- slices-of-5:thread c:address avx2-threads:clang slices-of-5:plain c:c99 $other_targets
status=0
for spec in "$SRCDIR"/tests/specs/*.ins; do
    others=$1
    [ -z "${DSLGEN_FULL:-}" ] || others=$*
    "$SRCDIR/tests/sweep/run" -b "$usual $others" "$spec" || status=1
    set -- "$@" "$1"
    shift
done
exit $status
