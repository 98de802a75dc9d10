#!/bin/sh
# `dslgen explain` says what a cluster sends and why, and its bytes are those of a real run.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# A spec for each kernel too, so that explain need not generate the others.
kernels=$SRCDIR/tests/cluster-traffic/kernels.ins
awk -v RS= 'NR == 1 { common = $0 } NR > 1 { print common "\n" $0 > ($2 ".ins") }' "$kernels"

# The report

# says SPEC 'ARGUMENTS' TEXT...: the report, with its blanks and lines run together, has each.
says() {
    # shellcheck disable=SC2086 # The arguments are split into words.
    "$DSLGEN" explain "$1" c $2 | tr -s ' \n' ' ' > report
    shift 2
    for wanted in "$@"; do
        expect_text report "$wanted"
    done
}

says with_wrap.ins '--ranks 4' 'input, split along m' 'halo of 2 rows, wrapping, for b' \
    'For the bytes, give m=... n=...'
says heat.ins '--ranks 4 m=100 n=10 k=8' 'for next-u, once' 'of the iterate on u:' \
    'heat also scatters 3,000 bytes from rank 0 and gathers 3,000' 'Arguments take 2,000'
says picked.ins '--ranks 3 m=9 n=1' 'all of it, to every rank, for b 72 1 72' \
    'picked.ins:6: a: gathered: b reads it at rows that the data picks.'
echo '(input a i32 (n)) (output b i32 (n)) (= b (sort a))' > sorted.ins
says sorted.ins '--ranks 2' 'a: gathered: every rank works out all of' \
    'replicated: the ranks cannot share this sort'
echo '(input a f32 (n)) (output b f32 (n))
      (iterate ((u a)) :until stable (= (next u) (min u (shift u 1)))) (= b u)' > settling.ins
says settling.ins '--ranks 2 n=10' 'Each step of the iterate on u' 'How often depends on the data'

# Each of a million ranks sends two rows of 4,000 bytes to each side, or its block to all.
says with_wrap.ins '--ranks 1000000 m=10000000 n=1000' \
    'Sent in a call: 16,000,000,000 bytes; the busiest rank sends 16,000.'
says picked.ins '--ranks 1000000 m=1000000000000 n=1000000' 'Sent in a call: over 9e18 bytes'

# The manual's example is what the command prints.
block() {
    awk -v start="\`\`\`$1" '/^```/ { if (inside) exit; inside = $0 == start; next } inside' \
        "$SRCDIR/docs/explain.md"
}
block scheme > relax.ins
"$DSLGEN" explain relax.ins c --ranks 64 n=8192 steps=1000 | sed -n '/^On 64/,/this a halo/p' > report
block console | diff - report || fail 'docs/explain.md shows another report'

# The other ways of watching.
echo '((PL C) (Cluster MPI) Debug)' > debug.exps
"$DSLGEN" explain heat.ins debug.exps > /dev/null
"$DSLGEN" heat.ins mpi-c --dump synthetic > out
expect_text out '(%exchange '
"$DSLGEN" heat.ins mpi-c --trace plan-exchange 2> out > /dev/null
expect_text out plan-exchange

# The bytes

need_mpi || skip 'this test needs MPI'
"$DSLGEN" "$kernels" mpi-c -o traffic.c
mpicc -std=c99 -I. "$SRCDIR/tests/cluster-traffic/count.c" traffic.c -lm -o count
timeout 300 mpirun -n 5 ./count > counts || fail 'the kernels did not run, or miscounted'
[ "$(wc -l < counts)" -gt 100 ] || fail 'some counts are missing'

# exact KEY: the kernel's last amount of that name in out.json.
exact() {
    sed -n "s/.*\"$1\":{\"value\":\([0-9]*\),\"exact\":true.*/\1/p" out.json
}

# Unless the run is full, every third count is enough.
line=0
sort -s -k 1,4 counts | while read -r name m n k ranks sent most besides; do
    line=$((line + 1))
    [ -n "${DSLGEN_FULL:-}" ] || [ $((line % 3)) -eq 0 ] || continue
    "$DSLGEN" explain "$name.ins" mpi-c --ranks "$ranks" "m=$m" "n=$n" "k=$k" -o out.json
    predicted="$(exact sent) $(exact busiest) $(($(exact scattered) + $(exact gathered)))"
    [ "$predicted" = "$sent $most $besides" ] ||
        fail "$name m=$m n=$n k=$k on $ranks ranks sent $sent $most $besides, not $predicted"
done
