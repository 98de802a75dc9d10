#include "transform/vocabulary.h"

#include "transform/locate.h"
#include "transform/privacy.h"

#include <string.h>

static bool is_one_of(const term *form, const char *const *kinds)
{
    while (*kinds && !term_is_form(form, *kinds))
        kinds++;
    return *kinds != NULL;
}

#define IS_ONE_OF(form, ...) is_one_of(form, (const char *const[]){__VA_ARGS__, NULL})

static term *placed_like(term *symbol, const term *written)
{
    return written->plain == written ? symbol : term_at(symbol, written->origin);
}

static term *common_word(const term *symbol)
{
    return symbol->is_own ? term_symbol(symbol->folded->text) : symbol->folded;
}

/* Claims */

static void claim(engine *e, const char *kind, const char *text, const term *form)
{
    term *name = term_symbol(text)->folded;
    const char *const kinds[] = {kind, privacy_own_kind(e, kind, form)};
    for (int k = 0; k < 2 && !name->word; k++)
        if (!engine_find(e, kinds[k], name))
            engine_register(e, kinds[k], name, name);
}

term *vocabulary_documented(const term *form)
{
    const char *layout = form->items[1]->text + (*form->items[1]->text == '(');
    return term_symbol(text_copy(layout, strcspn(layout, " )")));
}

void vocabulary_claim(engine *e, const term *form)
{
    if (form->count < 2 || !privacy_is_in_pack(e, form))
        return;
    const term *name = form->items[1]->count ? form->items[1]->items[0] : form->items[1];
    if (term_is_form(form, "document") && form->items[1]->kind == TERM_STRING)
        claim(e, "own word", vocabulary_documented(form)->text, form);
    if (name->kind != TERM_SYMBOL)
        return;
    if (term_is_form(form, "skeleton"))
        claim(e, "own skeleton", name->text, form);
    if (IS_ONE_OF(form, "operator", "pointwise", "border", "type"))
        claim(e, "own word", name->text, form);
    if (term_is_form(form, "type")) {
        claim(e, "own word", text_format("%s:read", name->text), form);
        claim(e, "own word", text_format("%s:write", name->text), form);
    }
}

/* Packs */

static term *as_claimed(const engine *e, const char *kind, term *t, const term *place)
{
    if (t->kind != TERM_SYMBOL || !privacy_is_in_pack(e, place))
        return t;
    bool is_claimed = privacy_find(e, kind, term_at(common_word(t), place->origin)) != NULL;
    return is_claimed && !t->is_own ? placed_like(term_own(t->text), t) : t;
}

term *vocabulary_common(void *unused, term *t)
{
    return t->is_own ? placed_like(term_symbol(t->text), t)
                     : term_map(t, vocabulary_common, unused);
}

term *vocabulary_as_at(const engine *e, term *symbol, const term *place)
{
    return as_claimed(e, "own word", vocabulary_common(NULL, symbol), place);
}

static term *in_own_words(void *context, term *t);

static term *in_own_words_from(engine *e, term *list, int first)
{
    for (int at = first; at < list->count; at++)
        list = term_with(list, at, in_own_words(e, list->items[at]));
    return list;
}

/* Functions, patterns, formulas, tags and a skeleton's holes have names of other sorts. */
static term *in_own_words(void *context, term *t)
{
    engine *e = context;
    if (t->head == W_BRACES || t->head == W_SHARED_PATTERN || t->head == W_MATH ||
        t->head == W_TAGGED)
        return in_own_words_from(e, t, 2);
    if (t->head != W_SKELETON || t->count < 2)
        return t->count ? in_own_words_from(e, t, 0) : as_claimed(e, "own word", t, t);
    t = term_with(t, 1, as_claimed(e, "own skeleton", t->items[1], t->items[1]));
    for (int at = 2; at < t->count; at++)
        t = term_with(t, at, in_own_words_from(e, t->items[at], t->items[at]->head ? 2 : 1));
    return t;
}

term *vocabulary_in_pack(engine *e, term *form)
{
    if (form->count < 2)
        return form;
    if (IS_ONE_OF(form, "operator", "pointwise", "border", "type", "commutative"))
        return in_own_words_from(e, form, 1);
    if (IS_ONE_OF(form, "function", "generic", "component"))
        return in_own_words_from(e, term_with(form, 1, in_own_words_from(e, form->items[1], 1)), 2);
    if (IS_ONE_OF(form, "rule", "deferred"))
        return in_own_words_from(e, form, 4);
    if (IS_ONE_OF(form, "pattern", "instruction"))
        return in_own_words_from(e, form, term_is_form(form, "pattern") ? 2 : 3);
    if (term_is_form(form, "skeleton"))
        return term_with(form, 1, as_claimed(e, "own skeleton", form->items[1], form));
    return form;
}

/* Specs */

/* What a rule wrote has no place of its own. */
static bool is_own_in_spec(const engine *e, const term *name)
{
    return e->homes.count && name->kind == TERM_SYMBOL && name->origin &&
           engine_find(e, "own word", name->folded) && !privacy_is_in_pack(e, name) &&
           !locate_is_shipped(e, name->origin->file) &&
           !locate_replaces_shipped(e, name->origin->file);
}

term *vocabulary_in_spec(const engine *e, term *call)
{
    if (!call->count || !is_own_in_spec(e, call->items[0]))
        return call;
    return term_with(call, 0, placed_like(term_own(call->items[0]->text), call->items[0]));
}

void *vocabulary_find(const engine *e, const char *kind, const term *name)
{
    void *found = engine_find(e, kind, name);
    if (found || name->kind != TERM_SYMBOL || name->word || !(e->homes.count || name->is_own))
        return found;
    return engine_find(e, kind, name->is_own ? term_symbol(name->text) : term_own(name->text));
}

void *vocabulary_find_written(const engine *e, const char *kind, const term *name)
{
    return vocabulary_find(e, kind,
                           is_own_in_spec(e, name) ? term_own(name->folded->text) : name->folded);
}
