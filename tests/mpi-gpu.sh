#!/bin/sh
# Ranks that each drive a GPU: which they take, what they keep on it, and how they fail together.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
need_mpi || skip 'there is no MPI'
need_tool g++ g++ || skip 'the emulator needs g++'

kernels=$SRCDIR/tests/mpi-gpu/kernels.ins
warnings='-Wall -Wextra -Wshadow -Wconversion -Werror'

# emulate SPEC NAME MAIN: builds the program NAME.
emulate() {
    "$DSLGEN" "$1" mpi-cuda -o "$2.c"
    cp "$2.c" "$2.cu"
    # shellcheck disable=SC2086 # One word for each warning.
    "$emulated_mpi_nvcc" $warnings -I. "$2.c" "$2.cu" "$3" -o "$2"
}

emulate "$kernels" devices "$SRCDIR/tests/mpi-gpu/calls.c"
timeout 300 mpirun -n 3 ./devices || fail 'the ranks misused their devices'

# The two commands of the manual.
if need_tool nvcc nvidia-cuda-nvcc; then
    nvcc -x cu -Werror all-warnings -c devices.c -o kernels.o
    echo 'int main(void) { return 0; }' > main.c
    nvcc -ccbin mpicxx main.c devices.c kernels.o -o linked
fi

# The bytes that explain predicts are those that MPI is given.
traffic=$SRCDIR/tests/cluster-traffic
emulate "$traffic/kernels.ins" traffic "$traffic/count.c"
timeout 300 mpirun -n 3 ./traffic > counts || fail 'the kernels did not run, or miscounted'
[ "$(wc -l < counts)" -gt 60 ] || fail 'some counts are missing'
awk -v all="${DSLGEN_FULL:-}" 'all || ($5 == 3 && !seen[$1]++)' counts > wanted
awk -v RS= 'NR == 1 { common = $0 } NR > 1 { print common "\n" $0 > ($2 ".ins") }' "$traffic/kernels.ins"
while read -r name m n k ranks sent _; do
    "$DSLGEN" explain "$name.ins" mpi-cuda --ranks "$ranks" "m=$m" "n=$n" "k=$k" -o out.json
    predicted=$(sed -n 's/.*"sent":{"value":\([0-9]*\),"exact":true.*/\1/p' out.json)
    [ "$predicted" = "$sent" ] || fail "$name m=$m n=$n k=$k sent $sent bytes, not $predicted"
done < wanted

# The command, on OpenCL.
if need_opencl; then
    timeout 300 "$DSLGEN" run "$kernels" opencl --kernel rolled --ranks 3 \
        a='[[1 2] [3 4] [5 6] [7 8]]' steps=3 b=b.csv columns=columns.csv
    [ "$(cat b.csv columns.csv | xargs)" = '7,8 1,2 3,4 5,6 16 20' ] || fail 'OpenCL is wrong'
fi

[ -n "${DSLGEN_FULL:-}" ] || exit 0
cd "$SRCDIR/tests"
export MPICC="$emulated_mpi_nvcc" CFLAGS="-O0 $warnings"
for file in cases fine-points waist-cases; do
    timeout 1000 "${DSLGEN%/*}/tests/tools/cases" $file.sexp "$(platform_file strict-mpi-cuda)"
done
for spec in cluster/halos.ins cluster/totals.ins; do
    timeout 1000 "$DSLGEN" check $spec mpi-cuda --ranks 1-4 --quick
done
