#!/bin/sh
# Random numbers have their published values, on every platform and in 32-bit lanes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0

for platform in reference c; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/random-cases.sexp" $platform
done

cat > noise.ins <<'END'
(input seed i64)
(input a u8 (m n))
(output u f32 (m n))
(output k i32 (m n))
(= u (random seed (m n)))
(= k (random-below seed (m n) a :stream 1))
END
"$DSLGEN" noise.ins avx2 -Woverflow > noise.c 2> warnings
[ ! -s warnings ] || fail "$(cat warnings)"
sed -n '/^static void noise_u_whole_avx2/,/^}/p' noise.c > vector.c
expect_text vector.c _mm256_add_epi32
! grep _epi64 vector.c || fail 'the rounds are in 64-bit lanes'

"$DSLGEN" run noise.ins --reference --kernel noise seed=3 a="[[$(seq -s ' ' 70)]]" u=u.csv k=k.csv
for platform in native ${DSLGEN_FULL:+sse2 avx2 opencl}; do
    "$DSLGEN" run noise.ins "$platform" seed=3 a="[[$(seq -s ' ' 70)]]" u=u2.csv k=k2.csv
    cmp u.csv u2.csv
    cmp k.csv k2.csv
done
