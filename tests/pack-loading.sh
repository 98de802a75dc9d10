#!/bin/sh
# Packs are found where the manual says, and a faulty one is refused with its file, its line and the
# rule's name.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > s.ins <<'END'
(use mine)
(input a u8 (m n))
(output b u8 (m n))
(= b (+ (* a 3) (shift a 0 1)))
END

# Finding them

# offer FILE N: a pack whose operator `found` gives N.
offer() {
    mkdir -p "$(dirname "$1")"
    echo "(operator (found) => $2)" > "$1"
}

# expect_found N SPEC [OPTION...]
expect_found() {
    wanted=$1
    shift
    [ "$("$DSLGEN" run --reference "$@")" = "b=$wanted" ] || fail "$* did not find pack $wanted"
}

mkdir specs
echo '(use mine) (output b u8) (= b (found))' > specs/f.ins
echo '(output b u8) (= b (found))' > specs/bare.ins
echo '((PL C) (Use mine))' > specs/mine.exps
expect_failure 1 'cannot find the pack mine.pack in specs, ' "$DSLGEN" specs/f.ins
offer 'second dir/mine/mine.pack' 1
export DSLGEN_PATH="absent::$tmp/first:$tmp/second dir"
expect_found 1 specs/f.ins
expect_found 1 specs/bare.ins specs/mine.exps
offer first/mine.pack 2
expect_found 2 specs/f.ins
offer specs/mine.pack 3
expect_found 3 specs/f.ins
offer given/mine.pack 4
expect_found 4 specs/f.ins -I given

# A user's pack may have the name of a shipped one, and one file is loaded once by any name.
offer first/image.pack 5
echo '(use image "../first/image.pack") (output b u8) (= b (+ (found) (sum (box 2 2))))' > specs/f.ins
expect_found 9 specs/f.ins
unset DSLGEN_PATH

# A feature's pack is beside the pack that declares the feature.
offer library/parts.pack 6
echo '(feature "Parts" parts => ((use parts)))' > library/library.pack
echo '((Use library) Parts)' > parts.exps
expect_found 6 specs/bare.ins parts.exps -I .
echo '(feature "Parts" parts => ((load parts)))' > library/library.pack
expect_failure 1 'library.pack:1:1: error: a feature gives a list of (use PACK...)' \
    "$DSLGEN" specs/bare.ins parts.exps -I .

# A pack's functions and patterns are its own, whatever else has their names.
mkdir own own/whole
cat > own/base.pack <<'END'
(function (integers? _...) => 20)
(function (length _) => 300)
(pattern sparse (two ?x))
(function (second #.sparse) => ?x)
(operator (from-base) => (+ {integers? 1} {length (a)}))
END
cat > own/other.pack <<'END'
(function (second _) => 4000)
(operator (from-other) => (+ {second 0} {length (a b c d e)}))
END
echo '(use base part) (operator (from-whole) => (+ {second (two 50000)} {third}))' > own/whole/whole.pack
echo '(function (third) => {length ()})' > own/whole/part.pack
echo '(use linalg whole other) (output b i32)
      (= b (+ (from-base) (from-other) (from-whole) (bit-and 3 1) (sum (dense (sparse [[0 0]])))))' > own/s.ins
expect_found 54626 own/s.ins -I own
echo '(operator (from-other) => {third})' > own/other.pack
expect_failure 1 'called third; own/whole/whole.pack has one, but this pack does not use it' \
    "$DSLGEN" own/s.ins -I own

# A component adds a case to a shipped function, and a pack in place of a shipped one is common.
echo '(component (description 7) :priority 1 => "seven") (use linalg)' > own/other.pack
echo '(use other) (output b i32) (= b (sum (dense 7)))' > own/s.ins
expect_failure 1 'but this is seven' "$DSLGEN" own/s.ins
mkdir own/core
cp "$SRCDIR/packs/core/lists.pack" own/core
echo '(output b i32) (iterate ((x 0)) :times 3 (= (next x) (+ x 2))) (= b x)' > own/s.ins
expect_found 6 own/s.ins -I own

# Faults

# refused 'LINE:COLUMN: error: TEXT' LINE...: a pack of these lines.
refused() {
    message=$1
    shift
    printf '%s\n' "$@" > mine.pack
    expect_failure 1 "mine.pack:$message" "$DSLGEN" s.ins c > /dev/null
}

accepted() {
    printf '%s\n' "$@" > mine.pack
    "$DSLGEN" s.ins c > /dev/null 2> warnings || fail "$*: $(cat warnings)"
    [ ! -s warnings ] || fail "$*: $(cat warnings)"
}

waist='(needs-grammar waist 1)'
evaluation='(rule r :in partial-evaluation'

refused '2:3: error: in the rule r: nothing binds ?y' '(rule r :in simplify (abs ?x) =>' '  ?y)'
refused '1:27: error: in the operator f: nothing binds ?y' '(operator (f ?x) => (- ?x ?y))'
refused '1:13: error: in the rule r: there is no phase or rule set called simplfy' \
    '(rule r :in simplfy (abs ?x) => ?x)'
refused '1:13: error: the rule r can never fire: the phase logical applies no rules' \
    '(rule r :in logical (%abs ?x) => ?x)'
refused '1:38: error: in the rule r: there is no helper or function called lenth; did you mean length?' \
    '(rule r :in simplify (abs ?x) :when {lenth ?x} => ?x)'
refused '1:38: error: in the rule r: the helper integer? cannot take 2 arguments' \
    '(rule r :in simplify (abs ?x) :when {integer? ?x 1} => ?x)'
refused '1:15: error: in the clause p: a clause cannot match a run of items' '(clause (p (a _...)))'
refused '1:1: error: a pack cannot declare rul; did you mean rule?' '(rul r)'

# A test in parentheses would always hold.
always='error: in the rule r: (integer? ?x) is a term, which counts as true'
refused "1:37: $always" '(rule r :in simplify (abs ?x) :when (integer? ?x) => ?x)'
refused "1:47: $always" '(rule r :in simplify (abs ?x) :when {or false (integer? ?x)} => ?x)'
refused "1:38: $always" '(rule r :in simplify (abs ?x) => {if (integer? ?x) ?x 0})'
accepted '(rule r :in simplify (abs ?x) :when {> ?x 0} => {or {and {>= ?x 1} ?x} (max ?x 0)})'
refused '1:40: error: in the rule r: no loop binds the new index #i' '(rule r :in simplify (abs ?x) => (+ ?x #i))'
refused '1:13: error: in the rule r: expected a phase' '(rule r :in () (abs ?x) => ?x)'
refused '1:37: error: in the rule r: there is a second =>' '(rule r :in simplify (abs ?x) => ?x => 1)'
refused '1:45: error: in the rule r: expected the place and the message' \
    '(rule r :in simplify (abs ?x) :require true "no" => ?x)'

# An operator is checked though nothing calls it.
in_f='error: in the operator f:'
refused "1:27: $in_f there is no operator called erodes; did you mean erode?" \
    '(operator (f ?x) => (abs (erodes ?x [1 1])))'
refused "1:22: $in_f there is no operator called length; it is computed" '(operator (f ?x) => (length ?x))'
refused "1:27: $in_f y is not a value" '(operator (f ?x) => (+ ?x y))'
refused "1:21: $in_f erode takes 2 operands, not 1" '(operator (f ?x) => (erode ?x))'
refused "1:34: $in_f shift has no option :bordr" '(operator (f ?x) => (shift ?x 10 :bordr wrap))'
refused "1:29: $in_f in a pack, binders are written (%over" '(operator (f ?x) => (forall ((i 3)) ?x))'
refused "1:21: $in_f g needs a :border here; give one, or declare it before f" \
    '(operator (f ?x) => (g ?x))' '(operator (g ?x) => (shift ?x 1))'
accepted '(operator (f ?x) => (cond ((g ?x) 1) (else 2)))' '(operator (g ?x) => (< ?x 1))'
refused "1:15: $in_f only an option has a default" '(operator (f (?k integer 3)) => ?k)'
refused "1:21: $in_f ?y follows a run of operands" '(operator (f ?xs... ?y) => ?y)'
refused "1:17: $in_f ?x is in the signature twice" '(operator (f ?x ?x) => ?x)'
refused "1:28: $in_f expected a border" '(operator (f :b (?b border mirrored)) => 1)'
refused '1:30: error: in the type t: 1000 is no value of u8' '(type t :stored u8 :range (0 1000))'
refused '1:8: error: the phase p comes after emit, which must be the last' '(phase p)'
refused '1:37: error: the phase emit is the last' '(revise-phase emit :steps () :gives selected)'

# What shows only later still names the pack's rule.
refused '1:1: note: this arose in the rule r' '(rule r :in simplify (* ?x 3) => {nth ?x 1})'
refused '1:39: note: this arose in the operator f' \
    '(rule r :in expand (* ?x 3) => (f ?x))(operator (f ?x) => (%add ?x))'
refused '1:1: note: the rule r had changed the program' '(rule r :in simplify (* ?x 3) => (transpose ?x))'
refused '2:1: note: the rule r had changed' "$waist" "$evaluation (%mul ?x 3) => (%nth-least 1 (%list ?x)))"
expect_text "$tmp/stderr" 'it needs the rank of one of its values'
refused '2:1: note: the rule r had changed' "$waist" "$evaluation (%mul ?x 3) => 0.5)"
expect_text "$tmp/stderr" 'a rule must give a float its type'
refused '2:1: note: this arose in the rule r' "$waist" "$evaluation (%mul ?x 3) => {trips ?x})"
accepted "$waist" "$evaluation (%mul ?x 3) :when {same? {unroll 3} 0} => ?x)"
refused '2:1: note: the component arrange had changed' '(clause (framework _ _ odd) :priority 9)' \
    '(component (arrange odd _ _ _) => (%skeleton absent))'
refused '1:1: note: this arose in the operator f' '(operator (f ?x) => (shift ?x 0 1 :border wrapped))' \
    '(rule r :in expand (* ?x 3) => (f ?x))'
expect_text "$tmp/stderr" 'shift is given wrapped, which is not a border'
refused '1:1: note: the rule r had changed' '(rule r :in simplify (* ?x 3) => (shift ?x 0 1 :border constant))'
refused '1:33: note: this arose in the phase p' '(phase p :after simplify :steps (frame-kernels))'

shadowed='2:1: error: the rule q is shadowed, and can never fire: the rule r at ./mine.pack:1:1'
refused "$shadowed" '(rule r :in simplify (abs ?x) => ?x)' '(rule q :in simplify (abs (- ?y)) => ?y)'
refused "$shadowed" '(rule r :in simplify (min ?x _...) => ?x)' '(rule q :in simplify (min 1 ?y) => ?y)'
refused "$shadowed" '(rule r :in simplify ((?or min max) ?x ?x) => ?x)' \
    '(rule q :in simplify (max ?y ?y) :when {integer? ?y} => ?y)'
refused "$shadowed" '(rule r :in simplify (abs ?x) :when {integer? ?x} => ?x)' \
    '(rule q :in simplify (abs ?x) :when {integer? ?x} => 0)'
refused '1:1: error: the rule r is shadowed' '(rule r :in simplify (abs 1) => 1)' \
    '(rule q :in simplify (abs ?x) :priority 1 => ?x)'
refused '2:11: error: in the component f: this hides the component at' '(component (f 0) => 0)' '(generic (f _) => 1)'
refused '2:1: error: the function f is shadowed' '(function (f _) => 1)' '(function (f 0) => 0)'
accepted '(rule r :in simplify (min ?x ?x) => ?x)' '(rule q :in simplify (min ?x ?y) => ?y)'
accepted '(rule r :in simplify (abs ?x) :when {integer? ?x} => ?x)' '(rule q :in simplify (abs 1) => 1)'
accepted '(rule r :in simplify (min ?x ?y) => ?x)' '(rule q :in simplify (min ?x _...) => ?x)'
accepted '(function (f 1) => 0)' '(for N (1 2) (function (f N) => N))'
accepted "$waist" "$evaluation (%add ?x 0) :priority 1 => ?x)"

# A shipped rule may be newer than the pack, so it does not make that an error. Sums commute.
printf '%s\n' "$waist" "$evaluation (%add 0 (%abs ?x)) => (%abs ?x))" > mine.pack
"$DSLGEN" s.ins c > /dev/null 2> warnings
expect_text warnings 'mine.pack:2:1: warning: the rule r is shadowed, and can never fire: the rule add-zero'

outside='which the grammar waist does not allow'
refused "2:47: error: the rule r gives (%plus _ _), $outside" "$waist" \
    "$evaluation (%mul ?x 3) => (%plus ?x ?x))"
refused "3:28: error: the rule r gives (%add _ _ _), $outside" "$waist" "$evaluation (%mul ?x 3) =>" \
    '{if {integer? ?x} ?x (%abs (%add ?x ?x ?x))})'
refused "2:47: error: the rule r gives (%do), $outside" "$waist" "$evaluation (%mul ?x 3) => (%do))"
refused "2:32: error: the rule r looks for (* _ 3), $outside" "$waist" "$evaluation (* ?x 3) => ?x)"
refused "2:7: error: the rule r gave (%plus (%get a i j)), $outside" \
    "$waist (function (f ?x) => (%plus ?x))" "$evaluation (%mul ?x 3) => {f ?x})"
refused '1:34: error: the rule r gives (absolute _), which the grammar checked' \
    '(rule r :in simplify (abs ?x) => (absolute ?x))'
refused '1:34: error: in the rule r: erode needs :border' '(rule r :in simplify (abs ?x) => (erode ?x [1 1]))'
accepted "$waist (markers %triple)" "$evaluation (%mul ?x 3) => (%triple ?x))" \
    '(rule q :in partial-evaluation (%triple ?x) => (%add ?x (%add ?x ?x)))'

refused '1:7: error: the rule r cycles: it rewrites a term without end, with q (./mine.pack:2:7)' \
    '(rule r :in simplify (square ?x) => (* ?x ?x))' '(rule q :in simplify (* ?x ?x) => (square ?x))'
refused '2:7: error: the rule r cycles' "$waist" "$evaluation (%shl ?x ?y) => (%shl ?y ?x))"
refused '1:7: error: the rule r cycles' '(rule r :in expand (twice ?x) => (abs (twice ?x)))'
refused '2:7: error: the rule r cycles: it rewrites a term without end, with subtract-from-zero' \
    "$waist" "$evaluation (%neg ?x) => (%sub 0 ?x))"
# With a guard, a cycle shows only when it runs.
refused '1:7: error: these rules cycle, and rewrite a term without end: r' \
    '(rule r :in simplify (* ?x ?k) :when {integer? ?k} => (abs (* ?x ?k)))'
refused '1:7: error: the rule r makes a term grow without end' \
    '(rule r :in expand (* ?x ?k) :when {integer? ?k} => (abs (* ?x ?k)))'

refused '1:13: error: the rule r works on the internal grammar waist, which may change; its pack must say (needs-grammar waist 1)' \
    "$evaluation (%add ?x 7) => ?x)"
refused '1:22: error: this pack was written for version 0 of the grammar waist' '(needs-grammar waist 0)'
refused '1:16: error: this pack needs dslgen 0.10 or later' '(needs-version "0.10")'
accepted '(needs-version "0.1") (needs-version "0.0.9")'
refused '1:1: error: this pack needs threads, which the platform' '(needs (platform (threads _)) "threads")'
"$DSLGEN" s.ins threads > /dev/null

# A grammar that changes gets a new version, or old packs would not be told. Those that extend it
# change with it.
for grammar in lowered waist partitioned staged specialised physical selected c-syntax; do
    "$DSLGEN" help "$grammar" > productions
    echo "$(head -n 1 productions): $(cksum < productions)"
done > versions
diff "$SRCDIR/tests/packs/grammar-versions" versions ||
    fail 'raise the version of each grammar that changed, then update tests/packs/grammar-versions'

# The shipped packs share their functions, so two domains must not chance on one name. A target
# gives cases to others on purpose.
for directory in "$SRCDIR"/packs/*/; do
    [ "${directory%/targets/}" = "$directory" ] || continue
    sed -n 's/^(function (\([^ )]*\).*/\1/p' "$directory"*.pack | sort -u
done | sort | uniq -d > shared
[ ! -s shared ] || fail "two shipped packs have a function called $(cat shared)"

# One spec may use any two domains, so neither may their C.
for directory in "$SRCDIR"/packs/*/; do
    sed -n 's/^ *static .*[ *]\(dslgen_[a-z0-9_]*\)(.*/\1/p; s/^ *} \(dslgen_[a-z0-9_]*\);/\1/p' \
        "$directory"*.pack | sort -u
done | sort | uniq -d > shared
[ ! -s shared ] || fail "two shipped packs define $(cat shared) in C"
