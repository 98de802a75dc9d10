#include "examine/settings.h"

#include "examine/claim.h"
#include "infer/backchain.h"
#include "sexpr/printer.h"
#include "transform/locate.h"
#include "transform/pack.h"

#include <string.h>

static const char least_spec[] = "(output o u8) (= o 0)";

generate_request settings_request(const setting *s, const char *statements)
{
    generate_request request = s->request;
    request.spec = source_from_text("test", text_format("%s%s", s->request.spec->text, statements));
    return request;
}

static bool names_tool(engine *e, const char *kind)
{
    return backchain_holds(e, QUESTION(kind, term_variable("command", VARIABLE_UNKNOWN, NULL),
                                       term_variable("package", VARIABLE_UNKNOWN, NULL)));
}

const char *settings_why_not_run(engine *e)
{
    if (backchain_holds(e, LIST(term_symbol("has-device"))))
        return "its platform needs a GPU";
    return names_tool(e, "compiler") || names_tool(e, "launcher")
               ? "its platform needs tools of its own"
               : NULL;
}

/* The file's name among the shipped packs, or NULL. */
static const char *shipped_name(const generate_request *request, const char *file)
{
    const char *packs =
        text_format("%s/", locate_real_path(text_format("%s/packs", request->home)));
    return text_starts_with(file, packs) ? file + strlen(packs) : NULL;
}

static setting *load(generate_request request, const char *platform, const char *file,
                     term **features)
{
    const char *name = file && shipped_name(&request, file) ? shipped_name(&request, file) : file;
    setting *s = NEW(setting);
    request.platform = platform;
    request.spec = source_from_text(
        "test", name ? print_pretty(LIST(term_symbol("use"), term_string(name))) : "");
    s->request = request;
    request = settings_request(s, least_spec);
    generator *g = generator_new(&request);
    s->engine = generator_signature(g, 0)->engine;
    *features = generator_platform(g);
    pack_use(s->engine,
             term_string(text_format("%s/packs/core/instances", locate_real_path(request.home))));
    return s;
}

static void keep(ledger *l, const setting *s)
{
    PUSH(l->settings, s);
    for (int i = 0; i < s->engine->rules.count; i++) {
        const rule *r = s->engine->rules.items[i];
        standing *found = ledger_standing(l, r);
        if (found)
            PUSH(found->copies, ((rule_copy){s, r}));
    }
}

static bool is_covered(const ledger *l, const char *file)
{
    for (int i = 0; i < l->settings.count; i++)
        if (ledger_is_loaded(l->settings.items[i]->engine, file))
            return true;
    return false;
}

/* How many of the pack's files no setting has yet: of all, or of those that `e` has loaded. */
static int count_missing(const ledger *l, const engine *e)
{
    int count = 0;
    for (int i = 0; i < l->files.count; i++)
        count +=
            !is_covered(l, l->files.items[i]) && (!e || ledger_is_loaded(e, l->files.items[i]));
    return count;
}

static void add_pair(ledger *l, generate_request request, const char *platform, const char *file,
                     bool only_for_files)
{
    term *features;
    const setting *as_given = load(request, platform, file, &features);
    if (only_for_files && !count_missing(l, as_given->engine))
        return;
    if (!claim_is_strict(as_given->engine)) {
        term *strict = LIST(term_symbol("Float"), term_symbol("Strict"));
        request.platform_text = print_pretty(term_cons(strict, features->plain));
        keep(l, load(request, platform, file, &features));
    }
    keep(l, as_given);
}

void settings_add(ledger *l, const generate_request *request, text_vector platforms)
{
    const char *shipped = text_format("%s/platforms", request->home);
    const char *portable = text_format("%s/c.exps", shipped);
    /* A shipped pack is loaded as it is in use: by the core, or by a platform's feature. */
    bool is_shipped = shipped_name(request, l->files.items[0]) != NULL;
    const char *main_file = l->has_main && !is_shipped ? l->files.items[0] : NULL;
    add_pair(l, *request, portable, main_file, false);
    for (int i = 0; i < platforms.count; i++)
        add_pair(l, *request, platforms.items[i], main_file, false);
    text_vector others = ledger_list(shipped, ".exps");
    for (int i = 0; is_shipped && i < others.count && count_missing(l, NULL); i++)
        add_pair(l, *request, others.items[i], NULL, true);
    for (int i = 0; i < l->files.count; i++)
        if (!is_covered(l, l->files.items[i]))
            add_pair(l, *request, portable, l->files.items[i], false);
}
