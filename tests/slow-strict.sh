#!/bin/sh
# (Float Strict) gives the evaluator's bits whatever the compiler and its options.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

builds=
for build in O0 plain fused clang-O0 clang clang-fused; do
    builds="$builds strict:$build strict-avx2-threads:$build"
done
builds="$builds strict-avx512-threads:fused strict-avx512-threads:clang-fused"
has_avx512 || builds="$builds strict-avx512-threads:Skylake"
builds="$builds strict-sse2:fused strict-x86-64:Nehalem strict-neon:own-fused strict-windows:own-fused
    strict-cortex-m:own-fused strict-openmp:own-fused strict-wasm:own-fused"
"$SRCDIR/tests/sweep/run" -b "$builds" -n 4 "$SRCDIR/tests/elementary/functions.ins" \
    "$SRCDIR/tests/specs/template-at-run-time.ins"
for name in rings ordered triangles long-scans long-reductions; do
    set -- "$@" "$SRCDIR/tests/specs/$name.ins"
done
"$SRCDIR/tests/sweep/run" -n 3 \
    -b 'strict:fused strict-avx2-threads:fused strict-avx2-threads:clang-fused' "$@"

# On Arm no pragma keeps clang from fusing.
if need_tool clang clang && need_tools_of neon; then
    for name in strict strict-neon; do
        CC='clang --target=aarch64-linux-gnu -static' CFLAGS='-O3 -ffp-contract=fast' \
            DSLGEN_LAUNCHER=qemu-aarch64 \
            "$DSLGEN" check "$SRCDIR/specs/image/harris.ins" "$(platform_file $name)"
    done
fi

"$DSLGEN" "$SRCDIR/specs/image/wallis.ins" "$SRCDIR/tests/platforms/strict.exps" -o strict.c

# The parts of -ffast-math change nothing. Linking with the whole would flush subnormals to zero.
cat > delicate.ins <<'END'
(input x f32 (n)) (output y f32 (n)) (output k u8 (n)) (output q f32 (n))
(= y (exp x)) (= k (u8 x)) (= q (max (/ x 3) (sqrt x)))
END
for compiler in "$CC" clang; do
    need_tool "${compiler%% *}" clang || continue
    CC=$compiler CFLAGS='-O2 -fassociative-math -freciprocal-math -ffinite-math-only
        -fno-signed-zeros -fno-trapping-math' \
        "$DSLGEN" check --quick delicate.ins "$(platform_file strict-avx2-threads)"
done

# exp needs each sum rounded, on any platform.
echo '(input x f32) (output y f32) (= y (exp x))' > e.ins
for flag in -ffast-math -mfpmath=387; do
    [ $flag = -ffast-math ] || [ "$(uname -m)" = x86_64 ] || continue
    CC=gcc CFLAGS="-O2 $flag" "$DSLGEN" run e.ins c x=1 > said
    expect_text said y=2.71828
    expect_failure 1 'Strict floats cannot' gcc $flag -c strict.c
done

# The sign of a zero counts too.
cat > zeros.ins <<'END'
(input x f32 (n)) (input k i32 (n)) (output u f32 (n)) (output v f64 (n)) (output w f32 (n))
(= u (- 0.0 (abs x))) (= v (- (f64 0) k)) (= w (+ (* -1 (f32 k)) 0.0))
END
"$DSLGEN" check zeros.ins "$SRCDIR/tests/platforms/strict.exps" x='[0 1]' k='[0 1]'
