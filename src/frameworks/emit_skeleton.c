#include "frameworks/emitter.h"
#include "frameworks/print_c.h"
#include "frameworks/select.h"
#include "frameworks/skeleton.h"
#include "infer/types.h"
#include "sexpr/printer.h"

typedef struct {
    c_block *block;
    const term *use;
    term_table filled; /* hole -> its C */
} filler;

static term *fill(filler *f, term *hole);

static term *value_for(const filler *f, const term *name)
{
    FOR_ITEMS_FROM (entry, f->use, 2)
        if (entry->count == 2 && term_equal(entry->items[0], name))
            return entry->items[1];
    diag_fail(NULL, "a pack uses the skeleton %s without filling its hole %s",
              f->use->items[1]->text, name->text);
}

static bool is_of_kind(const term *value, hole_kind kind)
{
    switch (kind) {
    case HOLE_NAME:
        return value->kind == TERM_VARIABLE || value->kind == TERM_STRING ||
               value->head == W_ROUTINE;
    case HOLE_TYPE: return value->kind == TERM_VARIABLE;
    case HOLE_TEXT:
    case HOLE_COMMENT: return value->kind == TERM_STRING;
    case HOLE_EXPRESSION: return value->head != W_LIST && value->head != W_DO;
    case HOLE_STATEMENTS: return value->count > 0;
    default:
        FOR_OPERANDS (item, value)
            if (kind >= HOLE_PARAMETERS && item->kind != TERM_VARIABLE && item->head != W_TYPED)
                return false;
        return value->head == W_LIST;
    }
}

static term *declaration(c_block *b, term *variable, bool is_constant, term *value)
{
    if (variable->head == W_TYPED)
        return FORM(W_C_DECLARE, variable->items[1], emit_value(b, variable->items[2]));
    return emit_declaration(b->function, select_type(variable), is_constant,
                            emit_value(b, variable), value);
}

static term *fill_item(filler *f, hole_kind kind, term *item)
{
    c_block *b = f->block;
    switch (kind) {
    case HOLE_ARGUMENTS: return emit_alone(b, item);
    case HOLE_ROWS:
        return FORM(W_C_TEXT, LIST(term_string(""), emit_alone(b, item), term_string(",")));
    case HOLE_LOCALS:
        return declaration(b, item, true,
                           term_symbol(text_format("shared->%s", emit_value(b, item)->text)));
    default: return declaration(b, item, false, NULL);
    }
}

static term *fill_unused(filler *f, const term *variables)
{
    term *body = fill(f, LIST(term_symbol("body"), term_integer(HOLE_STATEMENTS)));
    const term *mentioned = skeleton_identifiers(print_c(body));
    term_vector casts = {0};
    FOR_OPERANDS (variable, variables) {
        term *name = emit_value(f->block, variable->count ? term_last(variable) : variable);
        if (term_find(mentioned, name) < 0)
            terms_add(&casts, FORM(W_C_DO, FORM(W_C_CAST, term_string("void"), name)));
    }
    return terms_form(W_C_BLOCK, &casts);
}

static term *fill_anew(filler *f, hole_kind kind, term *value)
{
    c_function *function = f->block->function;
    switch (kind) {
    case HOLE_NAME:
        if (value->head == W_ROUTINE)
            return emit_routine(function, value);
        if (value->kind != TERM_STRING)
            return emit_value(f->block, value);
        /* Each use of a skeleton defines its own things, unless the name is the kernel's. */
        if (namer_find(function->kernel_names, value))
            return namer_find(function->kernel_names, value);
        return emit_file_name(function, LIST(value, f->use->plain), value->text);
    case HOLE_TYPE: return term_symbol(emit_type(function, type_element(value->type)));
    case HOLE_TEXT: return value;
    case HOLE_COMMENT: return FORM(W_C_BLOCK, FORM(W_C_COMMENT, value));
    case HOLE_EXPRESSION: return emit_alone(f->block, value);
    case HOLE_STATEMENTS: return emit_sealed(function, value);
    case HOLE_UNUSED: return fill_unused(f, value);
    default: break;
    }
    term_vector items = {0};
    FOR_OPERANDS (item, value)
        terms_add(&items, fill_item(f, kind, item));
    return terms_form(kind == HOLE_ARGUMENTS || kind == HOLE_PARAMETERS ? W_C_COMMAS : W_C_BLOCK,
                      &items);
}

static term *fill(filler *f, term *hole)
{
    term *filled = table_get(&f->filled, hole);
    if (filled)
        return filled;
    hole_kind kind = (hole_kind)hole->items[1]->integer;
    term *value = value_for(f, hole->items[0]);
    if (!is_of_kind(value, kind))
        diag_fail(NULL,
                  "a pack fills the hole %s of the skeleton %s with %s, which is of another kind",
                  hole->items[0]->text, f->use->items[1]->text, print_term(value));
    return table_put(&f->filled, hole, fill_anew(f, kind, value));
}

static term *fill_piece(void *context, term *piece)
{
    return piece->count ? fill(context, piece) : piece;
}

static term *fill_line(void *context, term *line)
{
    return term_map(line, fill_piece, context);
}

static term *fill_text(c_block *b, const term *use, term *lines)
{
    return term_cons(term_word(W_C_TEXT),
                     term_map(lines, fill_line, &(filler){.block = b, .use = use}));
}

void emit_skeleton(c_block *b, term *use)
{
    c_function *function = b->function;
    const skeleton *s = skeleton_named(function->engine, use->items[1]);
    if (s->before->count) {
        c_function ahead = *function;
        ahead.names = namer_new(function->engine, function->names);
        ahead.temporaries = 0;
        ahead.printed = (term_vector){0};
        emit_enter_statement(&ahead, use);
        c_block *nowhere = emit_sealed_block(&ahead, term_list(NULL, 0));
        term *before = fill_text(nowhere, use, s->before);
        if (nowhere->statements.count)
            diag_fail(NULL, "the :before text of the skeleton %s cannot hold so long an expression",
                      use->items[1]->text);
        terms_add(function->file_items, emit_noted(&ahead, s->origin, before));
    }
    term *text = fill_text(b, use, s->text);
    terms_add(&b->statements, emit_noted(function, s->origin, text));
}
