#!/bin/sh
# Fields in VTK's files.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cp "$SRCDIR/tests/meshes/fields.ins" "$SRCDIR/tests/meshes/strip.msh" .

run() {
    "$DSLGEN" run fields.ins --reference --kernel "$@"
}
expect_failure 1 'odd has the shape (5), so it is no field on m, which has 3 cells, 6 vertices, 8 faces' \
    run plane m=strip.msh odd=a.vtk
expect_failure 1 'no field on the cells of m' run plane m=strip.msh height=vtk,on=cells:a.vtk
expect_failure 1 'cell 0 of m has the corner 1, which is no vertex' \
    run plane 'm.positions=[[0 0]]' 'm.corners=[[0 1 2 -1]]' height=a.vtk
expect_failure 1 'another field there makes 2 cells along axis 0' \
    run sheet ny=2 nx=9 flow=a.vtk line=vtk,axes=1:a.vtk
expect_failure 1 'spacing= takes one positive number, or 2 with + between them' \
    run sheet ny=2 nx=3 flow=vtk,spacing=1+2+3:a.vtk
expect_failure 1 'no mesh is known for it' run sheet ny=2 nx=3 line=a.vtk
expect_failure 1 'has the meshes coarse, Fine; say which' run two n=1 on-fine=a.vtk
expect_failure 1 'no mesh called finer' run two n=1 on-fine=vtk,mesh=finer:a.vtk
expect_failure 1 'no field on coarse' run two n=2 on-fine=vtk,mesh=coarse:a.vtk
expect_failure 1 'coarse is a mesh; save a field on it' run two n=1 coarse=a.vtk
[ ! -e a.vtk ] || fail 'a run that failed left a file'
run sheet ny=0 nx=3 flow=a.vtk
expect_text a.vtk 'CELLS 0 0'
expect_failure 1 'VTK files are only written' run plane m.positions=a.vtk height=b.vtk

python=$SRCDIR/build/python/bin/python
[ -x "$python" ] || python=python3
"$python" -c 'import meshio' 2> /dev/null || need_tool meshio python3-meshio || skip 'there is no meshio'
DSLGEN=$DSLGEN PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1 "$python" "$SRCDIR/tests/meshes/opened.py"
