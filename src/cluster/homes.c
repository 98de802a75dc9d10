#include "cluster/homes.h"

#include "apc/arms.h"
#include "apc/remarks.h"
#include "cluster/blocks.h"
#include "cluster/statements.h"
#include "cluster/ways.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "spec/aides.h"
#include "spec/capacities.h"

typedef struct {
    facts *known;
    term_vector stages; /* every array that a statement fills */
    term_vector wholes; /* those that cannot be split */
    term_vector ties;   /* lists of arrays, of which all or none are split */
} survey;

static void split(term *array)
{
    int axis = blocks_axis(array);
    if (axis >= 0)
        array->notes->held = LIST(term_integer(axis));
}

bool homes_is_prepared(const term *variable)
{
    const term *alias = variable->notes->alias_of;
    return alias ? homes_is_prepared(alias) : variable->notes->is_hidden;
}

static void keep_whole(survey *s, term *variables)
{
    FOR_ITEMS (variable, variables)
        terms_add_new(&s->wholes, variable);
}

static void survey_stage(survey *s, term *statement, term *fields)
{
    bool is_long = true;
    FOR_ITEMS (field, fields) {
        terms_add_new(&s->stages, field);
        is_long &= blocks_axis(field) >= 0;
    }
    terms_add(&s->ties, fields);
    if (is_long && ways_fill_blocks(s->known, statement))
        return;
    keep_whole(s, fields);
    if (is_long)
        REMARK(s->known->engine, NO_WAY, statements_target(statement), statement);
}

static void survey_block(survey *s, const term *block)
{
    FOR_OPERANDS (statement, block) {
        term *target = statements_target(statement);
        if (target) {
            survey_stage(s, arms_unguarded(statement), waist_fields(target));
        } else if (statement->head == W_ADVANCE) {
            terms_add_all(&s->ties, statement, 1);
        } else if (statement->head == W_REPEAT) {
            keep_whole(s, waist_free_variables(statement->items[1])); /* no message precedes it */
            survey_block(s, term_last(statement));
        }
    }
}

static void follow_ties(survey *s)
{
    for (int at = 0; at < s->wholes.count; at++) {
        term *whole = s->wholes.items[at];
        FOR_ITEMS (tie, terms_list(&s->ties))
            FOR_ITEMS (other, tie)
                if (term_find(tie, whole) >= 0 && terms_add_new(&s->wholes, other))
                    REMARK(s->known->engine, TIED_TO_WHOLE, other, whole);
    }
}

/* An output whose first extent is `?` has no more rows to keep than its count. */
static term *keep_of(const term *kernel, term *output, term *twin)
{
    term *rows = blocks_extent(output);
    const term *capacity = capacity_find(kernel->items[KERNEL_PARAMETERS], rows);
    if (capacity)
        rows = FORM(W_MIN, capacity->items[CAPACITY_ROWS], rows);
    return FORM(W_COLLECTIVE, output, term_symbol("keep"), twin, rows);
}

term *homes_choose(facts *known, const term *kernel, term **keeps)
{
    term *body = kernel->items[KERNEL_BODY];
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if ((parameter->head == W_INPUT || parameter->head == W_OUTPUT) &&
            !homes_is_prepared(parameter->items[1]))
            split(parameter->items[1]);
    survey s = {.known = known};
    if (aide_kind_of(kernel) != AIDE_PREPARER)
        survey_block(&s, body);
    follow_ties(&s);
    term_vector outputs = {0}, twins = {0}, copies = {0};
    FOR_ITEMS (stage, terms_list(&s.stages)) {
        if (!terms_have(&s.wholes, stage)) {
            split(stage);
        } else if (blocks_is_split(stage)) {
            term *twin = blocks_twin(stage, text_format("%s-whole", stage->text));
            terms_add(&outputs, stage);
            terms_add(&twins, twin);
            terms_add(&copies, keep_of(kernel, stage, twin));
        }
    }
    *keeps = terms_list(&copies);
    return waist_replace(body, terms_list(&outputs), terms_list(&twins));
}
