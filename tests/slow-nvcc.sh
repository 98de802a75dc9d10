#!/bin/sh
# nvcc compiles and links the text for CUDA with no warnings and no spills, and fuses no floats.
# Short of a full run, it takes a sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_tool nvcc nvidia-cuda-nvcc || skip 'there is no nvcc'

# build SPEC PLATFORM NAME
build() {
    "$DSLGEN" "$1" "$(platform_file "$2")" -I "$SRCDIR/tests/packs" -o "$3.cu"
    nvcc -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90 -Werror all-warnings \
        -Xptxas -warn-spills,-warn-lmem-usage,-Werror -Xcompiler -Wall,-Wextra,-Werror \
        -c "$3.cu" -o "$3.o" > said 2>&1 || fail "nvcc refuses $1: $(cat said)"
    [ ! -s said ] || fail "nvcc is not silent about $1: $(cat said)"
}

build "$SRCDIR/tests/gpu-designs.ins" cuda designs
build "$SRCDIR/tests/gpu-names.ins" strict-cuda names
echo 'int main(void) { return 0; }' > main.c
nvcc main.c designs.o names.o -o linked
./linked

for spec in $(cd "$SRCDIR" && sample_of 37 specs/*/*.ins bench/specs/*.ins tests/specs/*.ins); do
    build "$SRCDIR/$spec" cuda sample
done

# ptxas may fuse a product only if it names no rounding. The same count shows that a plain one would.
unfixed_products() {
    nvcc -ptx "$1" -o - | grep -cE '^\s*(fma\.[a-z.]*|mul\.|div\.(approx|full)\.)f(32|64)' || true
}
"$DSLGEN" "$SRCDIR/tests/elementary/functions.ins" "$(platform_file strict-cuda)" -o floats.cu
[ "$(unfixed_products floats.cu)" -eq 0 ] || fail 'nvcc may fuse or approximate some floats'
sed 's/__[fd]mul_rn(x, y)/x * y/' floats.cu > plain.cu
[ "$(unfixed_products plain.cu)" -gt 0 ] || fail 'plain products are not noticed'

# With no GPU, the commands say so.
export CUDA_VISIBLE_DEVICES=
unset CC
echo '(input a u8 (n)) (output b u8 (n)) (= b (+ a 1))' > next.ins
expect_failure 1 'there is no GPU' "$DSLGEN" run next.ins cuda a='[1 2]' b=b.npy
expect_failure 1 'has no device' "$DSLGEN" check next.ins cuda
