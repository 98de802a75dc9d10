#!/bin/sh
# Waist terms written by hand give known values. specs/waist-*.ins sweeps them too.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for platform in reference c; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/waist-cases.sexp" $platform
done
