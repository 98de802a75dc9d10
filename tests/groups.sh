#!/bin/sh
# Scatters and group-by give known values, and loops over the same rows become one.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0

tests=$SRCDIR/tests/groups
cases=${DSLGEN%/*}/tests/tools/cases
"$cases" "$tests/cases.sexp" reference
"$cases" "$tests/cases.sexp" c 3

# readers SPEC PLATFORM INPUTS [OPTION...]: how many loops read an input whose name matches. No
# stage may have n rows.
readers() {
    spec=$1 platform=$2 inputs=$3
    shift 3
    "$DSLGEN" explain "$spec" "$platform" "$@" -o graph.json
    ! grep -o '"name":"[^"]*","type":"[^"]*","shape":\["n"[^}]*}' graph.json | grep -v '"input"' >&2 ||
        fail "$spec stores a column on $platform"
    grep -oE "\"to\":[0-9]+,\"values\":\[\"($inputs)\"" graph.json | cut -d, -f1 | sort -u | wc -l
}

for platform in c avx2-threads; do
    for query in q1 q6; do
        [ "$(readers "$SRCDIR/specs/query/tpch-$query.ins" $platform 'lineitem[^"]*')" -eq 1 ] ||
            fail "TPC-H $query is not one loop on $platform"
    done
done

# Beside floats, each total has a loop of its own for the last few rows.
for wanted in integers:1 floats:3 mean-where:3 filtered:1 scatters:1 in-turn:2; do
    [ "$(readers "$tests/kernels.ins" avx2-threads 'a|b|w|x' --kernel "${wanted%:*}")" -eq "${wanted#*:}" ] ||
        fail "the number of loops is not as in $wanted"
done
[ "$(readers "$SRCDIR/specs/query/tpch-q1.ins" opencl 'lineitem[^"]*')" -eq 1 ] ||
    fail 'TPC-H q1 is not one kernel'

# Only the marks are cleared beforehand, so that Q1 can have a run for each of many threads.
"$DSLGEN" explain "$SRCDIR/specs/query/tpch-q1.ins" threads n=6000000 > report
expect_text report '(16 65537)'
"$DSLGEN" "$SRCDIR/specs/query/tpch-q1.ins" threads > q1.c
expect_text q1.c 'dslgen_fill_i64(copies'
! grep 'copies[_0-9]*\[.*\] = 0;' q1.c || fail 'Q1 clears all its bins'

"$DSLGEN" "$tests/kernels.ins" avx2 > kernels.c
expect_text kernels.c 'Each run is totalled in 16 lanes'
sed -n '/^static void rows_points_copies_scatter_avx2/,/^}/p' kernels.c > rows.c
expect_text rows.c _mm256_add_pd

# A key that breaks its promise may spoil the totals, but stays inside the bins.
echo '(input k i64 (n 2) :range (0 9)) (output s i64) (= s (sum (group-reduce + 0 k 1)))' > promise.ins
"$DSLGEN" promise.ins c -o promise.c
cat > main.c << 'END'
#include "promise.h"

int main(void)
{
    const int64_t k[] = {1, 2, 10, 0, -1, 0, INT64_MAX, 3, INT64_MIN, -7, 9, 1000};
    int64_t s = 0;
    return promise(k, &s, 6, NULL) != DSLGEN_OK || s < 1 || s > 6;
}
END
# shellcheck disable=SC2086 # CC may hold arguments.
$CC -fsanitize=address,undefined -fno-sanitize-recover=all main.c promise.c -o promise -lm
run_sanitized ./promise || fail 'a broken promise'

# long PLATFORM ROWS
long() {
    DSLGEN_THREADS=3 "$DSLGEN" run "$tests/long.ins" "$1" n="$2" > differences
    [ "$(grep -c '=0$' differences)" -eq 4 ] || fail "$2 rows on $1: $(cat differences)"
}

long native 600001
[ -n "${DSLGEN_FULL:-}" ] || exit 0

long native 4200001
for platform in c native; do
    "$cases" "$tests/cases.sexp" $platform
done
for platform in threads sse2 avx2-threads native; do
    "$DSLGEN" check "$tests/kernels.ins" $platform
done
