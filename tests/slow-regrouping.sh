#!/bin/sh
# Error bounds admit floats that are regrouped or fused, and still catch code that is wrong.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0 REAL_CC="$CC"

# A compiler that builds other/blur.c in place of the kernel.
cat > swap-cc <<'END'
#!/bin/sh
for word; do
    case $word in
    */kernel.c) cp other/blur.c "$word" ;;
    esac
done
exec $REAL_CC "$@"
END
chmod +x swap-cc
mkdir other
strict=$SRCDIR/tests/platforms/strict.exps

# write TYPES SPEC CODE: the spec says that f is SPEC, but the code computes CODE.
statements='(= b (f a))'
write() {
    head="(input a ${1% *} (m n)) (output b ${1#* } (m n))"
    echo "$head (define (f a) $2) $statements" > blur.ins
    echo "$head (define (f a) $3) $statements" > other/blur.ins
    "$DSLGEN" other/blur.ins "$strict" -o other/blur.c
}

# Strict floats must tell the two apart, or their agreement would show nothing.
expect_admitted() {
    write "$@"
    CC=./swap-cc "$DSLGEN" check blur.ins c > log || fail "$3 for $2: $(cat log)"
    ! grep -q 'could not be judged' log || fail "$(cat log)"
    expect_failure 1 'failed for 1 of 1' env CC=./swap-cc "$DSLGEN" check blur.ins "$strict" > log
}

expect_caught() {
    write "$@"
    expect_failure 1 'failed for 1 of 1' env CC=./swap-cc "$DSLGEN" check blur.ins c > log
    expect_text log 'but the evaluator gives'
}

u='[0.1 0.7 0.2]'
whole="(⊕ a (outer $u $u))"
passes="(⊕ (⊕ a $u :axes (1)) $u)"
expect_admitted 'f32 f32' "$whole" "$passes"
expect_admitted 'f64 f64' "$whole" "$passes"
expect_admitted 'u8 u8' "$whole" "$passes"
expect_admitted 'u8 u8' "(if (> $whole 4) 200 (at [5 6 7] (round $whole)))" \
    "(if (> $passes 4) 200 (at [5 6 7] (round $passes)))"
expect_admitted 'u8 f32' "(log (sqrt $whole))" "(log (sqrt $passes))"
expect_admitted 'u8 f32' "(erode $whole (disk 1))" "(erode $passes (disk 1))"
expect_admitted 'u8 i32' "(spread (histogram (u8 $whole) n) (m n))" \
    "(spread (histogram (u8 $passes) n) (m n))"
expect_admitted 'f32 f32' '(⊕ a [0.3 0.3 0.3])' '(* 0.3 (⊕ a [1 1 1]))'
expect_admitted 'f32 f32' '(⊕ a (box 5 5))' '(flip (⊕ (flip a) (box 5 5)))'
expect_admitted 'f32 f32' '(+ (* a 0.1) 1)' '(f32 (+ (* (f64 a) (f64 (f32 0.1))) 1))'
expect_admitted 'f32 f32' "(recurrence y f32 ((i m) (j n)) (+ (at a i j) (* 0.9 (at y i (- j 1))) 1))" \
    "(recurrence y f32 ((i m) (j n)) (+ 1 (* 0.9 (at y i (- j 1))) (at a i j)))"
statements='(iterate ((u a)) :times 5 (= (next u) (f u))) (= b u)'
expect_admitted 'f32 f32' "$whole" "$passes"
expect_caught 'f32 f32' "$whole" "(⊕ (⊕ a $u :axes (1)) [0.1 0.7 0.2001])"
statements='(= b (f a))'

expect_caught 'f32 f32' "$whole" "(⊕ (⊕ a $u :axes (1)) [0.1 0.7 0.20002])"
expect_text log ' and allows '
expect_caught 'u8 u8' "$whole" "(⊕ (⊕ a $u :axes (1)) [0.1 0.7 0.2005])"
expect_caught 'u8 u8' "$whole" "(floor $passes)"
expect_caught 'f32 f32' "$whole" "(⊕ (⊕ a $u :axes (1) :border mirror) $u)"
expect_caught 'f32 f32' '(⊕ a (box 9 9))' '(- (⊕ a (box 9 9)) (shift a 4 4))'
# A sum of two terms has one order, and a sum of small integers is exact in all.
expect_caught 'f32 f32' '(+ a 0.1)' '(+ (+ a 0.05) 0.05)'
expect_caught 'u8 f32' '(⊕ a [0.25 0.5 0.25])' '(⊕ a [0.25 0.5 0.25000003])'

# What is in doubt is reported, and a check that can judge nothing fails.
noise='(- (+ a 0.1 0.2) (+ 0.2 0.1 a))'
echo "(input a u8 (n)) (output b u8 (n)) (output c bool (n)) (= b a) (= c (> $noise 0))" > half.ins
"$DSLGEN" check half.ins c > log
expect_text log '50% of the elements could not be judged'
echo "(input a u8 (n)) (output c bool (n)) (= c (> $noise 0))" > none.ins
expect_failure 1 'failed for 1 of 1' "$DSLGEN" check none.ins c > log
expect_text log 'not checked: regrouping may change every element'
"$DSLGEN" check none.ins "$strict" > log
grep -qE '^none: [0-9]+ calls agree$' log || fail "$(cat log)"

# Inputs that are given.
write 'u8 f32' '(⊕ a [0.1 0.7 0.2])' '(if (== a 77) 0 (⊕ a [0.1 0.7 0.2]))'
CC=./swap-cc "$DSLGEN" check blur.ins c a='[[1 2] [3 4]]' > log
expect_text log 'blur: 8 calls agree'
expect_failure 1 'failed for' env CC=./swap-cc "$DSLGEN" check blur.ins c a='[[1 2] [77 4]]' > log
expect_text log 'b[1][0] is 0'
expect_failure 1 'b is an output' "$DSLGEN" check blur.ins c a='[[1]]' b=b.npy

# The sweep takes the same bounds, from a generator that writes other/blur.c.
mkdir -p swapped/tests/sweep
ln -s "${DSLGEN%/*}/tests/sweep/record" swapped/tests/sweep/record
cat > swapped/dslgen <<'END'
#!/bin/sh
for output; do :; done
sed 's/(Float Strict)//' other/blur.c > "$output" && cp other/blur.h "${output%.c}.h"
END
chmod +x swapped/dslgen
sweep() {
    DSLGEN=$tmp/swapped/dslgen "$SRCDIR/tests/sweep/run" -b c:O0 blur.ins
}
write 'f32 f32' "$whole" "(⊕ (⊕ a $u :axes (1)) [0.1 0.7 0.20002])"
expect_failure 1 'FAIL: blur.ins on c:O0' sweep
write 'f32 f32' "$whole" "$passes"
sweep

# Bits that are right must still not depend on the threads.
{ echo '#define blur right' && cat other/blur.c; } > other/new.c
cat other/new.c - > other/blur.c <<'END'
#undef blur
int blur(const float *a, ptrdiff_t a_stride, float *b, ptrdiff_t b_stride, ptrdiff_t m,
         ptrdiff_t n, const dslgen_options *options)
{
    int code = right(a, a_stride, b, b_stride, m, n, options);
    if (options && m > 2 && n > 2 && b[0] > 50 && b[0] < 300)
        b[0] *= 1.0000001f;
    return code;
}
END
expect_failure 1 'failed for 1 of 1' env CC=./swap-cc "$DSLGEN" check blur.ins c > log
expect_text log 'but the same code with dense strides and no options gives'
expect_failure 1 'padded, 3 threads' sweep
