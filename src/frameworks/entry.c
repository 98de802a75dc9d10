#include "frameworks/entry.h"

#include "apc/layout.h"
#include "frameworks/provenance.h"
#include "frameworks/rooms.h"
#include "frameworks/scratch.h"
#include "frameworks/skeleton.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/capacities.h"
#include "spec/signature.h"

#include <string.h>

typedef struct {
    engine *engine;
    const signature *signature;
    term *options;
    term *facts;   /* as one condition */
    term **counts; /* for each parameter that ends a capacity, the pointer to its count */
} framer;

/* The items of entry_suffixes. */
enum { SCRATCH_SIZE, MESSAGE, DEVICE, DEVICE_SCRATCH_SIZE };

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
        if (with_arrays && p->ends_capacity)
            terms_add_all(&variables, LIST(p->capacity, f->counts[i]), 0);
    }
    terms_add(&variables, f->options);
    return terms_form(W_LIST, &variables);
}

static const char *notation_of(const parameter *p)
{
    switch (p->notation) {
    case NOTATION_DECIMAL:
        return text_format(", a decimal of %d digits times 10^%d", p->precision, p->scale);
    case NOTATION_DATE: return ", days from 1970-01-01";
    case NOTATION_TEXT: return ", UTF-8 padded with zeros";
    default: return "";
    }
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
        text_add(&text, notation_of(p));
        text_add(&text, p->unread ? ", never read" : "");
        if (p->ends_capacity)
            text_add(&text, CALL(f->engine, "capacity-comment", term_string(p->capacity->text),
                                 term_string(f->counts[i]->text))
                                ->text);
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

/* (POINTER ROWS CAPACITY OUTPUT...) for each count. */
static term *counts_of(const framer *f)
{
    const parameter *p = f->signature->parameters.items;
    term_vector counts = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        if (!p[i].ends_capacity)
            continue;
        term_vector items = {0};
        terms_add_all(&items, LIST(f->counts[i], p[i].count, p[i].capacity), 0);
        for (int field = 0; field <= i; field++)
            if (p[field].capacity == p[i].capacity)
                terms_add(&items, p[field].variable);
        terms_add(&counts, terms_list(&items));
    }
    return terms_list(&counts);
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

/* (ARRAY BYTES EXTENTS STRIDES GIVEN-STRIDES) for each array in this role. */
static term *arrays_of(const framer *f, parameter_role role)
{
    term_vector arrays = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (p->role != role || is_by_value(p) || p->unread)
            continue;
        term_vector strides = {0};
        terms_add_all(&strides, layout_strides(p->variable), 0);
        while (strides.count < p->rank)
            terms_add(&strides,
                      layout_dense_stride(facts_new(f->engine), p->variable, strides.count));
        terms_add(&arrays,
                  LIST(p->variable, term_integer(element_bits(p->type) / 8),
                       type_shape(p->variable), terms_list(&strides), layout_strides(p->variable)));
    }
    return terms_list(&arrays);
}

static term *public_function(const char *type, term *name, term *parameters, term *body)
{
    return SKELETON("public-function", HOLE("type", term_string(type)), HOLE("name", name),
                    HOLE("parameters", parameters), HOLE("body", body));
}

term *entry_suffixes(void)
{
    return LIST(term_string("scratch_size"), term_string("message"), term_string("device"),
                term_string("device_scratch_size"));
}

static framer framer_of(engine *e, term *kernel)
{
    term_vector conditions = {0};
    FOR_OPERANDS (fact, kernel->items[KERNEL_FACTS])
        terms_add(&conditions, fact->items[1]);
    const signature *s = signature_of(e, kernel);
    term **counts = NEW_ARRAY(term *, s->parameters.count);
    for (int i = 0; i < s->parameters.count; i++)
        if (s->parameters.items[i].ends_capacity)
            counts[i] = term_variable(capacity_count_name(s->parameters.items[i].name),
                                      VARIABLE_VALUE, FORM(W_POINTER_TO, term_word(W_INDEX)));
    return (framer){e, s, term_variable("options", VARIABLE_VALUE, term_symbol("options")),
                    waist_all(terms_list(&conditions)), counts};
}

/* `body`, once the arguments have passed. */
static term *checked(const framer *f, term *body)
{
    return FORM(W_DO, argument_checks(f, "DSLGEN_BAD_SIZE", "DSLGEN_FALSE_FACT"),
                FORM(W_GIVEN, f->facts, body));
}

static term *size_function(const framer *f, int suffix, const scratch_plan *plan)
{
    term *body = SKELETON("return", HOLE("value", plan->bytes));
    if (plan->bytes->count)
        body = FORM(W_DO, argument_checks(f, "0", "0"),
                    FORM(W_GIVEN, f->facts, FORM(W_DO, plan->preparation, body)));
    return public_function("size_t", entry_suffixes()->items[suffix], parameter_list(f, false),
                           body);
}

static term *prototypes(const framer *f)
{
    return SKELETON("prototypes", HOLE("comment", documentation(f)), HOLE("name", term_string("")),
                    HOLE("parameters", parameter_list(f, true)),
                    HOLE("size-name", entry_suffixes()->items[SCRATCH_SIZE]),
                    HOLE("size-parameters", parameter_list(f, false)),
                    HOLE("message-name", entry_suffixes()->items[MESSAGE]));
}

static term *main_function(const framer *f, term *body)
{
    const term *type = engine_call(f->engine, term_symbol("kernel-specifiers"), term_list(NULL, 0));
    return public_function(type->text, term_string(""), parameter_list(f, true), checked(f, body));
}

static term *message_function(void)
{
    return SKELETON("message-function", HOLE("name", entry_suffixes()->items[MESSAGE]));
}

static term *frame_kernel(void *context, term *kernel)
{
    if (!kernel->count)
        return kernel;
    engine *e = context;
    framer f = framer_of(e, kernel);
    provenance_place_designs(e, kernel->items[KERNEL_BODY]);
    scratch_plan plan = scratch_allocate(facts_of_kernel(e, kernel), kernel->items[KERNEL_BODY],
                                         CALL(e, "report-counts", counts_of(&f)));
    term *body =
        CALL(e, "admitted", arrays_of(&f, PARAMETER_INPUT),
             CALL(e, "with-counts", arrays_of(&f, PARAMETER_OUTPUT), counts_of(&f)), plan.body);
    return term_with(kernel, KERNEL_BODY,
                     FORM(W_DO, prototypes(&f), main_function(&f, body),
                          size_function(&f, SCRATCH_SIZE, &plan), message_function()));
}

static term *frame_device_kernel(void *context, term *kernel)
{
    if (!kernel->count)
        return kernel;
    engine *e = context;
    framer f = framer_of(e, kernel);
    provenance_place_designs(e, kernel->items[KERNEL_BODY]);
    scratch_plan plan = rooms_allocate(facts_of_kernel(e, kernel), kernel->items[KERNEL_BODY],
                                       CALL(e, "report-counts", counts_of(&f)));
    term *inputs = arrays_of(&f, PARAMETER_INPUT), *outputs = arrays_of(&f, PARAMETER_OUTPUT);
    term *name = entry_suffixes()->items[DEVICE], *all = parameter_list(&f, true);
    term *on_device = CALL(e, "device-parameters", all);
    term *declarations = SKELETON("device-prototypes", HOLE("others", prototypes(&f)),
                                  HOLE("name", name), HOLE("parameters", on_device),
                                  HOLE("size-name", entry_suffixes()->items[DEVICE_SCRATCH_SIZE]),
                                  HOLE("size-parameters", parameter_list(&f, false)));
    term *body =
        checked(&f, CALL(e, "admitted-on-device", inputs, outputs, counts_of(&f), plan.body));
    return term_with(
        kernel, KERNEL_BODY,
        FORM(
            W_DO, declarations, public_function("int", name, on_device, body),
            main_function(&f, CALL(e, "through-device", name, all, inputs, outputs, counts_of(&f))),
            size_function(&f, DEVICE_SCRATCH_SIZE, &plan),
            size_function(&f, SCRATCH_SIZE, &(scratch_plan){.bytes = term_integer(0)}),
            message_function()));
}

term *entry_frame_kernels(engine *e, term *program)
{
    return term_map(program, frame_kernel, e);
}

term *entry_frame_device_kernels(engine *e, term *program)
{
    return term_map(program, frame_device_kernel, e);
}
