#!/bin/sh
# Uniform meshes, what iterates emit, and pictures: values, designs, accuracy, files and gdb.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cp "$SRCDIR"/tests/uniform/* .
heat=$SRCDIR/specs/mesh/heat.ins

for platform in reference ${DSLGEN_FULL:+c avx2-threads}; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/uniform-cases.sexp" "$platform"
done
for platform in reference c; do
    CFLAGS=-O0 "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/emit-cases.sexp" $platform
done

# Designs

# design_of KERNEL: its passes, with their partitions, lanes and sweeps.
design_of() {
    sed -n "/^$1 for /,/^Graph/p" twins.txt | sed -n '/^Pass 1/,/^$/p'
}

echo '((PL C) Mcore (SIMD AVX2) (Sweeps 6))' > six.exps
"$DSLGEN" explain twins.ins six.exps > twins.txt
for border in skip clamp; do
    design_of mesh_$border > mesh.txt
    expect_text mesh.txt '5 sweeps in each trip'
    expect_text mesh.txt 'lanes of f32, 8 at a time'
    design_of template_$border | diff mesh.txt - || fail "$border: the template has another design"
done

design_of fluxes > fluxes.txt
expect_text fluxes.txt '5 sweeps in each trip'
! grep -E 'scatter|no vectors' twins.txt || fail 'an update through faces is no stencil'

"$DSLGEN" explain "$heat" avx2-threads > heat.txt
expect_text heat.txt '4 sweeps in each trip'
grep -q '^frames .* output' heat.txt || fail 'the frames are not an output'
[ "$(grep -c '^[a-z0-9-]*  *[a-z0-9]* (\.\.\. m n 3)' heat.txt)" -eq 1 ] ||
    fail 'the frames are kept twice'

# Loops over relations read rows in vectors, and nothing through an index.
"$DSLGEN" nested.ins avx2 > nested.c
! grep -iE 'gather|spill|\[[a-z_0-9]*\[' nested.c || fail 'a loop over a relation gathers'
"$DSLGEN" explain nested.ins avx2 > nested.txt
! grep -E 'scatter|no vectors|lane by lane' nested.txt || fail 'a loop over a relation is no stencil'

# Accuracy

# measure KERNEL ARGUMENT...: sets a variable for awk from each result.
measure() {
    "$DSLGEN" run --reference measures.ins --kernel "$@" | sed 's/^/-v /'
}

# holds CONDITION WORDS...
holds() {
    condition=$1
    shift
    # shellcheck disable=SC2048,SC2086 # They are awk's options.
    awk $* "BEGIN { exit !($condition) }" || fail "not $condition, with $*"
}

second_order='fine > 0 && coarse / fine > 3.8 && coarse / fine < 4.2'
holds "$second_order && fine < 0.001 && leak < 1e-13" \
    "$(measure square n=16 | sed s/error/coarse/)" "$(measure square n=32 | sed s/error/fine/)"
holds "$second_order && fine < 0.001" \
    "$(measure box n=8 | sed s/error/coarse/)" "$(measure box n=16 | sed s/error/fine/)"
holds 'least > 0.9 && greatest < 1.1 && stray < 2' "$(measure map)"

# The discs are as far above 50 as below, and cover as many cells.
"$DSLGEN" run --reference "$heat" m=15 n=20 steps=25 every=10 temperature=t.npy picture=p.png \
    'frames=100%done-%s%n-%03d.png'
holds 'average > 49.9999 && average < 50.0001' "$(measure mean-of a=t.npy)"

# Away from the ball, the steady state is a straight line.
"$DSLGEN" run --reference "$SRCDIR/specs/mesh/heat-3d.ins" l=1 m=4 n=4 steps=250 temperature=t.raw
[ "$(od -An -v -tf4 t.raw | xargs printf '%.4f\n' | uniq | xargs)" = '0.8750 0.6250 0.3750 0.1250' ] ||
    fail "the block settles at $(od -An -tf4 t.raw)"

# Numbered files

[ "$(echo 100*)" = '100%done-%s%n-000.png 100%done-%s%n-001.png 100%done-%s%n-002.png' ] ||
    fail "the frames are $(echo 100*)"
cat > count.ins <<'END'
(input steps i32) (output rows i32 (? 1 2)) (output last i32)
(iterate ((x [[1 2]])) :times steps :every 2 (= (next x) (* x 10)) (emit rows x))
(= last (sum x))
END
counts() {
    "$DSLGEN" run --reference count.ins "$@" > out
}
counts steps=3 rows=%d.csv
[ "$(cat 0.csv 1.csv | xargs)" = '1,2 100,200' ] || fail "the rows are $(cat ./?.csv)"
counts steps=3 rows=%02d.vtk
expect_text 01.vtk 'CELL_DATA 2'
counts steps=0 rows=none-%d.csv 2> warning
expect_text warning 'no file is written'
expect_failure 1 'last has no rows' counts steps=1 last=%d.npy

# A field on faces that is given no file is left out, like any array.
cat > sides.ins <<'END'
(use mesh) (input h f32) (output v (faces-2d f32) (2 2)) (output total f32)
(= g (uniform-mesh (2 2) :spacing h))
(= v (measure (faces g)))
(= total (sum ((f (faces g))) (at v f)))
END
[ "$("$DSLGEN" run --reference sides.ins h=2)" = total=24.0 ] || fail 'the sides do not add up'
expect_failure 1 'spacing must be positive' "$DSLGEN" run --reference sides.ins h=-2

# Mistakes

# refused TEXT STATEMENTS
refused() {
    echo "(use mesh) (input u f32 (m n)) (output b f32) (= g (uniform-mesh (m n))) $2" > bad.ins
    expect_failure 1 "$1" "$DSLGEN" bad.ins c
}
refused 'but u is a field on the cells' '(= b (sum ((v (vertices g))) (at u v)))'
refused 'no side called back; it has left, right, bottom and top' '(= b (count (boundary g "back")))'
refused 'a vector of 2' '(= b (count (cells (uniform-mesh (m n) :spacing [1 2 3]))))'
refused 'shifted by 2 integers' '(= b (sum ((c (cells g))) (at u (shift c 1))))'
refused 'give colour-map a :range' '(= b (sum (render ((c (cells g))) (colour-map (at u c)))))'
refused 'render needs a number or a colour for each' '(= b (sum (render (vertices g) u)))'
refused ':slice needs a mesh of 3 dimensions' '(= b (sum (render (cells g) u :slice (0 1))))'
refused 'an iterate that emits needs :times' '(iterate ((x 1)) :until 1 (= (next x) x) (emit y x))'
refused 'the loop has no (emit' '(iterate ((x 1)) :times 3 :every 2 (= (next x) x))'
refused 'at least 1' '(iterate ((x 1)) :times 3 :every 0 (= (next x) x) (emit y x)) (= b x)'

# The debugger

need_tool gdb gdb || exit 77
"$DSLGEN" drawn.ins debug -o drawn.c
# shellcheck disable=SC2086 # CC may hold arguments.
$CC -g -O0 -I"$SRCDIR/packs/image/tests" -include drawn.h drawn.c main.c -o drawn -lm
gdb -nx -batch -x "$("$DSLGEN" --gdb-script)" -ex 'break dslgen_finished' -ex run \
    -ex 'dslgen draw u u.png --width 6' \
    -ex 'dslgen draw u hsv.png --colours hsv --width 6 --range 0 30' \
    -ex 'dslgen draw x x.png --width 4' -ex 'dslgen draw numbers numbers.png --on m --width 4' \
    -ex 'dslgen draw m.positions xy.png' -ex 'dslgen draw u u.png 0 --on m' ./drawn > gdb.log 2>&1 || true
grep -q '^Breakpoint 1,' gdb.log || need_tool a-gdb-that-may-trace-programs gdb || exit 77
expect_text gdb.log '0.0 is violet and 25.0 is yellow; NaN is magenta (1 of 6 elements)'
expect_text gdb.log 'several numbers for each element of m'
expect_text gdb.log 'is no field on the cells or vertices of m'

"$DSLGEN" run --reference drawn.ins m.positions='[[0 0] [1 0] [1 1] [0 1]]' \
    m.corners='[[0 1 2] [0 2 3]]' flat=flat.png turned=turned.png > out
cat > expected.ins <<'END'
(use mesh) (output x u8 (4 4 3)) (output numbers u8 (4 4 3))
(= g (uniform-mesh (4 4) :spacing 0.25))
(= x (render ((c (cells g))) (colour-map (at (centre c) 0) :range (0 1))))
(= numbers (render ((c (cells g))) (>= (at (centre c) 1) (at (centre c) 0))))
END
"$DSLGEN" run --reference expected.ins x=slope.png numbers=halves.png
for pair in 'a=u.png b=flat.png' 'a=hsv.png b=turned.png' 'a=x.png b=slope.png' \
    'a=numbers.png b=halves.png'; do
    # shellcheck disable=SC2086 # Two arguments.
    holds 'most != "" && most <= 1' "$(measure apart $pair)"
done
