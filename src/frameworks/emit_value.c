#include "apc/routine.h"
#include "frameworks/emitter.h"
#include "frameworks/print_c.h"
#include "frameworks/select.h"
#include "infer/waist.h"
#include "sexpr/printer.h"

#include <ctype.h>

/* An operand wider than this gets a name, so that lines stay short. */
enum { WIDEST_OPERAND = 64, WIDEST_VECTOR_OPERAND = 48 };

enum { FEW_TOTALS = 8 };

/* An array of this many elements on a vector routine's stack is a tile, and starts a cache line. */
enum { SHORTEST_ALIGNED = 256 };

static bool is_operation(const term *t, const char *operation)
{
    return t->head == W_C && text_equal(t->items[C_OPERATION]->text, operation);
}

static bool is_sum(const term *t)
{
    return is_operation(t, "+") || is_operation(t, "-");
}

static bool is_call(const term *t)
{
    const char *name = t->items[C_OPERATION]->text;
    return (isalpha((unsigned char)*name) || *name == '_') && !is_operation(t, "cast");
}

static bool is_member(const term *t)
{
    return *t->items[C_OPERATION]->text == '.';
}

static bool is_vector(term *t)
{
    return select_type(t)->head == W_VECTOR_OF;
}

/* Clearer where it is used than under a name: j + 1, a_row[j], a small constant. */
static bool is_slight(term *t)
{
    if (t->head != W_C)
        return !t->count || t->head == W_FIELD;
    if (t->items[C_TYPE]->word == W_VOID || !waist_free_variables(t)->count)
        return true;
    if (t->items[C_TYPE]->head == W_POINTER_TO)
        return !t->label;
    /* However long a literal array is, C cannot give it a name as it does a number. */
    bool is_literal = is_operation(t, "cast") && is_operation(t->items[C_OPERANDS], "{}");
    if (is_literal || is_operation(t, "[]") || is_member(t))
        return true;
    bool is_index = !is_call(t) && t->items[C_TYPE]->word == W_INDEX;
    FOR_ITEMS_FROM (operand, t, C_OPERANDS)
        if (operand->count &&
            !((is_index || is_operation(t, "cast")) && t->depth <= 3 && is_slight(operand)))
            return false;
    return !is_call(t);
}

static bool may_change(const c_block *b, term *t)
{
    return select_type(t)->head != W_POINTER_TO &&
           waist_mentions_any(t, terms_list(&b->function->written));
}

static term *recall(const c_block *b, const term *t)
{
    term *known = table_get(&b->values, t);
    return known || !b->outer ? known : recall(b->outer, t);
}

/* The outermost block where `t` can be computed. */
static c_block *home_of(c_block *b, term *t)
{
    while (b->outer && b->lets_values_out && !waist_mentions_any(t, terms_list(&b->bound)))
        b = b->outer;
    return b;
}

static term *new_name(c_function *f, const char *label)
{
    /* The kernel's own are seen by all its routines, and must not shift their numbering. */
    const char *prefix = f->names == f->kernel_names ? "value" : "t";
    while (!label || !*label) {
        label = text_format("%s%d", prefix, ++f->temporaries);
        label = namer_is_taken(f->names, term_symbol(label)) ? NULL : label;
    }
    return namer_fresh(f->names, label);
}

static term *declare(c_block *b, term *t, term *value)
{
    term *name = new_name(b->function, t->label);
    emit_add(b, emit_declaration(b->function, select_type(t), true, name, value));
    return name;
}

static void assign(c_block *b, term *target, term *value)
{
    emit_add(b, FORM(W_C_DO, FORM(W_C_BINARY, term_string("="), target, value)));
}

/* Operations */

/* `first`, if not NULL, stands for the first operand. */
static term *operation(c_block *b, term *t, term *first)
{
    term *name = t->items[C_OPERATION];
    term_vector operands = {0};
    if (!first && is_sum(t) && is_sum(t->items[C_OPERANDS]) && !t->items[C_OPERANDS]->label)
        first = emit_root(b, t->items[C_OPERANDS]); /* the printer breaks a long sum better */
    FOR_ITEMS_FROM (operand, t, C_OPERANDS)
        terms_add(&operands, first && !operands.count ? first : emit_value(b, operand));
    term *list = terms_list(&operands);
    if (is_operation(t, "cast"))
        return FORM(W_C_CAST, term_string(emit_type(b->function, t->items[C_TYPE])),
                    list->items[0]);
    if (is_member(t))
        return FORM(W_C_MEMBER, name, list->items[0]);
    if (is_call(t))
        return term_cons(term_word(W_C_CALL), term_cons(term_symbol(name->text), list));
    word head = is_operation(t, "[]")   ? W_C_INDEX
                : is_operation(t, "?:") ? W_C_CHOICE
                : is_operation(t, "{}") ? W_C_BRACES
                                        : W_NONE;
    if (head)
        return term_cons(term_word(head), list);
    return term_cons(term_word(list->count == 1 ? W_C_PREFIX : W_C_BINARY), term_cons(name, list));
}

term *emit_place(c_block *b, term *t)
{
    return t->count ? operation(b, t, NULL) : emit_value(b, t);
}

/* Whether the first operand of a vector operation is another that exists only for it. */
static bool extends_chain(c_block *b, term *t)
{
    if (t->count != C_OPERANDS + 2 || !is_vector(t) || !is_vector(term_last(t)))
        return false;
    term *first = t->items[C_OPERANDS];
    return first->head == W_C && first->count == t->count && select_type(first) == select_type(t) &&
           is_vector(term_last(first)) && !first->label && table_count(b->uses, first) == 1 &&
           home_of(b, first) == b;
}

/* A long sum reads best as one variable that takes a term on each line. */
static term *chain(c_block *b, term *t, const char *label)
{
    if (extends_chain(b, t)) {
        c_span outer = emit_enter_value(b->function, t->items[C_OPERANDS]);
        term *name = chain(b, t->items[C_OPERANDS], label);
        emit_leave(b->function, outer, true);
        assign(b, name, operation(b, t, name));
        return name;
    }
    term *value = operation(b, t, NULL);
    term *name = new_name(b->function, label);
    emit_add(b, emit_declaration(b->function, select_type(t), false, name, value));
    return name;
}

/* Arrays */

static term *declare_array(c_block *b, term *element, term *name, term *length)
{
    emit_add(b, emit_declaration(b->function, element, false, FORM(W_C_INDEX, name, length), NULL));
    return name;
}

static term *table(c_function *f, term *t)
{
    term *key = emit_is_on_device(f) ? FORM(W_DEVICE, t) : t;
    if (namer_find(f->kernel_names, key))
        return namer_find(f->kernel_names, key);
    term *name = emit_file_name(f, key, t->label ? t->label : "table");
    const char *specifiers =
        key == t ? "static const" : CALL(f->engine, "device-specifiers", term_word(W_ARRAY))->text;
    term *type = term_string(text_format("%s %s", specifiers, emit_type(f, t->items[1])));
    term *declaration = FORM(W_C_DECLARE, type, FORM(W_C_INDEX, name, term_integer(t->count - 2)),
                             term_cons(term_word(W_C_BRACES), term_rest(t, 2)));
    terms_add(f->file_items, emit_noted(f, NULL, declaration));
    return name;
}

static term *lanes(c_block *b, term *t)
{
    const term *over = t->items[LANES_OVER];
    c_block *inner = emit_open_loops(b, over);
    term *value = emit_root(inner, t->items[LANES_VALUE]);
    term *name =
        namer_fresh(b->function->names, text_format("%s_lanes", t->label ? t->label : "result"));
    declare_array(b, t->items[1], name, over->items[1]->items[BINDER_END]);
    assign(inner, FORM(W_C_INDEX, name, emit_value(inner, over->items[1]->items[BINDER_INDEX])),
           value);
    emit_close_loops(inner, over, term_integer(1));
    return name;
}

static term *spill(c_block *b, const term *t)
{
    term *array = t->items[SPILL_ARRAY]->items[1];
    term *name =
        table_put(&b->function->names->given, array, namer_fresh(b->function->names, array->text));
    term *declaration = emit_declaration(b->function, t->items[1], false,
                                         FORM(W_C_INDEX, name, t->items[SPILL_LENGTH]), NULL);
    if (b->function->set && t->items[SPILL_LENGTH]->integer >= SHORTEST_ALIGNED)
        declaration = term_with(declaration, 1,
                                CALL(b->function->engine, "aligned-type", declaration->items[1]));
    emit_add(b, declaration);
    terms_add(&b->bound, array);
    emit_statement(b, t->items[SPILL_STORES]);
    return name;
}

/* Reductions */

void emit_fold(c_block *b, term *fold)
{
    c_function *f = b->function;
    term *totals = term_rest(fold->items[FOLD_TOTALS], 1);
    for (int k = 0; k < totals->count; k++) {
        term *total = totals->items[k];
        term *start = emit_value(b, fold->items[FOLD_STARTS]->items[k + 1]);
        term *name = table_put(&f->names->given, total, namer_fresh(f->names, total->text));
        emit_add(b, emit_declaration(f, total->type, false, name, start));
    }
    c_block *inner = emit_open_loops(b, fold->items[LOOP_OVER]);
    terms_add_all(&inner->bound, totals, 0);
    term *test = emit_value(inner, fold->items[FOLD_TEST]);
    /* What changes on each trip is computed only on those that pass. */
    c_block passed = {
        .function = f, .outer = inner, .lets_values_out = inner->lets_values_out, .uses = b->uses};
    terms_add_all(&passed.bound, terms_list(&inner->bound), 0);
    c_block *body = term_is_integer(test, 1) ? inner : &passed;
    c_block assignments = {.function = f};
    for (int k = 0; k < totals->count; k++) {
        term *next = fold->items[FOLD_NEXTS]->items[k + 1];
        term *value = emit_root(body, next);
        if (waist_mentions_any(next, term_list(totals->items, k)))
            value = declare(body, next, value);
        /* With many totals, the registers cannot also hold all that is added to them. */
        bool is_due = totals->count > FEW_TOTALS &&
                      !waist_mentions(term_rest(fold->items[FOLD_NEXTS], k + 2), totals->items[k]);
        if (next != totals->items[k])
            assign(is_due ? body : &assignments, namer_find(f->names, totals->items[k]), value);
    }
    terms_add_all(&body->statements, terms_list(&assignments.statements), 0);
    if (body != inner)
        emit_add(inner, FORM(W_C_IF, test, terms_form(W_C_BLOCK, &body->statements)));
    emit_close_loops(inner, fold->items[LOOP_OVER], term_integer(1));
}

static term *fold_results(c_block *b, term *fold)
{
    emit_fold(b, fold);
    term_vector names = {0};
    FOR_OPERANDS (total, fold->items[FOLD_TOTALS])
        terms_add(&names, namer_find(b->function->names, total));
    return terms_list(&names);
}

/* Any value */

static term *compute(c_block *b, term *t, bool wants_name)
{
    switch (t->head) {
    case W_ARRAY: return table(b->function, t);
    case W_LANES: return lanes(b, t);
    case W_SPILL: return spill(b, t);
    case W_FOLD: return fold_results(b, t);
    case W_C: break;
    default: diag_bug("the emitter met %s", print_term(t));
    }
    if (extends_chain(b, t))
        return chain(b, t, t->label);
    term *value = operation(b, t, NULL);
    int widest = is_vector(t) ? WIDEST_VECTOR_OPERAND : WIDEST_OPERAND;
    return wants_name || (t != b->root && print_c_width(value) > widest) ? declare(b, t, value)
                                                                         : value;
}

static term *compound_value(c_block *b, term *t)
{
    if (t->head == W_FIELD)
        return emit_value(b, t->items[2])->items[t->items[1]->integer];
    if (is_slight(t) && !(is_operation(t, "[]") && t->label))
        return operation(b, t, NULL);
    bool is_passing = may_change(b, t);
    term *known = is_passing ? table_get(&b->passing, t) : recall(b, t);
    if (known)
        return known;
    c_block *home = is_passing ? b : home_of(b, t);
    bool is_labelled = t->label && t != b->root;
    term *value = compute(home, t, home != b || is_labelled || table_count(b->uses, t) > 1);
    if (value->kind == TERM_SYMBOL || t->head == W_FOLD)
        table_put(is_passing ? &b->passing : &home->values, t, value);
    return value;
}

term *emit_value(c_block *b, term *t)
{
    if (!t->count)
        return t->kind == TERM_VARIABLE ? emit_name(b->function, t) : t;
    c_span outer = emit_enter_value(b->function, t);
    term *value = compound_value(b, t);
    emit_leave(b->function, outer, !value->count);
    return value;
}

term *emit_root(c_block *b, term *t)
{
    const term *outer = b->root;
    b->root = t;
    term *value = emit_value(b, t);
    b->root = outer;
    return value;
}

void emit_variable(c_block *b, term *variable, term *value)
{
    for (int at = C_OPERANDS; value->head == W_C && at < value->count; at++)
        emit_loads(b, value->items[at]);
    if (value->head == W_C && table_count(b->uses, value) == 1 && extends_chain(b, value)) {
        table_put(&b->function->names->given, variable, chain(b, value, variable->text));
        return;
    }
    term *c_value = emit_root(b, value);
    emit_add(b, emit_declaration(b->function, select_type(variable), !variable->notes->pinned,
                                 namer_variable(b->function->names, variable), c_value));
}
