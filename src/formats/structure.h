/* Structures, such as graphs and meshes: records whose type has a :notation, so that one file fills
   all their fields. To add a kind, define a structure_kind and list it in structure.c, and define
   the formats that hold it. */
#ifndef DSLGEN_FORMATS_STRUCTURE_H
#define DSLGEN_FORMATS_STRUCTURE_H

#include "formats/table.h"
#include "run/values.h"

/* The fields lie side by side among a kernel's parameters, and the arrays among its arguments. */
struct structure {
    const structure_kind *kind;
    const term *notation; /* (KIND OPERAND...) */
    const parameter *fields;
    array **arrays;
    int count;
    const signature *kernel;
    array **arguments; /* all of the kernel's */
    const char *path;  /* of the file that it came from, or NULL */
    void *content;     /* what else that file said, for the kind's own use */
};

struct structure_kind {
    const char *name;

    /* Sets valid arrays, from which the sizes are then taken. `wanted` has the first extent that is
       asked of each field, or -1; they need not agree, and a check can do without them. */
    void (*invent)(structure *s, values_source *source, const int64_t *wanted, bool is_for_timing);

    /* What values of the notation (index KIND) lie below. NULL if the kind has no such values. */
    int64_t (*count_indexed)(const structure *s);

    /* The file, in the kind's usual format, that [...] on the command line stands for. Or NULL. */
    const char *(*file_of_literal)(const char *text);

    /* How the structure's file bears on other parameters. Each may be NULL, or give NULL to leave
       the parameter as any other. Arrays have the declared type and rank, and no content is packed.
     */
    array *(*read_literal)(const structure *s, const parameter *p, const char *text);
    const char *(*print_literal)(const structure *s, const parameter *p, const array *value);
    array *(*read_beside)(const structure *s, transfer *t, file_content content);
    file_content (*write_beside)(const structure *s, transfer *t, const array *values);

    /* The same for a table. The first gives whether it has read it, and the second what to write.
     */
    bool (*read_table_beside)(const structure *s, transfer *t, file_content content, table columns);
    table (*table_to_write)(const structure *s, table columns);
};

/* Fails if dslgen knows no such kind. */
const structure_kind *structure_kind_of(const parameter *field);

/* The input structure whose first field this parameter is; or NULL. */
structure *structure_at(const signature *kernel, array **arguments, int index);

/* The same for an output. */
structure *structure_output_at(const signature *kernel, array **arguments, int index);

/* NULL if it has no such field. */
const parameter *structure_field(const structure *s, const char *field);

/* These fail if the pack's type has no such field, or gives it another type or rank. */
void structure_set(structure *s, const char *field, array *a);
const array *structure_get(const structure *s, const char *field);
int64_t structure_wanted(const structure *s, const int64_t *wanted, const char *field);

/* The size in a field's first extent, as n is in (+ n 1); or else that extent. */
term *structure_size(const structure *s, const char *field);

bool structure_has_rows(const parameter *p, term *size);

/* The kind's hooks, tried in turn for each structure that came from a file. */
array *structures_read_literal(const structure_list *all, const parameter *p, const char *text);
const char *structures_print_literal(const structure_list *all, const parameter *p,
                                     const array *value);
array *structures_read_beside(transfer *t, file_content content);
file_content structures_write_beside(transfer *t, const array *values);
bool structures_read_table_beside(transfer *t, file_content content, table columns);
table structures_table_to_write(const structure_list *all, table columns);

#endif
