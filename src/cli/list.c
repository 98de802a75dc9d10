#include "cli/commands.h"

#include "cli/home.h"
#include "cli/options.h"
#include "frameworks/skeleton.h"
#include "run/files.h"
#include "sexpr/printer.h"
#include "spec/manual.h"
#include "transform/phase.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    generate_request request;
    generator *generator;
    engine *engine;
    term_vector lines; /* as strings */
} listing;

static void add_line(listing *l, const char *text)
{
    terms_add_new(&l->lines, term_string(text));
}

/* What the packs declare */

static void add_declared(listing *l, const char *kind)
{
    FOR_ITEMS (name, engine_names(l->engine, kind))
        add_line(l, name->text);
}

/* Less those of the waist, and the conversions that a type declares. */
static void list_operators(listing *l)
{
    FOR_ITEMS (name, engine_names(l->engine, "operator"))
        if (name->text[0] != '%' && !strchr(name->text, ':'))
            add_line(l, name->text);
}

static void list_statements(listing *l)
{
    add_declared(l, "documented form");
}

static void list_types(listing *l)
{
    for (word type = W_BOOL; type <= W_F64; type++)
        add_line(l, element_name(type));
    add_declared(l, "type");
}

static void list_borders(listing *l)
{
    add_declared(l, "border");
}

static void list_features(listing *l)
{
    add_declared(l, "feature");
    add_declared(l, "users' feature");
    add_line(l, "(Use PACK)");
}

static void list_declarations(listing *l)
{
    add_declared(l, "declaration");
}

static void list_phases(listing *l)
{
    for (int i = 0; i < l->engine->phases.count; i++)
        add_line(l, l->engine->phases.items[i]->name->text);
}

/* The spec */

static void list_kernels(listing *l)
{
    for (int i = 0; i < generator_kernel_count(l->generator); i++)
        add_line(l, generator_signature(l->generator, i)->name);
}

static void list_parameters(listing *l)
{
    for (int i = 0; i < generator_kernel_count(l->generator); i++) {
        const signature *kernel = generator_signature(l->generator, i);
        for (int k = 0; k < kernel->parameters.count; k++)
            add_line(l, kernel->parameters.items[k].name);
    }
}

/* Platforms */

static void list_platforms(listing *l)
{
    struct dirent **entries = NULL;
    int count = scandir(text_format("%s/platforms", l->request.home), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (text_ends_with(name, ".exps"))
            add_line(l, text_copy(name, strlen(name) - strlen(".exps")));
        free(entries[i]);
    }
    free(entries);
}

static void list_offered(listing *l)
{
    FOR_ITEMS (feature, generator_platform(l->generator))
        add_line(l, print_term(feature));
}

/* Of every support that is loaded, used or not, so that a build's flags outlast edits to a spec. */
static void list_link_flags(listing *l)
{
    FOR_ITEMS (name, engine_names(l->engine, "support")) {
        const support *s = engine_find(l->engine, "support", name);
        FOR_ITEMS (flag, s->link_flags)
            add_line(l, flag->text);
    }
}

/* The command */

typedef enum { NEEDS_SPEC, LOADS_NO_MORE, LOADS_EVERY_PACK } without_spec;

typedef struct {
    const char *name;
    void (*list)(listing *l);
    without_spec without_spec;
} topic;

static const topic topics[] = {
    {"operators", list_operators, LOADS_EVERY_PACK},
    {"statements", list_statements, LOADS_EVERY_PACK},
    {"types", list_types, LOADS_EVERY_PACK},
    {"borders", list_borders, LOADS_EVERY_PACK},
    {"features", list_features, LOADS_EVERY_PACK},
    {"declarations", list_declarations, LOADS_NO_MORE},
    {"phases", list_phases, LOADS_NO_MORE},
    {"platforms", list_platforms, LOADS_NO_MORE},
    {"offered", list_offered, LOADS_NO_MORE},
    {"link-flags", list_link_flags, LOADS_NO_MORE},
    {"kernels", list_kernels, NEEDS_SPEC},
    {"parameters", list_parameters, NEEDS_SPEC},
    {0},
};

static const topic *topic_named(const char *name)
{
    text_speller speller = {.wanted = name};
    for (const topic *t = topics; t->name; t++) {
        if (text_equal(t->name, name))
            return t;
        text_offer(&speller, t->name);
    }
    options_fail("there is no list of %s%s", name, text_hint(&speller));
}

/* `operands` are the topic, then a spec, a platform or both. */
static void load(listing *l, const topic *t, text_vector operands)
{
    bool has_spec =
        operands.count == 3 || (operands.count == 2 && text_ends_with(operands.items[1], ".ins"));
    if (!has_spec && t->without_spec == NEEDS_SPEC)
        options_fail("no spec is given");
    l->request.spec = has_spec ? source_read(operands.items[1], NULL)
                               : source_from_text("none.ins", "(output x u8) (= x 0)");
    l->request.platform = operands.count > 1 + has_spec ? operands.items[1 + has_spec] : NULL;
    l->generator = generator_new(&l->request);
    l->engine = generator_loaded(l->generator);
    if (!has_spec && t->without_spec == LOADS_EVERY_PACK)
        manual_load_packs_for(l->engine, "operators");
}

static void command_list(const char *program, char **words)
{
    listing l = {0};
    const command_option options[] = {{"-I", .values = &l.request.directories}, {0}};
    text_vector operands = options_read_own(words, options, NULL);
    if (operands.count > 3)
        options_fail("expected a spec and a platform, but %s follows them", operands.items[3]);
    const topic *chosen = operands.count ? topic_named(operands.items[0]) : NULL;
    l.request.home = home_find(program);
    if (chosen) {
        load(&l, chosen, operands);
        chosen->list(&l);
    }
    for (const topic *t = topics; !chosen && t->name; t++)
        add_line(&l, t->name);

    text_buffer text = {0};
    FOR_ITEMS (line, terms_list(&l.lines))
        text_add_format(&text, "%s\n", line->text);
    files_write(NULL, files_text(text_of(&text)));
}

const command list_command = {
    "list",
    "[WHAT [SPEC.ins] [PLATFORM]] [-I DIR]",
    "dslgen list prints one name on each line, for scripts and editors. Alone, it\n"
    "lists what WHAT may be, such as operators, platforms, or these:\n"
    "  parameters       the inputs, outputs and sizes of SPEC\n"
    "  offered          the features of PLATFORM, with those that they imply\n"
    "  link-flags       the flags that code for PLATFORM may need, such as -pthread\n",
    command_list,
};
