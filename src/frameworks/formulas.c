#include "frameworks/formulas.h"

#include "apc/lanes.h"
#include "frameworks/emitter.h"
#include "frameworks/print_c.h"
#include "frameworks/select.h"
#include "frameworks/skeleton.h"
#include "infer/formula.h"

#include <string.h>

static term *value_type(const instruction_set *set, const formula *f)
{
    return set ? FORM(W_VECTOR_OF, f->type) : f->type;
}

static const char *definition(engine *e, instruction_set *set, const formula *f, term *name)
{
    term *type = value_type(set, f);
    term *parameters = f->parameters;
    term *body = f->body;
    if (set) {
        term_vector registers = {0};
        FOR_ITEMS (parameter, f->parameters)
            terms_add(&registers, term_variable(parameter->text, VARIABLE_PARAMETER, type));
        parameters = terms_list(&registers);
        body = lanes_of_function(facts_new(e), set, f->parameters, parameters, body);
    }
    body = select_body(e, set, body);

    c_function function = {.engine = e, .names = namer_new(e, namer_new(e, NULL)), .set = set};
    term_vector declarations = {0};
    FOR_ITEMS (parameter, parameters)
        terms_add(&declarations, emit_declaration(&function, type, false,
                                                  namer_variable(function.names, parameter), NULL));
    const char *specifiers = text_format("%s%sstatic inline %s", set ? set->attribute->text : "",
                                         set ? " " : "", emit_type(&function, type));
    term *block = emit_sealed(&function, SKELETON("return", HOLE("value", body)));
    return print_c(
        FORM(W_C_BLOCK, FORM(W_C_FUNCTION, FORM(W_C_COMMENT, f->comment), term_string(specifiers),
                             name, terms_form(W_C_COMMAS, &declarations), block)));
}

static term *call_of(engine *e, instruction_set *set, const formula *f, const term *operands)
{
    int lanes = set ? set->bits / element_bits(f->type->word) : 1;
    term *spelling = CALL(e, "formula-name", f->name->plain, f->type, term_integer(lanes));
    if (set)
        spelling = term_string(text_format("%s%s", spelling->text, set->suffix));
    term *name = term_symbol(spelling->text);
    if (!engine_find(e, "support", name)) {
        facts *outer = e->facts;
        const char *text = definition(e, set, f, name);
        e->facts = outer;
        support *s = NEW(support);
        *s = (support){.includes = term_list(NULL, 0),
                       .link_flags = term_list(NULL, 0),
                       .text = term_string(text_copy(text, strlen(text) - 1)),
                       .origin = f->name->origin};
        engine_register(e, "support", name, s);
    }
    return term_cons(term_word(W_C), term_cons(value_type(set, f), term_cons(spelling, operands)));
}

term *formulas_scalar_call(engine *e, term *call)
{
    return call_of(e, NULL, formula_called(e, call), term_rest(call, 2));
}

typedef struct {
    engine *engine;
    instruction_set *set;
    term_table done;
} walk;

static term *with_calls(void *context, term *t)
{
    walk *w = context;
    term *result = t->count ? table_get(&w->done, t) : t;
    if (result)
        return result;
    result = term_map(t, with_calls, w);
    if (term_is_form(t, "vmath")) {
        const formula *f = formula_named(w->engine, t->items[2], t->items[1]);
        result = call_of(w->engine, w->set, f, term_rest(result, 3));
    }
    return table_put(&w->done, t, term_inherit(result, t));
}

term *formulas_vector_calls(engine *e, instruction_set *set, term *t)
{
    return with_calls(&(walk){.engine = e, .set = set}, t);
}
