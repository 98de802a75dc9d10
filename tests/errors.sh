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
    grep -q '(= b' bad.ins || echo '(= b a)' >> bad.ins
    expect_error bad.ins 3 "$2" "$3" bad.ins c
}

spec_error '(= b (+ a 1)' 13 'the ( at bad.ins:3:1 is never closed; a ) is missing here'
spec_error '(= b (+ a gain))' 11 'gain is not defined'
spec_error '(= b (sqare a))' 7 'did you mean square?'
spec_error '(= b (dot a a))' 7 'dot needs (use linalg) before it'
spec_error '(input p (decimal 7 2))' 11 'decimal needs (use query) before it'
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

# Habits from other languages
spec_error '(= b a + 1)' 8 'an operator comes first in its list: (+ a 1)'
spec_error '(= b (a * 2))' 9 'an operator comes first in its list: (* a 2)'
spec_error '(= b a+1)' 6 'an operator comes first in a list: (+ a 1)'
spec_error '(= b -a)' 6 'an operator comes first in a list: (- a)'
spec_error '(= b edge-map)' 6 'edge-map is not defined before this point; declare it'
spec_error '(c = a)' 4 'an operator comes first in its list: (= c a)'
spec_error 'c = a + 1' 1 'expected a statement in parentheses'
spec_error '(= b sqrt(a))' 6 'its operator inside the parentheses: (sqrt ...)'
spec_error '(= b (sqrt (a)))' 12 'a is no operator; leave them out'
spec_error '(= b a[0 1])' 6 'an element is read with (at a INDEX...)'
spec_error '(= b (a 0 1))' 7 'an element of it is (at a ...)'
spec_error '// Edges (thin ones)' 1 'a comment starts with ; and not with //'
spec_error '(= b (lett ((x a)) x))' 7 'did you mean let?'
spec_error '(= b (+ a (input c u8)))' 12 'is a ) missing before it?'
spec_error '(= b (+ a 1)))' 14 'this ) closes nothing'

# expect_places 'LINE:COLUMN...' STATEMENT...: there are errors at just those places.
expect_places() {
    places=$1
    shift
    printf '%s\n' '(input a u8 (m n))' '(output b u8 (m n))' "$@" > bad.ins
    expect_failure 1 error: "$DSLGEN" bad.ins c
    [ "$(sed -n 's/^bad.ins:\([0-9:]*\): error.*/\1/p' stderr | tr '\n' ' ')" = "$places " ] ||
        fail "expected errors at $places: $(cat stderr)"
}

# A bracket is missed where the indentation shows that it belonged.
expect_places '3:18 4:13' '(= c (+ a (abs a)' '(= d (abs c)' '(= b d)'
expect_places 3:25 '(iterate ((u a) :times 3' '  (= (next u) u))' '(= b u)'
expect_places 3:24 '(= b (+ (square (abs a)' '        (square a)))'
expect_places 4:14 '(= c (forall ((i m) (j n))' '  (at a i j)) ; a comment' '' '(= b c)'

# Independent errors are all reported, in order, and what follows from one is not.
expect_places '3:7 4:13 5:11 6:14' '(= x (sqare a))' '(= y (isqrt (/ a 2)))' '(= z (+ y gain gain))' \
    '(= b (+ x z (erod a [1 1])))'
expect_places '3:2 4:22' '(inptu c u8 (m k))' '(= b (+ c (size a k) q))'
expect_places '3:10 4:6' '(input c u9 (m n))' '(= d (abs 1 2))' '(= b c)'
expect_places '3:20 4:9' '(define (f x) (+ x y))' '(border clmp)' '(= b (f (f a)))'
expect_places '3:6 4:6' '(= c (+ a [1 2]))' '(= d (+ a (transpose a)))' '(= b (+ c d))'
expect_places '3:1 5:7' '(define f 1)' '(= c (f a))' '(= b (sqare c))'
expect_places '3:14 4:33' '(= b (+ a 1 (sqare a)))' '(kernel k (output c u8) (= c (+ x 1))) (kernel l)'
seq 30 | sed 's/.*/(= x& (f& 1))/' > many.ins
expect_failure 1 'stopping after 20 errors' "$DSLGEN" many.ins
[ "$(grep -c error: stderr)" -eq 20 ] || fail 'not 20 errors'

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
platform_error '((PL C)' 8 'never closed'
platform_error '((PL C) Mcor)' 9 'did you mean Mcore?'
platform_error '((PL C) AVX2)' 9 'write one of: (SIMD AVX2)'
platform_error '((PL C) (Thread POSIX))' 9 'did you mean (Threads POSIX)?'

echo '(Mcor (SIMD AVX3))' > bad.exps
expect_failure 1 'b is never defined' "$DSLGEN" unfinished.ins bad.exps
[ "$(grep -c '^bad.exps.*error:' stderr)" -eq 2 ] || fail "not both features: $(cat stderr)"

swapped='the spec comes first: dslgen SPEC PLATFORM'
expect_failure 1 "$swapped" "$DSLGEN" "$SRCDIR/platforms/c.exps" "$SRCDIR/specs/image/sobel.ins"
expect_failure 1 "$swapped" "$DSLGEN" run avx2 "$SRCDIR/specs/image/sobel.ins"
expect_failure 1 'this is a platform, not a spec' "$DSLGEN" "$SRCDIR/platforms/c.exps"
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
