#include "examine/settings.h"

#include "examine/claim.h"
#include "infer/backchain.h"
#include "sexpr/printer.h"
#include "spec/calls.h"
#include "spec/platform.h"
#include "transform/audit.h"
#include "transform/locate.h"
#include "transform/pack.h"

#include <string.h>

const char settings_least_spec[] = "(output o u8) (= o 0)";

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

const char *settings_shipped_name(const generate_request *request, const char *file)
{
    const char *packs =
        text_format("%s/", locate_real_path(text_format("%s/packs", request->home)));
    return text_starts_with(file, packs) ? file + strlen(packs) : NULL;
}

static setting *start(setting *s)
{
    generate_request request = settings_request(s, settings_least_spec);
    generator *g = generator_new(&request);
    s->engine = generator_signature(g, 0)->engine;
    s->features = generator_platform(g)->plain;
    pack_use(s->engine, term_string("core/instances"));
    return s;
}

static setting *load(generate_request request, const char *platform, const char *file)
{
    const char *shipped = file ? settings_shipped_name(&request, file) : NULL;
    term *use = file ? LIST(term_symbol("use"), term_string(shipped ? shipped : file)) : NULL;
    request.platform = platform;
    request.spec = source_from_text("test", use ? print_pretty(use) : "");
    setting *s = NEW(setting);
    s->request = request;
    return start(s);
}

static bool has_platform(const ledger *l, const setting *s)
{
    for (int i = 0; i < l->settings.count; i++)
        if (l->settings.items[i]->features == s->features)
            return true;
    return false;
}

static void keep(ledger *l, const setting *s)
{
    /* The shipped packs are spared these checks whenever else they load. */
    if (settings_shipped_name(&s->request, l->files.items[0]) && !claim_is_strict(s->engine)) {
        audit_rules(s->engine, true);
        calls_check_meanings(s->engine, true);
    }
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

static void keep_pair(ledger *l, setting *s)
{
    term *strict = LIST(term_symbol("Float"), term_symbol("Strict"));
    if (!claim_is_strict(s->engine) && platform_admits(s->engine, s->features, strict)) {
        setting *twin = NEW(setting);
        *twin = *s;
        twin->request.platform_text = print_pretty(term_cons(strict, s->features));
        keep(l, s->strict_twin = start(twin));
    }
    keep(l, s);
}

/* A platform that adds nothing to try needs no second setting. */
static void keep_for_its_files(ledger *l, setting *s)
{
    bool adds_rules = false;
    for (int i = 0; i < s->engine->rules.count; i++) {
        const standing *found = ledger_standing(l, s->engine->rules.items[i]);
        adds_rules |= found && !found->copies.count &&
                      (found->rule->phases.count || found->rule->examples.count);
    }
    if (adds_rules)
        keep_pair(l, s);
    else
        keep(l, s);
}

/* Those whose code can be run come first. */
static void add_shipped_platforms(ledger *l, const generate_request *request)
{
    text_vector platforms = ledger_list(text_format("%s/platforms", request->home), ".exps");
    VECTOR(setting *) later = {0};
    for (int i = 0; i < platforms.count && count_missing(l, NULL); i++) {
        setting *s = load(*request, platforms.items[i], NULL);
        if (settings_why_not_run(s->engine))
            PUSH(later, s);
        else if (count_missing(l, s->engine))
            keep_for_its_files(l, s);
    }
    for (int i = 0; i < later.count; i++)
        if (count_missing(l, later.items[i]->engine))
            keep_for_its_files(l, later.items[i]);
}

void settings_add(ledger *l, const generate_request *request, text_vector own, text_vector named)
{
    const char *portable = text_format("%s/platforms/c.exps", request->home);
    /* A shipped pack is loaded as it is in use: by the core, or by a platform's feature. */
    bool is_shipped = settings_shipped_name(request, l->files.items[0]) != NULL;
    const char *main_file = l->has_main && !is_shipped ? l->files.items[0] : NULL;
    keep_pair(l, load(*request, portable, main_file));
    for (int i = 0; i < named.count + own.count; i++) {
        setting *s = load(*request, i < named.count ? named.items[i] : own.items[i - named.count],
                          main_file);
        s->is_named = i < named.count;
        if (!has_platform(l, s))
            keep_pair(l, s);
    }
    if (is_shipped)
        add_shipped_platforms(l, request);
    for (int i = 0; i < l->files.count; i++)
        if (!is_covered(l, l->files.items[i]))
            keep_pair(l, load(*request, portable, l->files.items[i]));
}
