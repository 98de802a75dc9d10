#!/bin/sh
# Unstructured meshes on a cluster: METIS's parts, the bits of the solvers, and the bytes of a step.
# shellcheck disable=SC2046,SC2086 # Lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

need_mpi || skip 'this test needs MPI'
echo '#include <metis.h>' | mpicc -E - > /dev/null 2>&1 || skip 'this test needs libmetis-dev'
cp "$SRCDIR"/tests/mpi-meshes/* "$SRCDIR"/specs/mesh/*.ins .
unset CC
export CFLAGS=-O0 DSLGEN_CACHE="$tmp/cache"
echo '((PL C) (Cluster MPI) (Float Strict))' > strict.exps
echo '((PL C) (Cluster MPI) (Use unsplit))' > unsplit.exps

# The parts are permutations whatever the mesh, are compact on a square, and nothing is printed.

"${DSLGEN%/*}/tests/tools/supports" mpi-c parts.c > supports.h
mpicc -std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror parts.c -lmetis -o parts \
    ${DSLGEN_FULL:+-g -fsanitize=address,undefined -fno-sanitize-recover=all}
run_sanitized ./parts > printed 2>&1 || fail "$(cat printed)"
[ ! -s printed ] || fail "splitting printed $(cat printed)"

# Only an iteration that follows a relation needs METIS.

cat > plain.ins << 'END'
(use mesh)
(input m (mesh triangles) (nv nc))
(output around f64 (nc))
(iterate ((x (measure (cells m)))) :times 9 (= (next x) (+ (sqrt x) (measure (cells m)))))
(= around (forall ((c (cells m))) (sum ((other (neighbours c))) (at x other))))
END
"$DSLGEN" plain.ins mpi-c > plain.c
! grep -i metis plain.c || fail 'METIS is needed for nothing'

# mesh KIND N: the arguments for a shuffled mesh.
mesh() {
    [ -f "$1$2.npy" ] ||
        "$DSLGEN" run shuffled.ins --reference --kernel "$1" n="$2" \
            positions="at-$1$2.npy" corners="$1$2.npy"
    echo "m.positions=at-$1$2.npy m.corners=$1$2.npy"
}

mkdir lacking
echo '#error metis.h: No such file or directory' > lacking/metis.h
expect_failure 1 'install the package libmetis-dev' env CFLAGS=-Ilacking \
    "$DSLGEN" check convection.ins mpi-c $(mesh triangles 6) wind='[1 0]' steps=1

# The evaluator's bits

agrees() {
    timeout 600 "$DSLGEN" check --ranks 1-4 "$@"
}

agrees steps.ins mpi-c --kernel loops $(mesh triangles 6)
agrees poisson.ins strict.exps $(mesh triangles 6)
if [ -n "${DSLGEN_FULL:-}" ]; then
    agrees steps.ins mpi --kernel pieces $(mesh tetrahedra 3)
    agrees steps.ins mpi-c --kernel loops $(mesh triangles 1)
    agrees convection.ins strict.exps $(mesh triangles 20) wind='[1 0.5]' steps=5
    agrees shallow-water.ins strict.exps $(mesh triangles 12) duration=0.02
    agrees poisson-3d.ins strict.exps $(mesh tetrahedra 4)
fi

# The bytes of a step on 4 ranks grow like the cut, and are a small share of those of plain blocks.

# step_bytes KERNEL PLATFORM N
step_bytes() {
    for effort in 1 4; do
        timeout 600 "$DSLGEN" run solvers.ins "$2" --kernel "$1" --ranks 4 --bytes-sent \
            $(mesh triangles "$3") effort=$effort 2>&1
    done | awk -F '[=:]' '{ change[$1] = $2 - last[$1]; last[$1] = $2 }
        END { print int(change["bytes sent"] / change["steps"]) }'
}

for kernel in water ${DSLGEN_FULL:+membrane}; do
    small=$(step_bytes $kernel mpi-c 16)
    large=$(step_bytes $kernel mpi-c 64)
    echo "$kernel: $small and $large bytes in each step"
    [ "$small" -gt 0 ] || fail "$kernel sends nothing"
    [ "$large" -lt $((6 * small)) ] || fail "16 times the cells send $large bytes for $small"
    [ -n "${DSLGEN_FULL:-}" ] || continue
    plain=$(step_bytes $kernel unsplit.exps 64)
    echo "$kernel: $plain in plain blocks"
    [ $((10 * large)) -lt "$plain" ] || fail "$kernel sends $large bytes, and in plain blocks $plain"
done
