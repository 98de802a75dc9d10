/* A body is specialised whole. To show what that did to each part that has a name, an inlined stage
   or an object's component, the part is given the same facts by itself. */
#include "explain/reading.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "spec/meaning.h"
#include "transform/rule.h"

enum { MOST_COMPONENTS = 12 };

typedef VECTOR(const firing *) firings;

/* `taps` binds the indices that `general` has besides the loop's. */
typedef struct {
    const char *name;
    term *general, *taps;
} part;

static term *over_of(const design_axes *axes)
{
    term_vector binders = {0};
    for (int k = 0; k < axes->count; k++)
        terms_add(&binders, LIST(axes->items[k].index, axes->items[k].first, axes->items[k].end));
    return terms_form(W_OVER, &binders);
}

static bool is_full(const design_loop *loop)
{
    return !loop->partitions.count || loop->partitions.items[0].components.count == MOST_COMPONENTS;
}

static void add_part(const design_reader *r, design_loop *loop, part made)
{
    term *general = pe_simplify(facts_enter(facts_enter(r->known, over_of(&loop->axes)), made.taps),
                                made.general);
    for (int k = 0; k < loop->partitions.count; k++) {
        design_partition *p = &loop->partitions.items[k];
        facts *inside = facts_enter(facts_enter(r->known, over_of(&p->axes)), made.taps);
        term *own = p->has_clone ? pe_simplify(inside, general) : general;
        PUSH(p->components, ((design_component){made.name, general, own}));
    }
}

/* Objects' components. Each was asked at the indices that its stage's loop had at first. */

term_table *design_index_components(const engine *e)
{
    term_table *by_index = NEW(term_table);
    for (int at = 0; at < e->history.count; at++) {
        const firing *f = &e->history.items[at];
        if (f->rule->flavour != RULE_METHOD && f->rule->flavour != RULE_GENERIC)
            continue;
        FOR_ITEMS (variable, waist_free_variables(f->before)) {
            firings *asked = table_get(by_index, variable);
            asked = asked ? asked : table_put(by_index, variable, NEW(firings));
            PUSH(*asked, f);
        }
    }
    return by_index;
}

typedef struct {
    engine *engine;
    term *value;
} opening;

static void open_value(void *context)
{
    opening *o = context;
    o->value = meaning_open(o->engine, meaning_check(o->engine, &(term_table){0}, o->value));
    if (type_of(o->value)->count)
        o->value = NULL;
}

/* The number that a component gave; NULL if it gave something else, such as a list. */
static term *value_given(engine *e, const firing *f)
{
    opening o = {e, f->after};
    return diag_catch(open_value, &o) ? NULL : o.value;
}

static void find_taps(term *t, term *value, term_vector *taps, term_table *seen)
{
    if (!t->count || !table_visit(seen, t))
        return;
    FOR_ITEMS_FROM (binder, t, t->head == W_OVER ? 1 : t->count)
        if (waist_mentions(value, binder->items[BINDER_INDEX]))
            terms_add_new(taps, binder);
    FOR_ITEMS (item, t)
        find_taps(item, value, taps, seen);
}

static const char *object_name(const design_reader *r, const design_stage *stage, term *object)
{
    if (object->head == W_BORDER)
        return text_format("the border %s", object->items[1]->text);
    const design_stage *array = design_stage_of(r, object);
    return array           ? array->name
           : object->label ? object->label
           : object->count ? text_format("the template in %s", stage->name)
                           : design_formula(object);
}

/* A pack's components are shown if they say where to read, and the spec's own in any case. */
static void add_asked(const design_reader *r, design_loop *loop, const design_stage *stage,
                      term_table *shown)
{
    const term *lowered = engine_find(r->engine, "stage loop", stage->variable);
    term *indices = lowered && lowered->head == W_COLLECT
                        ? waist_binders(lowered->items[LOOP_OVER], BINDER_INDEX)
                        : term_list(NULL, 0);
    term *own = waist_binders(over_of(&loop->axes), BINDER_INDEX);
    FOR_ITEMS (index, indices) {
        const firings *asked = table_get(r->components, index);
        for (int k = 0; asked && k < asked->count && !is_full(loop); k++) {
            const firing *f = asked->items[k];
            bool is_place = !waist_reads_array(f->before) && waist_mentions_any(f->after, indices);
            term *value = is_place || !f->rule->form ? value_given(r->engine, f) : NULL;
            if (!value || (f->rule->form && waist_reads_array(value)))
                continue;
            const char *name = text_format("%s of %s", f->rule->name->text,
                                           object_name(r, stage, f->before->items[0]));
            term_vector taps = {0};
            find_taps(term_last(lowered), value, &taps, &(term_table){0});
            value = waist_substitute(value, indices, own);
            if (table_visit(shown, term_string(text_format("%s %s", name, design_formula(value)))))
                add_part(r, loop, (part){name, value, terms_form(W_OVER, &taps)});
        }
    }
}

/* Stages */

static bool is_part_of(const design_stage *stage, const design_loop *loop)
{
    for (int k = 0; k < stage->hosts.count; k++)
        if (stage->hosts.items[k]->loop == loop)
            return true;
    return stage->loop == loop;
}

static void add_inlined(design_reader *r, design_loop *loop, const design_stage *stage)
{
    const term *opened =
        stage->is_named && stage->home == HOME_INLINED ? design_opened(r, stage) : NULL;
    if (!opened)
        return;
    term *value = waist_substitute(opened->items[COLLECT_VALUE],
                                   waist_binders(opened->items[LOOP_OVER], BINDER_INDEX),
                                   waist_binders(over_of(&loop->axes), BINDER_INDEX));
    add_part(r, loop, (part){stage->name, value, LIST(term_word(W_OVER))});
}

void design_add_components(design_reader *r, design_loop *loop)
{
    const term *extents = waist_binders(over_of(&loop->axes), BINDER_END);
    design_stages parts = {0};
    for (int at = 0; at < r->kernel->stages.count; at++) {
        design_stage *stage = r->kernel->stages.items[at];
        if (is_part_of(stage, loop) && stage->extents == extents)
            PUSH(parts, stage);
    }
    for (int at = 0; at < parts.count && !is_full(loop); at++)
        add_inlined(r, loop, parts.items[at]);
    term_table shown = {0};
    for (int at = 0; at < parts.count; at++)
        add_asked(r, loop, parts.items[at], &shown);
}
