#include "match/scope.h"

#include <string.h>

int scope_find(const match_scope *scope, const term *name)
{
    for (int slot = 0; slot < scope->names.count; slot++)
        if (scope->names.items[slot] == name->plain)
            return slot;
    return -1;
}

int scope_add(match_scope *scope, term *name)
{
    terms_add(&scope->names, name->plain);
    return scope->names.count - 1;
}

void scope_close(match_scope *scope, int first)
{
    for (int slot = first; slot < scope->names.count; slot++)
        if (scope->names.items[slot] && match_is_variable(scope->names.items[slot]))
            scope->names.items[slot] = NULL;
}

match_frame scope_frame(const match_scope *scope)
{
    return (match_frame){scope->library, NEW_ARRAY(term *, scope->names.count), scope->names.count,
                         NULL};
}

match_frame scope_copy_frame(const match_frame *frame)
{
    match_frame copy = {frame->library, NEW_ARRAY(term *, frame->count), frame->count, NULL};
    for (int slot = 0; slot < frame->count; slot++)
        copy.slots[slot] = frame->slots[slot];
    return copy;
}

bool match_is_variable(const term *t)
{
    return t->kind == TERM_SYMBOL && t->text[0] == '?' && t->text[1];
}

term *match_segment_name(const term *t)
{
    if (t->kind != TERM_SYMBOL || !strchr("?_", t->text[0]) || !text_ends_with(t->text, "..."))
        return NULL;
    return term_at(term_symbol(text_copy(t->text, strlen(t->text) - 3)), t->origin);
}

term *match_truth(bool value)
{
    return term_word(value ? W_TRUE : W_FALSE);
}

bool match_is_true(const term *t)
{
    return t->word != W_FALSE;
}
