#include "spec/handles.h"

#include "infer/alike.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"
#include "spec/checks.h"
#include "spec/meaning.h"
#include "spec/shapes.h"
#include "spec/shown.h"
#include "spec/summaries.h"
#include "transform/phase.h"

typedef struct {
    replacer replacer; /* which gives the kernel's own share */
    engine *engine;
    const term *kernel;
    term *inputs; /* that the handle stands for */
    term_table keys, kept_by_key;
    term_vector kept, values; /* the hidden inputs, and what each is */
    term_vector checks;       /* that move to the preparer */
} splitter;

/* The inputs */

static void find_marked(term *t, bool wants_checks, term_table *seen, term_vector *found)
{
    if (!t->count || !table_visit(seen, t))
        return;
    if (t->head == W_PREPARED || (wants_checks && t->head == W_VALID))
        terms_add(found, t);
    FOR_ITEMS (item, t)
        find_marked(item, wants_checks, seen, found);
}

/* Each %prepared in `t`, and perhaps each %valid. */
static term *marked_in(term *t, bool wants_checks)
{
    term_vector found = {0};
    find_marked(t, wants_checks, &(term_table){0}, &found);
    return terms_list(&found);
}

term *handles_inputs(const term *kernel)
{
    const term *values = marked_in(kernel->items[KERNEL_BODY], false);
    term_vector inputs = {0};
    FOR_ITEMS (value, values)
        FOR_ITEMS (read, waist_free_variables(checks_standing_alone(kernel, value, value)))
            FOR_ITEMS (variable, waist_free_variables(LIST(read, read->type)))
                if (variable->notes->is_input)
                    terms_add_new(&inputs, variable);
    return values->count ? terms_list(&inputs) : NULL;
}

/* Whether `t` is fixed by the handle, and is more than arithmetic on sizes. */
static bool is_settled(const splitter *s, term *t)
{
    bool reads_data = false;
    FOR_ITEMS (variable, waist_free_variables(t)) {
        bool is_size = variable->notes->role == VARIABLE_SIZE && !variable->notes->is_output;
        if (!is_size && term_find(s->inputs, variable) < 0)
            return false;
        reads_data |= type_is_array(variable->type);
    }
    return reads_data || waist_holds(t, W_PREPARED);
}

/* What is kept */

static const char *name_for(term *value)
{
    const term *t = value;
    while (!t->label && (t->head == W_PREPARED || t->head == W_VALID || t->head == W_TAGGED))
        t = t->items[t->head == W_TAGGED ? 2 : 1];
    if (t->kind == TERM_VARIABLE)
        return text_format("kept-%s", t->text);
    if (t->label)
        return t->label;
    FOR_ITEMS (variable, waist_free_variables(value))
        if (type_is_array(variable->type))
            return text_format("from-%s", variable->text);
    return "kept";
}

static term *kept(splitter *s, term *marked);

static term *kept_extent(void *context, term *extent)
{
    splitter *s = context;
    bool reads_data = waist_reads_array(meaning_open(s->engine, extent));
    if (reads_data && extent->head != W_TAGGED && waist_is_primitive(extent))
        return term_map(extent, kept_extent, s);
    return reads_data || waist_holds(extent, W_TAGGED) || waist_holds(extent, W_VALID) ||
                   waist_holds(extent, W_PREPARED)
               ? kept(s, extent)
               : extent;
}

/* An array of tuples is kept as a tuple of arrays. */
static term *kept_fields(splitter *s, term *array)
{
    term_vector fields = {0};
    while (fields.count + 1 < type_element(type_of(array))->count) {
        term *over = waist_over(type_shape(array));
        term *element = waist_get(array, waist_binders(over, BINDER_INDEX));
        term *field = FORM(W_COLLECT, over, FORM(W_FIELD, term_integer(fields.count), element));
        terms_add(&fields, kept(s, term_inherit(field, array)));
    }
    return terms_form(W_TUPLE, &fields);
}

static term *kept(splitter *s, term *marked)
{
    term *value = marked;
    while (value->head == W_PREPARED)
        value = value->items[1];
    value =
        meaning_check(s->engine, &(term_table){0}, checks_standing_alone(s->kernel, value, marked));
    term *key = alike_key(&s->keys, meaning_open(s->engine, value));
    term *input = table_get(&s->kept_by_key, key);
    if (input)
        return input;
    if (type_element(type_of(value))->head == W_TUPLE_OF)
        return table_put(&s->kept_by_key, key, kept_fields(s, value));
    term *type = term_word(type_number(value));
    if (type_rank(value))
        type = type_array(type, term_map(type_shape(value), kept_extent, s));
    input = aides_new_input(name_for(marked), type, value->kind == TERM_VARIABLE ? value : NULL);
    input->origin = marked->origin;
    if (shapes_is_count(value)) {
        input->notes->role = VARIABLE_SIZE;
        input->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
    }
    terms_add(&s->kept, input);
    terms_add(&s->values, value);
    return table_put(&s->kept_by_key, key, input);
}

static bool is_extent(const term *t)
{
    return shapes_is_count(t) || (t->head == W_TAGGED && term_is_symbol(t->items[1], "extent"));
}

static term *from_handle(replacer *r, term *t)
{
    splitter *s = (splitter *)r;
    if (t->kind == TERM_VARIABLE)
        return term_find(s->inputs, t) >= 0 && type_rank(t) ? kept(s, t) : NULL;
    bool is_wanted_early =
        is_extent(t) || t->head == W_FILTER || (t->head == W_VALID && t->count > VALID_END);
    if (t->head == W_PREPARED ? is_settled(s, checks_standing_alone(s->kernel, t, t))
                              : is_wanted_early && is_settled(s, t))
        return kept(s, t);
    if (t->head != W_VALID || !is_settled(s, t->items[VALID_CONDITION]))
        return NULL;
    terms_add(&s->checks, term_with(t, VALID_VALUE, term_integer(0)));
    return aides_replace(r, t->items[VALID_VALUE]);
}

/* The preparer */

/* The statement that gives a hidden output its value. If a check fails, that may not fit. */
static term *filled(term *output, term *value)
{
    if (!type_rank(output))
        return FORM(W_DEFINE, output, value);
    term *over = waist_over(type_shape(output));
    term *element = waist_get(value, waist_binders(over, BINDER_INDEX));
    if (type_number(output) == W_I64)
        element = FORM(W_WRAP, type_element(output->type), element);
    return FORM(W_DEFINE, output, term_derive(FORM(W_COLLECT, over, element), output));
}

static term *preparer_of(const splitter *s, int position)
{
    term_vector parameters = {0}, outputs = {0}, statements = {0};
    FOR_OPERANDS (form, s->kernel->items[KERNEL_PARAMETERS])
        if (form->head == W_INPUT || form->head == W_SIZE)
            terms_add(&parameters, form);
    FOR_ITEMS (input, s->inputs)
        input->notes->is_in_handle = true;
    for (int k = 0; k < s->kept.count; k++) {
        const term *input = s->kept.items[k];
        term *type = waist_replace(input->type, term_list(s->kept.items, k), terms_list(&outputs));
        term *output = term_variable(input->text, VARIABLE_VALUE, type);
        output->notes->pinned = output->notes->is_hidden = true;
        output->notes->is_output = type_is_array(type);
        output->origin = input->origin;
        terms_add(&outputs, output);
        terms_add(&parameters, FORM(W_OUTPUT, output, term_string("")));
        terms_add(&statements, filled(output, s->values.items[k]));
    }
    return aide_new(AIDE_PREPARER, s->kernel, position, terms_list(&parameters),
                    terms_form(W_DO, &statements));
}

/* Scalars come first, since ceilings name them. */
static void describe_kept(const splitter *s)
{
    summariser *summaries = summariser_new(s->engine->facts);
    for (int wants_arrays = 0; wants_arrays <= 1; wants_arrays++)
        for (int k = 0; k < s->kept.count; k++)
            if (type_is_array(s->kept.items[k]->type) == wants_arrays)
                summariser_describe(summaries, s->kept.items[k], s->values.items[k]);
}

/* Returns what is left of the kernel at `position`, and adds its preparer to the program. */
static term *split_off_preparer(engine *e, term *kernel, int position, term *inputs,
                                term_vector *program)
{
    splitter s = {{from_handle, {0}}, e, kernel, .inputs = inputs};
    term *body = aides_replace(&s.replacer, kernel->items[KERNEL_BODY]);
    describe_kept(&s);
    int place = program->count;
    terms_add(program, kernel);
    term *preparer =
        checks_move_out(e, preparer_of(&s, position), place, terms_list(&s.checks), program);
    program->items[place] = preparer;
    term_vector parameters = {0};
    terms_add_all(&parameters, kernel->items[KERNEL_PARAMETERS], 0);
    FOR_ITEMS (input, terms_list(&s.kept))
        terms_add(&parameters, FORM(W_INPUT, input, term_string("")));
    return term_with(term_with(kernel, KERNEL_PARAMETERS, terms_list(&parameters)), KERNEL_BODY,
                     body);
}

/* What only a debugger would see is neither prepared nor checked, and so is not shown. */

typedef struct {
    replacer replacer;
    const term *working;
} sieve;

static bool is_idle(const sieve *s, term *statement)
{
    FOR_ITEMS (marked, statement->head == W_SHOWN ? marked_in(statement, true) : term_list(NULL, 0))
        if (term_find(s->working, shown_remove(marked)) < 0)
            return true;
    return false;
}

static term *without_idle(replacer *r, term *t)
{
    if (t->head != W_DO)
        return NULL;
    term_vector statements = {0};
    FOR_ITEMS (statement, t)
        if (!is_idle((sieve *)r, statement))
            terms_add(&statements, aides_replace(r, statement));
    return term_inherit(terms_list(&statements), t);
}

/* They are found before any rewriting, since callers see them. */
static term *inputs_as_written(engine *e, int position)
{
    term *kernel = phases_program_at(e, phase_of_reference(e), false)->items[position];
    term *body = shown_remove(meaning_open(e, kernel->items[KERNEL_BODY]));
    return handles_inputs(term_with(kernel, KERNEL_BODY, body));
}

term *handles_split_kernels(engine *e, term *program)
{
    facts *outer = e->facts;
    term_vector kernels = {0};
    terms_add_all(&kernels, program, 0);
    for (int position = 1; position < program->count; position++) {
        term *kernel = program->items[position], *body = kernel->items[KERNEL_BODY];
        e->facts = facts_of_kernel(e, kernel);
        term *inputs = inputs_as_written(e, position);
        if (!inputs && !marked_in(body, true)->count)
            continue;
        sieve s = {{without_idle, {0}}, marked_in(shown_remove(body), true)};
        kernel = term_with(kernel, KERNEL_BODY, aides_replace(&s.replacer, body));
        if (inputs)
            kernel = split_off_preparer(e, kernel, position, inputs, &kernels);
        kernel = checks_move_out(e, kernel, position, term_list(NULL, 0), &kernels);
        kernels.items[position] = kernel;
    }
    e->facts = outer;
    return term_inherit(terms_list(&kernels), program);
}
