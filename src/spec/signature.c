#include "spec/signature.h"

#include "infer/types.h"
#include "infer/waist.h"
#include "spec/capacities.h"
#include "spec/statements.h"

#include <string.h>

int signature_stride_count(term *array)
{
    const term *extents = type_shape(array);
    int count = extents->count - 1;
    while (count > 0 && extents->items[count]->kind == TERM_INTEGER)
        count--;
    return count < 0 ? 0 : count;
}

static void note_column(parameter *p)
{
    const variable_notes *notes = p->variable->notes;
    const term *notation = notes->notation;
    if (notes->record) {
        p->record = notes->record;
        p->field = p->name + strlen(p->record) + 1;
        p->unread = notes->is_unread;
        p->structure = notes->structure;
    }
    if (notation && term_is_form(notation, "index")) {
        p->indexes = notation->items[1]->folded->text;
    } else if (notation && notation->count) {
        p->notation = NOTATION_DECIMAL;
        p->precision = (int)notation->items[1]->integer;
        p->scale = (int)notation->items[2]->integer;
    } else if (notation) {
        p->notation = term_is_symbol(notation, "date") ? NOTATION_DATE : NOTATION_TEXT;
    }
}

static parameter parameter_of(const term *form)
{
    term *variable = form->items[DECLARED_VARIABLE];
    parameter p = {.name = variable->text,
                   .role = form->head == W_INPUT    ? PARAMETER_INPUT
                           : form->head == W_OUTPUT ? PARAMETER_OUTPUT
                                                    : PARAMETER_SIZE,
                   .type = type_element(variable->type)->word,
                   .stride_count = signature_stride_count(variable),
                   .variable = variable,
                   .shape = form->head == W_SIZE ? "" : form->items[DECLARED_TEXT]->text};
    FOR_ITEMS (extent, type_shape(variable))
        p.extents[p.rank++] = extent;
    note_column(&p);
    return p;
}

static void note_capacity(signature *s, const term *form)
{
    parameter *last = NULL;
    for (int i = 0; i < s->parameters.count; i++) {
        parameter *p = &s->parameters.items[i];
        if (!p->rank || p->extents[0] != form->items[CAPACITY_VARIABLE])
            continue;
        p->capacity = form->items[CAPACITY_VARIABLE];
        p->count = form->items[CAPACITY_ROWS];
        last = p;
    }
    if (last)
        last->ends_capacity = true;
}

signature *signature_of(engine *e, term *kernel)
{
    signature *s = NEW(signature);
    s->name = kernel->items[KERNEL_NAME]->text;
    s->engine = e;
    s->kernel = kernel;
    s->checks = term_list(NULL, 0);
    FOR_OPERANDS (form, kernel->items[KERNEL_PARAMETERS])
        if ((form->head == W_INPUT || form->head == W_OUTPUT || form->head == W_SIZE) &&
            !form->items[DECLARED_VARIABLE]->notes->is_hidden)
            PUSH(s->parameters, parameter_of(form));
    FOR_OPERANDS (form, kernel->items[KERNEL_PARAMETERS])
        if (form->head == W_CAPACITY)
            note_capacity(s, form);
    return s;
}

term *signature_needs(const signature *kernel, term *extent)
{
    term_vector needed = {0};
    for (int i = 0; i < kernel->parameters.count; i++)
        if (waist_mentions(extent, kernel->parameters.items[i].variable))
            terms_add(&needed, term_integer(i));
    return terms_list(&needed);
}

bool signature_is_later_field(const signature *kernel, int index)
{
    if (index < 1 || index >= kernel->parameters.count)
        return false;
    const parameter *p = &kernel->parameters.items[index];
    return p->record && p[-1].record && text_equal(p[-1].record, p->record);
}
