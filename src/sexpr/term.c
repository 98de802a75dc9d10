#include "sexpr/term.h"

#include <math.h>
#include <string.h>

static const char *const spellings[WORD_COUNT] = {
#define WORD(name, spelling) [W_##name] = (spelling),
#include "sexpr/words.def"
#undef WORD
};

/* The one table of plain terms. It is global because equality of pointers must hold everywhere. */
static struct {
    term **slots;
    uint32_t *hashes; /* of the slots, so that a search looks at no other term */
    uint32_t capacity, used, next_id;
    term *words[WORD_COUNT];
    replacement_log *replacements; /* or NULL */
} heap;

void term_forget_all(void)
{
    memset(&heap, 0, sizeof heap);
}

static uint32_t mix(uint32_t hash, uint64_t value)
{
    return (uint32_t)(((hash ^ value ^ (value >> 32)) * 0x9E3779B97F4A7C15U) >> 32);
}

static bool same_content(const term *a, const term *b)
{
    if (a->hash != b->hash || a->kind != b->kind || a->count != b->count)
        return false;
    switch (a->kind) {
    case TERM_SYMBOL:
    case TERM_STRING: return text_equal(a->text, b->text);
    case TERM_INTEGER: return a->integer == b->integer;
    case TERM_FLOAT: /* by bits, so that -0.0 and NaN are themselves */
        return a->integer == b->integer && a->type == b->type && a->is_literal == b->is_literal;
    case TERM_LIST:
        for (int i = 0; i < a->count; i++)
            if (a->items[i] != b->items[i])
                return false;
        return true;
    default: return false;
    }
}

static term **find_slot(const term *wanted)
{
    uint32_t at = wanted->hash & (heap.capacity - 1);
    while (heap.slots[at] &&
           (heap.hashes[at] != wanted->hash || !same_content(heap.slots[at], wanted)))
        at = (at + 1) & (heap.capacity - 1);
    heap.hashes[at] = wanted->hash;
    return &heap.slots[at];
}

static void grow_heap(void)
{
    term **old = heap.slots;
    const uint32_t *old_hashes = heap.hashes;
    uint32_t old_capacity = heap.capacity;
    heap.capacity = old_capacity ? 4 * old_capacity : 1 << 17;
    heap.slots = NEW_ARRAY(term *, heap.capacity);
    heap.hashes = memory_allocate_bytes(heap.capacity * sizeof *heap.hashes);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (!old[i])
            continue;
        uint32_t at = old_hashes[i] & (heap.capacity - 1);
        while (heap.slots[at])
            at = (at + 1) & (heap.capacity - 1);
        heap.slots[at] = old[i];
        heap.hashes[at] = old_hashes[i];
    }
}

static term *copy_of(const term *model)
{
    term *made = NEW(term);
    *made = *model;
    made->id = ++heap.next_id;
    return made;
}

static term **copy_items(term *const *items, int count)
{
    term **copy = NEW_ARRAY(term *, count);
    for (int i = 0; i < count; i++)
        copy[i] = items[i];
    return copy;
}

static term *intern(const term *wanted)
{
    budget_spend(20);
    if (2 * heap.used >= heap.capacity)
        grow_heap();
    term **slot = find_slot(wanted);
    if (*slot)
        return *slot;
    budget_owe(4 * (int64_t)(sizeof *wanted + (size_t)wanted->count * sizeof(term *)));
    term *made = copy_of(wanted);
    made->plain = made;
    if (made->kind == TERM_LIST)
        made->items = copy_items(wanted->items, wanted->count);
    else if (made->kind == TERM_SYMBOL || made->kind == TERM_STRING)
        made->text = text_copy(wanted->text, strlen(wanted->text));
    heap.used++;
    return *slot = made;
}

static term *intern_text(term_kind kind, const char *text)
{
    uint32_t hash = kind;
    for (const char *at = text; *at; at++)
        hash = mix(hash, (unsigned char)*at);
    return intern(&(term){.kind = kind, .hash = hash, .text = text});
}

static void intern_words(void)
{
    for (word which = W_NONE + 1; which < WORD_COUNT; which++) {
        term *symbol = intern_text(TERM_SYMBOL, spellings[which]);
        symbol->word = which;
        symbol->folded = symbol;
        heap.words[which] = symbol;
    }
}

term *term_word(word which)
{
    if (!heap.words[W_BRACKETS])
        intern_words();
    return heap.words[which];
}

term *term_symbol(const char *text)
{
    if (!heap.words[W_BRACKETS])
        intern_words();
    term *symbol = intern_text(TERM_SYMBOL, text);
    if (!symbol->folded) {
        const char *lower = text_lower(text);
        symbol->folded = text_equal(lower, text) ? symbol : term_symbol(lower);
    }
    return symbol;
}

term *term_own(const char *text)
{
    const term *common = term_symbol(text);
    term *own =
        intern(&(term){.kind = TERM_SYMBOL, .hash = ~common->hash, .text = text, .is_own = true});
    if (!own->folded)
        own->folded = common->folded == common ? own : term_own(common->folded->text);
    return own;
}

term *term_string(const char *text)
{
    return intern_text(TERM_STRING, text);
}

term *term_integer(int64_t value)
{
    return intern(&(term){.kind = TERM_INTEGER, .hash = mix(1, (uint64_t)value), .integer = value});
}

static term *intern_float(double value, word type, bool is_literal)
{
    term wanted = {.kind = TERM_FLOAT, .is_literal = is_literal, .type = term_word(type)};
    wanted.real = isnan(value) ? NAN : value;
    wanted.hash = mix(type, (uint64_t)wanted.integer);
    return intern(&wanted);
}

term *term_float(double value, word type)
{
    return intern_float(type == W_F32 ? (double)(float)value : value, type, false);
}

term *term_literal(double value, word precision)
{
    return intern_float(value, precision, true);
}

term *term_variable(const char *name, variable_role role, term *type)
{
    term *made = copy_of(&(term){.kind = TERM_VARIABLE, .text = name, .type = type});
    made->hash = mix(2, made->id);
    made->plain = made;
    made->has_unknown = role == VARIABLE_UNKNOWN;
    made->notes = NEW(variable_notes);
    made->notes->role = role;
    return made;
}

term *term_list(term *const *items, int count)
{
    term wanted = {.kind = TERM_LIST, .count = count, .hash = 3, .items = (term **)items};
    const source_position *origin = NULL;
    bool is_plain = true;
    budget_spend(4 * (int64_t)count);
    for (int i = 0; i < count; i++) {
        wanted.hash = mix(wanted.hash, items[i]->hash);
        wanted.has_unknown |= items[i]->has_unknown;
        if (items[i]->depth >= wanted.depth) {
            wanted.depth = items[i]->depth + 1;
            origin = items[i]->origin;
        }
        is_plain &= items[i]->plain == items[i];
    }
    if (wanted.depth > DEEPEST_TERM)
        diag_fail(
            origin,
            "with its names and operators expanded, this expression is more than %d levels "
            "deep, which is the limit; say what repeats with iterate, or with sum over binders",
            DEEPEST_TERM);
    wanted.head = count ? items[0]->word : W_NONE;
    if (is_plain)
        return intern(&wanted);

    enum { FEW = 16 };
    term *few[FEW];
    term **plain_items = count <= FEW ? few : NEW_ARRAY(term *, count);
    for (int i = 0; i < count; i++)
        plain_items[i] = items[i]->plain;
    wanted.plain = term_list(plain_items, count);
    wanted.items = copy_items(items, count);
    return copy_of(&wanted);
}

term *term_rest(const term *list, int first)
{
    return first < list->count ? term_list(list->items + first, list->count - first)
                               : term_list(NULL, 0);
}

term *term_cons(term *head, const term *rest)
{
    term_vector items = {0};
    terms_add(&items, head);
    terms_add_all(&items, rest, 0);
    return terms_list(&items);
}

term *term_with(term *list, int index, term *item)
{
    if (list->items[index] == item)
        return list;
    term **items = copy_items(list->items, list->count);
    items[index] = item;
    return term_inherit(term_list(items, list->count), list);
}

term *term_at(term *plain, const source_position *where)
{
    term *syntax = copy_of(plain);
    syntax->origin = where;
    syntax->label = NULL;
    return syntax;
}

const replacement_log *term_log_replacements(void)
{
    if (!heap.replacements)
        heap.replacements = NEW(replacement_log);
    return heap.replacements;
}

term *term_derive(term *result, const term *replaced)
{
    if (result->kind != TERM_LIST)
        return result;
    if (heap.replacements && result != replaced)
        PUSH(*heap.replacements, ((replacement){result, replaced}));
    if (!result->origin)
        result->origin = replaced->origin;
    return result;
}

term *term_inherit(term *result, const term *replaced)
{
    if (result->kind == TERM_LIST && !result->label)
        result->label = replaced->label;
    return term_derive(result, replaced);
}

term *term_map(term *list, term *(*change)(void *context, term *item), void *context)
{
    term **items = NULL;
    budget_spend(5 * (int64_t)list->count);
    for (int i = 0; i < list->count; i++) {
        term *item = change(context, list->items[i]);
        if (item != list->items[i] && !items)
            items = copy_items(list->items, list->count);
        if (items)
            items[i] = item;
    }
    return items ? term_inherit(term_list(items, list->count), list) : list;
}

bool term_is_symbol(const term *t, const char *lower_case)
{
    return t->kind == TERM_SYMBOL && text_equal(t->folded->text, lower_case);
}

bool term_is_form(const term *t, const char *lower_case)
{
    return t->count > 0 && !t->items[0]->is_own && term_is_symbol(t->items[0], lower_case);
}

bool term_is_keyword(const term *t)
{
    return t->kind == TERM_SYMBOL && t->text[0] == ':' && t->text[1];
}

int term_find(const term *list, const term *item)
{
    budget_spend(list->count);
    for (int i = 0; i < list->count; i++)
        if (term_equal(list->items[i], item))
            return i;
    return -1;
}

void terms_add(term_vector *vector, term *item)
{
    PUSH(*vector, item);
}

void terms_add_all(term_vector *vector, const term *list, int first)
{
    FOR_ITEMS_FROM (item, list, first)
        terms_add(vector, item);
}

bool terms_have(const term_vector *vector, const term *item)
{
    budget_spend(vector->count);
    for (int i = 0; i < vector->count; i++)
        if (term_equal(vector->items[i], item))
            return true;
    return false;
}

bool terms_add_new(term_vector *vector, term *item)
{
    if (terms_have(vector, item))
        return false;
    terms_add(vector, item);
    return true;
}

term *terms_list(const term_vector *vector)
{
    return term_list(vector->items, vector->count);
}

term *terms_form(word head, const term_vector *vector)
{
    term **items = NEW_ARRAY(term *, vector->count + 1);
    items[0] = term_word(head);
    for (int i = 0; i < vector->count; i++)
        items[i + 1] = vector->items[i];
    return term_list(items, vector->count + 1);
}
