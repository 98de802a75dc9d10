#include "infer/subsume.h"

#include "infer/prove.h"
#include "infer/waist.h"

/* Each part is tried against all the others. */
enum { MOST_PARTS = 8 };

static void flatten(term *condition, word connective, term_vector *parts)
{
    if (condition->head != connective || parts->count > MOST_PARTS) {
        terms_add(parts, condition);
        return;
    }
    flatten(condition->items[1], connective, parts);
    flatten(condition->items[2], connective, parts);
}

/* An %or is false exactly when all its parts are, so it is treated as the %and of their
   opposites. */
static term *as_conjunct(term *part, word connective)
{
    return connective == W_AND ? part : prove_opposite(part);
}

term *subsume(facts *known, term *condition)
{
    word connective = condition->head;
    term_vector parts = {0};
    flatten(condition, connective, &parts);
    if (parts.count > MOST_PARTS)
        return condition;
    bool has_dropped = false;
    for (int i = parts.count - 1; i >= 0; i--) {
        term_vector others = {0};
        for (int j = 0; j < parts.count; j++)
            if (j != i && parts.items[j] &&
                waist_mentions_any(parts.items[j], waist_free_variables(parts.items[i])))
                terms_add(&others, as_conjunct(parts.items[j], connective));
        facts *given = facts_assume(known, waist_all(terms_list(&others)));
        term *conjunct = as_conjunct(parts.items[i], connective);
        if (prove_false(given, conjunct))
            return term_integer(connective == W_OR);
        if (prove(given, conjunct)) {
            parts.items[i] = NULL;
            has_dropped = true;
        }
    }
    term *rest = NULL;
    for (int i = 0; i < parts.count; i++)
        if (parts.items[i])
            rest = rest ? FORM(connective, rest, parts.items[i]) : parts.items[i];
    return !has_dropped ? condition : rest ? rest : term_integer(connective == W_AND);
}
