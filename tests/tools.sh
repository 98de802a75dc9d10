# shellcheck shell=sh
# Platforms and their tools, for any script that has set DSLGEN and SRCDIR.

# The user's own cache is left alone, and a compiler that a test supplies is always called.
export DSLGEN_CACHE=off

# Making a prefix takes wine several seconds, so the tests keep one.
: "${WINEPREFIX:=$(cd "$(dirname "$DSLGEN")" && pwd)/wine}"
export WINEPREFIX

# Each target that the host's compiler does not cover with the platform avx2-threads, as
# PLATFORM:BUILD for tests/sweep/run.
# shellcheck disable=SC2034 # The tests use it.
other_targets='sse2:qemu64 neon-threads:own windows:own cortex-m:own sse4-threads:Nehalem wasm:own
    openmp:own x86-64:plain'

# Where the processor lacks AVX-512, Bochs runs it, and it is sampled like those.
has_avx512() {
    grep -qsw avx512vl /proc/cpuinfo
}
has_avx512 || other_targets="$other_targets avx512-threads:Skylake"
# shellcheck disable=SC2034 # The tests use it.
bochs=$SRCDIR/tests/bochs/run

# With no GPU, CUDA runs on the CPU, and OpenCL on PoCL or under Oclgrind. PoCL takes a second to
# compile a kernel, so the tests keep what it has compiled.
# shellcheck disable=SC2034 # The tests use them.
emulated_nvcc=$SRCDIR/tests/cuda/nvcc emulated_mpi_nvcc=$SRCDIR/tests/cuda/mpi-nvcc \
    oclgrind=$SRCDIR/tests/opencl/oclgrind
: "${POCL_CACHE_DIR:=$(cd "$(dirname "$DSLGEN")" && pwd)/pocl}"
export POCL_CACHE_DIR

# Ranks stay on this machine, talk through shared memory, and yield when they outnumber the cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated OMPI_MCA_mpi_yield_when_idle=1

# Where scripts/setup puts nvcc if the machine has none.
PATH=$PATH:$SRCDIR/build/cuda/bin

# platform_file NAME: what to give dslgen for a platform that is shipped, or in tests/platforms/ or
# examples/.
platform_file() {
    for file in "$SRCDIR/tests/platforms/$1.exps" "$SRCDIR/examples/$1/$1.exps"; do
        [ ! -f "$file" ] || { echo "$file" && return; }
    done
    echo "$1"
}

# The shipped specs that are swept. Those that train a model or solve a system would take the evaluator
# too long, and a simulation given a random number of steps may run for minutes. A query needs tables
# whose keys match, and a graph needs rows that hold its edges. `dslgen check` and each domain's own
# tests try those.
swept_specs() {
    printf '%s\n' specs/*/*.ins | grep -vE '^specs/(ml|query|graph|mesh)/'
}

# sample_of N WORD...: every Nth, or in a full run all of them.
sample_of() {
    one_in=$1
    shift
    [ -z "${DSLGEN_FULL:-}" ] || one_in=1
    printf '%s\n' "$@" | awk -v one_in="$one_in" 'NR % one_in == 0'
}

# need_tool COMMAND PACKAGE: whether the command exists. If not, this says that something is
# skipped, or ends the test where DSLGEN_REQUIRE_TOOLS is set.
need_tool() {
    ! command -v "$1" > /dev/null || return 0
    if [ -n "${DSLGEN_REQUIRE_TOOLS:-}" ]; then
        echo "FAIL: there is no $1, which is in the package $2" >&2
        exit 1
    fi
    echo "skipped: there is no $1, which is in the package $2"
    return 1
}

need_bochs() {
    [ "$(uname -m)" = x86_64 ] || { echo 'skipped: AVX-512 needs an x86-64 host' && return 1; }
    need_tool bochs-bin 'bochs bochs-term vgabios'
}

need_opencl() {
    need_tool clinfo 'clinfo pocl-opencl-icd ocl-icd-opencl-dev' || return 1
    clinfo -l | grep -q Device || need_tool an-OpenCL-device pocl-opencl-icd
}

need_mpi() {
    need_tool mpicc libopenmpi-dev && need_tool mpirun openmpi-bin
}

# need_tools_of PLATFORM: the compiler and the launcher that its packs name.
need_tools_of() {
    named_tools=$(unset CC CFLAGS DSLGEN_LAUNCHER && "${DSLGEN%/*}/tests/tools/build-and-run" "$1") || exit 1
    while read -r named_command named_package; do
        [ -z "$named_package" ] || need_tool "$named_command" "$named_package" || return 1
    done <<END
$named_tools
END
}
