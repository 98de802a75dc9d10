#!/bin/sh
# Real photographs give the same files compiled as in the evaluator.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

[ -n "$data" ] || skip 'there are no photographs'

# compare PROGRAM PHOTOGRAPH FORMAT
compare() {
    set -- "$SRCDIR/specs/image/$1.ins" "a=$data/photos/$2.png" "$3"
    "$DSLGEN" run "$1" "$2" "b=compiled.$3"
    "$DSLGEN" run "$1" --reference "$2" "b=reference.$3"
    cmp "compiled.$3" "reference.$3"
}

compare sobel camera png
# A blank picture would pack into a few hundred bytes.
[ "$(wc -c < compiled.png)" -gt 50000 ] || fail 'the edge picture is nearly blank'
compare sobel-rgb chelsea png
compare average coins png
compare unsharp coins png

# Its floats may be regrouped.
"$DSLGEN" check "$SRCDIR/specs/image/wallis.ins" "a=$data/photos/coins.png" > log
grep -qx 'wallis: 8 calls agree' log || fail "$(cat log)"
