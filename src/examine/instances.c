#include "examine/instances.h"

#include "examine/draw.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/operator.h"
#include "transform/phase.h"

#include <string.h>

enum { DEEPEST_CHOICE = 12, TRIES_A_FORM = 12, MOST_REPEATS = 3 };

/* The random decisions that made an instance. With one of them changed, they make a similar one. */
typedef VECTOR(uint64_t) tape;

struct instances {
    engine *engine;
    rule_level level;
    values_source *source;
    term *pattern;
    term *numbers;       /* in the rule's text */
    term_table shapes;   /* ?variable -> the pattern that a :with takes it apart by */
    term_table choices;  /* sort -> its forms */
    term_table closures; /* sort -> the lists that it can come to */
    term_table
        suitable; /* (PATTERN FORM) -> those of the form's lists that the pattern can match */
    VECTOR(tape) useful;
    term_table *shared; /* (NAME TYPE BOUNDS) -> the variable */

    /* Of the instance in hand. */
    tape tape;
    int decisions;
    term_table bound;
    term_vector variables, indices;
    term *theme; /* the (TYPE SHAPE) of most operands in the spec language */
    int depth;
    bool has_failed;
};

rule_level instances_level(const engine *e, const rule *r)
{
    if (terms_have(&r->phases, term_symbol("compounds")) ||
        terms_have(&r->phases, term_symbol("ranges")))
        return LEVEL_COMPOUND;
    for (int i = 0; i < e->phases.count && !term_is_symbol(e->phases.items[i]->name, "lower"); i++)
        if (terms_have(&r->phases, e->phases.items[i]->name))
            return i == 0 ? LEVEL_TEXT : LEVEL_SPEC;
    return LEVEL_WAIST;
}

static values_source *decide(instances *m, values_source *place)
{
    if (m->decisions == m->tape.count)
        PUSH(m->tape, (uint64_t)values_below(m->source, INT64_MAX));
    place->state = m->tape.items[m->decisions++];
    return place;
}

static int below(instances *m, int limit)
{
    return (int)values_below(decide(m, &(values_source){0}), limit);
}

static bool one_in(instances *m, int count)
{
    return below(m, count) == 0;
}

static term *any_of(instances *m, const term *list)
{
    return list->items[below(m, list->count)];
}

/* The sorts that are built in */

/* Calls of operators are slow to check, and the engine keeps every term. So their instances share
   variables, and thereby the work on the terms that they have in common. `bounds` may be NULL. */
static term *new_variable(instances *m, const char *letters, variable_role role, term *type,
                          term *bounds)
{
    int earlier = 0;
    FOR_ITEMS (other, terms_list(&m->variables))
        earlier += strchr(letters, other->text[0]) != NULL;
    int count = (int)strlen(letters);
    const char *name = earlier < count ? text_format("%c", letters[earlier])
                                       : text_format("%c%d", letters[0], earlier + 1);
    term *key = LIST(term_string(name), type, bounds ? bounds : term_list(NULL, 0));
    term *variable = m->level == LEVEL_SPEC ? table_get(m->shared, key) : NULL;
    if (!variable) {
        variable = term_variable(name, role, type);
        variable->notes->bounds = bounds;
    }
    if (m->level == LEVEL_SPEC && role != VARIABLE_INDEX)
        table_put(m->shared, key, variable);
    terms_add(&m->variables, variable);
    return variable;
}

static term *make_variable(instances *m, const term *arguments)
{
    term *type = arguments->items[0];
    FOR_ITEMS (earlier, terms_list(&m->variables))
        if (earlier->type == type && earlier->notes->role == VARIABLE_VALUE && one_in(m, 6))
            return earlier;
    return new_variable(m, type_is_array(type) ? "abcd" : "xyzuvw", VARIABLE_VALUE, type, NULL);
}

static term *make_bounded(instances *m, const term *ends)
{
    bool is_rising = ends->items[0]->integer <= ends->items[1]->integer;
    return new_variable(m, "xyzuvw", VARIABLE_VALUE, term_word(W_I64),
                        LIST(ends->items[!is_rising], ends->items[is_rising]));
}

static term *make_size(instances *m, const term *arguments)
{
    (void)arguments;
    return new_variable(m, "mn", VARIABLE_SIZE, term_word(W_I64),
                        LIST(term_integer(0), term_integer(LARGEST_EXTENT)));
}

static term *make_new_index(instances *m, const term *arguments)
{
    (void)arguments;
    term *index = new_variable(m, "ijk", VARIABLE_INDEX, term_word(W_I64), NULL);
    terms_add(&m->indices, index);
    return index;
}

static term *make_index(instances *m, const term *otherwise)
{
    return m->indices.count ? any_of(m, terms_list(&m->indices)) : otherwise->items[0];
}

static term *make_constant(instances *m, const term *arguments)
{
    word type = arguments->items[0]->word;
    return scalar_term(
        draw_number(decide(m, &(values_source){0}), type, range_of_type(type), m->numbers), type);
}

static term *make_number(instances *m, const term *arguments)
{
    return CALL(m->engine, "number", arguments->items[0], arguments->items[1]);
}

static const struct {
    const char *name;
    term *(*make)(instances *m, const term *arguments);
} built_in_sorts[] = {
    {"variable", make_variable}, {"bounded", make_bounded},
    {"size", make_size},         {"new-index", make_new_index},
    {"index", make_index},       {"constant", make_constant},
    {"number", make_number},     {0},
};

static int built_in_position(const term *sort)
{
    int k = 0;
    while (built_in_sorts[k].name && !text_equal(sort->items[1]->text, built_in_sorts[k].name))
        k++;
    return built_in_sorts[k].name ? k : -1;
}

/* Filling in forms */

static bool is_sort(const term *form)
{
    return form->head == W_BRACKETS && form->count > 1 && form->items[1]->kind == TERM_SYMBOL;
}

static term *choices_of(instances *m, term *sort)
{
    term *choices = table_get(&m->choices, sort);
    if (!choices)
        choices = engine_call(m->engine, term_symbol("instance-forms"), term_rest(sort, 1))->plain;
    return table_put(&m->choices, sort, choices);
}

/* An index is in scope to the end of the list that holds its (%over ...). */
static term *leaving_scope(instances *m, term *list, int outer_count)
{
    FOR_ITEMS (item, list)
        if (item->head == W_OVER)
            m->indices.count = outer_count;
    return list;
}

static term *fill(void *context, term *form)
{
    instances *m = context;
    int outer_count = m->indices.count;
    if (!is_sort(form))
        return leaving_scope(m, term_map(form, fill, m), outer_count);
    int built_in = built_in_position(form);
    if (built_in >= 0)
        return built_in_sorts[built_in].make(m, fill(m, term_rest(form, 2)));
    const term *choices = choices_of(m, form);
    term *filled = fill(m, ++m->depth < DEEPEST_CHOICE ? any_of(m, choices) : choices->items[0]);
    m->depth--;
    return filled;
}

static void add_lists(instances *m, term_vector *lists, term *form, term_table *seen)
{
    if (!is_sort(form) && form->count)
        terms_add_new(lists, form);
    if (is_sort(form) && built_in_position(form) < 0 && table_visit(seen, form))
        FOR_ITEMS (choice, choices_of(m, form))
            add_lists(m, lists, choice, seen);
}

static const term *lists_of(instances *m, term *form)
{
    if (table_get(&m->closures, form))
        return table_get(&m->closures, form);
    term_vector lists = {0};
    add_lists(m, &lists, form, &(term_table){0});
    return table_put(&m->closures, form, terms_list(&lists));
}

/* Calls of operators */

/* An operator tells its words apart by the cases of functions and components in its file. */
static term *any_word(instances *m, const operand *o)
{
    term_vector words = {0};
    terms_add(&words, o->fallback ? o->fallback : term_symbol("name"));
    for (int i = 0; i < m->engine->rules.count && o->name->origin; i++) {
        const rule *r = m->engine->rules.items[i];
        bool is_case = r->flavour == RULE_METHOD || r->flavour == RULE_FUNCTION;
        if (!is_case || !r->form || !r->form->origin ||
            r->form->origin->file != o->name->origin->file)
            continue;
        FOR_OPERANDS (item, r->form->items[1])
            if (item->kind == TERM_SYMBOL && !strchr("?_", item->text[0]))
                terms_add_new(&words, item->folded);
    }
    return any_of(m, terms_list(&words));
}

static term *any_border(const engine *e)
{
    term_vector items = {0};
    terms_add(&items, term_symbol("one-of"));
    FOR_ITEMS (name, engine_names(e, "border")) {
        const term *mode = engine_find(e, "border", name);
        term_vector parts = {0};
        terms_add(&parts, name->folded);
        while (parts.count < mode->count)
            terms_add(&parts, FORM(W_BRACKETS, term_symbol("small")));
        terms_add(&items, terms_form(W_BORDER, &parts));
    }
    return terms_form(W_BRACKETS, &items);
}

static term *operand_sort(instances *m, const operand *o)
{
    if (o->kind == OPERAND_WORD)
        return any_word(m, o);
    if (o->kind == OPERAND_BORDER)
        return any_border(m->engine);
    if (o->fallback && one_in(m, 2))
        return o->fallback;
    if (!m->theme)
        m->theme = fill(m, FORM(W_BRACKETS, term_symbol("theme")));
    return FORM(W_BRACKETS, term_symbol("operand"), term_symbol(operator_kind_name(o->kind)),
                m->theme->items[0], m->theme->items[1]);
}

static term *call_form(instances *m, const operator_declaration *op)
{
    term_vector items = {0};
    terms_add(&items, op->name->plain);
    for (int i = 0; i < op->operands.count; i++) {
        const operand *o = &op->operands.items[i];
        for (int left = o->repeats ? below(m, MOST_REPEATS + 1) : 1; left; left--)
            terms_add(&items, operand_sort(m, o));
    }
    for (int i = 0; i < op->options.count; i++) {
        terms_add(&items, op->options.items[i].keyword);
        terms_add(&items, operand_sort(m, &op->options.items[i]));
    }
    return terms_list(&items);
}

/* Following the pattern */

static term *follow(instances *m, term *wanted, term *form);

static bool is_condition(const term *wanted)
{
    return term_is_form(wanted, "?when") || term_is_form(wanted, "?with") ||
           term_is_form(wanted, "?not") || term_is_form(wanted, "?regex");
}

static bool is_conjunction(const term *wanted)
{
    return term_is_form(wanted, "?and") || term_is_form(wanted, "?as");
}

static bool is_hole(const term *wanted)
{
    return match_is_variable(wanted) || term_is_symbol(wanted, "_") || is_condition(wanted);
}

/* The pattern with its shared patterns written out and one of each set of alternatives chosen. */
static term *settle(void *context, term *wanted)
{
    instances *m = context;
    wanted = wanted->plain;
    if (!wanted->count)
        return wanted;
    if (wanted->head == W_SHARED_PATTERN)
        return settle(m, m->engine->library.find_pattern(m->engine, wanted->items[1]));
    if (term_is_form(wanted, "?or") && wanted->count > 1)
        return settle(m, any_of(m, term_rest(wanted, 1)));
    if (term_is_form(wanted, "?ordered"))
        return settle(m, term_rest(wanted, 1));
    return is_condition(wanted) ? wanted : term_map(wanted, settle, m);
}

/* The part of a conjunction that says most; the pattern itself if it is none. */
static term *leading_part(term *wanted)
{
    if (!is_conjunction(wanted) || wanted->count == 1)
        return wanted;
    FOR_OPERANDS (part, wanted)
        if (!is_hole(leading_part(part)))
            return leading_part(part);
    return leading_part(wanted->items[1]);
}

static void bind(instances *m, term *wanted, term *made)
{
    if (match_is_variable(wanted))
        table_put(&m->bound, wanted->plain, made);
    if (is_conjunction(wanted))
        FOR_OPERANDS (part, wanted)
            bind(m, part, made);
}

/* How many items the patterns from `first` on take. `may_grow` is set if a segment may take more.
 */
static int least_length(const term *wanted, int first, bool *may_grow)
{
    int length = 0;
    FOR_ITEMS_FROM (item, wanted, first) {
        *may_grow |= match_segment_name(item) != NULL;
        length += !match_segment_name(item);
    }
    return length;
}

static bool suits(const term *wanted, const term *form)
{
    bool may_grow = false;
    int least = least_length(wanted, 0, &may_grow);
    const term *head = wanted->count ? leading_part(wanted->items[0]) : wanted;
    bool is_free = head->kind != TERM_SYMBOL || is_hole(head) || match_segment_name(head);
    return (may_grow ? form->count >= least : form->count == least) &&
           (is_free || head->folded == form->items[0]);
}

static const term *suitable_lists(instances *m, term *wanted, term *form)
{
    term *key = LIST(wanted, form);
    if (table_get(&m->suitable, key))
        return table_get(&m->suitable, key);
    term_vector suitable = {0};
    FOR_ITEMS (list, lists_of(m, form))
        if (suits(wanted, list))
            terms_add(&suitable, list);
    return table_put(&m->suitable, key, terms_list(&suitable));
}

/* A list that `form` can come to and that the pattern can match, or NULL. */
static term *form_for(instances *m, term *wanted, term *form)
{
    term *head = wanted->count ? leading_part(wanted->items[0]) : wanted;
    const operator_declaration *op = operator_of(m->engine, LIST(head));
    for (int tries = 0; op && tries < TRIES_A_FORM; tries++) {
        term *call = call_form(m, op);
        if (suits(wanted, call))
            return call;
    }
    const term *lists = op ? NULL : suitable_lists(m, wanted, form);
    return lists && lists->count ? any_of(m, lists) : NULL;
}

/* Adds what a segment stands for, from the forms at `items->count` on. */
static void follow_segment(instances *m, const term *wanted, int at, const term *form,
                           term_vector *items)
{
    term *name = match_segment_name(wanted->items[at]);
    term *run = table_get(&m->bound, name->plain);
    if (!run) {
        bool has_later = false;
        int spare = form->count - items->count - least_length(wanted, at + 1, &has_later);
        int length = spare <= 0 ? 0 : has_later ? below(m, spare + 1) : spare;
        run = term_map(term_list(form->items + items->count, length), fill, m);
        bind(m, name, run);
    }
    terms_add_all(items, run, 0);
}

static term *follow_list(instances *m, term *wanted, term *outer_form)
{
    const term *form = form_for(m, wanted, outer_form);
    int outer_count = m->indices.count;
    term_vector items = {0};
    for (int at = 0; form && at < wanted->count && items.count <= form->count; at++) {
        if (match_segment_name(wanted->items[at]))
            follow_segment(m, wanted, at, form, &items);
        else
            terms_add(&items,
                      follow(m, wanted->items[at],
                             items.count < form->count ? form->items[items.count] : wanted));
    }
    m->has_failed |= !form || items.count != form->count;
    return leaving_scope(m, terms_list(&items), outer_count);
}

static term *follow(instances *m, term *wanted, term *form)
{
    term *part = leading_part(wanted);
    term *made = table_get(&m->bound, part->plain);
    term *shape = table_get(&m->shapes, part->plain);
    if (!made && shape && ++m->depth < DEEPEST_CHOICE)
        made = follow(m, settle(m, shape), form);
    else if (!made && is_hole(part))
        made = fill(m, form);
    else if (!made && part->kind == TERM_LIST)
        made = follow_list(m, part, form);
    else if (!made && part->kind == TERM_FLOAT && m->level == LEVEL_WAIST)
        made = term_float(part->real, one_in(m, 2) ? W_F32 : W_F64);
    else if (!made)
        made = part->kind == TERM_SYMBOL ? part->folded : part->plain;
    bind(m, wanted, made);
    return made;
}

instances *instances_new(engine *e, const rule *r, values_source *source, term_table *shared)
{
    instances *m = NEW(instances);
    *m = (instances){
        .engine = e, .level = instances_level(e, r), .source = source, .shared = shared};
    m->pattern = r->written_left->items[1];
    term_vector numbers = {0};
    draw_add_numbers(&numbers, settle(m, r->written_left));
    m->numbers = terms_list(&numbers);
    FOR_OPERANDS (clause, r->written_left)
        if (term_is_form(clause, "?with") && match_is_variable(clause->items[2]))
            table_put(&m->shapes, clause->items[2]->plain, clause->items[1]);
    return m;
}

/* Now and then one integer is known to be less than another, as an index is than a size. */
static facts *some_facts(instances *m, term *subject)
{
    term_vector integers = {0};
    FOR_ITEMS (variable, waist_free_variables(subject))
        if (variable->type && type_widened(variable->type)->word == W_I64)
            terms_add(&integers, variable);
    facts *known = facts_new(m->engine);
    if (integers.count < 2 || !one_in(m, 4))
        return known;
    term *x = any_of(m, terms_list(&integers)), *y = any_of(m, terms_list(&integers));
    return x == y ? known : facts_assume(known, FORM(one_in(m, 2) ? W_LT : W_LE, x, y));
}

void instances_note_use(instances *m)
{
    PUSH(m->useful, m->tape);
}

static tape varied_tape(instances *m)
{
    const tape *model = &m->useful.items[values_below(m->source, m->useful.count)];
    tape varied = {0};
    for (int i = 0; i < model->count; i++)
        PUSH(varied, model->items[i]);
    for (int changes = 0; changes < 2 && varied.count; changes++) {
        int64_t at = values_below(m->source, varied.count);
        varied.items[at] = (uint64_t)values_below(m->source, INT64_MAX);
    }
    return varied;
}

static term *any_instance(instances *m)
{
    m->bound = (term_table){0};
    m->variables.count = m->indices.count = m->depth = 0;
    m->theme = NULL;
    m->has_failed = false;
    term *root = m->level == LEVEL_WAIST
                     ? any_of(m, choices_of(m, FORM(W_BRACKETS, term_symbol("anything"))))
                     : operand_sort(m, &(operand){.kind = OPERAND_VALUE});
    term *subject = follow(m, settle(m, m->pattern), root);
    return m->has_failed || !subject->count ? NULL : subject;
}

term *instances_next(instances *m, bool may_vary, facts **known)
{
    m->tape = may_vary && m->useful.count ? varied_tape(m) : (tape){0};
    m->decisions = 0;
    term *subject = NULL;
    for (int tries = 0; tries < TRIES_A_FORM && !subject; tries++)
        subject = any_instance(m);
    if (subject)
        *known = some_facts(m, subject);
    return subject;
}
