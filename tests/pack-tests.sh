#!/bin/sh
# dslgen test: the shipped packs pass it, and it finds the faults that are planted in others.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# These programs are small, and most of their cost would be the compiler's.
export CFLAGS=-O1

passes() {
    "$DSLGEN" test "$@" > out || fail "dslgen test $* failed: $(cat out)"
}

# fails COUNT ARGUMENT...
fails() {
    count=$1
    shift
    expect_failure 1 "has $count failure" "$DSLGEN" test "$@" > out
}

expect_no_text() {
    ! grep -F -e "$2" "$1" || fail "did not expect '$2' in $1"
}

# The shipped packs. scripts/update-golden accepts a change to their generated text.

for tests in "$SRCDIR"/packs/*/tests "$SRCDIR"/examples/*/tests; do
    passes "${tests%/tests}"
    grep -q '^Specs: [1-9].* [1-9][0-9]* golden file' out || fail "$tests has no golden file"
    # tests/slow-cuda.sh and tests/slow-opencl.sh run the C that is for a GPU, and what
    # get-from-fields takes has no meaning but the one that it gives.
    ! grep 'was not tried' out | grep -v -e 'needs a GPU' -e get-from-fields ||
        fail 'a shipped rule was not tried'
done

# The manual's two packs

manual=$SRCDIR/docs/testing-packs.md
for name in zeros halves; do
    sed -n "/^; $name.pack/,/^\`\`\`/p" "$manual" | sed '$d' > $name.pack
done
passes halves.pack
expect_text "$manual" "$(head -n 1 out)"
fails 1 zeros.pack
grep -hv '^  ' out stderr > headings
sed -n '/^[$] dslgen test zeros.pack/,/^```/p' "$manual" | sed '1d;$d;/^  /d' | diff - headings

# Wrong rules, each beside a right one

cat > rules.pack << 'END'
(needs-grammar waist 1)
(needs-grammar physical 1)
(rule times-zero :in partial-evaluation (%mul ?x ?k) :when {= ?k 0} => ?k)
(rule integer-times-zero :in partial-evaluation (%mul ?x 0) :priority 1 => 0)
(rule loose-guard :in partial-evaluation
  (%max ?x 0) :when {provable? (%le -1 ?x)} => ?x)
(rule tight-guard :in partial-evaluation
  (%min ?x 0) :when {provable? (%le ?x 0)} => ?x)
(rule erode-with-any-border :in simplify
  (erode (erode ?a (box 3) :border ?b) (box 3) :border ?b) => (erode ?a (box 5) :border ?b))
(rule dilate-with-clamp :in simplify
  (dilate (dilate ?a (box 3) :border clamp) (box 3) :border clamp)
  => (dilate ?a (box 5) :border clamp))
(rule sum-backwards :in simplify (sum (flip ?a)) => (sum ?a))
(rule maximum-backwards :in simplify (maximum (flip ?a)) => (maximum ?a))
(rule regroup :in partial-evaluation
  (%add (%add ?x ?y) (%abs ?z)) :when {holds? (regrouped %add {element-type ?x})}
  => (%add ?x (%add ?y (%abs ?z))))
(rule divide-in-c :in scalar (%div ?x 4) :priority 1 => (%c i64 "/" ?x 4))
(rule reads-past-the-end :in partial-evaluation
  (%sub (%get ?a ?i) (%get ?a ?i)) :when {integers? ?a} => (%bit-and 0 (%get ?a (%add ?i 1))))
(phase mine :after simplify)
(rule changes-type :in mine (floor (f32 ?x)) => (f32 (floor ?x)))
(rule shy :in simplify (abs (abs ?x)) :when {holds? (platform (rows 7))} => (abs ?x))
END
fails 7 rules.pack -v
expect_text out 'rules.pack:3:1: the rule times-zero is wrong'
for rule in loose-guard erode-with-any-border sum-backwards divide-in-c reads-past-the-end \
    changes-type; do
    expect_text out "the rule $rule is wrong"
done
for rule in integer-times-zero tight-guard dilate-with-clamp maximum-backwards regroup; do
    expect_text out ": $rule holds on"
done
expect_text out 'it turns (%max x 0)'
expect_text out 'with x = -1 ('
expect_text out 'rules.pack:24:1: shy was not tried'
expect_text out 'Never fired: 1 of 13 rules.'
expect_text out 'rules.pack: shy:24'

# A seed settles the instances, and a platform may wake a rule.

sed -n '1p;3p;24p' rules.pack > two.pack
fails 1 two.pack
mv out first
fails 1 two.pack --seed 0
cmp first out
for seed in 1 2 3; do
    fails 1 two.pack --seed $seed
    cmp -s first out || break
done
! cmp -s first out || fail '--seed changes nothing'
echo '((PL C) (Rows 7))' > rows.exps
passes two.pack rows.exps --disable times-zero -v
expect_text out 'shy holds on'

# Instances have a pack's own borders and words.

cat > own.pack << 'END'
(border first)
(component (source (%border first) _ _) => 0)
(rule past-the-end :in simplify
  (shift ?a 1 :border ?b)
  :when {and {member? ?b ((%border clamp) (%border first))} {same? {shape ?a} (4)}}
  => (at ?a [1 2 3 3] :border clamp))
(operator (weighted ?a :by (?how word once)) => (* ?a {weight ?how}))
(function (weight once) => 1)
(function (weight twice) => 2)
(rule unweighted :in simplify (weighted ?a :by ?how) => ?a)
END
fails 2 own.pack
expect_text out '(%border first)'
expect_text out ':by twice'

# A right example excuses nothing, and a phase of reals excuses only the rounding of floats that are
# not strict.

cat > excused.pack << 'END'
(rule whole-already :in simplify
  (abs (floor (square (- ?x ?y)))) :when {same? {shape ?x} (3 3)} => (square (- ?x ?y))
  :example ((input a u8 (3 3)) (abs (floor (square (- a 1)))) (square (- a 1))))
(phase reals :after check :of-reals true)
(rule cancel :in reals
  (- (+ ?x ?y) ?y)
  :when {and {holds? (regrouped %add f32)} {same? {shape ?x} {shape ?y}}
             {same? {element-type ?x} {element-type ?y}}}
  => ?x)
(rule cancel-always :in reals
  (+ (- ?x ?y) ?y) :when {and {same? {shape ?x} {shape ?y}} {same? {element-type ?x} {element-type ?y}}}
  => ?x)
(rule never-wraps :in reals (i16 ?x) :when {and {integers? ?x} {same? {shape ?x} (4)}} => ?x)
END
fails 3 excused.pack
for rule in whole-already cancel-always never-wraps; do
    expect_text out "the rule $rule is wrong"
done

# A rule that is wrong only on a term that no instance is like

cat > rare.pack << 'END'
(rule rare :in simplify
  (abs ?x) :when {same? {shape ?x} (2 5 7)} => ?x)
END
passes rare
expect_text out 'rare was not tried'
echo '(use rare) (input a i8 (2 5 7)) (output b u8 (2 5 7)) (= b (abs a))' > rare.ins
fails 1 rare rare.ins
expect_text out 'the rule rare is wrong'

# Examples

cat > examples.pack << 'END'
(needs-grammar waist 1)
(pointwise (halve ?x)
  :example ((halve [1 3]) [0.5 1.5])
  :example ((halve (f64 0.2)) 0.1)
  :example ((input x f32) (halve x) (* x 0.5))
  :example ((halve 3) 1)
  :example ((halve [2 2]) 1)
  :example ((halve y) 1)
  :example (3)
  => (/ ?x 2))
(rule small-minimum :in partial-evaluation
  (%min ?x 100) :when {provable? (%le ?x 100)} => ?x
  :example ((input x u8 :range (0 9)) (%min x 100) x)
  :example ((input x i64) (input y i8 :range (0 9)) (facts (< x y)) (%min x 100) x)
  :example ((input x u8) (%min x 100) x)
  :example ((input x bool :range (0 1)) (%min x 100) 100))
(function (doubled 0) => zero)
(function (doubled ?n) => (%collect (%over (#i 0 2)) (%add #i ?n))
  :example ((doubled 4) (%collect (%over (k 0 2)) (%add k 4)))
  :example ((doubled 0) zero))
(rule twice :in expand (twice ?x) => (+ ?x ?x)
  :example ((twice a) (+ a a))
  :example ((twice a) (+ a b)))
END
fails 8 examples.pack
expect_text out 'Examples: 7 hold.'
for line in 6 7 8 9 15 16 20 23; do
    grep -q "^examples.pack:$line:[0-9]*: an example of" out || fail "line $line: $(cat out)"
done
expect_text out 'the first is  1.5'
expect_text out 'y is not defined'
expect_text out 'it does not apply to (%min x 100)'
expect_text out 'another case of it takes (doubled 0)'

# A pack is its own file and those that it uses from its folder.

mkdir -p lib/scale/tests
echo '(use factor) (pointwise (scale ?x) :example ((scale 1) 3) => (* ?x {factor}))' \
    > lib/scale/scale.pack
echo '(function (factor) :example ((factor) 3) => 3)' > lib/scale/factor.pack
echo '(function (stray) :example ((stray) 1) => 2)' > lib/scale/stray.pack
for pack in lib/scale lib/scale/ lib/scale/scale.pack 'scale -I lib'; do
    # shellcheck disable=SC2086 # The last is three words.
    passes $pack
    expect_text out 'Examples: 2 hold.'
done
echo '(use scale)' > user.pack
passes user.pack -I lib/scale
expect_failure 1 'cannot find the pack absent' "$DSLGEN" test absent
expect_failure 1 'is not a pack' "$DSLGEN" test rare.ins
expect_failure 2 'no pack is given' "$DSLGEN" test --update
echo '(rule broken :in simplify (abs ?x) => ?y)' > broken.pack
expect_failure 1 'broken.pack:1:' "$DSLGEN" test broken.pack

# Golden files

golden=lib/scale/tests/triple.c
echo '(use scale) (input a u8) (output b i32) (= b (scale a))' > lib/scale/tests/triple.ins
echo '(output b i32) (= b 1)' > lib/scale/tests/other.ins
fails 1 lib/scale
expect_text out "there is no golden file $golden; --update writes it"
expect_text out 'other.ins is left out'
passes lib/scale --update
"$DSLGEN" -I lib lib/scale/tests/triple.ins c | cmp - $golden
passes lib/scale
expect_text out 'Specs: 1 generated, 1 agrees with the evaluator, 1 golden file matches.'

echo '/* an edit */' >> $golden
cp $golden edited.c
fails 1 lib/scale
expect_text out "--- $golden"
expect_text out '-/* an edit */'
cmp edited.c $golden

# Code that is wrong is not accepted, though no trial of a rule can show why.
cat >> lib/scale/factor.pack << 'END'
(needs-grammar specialised 1)
(rule lose-value :in frameworks
  (%store ?to ?at (%mul _ _)) => (%store ?to ?at 0))
END
fails 1 lib/scale --update
expect_text out 'the code for triple differs from the evaluator'
expect_no_text out 'is written'
cmp edited.c $golden
