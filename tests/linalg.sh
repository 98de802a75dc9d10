#!/bin/sh
# (use linalg): known values, the designs that products get, and products of awkward sizes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

here=$SRCDIR/tests/linalg
product=$SRCDIR/specs/linalg/matrix-product.ins
export CFLAGS=-O1

platforms="reference c ${DSLGEN_FULL:+native}"
[ -z "${DSLGEN_FULL:-}" ] || ! need_opencl || platforms="$platforms opencl"
for platform in $platforms; do
    "${DSLGEN%/*}/tests/tools/cases" "$here/cases.sexp" "$platform"
done

# The manual's examples

manual=$SRCDIR/docs/linalg.md
for name in ridge degrees rod; do
    sed -n "/^; $name.ins/,/^\`\`\`/p" "$manual" | sed '$d' > $name.ins
done
# shellcheck disable=SC2016 # The backquotes are Markdown.
sed -n '/^```console/,/^```$/p' "$manual" | grep -v '^```' > transcript
sed -n 's/^\$ //p' transcript | sed '/^dslgen/s/$/ --reference/' > commands
PATH=${DSLGEN%/*}:$PATH sh -e commands > printed
grep -v '^\$ ' transcript | diff - printed

# Designs

echo '((SIMD AVX2) (Float Strict))' > strict.exps
for set in avx2:_mm256_fmadd_ps avx512:_mm512_fmadd_ps neon:vfmaq_f32 sse2:_mm_mul_ps; do
    "$DSLGEN" "$product" "${set%:*}" > design.c
    expect_text design.c "matrix_product_c_tiles_${set%:*}("
    expect_text design.c "${set#*:}"
done
"$DSLGEN" "$product" strict.exps > design.c
expect_text design.c matrix_product_c_tiles_avx2
! grep fmadd design.c || fail 'strict code fuses products'

"$DSLGEN" explain "$here/products.ins" avx2-threads | tr -s '\n ' '  ' > report
[ "$(grep -o 'Pass [0-9]' report | wc -l)" -eq "$(grep -o 'by tiles of registers' report | wc -l)" ] ||
    fail "a transpose, a producer or a consumer has a pass of its own: $(cat report)"

# simplified PLATFORM EXPRESSION [STATEMENTS]
simplified() {
    echo "(use linalg) (input a f32 (m k)) (input b f32 (k n)) (input v f32 (n)) (output y f32 (m))
          ${3:-} (= y $2)" > chain.ins
    "$DSLGEN" chain.ins "$1" --dump simplify > simplified
}
simplified c '(dot (dot a (dot (identity k) b)) v)'
expect_text simplified '(dot a (dot b v))'
simplified c '(dot a (dot b (power v)))' '(define (power x)
    (iterate ((u x)) :times 3 (= (next u) (dot (dot (transpose b) b) u))) u)'
expect_text simplified '(dot (dot b u) b)'
simplified strict.exps '(dot (dot a b) v)'
expect_text simplified '(dot (dot a b) v)'

# Errors

# wrong EXPRESSION MESSAGE
wrong() {
    expect_failure 1 "$2" simplified c "$1"
}
wrong '(dot a v)' 'dot needs the last extent of (m k) to equal the first of (n)'
wrong '(dot 2 v)' 'dot needs vectors or matrices'
wrong '(solve a v)' 'solve needs a square matrix, but this has the shape (m k)'
wrong '(dot (sparse a) v)' 'dot needs the last extent of (m k) to equal the first of (n)'
wrong '(dot (sparse a) (sparse b))' 'dot takes at most one sparse matrix'
wrong '(forall ((i m)) (determinant (fill (4 4) i)))' 'determinant cannot depend on the binders'
wrong '(sum (sparse a) :axis 1)' 'this is a sparse matrix; (dense X) gives all its elements'
for other in '(Float Strict)' Freestanding; do
    echo "((BLAS OpenBLAS) $other)" > both.exps
    expect_failure 1 contradicts "$DSLGEN" "$product" both.exps
done

# Sizes

# sizes PLATFORM FLAG...
sizes() {
    "$DSLGEN" "$here/products.ins" "$1" -o products.c
    shift
    # shellcheck disable=SC2086 # CC may hold arguments.
    $CC -O1 -Wall -Wextra -Werror -I"$SRCDIR/packs/image/tests" products.c "$here/sizes.c" \
        -o sizes -pthread -lm "$@"
    run_sanitized ./sizes || fail 'products of some sizes are wrong'
}

sizes native
"$DSLGEN" check "$here/sparse.ins" c

# Long sums with a vector are cut in two ways, each with terms left over.
cat > long.ins << 'END'
(use linalg) (input n i32) (output right i64 (2)) (output left i64 (2))
(= a (forall ((i 2) (k n)) (+ i k)))
(= right (dot a (forall ((k n)) (mod k 2))))
(= left (dot (fill (n) 1) (forall ((k n) (j 2)) (* j k))))
END
"$DSLGEN" run long.ins n=9001 right=right.csv left=left.csv
[ "$(cat right.csv left.csv | xargs)" = '20250000 20254500 0 40504500' ] || fail 'long sums'

if echo '#include <cblas.h>' | $CC -E - > /dev/null 2>&1 || need_tool cblas.h libopenblas-dev; then
    echo '(BLAS OpenBLAS)' > blas.exps
    "$DSLGEN" "$product" blas.exps > design.c
    expect_text design.c cblas_sgemm
    "$DSLGEN" check "$product" blas.exps
fi

if [ -n "${DSLGEN_FULL:-}" ]; then
    for platform in c sse2-threads avx2-threads native; do
        sizes $platform -fsanitize=address,undefined -fno-sanitize-recover=all
    done
    "$DSLGEN" check "$here/products.ins" strict.exps
fi
