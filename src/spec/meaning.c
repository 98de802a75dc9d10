#include "spec/meaning.h"

#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "spec/calls.h"
#include "spec/capacities.h"
#include "spec/compounds.h"
#include "spec/literals.h"
#include "spec/mistakes.h"
#include "spec/operator.h"
#include "spec/resolve.h"
#include "spec/rowwise.h"
#include "spec/shapes.h"
#include "spec/shown.h"
#include "spec/stage_ranges.h"
#include "transform/form.h"
#include "transform/helpers.h"
#include "transform/locate.h"

enum { DEEPEST_EXPANSION = 200 };

typedef struct {
    engine *engine;
    term_table *checked;
} checker;

static term *check(void *context, term *t);

term *meaning_check(engine *e, term_table *checked, term *expression)
{
    return check(&(checker){e, checked}, expression);
}

/* The option of the call being expanded, which the calls in its expansion inherit. */
static term *inherited(const engine *e, const char *keyword)
{
    return e->caller ? form_option(e->caller, keyword, NULL) : NULL;
}

/* Operands */

static bool is_value(operand_kind kind)
{
    return kind <= OPERAND_TEST;
}

static void need_integer(engine *e, term *t, const term *syntax, const char *what)
{
    if (type_number(t) != W_I64 || type_rank(t))
        diag_fail(engine_origin(e, syntax), "%s must be one integer, but this is %s%s", what,
                  compounds_describe(e, t),
                  t->head == W_COMPOUND ? CALL(e, "advice", t)->text : "");
}

/* Any other would get the generic components, and so pass for `clamp`. */
static bool is_border(const engine *e, const term *t)
{
    const term *mode =
        t->head == W_BORDER && t->count > 1 ? engine_find(e, "border", t->items[1]) : NULL;
    return mode && mode->count + 1 == t->count;
}

static void check_operand(engine *e, const term *call, const operand *o, term *t,
                          const term *syntax)
{
    const char *name = call->items[0]->text;
    if (t == o->fallback || t->head == W_COMPOUND)
        return;
    if (is_value(o->kind) && o->kind != OPERAND_TEMPLATE && type_of(t)->head == W_OBJECT_OF)
        diag_fail(engine_origin(e, syntax),
                  "the template %s has weights only as the right operand of ⊕ and the like",
                  t->text);
    if (o->kind == OPERAND_BORDER && !is_border(e, t))
        diag_fail(engine_origin(e, syntax), "%s is given %s, which is not a border", name,
                  print_term(t));
    if (o->kind == OPERAND_INTEGER && type_number(t) != W_I64)
        diag_fail(engine_origin(e, syntax), "%s takes integers, but this is %s; round or cast it",
                  name, shapes_describe(t));
    for (int i = 1; o->kind == OPERAND_LIST && i < t->count; i++)
        need_integer(e, t->items[i], syntax->items[i], "each item of this list");
    for (int i = 1; o->kind == OPERAND_NUMBERS && i < t->count; i++)
        if (t->items[i]->head == W_COMPOUND || type_rank(t->items[i]))
            diag_fail(engine_origin(e, syntax->items[i]),
                      "each item of this list must be one number, but this is %s",
                      compounds_describe(e, t->items[i]));
    for (int i = 1; o->kind == OPERAND_BINDERS && i < t->count; i++)
        for (int end = BINDER_FIRST; end <= BINDER_END; end++)
            need_integer(e, t->items[i]->items[end], syntax->items[i]->items[end], "a bound");
}

/* Meanings */

/* A pointwise operator on arrays is a loop around the same operator on their elements. */
static term *lifted(engine *e, const operator_declaration *op, term *call)
{
    term_vector values = {0};
    for (int at = 1; at < call->count; at++) {
        const operand *o = operator_operand(op, call, at);
        if (o && is_value(o->kind))
            terms_add(&values, call->items[at]);
    }
    term *shape = shapes_common(e, call->items[0]->text, terms_list(&values));
    if (!shape->count)
        return NULL;
    term *over = waist_over(shape);
    term *indices = waist_binders(over, BINDER_INDEX);
    for (int at = 1; at < call->count; at++) {
        term *value = call->items[at];
        if (terms_have(&values, value) && type_rank(value))
            call =
                term_with(call, at, waist_get(value, term_list(indices->items, type_rank(value))));
    }
    return FORM(W_COLLECT, over, call);
}

/* The shipped operators all end, so with one of those the nesting is the spec's own. */
_Noreturn static void nested_too_deeply(const engine *e, const operator_declaration *op)
{
    if (!locate_is_shipped(e, op->name->origin->file))
        diag_fail(op->name->origin, "the meaning of %s holds itself without end", op->name->text);
    diag_fail(engine_origin(e, NULL),
              "loops and the meanings of operators nest more than %d deep here, which is the limit",
              DEEPEST_EXPANSION);
}

static term *expanded(engine *e, const operator_declaration *op, term *call, const term *syntax)
{
    if (compounds_among(call))
        return compounds_expand(e, op, call, syntax);
    term *settled = literals_settle(e, op, call);
    e->caller = settled;
    term *meaning = op->is_pointwise ? lifted(e, op, settled) : NULL;
    return meaning ? meaning : rule_apply(e, op->meaning, settled, NULL);
}

static term *meaning_of(engine *e, const operator_declaration *op, term *call, const term *syntax)
{
    term *meaning = engine_find(e, "meaning", call);
    if (meaning)
        return meaning;
    if (++e->expansion_depth > DEEPEST_EXPANSION)
        nested_too_deeply(e, op);
    const term *outer = e->caller;
    meaning = expanded(e, op, call, syntax);
    if (!meaning)
        diag_fail(engine_origin(e, NULL), "%s does not apply to these operands", op->name->text);
    const rule *outer_rule = e->at_work;
    e->at_work = op->meaning->is_users ? op->meaning : outer_rule;
    meaning = meaning_check(e, &(term_table){0}, meaning);
    e->caller = outer;
    e->expansion_depth--;
    if (!compounds_among(call) && type_rank(meaning) > HIGHEST_RANK)
        diag_fail(engine_origin(e, NULL), "this array has %d axes, and the limit is %d",
                  type_rank(meaning), HIGHEST_RANK);
    e->at_work = outer_rule;
    engine_register(e, "meaning", call, meaning);
    return meaning;
}

/* The binders or the list `t`, checked up to its first bound or item that is a compound; NULL if
   none is. What follows may use that binder's name as something other than an integer. */
static term *up_to_compound(checker *c, term *t)
{
    for (int at = 1; at < t->count; at++) {
        term *item = check(c, t->items[at]);
        if (t->head == W_OVER ? item->items[BINDER_END]->head == W_COMPOUND
                              : item->head == W_COMPOUND)
            return term_with(t, at, item);
    }
    return NULL;
}

/* What the call stands for if it ranges over a compound, such as a set; otherwise NULL. */
static term *over_compound(checker *c, const operator_declaration *op, term *syntax)
{
    for (int at = 1; at < syntax->count; at++) {
        const operand *o = operator_operand(op, syntax, at);
        bool is_range = o && (o->kind == OPERAND_BINDERS || o->kind == OPERAND_LIST);
        term *range = is_range ? up_to_compound(c, syntax->items[at]) : NULL;
        if (range)
            return compounds_as_range(c->engine, term_with(syntax, at, range));
    }
    return NULL;
}

static term *check_call(checker *c, const operator_declaration *op, term *written)
{
    engine *e = c->engine;
    term *syntax =
        operator_complete(e, op, written, inherited(e, ":border"), inherited(e, ":precision"));
    syntax = calls_spell_operands(e, op, syntax);
    const term *outer = e->caller;
    term *rewritten = over_compound(c, op, syntax);
    rewritten = rewritten ? check(c, rewritten) : NULL;
    e->caller = outer;
    if (rewritten)
        return rewritten;
    term *call = term_map(syntax, check, c)->plain;
    for (int at = 1; at < call->count; at++) {
        const operand *o = operator_operand(op, call, at);
        if (o)
            check_operand(e, call, o, call->items[at], syntax->items[at]);
    }
    if (call->type)
        return call;
    term *meaning = meaning_of(e, op, call, syntax);
    if (compounds_among(call) || meaning->head == W_COMPOUND)
        return meaning;
    call->type = type_widened(type_of(meaning));
    return call;
}

static term *check_compound(checker *c, const term *t)
{
    term_vector items = {0};
    terms_add(&items, t->items[COMPOUND_TAG]);
    FOR_ITEMS_FROM (part, t, COMPOUND_PARTS)
        terms_add(&items, check(c, part));
    term *compound = terms_form(W_COMPOUND, &items)->plain;
    compound->type = term_word(W_COMPOUND);
    return compound;
}

static term *need_numbers(engine *e, term *t)
{
    if (t->head == W_COMPOUND)
        diag_fail(engine_origin(e, NULL), "only numbers can stand here, but this is %s",
                  compounds_describe(e, t));
    return t;
}

/* A form that is no call. A loop's step does not show its compounds to a debugger. */
static term *check_form(checker *c, term *t)
{
    t = term_map(t, check, c)->plain;
    if (t->head == W_FIELD && term_last(t)->head == W_COMPOUND)
        return CALL(c->engine, "part", t->items[2], t->items[1]);
    if (waist_is_primitive(t) || waist_is_loop(t))
        FOR_OPERANDS (operand, t)
            need_numbers(c->engine, operand);
    term_vector kept = {0};
    FOR_ITEMS (item, t)
        if (item->head != W_SHOWN || item->items[SHOWN_VALUE]->head != W_COMPOUND)
            terms_add(&kept, item);
    return kept.count < t->count ? terms_list(&kept) : t;
}

static term *check_list(checker *c, term *t)
{
    engine *e = c->engine;
    if (t->head == W_NAMED) {
        term *value = check(c, t->items[2]);
        if (value->count && !value->label)
            value->label = t->items[1]->text;
        return value;
    }
    /* A function is checked when it is applied, and its positions are kept until then. */
    if (t->head == W_LAMBDA && t->plain != t && !engine_find(e, "function text", t))
        engine_register(e, "function text", t, t);
    if (t->head == W_LAMBDA)
        return t->plain;
    /* A count is lowered at once, so that it is the same term in every extent made from it. */
    if (shapes_is_count(t))
        return term_map(meaning_lower(e, term_map(t, check, c)->plain), check, c)->plain;
    if (t->head == W_COMPOUND)
        return check_compound(c, t);
    const operator_declaration *op = operator_of(e, t);
    if (op)
        return check_call(c, op, t);
    term *rewritten = t->head ? t : resolve_sugar(e, t);
    return rewritten != t ? check(c, rewritten) : check_form(c, t);
}

static term *check(void *context, term *t)
{
    checker *c = context;
    engine *e = c->engine;
    if (t->kind == TERM_FLOAT && !t->type) {
        const term *precision = inherited(e, ":precision");
        return term_literal(t->real, precision ? precision->word : W_F32);
    }
    if (mistakes_is_broken(t))
        diag_fail_again();
    if (!t->count || (t->plain == t && t->type))
        return t->plain;
    term *result = table_get(c->checked, t->plain);
    if (result)
        return result;
    const term *outer = e->subject;
    if (t->plain != t && t->origin)
        e->subject = t;
    result = check_list(c, t);
    if (result->count && !result->origin)
        result->origin = engine_origin(e, NULL);
    e->subject = outer;
    return table_put(c->checked, t->plain, result);
}

/* Lowering */

typedef struct {
    engine *engine;
    const char *kind; /* under which the results are remembered */
    bool opens_waist;
} lowering;

static term *lower(void *context, term *t)
{
    const lowering *l = context;
    engine *e = l->engine;
    if (t->kind == TERM_FLOAT && t->is_literal)
        return term_float(t->real, t->type->word);
    /* A border's literal takes its type from the array, when the read is opened. */
    if (!t->count || (t->head == W_BORDER && term_last(t)->is_literal))
        return t;
    term *result = engine_find(e, l->kind, t);
    if (result)
        return result;
    const operator_declaration *op = operator_of(e, t);
    if (op && (l->opens_waist || op->name->text[0] != '%')) {
        term *call = meaning_check(e, &(term_table){0}, t);
        result = term_inherit(lower(context, meaning_of(e, op, call, call)), t);
    } else {
        result = term_map(t, lower, context);
    }
    if (!engine_find(e, l->kind, t))
        engine_register(e, l->kind, t, result);
    return result;
}

term *meaning_lower(engine *e, term *t)
{
    return lower(&(lowering){e, "lowered", false}, t);
}

term *meaning_open(engine *e, term *t)
{
    return lower(&(lowering){e, "opened", true}, t);
}

/* Extents. Arrays share a count only while it stays one term, so it goes through under a name. */

typedef struct {
    term_table done;
    term_vector names, counts;
} count_namer;

static term *name_counts(void *context, term *t)
{
    count_namer *c = context;
    term *result = t->count ? table_get(&c->done, t) : t;
    if (result)
        return result;
    if (!shapes_is_count(t) || !waist_is_closed(t))
        return table_put(&c->done, t, term_map(t, name_counts, c));
    term *name = term_variable("count", VARIABLE_SIZE, term_word(W_I64));
    name->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT + 1));
    terms_add(&c->names, name);
    terms_add(&c->counts, t);
    return table_put(&c->done, t, name);
}

/* So does an array that is computed from others, such as the starts of compressed rows: simplifying
   it would cost much, and tell nothing. */

typedef struct {
    term_table done, with_data;
    term_vector names, arrays;
} array_namer;

static bool holds_data(term_table *known, term *t)
{
    if (!t->count)
        return t->kind == TERM_VARIABLE && t->notes->role == VARIABLE_VALUE && type_rank(t) > 0;
    const term *answer = table_get(known, t);
    if (answer)
        return answer->integer;
    /* What a sort or a skeleton gives is not known early, even if it is made of constants. */
    bool holds = t->head == W_ORDER || t->head == W_SKELETAL;
    FOR_ITEMS (item, t)
        holds = holds || holds_data(known, item);
    table_put(known, t, term_integer(holds));
    return holds;
}

static term *name_arrays(void *context, term *t)
{
    array_namer *a = context;
    term *result = t->count ? table_get(&a->done, t) : t;
    if (result)
        return result;
    if (t->head != W_COLLECT || !holds_data(&a->with_data, t) || !waist_is_closed(t))
        return table_put(&a->done, t, term_map(t, name_arrays, a));
    term *name = term_variable("array", VARIABLE_VALUE, type_of(t));
    terms_add(&a->names, name);
    terms_add(&a->arrays, t);
    return table_put(&a->done, t, name);
}

term *meaning_extent(engine *e, term *t)
{
    if (!t->count)
        return t;
    count_namer c = {0};
    array_namer a = {0};
    term *named = name_counts(&c, meaning_lower(e, t));
    named = name_arrays(&a, meaning_open(e, c.names.count ? named : t));
    term *length = pe_simplify(facts_new(e), named);
    length = waist_substitute(length, terms_list(&a.names), terms_list(&a.arrays));
    return waist_substitute(length, terms_list(&c.names), terms_list(&c.counts));
}

/* Helpers. Each checks its argument first, so that a rule may ask about a term that it builds. */

static term *checked(engine *e, term *t)
{
    return need_numbers(e, meaning_check(e, &(term_table){0}, t));
}

static term *type_helper(engine *e, term *arguments)
{
    return type_of(checked(e, arguments->items[0]));
}

/* {element-type X...}: the type in which an operation on all of them is done. */
static term *element_type(engine *e, term *arguments)
{
    word widest = W_I64;
    FOR_ITEMS (value, arguments) {
        word type = element_is_type(value->word) ? value->word : type_number(checked(e, value));
        widest = type > widest ? type : widest;
    }
    return term_word(widest);
}

static term *shape(engine *e, term *arguments)
{
    return type_shape(checked(e, arguments->items[0]));
}

static term *same_shape(engine *e, term *arguments)
{
    const term *a = helper_list(e, arguments->items[0]);
    const term *b = helper_list(e, arguments->items[1]);
    return match_truth(a->count == b->count && shapes_start_alike(e, a, b));
}

static term *show_shape(engine *e, term *arguments)
{
    return term_string(shapes_show(helper_list(e, arguments->items[0])));
}

static term *is_capacity(engine *e, term *arguments)
{
    (void)e;
    return match_truth(capacity_is_variable(arguments->items[0]));
}

static term *extent(engine *e, term *arguments)
{
    term *length = meaning_extent(e, checked(e, arguments->items[0]));
    /* One that reads an array becomes a stage, so that guards and allocations need only its name.
     */
    bool is_data = length->head != W_TAGGED && waist_is_closed(length) &&
                   waist_reads_array(name_counts(&(count_namer){0}, length));
    return is_data ? FORM(W_TAGGED, term_symbol("extent"), length) : length;
}

/* {opened X}: X in the waist's loops and primitives. */
static term *opened(engine *e, term *arguments)
{
    return meaning_open(e, checked(e, arguments->items[0]));
}

/* {constant-value X LIMIT}: see pe_tabulate. */
static term *constant_value(engine *e, term *arguments)
{
    term *t = meaning_open(e, checked(e, arguments->items[0]));
    bool may_be_known = !waist_free_variables(t)->count && !type_element(type_of(t))->count &&
                        !holds_data(&(term_table){0}, t);
    term *value =
        may_be_known ? pe_tabulate(e->facts, t, helper_integer(e, arguments->items[1])) : NULL;
    return value ? value : match_truth(false);
}

/* What holds syntax is syntax too, so an expression of nothing but parameters keeps its place. */
static term *as_syntax(void *context, term *argument)
{
    (void)context;
    return argument->kind == TERM_VARIABLE ? term_at(argument, NULL) : argument;
}

/* The body of a %lambda on the other arguments, as it was written. */
static term *body_on(engine *e, term *arguments)
{
    term *function = engine_find(e, "function text", arguments->items[0]);
    function = function ? function : arguments->items[0];
    if (function->head != W_LAMBDA || function->items[1]->count != arguments->count)
        diag_fail(engine_origin(e, NULL),
                  "a rule applies something that is no function of %d operands",
                  arguments->count - 1);
    return waist_substitute(function->items[2], term_rest(function->items[1], 1),
                            term_map(term_rest(arguments, 1), as_syntax, NULL));
}

/* {apply FUNCTION X...} */
static term *apply(engine *e, term *arguments)
{
    return checked(e, body_on(e, arguments));
}

/* {rebound FUNCTION VARIABLE...} */
static term *rebound(engine *e, term *arguments)
{
    term *parameters = term_with(arguments, 0, term_word(W_BIND));
    return meaning_check(e, &(term_table){0}, FORM(W_LAMBDA, parameters, body_on(e, arguments)));
}

/* {common-shape OPERATOR X...} */
static term *common_shape(engine *e, term *arguments)
{
    return shapes_common(e, print_term(arguments->items[0]),
                         term_rest(checked(e, term_with(arguments, 0, term_word(W_LIST))), 1));
}

/* {variable NAME TYPE}: a state of a %while. */
static term *variable(engine *e, term *arguments)
{
    (void)e;
    return term_variable(print_term(arguments->items[0]), VARIABLE_VALUE, arguments->items[1]);
}

static term *stage_variable(const char *name, term *type)
{
    if (type_element(type)->head != W_TUPLE_OF)
        return term_variable(name, VARIABLE_VALUE, type);
    term_vector fields = {0};
    FOR_OPERANDS (field, type_element(type))
        terms_add(&fields,
                  stage_variable(name, type_is_array(type) ? term_with(type, 1, field) : field));
    return terms_form(W_TUPLE, &fields);
}

/* {stage LOOP}: a new variable for its result, or a tuple of them with one for each field. */
static term *stage(engine *e, term *arguments)
{
    term *loop = checked(e, arguments->items[0]);
    term *target = stage_variable(loop->label ? loop->label : "", type_of(loop));
    FOR_ITEMS (field, waist_fields(target))
        field->origin = loop->origin;
    stage_ranges_note(e, target, loop);
    return target;
}

const helper meaning_helpers[] = {
    {"type", 1, 1, type_helper},
    {"element-type", 0, ANY_NUMBER, element_type},
    {"shape", 1, 1, shape},
    {"same-shape?", 2, 2, same_shape},
    {"show-shape", 1, 1, show_shape},
    {"capacity?", 1, 1, is_capacity},
    {"extent", 1, 1, extent},
    {"opened", 1, 1, opened},
    {"constant-value", 2, 2, constant_value},
    {"stage", 1, 1, stage},
    {"stage-range", 1, 1, stage_ranges_helper},
    {"variable", 2, 2, variable},
    {"row-source", 2, ANY_NUMBER, rowwise_source},
    {"apply", 1, ANY_NUMBER, apply},
    {"rebound", 1, ANY_NUMBER, rebound},
    {"common-shape", 1, ANY_NUMBER, common_shape},
    {0},
};
