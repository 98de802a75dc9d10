#!/bin/sh
# Unstructured meshes: relations, geometry, validation, what the handle holds, and the shipped solvers.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cp "$SRCDIR"/tests/unstructured/* "$SRCDIR"/specs/mesh/convection.ins \
    "$SRCDIR"/specs/mesh/shallow-water.ins .
export CFLAGS=-O0
cases=${DSLGEN%/*}/tests/tools/cases

for platform in reference ${DSLGEN_FULL:+c avx2-threads}; do
    "$cases" "$SRCDIR/tests/mesh-cases.sexp" "$platform"
done

# holds CONDITION FILE...: each FILE has lines NAME=NUMBER, which are x["FILE.NAME"] to awk.
holds() {
    condition=$1
    shift
    awk -F= "function near(a, b, by) { return a - b <= by && b - a <= by }
        { x[FILENAME \".\" \$1] = \$2 + 0 } END { exit !(NR && $condition) }" "$@" ||
        fail "not $condition, with $(grep . "$@")"
}

# Laws

# examine_mesh STATEMENTS CHARACTERISTIC ARGUMENT...: of the mesh m, into the file `got`.
examine_mesh() {
    cat > laws-of.ins << END
(use mesh linalg)
(include "laws.ins")
(include "meshes.ins")
$1
(output broken i64)
(output euler i64)
(output extent f64)
(= broken (+ (sum (geometric-laws m)) $more_laws))
(= euler ($2 m))
(= extent (sum (measure (cells m))))
END
    shift 2
    "$DSLGEN" run laws-of.ins "$@" > got
    expect_text got broken=0
}

more_laws='(sum (nesting-laws m)) (sum (inverse-laws m)) (sum (update-laws m))'
for engine in --reference ${DSLGEN_FULL:+avx2-threads}; do
    for kind in triangles quadrilaterals mixed tetrahedra; do
        characteristic=characteristic
        [ $kind != tetrahedra ] || characteristic=solid-characteristic
        examine_mesh "(input n i32) (= m (some-$kind n))" $characteristic n=2 "$engine"
        expect_text got euler=1
    done
done

more_laws=
examine_mesh '(input n i32) (= m (refined (grid-mesh tetrahedra (1 n 1) :size [2 3 4])))' \
    solid-characteristic n=2 --reference
holds 'near(x["got.extent"], 24, 1e-12) && x["got.euler"] == 1' got

while [ -n "$data" ] && read -r file kind characteristic euler extent; do
    examine_mesh "(input m (mesh $kind) (nv nc))" "$characteristic" "m=$data/meshes/$file" --reference
    holds "near(x[\"got.extent\"], $extent, 1e-12) && x[\"got.euler\"] == $euler" got
done << 'END'
square.msh triangles characteristic 1 1
annulus.msh triangles characteristic 0 0.735267103881
box.msh tetrahedra solid-characteristic 1 1
cuubat.msh tetrahedra solid-characteristic 1 2
END

# What is refused

refused() {
    expect_failure 1 "$1" "$DSLGEN" run uses.ins --kernel wall "$engine" \
        m.positions='[[0 0] [1 0] [0 1] [1 1] [2 2]]' m.corners="$2" m.marked="$3" m.marks='[1]'
}

for engine in --reference ${DSLGEN_FULL:+c}; do
    refused 'must be vertices of the mesh' '[[0 1 5]]' '[[0 1]]'
    refused 'must be vertices of the mesh' '[[0 1 -1]]' '[[0 1]]'
    refused 'must be different vertices' '[[0 1 0]]' '[[0 1]]'
    refused 'at most two cells' '[[0 1 2] [1 0 3] [0 1 4]]' '[[0 1]]'
    refused 'must be a face of the mesh' '[[0 1 2]]' '[[0 3]]'
    refused 'must be a face of the mesh' '[[0 1 2]]' '[[0 2147483647]]'
done

# Only the relations that a kernel uses are built, each once, and in NAME_prepare.

"$DSLGEN" uses.ins c > uses.c
kept_by() {
    sed -n "/^struct $1_handle {/,/^}/s/.*\\*\\(.*\\);/\\1/p" "$2" | sort | tr '\n' ' '
}
[ "$(kept_by corners uses.c)" = 'cell_vertices ' ] || fail "corners keeps $(kept_by corners uses.c)"
[ "$(kept_by sides uses.c)" = 'cell_neighbours ' ] || fail "sides keeps $(kept_by sides uses.c)"
[ "$(awk '/^[a-z].*\(/ { sub(/\(.*/, ""); name = $NF } /^ +dslgen_count_distinct\(/ { print name }' uses.c |
    tr '\n' ' ')" = 'sides_prepare wall_prepare ' ] || fail 'faces are not found once, when preparing'

# A step of convection is one pass, with no test, clamp or second level of indices.
"$DSLGEN" convection.ins c > convection.c
sed -n '/^static void convection_next_cloud_whole(/,/^}/p' convection.c > step.c
[ "$(grep -o 'cloud\[[a-z_0-9]*\[i\]\]' step.c | wc -l)" -eq 3 ] || fail "a step is $(cat step.c)"
! grep -E '[?]|min_i|int64_t|once' step.c || fail 'a step of convection does more than it need'
"$DSLGEN" explain shallow-water.ins c > water.txt
expect_text water.txt "each face's term is stored"

# The solvers conserve, and their errors halve with the cells' size.

export DSLGEN_CACHE="$tmp/cache"
for n in 8 16; do
    "$DSLGEN" run drift.ins c n=$n > drift$n
    "$DSLGEN" run slosh.ins threads n=$n duration=0.3 water=water.npy > slosh$n
done
"$DSLGEN" run eddy.ins --reference n=12 > eddy
for kind in triangles tetrahedra; do
    holds "x[\"drift16.$kind\"] < 0.004 && near(x[\"drift8.$kind\"] / x[\"drift16.$kind\"], 2, 0.15)" \
        drift8 drift16
done
holds 'x["slosh16.error"] < 0.02 && near(x["slosh8.error"] / x["slosh16.error"], 2, 0.15)' slosh8 slosh16
holds 'x["slosh16.lost"] < 1e-15' slosh16
holds 'x["eddy.lost"] < 1e-15 && x["eddy.moved"] > 0.1 && x["eddy.lowest"] > 0' eddy

# Their loops over faces mean the same on a uniform mesh, where some walls have no inside.
"$DSLGEN" run both.ins --reference n=3 > both
holds 'x["both.cloud"] < 1e-14 && x["both.water"] < 1e-14' both

# The same bits on any number of threads, with a mesh that is large enough to be shared.

for threads in 1 5; do
    DSLGEN_THREADS=$threads "$DSLGEN" run slosh.ins threads n=2000 duration=0.00003 water=water$threads.npy
done > /dev/null
cmp water1.npy water5.npy

# Their bits are the evaluator's.

agrees() {
    "$DSLGEN" check shallow-water.ins "$(platform_file "$1")" duration=0.05 \
        m.positions='[[0 0] [0.6 0] [0.6 0.6] [0 0.6] [0.4 0.3]]' m.corners='[[0 1 4] [1 4 2] [2 3 4] [0 3 4]]'
}

agrees strict
if [ -n "${DSLGEN_FULL:-}" ]; then
    ! need_opencl || agrees strict-opencl
    ! need_tool g++ g++ || CC=$emulated_nvcc agrees tiny-strict-cuda
fi
