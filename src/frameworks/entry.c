#include "frameworks/entry.h"

#include "apc/layout.h"
#include "frameworks/handle.h"
#include "frameworks/names.h"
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
    const term *checkers;
    const handle_layout *handle; /* NULL if the kernel has none */
    term *prepared;              /* in a preparer, the pointer that gets the handle; or NULL */
    const char *served;          /* and the name of its kernel */
} framer;

/* The items of entry_suffixes. */
enum { SCRATCH_SIZE, MESSAGE, DEVICE, DEVICE_SCRATCH_SIZE, PREPARE, DEVICE_PREPARE, RELEASE };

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
    if (f->prepared)
        terms_add(&variables, f->prepared);
    terms_add(&variables, f->options);
    return terms_form(W_LIST, &variables);
}

/* Those before the options; for NAME_prepare, without the outputs. */
static term *arguments_of(const framer *f, bool with_outputs)
{
    const term *all = parameter_list(f, true);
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
        text_add(&text, p->variable->notes->is_in_handle ? ", prepared" : "");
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

/* (ARRAY BYTES EXTENTS STRIDES GIVEN-STRIDES) for each array in this role. Those that a handle
   stands for are the preparer's alone. */
static term *arrays_of(const framer *f, parameter_role role)
{
    term_vector arrays = {0};
    for (int i = 0; i < f->signature->parameters.count; i++) {
        const parameter *p = &f->signature->parameters.items[i];
        if (p->role != role || is_by_value(p) || p->unread ||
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

static term *public_function(const char *type, term *name, term *parameters, term *body)
{
    return SKELETON("public-function", HOLE("type", term_string(type)), HOLE("name", name),
                    HOLE("parameters", parameters), HOLE("body", body));
}

term *entry_suffixes(void)
{
    return LIST(term_string("scratch_size"), term_string("message"), term_string("device"),
                term_string("device_scratch_size"), term_string("prepare"),
                term_string("device_prepare"), term_string("release"), term_string("handle"),
                term_string("owner"));
}

static term *suffix(int which)
{
    return entry_suffixes()->items[which];
}

const char *entry_function_name(const char *name, aide_kind kind)
{
    return kind == AIDE_PREPARER ? namer_suffixed(term_symbol(name), suffix(PREPARE))->text : name;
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

typedef scratch_plan allocator(facts *known, term *body, const term *ending);

static scratch_plan plan_of(engine *e, allocator *allocate, const term *kernel, const term *ending)
{
    term_vector statements = {0};
    terms_add_all(&statements, handle_verdicts(e, kernel), 0);
    terms_add_all(&statements, ending, 0);
    provenance_place_designs(e, kernel->items[KERNEL_BODY]);
    return allocate(facts_of_kernel(e, kernel), kernel->items[KERNEL_BODY],
                    terms_list(&statements));
}

/* That of the kernel after its checkers. Each gives its scratch back before the next starts. */
static scratch_plan whole_plan(const framer *f, allocator *allocate)
{
    engine *e = f->engine;
    term *kernel = f->signature->kernel;
    scratch_plan whole =
        plan_of(e, allocate, kernel,
                f->prepared ? CALL(e, "keep-numbers", f->handle->arguments, f->handle->numbers)
                            : CALL(e, "report-counts", counts_of(f)));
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

/* `body`, once the arguments have passed. */
static term *checked(const framer *f, term *body)
{
    body = FORM(W_DO, argument_checks(f, "DSLGEN_BAD_SIZE", "DSLGEN_FALSE_FACT"),
                FORM(W_GIVEN, f->facts, body));
    return f->prepared ? CALL(f->engine, "with-no-handle-yet", body) : body;
}

/* `body`, after the packs' function `making` has seen to it that the options hold a handle. */
static term *with_handle(const framer *f, const char *making, term *body)
{
    if (!f->handle)
        return body;
    return FORM(W_DO, CALL(f->engine, making, arguments_of(f, false), arguments_of(f, true)), body);
}

/* `body`, with the handle's values at hand. */
static term *reading_handle(const framer *f, term *body)
{
    if (!f->handle)
        return body;
    facts *known = facts_of_kernel(f->engine, f->signature->kernel);
    return FORM(W_DO, CALL(f->engine, "need-right-handle", f->handle->arguments),
                handle_readings(known, f->handle, body, false), body);
}

/* Functions */

static term *size_function(const framer *f, int which, const scratch_plan *plan)
{
    term *body = SKELETON("return", HOLE("value", plan->bytes));
    if (plan->bytes->kind != TERM_INTEGER) {
        body = FORM(W_DO, plan->preparation, body);
        if (f->handle)
            body = FORM(W_DO, handle_readings(facts_new(f->engine), f->handle, body, true), body);
        body = FORM(W_DO, argument_checks(f, "0", "0"), FORM(W_GIVEN, f->facts, body));
    }
    return public_function("size_t", suffix(which), parameter_list(f, false), body);
}

static term *prototypes(const framer *f)
{
    return SKELETON(
        "prototypes", HOLE("comment", documentation(f)), HOLE("name", term_string("")),
        HOLE("parameters", parameter_list(f, true)), HOLE("size-name", suffix(SCRATCH_SIZE)),
        HOLE("size-parameters", parameter_list(f, false)), HOLE("message-name", suffix(MESSAGE)));
}

static term *prepare_prototypes(const framer *f)
{
    term_vector read = {0};
    for (int i = 0; i < f->signature->parameters.count; i++)
        if (f->signature->parameters.items[i].variable->notes->is_in_handle)
            terms_add(&read, term_string(f->signature->parameters.items[i].name));
    term *comment = CALL(f->engine, "prepare-comment", term_string(f->served), terms_list(&read));
    return SKELETON("prepare-prototypes", HOLE("comment", comment), HOLE("name", suffix(PREPARE)),
                    HOLE("parameters", parameter_list(f, true)), HOLE("release", suffix(RELEASE)));
}

static term *main_function(const framer *f, term *body)
{
    const term *type = engine_call(f->engine, term_symbol("kernel-specifiers"), term_list(NULL, 0));
    return public_function(type->text, f->prepared ? suffix(PREPARE) : term_string(""),
                           parameter_list(f, true), checked(f, body));
}

static term *message_function(void)
{
    return SKELETON("message-function", HOLE("name", suffix(MESSAGE)));
}

static term *handle_struct(const framer *f)
{
    return CALL(f->engine, "handle-struct", f->handle->arguments, f->handle->numbers,
                f->handle->arrays);
}

/* For a processor */

static term *frame_preparer(const framer *f)
{
    engine *e = f->engine;
    term *body = CALL(e, "admitted", arrays_of(f, PARAMETER_INPUT), term_list(NULL, 0),
                      CALL(e, "in-new-handle", whole_plan(f, scratch_allocate).body));
    return FORM(W_DO, prepare_prototypes(f), handle_struct(f), main_function(f, body),
                CALL(e, "release-function", f->handle->arrays));
}

static term *frame_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_preparer(f);
    scratch_plan plan = whole_plan(f, scratch_allocate);
    term *body =
        CALL(e, "admitted", arrays_of(f, PARAMETER_INPUT),
             CALL(e, "with-counts", arrays_of(f, PARAMETER_OUTPUT), counts_of(f)), plan.body);
    return FORM(W_DO, prototypes(f),
                main_function(f, with_handle(f, "with-handle", reading_handle(f, body))),
                size_function(f, SCRATCH_SIZE, &plan), message_function());
}

/* For a GPU */

static term *frame_device_preparer(const framer *f)
{
    engine *e = f->engine;
    term *inputs = arrays_of(f, PARAMETER_INPUT), *none = term_list(NULL, 0);
    term *name = suffix(DEVICE_PREPARE), *all = parameter_list(f, true);
    term *on_device = CALL(e, "device-parameters", all), *ending = term_symbol("preparation");
    term *body = CALL(e, "admitted-on-device", inputs, none, none,
                      CALL(e, "in-new-handle", whole_plan(f, rooms_allocate).body), ending);
    return FORM(W_DO,
                SKELETON("device-prepare-prototypes", HOLE("others", prepare_prototypes(f)),
                         HOLE("name", name), HOLE("parameters", on_device)),
                handle_struct(f), public_function("int", name, on_device, checked(f, body)),
                main_function(f, CALL(e, "through-device", name, all, inputs, none, none, ending)),
                CALL(e, "release-function", f->handle->arrays));
}

static term *frame_device_kernel(const framer *f)
{
    engine *e = f->engine;
    if (f->prepared)
        return frame_device_preparer(f);
    scratch_plan plan = whole_plan(f, rooms_allocate);
    term *inputs = arrays_of(f, PARAMETER_INPUT), *outputs = arrays_of(f, PARAMETER_OUTPUT);
    term *name = suffix(DEVICE), *all = parameter_list(f, true);
    term *on_device = CALL(e, "device-parameters", all), *ending = term_symbol("call");
    term *declarations =
        SKELETON("device-prototypes", HOLE("others", prototypes(f)), HOLE("name", name),
                 HOLE("parameters", on_device), HOLE("size-name", suffix(DEVICE_SCRATCH_SIZE)),
                 HOLE("size-parameters", parameter_list(f, false)));
    term *body = f->handle ? CALL(e, "on-device-of-handle", plan.body) : plan.body;
    body = CALL(e, "admitted-on-device", inputs, outputs, counts_of(f), body, ending);
    body = checked(f, with_handle(f, "with-handle-on-device", reading_handle(f, body)));
    term *through = CALL(e, "through-device", name, all, inputs, outputs, counts_of(f), ending);
    return FORM(W_DO, declarations, public_function("int", name, on_device, body),
                main_function(f, with_handle(f, "with-handle", through)),
                size_function(f, DEVICE_SCRATCH_SIZE, &plan),
                size_function(f, SCRATCH_SIZE, &(scratch_plan){.bytes = term_integer(0)}),
                message_function());
}

/* A checker keeps its place, with nothing in it. */
static term *frame_each(engine *e, term *program, term *(*frame)(const framer *f))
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

term *entry_frame_kernels(engine *e, term *program)
{
    return frame_each(e, program, frame_kernel);
}

term *entry_frame_device_kernels(engine *e, term *program)
{
    return frame_each(e, program, frame_device_kernel);
}
