#include "explain/graph_text.h"

#include "explain/graph.h"

#include <string.h>

/* With more lines than this side by side, the numbers of the passes must do. */
enum { MOST_LANES = 12 };

static bool is_drawn(const graph_edge *edge)
{
    return edge->from->pass && !edge->is_carried;
}

/* Whether a node is read by one with a number from `first` up to `end`. */
static bool is_read(const graph *g, const graph_node *node, int first, int end)
{
    for (const graph_edge *e = g->edges.items; e < g->edges.items + g->edges.count; e++)
        if (is_drawn(e) && e->from == node && e->to->number >= first && e->to->number < end)
            return true;
    return false;
}

/* Each lane holds a node that is yet to be read, or NULL. Gives NULL if they run out. A node that
   stands right under another always reads it. */
static const char *draw_row(const graph *g, const graph_node *node, const graph_node **lanes,
                            const char *above)
{
    char row[2 * MOST_LANES] = {0};
    memset(row, ' ', sizeof row - 1);
    int own = -1, left = MOST_LANES, right = -1;
    for (int k = 0; k < MOST_LANES; k++) {
        bool feeds = lanes[k] && is_read(g, lanes[k], node->number, node->number + 1);
        bool goes_on = lanes[k] && is_read(g, lanes[k], node->number + 1, g->nodes.count);
        row[2 * k] = (char)(!lanes[k] ? ' ' : !feeds ? '|' : goes_on ? '+' : '\'');
        own = own < 0 && feeds && !goes_on ? k : own;
        left = feeds && k < left ? k : left;
        right = feeds ? k : right;
    }
    for (int k = 0; own < 0 && k < MOST_LANES; k++)
        own = lanes[k] || (2 * k < (int)strlen(above) && above[2 * k] == 'o') ? -1 : k;
    if (own < 0)
        return NULL;
    for (int at = 2 * (own < left ? own : left); at < 2 * (own > right ? own : right); at++)
        if (row[at] == ' ')
            row[at] = '-';
    row[2 * own] = 'o';
    lanes[own] = node;
    for (int k = 0; k < MOST_LANES; k++)
        if (lanes[k] && !is_read(g, lanes[k], node->number + 1, g->nodes.count))
            lanes[k] = NULL;
    size_t length = sizeof row - 1;
    while (row[length - 1] == ' ')
        length--;
    return text_copy(row, length);
}

static const char *label_of(const graph_node *node)
{
    if (!node->pass)
        return node->results.items[0]->name;
    return node->pass->number ? text_format("%d", node->pass->number) : "iterate";
}

/* Made-up names differ at their ends. */
static const char *shortened(const char *name)
{
    enum { LONGEST = 20, TAIL = 10 };
    size_t length = strlen(name);
    if (length <= LONGEST)
        return name;
    size_t head = LONGEST - TAIL - strlen(".."), tail = length - TAIL;
    while ((name[head] & 0xC0) == 0x80)
        head--;
    while ((name[tail] & 0xC0) == 0x80)
        tail++;
    return text_format("%.*s..%s", (int)head, name, name + tail);
}

static const char *title_of(const graph_node *node)
{
    text_buffer text = {0};
    for (const graph_node *outer = node->parent; outer && text.length < 12; outer = outer->parent)
        text_add(&text, "  ");
    text_add(&text, label_of(node));
    if (node->results.count)
        text_add_format(&text, " %s%s", shortened(node->results.items[0]->name),
                        node->results.count > 1 ? ", ..." : "");
    return text_of(&text);
}

static const char *pattern_of(const design_kernel *kernel, const design_sizes *given,
                              const graph_node *node)
{
    enum { LONGEST = 12 };
    text_buffer text = {0};
    text_add(&text, node->pass->number ? node->kind : "");
    if (node->pass->has_reductions && text_equal(node->kind, "map"))
        text_add(&text, " of reductions");
    for (int k = 0; k < node->trips->count; k++) {
        term *trips = node->trips->items[k];
        const char *formula =
            design_formula(given->count ? design_settled(kernel, given, 1, trips) : trips);
        text_add_format(&text, "%s%s", k ? ", " : " (",
                        strlen(formula) > LONGEST ? "..." : formula);
    }
    text_add(&text, node->trips->count ? ")" : "");
    return text_of(&text);
}

static const char *manner_of(const design_kernel *kernel, const graph_node *node)
{
    if (node->pass->team)
        return text_format("team %d, task %d", node->team, node->task);
    if (kernel->is_on_device)
        return node->pass->number ? "GPU" : "";
    return node->pass->has_threads ? "threads" : node->pass->number ? "one thread" : "";
}

static const char *sources_of(const graph *g, const graph_node *node)
{
    enum { MOST = 4 };
    text_buffer text = {0};
    int count = 0;
    for (const graph_edge *e = g->edges.items; e < g->edges.items + g->edges.count; e++)
        if (e->to == node && !e->is_carried && count++ <= MOST)
            text_add_format(&text, "%s%s", count > 1 ? ", " : "",
                            count > MOST                              ? "..."
                            : e->from->pass && !e->from->pass->number ? e->values.items[0]->name
                                                                      : label_of(e->from));
    return text_of(&text);
}

sheet_table graph_text_rows(const design_kernel *kernel, const design_sizes *given)
{
    const graph g = graph_of(kernel);
    const graph_node *lanes[MOST_LANES] = {0};
    sheet_table rows = {0};
    bool has_room = true;
    for (int at = 0; at < g.nodes.count; at++) {
        const graph_node *node = g.nodes.items[at];
        if (!node->pass)
            continue;
        const char *above = rows.count ? rows.items[rows.count - 1].cells[0] : "";
        const char *picture = has_room ? draw_row(&g, node, lanes, above) : NULL;
        has_room = picture != NULL;
        SHEET_ROW(rows, has_room ? picture : "", title_of(node), pattern_of(kernel, given, node),
                  manner_of(kernel, node), sources_of(&g, node));
    }
    for (int at = 0; !has_room && at < rows.count; at++)
        rows.items[at].cells[0] = "";
    return rows;
}
