#!/bin/sh
# A file with several instruction sets uses the best that the processor, the system and the width of
# the picture allow.
# shellcheck disable=SC2086 # Compilers and launchers are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

[ "$(uname -m)" = x86_64 ] || skip 'this test needs an x86-64 host'

# A set that this processor lacks would leave only the scalar loops to run.
if has_avx512; then native=AVX512; else native=AVX2; fi
"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" native > native.c
expect_text native.c "(SIMD $native)"

need_tool qemu-x86_64 qemu-user || skip 'there is no emulator'

# build FEATURES COMPILER...
build() {
    echo "$1" > sets.exps
    shift
    "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" sets.exps -o sobel.c
    "$@" -O1 -Wall -Wextra -Werror -finstrument-functions \
        -finstrument-functions-exclude-file-list=/include/ -c sobel.c
    "$@" -static -I. "$SRCDIR/tests/dispatch/chosen.c" sobel.o -lm -o chosen
    nm chosen | sed -n 's/ t sobel_b_centre/ centre/p' > routines
}

# expect_routine ROUTINE WIDTH [LAUNCHER]
expect_routine() {
    ${3:-} ./chosen "$2" > entered
    used=$(grep -Ff entered routines | cut -d ' ' -f 2)
    [ "$used" = "$1" ] || fail "$(cat sets.exps) uses $used, not $1, on $2 columns under '${3:-}'"
}

on() {
    echo "qemu-x86_64 -cpu $1,check=off"
}

build '(SIMD AVX2) (SIMD SSE2) (SIMD AVX512) (SIMD SSE4)' $CC
expect_routine centre_sse2 200 "$(on qemu64)"
expect_routine centre_sse4 200 "$(on Nehalem)"
expect_routine centre_avx2 200 "$(on Haswell)"
expect_routine centre_sse4 200 "$(on Haswell,-xsave)"
expect_routine centre_sse4 12 "$(on Haswell)"
expect_routine centre 5 "$(on Haswell)"
if has_avx512; then
    expect_routine centre_avx512 200
    expect_routine centre_avx2 20
fi
if need_bochs; then
    expect_routine centre_avx512 200 "$bochs"
    expect_routine centre_avx2 20 "$bochs"
fi

# The commands say when what they tried was only the fallback.
echo '(input a u8 (n)) (output b u8 (n)) (= b (+ a 1))' > next.ins
for command in check bench; do
    DSLGEN_LAUNCHER=$(on Nehalem) "$DSLGEN" $command next.ins avx2 a='[1 2]' 2> said
    expect_text said 'this processor lacks avx2'
done
DSLGEN_LAUNCHER=$(on Haswell) "$DSLGEN" check next.ins avx2 a='[1 2]' 2> said
[ ! -s said ] || fail "$(cat said)"

build '(SIMD AVX2) (SIMD SSE4)' $CC
expect_routine centre 200 "$(on qemu64)"

# One file for several architectures, and for any other.
both='(SIMD NEON) (SIMD AVX2)'
build "$both" $CC
expect_routine centre_avx2 200 "$(on Haswell)"
head -n 2 sobel.c | grep -qF "$both" || fail 'the file does not name its platform first'
(unset CC && "$DSLGEN" check "$SRCDIR/specs/image/sobel.ins" sets.exps a='[[1 2 3] [4 5 6] [7 8 9]]')
if need_tool aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu; then
    build "$both" aarch64-linux-gnu-gcc
    expect_routine centre_neon 200 qemu-aarch64
    echo "$both Freestanding" > bare.exps
    "$DSLGEN" "$SRCDIR/specs/image/sobel.ins" bare.exps -o bare.c
    aarch64-linux-gnu-gcc -mbig-endian -ffreestanding -Werror -fsyntax-only bare.c
fi
if need_tools_of "$(platform_file wasm)"; then
    clang --target=wasm32-wasi -Wall -Wextra -Werror -fsyntax-only sobel.c
fi
