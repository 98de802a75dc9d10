#include "spec/pack_types.h"

#include "infer/element.h"
#include "infer/range.h"
#include "sexpr/printer.h"
#include "transform/form.h"
#include "transform/pack.h"

/* (operator (NAME ?x) CLAUSE... => MEANING), as if written at the type's declaration. */
static term *declare_operator(engine *e, const term *form, const char *suffix, const term *clauses,
                              term *meaning)
{
    const term *type = form->items[1];
    term *name =
        term_at(term_symbol(text_format("%s%s", type->folded->text, suffix)), type->origin);
    term_vector items = {0};
    terms_add_all(&items, LIST(term_symbol("operator"), LIST(name, term_symbol("?x"))), 0);
    terms_add_all(&items, clauses, 0);
    terms_add_all(&items, LIST(term_symbol("=>"), meaning), 0);
    pack_declare(e, term_at(terms_list(&items), form->origin));
    return name->plain;
}

static void check_layout(const parameter_type *t)
{
    form_need(t->stored->kind == TERM_SYMBOL && element_is_type(t->stored->word), t->stored,
              ":stored and a built-in type, such as u8");
    form_need(t->axes->kind == TERM_LIST, t->axes, "a list of extents, such as (3)");
    FOR_ITEMS (extent, t->axes)
        form_need(extent->kind == TERM_INTEGER && extent->integer > 0, extent, "a positive number");
    form_need(!t->range || (t->range->count == 2 && term_is_number(t->range->items[0]) &&
                            term_is_number(t->range->items[1])),
              t->range, "a range of two numbers, (LOW HIGH)");
    if (!t->range || element_is_float(t->stored->word))
        return;
    FOR_ITEMS (end, t->range)
        if (end->kind != TERM_INTEGER ||
            !range_fits((range){.low = end->integer, .high = end->integer}, t->stored->word))
            diag_fail(end->origin, "%s is no value of %s", print_term(end), t->stored->text);
}

void pack_types_declare(engine *e, term *form)
{
    term_vector layout = {0};
    term_vector for_readers = {0};
    for (int at = 0; at < form->count; at++) {
        bool is_text = at + 1 < form->count && (term_is_symbol(form->items[at], ":doc") ||
                                                term_is_symbol(form->items[at], ":example"));
        terms_add(is_text ? &for_readers : &layout, form->items[at]);
        if (is_text)
            terms_add(&for_readers, form->items[++at]);
    }
    const term *operands = form_operands(terms_list(&layout), ":stored :axes :range :read :write");
    form_need(operands->count == 1 && form->items[1]->kind == TERM_SYMBOL &&
                  !term_is_keyword(form->items[1]) &&
                  !form_option(form, ":read", NULL) == !form_option(form, ":write", NULL),
              form,
              "(type NAME :stored TYPE [:axes (N...)] [:range (LOW HIGH)] [:read X :write X])");
    parameter_type *t = NEW(parameter_type);
    t->stored = form_option(form, ":stored", form);
    t->axes = form_option(form, ":axes", term_list(NULL, 0));
    t->range = form_option(form, ":range", NULL);
    check_layout(t);
    term *x = term_symbol("?x");
    term *written = LIST(t->stored, form_option(form, ":write", x));
    if (t->range)
        written = term_cons(term_symbol("clamp"), term_cons(written, t->range));
    t->read = declare_operator(e, form, ":read", term_list(NULL, 0), form_option(form, ":read", x));
    t->write = declare_operator(e, form, ":write", term_list(NULL, 0), written);
    declare_operator(e, form, "", terms_list(&for_readers), LIST(t->read, LIST(t->write, x)));
    engine_register(e, "type", form->items[1]->folded, t);
}

const parameter_type *pack_types_find(const engine *e, term *name)
{
    bool is_word = name->kind == TERM_SYMBOL;
    parameter_type *t = is_word ? engine_find(e, "type", name->folded) : NULL;
    if (t)
        return t;
    if (!is_word || !element_is_type(name->folded->word)) {
        text_buffer declared = {0};
        FOR_ITEMS (known, engine_names(e, "type"))
            text_add_format(&declared, "%s %s", declared.length ? "" : ", and from packs",
                            known->text);
        diag_fail(name->origin,
                  "%s is not a type; the types are u8 i8 u16 i16 u32 i32 i64 f32 f64 and bool%s",
                  print_term(name), text_of(&declared));
    }
    t = NEW(parameter_type);
    *t = (parameter_type){.stored = name->folded, .axes = term_list(NULL, 0)};
    return t;
}

bool pack_types_is_stored_as(const engine *e, const term *name, word stored)
{
    if (name->kind != TERM_SYMBOL)
        return false;
    const parameter_type *t = engine_find(e, "type", name->folded);
    return (t ? t->stored : name->folded)->word == stored;
}
