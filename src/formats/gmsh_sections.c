/* What a Gmsh file says, section by section, before it is compared with a spec. */
#include "formats/gmsh.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_SECOND_ORDER_TYPE = 19, MOST_COMPONENTS = 1024 };

static int32_t take_tag(gmsh_scanner *s, const char *what)
{
    return (int32_t)gmsh_within(s, GMSH_INT, -INT32_MAX, INT32_MAX, what);
}

static int take_dimension(gmsh_scanner *s, gmsh_number form)
{
    return (int)gmsh_within(s, form, 0, 3, "a dimension");
}

static void skip_integers(gmsh_scanner *s, int64_t count, const char *what)
{
    while (count-- > 0)
        gmsh_integer(s, GMSH_INT, what);
}

static void skip_reals(gmsh_scanner *s, int64_t count, const char *what)
{
    while (count-- > 0)
        gmsh_real(s, what);
}

static const char *take_name(gmsh_scanner *s)
{
    const char *line = gmsh_line(s);
    size_t length = strlen(line);
    if (*line != '"')
        return line;
    if (length < 2 || line[length - 1] != '"')
        gmsh_fail_at(s, s->last, "the name %s has no closing quote", gmsh_quoted(line + 1));
    return text_copy(line + 1, length - 2);
}

/* A section may come more than once, and then adds to what there is. */
static void *with_room(const gmsh_file *f, const void *items, int64_t count, int64_t more,
                       size_t size)
{
    if (count + more > INT32_MAX)
        gmsh_fail_at(&f->scanner, f->scanner.last, "a mesh can have at most %d nodes and elements",
                     INT32_MAX);
    codec_require_memory(f->scanner.transfer, (double)(count + more) * (double)size);
    void *room = memory_allocate_bytes((size_t)(count + more) * size);
    return count ? memcpy(room, items, (size_t)count * size) : room;
}

/* The header */

static void read_format(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    s->is_binary = false;
    double version = gmsh_real(s, "a version");
    if (!(version >= 2 && version <= 2.2) && version != 4.1)
        gmsh_fail_at(s, s->last,
                     "version %g of Gmsh's format is not read, only 2.2 and 4.1; convert it with "
                     "gmsh FILE -save -format msh41",
                     version);
    if (f->version && f->version != (int)version)
        gmsh_fail_at(s, s->last, "the file changes its version here");
    f->version = (int)version;
    bool is_binary = gmsh_within(s, GMSH_TEXT, 0, 1, "the kind of file, 0 or 1,");
    s->size_bytes = (int)gmsh_within(s, GMSH_TEXT, 0, 16, "the size of a number");
    if (is_binary && s->size_bytes != 8 && (s->size_bytes != 4 || f->version == 2))
        gmsh_fail_at(s, s->last, "binary numbers of %d bytes are not read", s->size_bytes);
    s->is_binary = is_binary;
    s->is_big_endian = false;
    gmsh_end_line(s);
    int64_t one = is_binary ? gmsh_integer(s, GMSH_INT, "the number 1") : 1;
    if (one != 1 && one != 1 << 24)
        gmsh_fail_at(s, s->last, "expected the binary number 1, which shows the order of bytes");
    s->is_big_endian = one != 1;
}

/* Groups */

static void read_names(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    int64_t count = gmsh_count(s, GMSH_TEXT, "the number of names");
    gmsh_end_line(s);
    while (count--) {
        gmsh_name n = {.dimension = take_dimension(s, GMSH_TEXT)};
        n.group = (int32_t)gmsh_within(s, GMSH_TEXT, 0, INT32_MAX, "a physical group's tag");
        n.name = take_name(s);
        PUSH(f->names, n);
    }
}

/* What lies between two partitions lists the groups of the entity that it cuts, but is in none. A
   negative tag only turns an entity round. */
static void read_entity(gmsh_file *f, int dimension, bool is_partitioned)
{
    gmsh_scanner *s = &f->scanner;
    int32_t tag = take_tag(s, "an entity's tag");
    int parent_dimension = dimension;
    if (is_partitioned) {
        parent_dimension = take_dimension(s, GMSH_INT);
        take_tag(s, "the tag of an entity's parent");
        skip_integers(s, gmsh_count(s, GMSH_SIZE, "the number of partitions"), "a partition");
    }
    skip_reals(s, dimension ? 6 : 3, "a coordinate");
    for (int64_t count = gmsh_count(s, GMSH_SIZE, "the number of physical groups"); count--;) {
        int32_t group = abs(take_tag(s, "a physical group's tag"));
        if (parent_dimension == dimension)
            PUSH(f->memberships, ((gmsh_membership){dimension, tag, group}));
    }
    if (dimension)
        skip_integers(s, gmsh_count(s, GMSH_SIZE, "the number of bounding entities"),
                      "an entity's tag");
    gmsh_end_record(s);
}

static void read_entity_lists(gmsh_file *f, bool is_partitioned)
{
    int64_t counts[4];
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = gmsh_count(&f->scanner, GMSH_SIZE, "the number of entities");
    gmsh_end_record(&f->scanner);
    for (int dimension = 0; dimension < 4; dimension++)
        while (counts[dimension]--)
            read_entity(f, dimension, is_partitioned);
}

static void read_entities(gmsh_file *f)
{
    read_entity_lists(f, false);
}

static void read_partitioned_entities(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    gmsh_integer(s, GMSH_SIZE, "the number of partitions");
    gmsh_end_record(s);
    int64_t ghosts = gmsh_count(s, GMSH_SIZE, "the number of ghost entities");
    gmsh_end_record(s);
    while (ghosts--) {
        skip_integers(s, 2, "a ghost entity and its partition");
        gmsh_end_record(s);
    }
    read_entity_lists(f, true);
}

/* Blocks, in which version 4 lists nodes and elements */

typedef struct {
    const char *things;
    size_t offset;
    int64_t blocks, total, left;
} block_list;

static block_list start_blocks(gmsh_scanner *s, const char *things)
{
    block_list list = {things, s->at, .blocks = gmsh_count(s, GMSH_SIZE, "the number of blocks")};
    list.left = list.total = gmsh_count(s, GMSH_SIZE, text_format("the number of %s", things));
    gmsh_integer(s, GMSH_SIZE, "the least tag");
    gmsh_integer(s, GMSH_SIZE, "the greatest tag");
    gmsh_end_record(s);
    return list;
}

static int64_t take_block_size(gmsh_scanner *s, block_list *list)
{
    int64_t count = gmsh_count(s, GMSH_SIZE, "the size of a block");
    if (count > list->left)
        gmsh_fail_at(s, s->last, "the blocks have more than the %" PRId64 " %s of their section",
                     list->total, list->things);
    list->left -= count;
    gmsh_end_record(s);
    return count;
}

static void end_blocks(const gmsh_scanner *s, const block_list *list)
{
    if (list->left)
        gmsh_fail_at(s, list->offset, "the section claims %" PRId64 " %s, but has %" PRId64,
                     list->total, list->things, list->total - list->left);
}

/* Nodes */

static void read_position(gmsh_scanner *s, gmsh_node *node)
{
    node->offset = s->at;
    for (int axis = 0; axis < 3; axis++) {
        node->position[axis] = gmsh_real(s, "a coordinate");
        if (!isfinite(node->position[axis]))
            gmsh_fail_at(s, s->last, "a coordinate of node %" PRId64 " is not finite", node->tag);
    }
}

static void read_listed_nodes(gmsh_file *f, bool is_parametric)
{
    gmsh_scanner *s = &f->scanner;
    int64_t count = gmsh_count(s, GMSH_TEXT, "the number of nodes");
    f->nodes = with_room(f, f->nodes, f->node_count, count, sizeof *f->nodes);
    gmsh_end_line(s);
    while (count--) {
        gmsh_node *node = &f->nodes[f->node_count++];
        node->tag = gmsh_within(s, GMSH_INT, 0, INT64_MAX, "a node's tag");
        read_position(s, node);
        if (is_parametric) {
            int dimension = take_dimension(s, GMSH_INT);
            take_tag(s, "an entity's tag");
            skip_reals(s, dimension % 3, "a parametric coordinate");
        }
        gmsh_end_record(s);
    }
}

static void read_nodes_2(gmsh_file *f)
{
    read_listed_nodes(f, false);
}

static void read_parametric_nodes_2(gmsh_file *f)
{
    read_listed_nodes(f, true);
}

static void read_nodes_4(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    block_list list = start_blocks(s, "nodes");
    f->nodes = with_room(f, f->nodes, f->node_count, list.total, sizeof *f->nodes);
    while (list.blocks--) {
        int dimension = take_dimension(s, GMSH_INT);
        take_tag(s, "an entity's tag");
        bool is_parametric = gmsh_within(s, GMSH_INT, 0, 1, "whether nodes are parametric");
        int64_t count = take_block_size(s, &list);
        for (int64_t k = 0; k < count; k++) {
            f->nodes[f->node_count + k].tag =
                gmsh_within(s, GMSH_SIZE, 0, INT64_MAX, "a node's tag");
            gmsh_end_record(s);
        }
        while (count--) {
            read_position(s, &f->nodes[f->node_count++]);
            skip_reals(s, is_parametric ? dimension : 0, "a parametric coordinate");
            gmsh_end_record(s);
        }
    }
    end_blocks(s, &list);
}

/* Elements */

/* Gives an element with only its dimension and its number of nodes. */
static gmsh_element take_type(gmsh_scanner *s)
{
    static const char *const solids[] = {"hexahedra", "prisms", "pyramids"};
    int64_t type = gmsh_within(s, GMSH_INT, 1, INT32_MAX, "an element's type");
    switch (type) {
    case 15: return (gmsh_element){.dimension = 0, .node_count = 1};
    case 1: return (gmsh_element){.dimension = 1, .node_count = 2};
    case 2: return (gmsh_element){.dimension = 2, .node_count = 3};
    case 3: return (gmsh_element){.dimension = 2, .node_count = 4};
    case 4: return (gmsh_element){.dimension = 3, .node_count = 4};
    case 5:
    case 6:
    case 7:
        gmsh_fail_at(s, s->last, "%s are not read, only triangles, quadrilaterals and tetrahedra",
                     solids[type - 5]);
    default:
        gmsh_fail_at(s, s->last,
                     "elements of type %" PRId64 " are %s; only those of the first order are read, "
                     "as gmsh -order 1 makes them",
                     type,
                     type <= LAST_SECOND_ORDER_TYPE ? "of the second order"
                                                    : "of a higher order, or unknown");
    }
}

static gmsh_element start_element(gmsh_scanner *s, gmsh_number form, gmsh_element like)
{
    like.offset = s->at;
    like.tag = gmsh_within(s, form, 0, INT64_MAX, "an element's tag");
    return like;
}

static void end_element(gmsh_file *f, gmsh_number form, gmsh_element e)
{
    for (int k = 0; k < e.node_count; k++)
        e.nodes[k] = gmsh_integer(&f->scanner, form, "the tag of one of an element's nodes");
    gmsh_end_record(&f->scanner);
    f->elements[f->element_count++] = e;
}

/* Of its tags, the first is its physical group. */
static void end_element_2(gmsh_file *f, gmsh_element e, int64_t tags)
{
    e.owner = tags ? abs(take_tag(&f->scanner, "a physical group's tag")) : 0;
    skip_integers(&f->scanner, tags - 1, "one of an element's tags");
    const gmsh_element *before = f->element_count ? &f->elements[f->element_count - 1] : NULL;
    if (e.owner && (!before || before->owner != e.owner || before->dimension != e.dimension))
        PUSH(f->memberships, ((gmsh_membership){e.dimension, e.owner, e.owner}));
    end_element(f, GMSH_INT, e);
}

static void read_elements_2(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    block_list list = {"elements", s->at,
                       .total = gmsh_count(s, GMSH_TEXT, "the number of elements")};
    f->elements = with_room(f, f->elements, f->element_count, list.total, sizeof *f->elements);
    gmsh_end_line(s);
    for (list.left = list.total; list.left && !s->is_binary; list.left--) {
        gmsh_element start = start_element(s, GMSH_INT, (gmsh_element){0}), e = take_type(s);
        e.tag = start.tag;
        e.offset = start.offset;
        end_element_2(f, e, gmsh_count(s, GMSH_INT, "the number of an element's tags"));
    }
    while (list.left) {
        gmsh_element like = take_type(s);
        int64_t count = gmsh_within(s, GMSH_INT, 0, list.left, "the size of a block");
        int64_t tags = gmsh_count(s, GMSH_INT, "the number of an element's tags");
        for (list.left -= count; count--;)
            end_element_2(f, start_element(s, GMSH_INT, like), tags);
    }
}

static void read_elements_4(gmsh_file *f)
{
    gmsh_scanner *s = &f->scanner;
    block_list list = start_blocks(s, "elements");
    f->elements = with_room(f, f->elements, f->element_count, list.total, sizeof *f->elements);
    while (list.blocks--) {
        take_dimension(s, GMSH_INT);
        int32_t entity = take_tag(s, "an entity's tag");
        gmsh_element like = take_type(s);
        like.owner = entity;
        for (int64_t count = take_block_size(s, &list); count--;)
            end_element(f, GMSH_SIZE, start_element(s, GMSH_SIZE, like));
    }
    end_blocks(s, &list);
}

/* Views */

static int64_t take_integer_line(gmsh_scanner *s, int64_t low, int64_t high, const char *what)
{
    int64_t value = gmsh_within(s, GMSH_TEXT, low, high, what);
    gmsh_end_line(s);
    return value;
}

static void skip_lines(gmsh_scanner *s, int64_t count)
{
    while (count-- > 0 && s->at < s->content.length)
        gmsh_line(s);
}

static void read_view(gmsh_file *f, bool is_on_nodes)
{
    gmsh_scanner *s = &f->scanner;
    gmsh_view v = {"", s->last, .is_on_nodes = is_on_nodes};
    int64_t names = take_integer_line(s, 0, INT32_MAX, "the number of a view's names");
    v.name = names ? take_name(s) : "";
    skip_lines(s, names - 1);
    skip_lines(s, take_integer_line(s, 0, INT32_MAX, "the number of a view's times"));
    int64_t integers = take_integer_line(s, 3, INT32_MAX, "the number of a view's integers");
    v.step = take_integer_line(s, 0, INT32_MAX, "a time step");
    v.components = take_integer_line(s, 1, MOST_COMPONENTS, "the number of components");
    v.count = take_integer_line(s, 0, (int64_t)(s->content.length - s->at) / 2 / v.components,
                                "in a file of this length, the number of values");
    skip_lines(s, integers - 3);
    v.tags = with_room(f, NULL, 0, v.count, sizeof *v.tags);
    v.values = with_room(f, NULL, 0, v.count, (size_t)v.components * sizeof *v.values);
    for (int64_t row = 0; row < v.count; row++) {
        v.tags[row] = gmsh_integer(s, GMSH_INT, "a tag");
        for (int64_t k = 0; k < v.components; k++)
            v.values[row * v.components + k] = gmsh_real(s, "a value");
        gmsh_end_record(s);
    }
    PUSH(f->views, v);
}

static void read_node_data(gmsh_file *f)
{
    read_view(f, true);
}

static void read_element_data(gmsh_file *f)
{
    read_view(f, false);
}

/* The whole */

typedef struct {
    const char *name;
    int version; /* 0 for both */
    bool is_view;
    void (*read)(gmsh_file *f);
} section;

static const section sections[] = {{"MeshFormat", 0, false, read_format},
                                   {"PhysicalNames", 0, false, read_names},
                                   {"Entities", 4, false, read_entities},
                                   {"PartitionedEntities", 4, false, read_partitioned_entities},
                                   {"Nodes", 2, false, read_nodes_2},
                                   {"ParametricNodes", 2, false, read_parametric_nodes_2},
                                   {"Nodes", 4, false, read_nodes_4},
                                   {"Elements", 2, false, read_elements_2},
                                   {"Elements", 4, false, read_elements_4},
                                   {"NodeData", 0, true, read_node_data},
                                   {"ElementData", 0, true, read_element_data}};

static const section *find_section(const gmsh_file *f, const char *name, bool wants_views)
{
    for (const section *s = sections; s < sections + sizeof sections / sizeof *sections; s++) {
        if (!text_equal(s->name, name))
            continue;
        if (!f->version && s != sections)
            gmsh_fail_at(&f->scanner, f->scanner.last, "$MeshFormat must come before $%s", name);
        if ((!s->version || s->version == f->version) && (wants_views || !s->is_view))
            return s;
    }
    return NULL;
}

static void skip_until(gmsh_scanner *s, const char *end)
{
    const char *text = s->content.bytes;
    for (const char *found; (found = memchr(text + s->at, '$', s->content.length - s->at));) {
        s->at = (size_t)(found - text);
        if (codec_has_bytes(s->content, s->at, end))
            return;
        s->at++;
    }
    gmsh_fail_at(s, s->last, "this section has no %s", gmsh_quoted(end));
}

static void read_section(gmsh_file *f, bool wants_views)
{
    gmsh_scanner *s = &f->scanner;
    const char *title = gmsh_line(s);
    if (!f->version && (*title != '$' || text_equal(title, "$NOD")))
        gmsh_fail_at(s, s->last,
                     "a Gmsh file of version 2.2 or 4.1 starts with $MeshFormat, but this has %s",
                     gmsh_quoted(title));
    if (*title != '$' || text_starts_with(title, "$End"))
        gmsh_fail_at(s, s->last, "expected a section such as $Nodes, but found %s",
                     gmsh_quoted(title));
    const section *known = find_section(f, title + 1, wants_views);
    const char *end = text_format("$End%s", title + 1);
    if (known)
        known->read(f);
    else
        skip_until(s, end);
    if (!gmsh_skip_space(s))
        gmsh_fail_at(s, s->at, "the file is cut short, before %s", end);
    const char *found = gmsh_line(s);
    if (!text_equal(found, end))
        gmsh_fail_at(s, s->last, "expected %s after as many as the section counts, but found %s",
                     gmsh_quoted(end), gmsh_quoted(found));
}

/* An editor may have put a byte-order mark in front, and saved the text as UTF-16. */
static file_content without_mark(const transfer *t, file_content content)
{
    if (codec_has_bytes(content, 0, "\xFF\xFE") || codec_has_bytes(content, 0, "\xFE\xFF")) {
        const source_file *text = source_from_bytes(t->file.path, content.bytes, content.length);
        content = (file_content){text->text, text->length};
    }
    size_t mark = codec_has_bytes(content, 0, "\xEF\xBB\xBF") ? 3 : 0;
    return (file_content){(const char *)content.bytes + mark, content.length - mark};
}

gmsh_file *gmsh_read_sections(const transfer *t, file_content content, bool wants_views)
{
    gmsh_file *f = NEW(gmsh_file);
    f->scanner = (gmsh_scanner){.transfer = t, .content = without_mark(t, content)};
    f->elements = NEW(gmsh_element); /* so that even none have an end */
    while (gmsh_skip_space(&f->scanner))
        read_section(f, wants_views);
    return f;
}

/* Tags */

static int compare_tagged(const void *a, const void *b)
{
    const gmsh_tagged *x = a, *y = b;
    return x->tag != y->tag ? (x->tag > y->tag) - (x->tag < y->tag)
                            : (x->number > y->number) - (x->number < y->number);
}

void gmsh_sort(gmsh_index *index)
{
    int64_t at = 1;
    while (at < index->count && compare_tagged(&index->entries[at - 1], &index->entries[at]) <= 0)
        at++;
    if (at < index->count)
        qsort(index->entries, (size_t)index->count, sizeof *index->entries, compare_tagged);
}

/* Most files leave no gaps between their tags, so the first guess is right. */
int64_t gmsh_find(const gmsh_index *index, int64_t tag)
{
    const gmsh_tagged *entries = index->entries;
    if (!index->count || tag < entries->tag)
        return -1;
    uint64_t guess = (uint64_t)tag - (uint64_t)entries->tag;
    if (guess < (uint64_t)index->count && entries[guess].tag == tag)
        return (int64_t)guess;
    int64_t low = 0, high = index->count;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(entries[middle].tag <= tag ? &low : &high) = middle;
    }
    return entries[low].tag == tag ? low : -1;
}
