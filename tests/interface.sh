#!/bin/sh
# What callers of generated code can count on. interface/calls.c holds the checks.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

image=$SRCDIR/specs/image
"$DSLGEN" "$image/sobel.ins" avx2-threads -o sobel.c
"$DSLGEN" "$image/wallis.ins" threads -o wallis.c
"$DSLGEN" "$image/sobel-paper.ins" "$SRCDIR/tests/platforms/slices-of-5.exps" -o sobel-paper.c
echo '(input x i32) (output twice i32) (output thrice i32) (= twice (* 2 x)) (= thrice (* 3 x))' \
    > multiples.ins
"$DSLGEN" multiples.ins c -o multiples.c

# The compiler holds each header to the signature that calls.c expects.
# shellcheck disable=SC2086 # CC may hold options.
{
    $CC -O2 -Wall -Wextra -Werror -c sobel.c wallis.c sobel-paper.c multiples.c
    $CC -O1 -Wall -Wextra -Werror -I. -include wallis.h -include sobel-paper.h -include multiples.h \
        "$SRCDIR/tests/interface/calls.c" ./*.o -Wl,--wrap=malloc,--wrap=pthread_create \
        -pthread -lm -o calls
}

unset DSLGEN_THREADS
for check in in-place bad-arguments scalar-outputs scratch parallel-for one-pool; do
    ./calls $check || fail "$check"
done

# expect_workers COUNT CHECK [VALUE]: so many threads start, with DSLGEN_THREADS set to VALUE.
expect_workers() {
    started=$(env ${3+DSLGEN_THREADS="$3"} ./calls "$2") || fail "$2"
    [ "$started" -eq "$1" ] || fail "$2 started $started threads with DSLGEN_THREADS=${3-}, not $1"
}

expect_workers 0 large-picture 1
expect_workers 4 large-picture 5
expect_workers 0 small-picture 5
expect_workers 1 two-threads 5
expect_workers 2 stated-platform
expect_workers 5 stated-platform 6
expect_workers 2 stated-platform nonsense

if command -v "${CXX:=c++}" > /dev/null; then
    cat > main.cc <<'END'
#include "multiples.h"
#include "sobel.h"

int main()
{
    const uint8_t a[9] = {0, 0, 0, 0, 0, 0, 1, 2, 1};
    uint8_t b[9] = {};
    dslgen_options options = {};
    options.threads = 1;
    return sobel(a, 3, b, 3, 3, 3, &options) != DSLGEN_OK || b[4] != 6 || !*multiples_message(0);
}
END
    "$CXX" -Wall -Wextra -pedantic -Werror main.cc sobel.o multiples.o -pthread -lm -o from-c++
    ./from-c++ || fail 'the call from C++'
else
    echo 'skipped: there is no C++ compiler'
fi
