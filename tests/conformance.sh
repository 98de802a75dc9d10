#!/bin/sh
# The conformance cases, in the evaluator and in portable C.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for platform in reference c; do
    for file in cases fine-points; do
        "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/$file.sexp" $platform
    done
done
