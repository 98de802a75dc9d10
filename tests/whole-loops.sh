#!/bin/sh
# Common subexpressions, dead code and code motion, on whole loops.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

spec=$SRCDIR/tests/whole-loops.ins
"$DSLGEN" "$spec" c --dump logical > all.dump

# kernel NAME: puts its design in design.dump.
kernel() {
    name=$1
    awk -v name="\"$1\"" '$1 == "(%kernel" { wanted = $2 == name } wanted' all.dump > design.dump
    [ -s design.dump ] || fail "there is no kernel $1"
}

# has COUNT TEXT
has() {
    found=$(tr -s ' \n' ' ' < design.dump | grep -oF -e "$2" | wc -l)
    [ "$found" -eq "$1" ] || fail "$name has $found of '$2', not $1: $(cat design.dump)"
}

# Whether the sine is taken in a stage before the first that matches the pattern.
sine_comes_before() {
    sed "/$1/,\$d" design.dump | grep -q '%math sin' || fail "$name: not hoisted: $(cat design.dump)"
}

kernel renamed
has 1 '%math sin'
kernel two-calls
has 1 '%math sin'
kernel two-iterations
has 1 '%repeat'
kernel inner
[ "$(grep -o '(%fn (%bind [^)]*)' design.dump | sort -u | wc -l)" -eq 1 ] || fail "$name: two loops"
kernel in-and-after
sine_comes_before %repeat
! sed '1,/%repeat/d' design.dump | grep '%math sin' || fail "$name: the maximum is found twice"
kernel unlike
has 2 '%repeat'

kernel states
has 0 '%math cos'
has 0 unused
kernel folded-away
has 0 '%math cos'
has 0 '%repeat'
kernel fields
has 0 '%math cos'

kernel each-step
has 1 '%math sin'
sine_comes_before %repeat
kernel each-row
has 1 '%math sin'
sine_comes_before '(%nest d'

kernel counted
has 0 '%tagged count'

kernel arms
has 0 '(%if (%lt 2 steps'
has 3 '(%when (%lt 2 steps'
has 2 '(%reduce (%over (needed'
has 1 '(%repeat (%and (%lt 2 steps'

# The other arm would never end.
[ "$("$DSLGEN" run "$spec" c --kernel slow-arm a='[[1]]' c='[[1]]' steps=1)" = k=7 ] || fail slow-arm

# In CI, those whose loops were rebuilt and not merely left out.
quick=--quick
[ -z "${DSLGEN_FULL:-}" ] || quick=
kernels="unlike states fields each-row arms"
[ -z "${DSLGEN_FULL:-}" ] || kernels=$(sed -n 's/^(kernel //p' "$spec" | grep -v slow-arm)
for name in $kernels; do
    CFLAGS=-O0 "$DSLGEN" check "$spec" "$SRCDIR/tests/platforms/strict.exps" --kernel "$name" $quick
done
