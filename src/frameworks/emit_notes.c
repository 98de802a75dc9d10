#include "frameworks/emitter.h"

static c_span enter(c_function *f, term *t, const source_position *place)
{
    c_span outer = f->span;
    f->span = (c_span){.place = place ? place : outer.place, .first = f->printed.count};
    terms_add(&f->printed, t);
    return outer;
}

c_span emit_enter_value(c_function *f, term *value)
{
    return f->notes ? enter(f, value, provenance_of_value(f->notes, value)) : f->span;
}

c_span emit_enter_statement(c_function *f, term *statement)
{
    return f->notes ? enter(f, statement, provenance_of_statement(f->notes, statement)) : f->span;
}

term *emit_noted(c_function *f, const source_position *pack, term *statement)
{
    if (!f->notes)
        return statement;
    term_vector *printed = &f->printed;
    term *terms = term_list(printed->items + f->span.first, printed->count - f->span.first);
    printed->count = f->span.first + 1; /* the term in hand may take more statements */
    return provenance_noted(f->notes, (line_source){f->span.place, pack, terms, f->engine},
                            statement);
}

void emit_add(c_block *b, term *statement)
{
    terms_add(&b->statements, emit_noted(b->function, NULL, statement));
}

void emit_leave(c_function *f, c_span outer, bool is_written)
{
    if (is_written)
        f->printed.count = f->span.first;
    f->span = outer;
}
