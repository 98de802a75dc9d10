#include "cli/backdrops.h"

#include "formats/mesh.h"

static text_vector names_in_kernel(const call *c)
{
    text_vector names = {0};
    FOR_ITEMS (pair, terms_list(&c->kernel->engine->backdrops))
        if (text_equal(pair->items[0]->text, c->kernel->name))
            PUSH(names, pair->items[1]->text);
    return names;
}

static bool is_among(const text_vector *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (text_equal(names->items[i], name))
            return true;
    return false;
}

static bool has_mesh_input(const signature *kernel)
{
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        if (p->structure && structure_kind_of(p) == &structure_mesh)
            return true;
    }
    return false;
}

static bool goes_to_file_of_fields(const call *c, const assignment *given)
{
    int index = call_find(c->kernel, given->name);
    return index >= 0 && c->kernel->parameters.items[index].role == PARAMETER_OUTPUT &&
           format_names_file(given->value) && format_file(given->value).format->encode_fields;
}

/* The one that mesh= names. Without that, the spec's only one, unless the file has another mesh. */
static const char *name_for_file(const call *c, const char *path)
{
    const char *chosen = NULL;
    bool is_placed = has_mesh_input(c->kernel);
    transfer last = {0};
    for (int i = 0; i < c->assignments.count; i++) {
        const assignment *given = &c->assignments.items[i];
        if (!goes_to_file_of_fields(c, given) || !text_equal(format_file(given->value).path, path))
            continue;
        last = (transfer){.file = format_file(given->value), .is_writing = true};
        chosen = chosen ? chosen : codec_setting(&last, "mesh");
        is_placed |= codec_setting(&last, "axes") || text_equal(given->name, "corners");
    }
    text_vector names = names_in_kernel(c);
    text_buffer all = {0};
    for (int i = 0; i < names.count; i++) {
        if (chosen && text_equal(text_lower(names.items[i]), chosen))
            return names.items[i];
        text_add_format(&all, "%s%s", i ? ", " : "", names.items[i]);
    }
    if (chosen)
        codec_fail(&last, "the spec makes no mesh called %s; it names %s", chosen,
                   names.count ? text_of(&all) : "none outside its defines and loops");
    if (is_placed || !names.count || !last.file.format)
        return NULL;
    if (names.count > 1)
        codec_fail(&last, "the spec has the meshes %s; say which, as in %s", text_of(&all),
                   codec_spelled_with(&last, text_format("mesh=%s", names.items[names.count - 1])));
    return names.items[0];
}

void backdrops_keep(call *c)
{
    int before = c->request.kept.count;
    for (int i = 0; i < c->assignments.count; i++) {
        const assignment *given = &c->assignments.items[i];
        if (!goes_to_file_of_fields(c, given))
            continue;
        const char *name = name_for_file(c, format_file(given->value).path);
        if (name && !is_among(&c->request.kept, name))
            PUSH(c->request.kept, name);
    }
    if (c->request.kept.count > before)
        call_load_kernel(c);
}

static const array *part_of(const call *c, const char *name, const char *part)
{
    int index = call_find(c->kernel, text_format("%s %s", name, part));
    return index < 0 ? NULL : c->arguments[index];
}

backdrop backdrop_of_file(const call *c, const char *path)
{
    const char *name = name_for_file(c, path);
    if (!name)
        return (backdrop){0};
    return (backdrop){.name = name,
                      .positions = part_of(c, name, "positions"),
                      .corners = part_of(c, name, "corners"),
                      .cells = part_of(c, name, "cells"),
                      .spacing = part_of(c, name, "spacing"),
                      .origin = part_of(c, name, "origin")};
}

void backdrops_refuse_saving(const call *c, const char *name)
{
    text_vector names = names_in_kernel(c);
    if (is_among(&names, name))
        diag_fail(NULL, "%s is a mesh; save a field on it, as in FIELD=vtk,mesh=%s:out.vtk", name,
                  name);
}
