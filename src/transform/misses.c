#include "transform/misses.h"

#include "sexpr/printer.h"
#include "transform/phase.h"

enum { MOST_SHOWN = 5 };

/* The first miss at one part of the rule and one place in the spec, and how many there were. */
typedef struct {
    const char *phase;
    term *subject;
    const source_position *origin;
    miss_reason reason;
    double closeness; /* how much of the pattern had matched */
    int64_t count;
} entry;

struct miss_log {
    term *name;
    const rule *rule; /* the first of that name */
    bool is_disabled;
    int64_t misses, firings;
    VECTOR(entry) entries; /* the closest first */
};

miss_log *misses_new(const char *name)
{
    miss_log *log = NEW(miss_log);
    log->name = term_symbol(name);
    return log;
}

bool misses_are_about(const miss_log *log, const rule *r)
{
    return term_equal(r->name, log->name);
}

void misses_find_rule(miss_log *log, const engine *e)
{
    text_speller speller = {.wanted = log->name->text};
    for (int i = 0; i < e->rules.count && !log->rule; i++) {
        text_offer(&speller, e->rules.items[i]->name->text);
        log->rule = misses_are_about(log, e->rules.items[i]) ? e->rules.items[i] : NULL;
    }
    if (!log->rule)
        diag_fail(NULL, "--why-not: the packs that are loaded have no rule called %s%s",
                  speller.wanted, text_hint(&speller));
    log->is_disabled = terms_have(&e->disabled_rules, log->name);
}

void misses_add(miss_log *log, const engine *e, const rule *r, term *subject, int progress,
                miss_reason reason)
{
    const term *head = pattern_head(r->left);
    if (r->flavour <= RULE_DEFERRED && head && !term_is_form(subject, head->text))
        return;
    log->misses++;
    reason.where = reason.where ? reason.where : r->name->origin;
    const source_position *origin = engine_origin(e, subject);
    for (int i = 0; i < log->entries.count; i++) {
        entry *same = &log->entries.items[i];
        if (same->origin == origin && same->reason.where == reason.where) {
            same->count++;
            return;
        }
    }
    entry added = {e->current_phase ? e->current_phase->name->text : "load",
                   rule_subject_as_call(r, subject),
                   origin,
                   reason,
                   (double)progress / r->scope.part_count,
                   1};
    PUSH(log->entries, added);
    int at = log->entries.count - 1;
    for (; at > 0 && log->entries.items[at - 1].closeness < added.closeness; at--)
        log->entries.items[at] = log->entries.items[at - 1];
    log->entries.items[at] = added;
}

void misses_add_firing(miss_log *log)
{
    log->firings++;
}

static const char *times(int64_t count)
{
    return count == 1 ? "once" : text_format("%lld times", (long long)count);
}

static const char *why_never_tried(const rule *r)
{
    if (r->flavour > RULE_DEFERRED)
        return "nothing called it";
    const term *head = pattern_head(r->left);
    const char *term_text = head ? text_format("(%s ...)", head->text) : "term";
    if (!r->phases.count)
        return text_format("no %s needed an instruction", term_text);
    return text_format(
        "no %s reached %s", term_text,
        print_term(r->phases.count == 1 ? r->phases.items[0] : terms_list(&r->phases)));
}

const char *misses_report(const miss_log *log)
{
    if (!log->rule)
        return "";
    const char *title = rule_title(log->rule);
    if (log->is_disabled)
        return text_format("why-not: %s is turned off by --disable\n", title);
    if (!log->misses && !log->firings)
        return text_format("why-not: %s was never tried: %s\n", title, why_never_tried(log->rule));
    text_buffer out = {0};
    text_add_format(
        &out, "why-not: %s %s%s, and %s%s\n", title, log->firings ? "fired " : "never fired",
        log->firings ? times(log->firings) : "", log->misses ? "missed " : "never missed",
        log->misses ? times(log->misses) : "");
    for (int i = 0; i < log->entries.count && i < MOST_SHOWN; i++) {
        const entry *m = &log->entries.items[i];
        text_add_format(&out, "\n%s%sin %s, on %s%s\n%s",
                        m->origin ? source_describe(m->origin) : "", m->origin ? ": " : "",
                        m->phase, print_term(m->subject),
                        m->count > 1 ? text_format(" and %lld more", (long long)m->count - 1) : "",
                        diag_note(m->reason.where, "%s", m->reason.text));
    }
    if (log->entries.count > MOST_SHOWN)
        text_add_format(&out, "\nThose are the closest of %d.\n", log->entries.count);
    return text_of(&out);
}
