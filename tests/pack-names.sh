#!/bin/sh
# What a user declares hides a shipped declaration of that name from the user's own text alone.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# gives VALUE STATEMENTS: the spec's b is VALUE, before the rules have run and after.
gives() {
    echo "(output b i64) $2" > s.ins
    found=$("$DSLGEN" run --reference s.ins) || fail "$2 was refused"
    [ "$found" = "b=$1" ] || fail "$2 gave $found, not $1"
    "$DSLGEN" s.ins c > s.c
    grep -qE "b(\[0\])? = $1;" s.c || fail "the C for $2 does not give $1"
}

cat > mine.pack <<'END'
(operator (above ?a) => (abs ?a))
(for NAME (abs) (pointwise (NAME ?a) :doc "Mine." => (+ ?a 100)))
(operator (transpose ?a) :doc "A thousand more." :example ((transpose 1) 1001) => (+ ?a 1000))
(operator (sum ?a ?b) => (- ?a ?b))
(operator (dot ?a) => (* ?a 7))
(operator (length ?a) => (+ ?a {length (x y)}))

(function (side-number left) => 1)
(function (side-number right) => 2)
(operator (left :side (?side word left)) => {side-number ?side})

(document "(cond X)" "Three times X.")
(rule cond-else :in expand (cond ?x) => (* 3 ?x) :example ((cond 1) (* 3 1)))

(border wrap)
(component (source (%border wrap) _ _) => 0)
(type date :stored u8 :read (* ?x 2) :write ?x)
END
echo '(operator (theirs ?a) => (abs ?a))' > unrelated.pack
echo '(use mine) (operator (ours ?a) => (abs ?a))' > related.pack

# The spec's text, a meaning above the declaration, and the name as an operand.
gives 97 '(use mine) (= b (ABS -3))'
gives 97 '(use mine) (= b (above -3))'
gives -1 '(use mine) (= b (reduce sum 0 [1]))'
gives 97003 '(use related unrelated) (= b (+ (* 1000 (ours -3)) (theirs -3)))'

# A shipped meaning keeps its operators, whichever pack comes first, and its rules keep off ours.
gives 5014 '(use mine linalg) (= b (+ (* 1000 (norm [3.0 4.0])) (dot 2)))'
gives 5014 '(use linalg mine) (= b (+ (* 1000 (norm [3.0 4.0])) (dot 2)))'
gives 2005 '(use mine) (= b (transpose (transpose 5)))'

# A helper and a word of the same spelling are not hidden.
gives 7 '(use mine) (= b (length 5))'
gives 112 '(use mine) (= b (+ (* 100 (left)) (* 10 (left :side left)) (left :side right)))'

# Sugar, a border and a type.
gives 15 '(use mine) (= b (cond 5))'
gives 4 '(use mine) (border wrap) (= b (at [4 5 6] 4))'
gives 5 '(border wrap) (= b (at [4 5 6] 4))'
gives 42 '(use query mine) (= b (date 21))'
echo '(use query mine) (input a date) (output b i64) (= b a)' > s.ins
[ "$("$DSLGEN" run --reference s.ins a=4)" = b=8 ] || fail 'the shipped date was read'

"$DSLGEN" help transpose --use mine > page
expect_text page 'A thousand more.'
"$DSLGEN" test mine.pack > /dev/null
echo '(operator (dot ?a) => ?a)' > again.pack
echo '(use mine again) (output b i64) (= b 1)' > s.ins
expect_failure 1 'the operator dot is declared twice' "$DSLGEN" s.ins

# A spec's own names. `cond` is sugar for `if`, and `sum` over binders for `sum-over`.
gives 12 '(define (if x) (* x 2)) (= b (if (cond (1 6) (else 0))))'
gives 13 '(define (sum-over x) (+ x 10)) (= b (sum-over (sum ((i 3)) i)))'
gives 8 '(define (cond x) (* x 2)) (= b (cond 4))'
gives 9 '(= sum (sum [1 2])) (= cond (* sum sum)) (= b cond)'
gives 3 '(use query) (record date (day u8)) (= d (date 3)) (= b d.day)'

# A phase, a skeleton, a feature and a library's name.
cat > design.pack <<'END'
(needs-grammar partitioned 1)
(phase simplify :after check)
(operator (marked ?a) => ?a)
(rule unmark :in simplify (marked ?a) => (+ ?a 41))
(feature "(SIMD AVX2)" (simd avx2) => ((instead (simd sse2))))
(support memcpy :include "stdio.h")
(skeleton source-file "/* Mine. */")
(clause (framework _ () announced) :priority 1)
(component (arrange announced _ ?statements _) => (%do (%skeleton source-file) ?statements...))
END
echo '(use design) (input a i32 (n)) (output b i32 (n)) (= b (marked a))' > s.ins
"$DSLGEN" s.ins avx2 > s.c
expect_text s.c '+ 41'
expect_text s.c '/* Mine. */'
expect_text s.c '#include <'
expect_text s.c '_sse2('
! grep -q '_avx2(' s.c || fail 'the shipped feature was taken'

! grep -hE '^ *\((clause|component|generic) \([^ )]*[a-z]/' "$SRCDIR"/packs/*/*.pack ||
    fail 'a shipped name has a slash'
