#!/bin/sh
# Errors and warnings point at their cause, and an error leaves existing files alone.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

echo old > out.c
echo old > out.h
echo old > out.npy

# expect_report FILE LINE COLUMN KIND TEXT: standard error is the message, the line and a caret.
expect_report() {
    case $(sed -n 1p stderr) in
    "$1:$2:$3: $4: "*"$5"*) ;;
    *) fail "expected $1:$2:$3: $4: ...$5, but got: $(cat stderr)" ;;
    esac
    { sed -n "$2p" "$1" && printf "%$3s\n" '^'; } > quotation
    sed 1d stderr | diff quotation - || fail "the wrong line or caret for: $5"
}

# expect_error FILE LINE COLUMN TEXT SPEC PLATFORM
expect_error() {
    expect_failure 1 "$4" "$DSLGEN" "$5" "$6" > printed
    expect_report "$1" "$2" "$3" error "$4"
    [ ! -s printed ] || fail "code was printed in spite of: $4"
    expect_failure 1 "$4" "$DSLGEN" "$5" "$6" -o out.c
    expect_failure 1 "$4" "$DSLGEN" run "$5" "$6" a='[[1]]' b=out.npy
    [ "$(cat out.c out.h out.npy | tr -d '\n')" = oldoldold ] || fail "a file changed after: $4"
}

# spec_error STATEMENT COLUMN TEXT
spec_error() {
    printf '%s\n' '(input a u8 (m n))' '(output b u8 (m n))' "$1" > bad.ins
    expect_error bad.ins 3 "$2" "$3" bad.ins c
}

spec_error '(= b (+ a 1)' 1 'never closed'
spec_error '(= b (+ a gain))' 11 'gain is not defined'
spec_error '(= b (sqare a))' 7 'did you mean square?'
spec_error '(= b (forall ((i m) (j n)) (sum (histogram a j))))' 6 'cannot depend on those binders'
spec_error '(= b (abs a a))' 6 'abs takes 1 operand, not 2'
spec_error '(= b (isqrt (/ a 2)))' 13 'isqrt takes integers'
spec_error '(= b (transpose a))' 6 'has the shape (m n), but this has the shape (n m)'
spec_error '(= b [[1 2] [3]])' 6 'must have one shape'
spec_error '(= a 1)' 4 'a is already defined, at bad.ins:1:8'
spec_error '(input c u9 (n))' 10 'u9 is not a type'
spec_error '(use absent)' 6 'cannot find the pack absent'
spec_error '(facts (< n 0)) (= b a)' 8 'can never hold'
# A column counts characters, and ⊕ is three bytes.
spec_error '(= b (⊕ a [1 1] :border clmp))' 25 'clmp is not a border'
spec_error '(= b (⊕ a [1 1] :axis 0))' 17 'has no option :axis'

printf '%s\n' '(input a u8 (m n))' '(output b u8 (m n))' > unfinished.ins
expect_error unfinished.ins 2 9 'b is never defined' unfinished.ins c

# Platforms

# platform_error FEATURES COLUMN TEXT
platform_error() {
    printf '%s\n' '; A comment.' "$1" > bad.exps
    expect_error bad.exps 2 "$2" "$3" "$SRCDIR/specs/image/sobel.ins" bad.exps
}

platform_error '((PL C) (SIMD AVX3))' 9 '(SIMD AVX3) is not known'
platform_error '((PL Fortran))' 2 '(PL Fortran) is not known'
platform_error '((Mcore 2) (Mcore 3))' 12 '(Mcore 3) contradicts (Mcore 2)'
platform_error '((Threads MS) (Threads POSIX))' 15 '(Threads POSIX) contradicts (Threads MS)'
platform_error '((Threads OpenMP) Freestanding)' 19 'Freestanding contradicts (Threads OpenMP)'
platform_error '((Mcore 0))' 9 'Mcore needs a positive whole number'
platform_error '((LoadLevel (SliceSize -1)))' 24 'SliceSize needs a positive whole number'
platform_error '((PL C) (Use absent))' 14 'cannot find the pack absent'
platform_error '((PL C)' 1 'never closed'
expect_failure 1 'avx3 is neither a file nor' "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" avx3

# Warnings

# warnings_of STATEMENT [OPTION]: generates, which must succeed.
warnings_of() {
    printf '%s\n' '(input a i32 (n))' '(output b u8 (n))' "$1" > warned.ins
    shift
    "$DSLGEN" warned.ins c "$@" > warned.c 2> stderr
    expect_text warned.c 'int warned('
}

expect_silence() {
    [ ! -s stderr ] || fail "a needless warning: $(cat stderr)"
}

warnings_of '(= b (* a a a))' -Woverflow
expect_report warned.ins 3 6 warning '[-Woverflow]'
warnings_of '(= b (* a a a))'
expect_silence
warnings_of '(= b (* a a))' -Woverflow
expect_silence

for harmless in '(= b (- (dilate a [1 0 1]) (erode a (box 3) :border skip)))' \
    '(iterate ((u u8 a)) :until stable (= (next u) (div u 2))) (= b u)' \
    '(= b (scan + (u8 a)))' '(= b (sum (u8 a)))' '(= b (sum ((i n)) (u8 (at a i))))'; do
    warnings_of "$harmless" -Woverflow
    expect_silence
done
warnings_of '(= b (+ 1 (erode a [0 0 1] :border skip)))' -Woverflow
expect_text stderr '[-Woverflow]'

warnings_of '(= b (+ 256 (abs a)))'
expect_report warned.ins 3 6 warning 'always saturates'
warnings_of '(= b (+ 255 (abs a)))'
expect_silence

for spec in "$SRCDIR"/specs/*/*.ins; do
    # A spec that counts pixels or scales an index can overflow at the largest sizes.
    case ${spec##*/} in
    average* | sobel* | test-card* | unsharp* | wallis*) set -- -Woverflow ;;
    *) set -- ;;
    esac
    "$DSLGEN" "$spec" c "$@" > shipped.c 2> stderr
    expect_silence
done
