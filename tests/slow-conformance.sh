#!/bin/sh
# The conformance cases and the hand-written waist terms, on the platforms that the quick tests
# leave out.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cases=${DSLGEN%/*}/tests/tools/cases
platforms="${DSLGEN_FULL:+threads avx2} avx2-threads"
! has_avx512 || platforms="$platforms avx512-threads"
for platform in $platforms; do
    # Compiling takes most of the time, and avx2-threads holds all the code of the first two.
    export CFLAGS=-O0
    [ "$platform" != avx2-threads ] || CFLAGS=-O2
    for file in cases fine-points waist-cases; do
        "$cases" "$SRCDIR/tests/$file.sexp" "$platform"
    done
done
