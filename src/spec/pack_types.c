#include "spec/pack_types.h"

#include "infer/element.h"
#include "infer/range.h"
#include "sexpr/printer.h"
#include "transform/form.h"
#include "transform/pack.h"
#include "transform/vocabulary.h"

static const char layout_keywords[] = ":stored :fields :axes :range :promise :notation";

static term *joined(const term *first, const term *second)
{
    term_vector items = {0};
    terms_add_all(&items, first, 0);
    terms_add_all(&items, second, 0);
    return terms_list(&items);
}

static term *suffixed(const term *name, const char *suffix)
{
    const char *text = text_format("%s%s", name->folded->text, suffix);
    return term_at(name->is_own ? term_own(text) : term_symbol(text), name->origin);
}

/* Layouts */

static void check_range(const term *limits, const term *stored)
{
    form_need(limits->count == 2 && term_is_number(limits->items[0]) &&
                  term_is_number(limits->items[1]),
              limits, "a range of two numbers, (LOW HIGH)");
    if (element_is_float(stored->word))
        return;
    FOR_ITEMS (end, limits)
        if (end->kind != TERM_INTEGER ||
            !range_fits((range){.low = end->integer, .high = end->integer}, stored->word))
            diag_fail(end->origin, "%s is no value of %s", print_term(end), stored->text);
}

static bool is_notation(const pack_layout *l)
{
    const term *n = l->notation;
    if (!l->stored)
        return (n->count ? n->items[0] : n)->kind == TERM_SYMBOL;
    if (element_is_float(l->stored->word))
        return false;
    if (term_is_form(n, "index"))
        return n->count == 2 && n->items[1]->kind == TERM_SYMBOL;
    if (term_is_form(n, "decimal"))
        return n->count == 3 && n->items[1]->kind == TERM_INTEGER &&
               n->items[2]->kind == TERM_INTEGER && 0 <= n->items[2]->integer &&
               n->items[2]->integer <= n->items[1]->integer && n->items[1]->integer <= 18;
    return term_is_symbol(n, "date") ||
           (term_is_symbol(n, "text") && l->stored->word == W_U8 && l->axes->count);
}

static pack_layout layout_of(const term *options)
{
    term *none = term_list(NULL, 0);
    pack_layout l = {.stored = form_option(options, ":stored", NULL),
                     .fields = form_option(options, ":fields", none),
                     .axes = form_option(options, ":axes", none),
                     .range =
                         form_option(options, ":promise", form_option(options, ":range", NULL)),
                     .notation = form_option(options, ":notation", NULL)};
    l.notation = l.notation ? vocabulary_common(NULL, l.notation) : NULL;
    if (l.stored || !l.fields->count)
        form_need(l.stored && l.stored->kind == TERM_SYMBOL && element_is_type(l.stored->word),
                  l.stored ? l.stored : options, ":stored and a built-in type, such as u8");
    form_need(!l.fields->count || (!l.stored && !l.range), options,
              ":fields without :stored or a range");
    form_need(l.axes->kind == TERM_LIST, l.axes, "a list of extents, such as (3)");
    FOR_ITEMS (extent, l.axes)
        form_need(extent->kind == TERM_INTEGER && extent->integer > 0, extent, "a positive number");
    if (l.range && l.stored)
        check_range(l.range, l.stored);
    if (l.notation)
        form_need(is_notation(&l), l.notation,
                  l.stored ? "the notation (decimal DIGITS PLACES), date or (index KIND), of "
                             "integers, or text, of u8"
                           : "the notation of a structure, KIND or (KIND OPERAND...)");
    l.stored = l.stored ? l.stored->plain : NULL;
    return l;
}

static bool is_computed(const pack_type *t)
{
    return t->operands->count || t->extents;
}

/* What a template has made is blamed on the text that asked for it. */
static term *placed(void *where, term *t)
{
    t = term_map(t, placed, where);
    return t->plain != t && t->origin ? t : term_at(t, where);
}

/* The operands of `type`, and then each option. One that it leaves out has its default, or with
   `only_given` stays out. */
static term *operands_of(const pack_type *t, term *type, bool only_given)
{
    text_buffer keywords = {0};
    term_vector options = {0};
    int wanted = t->operands->count;
    for (int at = 0; at + 1 < t->declared->count; at++) {
        term *keyword = t->declared->items[at];
        if (!term_is_keyword(keyword))
            continue;
        const term *declared = t->declared->items[++at];
        term *fallback = declared->count == 3 && !only_given ? declared->items[2] : NULL;
        term *value = form_option(type, keyword->text, fallback);
        text_add_format(&keywords, "%s%s", keywords.length ? " " : "", keyword->text);
        wanted -= 2;
        if (value)
            terms_add_all(&options, LIST(keyword, value), 0);
    }
    const term *operands = form_operands(form_as_list(type), text_of(&keywords));
    if (operands->count != wanted || type->count == 1)
        diag_fail(type->origin, "the type %s takes %d operand%s", t->name->text, wanted,
                  wanted == 1 ? "" : "s");
    return joined(operands, terms_list(&options));
}

pack_layout pack_types_layout(engine *e, const pack_type *t, term *type, term *shape)
{
    term *operands = operands_of(t, type, false), *given = operands_of(t, type, true);
    if (t->extents && shape->count != t->extents->count)
        diag_fail(shape->origin ? shape->origin : type->origin,
                  "the type %s needs a shape of %d extent%s", t->name->text, t->extents->count,
                  t->extents->count == 1 ? "" : "s");
    operands = t->extents ? joined(operands, shape) : operands;
    given = t->extents ? joined(given, shape) : given;
    const term *outer = e->subject;
    e->subject = type;
    pack_layout l = layout_of(
        is_computed(t) ? placed((void *)type->origin,
                                engine_call(e, suffixed(t->name, ":layout")->plain, operands))
                       : t->options);
    e->subject = outer;
    l.shape = t->extents ? term_at(term_list(NULL, 0), shape->origin) : shape;
    l.read = term_cons(suffixed(t->name, ":read")->plain, given);
    l.write = term_cons(suffixed(t->name, ":write")->plain, given);
    l.cast = t->extents ? NULL : term_cons(t->name->folded, given);
    return l;
}

/* Declarations */

/* A declaration's items, by who they are for. The first two lists start with its head. */
typedef struct {
    term_vector layout, conversions, clauses, for_readers;
} sorted_form;

static sorted_form sort_form(const term *form)
{
    sorted_form s = {0};
    terms_add(&s.layout, form->items[0]);
    terms_add(&s.conversions, form->items[0]);
    for (int at = 2; at < form->count;) {
        const term *key = form->items[at];
        bool has_two = term_is_symbol(key, ":with") || term_is_symbol(key, ":require");
        term_vector *to = has_two ? &s.clauses
                          : term_is_symbol(key, ":doc") || term_is_symbol(key, ":example")
                              ? &s.for_readers
                          : term_is_symbol(key, ":read") || term_is_symbol(key, ":write") ||
                                  term_is_symbol(key, ":shape")
                              ? &s.conversions
                              : &s.layout;
        for (int end = at + 2 + has_two; at < end && at < form->count; at++)
            terms_add(to, form->items[at]);
    }
    return s;
}

/* (KIND (NAME OPERAND...) CLAUSE... => MEANING), as if written at the type's declaration. */
static void declare(engine *e, const term *form, const char *kind, term *head,
                    const term_vector *clauses, term *meaning)
{
    term *items = joined(joined(LIST(term_symbol(kind), head), terms_list(clauses)),
                         LIST(term_symbol("=>"), meaning));
    pack_declare(e, term_at(items, form->origin));
}

static term *variable_of(void *context, term *operand)
{
    (void)context;
    return operand->count ? operand->items[0] : operand;
}

static void declare_operators(engine *e, const term *form, const pack_type *t, const sorted_form *s)
{
    term *x = term_symbol("?x");
    term *extents = t->extents ? t->extents : term_list(NULL, 0);
    term *signature = joined(joined(term_rest(form_as_list(form->items[1]), 1), extents),
                             LIST(LIST(x, term_symbol("any"))));
    term *read = suffixed(t->name, ":read"), *write = suffixed(t->name, ":write");
    term *written = form_option(terms_list(&s->conversions), ":write", x);
    written = t->stored ? LIST(t->stored, written) : written;
    term *limits = form_option(t->options, ":range", NULL);
    if (limits)
        written = term_cons(term_symbol("clamp"), term_cons(written, limits));
    if (is_computed(t))
        declare(e, form, "component",
                term_cons(suffixed(t->name, ":layout"), joined(t->operands, extents)), &s->clauses,
                t->options);
    declare(e, form, "operator", term_cons(read, signature), &s->clauses,
            form_option(terms_list(&s->conversions), ":read", x));
    declare(e, form, "operator", term_cons(write, signature), &s->clauses, written);
    term *stored = term_cons(write->plain, joined(t->operands, LIST(x)));
    if (!t->extents)
        declare(e, form, "operator", term_cons(suffixed(t->name, ""), signature), &s->for_readers,
                term_cons(read->plain, joined(t->operands, LIST(stored))));
}

void pack_types_declare(engine *e, term *form)
{
    const char *usage = "(type NAME :stored TYPE [:axes (N...)] [:range (LOW HIGH)] "
                        "[:read X :write X])";
    const term *head = form_as_list(form->count > 1 ? form->items[1] : form);
    form_need(form->count > 1 && head->count && head->items[0]->kind == TERM_SYMBOL &&
                  !term_is_keyword(head->items[0]),
              form, usage);
    sorted_form s = sort_form(form);
    const term *conversions = terms_list(&s.conversions);
    term *options = term_at(terms_list(&s.layout), form->origin);
    form_need(!form_operands(options, layout_keywords)->count &&
                  !form_operands(conversions, ":read :write :shape")->count &&
                  !form_option(conversions, ":read", NULL) ==
                      !form_option(conversions, ":write", NULL),
              form, usage);
    pack_type *t = NEW(pack_type);
    *t = (pack_type){.name = head->items[0],
                     .declared = term_rest(head, 1),
                     .operands = term_map(term_rest(head, 1), variable_of, NULL),
                     .extents = form_option(conversions, ":shape", NULL),
                     .stored = form_option(options, ":stored", NULL),
                     .axes = form_option(options, ":axes", term_list(NULL, 0)),
                     .fields = form_option(options, ":fields", term_list(NULL, 0)),
                     .options = options};
    if (t->extents)
        form_need(t->extents->kind == TERM_LIST, t->extents, "variables, such as (?m ?n)");
    if (!is_computed(t))
        layout_of(options);
    declare_operators(e, form, t, &s);
    engine_register(e, "type", t->name->folded, t);
}

const pack_type *pack_types_find(const engine *e, const term *type)
{
    const term *name = type->count ? type->items[0] : type;
    return name->kind == TERM_SYMBOL ? vocabulary_find_written(e, "type", name) : NULL;
}

const char *pack_types_describe(const pack_type *t)
{
    if (!t->stored)
        return "stored as an array for each field";
    if (is_computed(t))
        return "written without X";
    return text_format("stored as %s%s%s", t->stored->text, t->axes->count ? " with the axes " : "",
                       t->axes->count ? print_term(t->axes) : "");
}
