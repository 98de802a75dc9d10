#include "infer/formula.h"

#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "transform/form.h"

enum { FORMULA_TYPE = 1, FORMULA_CALL, FORMULA_COMMENT, FORMULA_BINDINGS };
enum { MOST_OPERANDS = 3 };

struct formula_step {
    term *term;
    word operand_type;
    formula *callee;
    int count;
    const formula_step *operands[MOST_OPERANDS];
    scalar value;
};

static void declare_formula(engine *e, term *form)
{
    bool is_complete =
        form->count >= FORMULA_BINDINGS + 2 && element_is_float(form->items[FORMULA_TYPE]->word) &&
        (form->items[FORMULA_CALL]->count == 2 || form->items[FORMULA_CALL]->count == 3) &&
        form->items[FORMULA_COMMENT]->kind == TERM_STRING &&
        term_is_symbol(form->items[form->count - 2], "=>");
    form_need(is_complete, form,
              "(formula TYPE (NAME X [Y]) \"COMMENT\" (NAME VALUE)... => VALUE)");
    FOR_ITEMS (name, form->items[FORMULA_CALL])
        form_need(name->kind == TERM_SYMBOL, name, "a name");
    term *key = LIST(form->items[FORMULA_CALL]->items[0], form->items[FORMULA_TYPE]);
    engine_register(e, "formula", term_at(key->plain, form->origin), form);
}

const declarer formula_declarers[] = {{"formula", declare_formula}, {0}};

/* Reading a definition */

typedef struct {
    engine *engine;
    word type;
    term_table names, settled;
} reading;

static bool is_untyped(const term *t)
{
    return t->kind == TERM_FLOAT && !t->type;
}

static term *with_literals_as(term *t, word type)
{
    for (int i = waist_first_operand(t); i < t->count; i++)
        if (is_untyped(t->items[i]))
            t = term_with(t, i, term_float(t->items[i]->real, type));
    return t;
}

static term *folded(term *t)
{
    scalar operands[MOST_OPERANDS];
    int count = 0;
    word type = type_number(t);
    FOR_ITEMS_FROM (operand, t, waist_first_operand(t)) {
        if (!term_is_number(operand) || t->head == W_MATH)
            return t;
        operands[count++] = scalar_of(operand);
    }
    return scalar_term(scalar_apply(t, type_number(term_last(t)), operands), type);
}

/* A literal takes the type of the floats beside it, or else the formula's. */
static term *settle(void *context, term *t)
{
    reading *r = context;
    if (!t->count)
        return t;
    term *done = table_get(&r->settled, t);
    if (done)
        return done;
    done = term_map(t, settle, r);
    if (waist_is_primitive(done)) {
        word type = r->type;
        FOR_ITEMS_FROM (operand, done, waist_first_operand(done))
            if (!is_untyped(operand) && element_is_float(type_number(operand)))
                type = type_number(operand);
        done = folded(with_literals_as(done, type));
        if (done->head == W_CONVERT && type_of(done) == type_of(term_last(done)))
            done = term_last(done);
    }
    return table_put(&r->settled, t, done);
}

static term *fill(void *context, term *syntax)
{
    reading *r = context;
    term *named = table_get(&r->names, syntax->plain);
    if (named)
        return named;
    if (syntax->head == W_MATH && syntax->count > 2)
        return term_with(term_map(syntax, fill, r), 1, syntax->items[1])->plain;
    if (syntax->head != W_BRACES || syntax->count < 2 || syntax->items[1]->kind != TERM_SYMBOL)
        return term_map(syntax, fill, r)->plain;
    return engine_call(r->engine, syntax->items[1], term_map(term_rest(syntax, 2), fill, r)->plain);
}

static term *value_of(reading *r, term *syntax)
{
    return settle(r, fill(r, syntax));
}

static void bind(reading *r, term *binding)
{
    form_need(binding->count == 2, binding, "(NAME VALUE) or ((NAME...) VALUES)");
    const term *names = form_as_list(binding->items[0]);
    term *value = value_of(r, binding->items[1]);
    const term *values = binding->items[0]->count ? value : LIST(value);
    form_need(names->count == values->count, binding, "a value for each name");
    for (int k = 0; k < names->count; k++) {
        form_need(names->items[k]->kind == TERM_SYMBOL, names->items[k], "a name");
        term *named = table_put(&r->names, names->items[k]->plain, values->items[k]);
        if (named->count && !named->label)
            named->label = names->items[k]->text;
    }
}

static const formula_step *step_for(engine *e, formula *f, term_table *steps, term *t)
{
    formula_step *step = table_get(steps, t);
    if (step)
        return step;
    step = table_put(steps, t, NEW(formula_step));
    step->term = t;
    if (term_is_number(t)) {
        step->value = scalar_of(t);
    } else if (waist_is_primitive(t)) {
        step->operand_type = type_number(term_last(t));
        step->callee = t->head == W_MATH ? formula_called(e, t) : NULL;
        FOR_ITEMS_FROM (operand, t, waist_first_operand(t))
            step->operands[step->count++] = step_for(e, f, steps, operand);
    } else if (term_find(f->parameters, t) < 0) {
        diag_fail(f->name->origin, "the formula %s holds %s, which is no scalar primitive",
                  f->name->text, print_term(t));
    }
    PUSH(f->steps, step);
    return step;
}

static void add_steps(engine *e, formula *f, term *body)
{
    term_table steps = {0};
    FOR_ITEMS (parameter, f->parameters)
        step_for(e, f, &steps, parameter);
    step_for(e, f, &steps, body);
    f->body = body;
}

static void read_definition(engine *e, formula *f, term *form)
{
    reading r = {.engine = e, .type = f->type->word};
    term_vector parameters = {0};
    FOR_OPERANDS (name, form->items[FORMULA_CALL])
        terms_add(&parameters, table_put(&r.names, name->plain,
                                         term_variable(name->text, VARIABLE_PARAMETER, f->type)));
    f->parameters = terms_list(&parameters);
    for (int at = FORMULA_BINDINGS; at < form->count - 2; at++)
        bind(&r, form->items[at]);
    term *body = value_of(&r, term_last(form));
    form_need(body->count && type_of(body) == f->type, term_last(form),
              "an operation that gives the formula's type");
    add_steps(e, f, body);
}

static bool is_plain(term *t, const term *parameters, term_table *seen)
{
    if (!waist_is_primitive(t))
        return term_is_number(t) || term_find(parameters, t) >= 0;
    if (table_visit(seen, t))
        FOR_ITEMS_FROM (operand, t, waist_first_operand(t))
            if (!is_plain(operand, parameters, seen))
                return false;
    return true;
}

formula *formula_of(engine *e, term *parameters, term *body)
{
    if (!body->count || !is_plain(body, parameters, &(term_table){0}))
        return NULL;
    formula *f = NEW(formula);
    *f = (formula){
        .name = term_symbol("expression"), .type = type_of(body), .parameters = parameters};
    add_steps(e, f, body);
    return f;
}

formula *formula_named(engine *e, term *name, term *type)
{
    term *key = LIST(name, type);
    formula *f = engine_find(e, "read formula", key);
    if (f && !f->body)
        diag_fail(f->name->origin, "the formula %s calls itself", f->name->text);
    if (f)
        return f;
    term *form = engine_find(e, "formula", key);
    if (!form)
        diag_fail(engine_origin(e, name), "no pack has a formula %s for %s", print_term(name),
                  type->text);
    f = NEW(formula);
    *f = (formula){.name = form->items[FORMULA_CALL]->items[0],
                   .type = type,
                   .comment = form->items[FORMULA_COMMENT]->plain};
    engine_register(e, "read formula", key, f);
    read_definition(e, f, form);
    return f;
}

formula *formula_called(engine *e, term *call)
{
    formula *f = formula_named(e, call->items[1], type_of(call));
    if (f->parameters->count != call->count - 2)
        diag_fail(engine_origin(e, call),
                  "a pack made the ill-typed term %s: its operands miscount", print_term(call));
    return f;
}

scalar formula_apply(formula *f, const scalar *operands)
{
    for (int k = 0; k < f->steps.count; k++) {
        formula_step *step = f->steps.items[k];
        scalar values[MOST_OPERANDS];
        for (int i = 0; i < step->count; i++)
            values[i] = step->operands[i]->value;
        if (k < f->parameters->count)
            step->value = operands[k];
        else if (step->count)
            step->value = step->callee ? formula_apply(step->callee, values)
                                       : scalar_apply(step->term, step->operand_type, values);
    }
    return f->steps.items[f->steps.count - 1]->value;
}
