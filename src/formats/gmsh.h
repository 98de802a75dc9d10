/* Gmsh's files, in the versions 2.2 and 4.1, as text or binary. gmsh_sections.c finds what one
   says, gmsh_mesh.c makes the declared mesh of that, and gmsh_views.c the fields on it. */
#ifndef DSLGEN_FORMATS_GMSH_H
#define DSLGEN_FORMATS_GMSH_H

#include "formats/gmsh_scanner.h"
#include "formats/mesh.h"

/* Offsets are into the file, for messages. */

typedef struct {
    int64_t tag;
    size_t offset;
    double position[3];
} gmsh_node;

typedef struct {
    int64_t tag;
    size_t offset;
    int64_t nodes[MOST_CORNERS];
    int32_t owner; /* in version 2 its physical group, or 0; in version 4 its entity */
    int8_t dimension, node_count;
} gmsh_element;

/* That the elements with this dimension and owner are in a physical group. */
typedef struct {
    int dimension;
    int32_t owner, group;
} gmsh_membership;

typedef struct {
    int dimension;
    int32_t group;
    const char *name;
} gmsh_name;

/* One step of a $NodeData or an $ElementData. */
typedef struct {
    const char *name;
    size_t offset;
    bool is_on_nodes;
    int64_t step, count, components;
    int64_t *tags;
    double *values;
} gmsh_view;

typedef struct {
    gmsh_scanner scanner;
    int version; /* 2 or 4 */
    gmsh_node *nodes;
    gmsh_element *elements;
    int64_t node_count, element_count;
    VECTOR(gmsh_membership) memberships; /* perhaps with repeats */
    VECTOR(gmsh_name) names;
    VECTOR(gmsh_view) views;
} gmsh_file;

/* The views are passed over unless they are wanted. */
gmsh_file *gmsh_read_sections(const transfer *t, file_content content, bool wants_views);

/* Finding a number by a tag. */

typedef struct {
    int64_t tag, number;
} gmsh_tagged;

typedef struct {
    gmsh_tagged *entries;
    int64_t count;
} gmsh_index;

/* By tag, and then by number. */
void gmsh_sort(gmsh_index *index);

/* The position of an entry with this tag, or -1. */
int64_t gmsh_find(const gmsh_index *index, int64_t tag);

/* The `content` of a mesh that was read. */
typedef struct {
    gmsh_index vertices, cells;
} gmsh_tags;

/* The groups of the spec that an element is in, as the bits of a mark. */
typedef struct {
    gmsh_index by_owner[4]; /* for each dimension */
} gmsh_marks;

/* Fails if the file lacks a group, or a setting names none of the spec's. */
gmsh_marks gmsh_find_groups(transfer *t, const gmsh_file *f, const structure *s);
int32_t gmsh_mark_of(const gmsh_marks *marks, const gmsh_element *e);

/* The kind's `read_beside`. */
array *gmsh_read_view(const structure *s, transfer *t, file_content content);

#endif
