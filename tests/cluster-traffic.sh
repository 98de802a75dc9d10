#!/bin/sh
# `dslgen explain` says what a cluster sends and why, and its bytes are those of a real run.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# kernel NAME 'M,N,K...' STATEMENTS [SHAPE]: a spec, and the calls of it to count.
kernel() {
    text="(kernel $1 (input a f32 (m n)) (input k i32 :range (0 100)) (output b f32 ${4:-(m n)})
        $3)"
    echo "$text" | tee "$1.ins" >> kernels.ins
    for values in $2; do
        echo "CALL($1,$values)" >> calls.h
    done
}

# With 3 rows some ranks are idle, and with 7 a halo of 4 spans several blocks.
for border in clamp wrap mirror reflect skip '(constant 0)' '(edge 0)'; do
    kernel "with_$(echo "$border" | tr -cd '[:lower:]')" '40,5,0 3,5,0' \
        "(= b (⊕ a [[1 2 3] [4 5 6] [7 8 9] [1 3 5] [2 4 6]] :border $border))"
done
kernel wide '7,3,4 7,3,30 0,3,1' '(= b (+ (shift a k 0 :border wrap) (shift a (- k) 0)))'
kernel heat '23,6,9 4,6,0' \
    '(iterate ((u a)) :times k (= (next u) (+ (⊕ u (box 3 3)) (shift a 1 0)))) (= b u)'
kernel drift '20,2,6' \
    '(iterate ((u a)) :times k :index t (= (next u) (shift u (clamp t 0 9) 0 :border wrap))) (= b u)'
kernel nested '9,2,4' \
    '(iterate ((u a)) :times k :index t
       (iterate ((v u)) :times t (= (next v) (+ (flip v :axis 0) (shift u 1 0))))
       (= (next u) v))
     (= b u)'
kernel guarded '9,2,0 9,2,1' \
    '(iterate ((u a)) :times 3 (= (next u) (flip u :axis 0))) (= b (if (> k 0) u a))'
kernel halved '21,4,0' '(= b (forall ((i (div m 2)) (j n)) (+ (at a (* 2 i) j) (at a (+ (* 2 i) 3) j))))' \
    '((div m 2) n)'
kernel total '70,9,0 2,9,0' '(= b (+ a (sum a) (maximum (i32 a))))'
kernel binned '70,9,0' '(= h (histogram (u8 a) 32)) (= b (forall ((i m) (j n)) (at h (u8 (at a i j)))))'
kernel summed '30,4,0 2,4,0' '(= b (+ (scan + a :axis 0) (scan + (i32 a) :axis 0)))'
kernel picked '11,3,0 2,3,0' '(= b (forall ((i m) (j n)) (at a (i32 (at a i j)) j)))'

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
    'picked.ins:2: a: gathered: b reads it at rows that the data picks.'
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

# The other ways of watching.
echo '((PL C) (Cluster MPI) Debug)' > debug.exps
"$DSLGEN" explain heat.ins debug.exps > /dev/null
"$DSLGEN" heat.ins mpi-c --dump synthetic > out
expect_text out '(%exchange '
"$DSLGEN" heat.ins mpi-c --trace plan-exchange 2> out > /dev/null
expect_text out plan-exchange

# The bytes

need_mpi || skip 'this test needs MPI'
"$DSLGEN" kernels.ins mpi-c -o kernels.c
mpicc -std=c99 -I. "$SRCDIR/tests/cluster-traffic/count.c" kernels.c -lm -o count
timeout 300 mpirun -n 5 ./count > counts || fail 'the kernels did not run, or miscounted'
[ "$(wc -l < counts)" -eq $((5 * $(wc -l < calls.h))) ] || fail 'some counts are missing'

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
