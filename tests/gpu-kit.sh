#!/bin/sh
# The kit of bench/gpu works away from the tree, on the CUDA emulator and on PoCL, and fails when it
# should.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_tool g++ g++ || skip 'the emulator needs g++'
prepare=$SRCDIR/bench/gpu/prepare
python=${DSLGEN%/*}/python/bin/python
kit="$tmp/moved kit"

# run_kit STATUS ARGUMENT...: leaves what it says in the file out.
run_kit() {
    wanted=$1 status=0
    shift
    env -i PATH="$PATH" CC="$CC" NVCC="$nvcc" NVCCFLAGS="$nvcc_flags" PYTHON="$python" \
        PYTHONPATH="$mocks" POCL_CACHE_DIR="$POCL_CACHE_DIR" CUDA_VISIBLE_DEVICES= \
        DSLGEN_DEVICE="$device" "$kit/run" -s 261x67 -m 0 -t 0 "$@" > out 2>&1 || status=$?
    [ $status -eq "$wanted" ] || fail "run $* exited with $status, not $wanted: $(cat out)"
}

expect_line() {
    grep -Eqx -e "$1" out || fail "expected a line like '$1' in: $(cat out)"
}

# edit FILE SCRIPT
edit() {
    sed "$2" "$1" > edited
    ! cmp -s edited "$1" || fail "$2 does not change $1"
    mv edited "$1"
}

# Preparing. (Pixels 4) is the default's code, so it is left out.

"$prepare" -t '(Pixels 4)' -t '(Rows 1)' made "$SRCDIR/bench/specs/average3.ins" > /dev/null
[ "$(cd made/workloads/average3/cuda && echo ./*.cu)" = './design_0.cu ./design_1.cu' ] ||
    fail 'there should be two designs'
expect_failure 1 'exists already' "$prepare" made
echo '(output b u8) (= b nothing)' > bad.ins
expect_failure 1 'could not be generated' "$prepare" unmade bad.ins > /dev/null
[ "$(echo unmade*)" = 'unmade*' ] || fail 'a part of a kit was left'
mv made "$kit"
for place in "$SRCDIR" "${DSLGEN%/*}" "$tmp"; do
    ! grep -rlF "$place" "$kit" || fail "the kit names $place"
done

# The tools are outside the tree too, and CuPy is numpy and scipy.

cp -R "$SRCDIR/tests/cuda" emulator
nvcc=$tmp/emulator/nvcc nvcc_flags=-O0 mocks=$tmp/mocks device=
mkdir -p mocks/cupyx
: > mocks/cupyx/__init__.py
cat > mocks/cupyx/scipy.py <<'END'
import sys
from scipy import ndimage
sys.modules["cupyx.scipy.ndimage"] = ndimage
END
cat > mocks/cupy.py <<'END'
from types import SimpleNamespace
from numpy import asarray, log1p, minimum, ones, sqrt, square, subtract
asnumpy = asarray
cuda = SimpleNamespace(get_current_stream=lambda: SimpleNamespace(synchronize=lambda: None))
END
ratio=-
if need_tool "$python" 'that scripts/setup --linters makes'; then ratio='[0-9.]+x'; fi

# Running

numbers='( +[0-9.]+){3}( +[0-9]+%){2}'
run_kit 0
expect_line 'ok: cuda: specs-average3: [1-9][0-9]+ calls, 0 refused'
expect_line "average3 +default$numbers +$ratio +n/a"
expect_line "  best +(default|\(Rows 1\))$numbers +$ratio +n/a"
expect_line 'skipped: opencl: .*|ok: opencl: .*'
run_kit 2 -s 0x0
if need_opencl; then
    run_kit 0 opencl
    expect_line 'Device: .*, OpenCL .*, driver .*'
    expect_line 'ok: opencl: specs-average3: [1-9][0-9]+ calls, 0 refused'
    expect_line "average3 +default$numbers +- +n/a"
    device=99
    run_kit 1 opencl
    expect_line 'FAIL: opencl: no device'
    device=
fi

if need_tool nvcc 'that scripts/setup --targets installs'; then
    (
        nvcc=nvcc nvcc_flags='-O2 -arch=native'
        run_kit 1 cuda
        expect_line 'Built 2 of 2 programs'
        expect_line 'FAIL: cuda: no device'
    )
fi

# A check with a wrong kernel, and a tuning that does nothing after a default that was right.

edit "$kit/checks/specs-average3/cuda/kernel.cu" 's/(int)threadIdx.x/(int)threadIdx.x | 1/'
edit "$kit/workloads/average3/cuda/design_1.cu" 's/if (m > 0 && n > 0)/if (m < 0)/'
mocks=$tmp/none
run_kit 1 cuda
expect_line "FAIL: cuda: specs-average3 does not give the evaluator's results"
expect_line ' *so the design \(Rows 1\) is wrong, and is not timed'
expect_line "  best +default$numbers +- +n/a"
expect_line 'skipped: CuPy: .*'
expect_line '== 2 failed'

# How far a rounded result may stray.

cat > stray.c <<'END'
#include "picture.h"
#include <math.h>

static bool may_stray(const picture_type *type, int count, float by, picture_agreement agreement)
{
    const picture_shape shape = {type, 10, 100};
    const picture wanted = picture_new(shape), found = picture_new(shape);
    for (int at = 0; at < 1000; at++) {
        const float value = at < count ? 128 + by : 128;
        if (type == &picture_f32)
            ((float *)wanted.data)[at] = 128, ((float *)found.data)[at] = value;
        else
            ((char *)wanted.data)[at] = (char)128, ((unsigned char *)found.data)[at] = value;
    }
    return picture_agrees(&found, &wanted, agreement);
}

int main(void)
{
    const picture_agreement rounded = PICTURE_ROUNDED;
    return !may_stray(&picture_u8, 10, 1, rounded) || may_stray(&picture_u8, 20, 1, rounded) ||
           may_stray(&picture_u8, 1, 2, rounded) || may_stray(&picture_u8, 1, 1, PICTURE_EXACT) ||
           !may_stray(&picture_f32, 1000, 4e-4f, rounded) ||
           may_stray(&picture_f32, 1, 6e-4f, rounded) || may_stray(&picture_f32, 1, NAN, rounded) ||
           may_stray(&picture_f32, 1, 2e-5f, PICTURE_EXACT);
}
END
$CC -I"$kit/harness" stray.c "$kit/harness/picture.c" -lm -o stray
./stray 2> out || fail "a tolerance is wrong: $(cat out)"

# The table, from times that are made up.

printf '%s\n' 'blur stencil' 'other other' > list
printf 'blur\t%s\t16000000\t%s\n' copy 7e-6 'long copy' 5.55e-6 default 10.01e-6 '(Rows 1)' 9.9e-6 \
    '(Rows 2)' 12e-6 CuPy 40e-6 > made-up
awk -v size=3840x2160 -v megabytes=512 -f "$kit/harness/report.awk" list made-up > out
expect_line 'blur +default +10.0 +1598.4 +2285.7 +69% +55% +4.0x +missed'
expect_line '  best +\(Rows 1\) +9.9 +1616.2 +2285.7 +70% +56% +4.0x +met'
expect_line 'other +default +failed'

# Each of CuPy's equivalents gives what the evaluator makes of the workload.

[ "$ratio" != - ] || exit 0
export PYTHONPATH="$tmp/mocks" PYTHONDONTWRITEBYTECODE=1
names=$(cd "$kit/harness" && "$python" -c "
import cupy_peer, numpy
noise = numpy.random.default_rng(0).integers(0, 256, (36, 40))
picture = (noise >> numpy.arange(40) // 5) + numpy.arange(36)[:, None] & 255
for name, type in ('u8', 'u1'), ('f32', 'f4'):
    numpy.save('$tmp/' + name, picture.astype(type))
print(*cupy_peer.EQUIVALENTS)")
for name in $names; do
    grep "/$name\.ins " "$SRCDIR/bench/gpu/workloads" > row || fail "$name is no workload"
    read -r spec _ a _ _ scalars < row
    mkdir -p "peer/$name"
    cp "${a%%:*}.npy" "peer/$name/a.npy"
    # shellcheck disable=SC2086 # One word for each scalar.
    "$DSLGEN" run "$SRCDIR/bench/$spec" --reference \
        a="peer/$name/a.npy" b="peer/$name/b.npy" $scalars
done
"$python" "$kit/harness/cupy_peer.py" 0 0 peer/* > out
for name in $names; do expect_line "$name.CuPy.[0-9]+.[0-9.e+-]+"; done
cp peer/median5/b.npy peer/median3/
cp peer/gaussian-f32/b.npy peer/binomial3-f32/
expect_failure 1 "CuPy's median3 gives another result" \
    "$python" "$kit/harness/cupy_peer.py" 0 0 peer/median3 peer/binomial3-f32
expect_text stderr "CuPy's binomial3-f32 gives another result"
