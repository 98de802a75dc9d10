#include "frameworks/entry.h"

#include "apc/layout.h"
#include "frameworks/scratch.h"
#include "frameworks/skeleton.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/signature.h"

#include <string.h>

typedef struct {
    engine *engine;
    const signature *signature;
    term *options;
} framer;

static bool is_by_value(const parameter *p)
{
    return p->role != PARAMETER_OUTPUT && p->rank == 0;
}

/* All of them, or only those that go by value. */
static term *parameter_list(const framer *f, bool with_arrays)
{
    term_vector variables = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (with_arrays || is_by_value(p))
            terms_add_all(&variables, term_cons(p->variable, layout_strides(p->variable)), 0);
    }
    terms_add(&variables, f->options);
    return terms_form(W_LIST, &variables);
}

/* A line for each argument, and one for each fact. */
static term *documentation(const framer *f)
{
    static const char *const roles[] = {"input", "output", "size"};
    int width = 0;
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const char *name = f->signature->parameters.items[i].name;
        width = text_width(name, strlen(name)) > width ? text_width(name, strlen(name)) : width;
    }
    text_buffer text = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        text_add_format(&text, "\n  %s", p->name);
        text_add_spaces(&text, width + 2 - text_width(p->name, strlen(p->name)));
        text_add(&text, roles[p->role]);
        if (p->role != PARAMETER_SIZE)
            text_add_format(&text, ", %s%s%s", element_name(p->type), p->rank ? " " : "", p->shape);
    }
    FOR_OPERANDS (fact, f->signature->kernel->items[KERNEL_FACTS])
        text_add_format(&text, "\n  requires %s", fact->items[2]->text);
    return CALL(f->engine, "kernel-comment", term_string(f->signature->name),
                term_string(text_of(&text)));
}

/* `code` is the C text of what to return. */
static term *refuse_if(term *condition, const char *code)
{
    return FORM(W_WHEN, condition, SKELETON("return", HOLE("value", term_symbol(code))));
}

static term *argument_checks(const framer *f, const char *bad_size, const char *false_fact)
{
    term_vector checks = {0};
    term *is_bad = NULL;
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (p->role != PARAMETER_SIZE)
            continue;
        term *test = CALL(f->engine, "is-bad-size", p->variable);
        is_bad = is_bad ? FORM(W_C, term_word(W_I32), term_string("||"), is_bad, test) : test;
    }
    if (is_bad)
        terms_add(&checks, refuse_if(is_bad, bad_size));
    FOR_OPERANDS (fact, f->signature->kernel->items[KERNEL_FACTS])
        if (!term_is_integer(fact->items[1], 1))
            terms_add(&checks, refuse_if(prove_opposite(fact->items[1]), false_fact));
    return terms_form(W_DO, &checks);
}

static term *describe_array(const framer *f, const parameter *p)
{
    term_vector strides = {0};
    terms_add_all(&strides, layout_strides(p->variable), 0);
    while (strides.count < p->rank)
        terms_add(&strides, layout_dense_stride(facts_new(f->engine), p->variable, strides.count));
    return CALL(f->engine, "describe-array", p->variable, term_integer(element_bits(p->type) / 8),
                type_shape(p->variable), terms_list(&strides));
}

/* An input that overlaps an output is moved, so its pointer and strides are read back. */
static term *admit_arrays(const framer *f, term *body)
{
    term_vector arrays = {0};
    term_vector moves = {0};
    int inputs = 0;
    for (parameter_role role = PARAMETER_INPUT; role <= PARAMETER_OUTPUT; role++) {
        for (int i = 0; i < f->signature->parameters.count; i++) {
            const parameter *p = &f->signature->parameters.items[i];
            if (p->role != role || is_by_value(p))
                continue;
            terms_add(&arrays, describe_array(f, p));
            if (role == PARAMETER_INPUT)
                terms_add(&moves, CALL(f->engine, "follow-array", term_integer(inputs++),
                                       p->variable, layout_strides(p->variable)));
        }
    }
    return SKELETON("admit-arrays", HOLE("arrays", terms_form(W_LIST, &arrays)),
                    HOLE("inputs", term_integer(inputs)),
                    HOLE("outputs", term_integer(arrays.count - inputs)),
                    HOLE("moves", terms_form(W_DO, &moves)), HOLE("body", body));
}

static term *public_function(const char *type, term *name, term *parameters, term *body)
{
    return SKELETON("public-function", HOLE("type", term_string(type)), HOLE("name", name),
                    HOLE("parameters", parameters), HOLE("body", body));
}

term *entry_suffixes(void)
{
    return LIST(term_string("scratch_size"), term_string("message"));
}

static term *frame_kernel(void *context, term *kernel)
{
    if (!kernel->count)
        return kernel;
    engine *e = context;
    framer f = {e, signature_of(e, kernel),
                term_variable("options", VARIABLE_VALUE, term_symbol("options"))};
    term *name = term_string("");
    term *size_name = entry_suffixes()->items[0];
    term *message_name = entry_suffixes()->items[1];
    term *all = parameter_list(&f, true);
    term *by_value = parameter_list(&f, false);
    term_vector conditions = {0};
    FOR_OPERANDS (fact, kernel->items[KERNEL_FACTS])
        terms_add(&conditions, fact->items[1]);
    term *given = waist_all(terms_list(&conditions));

    scratch_plan plan = scratch_allocate(facts_of_kernel(e, kernel), kernel->items[KERNEL_BODY]);
    term *size_body = SKELETON("return", HOLE("value", plan.bytes));
    if (plan.bytes->count)
        size_body = FORM(W_DO, argument_checks(&f, "0", "0"),
                         FORM(W_GIVEN, given, FORM(W_DO, plan.preparation, size_body)));
    term *body = FORM(W_DO, argument_checks(&f, "DSLGEN_BAD_SIZE", "DSLGEN_FALSE_FACT"),
                      FORM(W_GIVEN, given, admit_arrays(&f, plan.body)));
    term *prototypes =
        SKELETON("prototypes", HOLE("comment", documentation(&f)), HOLE("name", name),
                 HOLE("parameters", all), HOLE("size-name", size_name),
                 HOLE("size-parameters", by_value), HOLE("message-name", message_name));
    return term_with(kernel, KERNEL_BODY,
                     FORM(W_DO, prototypes, public_function("int", name, all, body),
                          public_function("size_t", size_name, by_value, size_body),
                          SKELETON("message-function", HOLE("name", message_name))));
}

term *entry_frame_kernels(engine *e, term *program)
{
    return term_map(program, frame_kernel, e);
}
