#!/bin/sh
# Every shipped spec on 1, 2, 3 and 4 ranks gives the evaluator's bits. Vectors and threads get a sample.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
need_mpi || skip 'there is no MPI'

warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'
quick=--quick level=-O0
[ -z "${DSLGEN_FULL:-}" ] || quick='' level=-O2
cp -R "$SRCDIR/specs" .

# batch FILE SPEC...: as the kernels of one file, they share a compilation and a start of the ranks.
batch() {
    file=$1
    shift
    for spec; do
        printf '(kernel %s\n%s\n)\n' "$(basename "$spec" .ins)" "$(cat "$spec")"
    done > "$file"
}

# check_on PLATFORM FILE
check_on() {
    CFLAGS="$level $warnings" timeout 3000 \
        "$DSLGEN" check "$2" "$(platform_file "$1")" --ranks 1-4 $quick
}

# They include files beside them.
for folder in specs/*/; do
    batch "${folder}all" "$folder"*.ins
    for platform in strict-mpi-c ${DSLGEN_FULL:+strict-mpi mpi}; do
        check_on "$platform" "${folder}all"
    done
done

batch sample specs/image/sobel.ins specs/image/equalise.ins specs/signal/fir.ins
check_on mpi sample

### MPICH

need_tool mpicc.mpich 'libmpich-dev mpich' || exit 0
batch varied specs/image/integral.ins specs/image/otsu.ins specs/mesh/heat-3d.ins
"$DSLGEN" varied mpi-c -o varied.c
# shellcheck disable=SC2086 # One word for each warning.
mpicc.mpich -std=c99 $warnings -c varied.c

# Its ranks spin while they wait, so there are only two.
[ -n "${DSLGEN_FULL:-}" ] || exit 0
MPICC=mpicc.mpich DSLGEN_LAUNCHER='mpirun.mpich -launcher fork -hosts 127.0.0.1 -iface lo' \
    UCX_TLS=self,sm timeout 1000 "$DSLGEN" check sample mpi --ranks 1-2 --quick
