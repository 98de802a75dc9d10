#!/bin/sh
# Gmsh's files, and the meshes that check and bench make up. strip-*.msh are strip.msh as Gmsh 4.15
# saves it. tests/vtk.sh has the outputs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cp "$SRCDIR"/tests/meshes/*.msh "$SRCDIR"/tests/meshes/stored.* .

run() {
    kernel=$1
    shift
    "$DSLGEN" run stored.ins --reference --kernel "$kernel" "$@"
}

# holds FILE ROWS: with a space between the rows.
holds() {
    [ "$(xargs < "$1")" = "$2" ] || fail "$1 holds $(xargs < "$1"), not $2"
}

plane() {
    run plane "m=$1" positions=positions.csv cells=cells.csv cell-marks=cell-marks.csv \
        faces=faces.csv marks=marks.csv vertex-marks=vertex-marks.csv 2> notes || fail "$(cat notes)"
}

# What a file gives

plane strip.msh
expect_text notes '1 of its 7 nodes is in no cell'
gzip -c strip.msh > strip.msh.gz
{ printf '\357\273\277' && sed 's/$/ \r/; 20s/^/\n/; 21s/ /\t /g' strip.msh; } > edited.txt
for file in strip.msh strip.msh.gz edited.txt; do
    plane $file
    holds positions.csv '0,0 1,0 2,0 0,1 1,1.5 2,1'
    holds cells.csv '0,1,4,3 1,2,5,-1 1,4,5,-1'
    holds cell-marks.csv '0 4 0'
    holds faces.csv '3,0 0,1'
    holds marks.csv '3 2'
    holds vertex-marks.csv '0 0 8 0 0 0'
done

# Gmsh numbers the nodes and orders the elements anew, so these have positions in their place.
placed() {
    paste -d, "$1" "$2" | awk -F, 'NR == FNR { at[NR - 1] = $1 ":" $2; next }
        { for (i = 1; i < NF; i++) printf "%s/", at[$i]; print $NF }' positions.csv - | sort
}
for file in strip-*.msh; do
    plane "$file"
    placed cells.csv cell-marks.csv > rows
    holds rows '0:0/1:0/1:1.5/0:1/0 1:0/1:1.5/2:1//0 1:0/2:0/2:1//4'
    placed faces.csv marks.csv > rows
    holds rows '0:0/1:0/2 0:1/0:0/3'
    paste -d, positions.csv vertex-marks.csv | grep -v ',0$' > rows
    holds rows '2,0,8'
done

plane 'msh,inlet=7+Side Wall,side wall=,steel=ALL:strip.msh'
holds faces.csv '3,0 0,1 2,5'
holds marks.csv '1 1 1'
holds cell-marks.csv '4 4 4'

wedge='msh,inlet=4,side wall=,steel=9,pin=:'
run solid "m=${wedge}wedge.msh" cells=cells.csv faces=faces.csv
holds cells.csv '0,1,2,3 1,2,3,4'
holds faces.csv '0,2,1'

sed '/^1[23] 1 2/s/ 2 [27] / 2 0 /; /^11 /s/ 2 2 / 2 0 /' strip.msh > empty-group.msh
plane empty-group.msh
expect_text notes 'no element is in "side wall"'

# One triangle, in binary with the high byte first.
int() { for n; do printf '%b' "\\0\\0\\0\\0$n"; done; }
real() { for n; do printf '%b\0\0\0\0\0\0\0' "\\0$n"; done; }
{
    printf '%s\n2.2 1 8\n' "\$MeshFormat" && int 1
    printf '\n%s\n%s\n3\n' "\$EndMeshFormat" "\$Nodes"
    int 3 && real 0 0 0 && int 2 && real 100 0 0 && int 1 && real 0 100 0
    printf '\n%s\n%s\n1\n' "\$EndNodes" "\$Elements" && int 2 1 0 1 3 2 1
    printf '\n%s\n' "\$EndElements"
} > big.msh
none='msh,inlet=,side wall=,steel=,pin=:'
plane "${none}big.msh"
holds positions.csv '0,2 2,0 0,0'
holds cells.csv '2,1,0,-1'

# Fields

views() {
    run views m=strip.msh "$@" at-vertices=heat.csv at-cells=flow.csv
}
views heat=views.msh flow=views.msh 2> notes
holds heat.csv '1 2 3 4 5 6'
holds flow.csv '-1,-2 -3,-4 -5,-6'
expect_text notes 'the last step is read, which is step=1'
cp heat.csv given.csv
views heat=given.csv flow=msh,view=Flow,step=0:views.msh 2> notes
holds heat.csv '1 2 3 4 5 6'
holds flow.csv '1,2 3,4 5,6'
expect_failure 1 'called "speed"; it has "flow"' views heat=views.msh flow=msh,view=speed:views.msh
expect_failure 1 'has no step 2' views heat=views.msh flow=msh,step=2:views.msh
expect_failure 1 "it has no \$NodeData for heat" views heat=strip.msh flow=views.msh
sed 's/^30 3/31 3/' views.msh > bad.msh
expect_failure 1 'bad.msh:4: error: "Temperature at rest" has no value for node 30' \
    views heat=bad.msh flow=views.msh

# Mistakes

# refuses FILE SED-SCRIPT MESSAGE
refuses() {
    sed "$2" "$1" > bad.msh
    if [ "$1" = wedge.msh ]; then
        expect_failure 1 "$3" run solid "m=${wedge}bad.msh" cells=cells.csv
    else
        expect_failure 1 "$3" run plane m=bad.msh cells=cells.csv
    fi
}
refuses strip.msh '1s/.*/solid cube/' 'bad.msh:1: error: a Gmsh file of version 2.2 or 4.1 starts'
refuses strip.msh '2s/2.2/4/' ':2: error: version 4 of'
refuses strip.msh 6d ':4: error: this section has no'
refuses strip.msh '11s/"$//' ':11: error: the name "side wall" has no closing quote'
refuses strip.msh '16s/7/8/' ":24: error: expected a node's tag, but found \"\$EndNodes\""
refuses strip.msh '16s/7/6/' ":23: error: expected \"\$EndNodes\""
refuses strip.msh '16s/7/2000000000/' ':16: error: the number of nodes is 2000000000, but'
refuses strip.msh '23s/1.5/1,5/' ':23: error: expected a coordinate, but found "1,5"'
refuses strip.msh '23s/1.5/nan/' ':23: error: a coordinate of node 50 is not finite'
refuses strip.msh '23s/ 0$/ 0.01/' ':23: error: a plane mesh must have one z throughout'
refuses strip.msh '18s/^5/50/' ':23: error: there is already a node 50'
refuses strip.msh '33s/ 60//' ":33: error: expected the tag of one of an element's nodes, but found the end"
refuses strip.msh '33s/$/ 10/' ':33: error: expected the end of the line, but found "10"'
refuses strip.msh '33s/60/61/' ':33: error: element 21, a triangle, has node 61, which is not listed'
refuses strip.msh '33s/60/20/' ':33: error: element 21, a triangle, has node 20 twice'
refuses strip.msh '33s/^21 2/21 9/' ':33: error: elements of type 9 are of the second order'
refuses strip.msh '33s/^21 2/21 5/' ':33: error: hexahedra are not read'
refuses strip.msh '30s/20$/50/' ':30: error: element 12, a line, is in a group that the spec names, but is a face of no cell'
refuses strip.msh '27s/30$/5/' ':27: error: element 1, a point, is in a group that the spec names, but no cell has its node 5'
refuses strip.msh "34,\$d" ':33: error: the file is cut short'
refuses strip.msh '26s/9/5/; 32,35d' 'the file has no cells'
refuses strip.msh 's/inlet/inlets/' 'no physical group of curves called "inlet"; it has "inlets", "side wall", 7; choose as in m=msh,inlet=inlets:bad.msh'
refuses strip.msh 's/"steel/"iron/; s/"pin/"steel/' 'surfaces called "steel", only one of points; it has "all", "iron"'
refuses wedge.msh '10s/2 5/2 6/' ':10: error: the section claims 6 nodes, but has 5'
refuses wedge.msh '25s/2 3/2 2/' ':28: error: the blocks have more than the 2 elements'
refuses wedge.msh '27s/2$/5/' ':27: error: element 1, a triangle, is in a group'
expect_failure 1 'strip.msh:32: error: element 20, a quadrilateral, cannot be in m, which is declared (mesh triangles); the file has a (mesh mixed)' \
    run triangles m=strip.msh cells=cells.csv
expect_failure 1 'wedge.msh:29: error: element 2, a tetrahedron, cannot be in m' \
    run plane m=wedge.msh cells=cells.csv
expect_failure 1 'the file has only a (mesh mixed)' run solid m=strip.msh cells=cells.csv
expect_failure 1 '"outlet" is not among the groups that the spec names' \
    run plane m=msh,outlet=7:strip.msh cells=cells.csv
head -c 1000 strip-4-binary.msh > bad.msh
expect_failure 1 'cannot read bad.msh: at byte' run plane m=bad.msh cells=cells.csv

# Public files, with their numbers of cells

count() {
    [ "$(run "$1" "m=$none$data/meshes/$2" cells=csv:/dev/stdout | wc -l)" -eq "$3" ] ||
        fail "$2 has not $3 cells"
}
if [ -n "$data" ]; then
    count triangles square.msh 184
    count triangles annulus.msh 98
    count solid box.msh 1105
    count solid cuubat.msh 1391
fi

# Made-up meshes. 48 tetrahedra fill a cube of 2 by 2 by 2, with 8 triangles on each side.

"$DSLGEN" bench stored.ins c --kernel solid nc=48 --seconds 0.01 > out
expect_text out 'solid with nv=27 nc=48 nm=48, and noise in m'
