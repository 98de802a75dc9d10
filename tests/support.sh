#!/bin/sh
# Calls the static functions that the target packs put into generated files. Each test includes one
# such file, as support.h.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

tests=$SRCDIR/tests/support

mkdir first second
"$DSLGEN" "$SRCDIR/specs/image/sobel-paper.ins" threads > first/support.h
"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" threads > second/support.h

compile() {
    # shellcheck disable=SC2086 # CC may hold options
    $CC -std=c99 -O1 -g -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror -pthread \
        -fno-sanitize-recover=all "$@"
}

# test_pool SANITIZERS
test_pool() {
    compile -fsanitize="$1" -Isecond -fPIC -c "$tests/other_file.c"
    compile -fsanitize="$1" -shared other_file.o -lm -o library.so
    compile -fsanitize="$1" -Ifirst -Wno-unused-function -rdynamic "$tests/pool.c" other_file.o \
        -ldl -lm -o pool
    run_sanitized ./pool ./library.so
    echo "ok: the pool, under $1"
}

compile -fsanitize=address,undefined -Ifirst "$tests/arrays.c" -lm -o arrays
run_sanitized ./arrays
echo "ok: arrays, under address,undefined"

# The pool allocates nothing, and the leak checker complains of threads that a fork leaves behind.
export ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=halt_on_error=1
test_pool address,undefined
test_pool thread
