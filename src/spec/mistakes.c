#include "spec/mistakes.h"

#include "infer/backchain.h"
#include "sexpr/printer.h"
#include "spec/operator.h"
#include "spec/records.h"
#include "transform/pack.h"
#include "transform/vocabulary.h"

#include <string.h>

static const char *const statements[] = {"input",     "output",     "=",      "facts", "border",
                                         "precision", "define",     "kernel", "use",   "include",
                                         "iterate",   "recurrence", "record"};

term *mistakes_broken(void)
{
    term *broken = term_variable("broken", VARIABLE_VALUE, NULL);
    broken->notes->is_broken = true;
    return broken;
}

bool mistakes_is_broken(const term *value)
{
    return value->kind == TERM_VARIABLE && value->notes->is_broken;
}

static void excuse_symbols(spec_scope *scope, term *t)
{
    if (t->kind == TERM_SYMBOL && !term_is_keyword(t) && !scope_lookup(scope, t))
        scope_bind(scope, t, mistakes_broken())->is_excused = true;
    FOR_ITEMS (item, t)
        excuse_symbols(scope, item);
}

void mistakes_excuse_names(spec_scope *scope, term *statement)
{
    spec_name *target = statement->count > 1 ? scope_lookup(scope, statement->items[1]) : NULL;
    if (target && target->output && !target->value && !term_is_form(statement, "output"))
        target->value = mistakes_broken();
    excuse_symbols(scope, statement);
}

/* Expressions */

/* An operator as other languages write it between its operands. */
static bool is_infix(const term *t)
{
    return t->kind == TERM_SYMBOL &&
           (!t->text[strspn(t->text, "+-*/<>=!&|^%")] || term_is_symbol(t, "⊕"));
}

_Noreturn static void refuse_infix(const term *left, const term *between, const term *right)
{
    diag_fail(between->origin, "an operator comes first in its list: (%s %s %s)", between->text,
              print_term(left), print_term(right));
}

void mistakes_unknown_name(const spec_scope *scope, const term *name)
{
    engine *e = scope->engine;
    if (vocabulary_find(e, "operator", name->folded))
        diag_fail(name->origin, "%s is an operator, so it comes first in a list: (%s ...)",
                  name->text, name->text);
    if (records_find(scope, name))
        diag_fail(name->origin, "%s is a type; a value of it is made with (%s ...)", name->text,
                  name->text);
    if (engine_find(e, "undefined name", name))
        diag_fail_again();
    engine_register(e, "undefined name", name->plain, name->plain);
    text_speller speller = {.wanted = name->text};
    for (const spec_name *known = scope->names; known; known = known->earlier)
        if (!known->is_excused)
            text_offer(&speller, known->name->text);
    const char *text = name->text;
    size_t left = strcspn(text, "+*/<>");
    if (!text[left] && strchr(text, '-')) {
        left = strcspn(text, "-");
        left =
            !left || scope_lookup(scope, term_symbol(text_copy(text, left))) ? left : strlen(text);
    }
    if (text[left] && text[left + 1])
        diag_fail(name->origin,
                  "%s is not defined; an operator comes first in a list: (%c %.*s%s%s)", text,
                  text[left], (int)left, text, left ? " " : "", text + left + 1);
    diag_fail(name->origin, "%s is not defined before this point%s", text,
              speller.best ? text_hint(&speller) : "; declare it with input, or name it with =");
}

void mistakes_misplaced_statement(const term *head)
{
    diag_fail(
        head->origin,
        "%s is a statement, so it cannot stand inside an expression; is a ) missing before it?",
        head->text);
}

static void refuse_statement(const term *head)
{
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++)
        if (term_is_symbol(head, statements[i]))
            mistakes_misplaced_statement(head);
}

void mistakes_refuse_unused_pack(engine *e, const term *name)
{
    term *pack =
        name->kind == TERM_SYMBOL ? backchain_which(e, QUESTION("comes-with", name->folded)) : NULL;
    if (pack && !pack_is_loaded(e, term_at(pack, name->origin)))
        diag_fail(name->origin, "%s needs (use %s) before it", name->text, print_term(pack));
}

void mistakes_unknown_operator(const spec_scope *scope, const term *call)
{
    const term *head = call->count ? call->items[0] : call;
    const spec_name *value = scope_lookup(scope, head);
    if (value && value->is_excused)
        diag_fail_again();
    bool starts_with_value = head->kind != TERM_SYMBOL || value;
    if (call->count > 2 && (is_infix(call->items[1]) ||
                            (starts_with_value && operator_of(scope->engine, term_rest(call, 1)))))
        refuse_infix(head, call->items[1], call->items[2]);
    if (starts_with_value && call->count == 1)
        diag_fail(call->origin, "parentheses make a call, and %s is no operator; leave them out",
                  print_term(head));
    if (head->kind != TERM_SYMBOL)
        diag_fail(head->origin, "expected an operator; an array is written with [ and ]");
    if (value)
        diag_fail(head->origin, "%s is a value, not an operator; an element of it is (at %s ...)",
                  head->text, head->text);
    refuse_statement(head);
    mistakes_refuse_unused_pack(scope->engine, head);
    text_speller speller = {.wanted = head->text};
    for (const spec_name *known = scope->names; known; known = known->earlier)
        if (known->parameters)
            text_offer(&speller, known->name->text);
    FOR_ITEMS (list, LIST(engine_names(scope->engine, "operator"),
                          engine_names(scope->engine, "documented form")))
        FOR_ITEMS (name, list)
            if (name->text[0] != '%')
                text_offer(&speller, name->text);
    diag_fail(head->origin, "there is no operator called %s%s", head->text,
              speller.best ? text_hint(&speller) : "; dslgen help operators lists them");
}

/* Statements */

void mistakes_malformed_definition(const engine *e, const term *form)
{
    if (form->count > 4 && is_infix(form->items[3]))
        refuse_infix(form->items[2], form->items[3], form->items[4]);
    const term *first = form->count > 3 ? form->items[2] : NULL;
    if (first && operator_of(e, term_rest(form, 2)))
        diag_fail(first->origin, "a call has its operator inside the parentheses: (%s ...)",
                  first->text);
    if (first && first->kind == TERM_SYMBOL && form->items[3]->head == W_BRACKETS)
        diag_fail(first->origin, "an element is read with (at %s INDEX...)", first->text);
    diag_fail(first ? form->items[3]->origin : form->origin, "expected (= NAME VALUE)%s",
              first ? ", but this follows the value; is a bracket misplaced before it?" : "");
}

static bool is_other_comment(const term *t)
{
    static const char *const starts[] = {"//", "/*", "#", "--", "%"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (t->kind == TERM_SYMBOL && text_starts_with(t->text, starts[i]))
            return true;
    return false;
}

void mistakes_unknown_statement(engine *e, const term *form)
{
    if (term_is_form(form, "kernel"))
        diag_fail(form->origin, "a kernel cannot stand inside another; is a ) missing before it?");
    if (is_other_comment(form))
        diag_fail(form->origin, "a comment starts with ; and not with %s", form->text);
    if (term_is_form(form, "pl") || (form->count && term_is_form(form->items[0], "pl")))
        diag_fail(form->origin, "this is a platform, not a spec; write dslgen SPEC PLATFORM");
    if (form->count > 2 && term_is_symbol(form->items[1], "="))
        refuse_infix(form->items[0], form->items[1], form->items[2]);
    if (!form->count || form->items[0]->kind != TERM_SYMBOL)
        diag_fail(form->origin,
                  "expected a statement in parentheses, such as (input ...) or (= NAME VALUE)");
    mistakes_refuse_unused_pack(e, form->items[0]);
    text_speller speller = {.wanted = form->items[0]->text};
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++)
        text_offer(&speller, statements[i]);
    diag_fail(form->items[0]->origin, "there is no statement called %s%s", speller.wanted,
              speller.best ? text_hint(&speller) : "; a value is named with (= NAME VALUE)");
}
