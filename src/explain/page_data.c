#include "explain/page_data.h"

#include "explain/page_design.h"
#include "explain/page_lineage.h"
#include "sexpr/reader.h"
#include "transform/phase.h"

#include <string.h>

/* Phases and firings */

/* The emitter's notes are there only because the history is kept. */
static term *without_notes(void *done, term *t)
{
    term *result = table_get(done, t);
    return result ? result : table_put(done, t, term_map(provenance_bare(t), without_notes, done));
}

static void write_phase(page_writer *w, const phase *p)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", p->name->text);
    page_excerpt(w, "declaration", p->name->origin);
    json_open_array(w->json, "steps");
    FOR_ITEMS (step, p->steps)
        json_text(w->json, NULL, step->text);
    json_close(w->json);
    json_text(w->json, "grammar", p->grammar ? p->grammar->text : NULL);
    page_term(w, "result", without_notes(&(term_table){0}, p->result));
    json_close(w->json);
}

/* Whether a `for` made the declaration, so that it is not as its pack has it. */
static bool is_instance(const term *form)
{
    const source_position *where = form ? form->origin : NULL;
    if (!where)
        return false;
    const char *text =
        text_copy(where->file->text + where->offset, read_end(where) - where->offset);
    return !term_equal(read_one(where->file->path, text), form);
}

static void write_rule(page_writer *w, const rule *r)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "name", r->name->text);
    json_text(w->json, "flavour", rule_flavour_name(r));
    json_text(w->json, "doc", r->doc);
    page_excerpt(w, "declaration", r->form ? r->form->origin : r->name->origin);
    page_term(w, "instance", is_instance(r->form) ? r->form : NULL);
    json_close(w->json);
}

static int phase_number(const engine *e, const char *name)
{
    for (int i = 0; i < e->phases.count; i++)
        if (text_equal(e->phases.items[i]->name->text, name))
            return i;
    return -1;
}

/* Each firing is [PHASE, RULE, BEFORE, AFTER, PLACE]. Only the rules that fired are listed. */
static void write_history(page_writer *w, const engine *e)
{
    VECTOR(const rule *) fired = {0};
    json_open_array(w->json, "firings");
    for (int i = 0; i < e->history.count; i++) {
        const firing *f = &e->history.items[i];
        int number = 0;
        while (number < fired.count && fired.items[number] != f->rule)
            number++;
        if (number == fired.count)
            PUSH(fired, f->rule);
        json_open_array(w->json, NULL);
        json_integer(w->json, NULL, phase_number(e, f->phase));
        json_integer(w->json, NULL, number);
        page_term(w, NULL, f->before);
        page_term(w, NULL, f->after);
        page_place(w, NULL, f->origin);
        json_close(w->json);
    }
    json_close(w->json);
    json_open_array(w->json, "rules");
    for (int i = 0; i < fired.count; i++)
        write_rule(w, fired.items[i]);
    json_close(w->json);
}

static void write_part(page_writer *w, const design_part *part, const design_sizes *sizes)
{
    json_open_object(w->json, NULL);
    json_text(w->json, "condition", part->condition);
    json_text(w->json, "platform", part->platform);
    json_open_array(w->json, "kernels");
    for (int i = 0; i < part->kernels.count; i++)
        page_write_kernel(w, part, part->kernels.items[i], sizes);
    json_close(w->json);
    json_open_array(w->json, "phases");
    for (int i = 0; i < part->engine->phases.count; i++)
        write_phase(w, part->engine->phases.items[i]);
    json_close(w->json);
    write_history(w, part->engine);
    json_close(w->json);
}

/* The C */

typedef VECTOR(const source_position *) position_vector;

static int part_number(const design *d, const engine *e)
{
    for (int i = 0; i < d->parts.count; i++)
        if (d->parts.items[i].engine == e)
            return i;
    return -1;
}

static int piece_number(position_vector *pieces, const source_position *piece)
{
    for (int i = 0; i < pieces->count; i++)
        if (pieces->items[i] == piece)
            return i;
    if (!piece)
        return -1;
    PUSH(*pieces, piece);
    return pieces->count - 1;
}

static void write_firings_behind(const page_writer *w, lineage *l, const term *printed)
{
    firing_numbers firings = l && printed ? lineage_firings(l, printed) : (firing_numbers){0};
    json_open_array(w->json, NULL);
    for (int i = 0; i < firings.count; i++)
        json_integer(w->json, NULL, firings.items[i]);
    json_close(w->json);
}

/* Each line is [TEXT, PART, PLACE, PIECE, FIRINGS]. A piece is a skeleton or a support. */
static void write_c(page_writer *w, generator *g, const design *d)
{
    lineage **lineages = NEW_ARRAY(lineage *, d->parts.count);
    for (int i = 0; i < d->parts.count; i++)
        lineages[i] = lineage_new(d->parts.items[i].engine, term_log_replacements());
    line_vector lines = generator_lines(g);
    position_vector pieces = {0};
    const char *rest = generator_source(g);
    json_open_array(w->json, "lines");
    for (int i = 0; *rest && i < lines.count; i++) {
        const line_source *line = &lines.items[i];
        size_t length = strcspn(rest, "\n");
        int part = part_number(d, line->design);
        json_open_array(w->json, NULL);
        json_text(w->json, NULL, text_copy(rest, length));
        json_integer(w->json, NULL, part);
        page_place(w, NULL, line->spec);
        json_integer(w->json, NULL, piece_number(&pieces, line->pack));
        write_firings_behind(w, part < 0 ? NULL : lineages[part], line->terms);
        json_close(w->json);
        rest += length + (rest[length] == '\n');
    }
    json_close(w->json);
    json_open_array(w->json, "pieces");
    for (int i = 0; i < pieces.count; i++)
        page_excerpt(w, NULL, pieces.items[i]);
    json_close(w->json);
}

const char *page_data(generator *g, const design *d, const design_sizes *sizes, const char *home)
{
    page_writer w = {.json = NEW(json_writer), .home = home};
    json_open_object(w.json, NULL);
    json_integer(w.json, "spec", page_file_number(&w, d->spec));
    json_open_object(w.json, "sizes");
    for (int i = 0; i < sizes->count; i++)
        if (sizes->items[i].value->kind == TERM_INTEGER)
            json_integer(w.json, sizes->items[i].name, sizes->items[i].value->integer);
    json_close(w.json);
    json_open_array(w.json, "parts");
    for (int i = 0; i < d->parts.count; i++)
        write_part(&w, &d->parts.items[i], sizes);
    json_close(w.json);
    write_c(&w, g, d);
    page_write_tables(&w);
    json_close(w.json);
    return json_result(w.json);
}
