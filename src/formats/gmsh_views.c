/* Fields on a mesh, from the views of a Gmsh file: the mesh's own, or one with the same tags. */
#include "formats/gmsh.h"

#include "formats/fit.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

typedef struct {
    transfer *transfer;
    const gmsh_file *file;
    bool is_on_nodes;
    const char *name;
    int64_t step;
} choice;

static const char *section_of(const choice *c)
{
    return c->is_on_nodes ? "$NodeData" : "$ElementData";
}

/* The one that a setting names; else the one called as the parameter is, or the only one. */
static void choose_name(choice *c)
{
    const char *chosen = codec_setting(c->transfer, "view");
    const char *wanted = chosen ? chosen : c->transfer->declared->name, *only = NULL;
    text_buffer names = {0};
    term_table seen = {0};
    int count = 0;
    for (int i = 0; i < c->file->views.count; i++) {
        const gmsh_view *v = &c->file->views.items[i];
        if (v->is_on_nodes != c->is_on_nodes || !table_visit(&seen, term_string(v->name)))
            continue;
        if (!strcasecmp(v->name, wanted) && (!c->name || text_equal(v->name, wanted)))
            c->name = v->name;
        only = v->name;
        text_add_format(&names, "%s%s", count++ ? ", " : "", gmsh_quoted(v->name));
    }
    if (!c->name && !chosen && count == 1)
        c->name = only;
    if (!count)
        codec_fail(c->transfer, "it has no %s for %s", section_of(c), c->transfer->declared->name);
    if (!c->name)
        codec_fail(c->transfer, "it has no %s called \"%s\"; it has %s%s", section_of(c), wanted,
                   text_of(&names),
                   chosen ? ""
                          : text_format("; choose as in %s",
                                        codec_spelled_with(c->transfer, "view=NAME")));
}

static bool has_name(const choice *c, const gmsh_view *v)
{
    return v->is_on_nodes == c->is_on_nodes && text_equal(v->name, c->name);
}

static void choose_step(choice *c)
{
    int64_t first = INT64_MAX, last = 0;
    bool is_found = false;
    c->step = codec_number(c->transfer, "step", 0, INT32_MAX, -1);
    for (int i = 0; i < c->file->views.count; i++) {
        const gmsh_view *v = &c->file->views.items[i];
        if (has_name(c, v)) {
            first = v->step < first ? v->step : first;
            last = v->step > last ? v->step : last;
            is_found |= v->step == c->step;
        }
    }
    if (c->step >= 0 && !is_found)
        codec_fail(c->transfer,
                   "%s has no step %" PRId64 "; its first is %" PRId64 " and its last %" PRId64,
                   gmsh_quoted(c->name), c->step, first, last);
    if (c->step < 0 && first != last)
        codec_note(c->transfer, "the last step is read, which is step=%" PRId64, last);
    c->step = c->step < 0 ? last : c->step;
}

/* Gmsh gives a vector three components, even in a plane. */
static void copy_rows(const choice *c, const gmsh_view *v, const gmsh_index *tags, array *field,
                      bool *is_set)
{
    const parameter *p = c->transfer->declared;
    int64_t width = field->count / field->extents[0];
    if (v->components != width && (v->components != 3 || width != 2))
        gmsh_fail_at(&c->file->scanner, v->offset,
                     "%s has %" PRId64 " component%s, but %s is declared %s", gmsh_quoted(v->name),
                     v->components, v->components == 1 ? "" : "s", p->name, p->shape);
    for (int64_t row = 0; row < v->count; row++) {
        int64_t entry = gmsh_find(tags, v->tags[row]);
        if (entry < 0)
            continue;
        const double *values = v->values + row * v->components;
        if (v->components > width && values[width] != 0)
            codec_note(c->transfer, "the third component is left out");
        is_set[tags->entries[entry].number] = true;
        memcpy((double *)field->data + tags->entries[entry].number * width, values,
               (size_t)width * sizeof *values);
    }
}

/* An extent that is not a number takes the view's components. */
static array *new_field(const choice *c, const gmsh_view *v, int64_t rows)
{
    const parameter *p = c->transfer->declared;
    int64_t extents[HIGHEST_RANK] = {rows};
    for (int axis = 1; axis < p->rank; axis++)
        extents[axis] = p->extents[axis]->kind == TERM_INTEGER ? p->extents[axis]->integer
                        : axis == 1                            ? v->components
                                                               : 1;
    return codec_new_array(c->transfer, W_F64, p->rank, extents);
}

/* A partitioned mesh has several sections for one step. */
static array *gather(const choice *c, const gmsh_index *tags, int64_t rows)
{
    array *field = NULL;
    bool *is_set = memory_allocate_bytes((size_t)rows);
    size_t offset = 0;
    for (int i = 0; i < c->file->views.count; i++) {
        const gmsh_view *v = &c->file->views.items[i];
        if (!has_name(c, v) || v->step != c->step)
            continue;
        field = field ? field : new_field(c, v, rows);
        offset = v->offset;
        copy_rows(c, v, tags, field, is_set);
    }
    for (int64_t i = 0; i < tags->count; i++)
        if (!is_set[tags->entries[i].number])
            gmsh_fail_at(&c->file->scanner, offset, "%s has no value for %s %" PRId64,
                         gmsh_quoted(c->name), c->is_on_nodes ? "node" : "element",
                         tags->entries[i].tag);
    return field;
}

static void check_settings(const transfer *t)
{
    for (const char *at = t->file.settings; (at = strchr(at, ','));)
        if (!text_starts_with(++at, "view=") && !text_starts_with(at, "step="))
            codec_fail(t, "\"%.*s\" is not among the settings for reading a field: view= step=",
                       (int)strcspn(at, ","), at);
}

array *gmsh_read_view(const structure *s, transfer *t, file_content content)
{
    bool is_on_nodes = structure_has_rows(t->declared, structure_size(s, "positions"));
    if (t->file.format != &format_gmsh ||
        (!is_on_nodes && !structure_has_rows(t->declared, structure_size(s, "corners"))))
        return NULL;
    check_settings(t);
    choice c = {t, gmsh_read_sections(t, content, true), .is_on_nodes = is_on_nodes};
    choose_name(&c);
    choose_step(&c);
    const gmsh_tags *tags = s->content;
    return fit_input(t,
                     gather(&c, is_on_nodes ? &tags->vertices : &tags->cells,
                            structure_get(s, is_on_nodes ? "positions" : "corners")->extents[0]));
}
