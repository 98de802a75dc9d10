#include "match/template.h"

#include "match/compiled.h"
#include "sexpr/printer.h"

/* Compiling */

static template *compile(match_scope *scope, term *syntax);

static void compile_parts(template *t, match_scope *scope, int first)
{
    FOR_ITEMS_FROM (item, t->syntax, first) {
        if (item->word == W_ELLIPSIS && t->parts.count) {
            t->parts.items[t->parts.count - 1]->is_spliced = true;
            continue;
        }
        term *segment = match_segment_name(item);
        template *part = compile(scope, segment ? segment : item);
        part->is_spliced = segment != NULL;
        PUSH(t->parts, part);
    }
}

static void compile_bindings(template *t, match_scope *scope)
{
    term *syntax = t->syntax;
    if (syntax->count != 4 || !syntax->items[2]->count)
        diag_fail(syntax->origin, "expected {%s ((PATTERN VALUE)...) BODY}",
                  syntax->items[1]->text);
    t->slot = scope->names.count;
    FOR_ITEMS (binding, syntax->items[2]) {
        if (binding->count != 2)
            diag_fail(binding->origin, "expected (PATTERN VALUE)");
        template *value = compile(scope, binding->items[1]);
        PUSH(t->parts, value);
        pattern *bound = pattern_compile(scope, binding->items[0]);
        PUSH(t->patterns, bound);
    }
    t->end_slot = scope->names.count;
    template *body = compile(scope, syntax->items[3]);
    PUSH(t->parts, body);
    scope_close(scope, t->slot);
}

/* Whether only the truth of this part of `t` counts. */
static bool is_tested(const template *t, int part)
{
    bool is_last = part + 1 == t->parts.count;
    return t->kind == TEMPLATE_IF    ? part % 2 == 0 && !is_last
           : t->kind == TEMPLATE_AND ? !is_last
                                     : term_is_symbol(t->syntax->items[1], "not");
}

static void check_test(const template *t)
{
    if (t->kind == TEMPLATE_LIST)
        diag_fail(t->syntax->origin,
                  "%s is a term, which counts as true; a test is computed in braces",
                  print_term(t->syntax));
    for (int i = 0; i < t->parts.count && (t->kind == TEMPLATE_AND || t->kind == TEMPLATE_OR); i++)
        check_test(t->parts.items[i]);
}

static void compile_braces(template *t, match_scope *scope)
{
    term *name = t->syntax->count > 1 ? t->syntax->items[1] : t->syntax;
    if (name->kind != TERM_SYMBOL || match_is_variable(name))
        diag_fail(name->origin, "expected the name of a helper or function");
    if (term_is_symbol(name, "quote") && t->syntax->count == 3) {
        t->kind = TEMPLATE_QUOTE;
        return;
    }
    if (term_is_symbol(name, "let") || term_is_symbol(name, "each")) {
        t->kind = term_is_symbol(name, "let") ? TEMPLATE_LET : TEMPLATE_EACH;
        compile_bindings(t, scope);
        return;
    }
    t->kind = term_is_symbol(name, "if")    ? TEMPLATE_IF
              : term_is_symbol(name, "and") ? TEMPLATE_AND
              : term_is_symbol(name, "or")  ? TEMPLATE_OR
                                            : TEMPLATE_CALL;
    compile_parts(t, scope, 2);
    if (t->kind == TEMPLATE_IF && (t->parts.count < 3 || t->parts.count % 2 == 0))
        diag_fail(t->syntax->origin, "expected {if TEST THEN... ELSE}");
    for (int i = 0; i < t->parts.count && t->kind != TEMPLATE_CALL; i++)
        if (t->parts.items[i]->is_spliced)
            diag_fail(t->syntax->origin, "{%s ...} cannot splice a list; {all? LIST} tests one",
                      name->text);
    for (int i = 0; i < t->parts.count; i++)
        if (is_tested(t, i))
            check_test(t->parts.items[i]);
    if (t->kind == TEMPLATE_CALL)
        terms_add(&scope->library->calls, t->syntax);
}

static template *compile(match_scope *scope, term *syntax)
{
    template *t = NEW(template);
    *t = (template){.syntax = syntax};
    if (syntax->head == W_BRACES) {
        compile_braces(t, scope);
    } else if (syntax->kind == TERM_LIST) {
        t->kind = TEMPLATE_LIST;
        compile_parts(t, scope, 0);
    } else if (match_is_variable(syntax)) {
        t->kind = TEMPLATE_SLOT;
        t->slot = scope_find(scope, syntax);
        if (t->slot < 0)
            diag_fail(syntax->origin, "nothing binds %s here", syntax->text);
    } else if (syntax->kind == TERM_SYMBOL && syntax->text[0] == '#' && syntax->text[1]) {
        t->kind = TEMPLATE_FRESH;
        t->slot = scope_find(scope, syntax);
        if (t->slot < 0)
            t->slot = scope_add(scope, syntax);
    }
    return t;
}

const template *template_compile(match_scope *scope, term *syntax)
{
    return compile(scope, syntax);
}

const template *template_compile_test(match_scope *scope, term *syntax)
{
    const template *t = compile(scope, syntax);
    check_test(t);
    return t;
}

/* Filling */

/* What fails to match inside a template is no miss of the pattern that holds the template. */
static bool bind(const pattern *p, term *value, const match_frame *frame)
{
    return pattern_match(p, value,
                         &(match_frame){frame->library, frame->slots, frame->count, NULL});
}

static term *fill_list(const template *t, match_frame *frame)
{
    term *list = template_fill(t, frame);
    if (list->kind != TERM_LIST)
        diag_fail(t->syntax->origin, "this should give a list, but gave %s", print_term(list));
    return list;
}

static term *fill_parts(const template *t, match_frame *frame)
{
    term_vector items = {0};
    for (int i = 0; i < t->parts.count; i++) {
        const template *part = t->parts.items[i];
        if (part->is_spliced)
            terms_add_all(&items, fill_list(part, frame), 0);
        else
            terms_add(&items, template_fill(part, frame));
    }
    return terms_list(&items);
}

static term *fill_if(const template *t, match_frame *frame)
{
    int at = 0;
    while (at + 1 < t->parts.count && !match_is_true(template_fill(t->parts.items[at], frame)))
        at += 2;
    return template_fill(t->parts.items[at + 1 < t->parts.count ? at + 1 : at], frame);
}

/* The first value whose truth is `decisive`, else the last. */
static term *fill_until(const template *t, match_frame *frame, bool decisive)
{
    term *value = match_truth(!decisive);
    for (int i = 0; i < t->parts.count && match_is_true(value) != decisive; i++)
        value = template_fill(t->parts.items[i], frame);
    return value;
}

static void unbind(const template *t, match_frame *frame)
{
    for (int slot = t->slot; slot < t->end_slot; slot++)
        frame->slots[slot] = NULL;
}

static term *fill_let(const template *t, match_frame *frame)
{
    unbind(t, frame);
    for (int i = 0; i < t->patterns.count; i++) {
        term *value = template_fill(t->parts.items[i], frame);
        if (!bind(t->patterns.items[i], value, frame))
            diag_fail(t->syntax->items[2]->items[i]->origin, "%s does not match this pattern",
                      print_term(value));
    }
    return template_fill(t->parts.items[t->patterns.count], frame);
}

/* Walks the lists in step, as far as the shortest goes. Items that do not match are left out. */
static term *fill_each(const template *t, match_frame *frame)
{
    term **lists = NEW_ARRAY(term *, t->patterns.count);
    int shortest = 0;
    for (int i = 0; i < t->patterns.count; i++) {
        lists[i] = fill_list(t->parts.items[i], frame);
        if (i == 0 || lists[i]->count < shortest)
            shortest = lists[i]->count;
    }
    term_vector results = {0};
    for (int item = 0; item < shortest; item++) {
        unbind(t, frame);
        bool matched = true;
        for (int i = 0; i < t->patterns.count && matched; i++)
            matched = bind(t->patterns.items[i], lists[i]->items[item], frame);
        if (matched)
            terms_add(&results, template_fill(t->parts.items[t->patterns.count], frame));
    }
    return terms_list(&results);
}

term *template_fill(const template *t, match_frame *frame)
{
    switch (t->kind) {
    case TEMPLATE_SLOT:
        if (!frame->slots[t->slot])
            diag_fail(t->syntax->origin, "%s has no value here", t->syntax->text);
        return frame->slots[t->slot];
    case TEMPLATE_FRESH:
        if (!frame->slots[t->slot])
            frame->slots[t->slot] =
                term_variable(t->syntax->text + 1, VARIABLE_INDEX, term_word(W_I64));
        return frame->slots[t->slot];
    case TEMPLATE_LIST: return fill_parts(t, frame);
    case TEMPLATE_QUOTE: return term_last(t->syntax);
    case TEMPLATE_CALL:
        return frame->library->call(frame->library->context, t->syntax->items[1],
                                    fill_parts(t, frame));
    case TEMPLATE_IF: return fill_if(t, frame);
    case TEMPLATE_AND: return fill_until(t, frame, false);
    case TEMPLATE_OR: return fill_until(t, frame, true);
    case TEMPLATE_LET: return fill_let(t, frame);
    case TEMPLATE_EACH: return fill_each(t, frame);
    default: return t->syntax->plain;
    }
}
