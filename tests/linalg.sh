#!/bin/sh
# (use linalg): known values, the designs that products get, and products of awkward sizes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

here=$SRCDIR/tests/linalg

# sizes PLATFORM COMPILER...
sizes() {
    "$DSLGEN" "$here/products.ins" "$1" -o products.c
    shift
    "$@" -Wall -Wextra -Werror -I. products.c "$here/sizes.c" -o sizes -pthread -lm
    run_sanitized ./sizes || fail "products of some sizes are wrong"
}

# shellcheck disable=SC2086 # CC may hold arguments.
sizes native $CC -O1

if [ -n "${DSLGEN_FULL:-}" ]; then
    for platform in c native; do
        # shellcheck disable=SC2086
        sizes $platform $CC -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
    done
fi
