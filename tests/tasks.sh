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
    "$@" -std=c99 -pedantic $warnings -I"$SRCDIR/packs/image/tests" kernels.c "$tests/calls.c" \
        -lm -o calls.exe
}

build threads $CC -pthread -fsanitize=thread
run_sanitized ./calls.exe || fail 'POSIX threads'

# A chain has no team, and nor has anything without threads.
sed -n '/^int chain(.*[^;]$/,/^}/p' kernels.c | tail -n +3 > chain.c
expect_text chain.c chain_q_centre
! grep 'chain_.*task' kernels.c || fail 'a chain has tasks'
! "$DSLGEN" "$tests/kernels.ins" c | grep task || fail 'sequential code has tasks'

# explain shows the same teams.
"$DSLGEN" explain "$tests/kernels.ins" threads --kernel diamond | sed -n '/^Graph/,/^$/p' > graph
cat > wanted <<'END'
Graph  Pass         Pattern         Runs            Needs
o      1 p-stage    recurrence (n)  one thread      x
| o    2 q          map (n)         threads         y
+---o  3 p-stage-2  recurrence (n)  team 1, task 1  1
+-o |  4 p-stage-3  recurrence (n)  team 1, task 2  1
o | |  5 p-stage-4  recurrence (n)  team 1, task 3  1, y
o-'-'  6 p          map (n)         threads         3, 4, 5

END
diff wanted graph || fail 'the graph is drawn otherwise'
"$DSLGEN" explain "$tests/kernels.ins" threads --kernel steps-of-teams n=50 -o graph.json
for text in '"teams":[[[6],[7]]]' '{"from":9,"to":6,"values":["next-v"],"carried":true}' \
    '{"from":5,"to":10,"values":["u"],"carried":false}' \
    '"id":6,"kind":"recurrence","name":"next-u-stage","pass":3,"parent":5,"extents":[50]'; do
    expect_text graph.json "$text"
done
echo '(input k i32 (n)) (output b i32 (n)) (= b (sort (at k (look-up k (flip k)))))' > sorted.ins
"$DSLGEN" explain sorted.ins threads | sed -n '/^Graph/,/^$/p' > graph
for pattern in join sort; do
    grep -q " $pattern (n)  *threads" graph || fail "no threaded $pattern in $(cat graph)"
done
! need_tool node nodejs || node -e 'require("./graph.json")' || fail 'the graph is not JSON'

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
