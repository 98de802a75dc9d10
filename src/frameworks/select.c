#include "frameworks/select.h"

#include "apc/instructions.h"
#include "apc/routine.h"
#include "frameworks/formulas.h"
#include "frameworks/widths.h"
#include "infer/backchain.h"
#include "infer/prove.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "sexpr/printer.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

/* Types */

static term *type_of_variable(const term *variable)
{
    const variable_notes *notes = variable->notes;
    if (notes->role == VARIABLE_SIZE || notes->role == VARIABLE_INDEX)
        return variable->type->word == W_I32 ? variable->type : term_word(W_INDEX);
    if (!type_is_array(variable->type))
        return variable->type;
    term *element = type_element(variable->type);
    if (notes->is_shared)
        return FORM(W_POINTER_TO, element, term_symbol("shared"));
    return notes->is_input ? FORM(W_POINTER_TO, element, term_symbol("const"))
                           : FORM(W_POINTER_TO, element);
}

term *select_type(term *t)
{
    if (t->kind == TERM_INTEGER)
        return term_word(t->integer >= -INT32_MAX && t->integer <= INT32_MAX ? W_I32 : W_I64);
    if (t->kind == TERM_VARIABLE)
        return type_of_variable(t);
    switch (t->head) {
    case W_C: return t->items[C_TYPE];
    case W_FIELD: return t->items[2]->items[FOLD_TOTALS]->items[t->items[1]->integer + 1]->type;
    case W_ARRAY: return FORM(W_POINTER_TO, t->items[1], term_symbol("const"));
    case W_LANES:
    case W_SPILL: return FORM(W_POINTER_TO, t->items[1]);
    default: return t->kind == TERM_FLOAT ? t->type : term_word(W_VOID);
    }
}

/* What C's promotions and usual conversions make of these operands. */
static word common_type(const term *operands)
{
    word common = W_I32;
    FOR_ITEMS (operand, operands) {
        word type = select_type(operand)->word;
        if (element_is_float(type))
            return type;
        if (type == W_I64 || (type == W_INDEX && common == W_I32))
            common = type;
    }
    return common;
}

static term *c_operation(term *type, const char *operation, const term *operands)
{
    return term_cons(term_word(W_C), term_cons(type, term_cons(term_string(operation), operands)));
}

static term *cast(word type, term *value)
{
    return c_operation(term_word(type), "cast", LIST(value));
}

/* Unsigned ints do not promote to a signed type, so they are widened before any arithmetic. */
static term *as_operand(term *value)
{
    return select_type(value)->word == W_U32 ? cast(W_I64, value) : value;
}

/* For a value that is known to fit. */
static term *as_stored(word type, term *value)
{
    word own = select_type(value)->word;
    if (type == W_BOOL)
        type = W_U8;
    bool widens = type == W_I64 || (type == W_I32 && own != W_INDEX && element_bits(own) < 32);
    return own == type || term_is_number(value) || widens ? value : cast(type, value);
}

/* For a value that `variable` is known to hold. */
static term *as_held(term *variable, term *value)
{
    word type = select_type(variable)->word;
    if (type == W_INDEX)
        return select_type(value)->word == W_I64 ? cast(W_INDEX, value) : value;
    bool is_narrow = type >= W_BOOL && type <= W_I32 && variable->notes->role != VARIABLE_VALUE;
    return is_narrow && value->head != W_FOLD ? as_stored(type, value) : value;
}

/* The walk. It remembers its results for each set of facts. */

typedef struct {
    facts *known;
    widths *widths;
    term_table done;
} selector;

static term *choose(void *context, term *t);

static selector *under(const selector *outer, facts *known)
{
    selector *s = NEW(selector);
    *s = (selector){.known = known, .widths = outer ? outer->widths : widths_new(known->engine)};
    return s;
}

static bool is_as(const term *t)
{
    return t->head == W_C && text_equal(t->items[C_OPERATION]->text, "as");
}

static term *choose_operands(selector *s, const term *t, int first)
{
    term_vector operands = {0};
    FOR_ITEMS_FROM (operand, t, first)
        terms_add(&operands, is_as(operand) ? choose(s, operand) : as_operand(choose(s, operand)));
    return terms_list(&operands);
}

static const char *c_operator(const term *t)
{
    static const char *const operators[WORD_COUNT] = {
        [W_ADD] = "+",  [W_SUB] = "-",     [W_MUL] = "*",    [W_NEG] = "-",     [W_DIV] = "/",
        [W_MOD] = "%",  [W_BIT_AND] = "&", [W_BIT_OR] = "|", [W_BIT_XOR] = "^", [W_SHL] = "<<",
        [W_SHR] = ">>", [W_FDIV] = "/",    [W_EQ] = "==",    [W_NE] = "!=",     [W_LT] = "<",
        [W_LE] = "<=",  [W_AND] = "&&",    [W_OR] = "||",    [W_NOT] = "!",     [W_IF] = "?:"};
    if (!operators[t->head])
        diag_fail(t->origin, "no pack says how to write %s in C", print_term(t));
    return operators[t->head];
}

static term *choose_operator(selector *s, term *t)
{
    term *operands = choose_operands(s, t, waist_first_operand(t));
    if (t->head == W_TAGGED)
        return operands->items[0];
    if (t->head == W_CONVERT || t->head == W_WRAP)
        return cast(t->items[1]->word, operands->items[0]);
    if (t->head >= W_EQ && t->head <= W_NOT)
        return c_operation(term_word(W_I32), c_operator(t), operands);
    if (t->head == W_IF)
        return c_operation(term_word(common_type(term_rest(operands, 1))), "?:", operands);
    bool is_shift = t->head == W_SHL || t->head == W_SHR;
    word type = common_type(is_shift ? LIST(operands->items[0]) : operands);
    bool fits = type == W_INDEX ? widths_fit(s->widths, s->known, t)
                                : type != W_I32 || range_fits(range_of(s->known, t), W_I32);
    if (!fits || (is_shift && type != W_I64 && range_of(s->known, t->items[2]).high > 31)) {
        type = W_I64;
        operands = term_with(operands, 0, cast(type, operands->items[0]));
    }
    return c_operation(term_word(type), c_operator(t), operands);
}

static term *choose_primitive(selector *s, term *t)
{
    engine *e = s->known->engine;
    if (t->head == W_MATH)
        return choose(s, formulas_scalar_call(e, t));
    e->facts = s->known;
    term *rewritten = rewrite_root(e, phase_rules(e, term_symbol("scalar")), t);
    if (rewritten == t)
        return choose_operator(s, t);
    term *call = choose(s, rewritten);
    if (rewritten->head != W_C || common_type(term_rest(call, C_OPERANDS)) != W_INDEX)
        return call;
    const term *twin = CALL(e, "for-indices", call->items[C_OPERATION]);
    return match_is_true(twin)
               ? c_operation(term_word(W_INDEX), twin->text, term_rest(call, C_OPERANDS))
               : call;
}

static term *choose_c(selector *s, term *t)
{
    if (is_as(t))
        return as_stored(t->items[C_TYPE]->word, choose(s, t->items[C_OPERANDS]));
    term *operands = choose_operands(s, t, C_OPERANDS);
    const char *operation = t->items[C_OPERATION]->text;
    bool is_idle = t->items[C_TYPE]->word == W_INDEX && text_equal(operation, "cast") &&
                   common_type(operands) != W_I64;
    return is_idle ? operands->items[0] : c_operation(t->items[C_TYPE], operation, operands);
}

/* Memory */

static void add_elements(term_vector *elements, term *t)
{
    FOR_OPERANDS (item, t)
        add_elements(elements, item);
    if (term_is_number(t))
        terms_add(elements, t);
}

/* A table becomes (%array TYPE ELEMENT...). */
static term *choose_table(const selector *s, term *t)
{
    word type =
        type_number(t) == W_I64 ? range_narrowest(range_of(s->known, t), 8) : type_number(t);
    term_vector items = {0};
    terms_add(&items, term_word(type));
    add_elements(&items, t);
    return terms_form(W_ARRAY, &items);
}

static term *choose_row(selector *s, const term *t)
{
    term *pointer = choose(s, t->items[1]);
    term *offset = as_operand(choose(s, t->items[2]));
    if (term_is_integer(offset, 0))
        return pointer;
    if (!term_is_integer(t->items[3], 1))
        offset = term_is_integer(offset, 1)
                     ? t->items[3]
                     : c_operation(term_word(select_type(offset)->word == W_I64 ? W_I64 : W_INDEX),
                                   "*", LIST(offset, t->items[3]));
    return c_operation(select_type(pointer), "+", LIST(pointer, offset));
}

static term *choose_element(selector *s, const term *access)
{
    term *pointer = choose(s, access->items[1]);
    return c_operation(select_type(pointer)->items[1], "[]",
                       LIST(pointer, as_operand(choose(s, access->items[2]))));
}

static term *choose_bundle(selector *s, term *bundle)
{
    return choose(s, engine_call(s->known->engine, term_symbol("load-bundle"),
                                 term_with(bundle, 0, type_element(type_of(bundle)))));
}

static term *choose_lane(selector *s, const term *load)
{
    return c_operation(type_element(type_of(load->items[1])),
                       CALL(s->known->engine, "lane-of-bundle", load->items[2])->text,
                       LIST(choose(s, load->items[1])));
}

/* Where gcc 12 vectorises table[x < y], it reads table[-1] for true. So a condition in an offset
   chooses between two elements instead. */
static term *choose_load(selector *s, term *load)
{
    linear offset = linear_of(s->known, load->items[2]);
    for (int k = 0; k < offset.count; k++) {
        term *condition = offset.atoms[k];
        if (condition->head < W_EQ || condition->head > W_NOT)
            continue;
        linear unless = linear_add(offset, exact_negate(offset.weights[k]), linear_atom(condition));
        linear when = linear_add(unless, offset.weights[k], (linear){.constant = exact_of(1)});
        if (linear_term(&when) && linear_term(&unless))
            return choose(s, FORM(W_IF, condition, FORM(W_LOAD, load->items[1], linear_term(&when)),
                                  FORM(W_LOAD, load->items[1], linear_term(&unless))));
    }
    return choose_element(s, load);
}

/* Loops */

/* Gives the binders, and moves `*s` inside them. */
static term *enter(selector **s, const term *over)
{
    term_vector binders = {0};
    FOR_OPERANDS (binder, over) {
        term *first = binder->items[BINDER_FIRST];
        term *end = binder->items[BINDER_END];
        term *index =
            widths_bind((*s)->widths, (*s)->known, binder->items[BINDER_INDEX], LIST(first, end));
        terms_add(&binders, LIST(index, as_held(index, as_operand(choose(*s, first))),
                                 as_operand(choose(*s, end)),
                                 match_truth(prove((*s)->known, FORM(W_LT, first, end)))));
        *s = under(*s, facts_enter((*s)->known, FORM(W_OVER, binder)));
    }
    return terms_form(W_OVER, &binders);
}

/* The starts or the next values of a %fold. */
static term *choose_totals(selector *s, const term *fold, int item)
{
    term *values = choose(s, fold->items[item]);
    for (int at = 1; at < values->count; at++)
        values =
            term_with(values, at, as_held(fold->items[FOLD_TOTALS]->items[at], values->items[at]));
    return values;
}

static term *choose_fold(selector *s, const term *t)
{
    term *starts = choose_totals(s, t, FOLD_STARTS);
    term *over = enter(&s, t->items[LOOP_OVER]);
    return FORM(W_FOLD, over, t->items[FOLD_TOTALS], starts, choose(s, t->items[FOLD_TEST]),
                choose_totals(s, t, FOLD_NEXTS));
}

static term *fields(facts *known, term *t)
{
    term_vector parts = {0};
    for (int k = 0; k + 1 < type_of(t)->count; k++)
        terms_add(&parts, pe_simplify(known, FORM(W_FIELD, term_integer(k), t)));
    return parts.count ? terms_form(W_LIST, &parts) : FORM(W_LIST, t);
}

/* `totals` may be NULL, for new ones. */
static term *as_fold(facts *known, term *t, const term *totals)
{
    term *starts = fields(known, t->items[REDUCE_ZERO]);
    term_vector variables = {0};
    FOR_OPERANDS (start, starts)
        terms_add(&variables, totals
                                  ? totals->items[variables.count]
                                  : term_variable(t->label ? t->label : "total", VARIABLE_PARAMETER,
                                                  term_word(type_number(start))));
    term *bound = terms_form(W_BIND, &variables);
    bool is_tuple = type_of(t)->head == W_TUPLE_OF;
    if (!totals && !is_tuple) {
        bound->items[1]->notes->bounds = range_as_bounds(range_of(known, t), type_number(t));
        if (type_number(t) == W_I64 && range_fits(range_of(known, t), W_I32) &&
            backchain_holds(known->engine, LIST(term_symbol("narrow-totals"))))
            bound->items[1]->type = term_word(W_I32);
    }
    term *next = waist_apply(t->items[REDUCE_COMBINE],
                             is_tuple ? terms_form(W_TUPLE, &variables) : bound->items[1],
                             t->items[REDUCE_VALUE]);
    return FORM(W_FOLD, t->items[LOOP_OVER], bound, starts, t->items[REDUCE_TEST],
                fields(facts_enter(known, t->items[LOOP_OVER]), next));
}

static term *choose_reduction(selector *s, term *t)
{
    term *fold = choose(s, as_fold(s->known, t, NULL));
    return type_of(t)->head == W_TUPLE_OF ? fold : FORM(W_FIELD, term_integer(0), fold);
}

/* Statements */

/* What a definition says holds for the statements after it. */
static term *choose_block(selector *s, const term *block)
{
    term_vector statements = {0};
    FOR_OPERANDS (statement, block) {
        terms_add(&statements, choose(s, statement));
        term *variable = statement->head == W_DEFINE ? statement->items[DEFINE_TARGET] : statement;
        if (variable->kind == TERM_VARIABLE && variable->notes->role == VARIABLE_INDEX)
            s = under(s,
                      facts_assume(s->known, FORM(W_EQ, variable, statement->items[DEFINE_VALUE])));
    }
    return terms_form(W_DO, &statements);
}

static term *choose_definition(selector *s, term *t)
{
    term *value = t->items[DEFINE_VALUE];
    if (value->head == W_REDUCE)
        value = as_fold(s->known, value, waist_fields(t->items[DEFINE_TARGET]));
    term *target = t->items[DEFINE_TARGET];
    if (target->kind == TERM_VARIABLE && target->notes->role == VARIABLE_INDEX)
        t = term_with(t, DEFINE_TARGET,
                      widths_bind(s->widths, s->known, target, LIST(t->items[DEFINE_VALUE])));
    return term_with(t, DEFINE_VALUE, as_held(t->items[DEFINE_TARGET], choose(s, value)));
}

/* An integer reaches a register through a cast, which partial evaluation drops where it fits. */
static term *cast_splats(void *done, term *t)
{
    term *result = t->count ? table_get(done, t) : t;
    if (result)
        return result;
    result = term_map(t, cast_splats, done);
    term *value = term_last(result);
    if (term_is_form(t, "vsplat") && !element_is_float(t->items[1]->word) &&
        t->items[1]->word != W_I64 && !term_is_number(value) && value->head != W_WRAP)
        result = term_with(result, 2, FORM(W_WRAP, t->items[1], value));
    return table_put(done, t, result);
}

term *select_body(engine *e, instruction_set *set, term *body)
{
    if (set) {
        body = formulas_vector_calls(e, set, cast_splats(&(term_table){0}, body));
        body = instructions_select(e, set, body);
    }
    return choose(under(NULL, facts_new(e)), body);
}

/* A routine stays one function, however many others call it. */
static term *choose_routine(engine *e, term *routine)
{
    term *chosen = engine_find(e, "selected routine", routine);
    if (chosen)
        return chosen;
    instruction_set *set = routine_instruction_set(e, routine);
    chosen = term_with(routine, ROUTINE_BODY, select_body(e, set, routine->items[ROUTINE_BODY]));
    engine_register(e, "selected routine", routine, chosen);
    return chosen;
}

static term *choose_call(selector *s, term *t)
{
    term *call = term_map(t, choose, s);
    const term *parameters = call->items[1]->items[ROUTINE_PARAMETERS];
    for (int at = 2; at < call->count; at++)
        call = term_with(call, at, as_held(parameters->items[at - 1], call->items[at]));
    return call;
}

static term *choose_anew(selector *s, term *t)
{
    if (waist_is_primitive(t))
        return choose_primitive(s, t);
    switch (t->head) {
    case W_C: return choose_c(s, t);
    case W_ARRAY: return choose_table(s, t);
    case W_ROW: return choose_row(s, t);
    case W_LOAD: return t->items[1]->head == W_BUNDLE ? choose_lane(s, t) : choose_load(s, t);
    case W_BUNDLE: return choose_bundle(s, t);
    case W_REDUCE: return choose_reduction(s, t);
    case W_FOLD: return choose_fold(s, t);
    case W_DO: return choose_block(s, t);
    case W_DEFINE: return choose_definition(s, t);
    case W_CALL: return choose_call(s, t);
    case W_ROUTINE: return choose_routine(s->known->engine, t);
    case W_GIVEN: return choose(under(s, facts_assume(s->known, t->items[1])), t->items[2]);
    case W_STORE: {
        term *element = choose_element(s, t);
        return FORM(W_SET, element, as_stored(select_type(element)->word, choose(s, t->items[3])));
    }
    case W_SET: {
        term *target = choose(s, t->items[1]), *value = choose(s, t->items[2]);
        return FORM(W_SET, target, target->kind == TERM_VARIABLE ? as_held(target, value) : value);
    }
    case W_FOR: {
        term *over = enter(&s, t->items[LOOP_OVER]);
        return FORM(W_FOR, over, t->items[FOR_STEP], choose(s, t->items[FOR_BODY]));
    }
    case W_LANES: {
        term *over = enter(&s, t->items[LANES_OVER]);
        return FORM(W_LANES, t->items[1], over,
                    as_stored(t->items[1]->word, choose(s, t->items[LANES_VALUE])));
    }
    default: return term_map(t, choose, s);
    }
}

static term *choose(void *context, term *t)
{
    selector *s = context;
    if (!t->count)
        return widths_variable(s->widths, t);
    term *result = table_get(&s->done, t);
    return result ? result : table_put(&s->done, t, term_inherit(choose_anew(s, t), t));
}

/* A kernel's facts are not assumed: its body has yet to check them. */
term *select_operations(engine *e, term *program)
{
    for (int k = 1; k < program->count; k++) {
        term *kernel = program->items[k];
        term *body = choose(under(NULL, facts_new(e)), kernel->items[KERNEL_BODY]);
        program = term_with(program, k, term_with(kernel, KERNEL_BODY, body));
    }
    return program;
}
