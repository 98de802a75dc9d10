#!/bin/sh
# Loops over compressed rows: their bits, how threads share them, and the shape of their code.
# shellcheck disable=SC2086 # Lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

tests=$SRCDIR/tests/ragged

"$DSLGEN" "$tests/shares.ins" threads --name kernel -o kernel.c
$CC -std=c99 -O1 -pthread -I"$SRCDIR/packs/image/tests" -include kernel.h kernel.c "$tests/shares.c" -lm -o shares.exe
./shares.exe || fail 'the entries are not shared evenly'

"$DSLGEN" explain "$tests/shares.ins" avx2-threads > report
expect_text report 'of equal work, counting the entries that starts gives'
expect_text report 'it shares out the longest rows, in pieces of 16384 entries'
"$DSLGEN" "$tests/shares.ins" c > alone.c
! grep 'integer_root\|hubs' alone.c || fail 'a row pays for what one thread has no use for'

# The evaluator's bits, with a hub of several pieces, and with offsets that are out of order.
results() {
    name=$1
    shift
    "$DSLGEN" run "$tests/rows.ins" "$@" floats="$name.floats.raw" integers="$name.integers.raw" \
        vectors="$name.vectors.raw" whole="$name.whole.raw"
    cat "$name".*.raw > "$name"
}

echo '((PL C) (Mcore 3) (LoadLevel (SliceSize 7)) (Float Strict))' > threads.exps
echo '((PL C) (GPU OpenCL) (Float Strict))' > device.exps
platforms=threads.exps
set -- 'n=40 hub=7 many=34000 muddle=1'
if [ -n "${DSLGEN_FULL:-}" ]; then
    platforms="$platforms device.exps"
    set -- "$@" 'n=9 hub=0 many=16512 muddle=0' 'n=0 hub=-1 many=0 muddle=0'
fi
for arguments in "$@"; do
    results expected threads.exps $arguments --reference
    for platform in $platforms; do
        results actual $platform $arguments
        cmp expected actual || fail "$platform differs from the evaluator at $arguments"
    done
done

# design STATEMENTS: their C, given some compressed rows.
design() {
    cat > design.ins << END
(input starts i64 ((+ n 1))) (input targets i32 (e)) (input x f64 (n)) (input p f64 (n 3))
(define (first i) (at starts i)) (define (last i) (- (at starts (+ i 1)) 1))
(define (near a k) (at a (at targets k)))
$1
END
    "$DSLGEN" design.ins c --name f > design.c
}

entry_loops() {
    grep -c 'for (.* = starts\[i\]' design.c
}

design '(output y f64 (n))
        (= y (forall ((i n)) (sum ((k (first i) (last i))) (/ (near x k) (at p (at targets k) 0)))))'
expect_text design.c 'y_terms[i] = x[i] / '
design '(output y f64 (n)) (= w (sqrt x))
        (= y (forall ((i n)) (maximum ((k (first i) (last i))) (* (at x i) (near w k)))))'
expect_text design.c 'w[i] = sqrt(x[i])'
design '(output y f64 (n 3)) (= y (forall ((i n)) (maximum ((k (first i) (last i))) (near p k))))'
[ "$(entry_loops)" -eq 1 ] || fail 'each component has a loop of its own'
design '(output y f64 (n))
        (= y (forall ((i n)) (- (maximum ((k (first i) (last i))) (near x k))
                                (count ((k (first i) (last i))) (< (at targets k) i)))))'
[ "$(entry_loops)" -eq 1 ] || fail 'two totals go through one row twice'

design '(output y f64 (n)) (= t (indices-below targets n "they must be rows"))
        (= s (indices-below starts (+ e 1) "they must be entries"))
        (= y (forall ((i n)) (sum ((k (at s i) (- (at s (+ i 1)) 1))) (at x (at t k)))))'
expect_text design.c '= dslgen_neighbour_i32('

# A loop in the arm that is not taken has no trips. This one would have 2^62.
design '(output y i64 (n))
        (= y (forall ((i n)) (if (> (at x i) 0) (sum ((k (first i) (last i))) (at targets k)) -1)))'
"$DSLGEN" run design.ins c starts='[0 2 4611686018427387904]' targets='[5 6]' x='[1 0]' \
    p='[[0 0 0] [0 0 0]]' y=csv:/dev/stdout | tr '\n' ' ' > arms
expect_text arms '11 -1'
