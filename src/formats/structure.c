#include "formats/structure.h"

#include "formats/graph.h"
#include "formats/mesh.h"
#include "formats/sparse.h"
#include "sexpr/printer.h"
#include "transform/form.h"

static const structure_kind *const kinds[] = {&structure_graph, &structure_sparse, &structure_mesh,
                                              NULL};

const structure_kind *structure_kind_of(const parameter *field)
{
    const term *name = form_as_list(field->structure)->items[0];
    for (const structure_kind *const *kind = kinds; *kind; kind++)
        if (term_is_symbol(name, (*kind)->name))
            return *kind;
    diag_fail(name->origin, "%s has the notation %s, which no format of files holds", field->record,
              name->text);
}

static structure *find(const signature *kernel, array **arguments, int index, parameter_role role)
{
    const parameter *p = &kernel->parameters.items[index];
    if (!p->structure || p->role != role || signature_is_later_field(kernel, index))
        return NULL;
    structure *s = NEW(structure);
    *s = (structure){
        structure_kind_of(p), form_as_list(p->structure), p, arguments + index, .count = 1,
        .kernel = kernel,     .arguments = arguments};
    while (signature_is_later_field(kernel, index + s->count))
        s->count++;
    return s;
}

structure *structure_at(const signature *kernel, array **arguments, int index)
{
    return find(kernel, arguments, index, PARAMETER_INPUT);
}

structure *structure_output_at(const signature *kernel, array **arguments, int index)
{
    return find(kernel, arguments, index, PARAMETER_OUTPUT);
}

/* Fields */

const parameter *structure_field(const structure *s, const char *field)
{
    for (const parameter *p = s->fields; p < s->fields + s->count; p++)
        if (text_equal(p->field, field))
            return p;
    return NULL;
}

static const parameter *needed_field(const structure *s, const char *field)
{
    const parameter *p = structure_field(s, field);
    if (!p)
        diag_fail(s->notation->origin, "a type with the notation %s needs the field %s",
                  print_term(s->notation), field);
    return p;
}

void structure_set(structure *s, const char *field, array *a)
{
    const parameter *p = needed_field(s, field);
    if (p->type != a->type || p->rank != a->rank)
        diag_fail(s->notation->origin, "under the notation %s, %s must be %s with %d ax%ss",
                  print_term(s->notation), p->name, element_name(a->type), a->rank,
                  a->rank == 1 ? "i" : "e");
    s->arrays[p - s->fields] = a;
}

const array *structure_get(const structure *s, const char *field)
{
    return s->arrays[needed_field(s, field) - s->fields];
}

int64_t structure_wanted(const structure *s, const int64_t *wanted, const char *field)
{
    return wanted[needed_field(s, field) - s->fields];
}

static term *first_variable(term *t)
{
    FOR_ITEMS (item, t)
        if (first_variable(item))
            return first_variable(item);
    return t->kind == TERM_VARIABLE ? t : NULL;
}

term *structure_size(const structure *s, const char *field)
{
    term *extent = needed_field(s, field)->extents[0];
    return first_variable(extent) ? first_variable(extent) : extent;
}

bool structure_has_rows(const parameter *p, term *size)
{
    return p->rank > 0 && term_equal(p->extents[0], size);
}

/* Other parameters */

array *structures_read_literal(const structure_list *all, const parameter *p, const char *text)
{
    array *found = NULL;
    for (int i = 0; i < all->count && !found; i++)
        if (all->items[i]->path && all->items[i]->kind->read_literal)
            found = all->items[i]->kind->read_literal(all->items[i], p, text);
    return found;
}

const char *structures_print_literal(const structure_list *all, const parameter *p,
                                     const array *value)
{
    const char *text = NULL;
    for (int i = 0; i < all->count && !text; i++)
        if (all->items[i]->path && all->items[i]->kind->print_literal)
            text = all->items[i]->kind->print_literal(all->items[i], p, value);
    return text;
}

array *structures_read_beside(transfer *t, file_content content)
{
    const structure_list *all = &t->structures;
    array *found = NULL;
    for (int i = 0; i < all->count && !found; i++)
        if (all->items[i]->path && all->items[i]->kind->read_beside)
            found = all->items[i]->kind->read_beside(all->items[i], t, content);
    return found;
}

file_content structures_write_beside(transfer *t, const array *values)
{
    const structure_list *all = &t->structures;
    file_content content = {0};
    for (int i = 0; i < all->count && !content.bytes; i++)
        if (all->items[i]->path && all->items[i]->kind->write_beside)
            content = all->items[i]->kind->write_beside(all->items[i], t, values);
    return content;
}

bool structures_read_table_beside(transfer *t, file_content content, table columns)
{
    const structure_list *all = &t->structures;
    for (int i = 0; i < all->count; i++)
        if (all->items[i]->path && all->items[i]->kind->read_table_beside &&
            all->items[i]->kind->read_table_beside(all->items[i], t, content, columns))
            return true;
    return false;
}

table structures_table_to_write(const structure_list *all, table columns)
{
    for (int i = 0; i < all->count; i++)
        if (all->items[i]->path && all->items[i]->kind->table_to_write)
            columns = all->items[i]->kind->table_to_write(all->items[i], columns);
    return columns;
}
