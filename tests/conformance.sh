#!/bin/sh
# The conformance cases, in the evaluator and in portable C.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for platform in reference c; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/cases.sexp" $platform \
        "$SRCDIR/tests/cases-pending.sexp"
done
