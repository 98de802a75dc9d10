#!/bin/sh
# Independent loops run as tasks, with each threading library. tasks/calls.c holds the checks.
# shellcheck disable=SC2086 # Lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

tests=$SRCDIR/tests/tasks
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'
unset DSLGEN_THREADS
export OMP_WAIT_POLICY=passive TSAN_OPTIONS=halt_on_error=1

# build PLATFORM COMPILER...
build() {
    "$DSLGEN" "$tests/kernels.ins" "$1" -o kernels.c
    shift
    "$@" -std=c99 -pedantic $warnings -I. kernels.c "$tests/calls.c" -lm -o calls.exe
}

build threads $CC -pthread -fsanitize=thread
run_sanitized ./calls.exe || fail 'POSIX threads'

# A chain has no team, and nor has anything without threads.
sed -n '/^int chain(.*[^;]$/,/^}/p' kernels.c | tail -n +3 > chain.c
expect_text chain.c chain_q_centre
! grep 'chain_.*task' kernels.c || fail 'a chain has tasks'
! "$DSLGEN" "$tests/kernels.ins" c | grep task || fail 'sequential code has tasks'

# The policy is the packs'.
echo '(clause (light-task _))' > idle.pack
echo '(Mcore (Use idle))' > idle.exps
! "$DSLGEN" "$tests/kernels.ins" idle.exps | grep task || fail 'a pack cannot turn tasks off'

build openmp $CC -fopenmp
./calls.exe || fail OpenMP
echo '((PL C) Mcore Freestanding)' > bare.exps
"$DSLGEN" "$tests/kernels.ins" bare.exps -o kernels.c
$CC -ffreestanding $warnings -fsyntax-only kernels.c
[ -n "${DSLGEN_FULL:-}" ] || exit 0

"$DSLGEN" check "$tests/kernels.ins" "$SRCDIR/tests/platforms/strict-avx2-threads.exps"
need_tool x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64 || exit 0
build win32 x86_64-w64-mingw32-gcc -static
need_tool wine wine || exit 0
WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' wine ./calls.exe || fail Win32
