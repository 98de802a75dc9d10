/* Fields in VTK's files. vtk_mesh.c and vtk_lattice.c find where each field lies, on a mesh that is
   an input or on a uniform one that the shapes imply, and vtk.c writes the scene that they make. */
#ifndef DSLGEN_FORMATS_VTK_H
#define DSLGEN_FORMATS_VTK_H

#include "formats/codec.h"

/* Elements of one kind: cells, faces or edges. */
typedef struct {
    int dimension;
    int64_t count;
    const array *vertices; /* i32 (COUNT MOST), whose rows may end in -1; NULL in a lattice */
} vtk_block;

enum { ON_VERTICES = -1 };

typedef struct {
    const file_field *given;
    int block;        /* or ON_VERTICES */
    int leading_axes; /* those of its set; the others are components */
} vtk_field;

typedef struct {
    VECTOR(vtk_field) fields;
    VECTOR(vtk_block) blocks;
    int64_t vertex_count;
    const array *positions; /* f64 (COUNT DIMENSIONS); NULL in a lattice */

    /* Of a lattice, from x to z. */
    int64_t sides[3]; /* in vertices */
    double origin[3], spacing[3];
} vtk_scene;

/* Gives false if the command has no mesh. */
bool vtk_place_on_mesh(vtk_scene *scene, const file_fields *fields);

/* The scene is a lattice if that is allowed and will do; otherwise it lists all its elements. */
void vtk_place_on_lattice(vtk_scene *scene, const file_fields *fields, bool may_be_lattice);

/* The first of the fields' transfers that has this setting; or NULL. */
const transfer *vtk_with_setting(const file_fields *fields, const char *name);

const array *vtk_as_type(const array *a, word type);

#endif
