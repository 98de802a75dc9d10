#!/bin/sh
# (use graph): known values, and the answers that Graphalytics and SNAP publish.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0

specs=$SRCDIR/specs/graph
platforms=${DSLGEN_FULL:+c native}
[ -z "${DSLGEN_FULL:-}" ] || ! need_opencl || platforms="$platforms opencl"
for platform in reference $platforms; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/graph-cases.sexp" "$platform"
done
[ -n "$platforms" ] || "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/graph-cases.sexp" c 2
for platform in $platforms; do
    for name in pagerank triangles lcc cdlp; do
        "$DSLGEN" check "$specs/$name.ins" "$platform"
    done
done

# Rows that are not valid are refused.

cat > total.ins << 'END'
(use graph)
(input g (undirected-graph e) (n))
(output total i64)
(= total (sum ((v (nodes g)) (u (neighbours v))) (number-of u)))
END
refused() {
    expect_failure 1 "$3" "$DSLGEN" run total.ins c g.starts="$1" g.targets="$2"
}
refused '[0 2 1]' '[1]' 'starts must rise from 0'
refused '[0 1 1]' '[2]' 'targets must be its nodes'
refused '[0 1 1]' '[1]' 'each edge in the rows of both its ends'

# The rows of an oriented graph are searched as they are, with no second copy.

"$DSLGEN" "$specs/triangles.ins" c > triangles.c
expect_text triangles.c oriented_targets
! grep -q sorted_targets triangles.c || fail 'the oriented graph is sorted again'
expect_text triangles.c dslgen_count_shared

# Node k has an edge to each multiple of k + 1 up to 150, so rows have from 1 to 150 nodes, and end
# anywhere in a block. Two rows share the multiples of a least common multiple.

cat > multiples.ins << 'END'
(use graph)
(input g (graph e) (n))
(output shared i32 (n n))
(output divisors i32 (n))
(= shared (forall ((u (nodes g)) (v (nodes g))) (count (common-neighbours u v))))
(= divisors (forall ((v (nodes g))) (sum ((u (in-neighbours v))) (+ (number-of u) 1))))
END
awk 'BEGIN { for (k = 1; k <= 150; k++) for (m = k; m <= 150; m += k) print k, m }' > multiples.txt
"$DSLGEN" multiples.ins c > multiples.c
expect_text multiples.c dslgen_deal_edges
"$DSLGEN" run multiples.ins c g=multiples.txt shared=shared.csv divisors=divisors.csv
awk -F , '
    function gcd(a, b) { return b ? gcd(b, a % b) : a }
    FNR == 1 { next }
    NR == FNR { for (k = 1; k <= 150; k++) right += $(k + 1) == int(150 * gcd($1, k) / ($1 * k)); next }
    { total = 0; for (k = 1; k <= $1; k++) total += $1 % k ? 0 : k; right += $2 == total }
    END { exit right != 150 * 151 }' shared.csv divisors.csv ||
    fail 'the common multiples or the sums of divisors are wrong'

# answers SPEC TOLERANCE FILE ARGUMENT...: the result is as in FILE, which has lines of "ID VALUE".
answers() {
    spec=$1 tolerance=$2 expected=$3
    shift 3
    for engine in --reference ${DSLGEN_FULL:+native}; do
        "$DSLGEN" run "$specs/$spec.ins" "$engine" result=result.csv "$@"
        [ "$(head -n 1 result.csv)" = id,value ] || fail "$spec wrote no header"
        awk -F '[, ]' -v tolerance="$tolerance" '
            NR == FNR { wanted[$1] = $2; count++; next }
            FNR > 1 && $1 in wanted && $2 ~ /^[0-9]/ {
                right += ($2 - wanted[$1]) ^ 2 <= (tolerance * wanted[$1]) ^ 2
            }
            END { exit !(right == count && FNR == count + 1) }' "$expected" result.csv ||
            fail "$spec $* gave $(cat result.csv)"
    done
}

# Two triangles share the edge 20-30, and 50 has no way out. The ranks are after one step.
kite='g=[[10 20] [20 30] [30 10] [30 20] [20 40] [40 30] [40 50] [40 40]]'
printf '10 0.17\n20 0.27\n30 0.2033333333\n40 0.2033333333\n50 0.1533333333\n' > ranks
answers pagerank 1e-9 ranks "$kite" iterations=1 damping=0.5
printf '10 1\n20 0.3333333333\n30 0.3333333333\n40 0.3333333333\n50 0\n' > clustering
answers lcc 1e-9 clustering "$kite"
printf '10 20\n20 30\n30 20\n40 40\n50 40\n' > labels
answers cdlp 0 labels "$kite" iterations=1
[ "$("$DSLGEN" run "$specs/triangles.ins" --reference "$kite")" = triangles=2 ] ||
    fail 'the kite has two triangles'
[ "$("$DSLGEN" run "$specs/triangles.ins" debug "$kite")" = triangles=2 ] ||
    fail 'the kite has two triangles under Debug too'

[ -n "$data" ] || exit 0
from=$data/graphs/graphalytics
answers pagerank 1e-4 "$from/pr/dir-output" g="$from/pr/dir-input" iterations=14 damping=0.85
answers pagerank 1e-4 "$from/pr/undir-output" g="$from/pr/undir-input" iterations=26 damping=0.85
for way in dir undir; do
    answers cdlp 0 "$from/cdlp/$way-output" g="$from/cdlp/$way-input" iterations=5
    answers lcc 1e-5 "$from/lcc/$way-output" g="$from/lcc/$way-input"
    example=$from/example/example-${way}ected
    answers pagerank 1e-4 "$example-PR" g="$example.e" iterations=2 damping=0.85
    answers cdlp 0 "$example-CDLP" g="$example.e" iterations=2
    answers lcc 1e-5 "$example-LCC" g="$example-input"
done
[ "$("$DSLGEN" run "$specs/triangles.ins" threads g="$data/graphs/as20graph.txt")" = triangles=6584 ] ||
    fail 'as20graph has 6584 triangles'
