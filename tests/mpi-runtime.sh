#!/bin/sh
# The C that carries arrays between ranks, on its own: exchanges, gathers, long messages and errors.
# shellcheck disable=SC2086 # Lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_mpi || skip 'this test needs MPI'
program=$SRCDIR/tests/mpi-runtime/runtime.c
options='-std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror -I.'
sanitized='-g -fsanitize=address,undefined -fno-sanitize-recover=all'
export ASAN_OPTIONS=detect_leaks=0
"${DSLGEN%/*}/tests/tools/supports" mpi-c "$program" > supports.h

# try RANKS ARGUMENT OPTION...
try() {
    ranks=$1 argument=$2
    shift 2
    mpicc $options "$@" "$program" -o runtime
    run_sanitized timeout 900 mpirun -n "$ranks" ./runtime "$argument" ||
        fail "on up to $ranks ranks, with $*"
}

try 5 60 $sanitized -DDSLGEN_LONGEST_MESSAGE=200
[ -n "${DSLGEN_FULL:-}" ] || exit 0

try 5 2000 $sanitized
try 4 300 $sanitized -DDSLGEN_LONGEST_MESSAGE=7
try 2 vast -O2
