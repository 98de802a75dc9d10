#!/bin/sh
# OpenCL agrees with the evaluator on PoCL, and has no races or overruns under Oclgrind. Short of a
# full run, it takes a sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_opencl || skip 'there is no OpenCL device'
sweep=$SRCDIR/tests/sweep/run
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'

every=8 last=203
[ -z "${DSLGEN_FULL:-}" ] || every=1 last=260

for file in cases fine-points waist-cases; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/$file.sexp" opencl $every
done
"$sweep" -b opencl:own-oclgrind -t opencl:own -n 2 "$SRCDIR/tests/gpu-names.ins" "$SRCDIR/tests/gpu-designs.ins"
"$sweep" -b 'strict-opencl:own' "$SRCDIR/tests/elementary/functions.ins"
cd "$SRCDIR"
# shellcheck disable=SC2046 # One word for each spec.
"$sweep" -b opencl:own -t strict-opencl:own-oclgrind -n 2 $(sample_of 11 specs/*/*.ins)
"$SRCDIR/tests/fuzz/run" -q -b 'opencl:own strict-opencl:own tiny-opencl:own' 201 $last
