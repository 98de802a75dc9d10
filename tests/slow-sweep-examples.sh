#!/bin/sh
# The shipped specs, at every width. Short of a full run, it takes a quarter of them.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cd "$SRCDIR"
# shellcheck disable=SC2046 # One word for each spec.
tests/sweep/run -b avx2-threads:plain -t "$other_targets" -n 8 $(sample_of 4 $(swept_specs))

export CFLAGS='-O1 -Wall -Wextra -Wshadow -Wconversion -Werror'
for spec in specs/query/*.ins $(sample_of 3 specs/graph/*.ins); do
    "$DSLGEN" check "$spec" avx2-threads
done

[ -n "${DSLGEN_FULL:-}" ] || exit 0
unset CC
for platform in neon-threads win32 openmp cortex-m opencl; do
    need_tools_of "$platform" || continue
    for spec in specs/graph/*.ins; do
        "$DSLGEN" check "$spec" "$platform" --quick
    done
done
