#!/bin/sh
# Sorts, joins and distinct keys: known values, qsort on hard keys, their designs, and mistakes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

platforms='reference threads'
trials=100
if [ -n "${DSLGEN_FULL:-}" ]; then
    platforms="$platforms c native freestanding"
    ! need_tools_of opencl || platforms="$platforms opencl"
    trials=2000
fi
for platform in $platforms; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/sort-cases.sexp" "$platform"
done
if [ -n "${DSLGEN_FULL:-}" ] && need_tool g++ g++; then
    CC=$emulated_nvcc CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror' \
        "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/sort-cases.sexp" cuda
fi

"$DSLGEN" "$SRCDIR/tests/sorts/kernels.ins" threads -o kernels.c
expect_text kernels.c 'dslgen_order(dslgen_team_of(options'
# shellcheck disable=SC2086 # CC may have several words.
$CC -O1 -D_GNU_SOURCE -Wall -Wextra -Wconversion -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
    -I"$SRCDIR/packs/image/tests" -include kernels.h kernels.c "$SRCDIR/tests/sorts/stress.c" \
    -o stress -pthread -lm
run_sanitized ./stress $trials

# design EXPRESSION SHAPE [PLATFORM]: the C for an output of that shape, in kernel.c.
design() {
    echo "(input a i16 (n)) (input c i32 (m 2)) (input k i32) (output b i64 $2) (= b $1)" > spec.ins
    "$DSLGEN" spec.ins "${3:-c}" > kernel.c
}

design '(argsort a)' '(n)'
expect_text kernel.c '{dslgen_read_i16, a, n, 1, 1, 2, NULL}'
expect_text kernel.c 'n, b, n, b_room'
design '(crop (argsort (div a 256)) (0) (10))' '(10)'
expect_text kernel.c 'dslgen_read_i8'
grep -q 'n, order, min_index(n, 10),' kernel.c || fail 'ten rows take a whole sort'
design '(crop (sort c) (0) ((min k m)))' '((min k m) 2)'
! grep -q 'm, order[_0-9]*, m,' kernel.c || fail 'k rows take a whole sort'
design '(sort a)' '(n)' cuda
! grep -q dslgen_sort kernel.c || fail "a GPU has a processor's skeleton"

# refused EXPRESSION MESSAGE
refused() {
    expect_failure 1 "$2" design "(sum $1)" ''
    expect_text stderr 'spec.ins:1:'
}

refused '(sort k)' 'sort needs an array, but this is one number'
refused '(argsort k)' 'argsort needs an array of keys'
refused '(sort a :by c)' 'sort needs a key for each row of an array of shape (n)'
refused '(sort a :down a)' ':down takes one condition'
refused '(hash-join a c)' 'hash-join needs keys with rows of one shape'
refused '(look-up a a :left-where (channel c 0))' ':left-where needs a condition for each of (n) rows'
refused '(forall ((i 3)) (sum (hash-join (+ a i) a)))' 'cannot depend on the binders around them'
refused '(forall ((i 3)) (sum (sort (fill (i) k))))' 'the size of what is sorted'
