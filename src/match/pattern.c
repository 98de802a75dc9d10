#include "match/pattern.h"

#include "match/compiled.h"
#include "match/miss.h"
#include "sexpr/printer.h"

enum { DEEPEST_SHARED_PATTERN = 32 };

/* Compiling */

static pattern *compile(match_scope *scope, term *syntax, int depth);

static pattern *with_parts(pattern_kind kind, match_scope *scope, const term *parts, int depth)
{
    pattern *p = NEW(pattern);
    p->kind = kind;
    FOR_ITEMS (syntax, parts) {
        term *segment = kind == PATTERN_LIST ? match_segment_name(syntax) : NULL;
        pattern *part = segment ? with_parts(PATTERN_SEGMENT, scope, LIST(segment), depth)
                                : compile(scope, syntax, depth);
        PUSH(p->parts, part);
    }
    return p;
}

static pattern *compile_atom(match_scope *scope, term *syntax)
{
    pattern *p = NEW(pattern);
    if (match_segment_name(syntax))
        diag_fail(syntax->origin, "the segment %s must be an item of a list", syntax->text);
    if (match_is_variable(syntax)) {
        p->kind = PATTERN_VARIABLE;
        p->slot = scope_find(scope, syntax);
        if (p->slot < 0)
            p->slot = scope_add(scope, syntax);
    } else if (!term_is_symbol(syntax, "_")) {
        p->kind = PATTERN_CONSTANT;
        p->constant = syntax->kind == TERM_SYMBOL ? syntax->folded : syntax->plain;
    }
    return p;
}

static void need(bool well_formed, const term *syntax, const char *layout)
{
    if (!well_formed)
        diag_fail(syntax->origin, "expected %s", layout);
}

static pattern *compile_shared(match_scope *scope, const term *syntax, int depth)
{
    term *name = syntax->items[1];
    term *shared = name->kind == TERM_SYMBOL
                       ? scope->library->find_pattern(scope->library->context, name)
                       : NULL;
    if (!shared)
        diag_fail(name->origin, "there is no shared pattern called %s", print_term(name));
    if (depth > DEEPEST_SHARED_PATTERN)
        diag_fail(name->origin, "the shared pattern %s holds itself", name->text);
    return compile(scope, shared, depth + 1);
}

static pattern *compile_computed(match_scope *scope, term *syntax, int depth)
{
    bool is_guard = term_is_form(syntax, "?when");
    need(syntax->count == (is_guard ? 2 : 3), syntax, "(?when TEST) or (?with PATTERN VALUE)");
    const template *computed =
        (is_guard ? template_compile_test : template_compile)(scope, term_last(syntax));
    pattern *p = is_guard ? with_parts(PATTERN_WHEN, scope, term_list(NULL, 0), depth)
                          : with_parts(PATTERN_WITH, scope, LIST(syntax->items[1]), depth);
    p->computed = computed;
    return p;
}

static pattern *compile_form(match_scope *scope, term *syntax, int depth)
{
    if (syntax->kind != TERM_LIST)
        return compile_atom(scope, syntax);
    if (syntax->head == W_SHARED_PATTERN)
        return compile_shared(scope, syntax, depth);
    if (syntax->head == W_BRACES)
        diag_fail(syntax->origin, "a pattern computes only inside (?when ...) or (?with ...)");
    if (!syntax->count || !match_is_variable(syntax->items[0]))
        return with_parts(PATTERN_LIST, scope, syntax, depth);
    if (term_is_form(syntax, "?and") || term_is_form(syntax, "?as"))
        return with_parts(PATTERN_AND, scope, term_rest(syntax, 1), depth);
    if (term_is_form(syntax, "?or"))
        return with_parts(PATTERN_OR, scope, term_rest(syntax, 1), depth);
    if (term_is_form(syntax, "?when") || term_is_form(syntax, "?with"))
        return compile_computed(scope, syntax, depth);
    if (term_is_form(syntax, "?ordered")) {
        pattern *p = with_parts(PATTERN_LIST, scope, term_rest(syntax, 1), depth);
        p->is_ordered = true;
        return p;
    }
    if (term_is_form(syntax, "?not")) {
        need(syntax->count == 2, syntax, "(?not PATTERN)");
        int first = scope->names.count;
        pattern *p = with_parts(PATTERN_NOT, scope, term_rest(syntax, 1), depth);
        scope_close(scope, first);
        return p;
    }
    if (term_is_form(syntax, "?regex")) {
        need(syntax->count >= 2 && syntax->items[1]->kind == TERM_STRING, syntax,
             "(?regex \"EXPRESSION\" GROUP...)");
        pattern *p = with_parts(PATTERN_REGEX, scope, LIST(term_rest(syntax, 2)), depth);
        p->regex = regex_compile(syntax->items[1]);
        return p;
    }
    return with_parts(PATTERN_LIST, scope, syntax, depth);
}

static pattern *compile(match_scope *scope, term *syntax, int depth)
{
    int first = scope->part_count++;
    pattern *p = compile_form(scope, syntax, depth);
    p->syntax = p->syntax ? p->syntax : syntax;
    p->first = first;
    p->last = scope->part_count - 1;
    return p;
}

pattern *pattern_compile(match_scope *scope, term *syntax)
{
    return compile(scope, syntax, 0);
}

term *pattern_head(const pattern *p)
{
    if (p->kind == PATTERN_LIST && p->parts.count)
        return p->parts.items[0]->constant;
    for (int i = 0; p->kind == PATTERN_AND && i < p->parts.count; i++)
        if (pattern_head(p->parts.items[i]))
            return pattern_head(p->parts.items[i]);
    return NULL;
}

/* Matching. A match succeeds only if all that is left to do after it succeeds too, so a later
   failure comes back to try the next alternative. */

typedef struct goal {
    const pattern *whole; /* a list or a conjunction */
    int part;             /* the next of its parts */
    term *subject;
    int item; /* the next item of a list's subject */
    const struct goal *then;
} goal;

static bool match(const pattern *p, term *subject, match_frame *frame, const goal *then);
static bool resume(const goal *g, match_frame *frame);
static bool is_constant(const term *constant, const term *subject);

/* A failure that is the pattern's own, and not that of one of its parts. Gives false. */
static bool missed(const pattern *p, int progress, term *subject, match_frame *frame)
{
    match_miss *miss = frame->miss;
    if (miss && (!miss->part || progress > miss->progress))
        *miss = (match_miss){p, progress, subject->plain ? subject : term_rest(subject, 0),
                             scope_copy_frame(frame)};
    return false;
}

/* Whether the next item has the wrong head. To see that before a segment's list is made keeps the
   search of a long list linear. */
static bool is_hopeless(const goal *g)
{
    budget_spend(5);
    const term *wanted =
        g->part < g->whole->parts.count ? pattern_head(g->whole->parts.items[g->part]) : NULL;
    if (!wanted || g->item == g->subject->count)
        return false;
    const term *item = g->subject->items[g->item];
    return !item->count || !is_constant(wanted, item->items[0]);
}

/* A segment tries its shortest length first. */
static bool match_segment(const goal *g, match_frame *frame)
{
    int singles = 0;
    bool is_last_segment = true;
    for (int i = g->part + 1; i < g->whole->parts.count; i++) {
        bool is_segment = g->whole->parts.items[i]->kind == PATTERN_SEGMENT;
        singles += !is_segment;
        is_last_segment &= !is_segment;
    }
    const pattern *binding = g->whole->parts.items[g->part]->parts.items[0];
    int longest = g->subject->count - g->item - singles;
    for (int length = is_last_segment ? longest : 0; length >= 0 && length <= longest; length++) {
        goal rest = {g->whole, g->part + 1, g->subject, g->item + length, g->then};
        if (!frame->miss && is_hopeless(&rest))
            continue;
        if (binding->kind == PATTERN_ANYTHING
                ? resume(&rest, frame)
                : match(binding, term_list(g->subject->items + g->item, length), frame, &rest))
            return true;
    }
    return longest < 0 && missed(g->whole, binding->first, g->subject, frame);
}

static bool resume(const goal *g, match_frame *frame)
{
    if (!g)
        return true;
    bool is_list = g->whole->kind == PATTERN_LIST;
    if (g->part == g->whole->parts.count && is_list && g->item < g->subject->count)
        return missed(g->whole, g->whole->last, g->subject, frame);
    if (g->part == g->whole->parts.count)
        return resume(g->then, frame);
    const pattern *part = g->whole->parts.items[g->part];
    if (part->kind == PATTERN_SEGMENT)
        return match_segment(g, frame);
    if (is_list && g->item == g->subject->count)
        return missed(g->whole, part->first, g->subject, frame);
    goal rest = {g->whole, g->part + 1, g->subject, g->item + 1, g->then};
    return match(part, is_list ? g->subject->items[g->item] : g->subject, frame, &rest);
}

static bool match_list(const pattern *p, term *subject, match_frame *frame, const goal *then)
{
    if (subject->kind != TERM_LIST)
        return missed(p, p->first, subject, frame);
    if (resume(&(goal){p, 0, subject, 0, then}, frame))
        return true;
    if (subject->count != 3 || p->is_ordered ||
        !table_get(&frame->library->commutative, subject->items[0]->plain))
        return false;
    /* The swapped list is only looked at, never bound, so it need not be a real term. */
    term *items[] = {subject->items[0], subject->items[2], subject->items[1]};
    term swapped = {.kind = TERM_LIST, .count = 3, .items = items};
    return resume(&(goal){p, 0, &swapped, 0, then}, frame);
}

static bool match_variable(const pattern *p, term *subject, match_frame *frame, const goal *then)
{
    int slot = p->slot;
    if (frame->slots[slot])
        return term_equal(frame->slots[slot], subject) ? resume(then, frame)
                                                       : missed(p, p->first, subject, frame);
    frame->slots[slot] = subject;
    if (resume(then, frame))
        return true;
    frame->slots[slot] = NULL;
    return false;
}

static bool match_not(const pattern *p, term *subject, match_frame *frame, const goal *then)
{
    match_frame trial = scope_copy_frame(frame);
    return match(p->parts.items[0], subject, &trial, NULL) ? missed(p, p->last, subject, frame)
                                                           : resume(then, frame);
}

/* A float in a pack has no type, and stands for that value in any. */
static bool is_constant(const term *constant, const term *subject)
{
    if (subject->kind == TERM_FLOAT && constant->kind == TERM_FLOAT && !constant->type)
        return subject->integer == constant->integer;
    return (subject->kind == TERM_SYMBOL ? subject->folded : subject->plain) == constant;
}

static bool match(const pattern *p, term *subject, match_frame *frame, const goal *then)
{
    budget_spend(10);
    switch (p->kind) {
    case PATTERN_CONSTANT:
        return is_constant(p->constant, subject) ? resume(then, frame)
                                                 : missed(p, p->first, subject, frame);
    case PATTERN_VARIABLE: return match_variable(p, subject, frame, then);
    case PATTERN_LIST: return match_list(p, subject, frame, then);
    case PATTERN_AND: return resume(&(goal){p, 0, subject, 0, then}, frame);
    case PATTERN_OR:
        for (int i = 0; i < p->parts.count; i++)
            if (match(p->parts.items[i], subject, frame, then))
                return true;
        return false;
    case PATTERN_NOT: return match_not(p, subject, frame, then);
    case PATTERN_WHEN:
        return match_is_true(template_fill(p->computed, frame))
                   ? resume(then, frame)
                   : missed(p, p->last, subject, frame);
    case PATTERN_WITH:
        return match(p->parts.items[0], template_fill(p->computed, frame), frame, then);
    case PATTERN_REGEX: {
        term *groups = subject->kind == TERM_SYMBOL ? regex_match(p->regex, subject->text) : NULL;
        const pattern *wanted = p->parts.items[0];
        if (!groups)
            return missed(p, p->first, subject, frame);
        return wanted->parts.count ? match(wanted, groups, frame, then) : resume(then, frame);
    }
    default: return resume(then, frame);
    }
}

bool pattern_match(const pattern *p, term *subject, match_frame *frame)
{
    return match(p, subject, frame, NULL);
}
