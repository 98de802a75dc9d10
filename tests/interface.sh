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
for check in in-place bad-arguments scalar-outputs scratch scratch-in-place parallel-for one-pool; do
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

# Names stay names, whatever they hold, in the file's own name and the platform's too.
cat > names.ins <<'END'
(input a*/b u8 (m\ n??/)) (input /*k i32 :range (0 9)) (output x%s=1 u8 (m\ n??/))
(facts (< /*k n??/))
(= t*/t (median a*/b (box 3 3)))
(= x%s=1 (+ (⊕ t*/t [[1 1] [1 1]]) /*k))
END
mkdir 'p*' && echo '(PL C) Mcore (SIMD AVX2) (Use "p*/empty")' > odd.exps && : > 'p*/empty.pack'
for name in 'a"); exit(1); ("' "* int oops; \\" '#error ??' "$(printf 'line\n#error')"; do
    cp names.ins "$name.ins"
    CFLAGS='-O0 -std=c99 -Wall -Wextra -Werror' "$DSLGEN" check "./$name.ins" odd.exps \
        'a*/b=[[1 2 3] [4 5 6]]' '/*k=2'
done

# A function has the same name on every platform, or the platform refuses it.
for name in band shared job shift_left; do
    cp "$image/dither.ins" $name.ins
    for platform in c avx2-threads; do
        "$DSLGEN" $name.ins $platform -o $platform.c
        $CC -Wall -Wextra -Wshadow -Werror -fsyntax-only $platform.c
    done
    [ "$(grep '^int' c.h)" = "$(grep '^int' avx2-threads.h)" ] || fail "the name of $name.ins"
done
expect_failure 1 'has its own has_avx2' "$DSLGEN" band.ins avx2 --name has_avx2

# Without (CSE Off), a value that is used twice has a name.
echo '(input a i32 (n)) (output b i64 (n)) (= b (* (min a 7) (+ (min a 7) a)))' > twice.ins
echo '(CSE Off)' > plain.exps
[ "$("$DSLGEN" twice.ins c | grep -o 'min_i64(a' | wc -l)" -eq 1 ] || fail 'a value is repeated'
[ "$("$DSLGEN" twice.ins plain.exps | grep -o 'min_i64(a' | wc -l)" -eq 2 ] || fail '(CSE Off)'
"$DSLGEN" check "$image/harris.ins" plain.exps --quick

if need_tool "${CXX:=c++}" g++; then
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
fi
