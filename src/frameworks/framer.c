#include "frameworks/framer.h"

#include "apc/layout.h"
#include "frameworks/provenance.h"
#include "frameworks/skeleton.h"
#include "infer/prove.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/capacities.h"

#include <string.h>

bool framer_is_by_value(const parameter *p)
{
    return p->role != PARAMETER_OUTPUT && p->rank == 0;
}

term *framer_parameters(const framer *f, bool with_arrays)
{
    term_vector variables = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (with_arrays || framer_is_by_value(p))
            terms_add_all(&variables, term_cons(p->variable, layout_strides(p->variable)), 0);
        if (with_arrays && p->ends_capacity)
            terms_add_all(&variables, LIST(p->capacity, f->counts[i]), 0);
    }
    if (f->prepared)
        terms_add(&variables, f->prepared);
    terms_add(&variables, f->options);
    return terms_form(W_LIST, &variables);
}

term *framer_arguments(const framer *f, bool with_outputs)
{
    const term *all = framer_parameters(f, true);
    if (with_outputs)
        return term_list(all->items + 1, all->count - 2);
    term_vector variables = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (p->role != PARAMETER_OUTPUT)
            terms_add_all(&variables, term_cons(p->variable, layout_strides(p->variable)), 0);
    }
    return terms_list(&variables);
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
static term *documentation(const framer *f, framer_note *note)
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
        text_add(&text, p->variable->notes->is_in_handle ? ", prepared" : "");
        text_add(&text, note ? note(p) : "");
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

term *framer_counts(const framer *f)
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

term *framer_checks(const framer *f, const char *bad_size, const char *false_fact, term *body)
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
    return FORM(W_DO, terms_form(W_DO, &checks), FORM(W_GIVEN, f->facts, body));
}

term *framer_arrays(const framer *f, parameter_role role)
{
    term_vector arrays = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (p->role != role || framer_is_by_value(p) || p->unread ||
            p->variable->notes->is_in_handle != (f->prepared != NULL))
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

term *framer_function(const char *type, term *name, term *parameters, term *body)
{
    return SKELETON("public-function", HOLE("type", term_string(type)), HOLE("name", name),
                    HOLE("parameters", parameters), HOLE("body", body));
}

term *framer_suffix(entry_suffix which)
{
    return entry_suffixes()->items[which];
}

static framer framer_of(engine *e, const term *program, int position)
{
    term *kernel = program->items[position];
    term_vector conditions = {0};
    FOR_OPERANDS (fact, kernel->items[KERNEL_FACTS])
        terms_add(&conditions, fact->items[1]);
    const signature *s = signature_of(e, kernel);
    term **counts = NEW_ARRAY(term *, s->parameters.count);
    for (int i = 0; i < s->parameters.count; i++)
        if (s->parameters.items[i].ends_capacity)
            counts[i] = term_variable(capacity_count_name(s->parameters.items[i].name),
                                      VARIABLE_VALUE, FORM(W_POINTER_TO, term_word(W_INDEX)));
    framer f = {e,
                s,
                term_variable("options", VARIABLE_VALUE, term_symbol("options")),
                waist_all(terms_list(&conditions)),
                counts,
                .checkers = aides_of(program, position, AIDE_CHECKER)};
    int served = aide_kind_of(kernel) ? aide_served(kernel) : position;
    FOR_ITEMS (preparer, aides_of(program, served, AIDE_PREPARER))
        f.handle = handle_layout_of(e, program->items[served], preparer);
    if (served != position) {
        f.prepared = term_variable("prepared", VARIABLE_VALUE, term_symbol("prepared"));
        f.served = program->items[served]->items[KERNEL_NAME]->text;
    }
    return f;
}

/* Bodies */

static scratch_plan plan_of(engine *e, framer_allocator *allocate, const term *kernel,
                            const term *ending)
{
    term_vector statements = {0};
    terms_add_all(&statements, handle_verdicts(e, kernel), 0);
    terms_add_all(&statements, ending, 0);
    provenance_place_designs(e, kernel->items[KERNEL_BODY]);
    return allocate(facts_of_kernel(e, kernel), kernel->items[KERNEL_BODY],
                    terms_list(&statements));
}

scratch_plan framer_plan(const framer *f, framer_allocator *allocate)
{
    engine *e = f->engine;
    term *kernel = f->signature->kernel;
    scratch_plan whole =
        plan_of(e, allocate, kernel,
                f->prepared ? CALL(e, "keep-numbers", f->handle->arguments, f->handle->numbers)
                            : CALL(e, "report-counts", framer_counts(f)));
    term *needs = LIST(LIST(whole.preparation, whole.bytes));
    for (int k = f->checkers->count - 1; k >= 0; k--) {
        scratch_plan plan = plan_of(e, allocate, f->checkers->items[k], term_list(NULL, 0));
        whole.body = CALL(e, "after-checks", plan.body, whole.body);
        if (plan.bytes->count)
            needs = term_cons(LIST(plan.preparation, plan.bytes), needs);
    }
    const term *most = CALL(e, "most-scratch", needs);
    whole.body = FORM(W_DO, handle_aliases(e, kernel, whole.body), whole.body);
    return (scratch_plan){most->items[0], whole.body, most->items[1]};
}

term *framer_checked(const framer *f, term *body)
{
    body = framer_checks(f, "DSLGEN_BAD_SIZE", "DSLGEN_FALSE_FACT", body);
    return f->prepared ? CALL(f->engine, "with-no-handle-yet", body) : body;
}

term *framer_with_handle(const framer *f, const char *making, term *body)
{
    if (!f->handle)
        return body;
    return FORM(
        W_DO, CALL(f->engine, making, framer_arguments(f, false), framer_arguments(f, true)), body);
}

term *framer_reading_handle(const framer *f, term *body)
{
    if (!f->handle)
        return body;
    facts *known = facts_of_kernel(f->engine, f->signature->kernel);
    return FORM(W_DO, CALL(f->engine, "need-right-handle", f->handle->arguments),
                handle_readings(known, f->handle, body, false), body);
}

term *framer_size_body(const framer *f, const scratch_plan *plan)
{
    term *body = SKELETON("return", HOLE("value", plan->bytes));
    if (plan->bytes->kind == TERM_INTEGER)
        return body;
    body = FORM(W_DO, plan->preparation, body);
    if (f->handle)
        body = FORM(W_DO, handle_readings(facts_new(f->engine), f->handle, body, true), body);
    return framer_checks(f, "0", "0", body);
}

/* Functions */

term *framer_size_function(const framer *f, entry_suffix which, const scratch_plan *plan)
{
    return framer_function("size_t", framer_suffix(which), framer_parameters(f, false),
                           framer_size_body(f, plan));
}

term *framer_prototypes(const framer *f, framer_note *note)
{
    return SKELETON(
        "prototypes", HOLE("comment", documentation(f, note)), HOLE("name", term_string("")),
        HOLE("parameters", framer_parameters(f, true)),
        HOLE("size-name", framer_suffix(SCRATCH_SIZE)),
        HOLE("size-note", engine_call(f->engine, term_symbol("size-note"), term_list(NULL, 0))),
        HOLE("size-parameters", framer_parameters(f, false)),
        HOLE("message-name", framer_suffix(MESSAGE)));
}

term *framer_prepare_prototypes(const framer *f)
{
    term_vector read = {0};
    for (int i = 0; i < f->signature->parameters.count; i++)
        if (f->signature->parameters.items[i].variable->notes->is_in_handle)
            terms_add(&read, term_string(f->signature->parameters.items[i].name));
    term *comment = CALL(f->engine, "prepare-comment", term_string(f->served), terms_list(&read));
    return SKELETON(
        "prepare-prototypes", HOLE("comment", comment), HOLE("name", framer_suffix(PREPARE)),
        HOLE("parameters", framer_parameters(f, true)), HOLE("release", term_string("release")));
}

term *framer_main_function(const framer *f, term *body)
{
    const term *type = engine_call(f->engine, term_symbol("kernel-specifiers"), term_list(NULL, 0));
    return framer_function(type->text, f->prepared ? framer_suffix(PREPARE) : term_string(""),
                           framer_parameters(f, true), framer_checked(f, body));
}

term *framer_message_function(const framer *f)
{
    return CALL(f->engine, "message-function", framer_suffix(MESSAGE));
}

term *framer_handle_struct(const framer *f)
{
    return CALL(f->engine, "handle-struct", f->handle->arguments, f->handle->numbers,
                f->handle->arrays);
}

term *framer_each(engine *e, term *program, term *(*frame)(const framer *f))
{
    term *framed = program;
    for (int position = 1; position < program->count; position++) {
        term *kernel = program->items[position], *body = LIST(term_word(W_DO));
        if (aide_kind_of(kernel) != AIDE_CHECKER) {
            framer f = framer_of(e, program, position);
            body = frame(&f);
        }
        framed = term_with(framed, position, term_with(kernel, KERNEL_BODY, body));
    }
    return framed;
}
