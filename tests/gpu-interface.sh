#!/bin/sh
# What callers of code for a GPU can count on. gpu/ holds the checks.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

gpu=$SRCDIR/tests/gpu
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'
unset DSLGEN_DEVICE NO_POOLS

# compile DIALECT ARGUMENT...: a generated file, which must be silent.
compile() {
    compiler=$CC
    [ "$1" = opencl ] || compiler="${CXX:-g++} -x c++ -I$SRCDIR/tests/cuda -fsanitize=alignment"
    shift
    # shellcheck disable=SC2086 # One word for each option.
    $compiler $warnings "$@"
}

# check CHECK [KERNEL...], with the program in $calls.
check() {
    $calls "$@" || fail "$calls $*"
}

# build_calls DIALECT: the checks, compiled against the generated header.
build_calls() {
    # shellcheck disable=SC2086
    $CC -O1 $warnings -I. -include "$1.h" -c "$gpu/kernels.c" "$gpu/calls.c" "$gpu/$1.c"
}

check_any_dialect() {
    check layouts stencil
    check bad-arguments march
    check failures march settle ragged
    check no-memory march ragged
    check too-large ragged
    check no-waits rowwise counted march
    check few-bytes settle ragged
    check scratch rowwise march
    check threads march
    check tall stencil
    check deep stencil
}

# The emulation of CUDA is slow over so many barriers.
check_many_trees() {
    check deep counted
    check many-rows rowwise
}

# The host's code has no function that is not used, and no line that is too long.
check_bare_files() {
    for part in 2 3 4 5; do
        awk -v RS= -v part=$part 'NR == part' "$gpu/bare.ins" > bare.ins
        "$DSLGEN" bare.ins "$1" > bare.c
        compile "$1" -c bare.c
        sed -n '/^.. ---- Support/,$p' bare.c > host.c
        sed -n 's/^static[^(=]* \**\([a-z0-9_]*\)(.*/\1/p' host.c | while read -r name; do
            [ "$(grep -cw "$name" bare.c)" -gt 1 ] || fail "$name is not used in: $(cat bare.ins)"
        done
        ! grep '^[^"].\{100\}' host.c || fail "long lines for $1"
    done
}

"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" c -o sobel.c
sed 's/^(kernel /&cpu-/' "$gpu/kernels.ins" > cpu.ins
"$DSLGEN" cpu.ins c -o cpu.c
$CC -c cpu.c sobel.c

# A program of files for several platforms, with the real types. It is both C and C++.
cat > together.c <<'END'
#include "sobel.h"
#ifdef WITH_CUDA
#include "first_cuda.h"
#include "second_cuda.h"
#include <cuda_runtime_api.h>
#endif
#ifdef WITH_OPENCL
#include "first_opencl.h"
#include "second_opencl.h"
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#endif

int main(void)
{
    const uint8_t a[9] = {0, 0, 0, 0, 0, 0, 1, 2, 1};
    uint8_t b[9] = {0};
    int32_t twice = 7;
    int error = 0, is_right = sobel(a, 3, b, 3, 3, 3, NULL) == DSLGEN_OK && b[4] == 6;
    static dslgen_options options;
    options.device_error = &error;
#ifdef WITH_CUDA
    const cudaStream_t stream = cudaStreamPerThread;
    is_right &= first_cuda(1, &twice, &options) == DSLGEN_NO_DEVICE && error > 0;
    is_right &= second_cuda_device(1, &twice, NULL, stream) == DSLGEN_NO_DEVICE;
    is_right &= twice == 7;
#endif
#ifdef WITH_OPENCL
    const cl_command_queue queue = NULL;
    const cl_mem memory = NULL;
    const dslgen_opencl_array array = {memory, 0};
    is_right &= first_opencl(2, &twice, &options) == DSLGEN_OK && twice == 4;
    is_right &= second_opencl(3, &twice, NULL) == DSLGEN_OK && twice == 6;
    is_right &= second_opencl_device(1, array, NULL, queue) == DSLGEN_NO_DEVICE;
#endif
    return !is_right;
}
END
echo '(input x i32) (output b i32) (= b (* 2 x))' > twice.ins
with='' objects=sobel.o libraries='-pthread -lm'

if need_tool "${CXX:-g++}" g++; then
    # The emulation catches what would go wrong on a GPU.
    "$emulated_nvcc" -O1 -Wall -Wextra -Werror "$gpu/faults.cu" -o faults
    ./faults none
    aborted=134 crashed=139
    # shellcheck disable=SC3045 # Every shell in use has it.
    ulimit -c 0
    expect_failure $aborted 'was given a host pointer' ./faults host-pointer
    expect_failure 1 'a wrong result' ./faults no-barrier
    expect_failure $aborted 'only some threads reached a barrier' ./faults divergent-barrier
    expect_failure $aborted 'not within device memory' ./faults long-copy
    expect_failure $aborted 'a write left its allocation' ./faults write-after
    expect_failure $aborted 'a write left its allocation' ./faults write-before
    expect_failure $aborted 'freed while work was queued' ./faults early-free
    expect_failure 1 'misaligned address' ./faults misaligned
    for fault in read-after read-before host-access; do
        expect_failure $crashed 'touched memory that is out of its reach' ./faults $fault
    done

    "$DSLGEN" "$gpu/kernels.ins" cuda -o cuda.cu
    compile cuda -O1 -c cuda.cu -o generated.o
    build_calls cuda
    "$emulated_nvcc" -O1 generated.o kernels.o calls.o cuda.o cpu.o -o cuda-calls
    calls=./cuda-calls
    check_any_dialect
    [ -z "${DSLGEN_FULL:-}" ] || check_many_trees
    check failures rowwise nested ragged_chain
    check no-memory nested ragged_chain
    check few-rooms chain ragged_chain
    check earlier-error
    expect_failure $aborted 'was given a host pointer' $calls host-pointers
    calls='env NO_POOLS=1 ./cuda-calls'
    check failures march ragged
    check earlier-error
    check_bare_files cuda
fi

if need_opencl; then
    "$DSLGEN" "$gpu/kernels.ins" opencl -o opencl.c
    compile opencl -O1 -c opencl.c -o generated.o
    build_calls opencl
    # A function of the driver that has no wrapper does not link.
    wraps=$(nm -u generated.o opencl.o | sed -n 's/.* \(cl[A-Z][A-Za-z]*\)$/-Wl,--wrap=\1/p')
    wraps="$wraps $(nm -u opencl.o | sed -n 's/.* __real_/-Wl,--wrap=/p')"
    # shellcheck disable=SC2086
    $CC generated.o kernels.o calls.o opencl.o cpu.o $wraps -lOpenCL -pthread -lm -o opencl-calls
    calls=./opencl-calls
    check_any_dialect
    check_many_trees
    for name in first-call built-once contexts sub-buffers outside-buffers one-buffer \
        out-of-order; do
        check $name
    done

    mkdir no-vendors
    calls="env OCL_ICD_VENDORS=$tmp/no-vendors OCL_ICD_FILENAMES= ./opencl-calls"
    check no-device stencil
    for number in 999 63 -1 0x first; do
        calls="env DSLGEN_DEVICE=$number ./opencl-calls"
        check no-device stencil
    done
    calls='env DSLGEN_DEVICE=0 ./opencl-calls'
    check results stencil

    # Oclgrind knows the rules of the API that PoCL lets pass.
    if need_tool oclgrind oclgrind; then
        calls="$oclgrind ./opencl-calls"
        check layouts stencil
        check one-buffer
        check sub-buffers
    fi
    check_bare_files opencl

    for name in first_opencl second_opencl; do
        "$DSLGEN" twice.ins opencl --name $name -o $name.c
        compile opencl -c $name.c
    done
    with=-DWITH_OPENCL objects="$objects first_opencl.o second_opencl.o"
    libraries="-lOpenCL $libraries"
fi

# The real runtime, which is shown no device.
linker=${CXX:-g++}
if need_tool nvcc nvidia-cuda-toolkit; then
    for name in first_cuda second_cuda; do
        "$DSLGEN" twice.ins cuda --name $name -o $name.cu
        nvcc -Werror all-warnings -c $name.cu
    done
    with="$with -DWITH_CUDA" objects="$objects first_cuda.o second_cuda.o"
    linker=nvcc libraries=$(echo "$libraries" | sed 's/-pthread/-lpthread/')
fi

if need_tool "$linker" g++; then
    cp together.c together.cc
    for source in together.c together.cc; do
        # shellcheck disable=SC2086
        if [ "$linker" = nvcc ]; then
            nvcc -Xcompiler -Wall,-Wextra,-Werror $with -c $source
        else
            $CC -Wall -Wextra -pedantic -Werror $with -c $source
        fi
        # shellcheck disable=SC2086
        $linker together.o $objects $libraries -o together
        CUDA_VISIBLE_DEVICES='' ./together || fail "$source"
    done
fi
