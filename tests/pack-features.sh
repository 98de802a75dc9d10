#!/bin/sh
# Packs from outside the tree add types, rules over the spec language, phases and kinds of partition.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# expect_run OUTPUT ARGUMENT...: compiled and in the evaluator.
expect_run() {
    wanted=$1
    spec=$2
    shift 2
    for way in c --reference; do
        got=$("$DSLGEN" run "$spec" $way "$@" | tr '\n' ' ')
        [ "$got" = "$wanted " ] || fail "$spec $way gave $got"
    done
}

# Types

cat > formats.pack <<'END'
(type q15 :stored i16 :read (/ ?x 32768) :write (* ?x 32768)
  :doc "A fraction from -1 to 1.")
(type u10 :stored u16 :range (0 1023))
(type rgb :stored u8 :axes (3))
(type double :stored f64)
END
cat > fractions.ins <<'END'
(use formats)
(input x q15)
(output y q15) (output back f32) (output cast f32)
(= y (* x x))
(= back y)
(= cast (q15 (* x 4)))
END
expect_run 'y=8192 back=0.25 cast=0.9999695' fractions.ins x=16384

cat > ranges.ins <<'END'
(use formats)
(input a u10 (n)) (input k u10) (input p rgb (n))
(output b u10 (n)) (output top i64) (output green i64)
(= b (* a k))
(= top (maximum b))
(= green (sum (channel p 1)))
END
set -- ranges.ins a='[1 900]' p='[[1 2 3] [4 5 6]]'
expect_run 'top=1023 green=7' "$@" k=2
expect_failure 1 '1023' "$DSLGEN" run "$@" k=1024
"$DSLGEN" check ranges.ins --quick > /dev/null

echo '(use formats) (output y double) (= y (/ 1 3))' > thirds.ins
expect_run 'y=0.3333333333333333' thirds.ins
echo '(use formats) (input a u11 (n)) (output b u8 (n)) (= b a)' > wrong.ins
expect_failure 1 'and bool, and from packs q15 u10 rgb double' "$DSLGEN" wrong.ins
echo '(type half :stored f16)' > formats.pack
expect_failure 1 '1:20: error: in the type half: expected :stored and a built-in type' "$DSLGEN" thirds.ins

# An option's default, and a call that a function makes, are written as a spec would write them.

cat > defaults.pack <<'END'
(operator (ahead ?a :border (?b border (constant 9)) :size (?size list (2)) :as (?t type U8))
  => (?t (crop (shift ?a -1 :border ?b) (0) ?size)))
(operator (around ?a :border (?b border wrap)) => (shift ?a -1 :border ?b))
(function (rotated ?a ?offsets...) => (shift ?a ?offsets... :border wrap))
(operator (rotate ?a) => {rotated ?a -1})
END
cat > defaults.ins <<'END'
(use defaults)
(input a i16 (3)) (output b i64) (output c i64) (output d i64)
(= b (sum (* (ahead a) [1000 1])))
(= c (sum (* (around a) [1 0 0])))
(= d (sum (* (rotate a) [1 0 0])))
END
expect_run 'b=9255 c=7 d=7' defaults.ins a='[300 5 7]'
"$DSLGEN" help ahead --use defaults > page
expect_text page 'a border; by default (constant 9)'

# A rule over the spec language is written as a spec is, and leaves out the options that have their
# defaults. A phase of the pack's own holds this one.

cat > shifts.pack <<'END'
(phase tidy :after simplify)
(rule shift-twice :in tidy
  (shift (shift ?a ?d :border wrap) ?e :border wrap) => (shift ?a (+ ?d ?e) :border wrap))
(rule dilate-negation :in simplify (dilate (- ?a) [1 1 1] :border clamp) => (- (erode ?a [1 1 1] :border clamp)))
(rule root-of-square :in simplify (sqrt (* ?x 4.0)) => (* (sqrt ?x) 2))
(rule crop-all :in simplify (crop ?a (0) (?n)) :when {same? (?n) {shape ?a}} => ?a)
END
cat > shifts.ins <<'END'
(use shifts)
(input a i16 (n))
(output b i16 (n)) (output c i16 (n)) (output d i16 (n)) (output e f32 (n)) (output f i16 (n))
(= b (shift (shift a 1 :border wrap) 2 :border wrap))
(= c (shift (shift a 1) -1))
(= d (+ (dilate (- a) [1 1 1]) (dilate (- a) [1 1 1] :origin (0))))
(= e (sqrt (* (abs a) 4.0)))
(= f (crop a (0) (n)))
END
"$DSLGEN" shifts.ins c --history 2>&1 > /dev/null | grep -oE '^(tidy|simplify): rule [a-z-]+' | sort > fired
printf '%s\n' 'simplify: rule crop-all' 'simplify: rule dilate-negation' 'simplify: rule root-of-square' \
    'tidy: rule shift-twice' | diff - fired || fail 'other rules fired'
"$DSLGEN" check shifts.ins c --quick > /dev/null

# Kinds of partition: a natural one, and a synthetic one with its own framework and skeleton.

cat > bands.pack <<'END'
(needs-grammar partitioned 1)

(clause (partition-kind (low _) heading) :priority 1)
(clause (lightweight heading))

(phase halves :after synthetic)
(rule halve :in halves
  (%nest ?target ?over ?value ?before...
         (%partition _ centre (%over (?i ?first ?end) ?columns) ?constraints...) ?after...)
  :with ?middle (%min (%max (%div ?end 2) ?first) ?end)
  => (%nest ?target ?over ?value ?before...
            (%partition "upper half" band (%over (?i ?first ?middle) ?columns) ?constraints...)
            (%partition "lower half" band (%over (?i ?middle ?end) ?columns) ?constraints...)
            ?after...))

(clause (heavyweight band))
(clause (framework ?kinds () announced) :priority 1 {member? band ?kinds} {member? heading ?kinds})
(component (arrange announced _ ?statements _)
  => (%do {each ((?statement ?statements)) (%skeleton announce (work ?statement))} ...))
(skeleton announce """
  /* Another part. */
  ${work:statements}
  """)
END
echo '(use bands) (input a u8 (m n)) (output b u8 (m n)) (= b (average a (box 3 3) :border skip))' > bands.ins
"$DSLGEN" bands.ins sse2 > bands.c
expect_text bands.c 'bands_b_upper_half_sse2('
expect_text bands.c 'bands_b_lower_half_sse2('
expect_text bands.c '/* Another part. */'
"$DSLGEN" bands.ins threads > bands.c
[ "$(grep -c 'dslgen_run_jobs(options' bands.c)" -eq 2 ] || fail 'the halves are not both sliced'
"$DSLGEN" check bands.ins --quick > /dev/null

# A GPU changes what the phase before gives, and so what the pack's phase does.
echo '(use bands) (input a u8 (m n)) (output b u8 (m n)) (= b (open a (box 5 5)))' > tiles.ins
"$DSLGEN" tiles.ins cuda > tiles.cu
expect_text tiles.cu __shared__
