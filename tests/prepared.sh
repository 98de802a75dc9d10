#!/bin/sh
# Prepared handles and checks on the contents of inputs: their C interface, designs and errors.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'
here=$SRCDIR/tests/prepared

### From C, under the sanitizers

for platform in c freestanding; do
    "$DSLGEN" "$here/kernels.ins" $platform -o kernels.c
    bare=$([ $platform = c ] || echo -DBARE)
    # shellcheck disable=SC2086 # They are several words, and one or none.
    $CC $CFLAGS $bare -g -fsanitize=address,undefined -fno-sanitize-recover=all \
        -include kernels.h -I "$SRCDIR/packs/image/tests" "$here/calls.c" kernels.c -o calls -pthread -lm
    run_sanitized ./calls
done

### Designs

"$DSLGEN" "$here/kernels.ins" c > kernels.c
# routines PATTERN: leaves those functions in routines.c.
routines() {
    sed -n "/^static void $1/,/^}/p" kernels.c > routines.c
    [ -s routines.c ] || fail "there is no routine like $1"
}
routines rows_y
expect_text routines.c 'x[dslgen_neighbour_i32(t, k,'
routines checked_y
expect_text routines.c 'x[checked_at_these_row[j]]'
# These indices have been filtered and sorted since they were checked.
routines derived_copies_scatter
expect_text routines.c 'z[in_order[2 * i'

sed -n '/^struct derived_handle {/,/^}/p' kernels.c > handle
expect_text handle 'int32_t *in_order;'
! grep pairs handle || fail 'the handle keeps what only the preparation needs'
! grep checked_prepare kernels.c || fail 'a kernel with nothing prepared has a handle'

"$DSLGEN" explain "$here/kernels.ins" c --kernel derived > report
grep -q '^Kept by derived_prepare, .* in-order i32' report || fail "no summary: $(cat report)"
"$DSLGEN" explain "$here/kernels.ins" c --kernel derived --all > report
grep -q '^in-order .*from the handle' report || fail "explain hides the handle: $(cat report)"
sed -n '/^derived_prepare for/,$p' report | grep -q 'a sort' || fail 'the sort is not prepared'
! sed '/^derived_prepare for/q' report | grep 'a sort\|a filter' || fail 'each call sorts or filters'

# What only a debugger would see makes no handle.
cat > idle.ins <<'END'
(input a i32 (n)) (output b i32 (n))
(= unused (prepared (indices-below a n "never")))
(= b a)
END
! "$DSLGEN" idle.ins debug | grep 'idle_prepare\|"never"' || fail 'Debug changes the interface'

# A kernel that calls itself is not hidden by a variable of its own.
echo '(input a i32 (n)) (output b i32 (n)) (= b (+ a (prepared (sort a))))' > status.ins
"$DSLGEN" status.ins c -o status.c
$CC -fsyntax-only status.c

### Against the evaluator, with and without handles, and on inputs that must be refused

sed -n '/^(kernel derived/,/^$/p' "$here/kernels.ins" > derived.ins
"$DSLGEN" check derived.ins threads --quick
"$DSLGEN" check "$here/corners.ins" debug --quick
if [ -n "${DSLGEN_FULL:-}" ]; then
    for platform in avx2-threads freestanding debug x86-64; do
        "$DSLGEN" check "$here/kernels.ins" $platform
        "$DSLGEN" check "$here/corners.ins" $platform
    done
    ! need_opencl || "$DSLGEN" check "$here/kernels.ins" opencl --quick
fi
CC=$emulated_nvcc CFLAGS=-O0 "$DSLGEN" check derived.ins cuda \
    'ends=[[0 2] [2 1] [0 1]]' 'x=[1 10 100]' least=0

### Messages

cat > gather.ins <<'END'
(input places i32 (k)) (input x i32 (n)) (output y i64)
(= y (sum (at x
  (prepared (indices-below places n "each place must be inside x")))))
END
for engine in c --reference; do
    [ "$("$DSLGEN" run gather.ins $engine 'places=[1 1]' 'x=[5 6]')" = y=12 ] || fail "wrong sum"
    expect_failure 1 'gather.ins:3:13: error: the inputs of gather are not valid: each place must' \
        "$DSLGEN" run gather.ins $engine 'places=[1 2]' 'x=[5 6]'
done
"$DSLGEN" bench gather.ins c k=100 n=3 --seconds 0.01 > table
grep -q '^prepare ' table || fail "bench does not time the preparation: $(cat table)"

# refused MESSAGE STATEMENTS
refused() {
    echo "(input a i32 (n)) (output b i64 (n)) $2" > wrong.ins
    expect_failure 1 "$1" "$DSLGEN" wrong.ins c
}
refused 'prepared before the kernel starts, so it cannot depend on the binders' \
    '(= b (forall ((i n)) (prepared (at a i))))'
refused 'checked before the kernel starts, so it cannot depend on the states' \
    '(iterate ((s a)) :times 2 (= (next s) (valid s (< 0 s) "positive"))) (= b s)'
refused 'expected words in double quotes' '(= b (valid a 1 2))'

# What runs once for each handle has no vectors, checks and filters included.
"$DSLGEN" "$here/kernels.ins" avx2 > vectors.c
grep -q '^static void .*_avx2(' vectors.c || fail 'no kernel has vectors'
! grep '^static void .*_prepare_.*_avx2(' vectors.c || fail 'a preparation has vectors'
