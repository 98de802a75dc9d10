#!/bin/sh
# OpenCL agrees with the evaluator on PoCL, and has no races or overruns under Oclgrind. Short of a
# full run, it takes a sample of the specs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_opencl || skip 'there is no OpenCL device'
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'
cd "$SRCDIR"

every=11 last=102
[ -z "${DSLGEN_FULL:-}" ] || every=1 last=130

for file in cases fine-points waist-cases; do
    "${DSLGEN%/*}/tests/tools/cases" tests/$file.sexp opencl $every
done

tests/sweep/run -b 'opencl:own opencl:own-oclgrind' tests/gpu-designs.ins
tests/sweep/run -b opencl:own tests/gpu-names.ins tests/opencl/divergent.ins
[ -z "${DSLGEN_FULL:-}" ] || tests/sweep/run -b strict-opencl:own tests/elementary/functions.ins
# shellcheck disable=SC2046 # One word for each spec.
tests/sweep/run -b opencl:own -t strict-opencl:own-oclgrind -n 3 $(sample_of 29 $(swept_specs))
# shellcheck disable=SC2046 # One word for each seed.
"${DSLGEN%/*}/tests/fuzz/specs" $(seq 101 $last) > "$tmp/random.ins"
tests/sweep/run -b opencl:own -t 'strict-opencl:own tiny-opencl:own-oclgrind' -n 3 "$tmp/random.ins"

# Only `check` calls NAME_device, here on arrays that are not aligned.
"$DSLGEN" run specs/image/test-card.ins --reference m=37 n=141 b="$tmp/card.png" > /dev/null 2>&1
"$DSLGEN" check specs/image/unsharp.ins opencl a="$tmp/card.png"
