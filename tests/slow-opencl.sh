#!/bin/sh
# OpenCL agrees with the evaluator on PoCL, and has no races or overruns under Oclgrind. Short of a
# full run, it takes a sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_opencl || skip 'there is no OpenCL device'
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'
cd "$SRCDIR"

every=12 last=202
[ -z "${DSLGEN_FULL:-}" ] || every=1 last=260

for file in cases fine-points waist-cases; do
    "${DSLGEN%/*}/tests/tools/cases" tests/$file.sexp opencl $every
done

tests/sweep/run -b 'opencl:own opencl:own-oclgrind' tests/gpu-designs.ins
tests/sweep/run -b opencl:own tests/gpu-names.ins
tests/sweep/run -b strict-opencl:own tests/elementary/functions.ins
# shellcheck disable=SC2046 # One word for each spec.
tests/sweep/run -b opencl:own -t strict-opencl:own-oclgrind -n 3 $(sample_of 14 specs/*/*.ins)
tests/fuzz/run -q -b 'opencl:own strict-opencl:own tiny-opencl:own' 201 $last
