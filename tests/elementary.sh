#!/bin/sh
# exp, log and their kin: their accuracy, their bits, and the C that they become.
# BATCHES sets the size of the sample.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

here=$SRCDIR/tests/elementary
"$DSLGEN" "$here/functions.ins" c --name in_scalars -o scalars.c
"$DSLGEN" "$here/functions.ins" native --name in_vectors -o vectors.c

# Each function is written once for each type, is not the C library's, and has no lane-by-lane code.
for name in exp log log2 sin cos tan tanh atan2 hypot pow; do
    for type in f32 f64; do
        [ "$(grep -c "inline .* dslgen_${name}_$type(" scalars.c)" -eq 1 ] ||
            fail "there is not just one $name for $type"
    done
    ! grep -E "[ (]${name}f?\(" scalars.c vectors.c | grep -v '/\*' || fail "$name calls the C library"
done
"$DSLGEN" "$here/functions.ins" avx2 -o avx2.c
sed -n '/inline .* dslgen_.*x[48](/,/^}/p' avx2.c > formulas.c
[ "$(grep -c inline formulas.c)" -eq 20 ] || fail 'a function has no vector form'
! grep lane formulas.c || fail 'a formula works lane by lane'

# A pack may add a formula, and a wrong one is reported.
# with_formula TEXT: generates a spec that calls it.
with_formula() {
    echo "(pointwise (own ?x) => (%math own ?x)) $1" > own.pack
    echo '(use own) (input a f32 (n)) (output b f32 (n)) (= b (own a))' > own.ins
    "$DSLGEN" own.ins avx2 -o own.c
}
with_formula '(formula f32 (own x) "A sigmoid." (e (%math exp (%neg x))) => (%fdiv 1.0 (%add e 1.0)))'
expect_text own.c 'const __m256 e = dslgen_exp_f32x8('
expect_failure 1 'no pack has a formula own for f32' with_formula ''
expect_failure 1 'calls itself' with_formula '(formula f32 (own x) "" => (%math own x))'
expect_failure 1 'operands miscount' with_formula '(formula f32 (own x y) "" => (%add x y))'
expect_failure 1 "gives the formula's type" with_formula '(formula f32 (own x) "" => (%bits x))'
expect_failure 1 'it is not a value' with_formula '(formula f32 (own x) "" => (%add x z))'

"$SRCDIR/tests/sweep/run" -b 'strict:plain strict-avx2-threads:fused' "$here/functions.ins"

# shellcheck disable=SC2086 # CC may hold options.
$CC -O2 -Wall -Wextra -Werror "$here/accuracy.c" scalars.c vectors.c -pthread -lm -o accuracy
./accuracy "${BATCHES:-2}"
