#include "frameworks/file.h"

#include "frameworks/emitter.h"
#include "frameworks/print_c.h"
#include "frameworks/skeleton.h"
#include "infer/backchain.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    engine *engine;
    provenance *notes; /* or NULL */
    bool is_for_device;
    term_table seen;
    term_vector preludes, includes, link_flags;
    text_buffer texts; /* of the supports found since it was last emptied */
} gatherer;

/* Each support comes after those that it mentions. */
static void gather(gatherer *g, const char *text)
{
    FOR_ITEMS (name, skeleton_identifiers(text)) {
        const support *s = g->is_for_device ? engine_find(g->engine, "device support", name) : NULL;
        s = s ? s : engine_find(g->engine, "support", name);
        if (!s || !table_visit(&g->seen, name))
            continue;
        FOR_ITEMS (include, s->includes)
            terms_add_new(&g->includes, include);
        FOR_ITEMS (flag, s->link_flags)
            terms_add_new(&g->link_flags, flag);
        if (s->prelude)
            terms_add_new(&g->preludes, s->prelude);
        if (s->text) {
            gather(g, s->text->text);
            text_add_format(&g->texts, "%s\n\n",
                            provenance_marked_text(g->notes, g->engine, s->origin, s->text->text));
        }
    }
}

/* `text`, after the supports that it is the first to need. */
static term *with_supports(gatherer *g, const char *text)
{
    g->texts = (text_buffer){0};
    gather(g, text);
    text_add_bytes(&g->texts, text, strlen(text) - 1);
    return term_string(text_of(&g->texts));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp((*(term *const *)a)->text, (*(term *const *)b)->text);
}

static term *preamble(gatherer *g)
{
    text_buffer text = {0};
    FOR_ITEMS (prelude, terms_list(&g->preludes))
        text_add_format(&text, "%s\n\n", prelude->text);
    if (g->includes.count)
        qsort(g->includes.items, (size_t)g->includes.count, sizeof(term *), compare_texts);
    for (int i = 0; i < g->includes.count; i++)
        text_add_format(&text, "%s#include <%s>", i ? "\n" : "", g->includes.items[i]->text);
    return term_string(text_of(&text));
}

static const char *filled(engine *e, term *use)
{
    c_function outside = {.engine = e};
    return print_c(emit_sealed(&outside, use));
}

/* Adds the names of the functions in `t` that have these specifiers. */
static void find_functions(term *t, const term *specifiers, term_vector *names)
{
    enum { SPECIFIERS = 2, NAME };
    if (t->head != W_C_FUNCTION) {
        FOR_ITEMS (item, t)
            find_functions(item, specifiers, names);
    } else if (term_equal(t->items[SPECIFIERS], specifiers)) {
        terms_add(names, t->items[NAME]);
    }
}

/* The code for a GPU has supports of its own, and the packs say how the file holds it. */
static const char *device_part(engine *e, gatherer *host, term *definitions)
{
    if (!backchain_holds(e, LIST(term_symbol("has-device"))))
        return "";
    gatherer g = *host;
    g.is_for_device = true;
    g.seen = (term_table){0};
    g.texts = (text_buffer){0};
    const char *text = print_c_spaced(definitions);
    gather(&g, text);
    host->preludes = g.preludes;
    host->includes = g.includes;
    host->link_flags = g.link_flags;
    term_vector kernels = {0};
    find_functions(definitions, CALL(e, "device-specifiers", term_word(W_GRID)), &kernels);
    term *part = CALL(e, "device-part", term_string(text_of(&g.texts)), term_string(text));
    return CALL(e, "with-kernels-named", part, terms_list(&kernels))->text;
}

c_files file_assemble(engine *e, const term *syntax, const char *title, const char *guard)
{
    gatherer g = {.engine = e, .notes = provenance_of(e)};
    term *comment = HOLE("title", term_string(title));
    term *interface = with_supports(&g, print_c_spaced(syntax->items[1]));
    c_files files = {0};
    files.header =
        filled(e, SKELETON("header-file", comment, HOLE("guard", term_string(guard)),
                           HOLE("preamble", preamble(&g)), HOLE("interface", interface)));
    term *device = HOLE("device", term_string(device_part(e, &g, syntax->items[3])));
    const char *definitions = print_c_spaced(syntax->items[2]);
    g.texts = (text_buffer){0};
    gather(&g, definitions);
    term *rounding = engine_call(e, term_symbol("rounding-pragmas"), term_list(NULL, 0));
    const term *layout = engine_call(e, term_symbol("source-skeleton"), term_list(NULL, 0));
    files.source = filled(
        e, SKELETON(
               layout->text, comment, HOLE("rounding", rounding), HOLE("preamble", preamble(&g)),
               HOLE("interface", CALL(e, "linked-as-c", interface)), device,
               HOLE("supports", term_string(text_copy(text_of(&g.texts), g.texts.length - 2))),
               HOLE("definitions", term_string(text_copy(definitions, strlen(definitions) - 1)))));
    files.link_flags = terms_list(&g.link_flags);
    return files;
}

void file_add_part(engine *e, c_files *all, c_files part, term *condition)
{
    const char *code = strstr(part.source, "*/\n\n") + strlen("*/\n\n");
    const char *earlier =
        all->source ? all->source : text_copy(part.source, (size_t)(code - part.source));
    const term *text =
        CALL(e, "file-part", match_truth(!all->source), condition, term_string(code));
    term_vector flags = {0};
    FOR_ITEMS (list, LIST(all->source ? all->link_flags : part.link_flags, part.link_flags))
        FOR_ITEMS (flag, list)
            terms_add_new(&flags, flag);
    *all = (c_files){text_format("%s%s", earlier, text->text), part.header, terms_list(&flags)};
}

const char *file_of_supports(engine *e, const char *text)
{
    gatherer g = {.engine = e};
    gather(&g, text);
    return text_format("%s\n\n%s", preamble(&g)->text, text_of(&g.texts));
}
