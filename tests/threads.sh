#!/bin/sh
# What callers can count on from each threading library. The C files in threads/ hold the checks.
# shellcheck disable=SC2086 # Compilers and lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

[ -d /proc/self/task ] || skip 'this test needs Linux'
tests=$SRCDIR/tests/threads
sobel=$SRCDIR/specs/image/sobel.ins
mingw=x86_64-w64-mingw32-gcc
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'
unset DSLGEN_THREADS OMP_NUM_THREADS OMP_PROC_BIND OMP_PLACES OMP_THREAD_LIMIT OMP_DYNAMIC
export OMP_WAIT_POLICY=passive

# generate PLATFORM DIRECTORY: the ten files of kernels.h.
generate() {
    mkdir "$2"
    "$DSLGEN" "$sobel" "$1" -o "$2/sobel.c"
    for name in rings tiles totals negative0 negative1 negative2 negative3 negative4 negative5; do
        "$DSLGEN" "$tests/${name%[0-9]}.ins" "$1" --name $name -o "$2/$name.c"
    done
}

# build DIRECTORY COMPILER...: the objects of those files and of kernels.c, in a fresh objects/.
build() {
    sources=$tmp/$1
    shift
    compiler="$* $warnings -I$sources"
    rm -rf objects && mkdir objects
    (cd objects && $compiler -std=c99 -pedantic -fno-builtin -c "$sources"/*.c &&
        $compiler -c "$tests/kernels.c")
}

# program NAME [WRAPPED...]: links threads/NAME.c with those objects.
program() {
    name=$1
    shift
    $compiler "$tests/$name.c" objects/*.o -Wl"$(printf ',--wrap=%s' sqrtf "$@")" -lm -o "$name$exe"
}

# passes PROGRAM CHECK...
passes() {
    name=$1
    shift
    $launcher "./$name$exe" "$@" || fail "$name $*, built by $compiler"
}

# prints NUMBER COMMAND...
prints() {
    wanted=$1
    shift
    printed=$("$@") || fail "$*"
    [ "$printed" = "$wanted" ] || fail "$* printed $printed, not $wanted, built by $compiler"
}

# unloads HOST-COMPILER [threads-end]
unloads() {
    $compiler -shared -fPIC "$sources/sobel.c" -lm -o library.so
    $1 $warnings -I"$sources" "$tests/unload.c" $dl -o "unload$exe"
    shift
    passes unload ./library.so "$@"
}

# is_silent FILE COMPILER...: with the warnings that need the optimiser, too.
is_silent() {
    file=$1
    shift
    "$@" -O2 -std=c99 -pedantic $warnings -c "$file" -o silent.o
}

# quota THREADS GROUPS [FILE TEXT]...: the default on a machine of 64 cores, where /proc/self/cgroup
# holds GROUPS and these are the files under /sys/fs/cgroup.
quota() {
    threads=$1
    rm -rf root && mkdir -p root/proc/self
    printf '%b\n' "$2" > root/proc/self/cgroup
    for _ in $(seq 2 $(($# / 2))); do
        shift 2
        file=root/sys/fs/cgroup/$1
        mkdir -p "${file%/*}"
        echo "$2" > "$file"
    done
    find root/sys -type d -exec touch {}/cgroup.procs \; 2> /dev/null || :
    prints "$threads" env OMP_NUM_THREADS=64 ./linux many-cores print-default
}

quotas() {
    quota 64 '0::/'
    quota 64 '0::/' cpu.max 'max 100000'
    quota 3 '0::/' cpu.max '300000 100000'
    quota 2 '0::/' cpu.max '150000 100000'
    quota 1 '0::/' cpu.max '1000 100000'
    quota 64 '0::/' cpu.max '17592186044415 1000'
    quota 64 '0::/' cpu.max '100000 0'
    quota 64 '0::/' cpu.max ''
    quota 5 '0::/a/b c/d' 'a/b c/d/cpu.max' '50000 10000' a/cpu.max '900000 100000'
    quota 4 '0::/a/b/c' a/b/c/cpu.max 'max 100000' a/cpu.max '400000 100000' \
        a/other/cpu.max '100000 100000'
    quota 6 "0::/$(printf '%03000d' 0)" cpu.max '600000 100000'

    # Version 1, where the path may be the host's although the files are the container's.
    period=cpu.cfs_period_us limit=cpu.cfs_quota_us
    quota 64 '1:cpu:/\n0::/' cpu/$limit -1 cpu/$period 100000
    quota 7 '2:cpuacct,cpu:/a/b' cpu/a/b/$limit -1 cpu/a/b/$period 100000 \
        cpu/a/$limit 350000 cpu/a/$period 50000
    quota 2 '4:cpu,cpuacct:/docker/1f' cpu/$limit 200000 cpu/$period 100000
    quota 3 '4:cpu,cpuacct:/docker/1f/a' cpu/a/$limit 300000 cpu/a/$period 100000
    quota 64 '3:cpuset:/a\n2:cpuacct:/a\nnonsense\n1:cpu:/' cpu/a/$limit 1000 cpu/a/$period 1000

    # The quota only shapes the default.
    quota 2 '0::/' cpu.max '200000 100000'
    prints 9 env DSLGEN_THREADS=9 ./linux many-cores print-default
    rm -r root
    prints 64 env OMP_NUM_THREADS=64 ./linux many-cores print-default
}

exe='' launcher='' dl=-ldl
for_any='any-order planned-cap other-threads at-once'
linux_calls='fopen sched_getaffinity omp_get_num_procs pthread_create'
cores=$(nproc)
[ "$cores" -le 256 ] || cores=256
first_core=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)
has_clang=false
! need_tool clang clang || has_clang=true

generate threads posix
expect_text posix/sobel.c 'Job 0 does the lightweight partitions'
expect_text posix/rings.c 'There is a job for each thread'
expect_text posix/tiles.c 'one tile of the present wave'
expect_text posix/totals.c ').threads == 1'
is_silent posix/rings.c $CC
! $has_clang || is_silent posix/rings.c clang
build posix $CC -pthread -fsanitize=undefined -fno-sanitize-recover=all
program calls
program linux $linux_calls
passes calls one-pool
passes calls $for_any cap nested
passes linux no-threads changing-affinity after-fork fork-during-a-call
quotas
unloads "$CC" threads-end
if [ -n "${DSLGEN_FULL:-}" ]; then
    build posix $CC -pthread -fsanitize=thread
    program calls
    TSAN_OPTIONS=halt_on_error=1 run_sanitized ./calls $for_any cap nested
fi
echo 'ok: POSIX'

# test_openmp COMPILER...
test_openmp() {
    is_silent openmp/rings.c "$@"
    echo '#include <omp.h>' | "$@" -fopenmp -E - > /dev/null 2>&1 ||
        need_tool "omp.h for $*" libomp-dev || return 0
    is_silent openmp/rings.c "$@" -fopenmp -fPIC
    build openmp "$@" -pthread -fopenmp
    program calls
    program linux $linux_calls
    passes calls one-pool
    passes calls $for_any cap nested
    OMP_MAX_ACTIVE_LEVELS=2 passes calls nested
    OMP_THREAD_LIMIT=1 KMP_WARNINGS=0 passes calls alone
    passes linux one-thread-after-fork
    prints "$cores" ./linux print-default
    prints "$cores" env OMP_PROC_BIND=true ./linux print-default
    prints 3 env OMP_NUM_THREADS=3 ./linux many-cores print-default
    ! need_tool taskset util-linux ||
        prints 1 env OMP_NUM_THREADS=3 taskset -c "$first_core" ./linux print-default
    quotas
    OMP_WAIT_POLICY=active unloads "$*"
    echo "ok: OpenMP, with $*"
}

generate openmp openmp
test_openmp $CC
! $has_clang || test_openmp clang
build openmp $CC -pthread
program calls
passes calls $for_any alone
prints 1 ./calls print-default
echo 'ok: OpenMP, compiled without it'

echo '(Mcore (Threads Caller))' > caller.exps
generate caller.exps caller
is_silent caller/rings.c $CC
! $has_clang || is_silent caller/rings.c clang
echo '((PL C) Mcore Freestanding)' > bare.exps
"$DSLGEN" "$tests/rings.ins" bare.exps -o bare.c
expect_text bare.c '(Threads Caller)'
! grep '#include' bare.c | grep -vE '<std(def|int).h>' || fail 'Freestanding needs those headers'
build caller $CC -pthread
! nm -u objects/rings.o | grep -E 'getenv|strtol|thread|sched' || fail '(Threads Caller) uses those'
program calls
passes calls $for_any alone
prints 1 env DSLGEN_THREADS=5 ./calls print-default
echo '((Mcore 3) (Threads Caller))' > three.exps
"$DSLGEN" "$tests/rings.ins" three.exps -o caller/rings.c
$compiler -c caller/rings.c -o objects/rings.o
program calls
prints 3 ./calls print-default
passes calls planned-cap
echo 'ok: the threads of the caller'

mkdir mixed
cp posix/sobel.[ch] posix/negative[0-2].c openmp/tiles.c openmp/totals.c openmp/negative[34].c \
    caller/rings.c caller/negative5.c mixed
build mixed $CC -pthread -fopenmp
program calls
passes calls $for_any cap nested
echo 'ok: several libraries in one program'

need_tool $mingw gcc-mingw-w64-x86-64 || exit 0
generate win32 win32
for library in posix openmp caller win32; do
    is_silent $library/rings.c $mingw
    for name in rings tiles; do
        sed '/---- The computation ----/q' $library/$name.c > supports.c
        is_silent supports.c $mingw -m32 -Wno-unused-function
    done
done
is_silent win32/rings.c $mingw -include windows.h
is_silent openmp/rings.c $mingw -fopenmp
! $has_clang || is_silent win32/rings.c clang --target=x86_64-w64-mingw32

# Names that <windows.h> takes. A caller may well include it before our header.
cat > names.ins <<'END'
(input near u8 (IN OUT)) (input far u8) (input small u8) (input interface u8) (input min u8)
(input Rectangle u8) (input CreateThreadpoolWork u8) (input environ u8) (output ERROR u8 (IN OUT))
(= ERROR (+ near far small interface min Rectangle CreateThreadpoolWork environ))
END
for name in Rectangle max near; do
    cp names.ins $name.ins
    "$DSLGEN" $name.ins paper -o $name.c
    $mingw $warnings -fsyntax-only $name.c
done
$mingw $warnings -fsyntax-only -include windows.h max.h near.h

need_tool wine wine || exit 0
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# A false start, as in win32.pack, gets another try.
in_wine() {
    wine "$@" 2> wine.log && return
    cat wine.log >&2
    grep -q 'wine client error:0:' wine.log && wine "$@"
}

exe=.exe launcher=in_wine dl=''
build win32 $mingw -static
program calls
program windows __imp_CreateThreadpoolWork __imp_SubmitThreadpoolWork __imp_CloseThreadpoolWork \
    __imp_GetProcessAffinityMask __imp_GetProcessGroupAffinity __imp_GetActiveProcessorCount \
    __imp_QueryInformationJobObject
passes calls $for_any cap nested
passes windows one-pool no-threads mocked-limits changing-affinity
unloads $mingw
echo 'ok: Win32'

cp win32/rings.c win32/negative0.c mixed
build mixed $mingw -static -pthread
program calls
passes calls $for_any cap nested
unloads $mingw threads-end
echo 'ok: POSIX threads on Windows, beside the other libraries'
