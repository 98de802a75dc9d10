#!/bin/sh
# Records and (use query): known values, TPC-H's answers, and fields that are never read.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0

cases=${DSLGEN%/*}/tests/tools/cases
for file in "$SRCDIR/tests/record-cases.sexp" "$SRCDIR/tests/query-cases.sexp"; do
    "$cases" "$file" reference
    if [ -n "${DSLGEN_FULL:-}" ]; then
        "$cases" "$file" c
        "$cases" "$file" native
    else
        "$cases" "$file" c 3
    fi
done
"$DSLGEN" test query > out || fail "$(cat out)"

# A record comes from an included file. A field that gives only its size, or that only a debugger
# would see, is not read, and may be NULL.

echo '(record point (x i32) (label u8 (4)) (y f32) (z f32))' > types.ins
cat > heights.ins << 'END'
(include "types.ins")
(input p point (n))
(output high f32 (?))
(= tall (filter (> p.x (- (size p.z 0))) p))
(= unused (+ p.z 1))
(= high tall.y)
END
cat > main.c << 'END'
#include "heights.h"

int main(void)
{
    const int32_t x[] = {1, -9, 2};
    const float y[] = {0.5f, 1.5f, 2.5f};
    float high[3];
    ptrdiff_t count = 0;
    if (heights(x, NULL, NULL, NULL, high, 3, &count, 3, NULL) != DSLGEN_NULL_POINTER)
        return 1;
    if (heights(x, NULL, y, NULL, high, 3, &count, 3, NULL) != DSLGEN_OK)
        return 2;
    return count == 2 && high[0] == 0.5f && high[1] == 2.5f ? 0 : 3;
}
END
for platform in c debug; do
    "$DSLGEN" heights.ins $platform -o heights.c
    # shellcheck disable=SC2086 # CC may hold arguments.
    $CC -Wall -Wextra -Werror main.c heights.c -o heights -lm
    ./heights || fail "heights gave $? on $platform"
done
[ "$(grep -c 'never read' heights.h)" = 2 ] || fail "$(cat heights.h)"

# The declared digits show that TPC-H's products fit, so they are not checked; wider ones are.

"$DSLGEN" "$SRCDIR/specs/query/tpch-q1.ins" --dump check > checked
! grep -q decimal:times checked || fail 'a product that provably fits is checked'
cp "$SRCDIR/specs/query/tpch-q1.ins" .
mkdir schemas
sed 's/(decimal 3 2)/(decimal 15 2)/g' "$SRCDIR/specs/query/schemas/tpch.ins" > schemas/tpch.ins
"$DSLGEN" tpch-q1.ins --dump check > checked
expect_text checked decimal:times

# The work of finding a key's range does not grow with all that came before it.

cat > regroup.ins << 'END'
(use query)
(record row (a i32) (b (decimal 3 1)) (c date))
(input t row (n))
(output r (decimal 9 3) (?))
(= r (field (from t
              (group-by (b c) (rows (count (<= a 2.5))))
              (group-by (rows) (m (decimal 9 3 (mean rows))) (k (count)))
              (group-by (k m) (s (sum (* m k))))
              (join t (== k b))
              (order-by s :down))
            s))
END
"$DSLGEN" run regroup.ins --reference t.a='[1 2 3 1 0]' t.b='[1 1 2 3 2]' \
    t.c='[2000-01-01 2000-01-01 2000-01-01 2000-01-01 2000-01-01]' r=csv:/dev/stdout > out
[ "$(tail -n 4 out | xargs)" = '2.000 2.000 2.000 2.000' ] || fail "$(cat out)"

# A misused column is reported where it is used, and not where it was declared.

printf '(use query) (record row (a date)) (input t row (n)) (output r row (?))\n%s\n' \
    '(= r (from t (where (not a))))' > misused.ins
! "$DSLGEN" misused.ins 2> out || fail 'not takes a date'
expect_text out misused.ins:2:

[ -n "$data" ] || exit 0
tables=$data/tables/tpch-sf0.01

# answer SPEC NUMBER PLATFORM TABLE...
answer() {
    spec=$1 number=$2 platform=$3
    shift 3
    "$DSLGEN" run "$spec" "$platform" lineitem="$tables/lineitem.tbl.gz" "$@" result=result.csv
    tr , '|' < result.csv | diff - "$tables/q0$number.csv" || fail "$spec is wrong on $platform"
}

for platform in c ${DSLGEN_FULL:+native --reference}; do
    answer "$SRCDIR/specs/query/tpch-q1.ins" 1 "$platform"
    answer "$SRCDIR/specs/query/tpch-q6.ins" 6 "$platform"
    answer "$SRCDIR/specs/query/tpch-q3.ins" 3 "$platform" \
        orders="$tables/orders.tbl.gz" customer="$tables/customer.tbl.gz"
done
[ -z "${DSLGEN_FULL:-}" ] || answer tpch-q1.ins 1 native
