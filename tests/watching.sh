#!/bin/sh
# --trace, --why-not, --disable and --time, and dslgen help.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > mine.pack <<'END'
(operator (thrice ?x :by (?k integer 3))
  :doc "X, a few times."
  :example ((thrice 2) 6)
  => (* ?x ?k))

; Cheaper than a product.
(rule double :in simplify (* ?x ?k) :when {and {integer? ?k} {= ?k 2}} => (+ ?x ?x))
(rule double-a-sum :in simplify (* (+ ?xs...) 2) => (+ ?xs... ?xs...))
(rule square :in simplify (* ?x ?x) => (square ?x))
(rule unused :in simplify (tan (tan ?x)) => ?x)
END
cat > s.ins <<'END'
(use mine)
(input a u8 (m n))
(output b i16 (m n))
(= c (* (+ a 1) 2))
(= b (- (* c 5) (thrice a)))
END
"$DSLGEN" s.ins sse2 > plain.c

# watched OPTION...: leaves what it says in `said`. The C is the same.
watched() {
    "$DSLGEN" s.ins sse2 "$@" 2> said | cmp - plain.c || fail "$* changes the C"
}

watched --trace 'doub|^thr'
printf '%s\n' 'check: operator thrice at s.ins:5:17' '      (thrice a :by 3)' '   => (* a 3)' \
    'simplify: rule double at s.ins:4:6' '      (* (+ a 1) 2)' '   => (+ (+ a 1) (+ a 1))' |
    diff - said || fail 'another trace'
watched --trace _mm_mul
expect_text said 'select: rule _mm_mullo_epi16'
watched --trace nothing-like-it
expect_text said 'matches the name of no rule'
expect_failure 1 'in the regular expression (' "$DSLGEN" s.ins --trace '('

watched --why-not double
expect_text said 'the rule double fired once, and missed once'
expect_text said 's.ins:5:9: in simplify, on (* (+ (+ a 1) (+ a 1)) 5)'
expect_text said 'mine.pack:7:62: note: the guard {= 5 2} is false'
watched --why-not double-a-sum
expect_text said 'mine.pack:7:7: note: it matches, but the rule double comes first'
expect_text said 'mine.pack:8:47: note: 5 does not match 2'
watched --why-not square
expect_text said 'mine.pack:9:33: note: ?x is (+ (+ a 1) (+ a 1)) already, and not 5'
watched --why-not unused
expect_text said 'the rule unused was never tried: no (tan ...) reached simplify'
expect_failure 1 'no rule called duble; did you mean double?' "$DSLGEN" s.ins --why-not duble

"$DSLGEN" s.ins sse2 --disable double --trace double --why-not double 2> said > /dev/null
expect_text said 'rule double-a-sum at'
expect_text said 'the rule double is turned off'
"$DSLGEN" s.ins sse2 --disable _mm_mullo_epi16 > without.c
! grep _mm_mullo_epi16 without.c || fail 'the instruction is still used'
"$DSLGEN" check s.ins sse2 --quick --disable _mm_mullo_epi16 > /dev/null
expect_failure 1 'the operator thrice cannot be turned off' "$DSLGEN" s.ins --disable thrice

# A report is not lost to an error, and other commands make it too.
sed 's/(thrice a)/(thrice [1 2])/' s.ins > wrong.ins
expect_failure 1 'why-not: the rule double was never tried' "$DSLGEN" wrong.ins --why-not double
"$DSLGEN" run s.ins c a='[[1]]' b=b.npy --why-not double 2> said
expect_text said 'fired once'

watched --time
[ "$(awk '{ printf "%s ", $1 }' said)" = 'phase load expand check simplify lower factor logical synthetic specialise frameworks select emit print total ' ] ||
    fail "other rows: $(cat said)"
awk '$1 == "total" { exit !($2 > 0 && sum - $2 < 0.1 && $2 - sum < 0.1) } { sum += $2 }' said ||
    fail "the rows do not add up: $(cat said)"

# Help

"$DSLGEN" help thrice > out
printf '%s\n' '(thrice X [:by K])' '' '    X, a few times.' '' '    X          a number or an array' \
    '    K          integers only; by default 3' '' '    (thrice 2)' '      => 6' '' > expected
sed '$d' out | diff expected - || fail 'other help'
expect_text out 'mine.pack:1:1'
"$DSLGEN" help double > out
expect_text out '; Cheaper than a product.'
mkdir elsewhere
mv mine.pack elsewhere
expect_failure 1 'no pack that was found declares thrice' "$DSLGEN" help thrice
"$DSLGEN" help thrice --use elsewhere/mine.pack > /dev/null
DSLGEN_PATH=elsewhere "$DSLGEN" help operators > out
expect_text out thrice
expect_failure 1 'did you mean erode?' "$DSLGEN" help erod
"$DSLGEN" help iterate | head -n 1 > out
expect_text out '(iterate ((STATE'
"$DSLGEN" help run > out
expect_text out 'Usage: dslgen SPEC'

# Every shipped operator and statement has a page.
set -f
for name in $("$DSLGEN" help operators | grep '^ ') mirror; do
    "$DSLGEN" help "$name" > out
    ! grep 'no :doc' out || fail "$name has no documentation"
done
