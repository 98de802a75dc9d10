#!/bin/sh
# The shipped programs get the designs of the paper, and vectors as narrow as their ranges allow.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# shellcheck source=design/properties.sh
. "$SRCDIR/tests/design/properties.sh"

for name in sobel sobel-rgb sobel-paper sobel-paper-rgb; do
    for platform in c avx2-threads; do
        design $name $platform
        has_passes 1 || fail "$name on $platform: the two products do not share a pass"
        has_partitions 0 4 || fail "$name on $platform: not four edges and a centre"
        edges_store_zero || fail "$name on $platform: an edge is more than a store of 0"
        has_no_test b_centre || fail "$name on $platform: the centre holds a test"
    done
    strips_have_no_test b_centre_avx2 || fail "$name: the vectorised centre holds a test"
    centre_has_16_bit_lanes || fail "$name: the centre is not in 16-bit lanes"
    edges_share_one_job || fail "$name: the edges are not batched"
done

for name in average average-rgb; do
    design $name avx2-threads
    has_passes 1 || fail "$name has more than one pass"
    has_partitions 4 4 || fail "$name: not four corners, four edges and a centre"
    has_no_test b_centre || fail "$name: the centre holds a test"
    strips_have_no_test b_centre_avx2 || fail "$name: the vectorised centre holds a test"
    edges_share_one_job || fail "$name: the edges are not batched"
done

for name in unsharp unsharp-rgb; do
    design $name avx2
    has_passes 1 || fail "$name has more than one pass"
    centre_has_16_bit_lanes || fail "$name: the centre is not in 16-bit lanes"
done

design median avx2
expect_text design.c _mm256_min_epu8
! grep _epi64 design.c || fail 'the median of bytes uses 64-bit lanes'
[ "$(routine b_centre_avx2 | grep -oE '_mm256_m(in|ax)_epu8' | wc -l)" -le 100 ] ||
    fail 'the 3 x 3 median is not a selection network'
"$DSLGEN" "$SRCDIR/tests/specs/ranks-small.ins" c --dump factor > ranks.dump
! grep '(%reduce' ranks.dump || fail 'a small rank is found by counting'
"$DSLGEN" "$SRCDIR/tests/specs/ranks-wide.ins" avx2 --dump factor > ranks.dump
[ "$(grep -c '(%skeletal' ranks.dump)" -eq 4 ] || fail 'a wide rank of bytes has no sliding histograms'
echo '(input a u16 (m n)) (output b u16 (m n)) (= b (median a (disk 6)))' > counted.ins
"$DSLGEN" counted.ins avx2 --name f > design.c
routine b_centre_avx2 > vector.c
expect_text vector.c 'place < 16'
! grep -E '_epi(8|32|64)\(' vector.c | grep -v blendv || fail 'a rank is counted in the wrong lanes'

# Until stable, only boxes are computed again. The two stored stages before the first loop share a
# pass with the stage that they read.
"$DSLGEN" "$SRCDIR/tests/specs/until-stable.ins" avx2 --dump logical > stable.dump
[ "$(grep -c '(%revisit' stable.dump)" -eq 3 ] || fail 'an iteration sweeps what has not changed'
expect_text stable.dump '(%tuple passable region)'

# What a long reduction totals is computed where it is read.
echo '(input a u8 (m n)) (output b i64) (= b (count (> (* a a) (+ a 9))))' > total.ins
"$DSLGEN" total.ins avx2 --dump logical > total.dump
[ "$(grep -c '(%nest' total.dump)" -eq 2 ] || fail 'the operand of a reduction is stored whole'

design wallis c
takes_each_logarithm_once || fail 'wallis repeats its logarithms'

# A platform gets nothing that it did not ask for.
design sobel c
! grep -E 'pthread|immintrin' design.c || fail 'portable C has threads or intrinsics'
design sobel avx2
! grep pthread design.c || fail 'avx2 has threads'
design sobel threads
! grep immintrin design.c || fail 'threads has intrinsics'

# Up to 64 taps are unrolled.
"$DSLGEN" "$SRCDIR/tests/specs/template-9x9.ins" c --dump factor > 9x9.dump
expect_text 9x9.dump '(%reduce'
"$DSLGEN" "$SRCDIR/tests/specs/template-5x5.ins" c --dump factor > 5x5.dump
! grep '(%reduce' 5x5.dump || fail '25 taps are not unrolled'

# A chain of stencils is one pass over memory, in which every stage is vectorised and keeps a few
# rows. Its scratch memory grows with the width and the threads, but not with the height.
cat > chain.ins << 'SPEC'
(input a u8 (m n)) (output b u8 (m n))
(= one (⊕ a [[1 2 1] [2 4 2] [1 2 1]] :border mirror))
(= two (dilate one (box 3 3)))
(= b (div (⊕ two [[1] [1] [1]] :border (constant 0)) 48))
SPEC
"$DSLGEN" chain.ins avx2-threads -o chain.c
[ "$(grep -c '^    *dslgen_run_jobs(' chain.c)" -eq 1 ] || fail 'the chain takes several passes'
for stage in one two b; do
    expect_text chain.c "chain_${stage}_centre_avx2("
done
cat > scratch.c << 'C'
#include "chain.h"

static size_t bytes(ptrdiff_t m, ptrdiff_t n, int threads)
{
    return chain_scratch_size(m, n, &(dslgen_options){.threads = threads});
}

int main(void)
{
    const size_t usual = bytes(1000, 1000, 1);
    return usual != bytes(100000, 1000, 1) || usual > 80 * 1000 || bytes(1000, 1000, 4) < 3 * usual;
}
C
$CC scratch.c chain.c -pthread -lm -o scratch
./scratch || fail "the chain's scratch memory is not a few rows for each thread"

# Channels and parity use shuffles and ramps; no loop over lanes reads memory.
"$DSLGEN" "$SRCDIR/tests/specs/strides.ins" avx2 --name f > design.c
for output in grey swapped rgba complex half mosaic; do
    routine ${output}_whole_avx2 > vector.c
    grep -qE 'load_every|_woven|blendv|weave_|srli_epi16' vector.c || fail "$output is not vectorised"
    ! grep -E '_lanes[_0-9]*\[lane\] = .*\[' vector.c || fail "$output gathers lane by lane"
done

# A scan or recurrence is threaded along a free axis, and vectorised where its rows allow.
"$DSLGEN" "$SRCDIR/tests/specs/ordered.ins" avx2-threads --name f > design.c
for wanted in down_centre_avx2 down_job across_stage_job seam_centre_avx2; do
    expect_text design.c "f_$wanted("
done
! grep -E 'f_(table|dither)_centre_avx2' design.c || fail 'a value carried along a row is in vectors'
[ "$(grep -c 'while (dslgen_next_wave(' design.c)" -eq 3 ] || fail 'the three with no free axis are not wavefronts'

# A scan along the only long axis is threaded in two passes, and keeps only its blocks' totals.
"$DSLGEN" "$SRCDIR/tests/specs/long-scans.ins" avx2-threads > design.c
for scan in integers_total integers_composed floats_single floats_soft channels_stereo \
    channels_planar readers_drawdown readers_sizes readers_next_u; do
    for wanted in one_pass totals_job job; do
        expect_text design.c "${scan}_$wanted("
    done
done

# reduces_with WANTED EXPRESSION: on avx2-threads, the reduction has that kind of routine.
reduces_with() {
    echo "(input a f32 (m n)) (input v i16 (n)) (output b f64)
          (define (later x y) (if y y x)) (= b $2)" > reduction.ins
    "$DSLGEN" reduction.ins avx2-threads > reduction.c
    grep -q "reduction_b_stage.*_$1(" reduction.c || fail "$2 has no $1 routine"
}
for reduction in '(argmin a)' '(argmax v)' '(reduce bit-or 0 v)' '(reduce max 0 a)' \
    '(sum ((i m) (j n)) (at a i j) :where (> (at v j) 0))' '(count ((j 1 n)) (at v j))'; do
    reduces_with job "$reduction"
    reduces_with avx2 "$reduction"
done
for reduction in '(reduce later 0 a)' '(reduce later 0 v)' '(sum ((i m) (j i)) (at a i j))' \
    '(argmin ((i m) (j n)) (at a i j) :where (at v j))'; do
    reduces_with job "$reduction"
done

# gcc 12 can vectorise a look-up by a condition wrongly, so the C must choose between elements.
echo '(input a f32 (n)) (input t f32 (4)) (output b f32 (n)) (= b (at t (<= a 5)))' > look-up.ins
"$DSLGEN" look-up.ins c > look-up.c
expect_text look-up.c '? t[1] : t[0]'

# On AVX-512 the channels of a pixel share their loads, and a condition stays in a mask register.
"$DSLGEN" "$SRCDIR/tests/specs/strides.ins" avx512 --name f > design.c
routine grey_whole_avx512 > vector.c
[ "$(grep -c load_channel_512 vector.c)" -eq 3 ] || fail 'the channels do not share their loads'
echo '(input a u8 (n)) (output b u8 (n)) (= b (if (and (< 9 a) (not (== a 99))) a 7))' > band.ins
"$DSLGEN" band.ins avx512 > design.c
expect_text design.c _kand_mask64
! grep -E 'movm|movepi' design.c || fail 'a condition leaves the mask registers'

# Reads across rows are transposed in registers: into place for a copy, otherwise into a tile.
for set in avx2 avx512; do
    "$DSLGEN" "$SRCDIR/tests/specs/transposes.ins" $set > design.c
    ! grep '_lanes\[' design.c || fail "$set gathers a transposed array lane by lane"
    for wanted in '(bytes_row' '(clockwise_row' '(turned_row' '(other_tile' '(w_tile'; do
        grep -q "transpose_._byte_pixels_[0-9]*$wanted" design.c || fail "$set: no block for $wanted"
    done
done

# Small tables are in registers. Costly functions of a byte are tabulated: now if they can be, and
# otherwise by a stage.
"$DSLGEN" "$SRCDIR/tests/specs/look-ups.ins" avx512 > design.c
for wanted in 'given_b look_up_bytes_512' 'given_e look_up_split_512' 'given_g gather_wide_512' \
    'by_channel_b look_up_bytes_512' 'tabulated_logs look_up_split_512' \
    'tabulated_curved look_up_bytes_512' 'tabulated_bell look_up_split_512'; do
    sed -n "/^static void ${wanted% *}_[a-z]*_avx512(/,/^}/p" design.c > vector.c
    expect_text vector.c "${wanted#* }("
    ! grep -E '\[lane\]|dslgen_(log|pow|exp)' vector.c || fail "${wanted% *} is not just a look-up"
done
expect_text design.c 'static const float tabulated_logs_table[256]'
sed -n '/^static void weighted_b_centre_avx512(/,/^}/p' design.c > vector.c
[ "$(grep -c 'for (ptrdiff_t p' vector.c)" -eq 1 ] || fail 'two totals that share work have two loops'
! grep _pd vector.c || fail 'a sum of 49 terms is in f64'

# Coordinates and offsets stay in 32-bit lanes, and one gather fetches a pixel with its neighbour.
for set in avx2 avx512; do
    design affine-warp $set
    routine b_whole_$set > vector.c
    ! grep -E '_epi64|_pd|result_lanes' vector.c || fail "$set: a warp leaves 32-bit lanes"
    sed -n '/^ *if (/,/} else/p' vector.c > inside.c
    [ "$(grep -c 'gather_[0-9]*(' inside.c)" -eq 4 ] || fail "$set: neighbours are gathered apart"
    ! grep -E '_(min|max|cmp[a-z]*)_' inside.c || fail "$set: strips inside the array have a border"
    expect_text inside.c look_ahead_
done

# A resize divides once for each column, keeps one row between its passes, and permutes that.
echo '(input a u8 (m n)) (output b u8 (h w)) (= b (resize a (h w)))' > resize.ins
"$DSLGEN" resize.ins avx512 --name f > design.c
routine b_whole_avx512 > vector.c
expect_text vector.c 'gather_near_512('
! grep -E 'floor_divide|\[lane\]' vector.c || fail 'a resize finds its columns for each pixel'
expect_text design.c 'f_b_rows('

# Scans along rows are in vectors, and a summed-area table is one pass that stores nothing else.
for set in avx2 avx512; do
    "$DSLGEN" "$SRCDIR/tests/specs/row-scans.ins" $set > design.c
    for wanted in sums low_bytes capped greatest peak table squares saturated unsigned envelope; do
        expect_text design.c "_${wanted}_centre_$set("
    done
    ! grep -E '(table|squares|saturated|unsigned|highest|colours)_stage' design.c ||
        fail 'a scan is stored'
    "$DSLGEN" "$SRCDIR/specs/image/integral.ins" $set --name f > design.c
    routine b_centre_$set > vector.c
    expect_text vector.c running_sums_u8
done

# Bytes are counted by pairs, with no test of their range; other values go to several copies.
"$DSLGEN" "$SRCDIR/tests/specs/counts.ins" threads --name f > design.c
routine bytes_stage_by_pairs > pairs.c
expect_text pairs.c 'tally['
! grep 'if (' pairs.c || fail 'the range of a byte is tested'
expect_text design.c 'f_signed_stage_2_by_turns('
