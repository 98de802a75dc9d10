/* Which of a Gmsh file's physical groups stand for the groups that a spec names. A setting such as
   wall=top+bottom says so; otherwise it is the one of the same name, or number. */
#include "formats/gmsh.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 24 };

static const char *const kinds_of_entity[] = {"points", "curves", "surfaces", "volumes"};

typedef struct {
    transfer *transfer;
    const gmsh_file *file;
    VECTOR(gmsh_name) known; /* all the file's groups; those with no name have their numbers */
    VECTOR(gmsh_tagged) members[4];
} matcher;

static void list_groups(matcher *m)
{
    term_table seen = {0};
    for (int i = 0; i < m->file->names.count + m->file->memberships.count; i++) {
        int at = i - m->file->names.count;
        gmsh_name n = at < 0 ? m->file->names.items[i]
                             : (gmsh_name){m->file->memberships.items[at].dimension,
                                           m->file->memberships.items[at].group, NULL};
        if (table_visit(&seen, term_integer((int64_t)n.group * 4 + n.dimension)) || n.name)
            PUSH(m->known, n);
    }
}

/* From the best. Settings arrive in lower case, so a name may match in any. */
typedef enum { BY_NAME, BY_NAME_IN_ANY_CASE, BY_NUMBER, WAY_COUNT } way;

static bool matches(const gmsh_name *n, const char *wanted, way how)
{
    if (how == BY_NUMBER)
        return text_equal(text_format("%" PRId32, n->group), wanted);
    return n->name && !(how == BY_NAME ? strcmp : strcasecmp)(n->name, wanted);
}

static const char *describe_groups(const matcher *m, int dimension)
{
    text_buffer list = {0};
    int count = 0;
    for (const gmsh_name *n = m->known.items; n && n < m->known.items + m->known.count; n++)
        if (n->dimension == dimension && ++count <= MOST_LISTED)
            text_add_format(&list, "%s%s", count > 1 ? ", " : "",
                            n->name ? gmsh_quoted(n->name) : text_format("%" PRId32, n->group));
    if (count > MOST_LISTED)
        text_add_format(&list, " and %d more", count - MOST_LISTED);
    return count ? text_of(&list) : "none";
}

static _Noreturn void refuse_group(const matcher *m, const char *own, const char *wanted,
                                   int dimension)
{
    text_speller speller = {.wanted = wanted};
    const char *elsewhere = "";
    for (const gmsh_name *n = m->known.items; n && n < m->known.items + m->known.count; n++) {
        if (n->dimension == dimension && n->name)
            text_offer(&speller, n->name);
        else if (matches(n, wanted, BY_NAME_IN_ANY_CASE))
            elsewhere = text_format(", only one of %s", kinds_of_entity[n->dimension]);
    }
    const char *setting = text_format("%s=%s", own, speller.best ? speller.best : "NAME");
    codec_fail(m->transfer, "it has no physical group of %s called \"%s\"%s; it has %s%s",
               kinds_of_entity[dimension], wanted, elsewhere, describe_groups(m, dimension),
               own == wanted ? text_format("; choose as in %s=%s", m->transfer->declared->record,
                                           codec_spelled_with(m->transfer, setting))
                             : "");
}

static void add_members(matcher *m, const gmsh_name *group, int bit)
{
    for (int i = 0; i < m->file->memberships.count; i++) {
        const gmsh_membership *in = &m->file->memberships.items[i];
        if (in->dimension == group->dimension && in->group == group->group)
            PUSH(m->members[in->dimension], ((gmsh_tagged){in->owner, (int64_t)1 << bit}));
    }
}

static void add_group(matcher *m, const char *own, const char *wanted, int dimension, int bit)
{
    const gmsh_name *found = NULL;
    for (way how = own == wanted ? BY_NAME : BY_NAME_IN_ANY_CASE; how < WAY_COUNT && !found;
         how++) {
        for (const gmsh_name *n = m->known.items; n && n < m->known.items + m->known.count; n++) {
            if (n->dimension != dimension || !matches(n, wanted, how))
                continue;
            if (found && how == BY_NAME_IN_ANY_CASE && !text_equal(found->name, n->name))
                codec_fail(m->transfer,
                           "\"%s\" could be %s or %s; give its number, %" PRId32 " or %" PRId32,
                           wanted, gmsh_quoted(found->name), gmsh_quoted(n->name), found->group,
                           n->group);
            found = n;
            add_members(m, n, bit);
        }
    }
    if (!found)
        refuse_group(m, own, wanted, dimension);
}

static void check_settings(const transfer *t, const mesh_groups *groups)
{
    for (const char *at = t->file.settings; (at = strchr(at, ','));) {
        at++;
        const char *name = text_copy(at, strcspn(at, ",="));
        text_buffer names = {0};
        bool is_known = false;
        for (int k = 0; k < groups->count; k++) {
            is_known |= text_equal(text_lower(groups->items[k].name), name);
            text_add_format(&names, "%s\"%s\"", k ? ", " : "", groups->items[k].name);
        }
        if (!is_known)
            codec_fail(t, "\"%s\" is not among the groups that the spec names: %s", name,
                       groups->count ? text_of(&names) : "there are none");
    }
}

/* Each owner once, with all its bits. */
static gmsh_index merged(gmsh_tagged *entries, int count)
{
    gmsh_index index = {entries, count};
    gmsh_sort(&index);
    index.count = 0;
    for (int i = 0; i < count; i++) {
        if (index.count && entries[index.count - 1].tag == entries[i].tag)
            entries[index.count - 1].number |= entries[i].number;
        else
            entries[index.count++] = entries[i];
    }
    return index;
}

gmsh_marks gmsh_find_groups(transfer *t, const gmsh_file *f, const structure *s)
{
    int top = mesh_layout_of(s)->dimensions;
    const int dimensions[] = {
        [GROUP_OF_FACES] = top - 1, [GROUP_OF_CELLS] = top, [GROUP_OF_VERTICES] = 0};
    mesh_groups groups = mesh_groups_of(s);
    matcher m = {.transfer = t, .file = f};
    check_settings(t, &groups);
    list_groups(&m);
    for (int bit = 0; bit < groups.count; bit++) {
        const char *own = groups.items[bit].name, *chosen = codec_setting(t, text_lower(own));
        int dimension = dimensions[groups.items[bit].kind];
        if (!chosen)
            add_group(&m, own, own, dimension, bit);
        while (chosen && *chosen) {
            size_t length = strcspn(chosen, "+");
            add_group(&m, own, text_copy(chosen, length), dimension, bit);
            chosen += length + (chosen[length] == '+');
        }
    }
    gmsh_marks marks;
    for (int dimension = 0; dimension < 4; dimension++)
        marks.by_owner[dimension] = merged(m.members[dimension].items, m.members[dimension].count);
    return marks;
}

int32_t gmsh_mark_of(const gmsh_marks *marks, const gmsh_element *e)
{
    const gmsh_index *index = &marks->by_owner[e->dimension];
    int64_t at = gmsh_find(index, e->owner);
    return at < 0 ? 0 : (int32_t)index->entries[at].number;
}
