#!/bin/sh
# The limits of docs/limits.md. Past each there is a refusal at a place, within 1 GB. Below them a
# small stack is enough, and the C stays in proportion to the spec.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# Every shell that we know has these options, though POSIX does not.
# shellcheck disable=SC3045
ulimit -s 1024
# shellcheck disable=SC3045
if (ulimit -v 1048576 && "$DSLGEN" --version) > /dev/null 2>&1; then # not under ASan
    ulimit -v 1048576
fi

# repeat N TEXT: N lines, in which @ is the line's number and ^ is one less.
repeat() {
    awk -v n="$1" -v text="$2" 'BEGIN {
        count = split(text, letters, "")
        for (i = 1; i <= n; i++) {
            for (k = 1; k <= count; k++)
                printf "%s", (letters[k] == "@" ? i : letters[k] == "^" ? i - 1 : letters[k])
            print ""
        }
    }'
}

# spec TEXT...: writes big.ins, with an input a and an output b.
spec() {
    printf '%s\n' '(input a u8 (m n)) (output b f32 (m n))' "$@" > big.ins
}

# refused FILE TEXT: the error is at a place in this file.
refused() {
    expect_failure 1 "$2" "$DSLGEN" big.ins c
    grep -q "$1:[0-9]*:[0-9]*: error: .*$2" stderr || fail "no place in: $(cat stderr)"
}

# at_most LINES PLATFORM
at_most() {
    "$DSLGEN" big.ins "$2" > big.c
    lines=$(wc -l < big.c)
    [ "$lines" -le "$1" ] || fail "$lines lines on $2, not $1, for: $(tail -n 1 big.ins | cut -c -80)"
}

# expect_greatest PIXEL VALUE: b holds this, by the reference evaluator.
expect_greatest() {
    echo '(output greatest i64) (= greatest (maximum b))' >> big.ins
    "$DSLGEN" run big.ins --reference a="[[$1]]" > out
    expect_text out "greatest=$2"
}

# Text

spec "$(repeat 501 '(')"
refused big.ins 'brackets nest more than 500 deep'
spec "(= b $(repeat 1001 x | tr -d '\n'))"
refused big.ins 'longer than 1000 bytes'
spec "(= b (correlate a [$(repeat 550 "[$(repeat 550 1 | tr '\n' ' ')]")]))"
refused big.ins 'more than 300000 words'
head -c 17000000 /dev/zero | tr '\0' '(' > big.ins
expect_failure 1 'limit of 16 MB' "$DSLGEN" big.ins c

# Counts

repeat 501 '(kernel k@ (output b i32) (= b @))' > big.ins
refused big.ins 'more than 500 kernels'
spec "$(repeat 249 '(input a@ u8)')" '(= b a)'
refused big.ins 'more than 250 inputs and outputs'
spec '(= x0 a)' "$(repeat 1000 '(= x@ (+ x^ @))')" '(= b x1000)'
refused big.ins 'more than 3000 levels deep'
spec '(= s0 a)' "$(repeat 200 '(iterate ((s@ s^)) :times 2')" '(= s201 (+ s200 1))' \
    "$(repeat 201 '(= (next s^) s@))' | sed 1d | tac)" '(= b s1)'
refused big.ins 'nest more than 200 deep'

# Defines that each call the last twice

doubling() {
    spec '(define (f0 x) (+ x 1))' "$(repeat "$1" "(define (f@ x) $2)")" "(= b (f$1 a))"
}

doubling 40 '(f^ (f^ x))'
refused big.ins 'levels deep'
doubling 12 '(bit-xor (f^ (+ x 1)) (f^ (* x 3)))'
refused big.ins 'more than 10000 operations'
doubling 40 '(bit-xor (f^ (+ x 1)) (f^ (* x 3)))'
refused big.ins 'in the phase expand, it takes more work than the limit'
doubling 40 '(+ (f^ x) (f^ x))'
expect_greatest 2 $((3 << 40))

# Packs that never finish

spec '(use endless)' '(= b a)'
{ repeat 40 '(for x@ (1 2)' && echo '(commutative +)' && repeat 40 ')'; } > endless.pack
refused endless.pack 'reading this takes more work than the limit'
spec '(use endless)' '(= b (* a 77))'
cat > endless.pack << 'END'
(function (tree 0) => 1)
(function (tree ?n) => {+ {tree {- ?n 1}} {tree {- ?n 1}}})
(rule endless :in simplify (* ?x 77) => (* ?x {+ {tree 60} 1}))
END
refused big.ins 'more than 750000 rewriting steps'

# Just below the limit on depth

spec '(= x0 a)' "$(repeat 990 '(= x@ (+ x^ 1.5))')" '(= b x990)'
at_most 1600 c
"$DSLGEN" big.ins c --dump lower > out
expect_greatest 1 1486

# Large templates get loops

for value in '(correlate a (box 10001 10001))' '(dilate a (disk 500))' '(median a (box 1001 1001))' \
    '(pow a 1000000000000)'; do
    spec "(= b $value)"
    at_most 2000 avx2-threads
    at_most 3500 cuda
done
spec "(= b (correlate a [$(repeat 100 "[$(repeat 100 '@^' | tr '\n' ' ') @]")]))"
at_most 2500 avx2-threads

# Many conditions on indices make few partitions, and many facts no long proofs

spec "(= b (forall ((i m) (j n)) (cond $(repeat 50 '((< i @) ^) ((< j @0) (at a i j))') (else 0))))"
at_most 2000 avx2-threads
spec "$(repeat 101 '(input k^ i32)')" "(facts $(repeat 100 '(< k^ k@)'))" '(= b (shift a k1 k2))'
at_most 1500 c

# A pipeline takes the same for each stage

spec '(= x0 a)' "$(repeat 50 '(= x@ (correlate x^ [[0 0.2 0] [0.2 0.2 0.2] [0 0.2 0]]))')" '(= b x50)'
at_most $((1000 + 50 * 130)) avx2-threads
