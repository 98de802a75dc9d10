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

shadowed='2:1: error: the rule q is shadowed, and can never fire: the rule r at ./mine.pack:1:1'
refused "$shadowed" '(rule r :in simplify (abs ?x) => ?x)' '(rule q :in simplify (abs (- ?y)) => ?y)'
refused "$shadowed" '(rule r :in simplify (min ?x _...) => ?x)' '(rule q :in simplify (min 1 ?y) => ?y)'
refused "$shadowed" '(rule r :in simplify ((?or min max) ?x ?x) => ?x)' \
    '(rule q :in simplify (max ?y ?y) :when {integer? ?y} => ?y)'
refused "$shadowed" '(rule r :in simplify (abs ?x) :when {integer? ?x} => ?x)' \
    '(rule q :in simplify (abs ?x) :when {integer? ?x} => 0)'
refused '1:1: error: the rule r is shadowed' '(rule r :in simplify (abs 1) => 1)' \
    '(rule q :in simplify (abs ?x) :priority 1 => ?x)'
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
    "$DSLGEN" help $grammar > grammar
    echo "$(head -n 1 grammar): $(cksum < grammar)"
done > versions
diff "$SRCDIR/tests/packs/grammar-versions" versions ||
    fail 'raise the version of each grammar that changed, then update tests/packs/grammar-versions'
