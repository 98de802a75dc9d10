#!/bin/sh
# Traversals of graphs: pinned values, Graphalytics' published ones, and their cost on long graphs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

export CFLAGS=-O1
specs=$SRCDIR/specs/graph
cases=${DSLGEN%/*}/tests/tools/cases

for platform in reference ${DSLGEN_FULL:+c avx2-threads openmp freestanding}; do
    "$cases" "$SRCDIR/tests/traversal-cases.sexp" "$platform"
    "$cases" "$SRCDIR/tests/depth-first-cases.sexp" "$platform"
done
if [ -n "${DSLGEN_FULL:-}" ] && need_opencl; then
    "$cases" "$SRCDIR/tests/traversal-cases.sexp" opencl
fi

cat > every.ins <<'END'
(use graph)
(input g (graph edges :weights f64) (n))
(record found (depth i64) (paths f64) (far f64) (rough f64) (least i32) (label i32) (post i32))
(output result found (n))
(= depth (breadth-first g 0))
(= paths (by-levels paths f64 ((v (nodes g))) depth
           (max 1 (sum ((u (up-neighbours v depth))) (at paths u)))))
(define (farther x e) (+ x (weight e)))
(= far (relax g min (forall ((v n)) (if (== v 0) 0 inf)) farther))
(define (same x e) x)
(define (rougher x e) (if (< x 1e6) (+ x (floor (weight e))) inf))
(= result (found depth paths far (relax g min far rougher :times 30) (components g)
                 (relax g max (forall ((v n)) (- n v)) same) (field (depth-first g) post)))
END
expect_failure 1 'depth-first is sequential, so it cannot run on a GPU' "$DSLGEN" every.ins cuda

# A GPU's rounds read the edges that enter a node, and not their reverses. The evaluator needs no GPU.
cat > tolls.ins <<'END'
(use graph)
(input g (undirected-graph e) (n))
(output paid f64)
(define (enter x e) (+ x (at [1 10 100] (number-of (head e)))))
(= paid (maximum (relax g min (forall ((v n)) (if (== v 0) 0 inf)) enter)))
END
"$DSLGEN" run tolls.ins opencl --reference g='[[1 2] [2 3]]' > paid
expect_text paid paid=110

"$DSLGEN" explain every.ins threads --all > report
for method in 'top-down or bottom-up' 'level by level' 'frontiers of the nodes that change' 'joining trees'; do
    expect_text report "$method"
done

# A hub, a tail, and a core that is searched bottom-up. `check` cuts the work finely, on up to four
# threads, and the sanitizer sees whether one of them writes what another reads.
awk 'BEGIN {
    for (k = 1; k < 150; k++) print 1, k + 1, k % 7 + 0.25
    for (k = 0; k < 2500; k++) print 100 + k * 7 % 211, 2 + k * k % 397, k * k % 397 % 11 + 0.125
    for (k = 400; k < 420; k++) print k - 2, k, 1
    print 0, 1, 1; print 500, 501, 1 }' > skewed.txt
CFLAGS='-O1 -fsanitize=thread' run_sanitized "$DSLGEN" check every.ins threads g=skewed.txt

# On a path, work that is in proportion to the nodes for each level would never end.
awk 'BEGIN { for (k = 1; k < 400000; k++) print k - 1, k, 0.5 }' > path.txt
"$DSLGEN" run every.ins threads g=path.txt result=path.csv
tail -n 1 path.csv > last
expect_text last 399999,399999,1,199999.5,199984.5,0,400000,0

# The shipped specs

# A search reads the rows where the handle has them: its only arrays are the source and its room.
"$DSLGEN" "$specs/bfs.ins" threads -o bfs.c
[ "$(sed -n '/^int bfs(.*,$/,/^}/p' bfs.c | sed -n '/handle->n != n/,$p' | grep -c dslgen_carve)" -eq 2 ] ||
    fail 'a search copies the graph'

# A square with a tail: half the paths between opposite corners pass each of the other two.
"$DSLGEN" run "$specs/betweenness.ins" --reference g=undirected:'[[1 2] [2 3] [3 4] [4 1] [4 9]]' result=square.csv
printf 'id,value\n1,2\n2,1\n3,2\n4,7\n9,0\n' | diff - square.csv

expect_failure 1 'no weight may be negative or NaN' \
    "$DSLGEN" run "$specs/sssp.ins" --reference g='[[1 2 1] [2 1 -1]]' source=1 result=bad.csv

[ -n "$data" ] || { echo 'skipped: the published results are not here' && exit; }
published=$data/graphs/graphalytics

# agrees SPEC GRAPH EXPECTED [ARGUMENT]
agrees() {
    for engine in --reference ${DSLGEN_FULL:+native}; do
        "$DSLGEN" run "$specs/$1.ins" "$engine" g="$2" ${4:+"$4"} result=got.csv
        awk -F '[ ,]' 'NR == FNR { want[$1] = $2; wanted++; next }
            FNR > 1 { got++; if (want[$1] == "Infinity" || $2 == "inf") wrong += want[$1] $2 != "Infinityinf"
                      else wrong += !($1 in want) || ($2 - want[$1]) ^ 2 > 1e-16 * $2 ^ 2 }
            END { exit wrong || got != wanted }' "$published/$3" got.csv || fail "$1 of $2 is not $3"
    done
}

for way in dir undir; do
    setting=
    [ $way = dir ] || setting=undirected:
    agrees bfs "$published/bfs/$way-input" bfs/$way-output source=1
    agrees sssp "$setting$published/sssp/$way-input.e" sssp/$way-output source=1
    agrees wcc "$published/wcc/$way-input" wcc/$way-output
    example=example/example-${way}ected
    source=$([ $way = dir ] && echo 1 || echo 2)
    agrees bfs "$setting$published/$example.e" $example-BFS source="$source"
    agrees sssp "$setting$published/$example.e" $example-SSSP source="$source"
    agrees wcc "$setting$published/$example.e" $example-WCC
done
