#!/bin/sh
# The functions of code for a cluster, called from C and C++.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
need_mpi || skip 'there is no MPI'
here=$SRCDIR/tests/mpi-interface
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'

### Against the same kernels for one processor, with messages cut short

echo '((PL C) (Cluster MPI) Mcore)' > ranks.exps
"$DSLGEN" "$here/kernels.ins" ranks.exps -o ranks.c
sed 's/^(kernel /&plain-/' "$here/kernels.ins" > plain.ins
"$DSLGEN" plain.ins c -o plain.c
sanitize=${DSLGEN_FULL:+-fsanitize=address,undefined -fno-sanitize-recover=all}
# shellcheck disable=SC2086 # They are several words, or none.
{
    mpicc $warnings $sanitize -Dmalloc=counted_malloc -Dcalloc=counted_calloc \
        -DDSLGEN_LONGEST_MESSAGE=100 -c ranks.c
    mpicc $warnings $sanitize -I . "$here/calls.c" plain.c ranks.o -o calls -pthread -lm
}
unset DSLGEN_THREADS
ASAN_OPTIONS=detect_leaks=0 run_sanitized timeout 100 mpirun -np 4 ./calls

### The header

expect_text ranks.h 'input, i16 (3 m n), split along axis 1'
expect_text ranks.h 'input, i32 (2), whole'
! grep mpi.h plain.h || fail 'a header for one processor needs MPI'

cat > caller.cpp <<'END'
#include "plain.h"
#include "ranks.h"
int call(MPI_Comm c, dslgen_bounds *b) { return names_local(c, 0, 0, 0, 0, 0, 0) + planes_block(0, 1, "a", 1, 1, b); }
END
if need_tool g++ g++; then
    mpicxx -DOMPI_SKIP_MPICXX -Wall -Wextra -Werror -c caller.cpp
    nm caller.o | grep -q 'U _\{0,1\}names_local$' || fail 'C++ mangles the names'
fi

echo '((PL C) (Cluster MPI) Freestanding)' > bare.exps
expect_failure 1 '(Cluster MPI)' "$DSLGEN" "$here/kernels.ins" bare.exps

### Blocks of more than 2^31 bytes, which take 7 GB

if [ -n "${DSLGEN_FULL:-}" ]; then
    "$DSLGEN" "$here/vast.ins" mpi -o vast.c
    mpicc -O2 -I . "$here/vast.c" vast.c -o vast -pthread -lm
    timeout 600 mpirun -np 2 ./vast
fi
