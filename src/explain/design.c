#include "explain/design.h"

#include "apc/instructions.h"
#include "explain/reading.h"
#include "frameworks/entry.h"
#include "infer/backchain.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "transform/phase.h"

static term *program_at(const engine *e, const char *name, bool is_before)
{
    term *program = phases_program_at(e, name, is_before);
    if (!program)
        diag_fail(NULL, "the packs have no phase called %s, so there is no design to explain",
                  name);
    return program;
}

/* Memory */

/* Sizes in bytes are calls of C functions, and the packs say what each of those works out. */
static term *in_primitives(void *context, term *t)
{
    design_reader *r = context;
    if (r->kernel->cluster && term_equal(t, r->cluster_in_c))
        return term_integer(r->kernel->cluster->ranks);
    if (t->kind == TERM_SYMBOL)
        return term_is_symbol(t, "most_threads") ? r->kernel->threads : t;
    t = term_map(t, in_primitives, r);
    return t->head == W_C ? engine_call(r->engine, term_symbol("value-of-c"), term_rest(t, 2)) : t;
}

static void read_memory(design_reader *r, const term *body)
{
    design_kernel *k = r->kernel;
    const term *scheduled = remarks_latest(r->engine, REMARK_SCHEDULED, body);
    const term *scratch =
        remarks_latest(r->engine, REMARK_SCRATCH, scheduled ? scheduled->items[0] : body);
    k->scratch_bytes = scratch ? in_primitives(r, scratch->items[0]) : term_integer(0);
    for (int at = 0; at < k->stages.count; at++) {
        design_stage *stage = k->stages.items[at];
        const term *allotted = remarks_latest(r->engine, REMARK_ALLOTTED, stage->variable);
        if (!allotted)
            continue;
        stage->bytes = in_primitives(r, allotted->items[0]);
        stage->room = design_stage_of(r, allotted->items[1]);
    }
}

/* Kernels */

/* A file with a part for each architecture has one without vectors, which needs no remark. */
static void read_platform(const design_reader *r, bool has_parts)
{
    design_kernel *k = r->kernel;
    k->is_on_device = backchain_holds(r->engine, LIST(term_symbol("has-device")));
    k->sets = k->is_on_device ? term_list(NULL, 0) : instructions_in_order(r->engine);
    k->has_threads =
        k->is_on_device || backchain_holds(r->engine, QUESTION("sliced", term_symbol("whole")));
    remark lacks[] = {
        {k->has_threads ? REMARK_NONE : REMARK_NO_THREADS_OFFERED, NULL},
        {k->sets->count || k->is_on_device || has_parts ? REMARK_NONE : REMARK_NO_SET_OFFERED,
         NULL}};
    for (size_t at = 0; at < sizeof lacks / sizeof *lacks; at++)
        if (lacks[at].kind)
            PUSH(k->remarks, design_worded(r, lacks[at], NULL));
}

static term *sizes_of(const term *kernel)
{
    term_vector sizes = {0};
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if (parameter->head != W_OUTPUT && parameter->head != W_SERVES &&
            parameter->head != W_CHECK && !type_is_array(parameter->items[1]->type))
            terms_add(&sizes, parameter->items[1]->plain);
    return terms_list(&sizes);
}

static term *checks_of(const term *kernel)
{
    term_vector checks = {0};
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if (parameter->head == W_CHECK)
            terms_add(&checks, term_last(parameter));
    return terms_list(&checks);
}

/* The position, from 0, of the spec's own kernel that this one is or works for. */
static int owner_of(const term *program, int position)
{
    const term *kernel = program->items[position + 1];
    return aide_kind_of(kernel) ? owner_of(program, aide_served(kernel) - 1) : position;
}

static const char *function_of(const generator *g, const term *program, int position)
{
    const term *kernel = program->items[position + 1];
    if (aide_kind_of(kernel) == AIDE_CHECKER)
        return function_of(g, program, aide_served(kernel) - 1);
    return entry_function_name(generator_function_name(g, owner_of(program, position)),
                               aide_kind_of(kernel));
}

/* `r` has what all the kernels of a part share. */
static design_kernel *kernel_of(generator *g, design_reader r, int position)
{
    engine *e = r.engine;
    const term *arranged = remarks_latest(e, REMARK_ARRANGED, term_word(W_PROGRAM));
    if (!arranged)
        diag_fail(NULL, "no phase has the step arrange-stages, so there is no design to explain");
    r.expanded = program_at(e, "expand", false)->items[owner_of(arranged->items[0], position) + 1];
    r.arranged = arranged->items[0]->items[position + 1];
    r.planned = program_at(e, "specialise", true)->items[position + 1];
    r.specialised = program_at(e, "specialise", false)->items[position + 1];
    r.kernel = NEW(design_kernel);
    design_kernel *k = r.kernel;
    e->facts = k->known = r.known = facts_of_kernel(e, r.planned);
    k->name = r.planned->items[KERNEL_NAME]->text;
    k->function = function_of(g, arranged->items[0], position);
    k->aide = aide_kind_of(r.planned);
    k->owner = owner_of(arranged->items[0], position);
    k->checks = checks_of(r.planned);
    k->sizes = sizes_of(r.planned);
    k->threads = term_variable("threads", VARIABLE_SIZE, term_word(W_I64));
    read_platform(&r, generator_designs(g).count > 1);
    if (generator_ranks(g))
        design_begin_cluster(&r, generator_ranks(g));
    design_read_stages(&r);
    design_read_passes(&r);
    if (k->cluster)
        design_end_cluster(&r);
    read_memory(&r, program_at(e, "frameworks", true)->items[position + 1]->items[KERNEL_BODY]);
    return k;
}

static design_part part_of(generator *g, engine *e, const term *platform, int only)
{
    design_part part = {platform->items[0]->text, print_term(platform->items[1]), e, {0}};
    const design_reader shared = {
        .engine = e,
        .functions = design_index_functions(e->phases.items[e->phases.count - 1]->result),
        .components = design_index_components(e)};
    e->keeps_history = false; /* what is worked out here made none of the C */
    const term *program = program_at(e, "specialise", false);
    for (int position = 0; position + 1 < program->count; position++)
        if (only < 0 || owner_of(program, position) == only) {
            design_kernel *kernel = kernel_of(g, shared, position);
            PUSH(part.kernels, kernel);
        }
    e->keeps_history = true;
    return part;
}

design *design_of(generator *g, const source_file *spec, int kernel)
{
    design *d = NEW(design);
    d->spec = spec;
    engine_vector engines = generator_designs(g);
    const term *platforms = generator_parts(g);
    for (int at = 0; at < engines.count; at++)
        PUSH(d->parts, part_of(g, engines.items[at], platforms->items[at], kernel));
    return d;
}
