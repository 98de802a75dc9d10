#include "infer/prove.h"

#include "infer/ceilings.h"
#include "infer/fourier_motzkin.h"
#include "infer/range.h"
#include "infer/types.h"
#include "infer/waist.h"

/* Each minimum or maximum doubles the cases; past these, an atom is known by its range alone. */
enum { MOST_SPLITS = 4, MOST_UNKNOWNS = 16 };

/* Elimination costs about the fourth power of the atoms. Leaving facts out only proves less. */
enum { MOST_GATHERED = 32 };

typedef VECTOR(linear) linear_vector;

/* The inequalities that bear on one goal. */
typedef struct {
    facts *known;
    term_vector atoms;
    linear_vector certain;
    linear_vector choices; /* in pairs; one of each pair holds */
} problem;

static void note_atoms(problem *p, const linear *form)
{
    for (int k = 0; k < form->count; k++)
        terms_add_new(&p->atoms, form->atoms[k]);
}

static void add_certain(problem *p, linear form)
{
    note_atoms(p, &form);
    PUSH(p->certain, form);
}

static linear negated(linear form)
{
    return linear_add((linear){0}, exact_of(-1), form);
}

static void describe_extreme(problem *p, term *atom)
{
    FOR_OPERANDS (operand, atom) {
        linear excess = linear_add(linear_of(p->known, operand), exact_of(-1), linear_atom(atom));
        add_certain(p, atom->head == W_MIN ? excess : negated(excess));
        if (p->choices.count < 2 * MOST_SPLITS)
            PUSH(p->choices, atom->head == W_MIN ? negated(excess) : excess);
    }
}

/* q = x div d means that 0 <= x - d q <= d - 1. */
static void describe_quotient(problem *p, term *atom, int64_t divisor)
{
    linear rest =
        linear_add(linear_of(p->known, atom->items[1]), exact_of(-divisor), linear_atom(atom));
    add_certain(p, rest);
    add_certain(p, linear_add((linear){.constant = exact_of(divisor - 1)}, exact_of(-1), rest));
}

static bool reads_data(term *t)
{
    FOR_ITEMS (variable, waist_free_variables(t))
        if (type_is_array(variable->type))
            return true;
    return false;
}

static void describe_atom(problem *p, term *atom)
{
    range r = range_of(p->known, atom);
    linear x = linear_atom(atom);
    if (r.low > INT64_MIN)
        add_certain(p, linear_add(x, exact_of(-1), (linear){.constant = exact_of(r.low)}));
    if (r.high < INT64_MAX)
        add_certain(p, linear_add((linear){.constant = exact_of(r.high)}, exact_of(-1), x));
    if (p->atoms.count > MOST_UNKNOWNS)
        return;
    FOR_ITEMS (ceiling, ceilings_known(atom))
        add_certain(p, linear_gap(p->known, atom, ceiling, 1));
    /* The order of two pixels is not going to follow from facts about sizes. */
    if ((atom->head == W_MIN || atom->head == W_MAX) &&
        !(reads_data(atom->items[1]) && reads_data(atom->items[2])))
        describe_extreme(p, atom);
    if (atom->head == W_SHR && atom->items[2]->kind == TERM_INTEGER &&
        atom->items[2]->integer >= 0 && atom->items[2]->integer < 63)
        describe_quotient(p, atom, (int64_t)1 << atom->items[2]->integer);
    if (atom->head != W_DIV && atom->head != W_MOD)
        return;
    term *divisor = atom->items[2];
    if (atom->head == W_DIV && divisor->kind == TERM_INTEGER && divisor->integer > 0)
        describe_quotient(p, atom, divisor->integer);
    if (atom->head == W_MOD && range_of(p->known, divisor).low > 0)
        add_certain(p, linear_gap(p->known, atom, divisor, 1));
}

/* A fact about n div 2 bears on n too. */
static bool bears_on(const linear *fact, const term *atom)
{
    for (int k = 0; k < fact->count; k++)
        if (fact->atoms[k] == atom ||
            ((fact->atoms[k]->head == W_DIV || fact->atoms[k]->head == W_SHR) &&
             waist_mentions(fact->atoms[k], atom)))
            return true;
    return false;
}

/* Follows the atoms of the goal to the facts that are connected with them, nearest first. */
static void gather(problem *p)
{
    const facts *known = p->known;
    bool *used = NEW_ARRAY(bool, known->constraints.count);
    for (int next = 0; next < p->atoms.count; next++) {
        term *atom = p->atoms.items[next];
        describe_atom(p, atom);
        for (int i = 0; i < known->constraints.count && p->atoms.count < MOST_GATHERED; i++) {
            if (!used[i] && bears_on(&known->constraints.items[i], atom)) {
                used[i] = true;
                add_certain(p, known->constraints.items[i]);
            }
        }
    }
}

static void add_row(inequalities *system, const problem *p, const linear *form)
{
    exact *row = NEW_ARRAY(exact, system->unknowns + 1);
    for (int k = 0; k < system->unknowns; k++)
        row[k] = linear_weight(form, p->atoms.items[k]);
    row[system->unknowns] = form->constant;
    PUSH(system->rows, row);
}

static bool refutes_every_case(const problem *p, inequalities *system, int choice)
{
    if (fourier_motzkin_refutes(system))
        return true;
    bool refuted = choice < p->choices.count;
    for (int side = 0; side < 2 && refuted; side++) {
        add_row(system, p, &p->choices.items[choice + side]);
        refuted = refutes_every_case(p, system, choice + 2);
        system->rows.count--;
    }
    return refuted;
}

static void spell_number(text_buffer *text, exact number)
{
    if (number.big) {
        char *digits = memory_allocate_bytes(mpz_sizeinbase(number.big, 16) + 2);
        text_add_format(text, "(%s)", mpz_get_str(digits, 16, number.big));
        return;
    }
    char letters[18];
    char *at = letters;
    for (uint64_t bits = (uint64_t)number.small ^ (number.small < 0 ? UINT64_MAX : 0); bits;
         bits /= 16)
        *at++ = (char)('a' + bits % 16);
    *at++ = number.small < 0 ? '-' : '+';
    *at = 0;
    text_add(text, letters);
}

static void spell_forms(text_buffer *text, const problem *p, const linear_vector *forms)
{
    const term *atoms = terms_list(&p->atoms);
    for (int i = 0; i < forms->count; i++) {
        const linear *form = &forms->items[i];
        for (int k = 0; k < form->count; k++) {
            spell_number(text, exact_of(term_find(atoms, form->atoms[k])));
            spell_number(text, form->weights[k]);
        }
        spell_number(text, form->constant);
        text_add(text, ",");
    }
    text_add(text, ";");
}

/* The problem with its atoms numbered. Loops of one shape pose the same ones, each about its own
   indices and under its own facts. */
static term *outline_of(const problem *p)
{
    text_buffer text = {0};
    spell_forms(&text, p, &p->certain);
    spell_forms(&text, p, &p->choices);
    return term_string(text_of(&text));
}

static bool is_refuted(const problem *p)
{
    inequalities system = {.unknowns = p->atoms.count};
    for (int i = 0; i < p->certain.count; i++)
        add_row(&system, p, &p->certain.items[i]);
    return refutes_every_case(p, &system, 0);
}

static bool can_be_refuted(facts *known, const linear *forms, int count)
{
    if (known->engine->disabled[MECHANISM_FOURIER_MOTZKIN])
        return false;
    problem p = {.known = known};
    for (int i = 0; i < count; i++)
        add_certain(&p, forms[i]);
    gather(&p);
    term *outline = outline_of(&p);
    const term *verdict = table_get(&known->engine->refutations, outline);
    if (!verdict)
        verdict = table_put(&known->engine->refutations, outline, match_truth(is_refuted(&p)));
    return match_is_true(verdict);
}

/* a + gap <= b */
static bool prove_at_most(facts *known, term *a, term *b, int gap)
{
    linear slack = linear_gap(known, a, b, gap);
    if (exact_sign(linear_least(known, &slack)) >= 0)
        return true;
    if (exact_compare(exact_add(exact_of(range_of(known, a).high), exact_of(gap)),
                      exact_of(range_of(known, b).low)) <= 0)
        return true;
    linear opposite = linear_gap(known, b, a, 1 - gap);
    return exact_sign(linear_least(known, &opposite)) < 0 && can_be_refuted(known, &opposite, 1);
}

static bool prove_of_integers(facts *known, word relation, term *a, term *b)
{
    switch (relation) {
    case W_LT: return prove_at_most(known, a, b, 1);
    case W_LE: return prove_at_most(known, a, b, 0);
    case W_EQ: return prove_at_most(known, a, b, 0) && prove_at_most(known, b, a, 0);
    default: {
        linear equal[] = {linear_gap(known, a, b, 0), linear_gap(known, b, a, 0)};
        return prove(known, FORM(W_LT, a, b)) || prove(known, FORM(W_LT, b, a)) ||
               can_be_refuted(known, equal, 2);
    }
    }
}

/* NaN makes every comparison but != false, so it only stands in the way of the others. */
static bool prove_of_floats(facts *known, const term *comparison, bool wanted)
{
    range a = range_of(known, comparison->items[1]);
    range b = range_of(known, comparison->items[2]);
    bool is_ordered = !a.may_be_nan && !b.may_be_nan;
    if (comparison->head == W_LT)
        return wanted ? is_ordered && a.real_high < b.real_low : a.real_low >= b.real_high;
    if (comparison->head == W_LE)
        return wanted ? is_ordered && a.real_high <= b.real_low : a.real_low > b.real_high;
    if (wanted == (comparison->head == W_EQ))
        return is_ordered && comparison->items[1] == comparison->items[2];
    return a.real_high < b.real_low || b.real_high < a.real_low;
}

static bool is_comparison(const term *t)
{
    return t->head >= W_EQ && t->head <= W_LE;
}

static bool prove_anew(facts *known, term *condition)
{
    if (terms_have(&known->conditions, condition))
        return true;
    term *a = condition->count ? condition->items[1] : condition;
    term *b = condition->count ? term_last(condition) : condition;
    if (is_comparison(condition))
        return type_number(a) == W_I64 ? prove_of_integers(known, condition->head, a, b)
                                       : prove_of_floats(known, condition, true);
    switch (condition->head) {
    case W_AND: return prove(known, a) && prove(known, b);
    case W_OR: return prove(known, a) || prove(known, b);
    case W_TAGGED: return prove(known, b);
    case W_NOT:
        if (is_comparison(a) && type_number(a->items[1]) != W_I64)
            return prove_of_floats(known, a, false);
        if (prove_opposite(a) != condition)
            return prove_false(known, a);
        return prove(known, FORM(W_EQ, a, term_integer(0)));
    default: return range_of(known, condition).low > 0;
    }
}

bool prove(facts *known, term *condition)
{
    const term *verdict = table_get(&known->verdicts, condition);
    if (!verdict)
        verdict = table_put(&known->verdicts, condition, match_truth(prove_anew(known, condition)));
    return match_is_true(verdict);
}

bool prove_false(facts *known, term *condition)
{
    return prove(known, prove_opposite(condition));
}

term *prove_opposite(term *condition)
{
    if (condition->kind == TERM_INTEGER)
        return term_integer(!condition->integer);
    if (condition->head == W_NOT)
        return condition->items[1];
    if (condition->head == W_EQ || condition->head == W_NE)
        return term_with(condition->plain, 0, term_word(condition->head == W_EQ ? W_NE : W_EQ));
    if (is_comparison(condition) && type_number(condition->items[1]) == W_I64)
        return FORM(condition->head == W_LT ? W_LE : W_LT, condition->items[2],
                    condition->items[1]);
    if (condition->head == W_TAGGED)
        return prove_opposite(condition->items[2]);
    /* A deep condition may share its parts, and turning each inside out would lose that. */
    enum { DEEPEST_TURNED = 12 };
    if ((condition->head == W_AND || condition->head == W_OR) && condition->depth <= DEEPEST_TURNED)
        return FORM(condition->head == W_AND ? W_OR : W_AND, prove_opposite(condition->items[1]),
                    prove_opposite(condition->items[2]));
    return FORM(W_NOT, condition);
}
