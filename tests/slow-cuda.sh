#!/bin/sh
# The text for CUDA, executed on the CPU, agrees with the evaluator. Short of a full run, it takes a
# sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_tool g++ g++ || skip 'the emulator needs g++'
sweep=$SRCDIR/tests/sweep/run
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'

for file in cases fine-points waist-cases; do
    CC=$emulated_nvcc CFLAGS="-O0 $warnings" "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/$file.sexp" cuda
done

# Only `check` calls NAME_device, on arrays that are not aligned.
for name in gpu-designs gpu-names; do
    CC=$emulated_nvcc CFLAGS="-O1 $warnings" "$DSLGEN" check "$SRCDIR/tests/$name.ins" cuda --quick
done

cd "$SRCDIR"
# shellcheck disable=SC2046 # One word for each spec.
"$sweep" -b cuda:emulated -t 'tiny-strict-cuda:emulated tiny-cuda:emulated' -n 4 \
    $(sample_of 13 specs/*/*.ins tests/specs/*.ins)

last=205
[ -z "${DSLGEN_FULL:-}" ] || last=320
"$SRCDIR/tests/fuzz/run" -q -b 'tiny-strict-cuda:emulated cuda:emulated tiny-cuda:emulated' 201 $last
