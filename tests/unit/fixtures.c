#include "fixtures.h"

#include "eval/evaluate.h"
#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/bind.h"
#include "run/literal.h"
#include "sexpr/reader.h"
#include "transform/pack.h"

#include <math.h>
#include <stdio.h>

term *plain(const char *text)
{
    return read_one("text", text)->plain;
}

static term *plain_list(const char *items)
{
    return plain(text_format("(%s)", items));
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

engine *core_engine(void)
{
    static engine *core;
    if (!core)
        core = generator_engine(DSLGEN_SOURCE_DIRECTORY, (text_vector){0});
    return core;
}

void load_pack(engine *e, const char *text)
{
    pack_load(e, source_from_text("pack", text));
    pack_check_calls(e);
}

/* Waist terms */

/* Innermost last. */
static term_vector in_scope;

static term *new_variable(const term *name, variable_role role, term *type)
{
    term *variable = term_variable(name->text, role, type);
    terms_add(&in_scope, variable);
    return variable;
}

void declare(const char *declarations)
{
    FOR_ITEMS (declaration, plain_list(declarations)) {
        term *type = waist_of(declaration->items[1]);
        variable_role role = term_is_symbol(type, "size")    ? VARIABLE_SIZE
                             : term_is_symbol(type, "index") ? VARIABLE_INDEX
                                                             : VARIABLE_VALUE;
        term *variable = new_variable(declaration->items[0], role,
                                      role == VARIABLE_VALUE ? type : term_word(W_I64));
        if (role != VARIABLE_VALUE)
            variable->notes->bounds = LIST(term_integer(0), term_integer(LARGEST_EXTENT));
        if (declaration->count == 4 && type->word == W_F64)
            variable->notes->bounds = LIST(term_float(declaration->items[2]->real, W_F64),
                                           term_float(declaration->items[3]->real, W_F64));
        else if (declaration->count == 4)
            variable->notes->bounds = waist_of(term_rest(declaration, 2));
    }
}

static term *bind_index(void *context, term *binder)
{
    (void)context;
    if (!binder->count)
        return binder;
    term *bounds = waist_of(term_rest(binder, 1));
    return term_cons(new_variable(binder->items[0], VARIABLE_INDEX, term_word(W_I64)), bounds);
}

static term *bind_parameter(void *context, term *written)
{
    (void)context;
    if (written->word == W_BIND)
        return written;
    return written->count
               ? new_variable(written->items[0], VARIABLE_PARAMETER, waist_of(written->items[1]))
               : new_variable(written, VARIABLE_PARAMETER, term_word(W_I64));
}

/* What an item binds stays in scope for the items after it. */
static term *resolve_item(void *context, term *item)
{
    if (item->head == W_OVER || item->head == W_BIND)
        return term_map(item, item->head == W_OVER ? bind_index : bind_parameter, context);
    return waist_of(item);
}

term *waist_of(term *written)
{
    if (written->kind == TERM_FLOAT)
        return term_float(written->real, W_F32);
    if (written->head == W_F64 && written->count == 2 && written->items[1]->kind == TERM_FLOAT)
        return term_float(written->items[1]->real, W_F64);
    for (int i = in_scope.count - 1; i >= 0 && written->kind == TERM_SYMBOL; i--)
        if (text_equal(in_scope.items[i]->text, written->text))
            return in_scope.items[i];
    int outer_count = in_scope.count;
    term *resolved = term_map(written, resolve_item, NULL);
    in_scope.count = outer_count;
    return resolved;
}

term *waist(const char *text)
{
    return waist_of(plain(text));
}

facts *assuming(const char *condition)
{
    return facts_assume(facts_new(core_engine()), waist(condition));
}

/* Samples */

static term *integers_in(range r)
{
    enum { FEW = 12 };
    static const int64_t awkward[] = {-2, -1, 0, 1, 2, 3, 63, 64, 255, 256};
    term_vector values = {0};
    uint64_t span = (uint64_t)r.high - (uint64_t)r.low;
    for (int64_t step = 0; step <= (span <= FEW ? (int64_t)span : 1); step++) {
        terms_add_new(&values, term_integer(r.low + step));
        terms_add_new(&values, term_integer(r.high - step));
    }
    for (int i = 0; i < COUNT_OF(awkward); i++)
        if (r.low <= awkward[i] && awkward[i] <= r.high)
            terms_add_new(&values, term_integer(awkward[i]));
    return terms_list(&values);
}

static term *floats_in(range r, word type)
{
    static const double awkward[] = {0, 0x1p-149, 0.5, 1, 2.5, 3e38};
    term_vector values = {0};
    terms_add_new(&values, term_float(r.real_low, type));
    terms_add_new(&values, term_float(r.real_high, type));
    for (int i = 0; i < 2 * COUNT_OF(awkward); i++) {
        term *x = term_float(i % 2 ? -awkward[i / 2] : awkward[i / 2], type);
        if (r.real_low <= x->real && x->real <= r.real_high)
            terms_add_new(&values, x);
    }
    if (r.may_be_nan)
        terms_add(&values, term_float(NAN, type));
    return terms_list(&values);
}

/* This reads the declaration itself, so that the samples owe nothing to range_of. */
static term *values_of(const term *variable)
{
    word type = variable->type->word;
    const term *bounds = variable->notes->bounds;
    range r = range_of_type(type);
    if (bounds && element_is_float(type))
        r = (range){.real_low = bounds->items[0]->real, .real_high = bounds->items[1]->real};
    else if (bounds)
        r = (range){.low = bounds->items[0]->integer, .high = bounds->items[1]->integer};
    return element_is_float(type) ? floats_in(r, type) : integers_in(r);
}

sampler sampler_for(term *t)
{
    term_vector choices = {0};
    FOR_ITEMS (variable, waist_free_variables(t))
        terms_add(&choices, values_of(variable));
    return (sampler){machine_new(core_engine()), waist_free_variables(t), terms_list(&choices), 0};
}

bool sampler_next(sampler *s)
{
    int64_t rest = s->done++;
    for (int i = 0; i < s->variables->count; i++) {
        const term *values = s->choices->items[i];
        machine_set(s->machine, s->variables->items[i],
                    (value){.number = scalar_of(values->items[rest % values->count])});
        rest /= values->count;
    }
    return rest == 0;
}

scalar sampler_value(const sampler *s, term *t)
{
    return machine_evaluate(s->machine, t).number;
}

bool sampler_holds(const sampler *s, term *condition)
{
    return sampler_value(s, condition).integer != 0;
}

const char *sampler_show(const sampler *s)
{
    text_buffer out = {0};
    FOR_ITEMS (variable, s->variables)
        text_add_format(&out, "%s%s = %s", out.length ? ", " : "", variable->text,
                        print_term(scalar_term(sampler_value(s, variable), type_number(variable))));
    return text_of(&out);
}

/* Random numbers and terms */

static uint64_t random_state;

void random_seed(int seed)
{
    random_state = (uint64_t)(seed + 1) * 0x9E3779B97F4A7C15U;
}

int random_between(int low, int high)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((random_state >> 33) % (uint64_t)(high - low + 1));
}

typedef struct {
    const term *grammar;
    int depth;
} growth;

static term *grow(void *context, term *t)
{
    const growth *g = context;
    FOR_ITEMS (production, g->grammar) {
        if (production->items[0] != t)
            continue;
        bool is_leaf = g->depth <= 0 || production->count == 2 || random_between(0, 4) == 0;
        const term *choices = is_leaf ? production->items[1] : term_rest(production, 2);
        return grow(&(growth){g->grammar, g->depth - 1},
                    choices->items[random_between(0, choices->count - 1)]);
    }
    return term_map(t, grow, context);
}

term *random_waist(const term *grammar, const char *nonterminal, int depth)
{
    return waist_of(grow(&(growth){grammar, depth}, term_symbol(nonterminal)));
}

/* Specs */

generator *generator_for(const char *spec, const char *platform)
{
    return generator_new(&(generate_request){.spec = source_from_text("spec", spec),
                                             .platform = platform,
                                             .home = DSLGEN_SOURCE_DIRECTORY});
}

static void add_elements(text_buffer *out, const array *a, int axis, int64_t *position)
{
    if (axis == a->rank) {
        text_add(out, print_term(scalar_term(array_get(a, (*position)++), a->type)));
        return;
    }
    text_add_char(out, '[');
    for (int64_t i = 0; i < a->extents[axis]; i++) {
        text_add(out, i ? " " : "");
        add_elements(out, a, axis + 1, position);
    }
    text_add_char(out, ']');
}

const char *show_array(const array *a)
{
    text_buffer out = {0};
    add_elements(&out, a, 0, &(int64_t){0});
    return text_of(&out);
}

const char *run_spec(const char *spec, const char *inputs)
{
    generator *g = generator_for(spec, "c");
    const signature *kernel = generator_signature(g, generator_kernel_count(g) - 1);
    array **arguments = NEW_ARRAY(array *, kernel->parameters.count);
    const term *given = plain_list(inputs);
    for (int at = 0; at < given->count; at += 2) {
        int which = bind_find(kernel, given->items[at]->text);
        ck_assert_int_ge(which, 0);
        arguments[which] =
            literal_read(&kernel->parameters.items[which], print_term(given->items[at + 1]));
    }
    bind_arguments(kernel, arguments);
    evaluate_kernel(kernel, arguments);
    text_buffer out = {0};
    for (int i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].role == PARAMETER_OUTPUT)
            text_add_format(&out, "%s%s", out.length ? " " : "", show_array(arguments[i]));
    return text_of(&out);
}
