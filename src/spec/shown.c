#include "spec/shown.h"

#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "spec/aides.h"

void shown_add(engine *e, term_vector *statements, const term *name, const term *statement,
               term *value)
{
    if (!backchain_holds(e, LIST(term_symbol("shows-names"))))
        return;
    term *place = term_string(statement->origin ? source_describe(statement->origin) : "");
    if (statement->origin && !engine_find(e, "place", place))
        engine_register(e, "place", place, (void *)statement->origin);
    const char *text = name->count ? print_term(name) : name->text;
    terms_add(statements, FORM(W_SHOWN, term_string(text), place, value));
}

const source_position *shown_place(const engine *e, const term *shown)
{
    return engine_find(e, "place", shown->items[SHOWN_PLACE]);
}

static term *without_shown(void *done, term *t)
{
    term *result = t->count ? table_get(done, t) : t;
    if (result)
        return result;
    term_vector items = {0};
    FOR_ITEMS (item, t)
        if (item->head != W_SHOWN)
            terms_add(&items, without_shown(done, item));
    return table_put(done, t, term_inherit(terms_list(&items), t));
}

term *shown_remove(term *t)
{
    return waist_holds(t, W_SHOWN) ? without_shown(&(term_table){0}, t) : t;
}

static bool holds_numbers(term *value)
{
    return element_is_type(type_element(type_of(value))->word);
}

static bool is_shown(const term *block, const term *stage)
{
    FOR_OPERANDS (statement, block)
        if (statement->head == W_SHOWN && statement->items[SHOWN_VALUE] == stage)
            return true;
    return false;
}

/* A stage has a name only if its loop is the value of one. */
static term *with_locals(facts *known, term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        term *value = term_last(statement);
        if (statement->head == W_DEFINE && value->head == W_WHILE)
            statement = term_with(
                statement, DEFINE_VALUE,
                term_with(value, WHILE_BODY, with_locals(known, value->items[WHILE_BODY])));
        if (statement->head != W_SHOWN || holds_numbers(value))
            terms_add(&statements, statement);
        term *stage = statement->head == W_DEFINE ? statement->items[DEFINE_TARGET] : statement;
        if (stage->kind == TERM_VARIABLE && *stage->text && !is_shown(block, stage))
            terms_add(&statements, FORM(W_SHOWN, term_string(stage->text), term_string(""), stage));
    }
    return terms_form(W_DO, &statements);
}

term *shown_locals(engine *e, term *program)
{
    term *shown = pe_each_kernel(e, program, with_locals);
    for (int at = 1; at < program->count; at++)
        if (aide_kind_of(program->items[at]))
            shown = term_with(shown, at, program->items[at]);
    return shown;
}
