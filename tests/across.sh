#!/bin/sh
# Totals along rows and down columns get vectors, and keep the evaluator's bits.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
# shellcheck source=design/properties.sh
. "$SRCDIR/tests/design/properties.sh"
export DSLGEN_CACHE="$tmp/cache" DSLGEN_THREADS=3

spec=$SRCDIR/tests/across.ins
"$DSLGEN" "$spec" avx2 --name f > design.c
for stage in nearest closest place inner masked known_width; do
    routine ${stage}_whole_avx2 > vector.c
    expect_text vector.c _byte_pixels_256
    ! grep -E 'gather|_lanes\[' vector.c || fail "$stage goes lane by lane"
    ! grep -A2 'for (.* = 16 \* chunk' vector.c | grep ALIGNED || fail "$stage transposes for each column"
done
routine columns_whole_avx2 > vector.c
expect_text vector.c 'next += 32'
expect_text vector.c 'next += 8'
"$DSLGEN" "$spec" avx512 --name f > design.c
routine closest_whole_avx512 > vector.c
expect_text vector.c 'pair = 0'

# Rows shorter than a chunk, whole in a tile, and longer; slices with and without a whole block.
agrees() {
    for sizes in 150:5 64:16 150:37 97:128 70:150 20:40 0:9 70:0; do
        "$DSLGEN" check "$spec" "$1" "n=${sizes%:*}" "d=${sizes#*:}" > log || fail "$1 $sizes: $(cat log)"
    done
}

echo 'Mcore (Float Strict) (SIMD AVX2) (LoadLevel (SliceSize 65)) (Use twins)' > strict.exps
echo '(clause (twin-trips _))' > twins.pack
CFLAGS=-O0 agrees strict.exps
[ -n "${DSLGEN_FULL:-}" ] || exit 0
for platform in sse2 sse4 native neon; do
    CFLAGS=-O1 agrees $platform
done
