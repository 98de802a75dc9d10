#!/bin/sh
# Pictures of unstructured meshes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for platform in reference ${DSLGEN_FULL:+c avx2-threads}; do
    "${DSLGEN%/*}/tests/tools/cases" "$SRCDIR/tests/meshes/picture-cases.sexp" "$platform"
done

# refused KIND OPERANDS MESSAGE
refused() {
    echo "(use mesh) (input m (mesh $1) (nv nc)) (output b i32) (= b (sum (render $2)))" > bad.ins
    expect_failure 1 "$3" "$DSLGEN" bad.ins c
}
refused triangles '((c (cells m))) 1 :scale 2' ':scale is for a uniform mesh'
refused triangles '((c (cells m))) 1 :slice (0 1)' ':slice needs a mesh of tetrahedra'
refused tetrahedra '((f (faces m))) 1 :slice (0 1)' ':slice cuts cells'
refused tetrahedra '((c (cells m))) 1 :slice (0.5 0)' ':slice needs an axis'
refused tetrahedra '((c (cells m))) 1 :slice (0 [1 2])' 'must be one number'

# Compiled, on a mesh from a file. Two pixels lie between the triangles, and get the later.
cat > drawn.ins << 'END'
(use mesh)
(input m (mesh mixed) (nv nc))
(output cell u8 (3 4))
(= cell (channel (render ((c (cells m))) (* [1 1 1] (/ (number-of c) 255)) :size (3 4)) 0))
END
CFLAGS=-O0 "$DSLGEN" run drawn.ins c "m=$SRCDIR/tests/meshes/strip.msh" cell=cell.csv 2> notes
[ "$(xargs < cell.csv)" = '255,0,2,255 0,0,2,2 0,0,2,1' ] || fail "the cells are $(cat cell.csv)"
