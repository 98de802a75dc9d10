#include "spec/platform.h"

#include "infer/backchain.h"
#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "transform/form.h"
#include "transform/pack.h"
#include "transform/privacy.h"
#include "transform/rule.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

/* (feature SPELLING PATTERN CLAUSE... => (ACTION...)). An action is (use PACK) or
   (instead FEATURE...). */
static void declare_feature(engine *e, term *form)
{
    form_need(form->count > 3 && form->items[1]->kind == TERM_STRING, form,
              "(feature \"SPELLING\" PATTERN CLAUSE... => (ACTION...))");
    term *spelling = form->items[1];
    engine_register(e, privacy_is_in_pack(e, form) ? "users' feature" : "feature", spelling,
                    rule_compile(e, spelling, RULE_FUNCTION, form->items[2], form, 3));
}

/* Those of the users' packs first, so that they hide shipped ones. */
static term *spellings(const engine *e)
{
    term_vector all = {0};
    FOR_ITEMS (list, LIST(engine_names(e, "users' feature"), engine_names(e, "feature")))
        FOR_ITEMS (spelling, list)
            terms_add_new(&all, spelling);
    return terms_list(&all);
}

/* (needs GOAL "WHAT"): domain logic that must hold once the platform has been read. */
static void declare_need(engine *e, term *form)
{
    form_need(form->count == 3 && form->items[1]->count && form->items[2]->kind == TERM_STRING,
              form, "(needs GOAL \"WHAT\"), as in (needs (platform (threads _)) \"threads\")");
    term *need = LIST(term_symbol("need"), term_integer(engine_names(e, "need")->count));
    pack_declare(e, term_at(LIST(term_symbol("clause"), need, form->items[1]), form->origin));
    engine_register(e, "need", need, form);
}

static void check_needs(engine *e, const source_file *platform)
{
    FOR_ITEMS (need, engine_names(e, "need")) {
        const term *form = engine_find(e, "need", need);
        if (!backchain_holds(e, need))
            diag_fail(form->origin, "this pack needs %s, which the platform %s does not offer",
                      form->items[2]->text, platform->path);
    }
}

const declarer platform_declarers[] = {{"feature", declare_feature}, {"needs", declare_need}, {0}};

static term *in_lower_case(void *context, term *t)
{
    return t->kind == TERM_SYMBOL ? t->folded : term_map(t->plain, in_lower_case, context);
}

/* Features with the same first word answer the same question. */
static term *topic_of(term *feature)
{
    return in_lower_case(NULL, feature->count ? feature->items[0] : feature);
}

static bool is_topic(const engine *e, term *t)
{
    if (t->kind != TERM_SYMBOL)
        return false;
    FOR_ITEMS (spelling, spellings(e))
        if (text_starts_with(text_lower(spelling->text), text_format("(%s ", t->folded->text)))
            return true;
    return term_is_symbol(t, "use");
}

/* The actions of the first declaration that matches, or NULL. */
static term *actions_of(engine *e, term *feature)
{
    term *actions = NULL;
    e->subject = feature;
    FOR_ITEMS (spelling, spellings(e)) {
        const rule *declared = engine_find(e, "users' feature", spelling);
        declared = declared ? declared : engine_find(e, "feature", spelling);
        if (!actions && (actions = rule_apply(e, declared, feature, NULL)))
            actions = term_at(actions, declared->form->origin);
    }
    e->subject = NULL;
    return actions;
}

_Noreturn static void unknown_feature(const engine *e, term *feature)
{
    const char *topic = print_term(topic_of(feature));
    text_speller whole = {.wanted = print_term(feature)};
    text_speller first_word = {.wanted = topic};
    text_buffer all = {0};
    text_buffer on_topic = {0};
    FOR_ITEMS (spelling, spellings(e)) {
        const char *words = spelling->text + (*spelling->text == '(');
        const char *own_topic = text_copy(words, strcspn(words, " )"));
        text_offer(&whole, spelling->text);
        text_offer(&first_word, own_topic);
        text_add_format(&all, " %s", spelling->text);
        if (text_equal(text_lower(own_topic), topic) ||
            strstr(text_lower(words), text_format(" %s)", topic)))
            text_add_format(&on_topic, " %s", spelling->text);
    }
    const char *advice = on_topic.length ? text_format("; write one of:%s", text_of(&on_topic))
                         : whole.best    ? text_hint(&whole)
                         : first_word.best
                             ? text_hint(&first_word)
                             : text_format("; these are:%s (Use PACK)", text_of(&all));
    diag_fail(feature->origin, "the feature %s is not known%s", print_term(feature), advice);
}

typedef struct {
    engine *engine;
    term_vector features;
    term *feature; /* the one in hand */
} platform;

static bool has_topic(const platform *p, term *feature)
{
    FOR_ITEMS (earlier, terms_list(&p->features))
        if (topic_of(earlier) == topic_of(feature))
            return true;
    return false;
}

/* Features on one topic contradict, unless the packs say (several TOPIC). They name other pairs
   with (contradicts FEATURE FEATURE). */
static bool contradict(engine *e, term *a, term *b)
{
    return (topic_of(a) == topic_of(b) && !backchain_holds(e, QUESTION("several", topic_of(a)))) ||
           backchain_holds(e, QUESTION("contradicts", a, b)) ||
           backchain_holds(e, QUESTION("contradicts", b, a));
}

bool platform_admits(engine *e, const term *features, term *feature)
{
    FOR_ITEMS (other, features)
        if (contradict(e, in_lower_case(NULL, other), in_lower_case(NULL, feature)))
            return false;
    return true;
}

static void add_feature(platform *p, term *feature)
{
    engine *e = p->engine;
    term *actions = term_is_form(feature, "use") ? term_list(NULL, 0) : actions_of(e, feature);
    if (!actions)
        unknown_feature(e, feature);
    if (actions->count == 1 && term_is_form(actions->items[0], "instead")) {
        FOR_OPERANDS (other, actions->items[0])
            add_feature(p, term_at(other, feature->origin));
        return;
    }
    FOR_ITEMS (earlier, terms_list(&p->features)) {
        if (in_lower_case(NULL, earlier) == in_lower_case(NULL, feature))
            return;
        if (contradict(e, in_lower_case(NULL, earlier), in_lower_case(NULL, feature)))
            diag_fail(feature->origin, "%s contradicts %s", print_term(feature),
                      print_term(earlier));
    }
    terms_add(&p->features, feature);
    backchain_assert(e, QUESTION("platform", in_lower_case(NULL, feature)));
    FOR_ITEMS (action, actions) {
        if (!term_is_form(action, "use"))
            diag_fail(actions->origin,
                      "a feature gives a list of (use PACK...), or one (instead "
                      "FEATURE...), but this one gave %s",
                      print_term(actions));
        FOR_OPERANDS (name, action)
            pack_use(e, term_at(name, actions->origin));
    }
}

static void attempt_feature(void *context)
{
    platform *p = context;
    add_feature(p, p->feature);
}

/* The packs say (required FEATURE) of what a command needs, unless the platform settles that topic.
   It counts as written in the platform, so it may bring defaults. */
static term *with_required(engine *e, term *features)
{
    platform p = {.engine = e};
    FOR_ITEMS (feature, features)
        terms_add(&p.features, feature);
    term *question = QUESTION("required", term_variable("feature", VARIABLE_UNKNOWN, NULL));
    FOR_ITEMS (answer, backchain_all(e, question))
        if (!has_topic(&p, term_last(answer)))
            terms_add(&p.features, term_at(term_last(answer)->plain, features->origin));
    return terms_list(&p.features);
}

/* The packs say (default FEATURE) of what applies unless the platform settles that topic. */
static void add_defaults(platform *p)
{
    term *question = QUESTION("default", term_variable("feature", VARIABLE_UNKNOWN, NULL));
    FOR_ITEMS (answer, backchain_all(p->engine, question)) {
        term *feature = term_last(answer);
        if (term_is_form(feature, "use"))
            pack_use(p->engine, term_last(feature));
        else if (!has_topic(p, feature))
            add_feature(p, feature);
    }
}

/* One list is the platform's outer parentheses, unless it is a feature itself. (Mcore 4) is one;
   (Mcore (SIMD AVX2)) and (Mcore Freestanding) are two. */
static term *without_outer_parentheses(engine *e, term *forms)
{
    if (forms->count != 1 || forms->items[0]->kind != TERM_LIST)
        return forms;
    term *list = forms->items[0];
    if (!list->count || !is_topic(e, list->items[0]))
        return list;
    if (!actions_of(e, list->items[0]))
        return forms;
    return (list->count > 1 && actions_of(e, list->items[1])) || !actions_of(e, list) ? list
                                                                                      : forms;
}

/* The words after "flags :" in Linux's description of the first processor. */
static term *processor_flags(void)
{
    enum { LONGEST_LINE = 8192 };
    FILE *description = fopen("/proc/cpuinfo", "r");
    char line[LONGEST_LINE];
    term_vector flags = {0};
    while (description && !flags.count && fgets(line, sizeof line, description)) {
        const char *at = text_starts_with(line, "flags") ? line + strcspn(line, ":") : "";
        for (size_t length; *(at += strspn(at, ": \n")); at += length) {
            length = strcspn(at, ": \n");
            terms_add(&flags, term_symbol(text_copy(at, length)));
        }
    }
    if (description)
        fclose(description);
    return terms_list(&flags);
}

static void describe_machine(engine *e)
{
    struct utsname system;
    if (uname(&system) >= 0)
        backchain_assert(e, QUESTION("machine", term_symbol(text_lower(system.machine))));
    backchain_assert(e, QUESTION("processor", processor_flags()));
}

term *platform_attempt(engine *e, const source_file *file)
{
    describe_machine(e);
    term *features = without_outer_parentheses(e, read_all(file));
    if (!features->count)
        diag_fail(features->origin, "this platform has no features; portable C is ((PL C))");
    FOR_ITEMS (feature, features)
        if (term_is_form(feature, "input") || term_is_form(feature, "output") ||
            term_is_form(feature, "kernel") || term_is_form(feature, "dsdeclare"))
            diag_fail(feature->origin,
                      "this is a spec, not a platform; the spec comes first: dslgen "
                      "SPEC PLATFORM");
    FOR_ITEMS (feature, features)
        for (int at = 1; term_is_form(feature, "use") && at < feature->count; at++)
            pack_use(e, feature->items[at]);
    platform p = {.engine = e};
    bool all_hold = true;
    FOR_ITEMS (feature, with_required(e, features)) {
        p.feature = feature;
        all_hold &= engine_attempt(e, attempt_feature, &p);
    }
    add_defaults(&p);
    if (all_hold)
        check_needs(e, file);
    return terms_list(&p.features);
}

term *platform_read(engine *e, const source_file *file)
{
    term *features = platform_attempt(e, file);
    diag_report(&e->errors);
    return features;
}

static term *condition_of(engine *e, term *feature)
{
    return backchain_which(e, QUESTION("architecture", in_lower_case(NULL, feature)));
}

term *platform_parts(engine *e, const term *features)
{
    term_vector conditions = {0};
    FOR_ITEMS (feature, features)
        if (condition_of(e, feature))
            terms_add_new(&conditions, condition_of(e, feature)->plain);
    if (conditions.count < 2)
        return term_list(NULL, 0);
    terms_add(&conditions, term_string(""));
    term_vector parts = {0};
    FOR_ITEMS (condition, terms_list(&conditions)) {
        term_vector own = {0};
        terms_add(&own, LIST(term_symbol("PL"), term_symbol("C")));
        FOR_ITEMS (feature, features)
            if (!condition_of(e, feature) || term_equal(condition_of(e, feature), condition))
                terms_add(&own, feature);
        terms_add(&parts, LIST(condition, terms_list(&own)));
    }
    return terms_list(&parts);
}
