#!/bin/sh
# Arrays of more than 2^31 elements on a GPU. Each dialect takes a minute over them, so this runs
# only where DSLGEN_FULL is set.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

[ -n "${DSLGEN_FULL:-}" ] || skip 'this is for scripts/test --full'

gpu=$SRCDIR/tests/gpu
has_run=

run_vast() {
    ./vast || { [ $? -ne 77 ] || skip 'this needs 9 GB of memory' && fail "on $1"; }
    has_run=yes
}

"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" c -o sobel.c
$CC -O2 -Wall -Wextra -Werror -I. -c "$gpu/vast.c"

if need_opencl; then
    "$DSLGEN" "$gpu/vast.ins" opencl -o kernels.c
    $CC -O2 -Wall -Wextra -Werror kernels.c vast.o -lOpenCL -pthread -lm -o vast
    run_vast opencl
fi

if need_tool "${CXX:-g++}" g++; then
    "$DSLGEN" "$gpu/vast.ins" cuda -o kernels.cu
    "$emulated_nvcc" -O2 -Wall -Wextra -Werror kernels.cu vast.o -o vast
    run_vast cuda
fi

[ -n "$has_run" ] || skip 'there is no device'
