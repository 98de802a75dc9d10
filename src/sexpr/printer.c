#include "sexpr/printer.h"

#include "sexpr/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, LONGEST_IN_A_MESSAGE = 400, SHALLOWEST_SHARED = 4 };

const char *print_float(double value, bool is_single)
{
    if (!isfinite(value))
        return isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
    if (value == floor(value) && fabs(value) < 1e15)
        return text_format("%.1f", value);
    for (int digits = 1;; digits++) {
        const char *text = text_format("%.*g", digits, value);
        if (is_single ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            return strpbrk(text, ".e") ? text : text_format("%s.0", text);
    }
}

static const char *quoted(const char *text)
{
    text_buffer out = {0};
    text_add_char(&out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            text_add_char(&out, '\\');
        text_add_bytes(&out, *text == '\n' ? "n" : text, 1);
    }
    text_add_char(&out, '"');
    return text_of(&out);
}

static const char *atom_text(const term *t)
{
    switch (t->kind) {
    case TERM_STRING: return quoted(t->text);
    case TERM_INTEGER: return text_format("%" PRId64, t->integer);
    case TERM_FLOAT: return print_float(t->real, !t->is_literal && t->type->word == W_F32);
    default: return *t->text ? t->text : "_";
    }
}

static const char *brackets_of(const term *list)
{
    return list->head == W_BRACKETS ? "[]" : list->head == W_BRACES ? "{}" : "()";
}

static int first_shown(const term *list)
{
    return list->head == W_BRACKETS || list->head == W_BRACES;
}

/* Stops once `out` is longer than `limit`. */
static void add_flat(text_buffer *out, const term *t, size_t limit)
{
    if (t->kind != TERM_LIST) {
        text_add(out, atom_text(t));
        return;
    }
    if (t->head == W_SHARED_PATTERN && t->count == 2) {
        text_add(out, "#.");
        add_flat(out, t->items[1], limit);
        return;
    }
    text_add_char(out, brackets_of(t)[0]);
    for (int i = first_shown(t); i < t->count && out->length <= limit; i++) {
        text_add_spaces(out, i > first_shown(t));
        add_flat(out, t->items[i], limit);
    }
    if (out->length <= limit)
        text_add_char(out, brackets_of(t)[1]);
}

const char *print_term(const term *t)
{
    text_buffer out = {0};
    add_flat(&out, t, LONGEST_IN_A_MESSAGE);
    if (out.length > LONGEST_IN_A_MESSAGE)
        text_add(&out, "...");
    return text_of(&out);
}

/* Pretty printing first turns the graph into a tree, with labels for its shared parts. */

typedef struct {
    term_table uses, shown, homonyms;
    int labels;
} unsharer;

static void count_uses(unsharer *u, term *t)
{
    if (table_bump(&u->uses, t) == 1)
        FOR_ITEMS (item, t)
            count_uses(u, item);
}

static term *unshare(void *context, term *t)
{
    unsharer *u = context;
    term *shown = table_get(&u->shown, t);
    if (shown)
        return shown;
    if (t->kind == TERM_VARIABLE) {
        int nth = table_bump(&u->homonyms, term_symbol(t->text));
        const char *name = nth == 1 ? atom_text(t) : text_format("%s'%d", atom_text(t), nth);
        return table_put(&u->shown, t, term_symbol(name));
    }
    if (t->depth < SHALLOWEST_SHARED || table_count(&u->uses, t) == 1)
        return term_map(t, unshare, u);
    int label = ++u->labels;
    table_put(&u->shown, t, term_symbol(text_format("#%d", label)));
    return LIST(term_symbol(text_format("#%d=", label)), term_map(t, unshare, u));
}

static bool is_labelled(const term *t)
{
    return t->count == 2 && t->items[0]->kind == TERM_SYMBOL && t->items[0]->text[0] == '#' &&
           text_ends_with(t->items[0]->text, "=");
}

typedef struct {
    text_buffer out;
    size_t line_start;
} page;

static bool fits(const page *p, const term *t)
{
    text_buffer flat = {0};
    add_flat(&flat, t, LINE_WIDTH);
    return p->out.length - p->line_start + flat.length < LINE_WIDTH;
}

static void add_indented(page *p, const term *t, int indentation)
{
    if (is_labelled(t)) {
        text_add(&p->out, t->items[0]->text);
        t = t->items[1];
    }
    if (t->kind != TERM_LIST) {
        text_add(&p->out, atom_text(t));
        return;
    }
    bool on_one_line = fits(p, t);
    bool only_small_so_far = true;
    text_add_char(&p->out, brackets_of(t)[0]);
    for (int i = first_shown(t); i < t->count; i++) {
        only_small_so_far &= t->items[i]->depth == 0 && fits(p, t->items[i]);
        if (i > first_shown(t) && !on_one_line && !only_small_so_far) {
            text_add_char(&p->out, '\n');
            p->line_start = p->out.length;
            text_add_spaces(&p->out, indentation + 2);
        } else {
            text_add_spaces(&p->out, i > first_shown(t));
        }
        add_indented(p, t->items[i], indentation < LINE_WIDTH / 2 ? indentation + 2 : indentation);
    }
    text_add_char(&p->out, brackets_of(t)[1]);
}

const char *print_pretty(term *t)
{
    unsharer u = {0};
    count_uses(&u, t->plain);
    page p = {0};
    add_indented(&p, unshare(&u, t->plain), 0);
    text_add_char(&p.out, '\n');
    return text_of(&p.out);
}
