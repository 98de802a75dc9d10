/* Unstructured meshes, as the structure with the notation (mesh KIND SETS REGIONS POINTS). The last
   three are lists of names, for groups of faces, cells and vertices. packs/mesh/unstructured.pack
   has the fields. */
#ifndef DSLGEN_FORMATS_MESH_H
#define DSLGEN_FORMATS_MESH_H

#include "formats/structure.h"

extern const structure_kind structure_mesh;

enum { MOST_CORNERS = 4, NO_VERTEX = -1 };

typedef struct {
    const char *name;
    int dimensions;              /* of space, which are also the vertices of a face */
    int fewest_corners, corners; /* a cell with fewer than the most ends in NO_VERTEX */
} mesh_layout;

const mesh_layout *mesh_layout_of(const structure *s);

/* The one that allows the most with so many dimensions and corners; or NULL. */
const mesh_layout *mesh_layout_for(int64_t dimensions, int64_t corners);

typedef enum { GROUP_OF_FACES, GROUP_OF_CELLS, GROUP_OF_VERTICES } mesh_group_kind;

typedef struct {
    const char *name;
    mesh_group_kind kind;
} mesh_group;

/* In the order of their bits in a mark. */
typedef VECTOR(mesh_group) mesh_groups;
mesh_groups mesh_groups_of(const structure *s);

/* What a reader or an inventor has made. Arrays that the spec's type lacks are left out. */
typedef struct {
    array *positions, *corners, *marked, *marks, *cell_marks, *vertex_marks;
} mesh_arrays;

void mesh_set(structure *s, const mesh_arrays *m);

/* Parts of cells: edges, of 2 vertices, and the faces of tetrahedra, of 3. */

enum { MOST_PARTS = 6 };

typedef struct {
    int32_t vertices[MOST_CORNERS]; /* in ascending order, and then NO_VERTEX */
} mesh_part;

/* Of up to MOST_CORNERS vertices, which may end in NO_VERTEX. */
mesh_part mesh_part_of(const int32_t *vertices, int count);

/* Gives how many parts of this size the cell has. */
int mesh_parts_of_cell(const mesh_layout *layout, const int32_t *corners, int size,
                       mesh_part parts[MOST_PARTS]);

/* (COUNT SIZE): those of the whole mesh, in the order in which packs/mesh numbers them. */
array *mesh_parts(const mesh_layout *layout, const array *corners, int64_t vertex_count, int size,
                  bool only_of_one_cell);

/* The kind's `invent`: part of a grid over the unit square or cube, with its vertices shaken. */
void mesh_invent(structure *s, values_source *source, const int64_t *wanted, bool is_for_timing);

#endif
