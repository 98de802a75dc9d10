#!/bin/sh
# The text for CUDA, executed on the CPU, agrees with the evaluator. Short of a full run, it takes a
# sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_tool g++ g++ || skip 'the emulator needs g++'
export CC="$emulated_nvcc" CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'
cd "$SRCDIR"

for file in cases fine-points waist-cases; do
    "${DSLGEN%/*}/tests/tools/cases" tests/$file.sexp cuda
done

# shellcheck disable=SC2046 # One word for each spec.
for spec in tests/gpu-designs.ins tests/gpu-names.ins \
    $(sample_of 13 $(swept_specs)) $(sample_of 19 tests/specs/*.ins); do
    CFLAGS="$CFLAGS -O1" "$DSLGEN" check "$spec" cuda -I tests/packs --quick
done

last=204
if [ -n "${DSLGEN_FULL:-}" ]; then
    last=320
    # shellcheck disable=SC2046 # One word for each spec.
    CC=cc tests/sweep/run -b 'cuda:emulated tiny-strict-cuda:emulated' $(swept_specs)
fi
tests/fuzz/run -q -b 'tiny-strict-cuda:emulated cuda:emulated tiny-cuda:emulated' 201 $last
