#include "frameworks/unused.h"

#include "frameworks/provenance.h"
#include "frameworks/skeleton.h"
#include "sexpr/table.h"
#include "sexpr/text.h"

static void count_mentions(term_table *mentions, term *t)
{
    if (!t->count)
        table_bump(mentions, t);
    FOR_ITEMS (item, t)
        count_mentions(mentions, item);
}

static bool is_unused_constant(term_table *mentions, const term *t)
{
    return t->head == W_C_DECLARE && t->count == 4 &&
           text_starts_with(t->items[1]->text, "const ") && table_count(mentions, t->items[2]) == 1;
}

static term *drop_constants(void *mentions, term *t)
{
    t = term_map(t, drop_constants, mentions);
    if (t->head != W_C_BLOCK)
        return t;
    term_vector kept = {0};
    FOR_OPERANDS (statement, t)
        if (!is_unused_constant(mentions, provenance_bare(statement)))
            terms_add(&kept, statement);
    return terms_form(W_C_BLOCK, &kept);
}

term *unused_drop_constants(term *function)
{
    term_table mentions = {0};
    count_mentions(&mentions, function);
    term *less = drop_constants(&mentions, function);
    return less == function ? function : unused_drop_constants(less);
}

static void count_reads(term_table *reads, term *t)
{
    bool assigns =
        t->head == W_C_BINARY && text_equal(t->items[1]->text, "=") && !t->items[2]->count;
    if (!t->count)
        table_bump(reads, t);
    FOR_ITEMS_FROM (line, t, t->head == W_C_TEXT ? 1 : t->count)
        FOR_ITEMS (piece, line)
            FOR_ITEMS (name, piece->kind == TERM_STRING ? skeleton_identifiers(piece->text)
                                                        : term_list(NULL, 0))
                table_bump(reads, name);
    FOR_ITEMS_FROM (item, t, assigns || t->head == W_C_DECLARE ? 3 : 0)
        count_reads(reads, item);
}

static void mark_if_unread(const term_table *reads, term *statement, term_vector *statements)
{
    term *name = statement->head == W_C_DECLARE ? statement->items[2] : statement;
    if (!name->count && !table_count(reads, name))
        terms_add(statements, FORM(W_C_DO, FORM(W_C_CAST, term_string("void"), name)));
}

static term *mark_variables(void *reads, term *t)
{
    t = term_map(t, mark_variables, reads);
    if (t->head != W_C_BLOCK)
        return t;
    term_vector statements = {0};
    FOR_OPERANDS (statement, t) {
        terms_add(&statements, statement);
        mark_if_unread(reads, provenance_bare(statement), &statements);
    }
    return terms_form(W_C_BLOCK, &statements);
}

term *unused_mark_variables(const term *parameters, term *body)
{
    term_table reads = {0};
    count_reads(&reads, body);
    term_vector statements = {0};
    FOR_ITEMS (parameter, parameters)
        mark_if_unread(&reads, parameter, &statements);
    terms_add_all(&statements, mark_variables(&reads, body), 1);
    return terms_form(W_C_BLOCK, &statements);
}
