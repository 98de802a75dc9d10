#!/bin/sh
# Every shipped spec, at every width.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cd "$SRCDIR"
# shellcheck disable=SC2046 # One word for each spec.
tests/sweep/run -b avx2-threads:plain -t "$other_targets" -n 36 $(swept_specs)

for spec in specs/query/*.ins; do
    CFLAGS='-O1 -Wall -Wextra -Wshadow -Wconversion -Werror' "$DSLGEN" check "$spec" avx2-threads
done
