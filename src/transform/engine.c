#include "transform/engine.h"

#include "sexpr/printer.h"
#include "transform/helpers.h"
#include "transform/pack.h"
#include "transform/phase.h"
#include "transform/privacy.h"
#include "transform/rule.h"

enum { DEEPEST_CALL = 400 };

static const char *const mechanism_names[MECHANISM_COUNT] = {"method-transforms", "deferred-rules",
                                                             "backchaining", "fourier-motzkin"};

typedef struct {
    term_table by_name;
    term_vector names;
} registry;

static term *call_from_template(void *context, term *name, term *arguments)
{
    return engine_call(context, name, arguments);
}

static term *find_pattern(void *context, const term *name)
{
    return privacy_find_any(context, "pattern", term_at(name->folded, name->origin));
}

engine *engine_new(void)
{
    engine *e = NEW(engine);
    e->library.call = call_from_template;
    e->library.find_pattern = find_pattern;
    e->library.context = e;
    engine_add_declarers(e, pack_declarers);
    engine_add_declarers(e, rule_declarers);
    engine_add_declarers(e, phase_declarers);
    engine_add_helpers(e, basic_helpers);
    return e;
}

void engine_add_helpers(engine *e, const helper *table)
{
    for (; table->name; table++)
        engine_register(e, "helper", term_symbol(table->name),
                        table_put(&e->helpers, term_symbol(table->name), (void *)table));
}

void engine_add_passes(engine *e, const pass *table)
{
    for (; table->name; table++)
        table_put(&e->passes, term_symbol(table->name), (void *)table);
}

void engine_add_declarers(engine *e, const declarer *table)
{
    for (; table->name; table++)
        engine_register(e, "declaration", term_symbol(table->name), (void *)table);
}

term *engine_call(engine *e, term *name, term *arguments)
{
    rule_set *own = privacy_find(e, "function", name);
    const helper *built_in = own ? NULL : table_get(&e->helpers, name->plain);
    if (built_in) {
        if (arguments->count < built_in->least ||
            (built_in->most != ANY_NUMBER && arguments->count > built_in->most))
            diag_fail(name->origin, "the helper %s cannot take %d arguments", name->text,
                      arguments->count);
        return built_in->call(e, arguments);
    }
    if (++e->call_depth > DEEPEST_CALL)
        diag_fail(name->origin, "the function %s calls itself without end", name->text);
    rule_set *cases = own ? own : engine_find(e, "function", name);
    term *result = cases ? rules_apply(e, cases, arguments, NULL) : NULL;
    e->call_depth--;
    if (!result)
        diag_fail(name->origin, "no case of %s matches %s", name->text, print_term(arguments));
    return result;
}

void *engine_find(const engine *e, const char *kind, const term *name)
{
    const registry *found = table_get(&e->declared, term_symbol(kind));
    return found ? table_get(&found->by_name, name->plain) : NULL;
}

void engine_register(engine *e, const char *kind, term *name, void *value)
{
    registry *found = table_get(&e->declared, term_symbol(kind));
    if (!found)
        found = table_put(&e->declared, term_symbol(kind), NEW(registry));
    if (table_get(&found->by_name, name->plain))
        diag_fail(name->origin, "the %s %s is declared twice", privacy_plain_kind(kind),
                  print_term(name));
    table_put(&found->by_name, name->plain, value);
    terms_add(&found->names, name->plain);
}

term *engine_names(const engine *e, const char *kind)
{
    const registry *found = table_get(&e->declared, term_symbol(kind));
    return found ? terms_list(&found->names) : term_list(NULL, 0);
}

void engine_disable(engine *e, const char *name)
{
    text_speller speller = {.wanted = name};
    for (int which = 0; which < MECHANISM_COUNT; which++) {
        text_offer(&speller, mechanism_names[which]);
        if (text_equal(name, mechanism_names[which])) {
            e->disabled[which] = true;
            return;
        }
    }
    const rule *other = NULL;
    for (int i = 0; i < e->rules.count; i++) {
        const rule *r = e->rules.items[i];
        if (r->flavour <= RULE_DEFERRED && text_equal(r->name->text, name)) {
            terms_add(&e->disabled_rules, r->name);
            return;
        }
        if (r->flavour <= RULE_DEFERRED)
            text_offer(&speller, r->name->text);
        else if (text_equal(r->name->text, name))
            other = r;
    }
    if (other)
        diag_fail(NULL, "%s cannot be turned off; only rules and instructions can",
                  rule_title(other));
    diag_fail(NULL, "there is no rule or mechanism called %s%s", name, text_hint(&speller));
}

const source_position *engine_origin(const engine *e, const term *t)
{
    if (t && t->origin)
        return t->origin;
    return e->subject ? e->subject->origin : NULL;
}

const char *engine_catch(engine *e, void (*body)(void *), void *context)
{
    const engine before = *e;
    const char *error = diag_catch(body, context);
    if (error && *error && e->at_work != before.at_work)
        error = text_format(
            "%s%s", error,
            diag_note(e->at_work->form->origin, "this arose in %s", rule_title(e->at_work)));
    e->subject = before.subject;
    e->caller = before.caller;
    e->at_work = before.at_work;
    e->call_depth = before.call_depth;
    e->expansion_depth = before.expansion_depth;
    return error;
}

typedef struct {
    engine *engine;
    void (*body)(void *);
    void *context;
} job;

static void do_job(void *context)
{
    const job *j = context;
    const char *error = engine_catch(j->engine, j->body, j->context);
    if (error)
        diag_rethrow(error);
}

bool engine_attempt(engine *e, void (*body)(void *), void *context)
{
    return diag_attempt(&e->errors, do_job, &(job){e, body, context});
}
