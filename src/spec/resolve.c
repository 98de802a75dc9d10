#include "spec/resolve.h"

#include "infer/element.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "spec/iteration.h"
#include "spec/mistakes.h"
#include "spec/operator.h"
#include "spec/records.h"
#include "transform/form.h"
#include "transform/phase.h"
#include "transform/rewrite.h"
#include "transform/vocabulary.h"

spec_name *scope_lookup(const spec_scope *scope, const term *name)
{
    spec_name *found = scope->names;
    for (; found && (found->record || !term_equal(found->name, name)); found = found->earlier)
        budget_spend(4);
    return found;
}

spec_name *scope_bind(spec_scope *scope, term *name, term *value)
{
    if (name->kind != TERM_SYMBOL || term_is_keyword(name))
        diag_fail(name->origin, "expected a name%s",
                  name->kind == TERM_FLOAT ? "; this is a number, as pi, inf and nan are" : "");
    spec_name *bound = NEW(spec_name);
    *bound = (spec_name){.name = name, .value = value, .earlier = scope->names};
    return scope->names = bound;
}

spec_name *scope_bind_once(spec_scope *scope, term *name, term *value)
{
    const spec_name *earlier = scope_lookup(scope, name);
    if (earlier && !earlier->is_excused)
        diag_fail(name->origin,
                  "%s is already defined, at %s; a name has one value, so pick another", name->text,
                  source_describe(earlier->name->origin));
    return scope_bind(scope, name, value);
}

term *resolve_sugar(engine *e, term *syntax)
{
    rule_set *sugar = phase_rules(e, term_symbol("expand"));
    term *own = vocabulary_in_spec(e, syntax);
    term *expansion = rewrite_root(e, sugar, own);
    return expansion == own ? syntax : expansion;
}

/* Words */

term *resolve_type(term *syntax)
{
    if (syntax->kind != TERM_SYMBOL || !element_is_type(syntax->folded->word))
        diag_fail(
            syntax->origin,
            "%s is not a type that can stand here; those are u8 i8 u16 i16 u32 i32 i64 f32 f64 "
            "and bool",
            print_term(syntax));
    return syntax->folded;
}

term *resolve_precision(term *syntax)
{
    form_need(syntax->kind == TERM_SYMBOL && element_is_float(syntax->folded->word), syntax,
              "the precision f32 or f64");
    return syntax->folded;
}

static term *resolve_each(const spec_scope *scope, term *head, const term *list, int first)
{
    term_vector items = {0};
    terms_add(&items, head);
    FOR_ITEMS_FROM (item, list, first)
        terms_add(&items, resolve_expression(scope, item));
    return terms_list(&items);
}

static const char *border_layout(const term *mode)
{
    return mode->count == 1 ? mode->items[0]->text : print_term(mode);
}

term *resolve_border(const spec_scope *scope, term *syntax)
{
    const term *parts = form_as_list(syntax);
    bool is_named = parts->count && parts->items[0]->kind == TERM_SYMBOL;
    const term *mode =
        is_named ? vocabulary_find_written(scope->engine, "border", parts->items[0]) : NULL;
    if (!mode) {
        text_buffer modes = {0};
        FOR_ITEMS (name, engine_names(scope->engine, "border"))
            text_add_format(&modes, " %s",
                            border_layout(engine_find(scope->engine, "border", name)));
        diag_fail(syntax->origin, "%s is not a border; the borders are%s", print_term(syntax),
                  text_of(&modes));
    }
    form_need(parts->count == mode->count, syntax, border_layout(mode));
    term *resolved = resolve_each(scope, mode->items[0]->folded, parts, 1);
    return term_at(term_cons(term_word(W_BORDER), resolved), syntax->origin);
}

/* Names */

static term *resolve_name(const spec_scope *scope, term *name)
{
    term *field = records_resolve_path(scope, name);
    if (field)
        return field;
    const spec_name *bound = scope_lookup(scope, name);
    if (bound && bound->parameters)
        diag_fail(name->origin, "%s is a function; call it as (%s ...)", name->text, name->text);
    if (bound && bound->is_recurrence)
        diag_fail(name->origin, "inside its recurrence, %s can be read only as (at %s ...)",
                  name->text, name->text);
    if (bound && !bound->value)
        diag_fail(name->origin, "the output %s is read before its = defines it", name->text);
    term *value = bound ? bound->value : NULL;
    if (!value && scope->declare && !term_is_keyword(name))
        value = scope->declare(scope->context, name);
    if (value)
        return term_at(value, name->origin);
    mistakes_unknown_name(scope, name);
}

static term *resolve_let(const spec_scope *outer, const term *form)
{
    form_need(form->count == 3 && form->items[1]->kind == TERM_LIST, form,
              "(let ((NAME VALUE)...) BODY)");
    spec_scope scope = *outer;
    FOR_ITEMS (binding, form->items[1]) {
        form_need(binding->count == 2, binding, "(NAME VALUE)");
        term *value = resolve_expression(&scope, binding->items[1]);
        scope_bind(&scope, binding->items[0], FORM(W_NAMED, binding->items[0]->plain, value));
    }
    return resolve_expression(&scope, form->items[2]);
}

static term *resolve_function_call(const spec_scope *scope, const spec_name *function,
                                   const term *call)
{
    const char *name = function->name->text;
    int wanted = function->parameters->count;
    if (!function->value)
        diag_fail(call->origin, "%s calls itself, and a define cannot be recursive", name);
    if (call->count - 1 != wanted)
        diag_fail(call->origin, "%s takes %d operand%s, not %d", name, wanted,
                  wanted == 1 ? "" : "s", call->count - 1);
    term *arguments = term_rest(resolve_each(scope, call->items[0], call, 1), 1);
    /* Equal calls share one expansion, or defines that each call the last twice would double. */
    term *key = LIST(function->value->plain, function->parameters, arguments->plain);
    if (!engine_find(scope->engine, "expansion", key))
        engine_register(scope->engine, "expansion", key,
                        waist_substitute(function->value, function->parameters, arguments));
    return engine_find(scope->engine, "expansion", key);
}

/* Operators */

static const char binders_layout[] = "binders such as ((i m) (p -2 2))";

term *resolve_bounds(const spec_scope *scope, const term *binder)
{
    form_need(binder->count == 2 || binder->count == 3, binder, binders_layout);
    term *last = resolve_expression(scope, term_last(binder));
    if (binder->count == 2)
        return LIST(term_integer(0), last);
    return LIST(resolve_expression(scope, binder->items[1]),
                term_at(LIST(term_symbol("+"), last, term_integer(1)), last->origin));
}

/* (%lambda (NAME...) BODY), which sugar writes for a form that binds names. */
static term *resolve_lambda(const spec_scope *outer, const term *form)
{
    form_need(form->count == 3 && form->items[1]->kind == TERM_LIST, form,
              "(%lambda (NAME...) BODY)");
    spec_scope scope = *outer;
    term_vector parameters = {0};
    FOR_ITEMS (name, form->items[1]) {
        spec_name *bound = scope_bind(&scope, name, NULL);
        bound->value = term_variable(name->text, VARIABLE_PARAMETER, NULL);
        terms_add(&parameters, bound->value);
    }
    return FORM(W_LAMBDA, terms_form(W_BIND, &parameters),
                resolve_expression(&scope, form->items[2]));
}

/* The name of an operator or a define, as (%lambda (%bind x y) (NAME x y)). */
static term *resolve_function(const spec_scope *scope, term *name)
{
    if (name->head == W_LAMBDA)
        return resolve_lambda(scope, name);
    form_need(name->kind == TERM_SYMBOL, name, "the name of an operator or a define");
    spec_scope inside = *scope;
    term *x =
        scope_bind(&inside, term_symbol(" x"), term_variable("x", VARIABLE_PARAMETER, NULL))->value;
    term *y =
        scope_bind(&inside, term_symbol(" y"), term_variable("y", VARIABLE_PARAMETER, NULL))->value;
    term *call = term_at(LIST(name, term_symbol(" x"), term_symbol(" y")), name->origin);
    return FORM(W_LAMBDA, FORM(W_BIND, x, y), resolve_expression(&inside, call));
}

/* A value; or the name of a define, as (%lambda (%bind x) (NAME x)). */
static term *resolve_linear(const spec_scope *scope, term *syntax)
{
    const spec_name *named = scope_lookup(scope, syntax);
    if (!named || !named->parameters)
        return resolve_expression(scope, syntax);
    term *x = term_variable("x", VARIABLE_PARAMETER, NULL);
    return term_at(FORM(W_LAMBDA, FORM(W_BIND, x), resolve_applied(scope, LIST(syntax), x, syntax)),
                   syntax->origin);
}

static term *resolve_binders(spec_scope *scope, const term *syntax)
{
    form_need(syntax->count && syntax->head != W_BRACKETS, syntax, binders_layout);
    term_vector binders = {0};
    FOR_ITEMS (binder, syntax) {
        const term *bounds = resolve_bounds(scope, binder);
        spec_name *bound = scope_bind(scope, binder->items[0], NULL);
        bound->value = term_variable(bound->name->text, VARIABLE_INDEX, term_word(W_I64));
        terms_add(&binders, term_cons(bound->value, bounds));
    }
    return terms_form(W_OVER, &binders);
}

static term *resolve_strings(term *syntax)
{
    const char *layout = "a list of words in double quotes, such as (\"one\" \"two\")";
    form_need(syntax->kind == TERM_LIST, syntax, layout);
    FOR_ITEMS (item, syntax)
        form_need(item->kind == TERM_STRING, item, layout);
    return term_at(term_cons(term_word(W_LIST), syntax), syntax->origin);
}

/* Where there are sets, a name or a call may stand for the list of just that: (fill (cells m) 0).
 */
static bool is_one_value(const spec_scope *scope, const term *syntax)
{
    if (!phase_rules(scope->engine, term_symbol("ranges"))->rules.count)
        return false;
    if (syntax->count < 2 || syntax->head)
        return syntax->kind == TERM_SYMBOL;
    const spec_name *first = scope_lookup(scope, syntax->items[0]);
    return first ? first->parameters != NULL : operator_of(scope->engine, syntax) != NULL;
}

/* Binders extend `scope` for the operands that follow them. */
static term *resolve_operand(spec_scope *scope, const operand *o, term *syntax)
{
    switch (o->kind) {
    case OPERAND_LIST:
    case OPERAND_NUMBERS:
        if (is_one_value(scope, syntax))
            syntax = term_at(LIST(syntax), syntax->origin);
        form_need(syntax->kind == TERM_LIST && syntax->head != W_BRACKETS, syntax,
                  "a list in parentheses");
        return term_at(resolve_each(scope, term_word(W_LIST), syntax, 0), syntax->origin);
    case OPERAND_BINDERS: return resolve_binders(scope, syntax);
    case OPERAND_FUNCTION: return resolve_function(scope, syntax);
    case OPERAND_LINEAR: return resolve_linear(scope, syntax);
    case OPERAND_TYPE: return resolve_type(syntax);
    case OPERAND_WORD:
        form_need(syntax->kind == TERM_SYMBOL, syntax, "a word");
        return term_at(syntax->folded, syntax->origin);
    case OPERAND_NAME: return records_resolve_name(syntax);
    case OPERAND_STRING:
        form_need(syntax->kind == TERM_STRING, syntax, "words in double quotes");
        return syntax;
    case OPERAND_STRINGS: return resolve_strings(syntax);
    case OPERAND_FIELD: return records_resolve_field(scope, syntax);
    case OPERAND_BORDER: return resolve_border(scope, syntax);
    case OPERAND_PRECISION: return resolve_precision(syntax);
    default: return resolve_expression(scope, syntax);
    }
}

static term *resolve_operator_call(const spec_scope *outer, const operator_declaration *op,
                                   term *call)
{
    spec_scope scope = *outer;
    if (element_is_float(op->name->word))
        scope.precision = op->name->plain;
    term *complete = operator_complete(scope.engine, op, call, scope.border, scope.precision);
    term_vector items = {0};
    for (int at = 0; at < complete->count; at++) {
        const operand *o = operator_operand(op, complete, at);
        term *item = complete->items[at];
        bool is_written = o && (!o->keyword || form_option(call, o->keyword->text, NULL));
        item = is_written ? resolve_operand(&scope, o, item) : item;
        terms_add(&items,
                  o && o->kind == OPERAND_WORD ? operator_word(scope.engine, op, item) : item);
    }
    return terms_list(&items);
}

/* A define hides an operator from the spec's own text, but not from what sugar writes. */
static const spec_name *function_called(const spec_scope *scope, const term *call)
{
    bool may_be = call->count && (call->items[0]->origin || !operator_of(scope->engine, call));
    const spec_name *found = may_be ? scope->names : NULL;
    while (found && !(found->parameters && term_equal(found->name, call->items[0]))) {
        budget_spend(2);
        found = found->earlier;
    }
    return found;
}

static term *resolve_expansion(const spec_scope *outer, term *expansion)
{
    spec_scope scope = *outer;
    if (++scope.expansions > DEEPEST_TERM) {
        const rule *last = phase_rules(scope.engine, term_symbol("expand"))->last_fired;
        diag_fail(last->name->origin, "%s makes a term grow without end", rule_title(last));
    }
    return resolve_expression(&scope, expansion);
}

static term *resolve_call(const spec_scope *scope, term *call)
{
    const spec_name *function = function_called(scope, call);
    if (function)
        return resolve_function_call(scope, function, call);
    call = vocabulary_in_spec(scope->engine, call);
    if (term_is_form(call, "let"))
        return resolve_let(scope, call);
    if (term_is_form(call, "with"))
        return records_resolve_with(scope, call);
    if (term_is_form(call, "="))
        diag_fail(call->origin, "= names a value, in a statement; to compare, write ==");
    if (term_is_form(call, "iterate"))
        diag_fail(call->origin,
                  "iterate is a statement; after it, each state names its last value");
    if (term_is_form(call, "recurrence"))
        return recurrence_resolve(scope, call);
    const spec_name *subject = call->count > 1 ? scope_lookup(scope, call->items[1]) : NULL;
    if (term_is_form(call, "at") && subject && subject->is_recurrence)
        return term_cons(term_symbol("earlier"), resolve_each(scope, subject->value, call, 2));
    if (term_is_form(call, "next") && call->count == 2) {
        if (!subject || !subject->next)
            diag_fail(call->origin, "%s is not defined before this point", print_term(call));
        return subject->next;
    }
    term *rewritten = resolve_sugar(scope->engine, call);
    if (rewritten->head == W_STATEMENTS)
        mistakes_misplaced_statement(call->items[0]);
    if (rewritten != call)
        return resolve_expansion(scope, rewritten);
    const operator_declaration *op = operator_of(scope->engine, call);
    if (!op)
        mistakes_unknown_operator(scope, call);
    return resolve_operator_call(scope, op, call);
}

/* A string is a value only where a pack says what it means. */
static term *resolve_string(const engine *e, term *syntax)
{
    term *call = LIST(term_symbol("string"), syntax);
    if (!operator_of(e, call))
        diag_fail(syntax->origin, "expected a value, not a string");
    return call;
}

static term *resolve_text(const spec_scope *scope, term *syntax)
{
    engine *e = scope->engine;
    const term *outer = e->subject;
    if (syntax->origin)
        e->subject = syntax;
    term *resolved = syntax;
    if (syntax->kind == TERM_STRING)
        resolved = resolve_string(e, syntax);
    if (syntax->kind == TERM_FLOAT)
        resolved = term_literal(syntax->real, scope->precision->word);
    if (syntax->kind == TERM_SYMBOL)
        resolved = resolve_name(scope, syntax);
    if (syntax->kind == TERM_LIST)
        resolved = resolve_call(scope, syntax);
    resolved = term_at(resolved, engine_origin(e, syntax));
    e->subject = outer;
    return resolved;
}

typedef struct {
    const spec_scope *scope;
    term *text;
} resolution;

static void attempt_resolution(void *context)
{
    resolution *r = context;
    r->text = resolve_text(r->scope, r->text);
}

term *resolve_expression(const spec_scope *scope, term *syntax)
{
    if (!scope->goes_on)
        return resolve_text(scope, syntax);
    resolution r = {scope, syntax};
    return engine_attempt(scope->engine, attempt_resolution, &r)
               ? r.text
               : term_at(mistakes_broken(), syntax->origin);
}

term *resolve_applied(const spec_scope *scope, const term *call, term *value, const term *where)
{
    if (!call)
        return value;
    spec_scope inside = *scope;
    term_vector items = {0};
    terms_add_all(&items, call, 0);
    terms_add(&items, scope_bind(&inside, term_symbol(" operand"), value)->name);
    return resolve_expression(&inside, term_at(terms_list(&items), where->origin));
}
