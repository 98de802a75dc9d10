#!/bin/sh
# Loops get the designs that suit a GPU, in both dialects.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

designs=$SRCDIR/tests/gpu-designs.ins

# body NAME: of a function in design.c, without its signature or the quotes of OpenCL's lines.
body() {
    sed 's/^"\(.*\)\\n",$/\1/' design.c |
        awk -v start="(void|int) $1[(]" '$0 ~ start { head = 1 }
            head && /[)];$/ { head = 0 } inside && /^}/ { exit } inside; head && /^{/ { inside = 1; head = 0 }'
}

# kernels PREFIX: the names of those that start so, on one line.
kernels() {
    sed -n "s/.*\(__global__\|__kernel\) void $1_\([a-z_0-9]*\)(.*/\2/p" design.c | xargs
}

has_kernels() {
    [ "$(kernels "$1")" = "$2" ] || fail "$1 on $platform has the kernels $(kernels "$1"), not $2"
}

# holds FUNCTION PATTERN
holds() {
    body "$1" | grep -qE -e "$2" || fail "$1 on $platform lacks $2: $(body "$1" | head -n 30)"
}

lacks() {
    [ "$(body "$1")" ] || fail "there is no $1 on $platform"
    ! body "$1" | grep -E -e "$2" || fail "$1 on $platform has $2"
}

shared='__shared__|__local'
tests='\?|(min|max)_(index|i64)|floor_remainder'

for platform in cuda opencl; do
    # A small stencil reads global memory, four bytes at a time, and tests borders only at a border.
    "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" $platform > design.c
    has_kernels sobel b_tiles
    holds sobel_b_centre load_u8x4
    [ "$(body sobel_b_centre | grep -c store_u8x4)" -eq 4 ] || fail 'a patch is not 4 by 4'
    lacks sobel_b_centre "$tests"
    holds sobel_b_border "$tests"
    body sobel_b_tiles | grep -A 1 'if (!is_inside)' | grep -q sobel_b_border ||
        fail 'every block does the border'
    lacks sobel_b_tiles "$shared"

    for name in harris gauss5 open5 demosaic filter7; do
        "$DSLGEN" "$SRCDIR/bench/specs/$name.ins" $platform > design.c
        has_kernels $name b_tiles
        holds ${name}_b_tiles "$shared"
    done

    "$DSLGEN" "$designs" $platform > design.c
    has_kernels fused b_tiles
    holds fused_b_tiles "($shared) .*smooth\["
    holds fused_b_tiles wait_for_block
    lacks fused_device dslgen_take
    lacks fused_smooth_centre "$tests"
    holds many_taps_b_tiles "($shared) .*a_tile\["
    lacks many_taps_b_centre a_stride
    holds channels_b_centre 'store_f32x4'
    holds turned_b_tiles "($shared) .*a_tile\["
    has_kernels turned 'b_tiles c_tiles'
    has_kernels samples y_tiles

    # Totals stay on the device, and bytes are totalled four at a time.
    holds normalised_b_stage_centre load_u8x4
    holds normalised_b_stage_2_runs_tree 'level < 8'
    holds normalised_brightest_stage_2_tree 'level < 8'
    lacks normalised_device dslgen_fetch
    holds rows_totals_runs_tree 'level < 8'
    holds columns_totals_runs_centre load_u8x4
    holds scans_b_stage_scan 'level < 8'
    holds scans_b_scan segment
    holds long_scan_y_stage_scan 'level < 8'

    holds counts_h_stage_centre add_shared_i32
    holds counts_h_stage_bins add_global_i64
    lacks counts_h_stage_centre add_global
    holds any_bins_device 'any_bins_h_stage_bins'
    holds any_bins_device 'any_bins_h_stage_atomics'

    holds filtered_b_lines 'back3'
    lacks filtered_b_lines 'b_above'
    holds paths_b_wave 'tick - 2 \* i'
    [ "$(body spread_device | grep -c dslgen_fetch)" -eq 1 ] || fail 'more than the test comes back'

    # Strict floats keep their order, so they get no trees and no atomics.
    "$DSLGEN" "$designs" "$(platform_file strict-$platform)" > design.c
    lacks rows_totals_tiles wait_for_block
    has_kernels long_scan 'y_stage_lines y_stage_2_lines y_tiles'
    has_kernels any_bins 'h_stage_tiles h_stage_lines h_tiles'
    holds counts_h_stage_centre add_shared_i32
done

# The features of the design

platform=cuda
echo '(GPU CUDA) (Tile 16 256) (Pixels 8) (Rows 2)' > tuned.exps
"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" tuned.exps > design.c
expect_text design.c 'each tile of 16 by 256'
expect_text design.c '2 by 8 elements at a time'
echo '(GPU CUDA) (Fusion Off)' > apart.exps
"$DSLGEN" "$designs" apart.exps > design.c
has_kernels fused 'smooth_tiles b_stage_tiles b_tiles'

# A processor's features may stand beside a GPU, which then does all the work.
echo 'Mcore (SIMD AVX2) (GPU CUDA)' > both.exps
"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" both.exps > design.c
has_kernels sobel b_tiles
! grep -E 'pthread|_mm' design.c || fail 'the processor has work beside the GPU'

refuses() {
    echo "$1" > wrong.exps
    expect_failure 1 "$2" "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" wrong.exps
}
refuses '(GPU CUDA) (GPU OpenCL)' '(GPU OpenCL) contradicts (GPU CUDA)'
refuses '(GPU CUDA) Freestanding' 'Freestanding contradicts (GPU CUDA)'
refuses '(GPU Metal)' '(GPU CUDA) (GPU OpenCL)'
refuses '(GPU CUDA) (Pixels 3)' 'Pixels needs 1, 2, 4, 8 or 16'
refuses '(GPU CUDA) (Tile 0 8)' 'Tile needs a positive whole number'
expect_failure 1 'its own rsqrt' "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" cuda --name rsqrt

# A kernel may read any number of arrays, and a warp of singles needs no doubles.
{
    seq -f '(input a%g u8 (m n))' 210
    echo "(output b u8 (m n)) (= b (bit-xor $(seq -f 'a%g' 210 | xargs)))"
} > many.ins
"$DSLGEN" many.ins cuda > design.c
expect_text design.c 'is_aligned_to(a210, 4)'
"$DSLGEN" "$SRCDIR/bench/specs/affine-warp.ins" opencl > design.c
! grep '^".*double' design.c | grep -v dslgen_exact || fail 'a warp computes in doubles'

# The two dialects have one design.
for platform in cuda opencl; do
    "$DSLGEN" "$designs" $platform --dump specialise > $platform.dump
done
cmp cuda.dump opencl.dump
