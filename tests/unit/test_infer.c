/* Exact integers, Fourier-Motzkin, proofs, subsumption and backchaining. */
#include "fixtures.h"

#include "infer/backchain.h"
#include "infer/fourier_motzkin.h"
#include "infer/prove.h"
#include "infer/subsume.h"

#include <inttypes.h>

/* Exact integers */

static const char *decimal(exact x)
{
    return x.big ? mpz_get_str(NULL, 10, x.big) : text_format("%" PRId64, x.small);
}

static const int64_t edges[] = {INT64_MIN, INT64_MIN + 1, -4294967296,   -3037000500, -7, -1, 0, 1,
                                2,         3037000499,    INT64_MAX - 1, INT64_MAX};

/* The edges, and then their neighbours beyond 64 bits. */
static exact near_edge(int which)
{
    exact edge = exact_of(edges[which % COUNT_OF(edges)]);
    switch (which / COUNT_OF(edges)) {
    case 0: return edge;
    case 1: return exact_add(edge, exact_of(exact_sign(edge)));
    default: return exact_multiply(edge, exact_of(-6));
    }
}

static const struct {
    exact (*ours)(exact, exact);
    void (*theirs)(mpz_ptr, mpz_srcptr, mpz_srcptr);
} operations[] = {{exact_add, mpz_add},
                  {exact_subtract, mpz_sub},
                  {exact_multiply, mpz_mul},
                  {exact_floor_divide, mpz_fdiv_q},
                  {exact_gcd, mpz_gcd}};

START_TEST(exact_integers_agree_with_gmp)
{
    enum { VALUES = 3 * COUNT_OF(edges) };
    mpz_t x, y, wanted;
    mpz_inits(x, y, wanted, NULL);
    for (int pair = 0; pair < VALUES * VALUES; pair++) {
        exact a = near_edge(pair / VALUES);
        exact b = near_edge(pair % VALUES);
        mpz_set_str(x, decimal(a), 10);
        mpz_set_str(y, decimal(b), 10);
        ck_assert_int_eq(exact_compare(a, b), (mpz_cmp(x, y) > 0) - (mpz_cmp(x, y) < 0));
        if (operations[_i].ours == exact_floor_divide && mpz_sgn(y) == 0)
            continue;
        operations[_i].theirs(wanted, x, y);
        exact result = operations[_i].ours(a, b);
        ck_assert_str_eq(decimal(result), mpz_get_str(NULL, 10, wanted));
        ck_assert_int_eq(result.big == NULL, mpz_fits_slong_p(wanted) != 0);
    }
}
END_TEST

START_TEST(exact_integers_cross_the_edge_and_come_back)
{
    exact beyond = exact_negate(exact_of(INT64_MIN));
    ck_assert_str_eq(decimal(beyond), "9223372036854775808");
    ck_assert_int_eq(exact_saturate(beyond), INT64_MAX);
    ck_assert_ptr_null(exact_negate(beyond).big);
    ck_assert_int_eq(exact_negate(beyond).small, INT64_MIN);
    exact below = exact_subtract(exact_of(INT64_MIN), exact_of(1));
    ck_assert_str_eq(decimal(below), "-9223372036854775809");
    ck_assert_int_eq(exact_saturate(below), INT64_MIN);
}
END_TEST

/* Fourier-Motzkin */

enum { UNKNOWNS = 3, BOX = 4, SIDE = 2 * BOX + 1 };

static exact *new_row(inequalities *system)
{
    exact *row = NEW_ARRAY(exact, system->unknowns + 1);
    PUSH(system->rows, row);
    return row;
}

/* Its first rows keep every solution inside the box that is enumerated. */
static inequalities random_system(int largest_coefficient)
{
    inequalities system = {.unknowns = UNKNOWNS};
    for (int side = 0; side < 2 * UNKNOWNS; side++) {
        exact *row = new_row(&system);
        row[side / 2] = exact_of(side % 2 ? 1 : -1);
        row[UNKNOWNS] = exact_of(BOX);
    }
    for (int rows = random_between(2, 6); rows > 0; rows--) {
        exact *row = new_row(&system);
        for (int k = 0; k < UNKNOWNS; k++)
            row[k] = exact_of(random_between(-largest_coefficient, largest_coefficient));
        row[UNKNOWNS] = exact_of(random_between(-6, 4));
    }
    return system;
}

static bool has_solution(const inequalities *system)
{
    for (int point = 0; point < SIDE * SIDE * SIDE; point++) {
        int x[] = {point % SIDE - BOX, point / SIDE % SIDE - BOX, point / SIDE / SIDE - BOX, 1};
        bool holds = true;
        for (int i = 0; i < system->rows.count && holds; i++) {
            int64_t sum = 0;
            for (int k = 0; k <= UNKNOWNS; k++)
                sum += system->rows.items[i][k].small * x[k];
            holds = sum >= 0;
        }
        if (holds)
            return true;
    }
    return false;
}

/* Larger coefficients leave more systems with rational solutions but no integer ones. */
static const struct {
    int largest_coefficient, least_percent_refuted;
} systems[] = {{1, 99}, {3, 90}, {7, 80}};

START_TEST(fourier_motzkin_agrees_with_enumeration)
{
    random_seed(_i);
    int infeasible = 0;
    int refuted = 0;
    for (int trial = 0; trial < 1500; trial++) {
        inequalities system = random_system(systems[_i].largest_coefficient);
        bool is_refuted = fourier_motzkin_refutes(&system);
        bool is_feasible = has_solution(&system);
        REQUIRE(!is_refuted || !is_feasible, "system %d is refuted, but has a solution", trial);
        infeasible += !is_feasible;
        refuted += is_refuted;
    }
    ck_assert_int_ge(infeasible, 300);
    ck_assert_int_le(infeasible, 1200);
    ck_assert_int_ge(100 * refuted / infeasible, systems[_i].least_percent_refuted);
}
END_TEST

static const struct {
    const char *rows;
    bool is_refuted;
} written_systems[] = {
    {"((0 0 0))", false},
    {"((0 0 -1))", true},
    {"((2 0 -1) (-2 0 1))", true}, /* 2x = 1 */
    {"((2 0 -2) (-2 0 2))", false},
    {"((1 -1 -1) (-1 1 0))", true},
    /* With M = 2^63 - 1: M x >= (M - 1) y, (M - 2) y >= (M - 1) x, and y is positive or negative.
       The products that decide it differ by 1 in 126 bits. */
    {"((9223372036854775807 -9223372036854775806 0) "
     "(-9223372036854775806 9223372036854775805 0) (0 1 -1))",
     true},
    {"((9223372036854775807 -9223372036854775806 0) "
     "(-9223372036854775806 9223372036854775805 0) (0 -1 -1))",
     false},
};

START_TEST(fourier_motzkin_is_exact)
{
    inequalities system = {.unknowns = 2};
    FOR_ITEMS (written, plain(written_systems[_i].rows)) {
        exact *row = new_row(&system);
        for (int k = 0; k < written->count; k++)
            row[k] = exact_of(written->items[k]->integer);
    }
    ck_assert_int_eq(fourier_motzkin_refutes(&system), written_systems[_i].is_refuted);
}
END_TEST

/* Proofs */

static const char proof_variables[] =
    "(m size) (n size) (i index) (j index) (x i64) (y i64) (f f32) (g f32 0.0 1.0)";

typedef enum { UNKNOWN, HOLDS, FAILS } verdict;

static const struct {
    const char *facts, *condition;
    verdict verdict;
} proofs[] = {
    {"(%and (%lt 1 m) (%eq i 0))", "(%ne i (%sub m 1))", HOLDS},
    {"(%and (%lt 0 m) (%eq i 0))", "(%ne i (%sub m 1))", UNKNOWN},
    {"(%and (%eq m 1) (%eq i 0))", "(%ne i (%sub m 1))", FAILS},
    {"(%and (%lt i j) (%lt j m))", "(%lt (%add i 1) m)", HOLDS},
    {"(%and (%lt i j) (%lt j m))", "(%lt (%add i 2) m)", UNKNOWN},
    {"(%and (%le i m) (%le m n))", "(%lt n i)", FAILS},
    {"(%ne i 0)", "(%le 1 i)", HOLDS},
    {"(%tagged edge (%lt i m))", "(%le i m)", HOLDS},
    {"(%lt i (%min m n))", "(%lt i n)", HOLDS},
    {"(%lt i (%max m n))", "(%lt i n)", UNKNOWN},
    {"(%and (%lt i m) (%lt i n))", "(%lt i (%min m n))", HOLDS},
    {"(%lt i (%div m 2))", "(%lt (%add (%mul 2 i) 1) m)", HOLDS},
    {"(%lt 0 m)", "(%lt (%mod x m) m)", HOLDS},
    {"1", "(%lt (%mod x m) m)", UNKNOWN},
    {"1", "(%ne (%mul 2 i) (%add (%mul 2 j) 1))", HOLDS},
    {"1", "(%lt i (%add i 1))", HOLDS},
    /* What may wrap is not linear. */
    {"1", "(%lt x (%add x 1))", UNKNOWN},
    {"(%lt x y)", "(%lt x (%add x 1))", HOLDS},
    {"(%lt (%add x 1) y)", "(%lt x y)", UNKNOWN},
    {"1", "(%le 0 (%mul m n))", UNKNOWN},
    {"1", "(%le 0 (%abs x))", UNKNOWN},
    /* What may be NaN is not equal to itself. */
    {"1", "(%eq f f)", UNKNOWN},
    {"1", "(%eq g g)", HOLDS},
    {"1", "(%le 0.0 (%abs f))", UNKNOWN},
    {"1", "(%lt (%abs f) 0.0)", FAILS},
    {"1", "(%lt g 1.5)", HOLDS},
    {"(%not (%lt f g))", "(%le g f)", UNKNOWN},
};

START_TEST(proves_what_follows_and_no_more)
{
    declare(proof_variables);
    facts *known = assuming(proofs[_i].facts);
    ck_assert_int_eq(prove(known, waist(proofs[_i].condition)), proofs[_i].verdict == HOLDS);
    ck_assert_int_eq(prove_false(known, waist(proofs[_i].condition)), proofs[_i].verdict == FAILS);
}
END_TEST

START_TEST(relations_between_variables_need_fourier_motzkin)
{
    declare(proof_variables);
    ck_assert(prove(assuming("(%and (%lt i j) (%lt j m))"), waist("(%lt i m)")));
    engine_disable(core_engine(), "fourier-motzkin");
    ck_assert(!prove(assuming("(%and (%lt i j) (%lt j m))"), waist("(%lt i m)")));
}
END_TEST

START_TEST(facts_of_one_place_do_not_reach_another)
{
    declare(proof_variables);
    facts *outer = assuming("(%lt 1 m)");
    term *is_first = waist("(%eq i 0)");
    ck_assert(prove(facts_assume(outer, waist("(%lt i 1)")), is_first));
    ck_assert(prove_false(facts_assume(outer, waist("(%le 1 i)")), is_first));
    ck_assert(!prove(outer, is_first) && !prove_false(outer, is_first));
}
END_TEST

static const char conditions[] =
    "((Constant (-3 -2 -1 0 0 1 1 2 3 K))"
    " (Integer (x y z x y z Constant Constant)"
    "   (%add Integer Integer) (%sub Integer Integer) (%add Integer Constant) (%neg Integer)"
    "   (%mul Constant Integer) (%mul Integer Integer) (%min Integer Integer)"
    "   (%max Integer Integer) (%div Integer Constant) (%div Integer Integer)"
    "   (%mod Integer Constant) (%mod Integer Integer) (%abs Integer))"
    " (Relation (%lt %le %lt %le %eq %ne))"
    " (Comparison ((Relation Integer Integer)) (Relation Integer Integer))"
    " (Condition (Comparison) Comparison (%and Condition Condition) (%or Condition Condition)"
    "   (%not Condition) (%tagged edge Condition))"
    " (Fact (Comparison) (%and Comparison Comparison) (%and Fact Comparison))"
    " (Connected ((%and Condition Condition)) (%and Condition Condition) (%or Condition Condition)"
    "   (%and Comparison (%and Comparison Comparison))"
    "   (%or (%or Comparison Comparison) Comparison)))";

static const char *const worlds[] = {
    "(x i64 -3 3) (y i64 -3 3) (z i64 0 5) (K i64 2 2)",
    "(x i64 0 6) (y i64 -1 4) (z i64 -6 -1) (K i64 -4 -4)",
    "(x i64) (y i64 -2 2) (z size) (K i64 9223372036854775807 9223372036854775807)",
    "(x i64 9223372036854775803 9223372036854775807) (z i64 -2 2)"
    "(y i64 -9223372036854775808 -9223372036854775804)"
    "(K i64 4611686018427387904 4611686018427387904)",
};

START_TEST(proofs_agree_with_enumeration)
{
    declare(worlds[_i]);
    random_seed(_i);
    const term *grammar = plain(conditions);
    int settled = 0;
    int proved = 0;
    for (int trial = 0; trial < 1500; trial++) {
        term *fact = random_waist(grammar, "Fact", random_between(1, 3));
        term *condition = random_waist(grammar, "Condition", random_between(1, 4));
        term *opposite = prove_opposite(condition);
        facts *known = facts_assume(facts_new(core_engine()), fact);
        bool claims[] = {prove_false(known, condition), prove(known, condition)};
        bool seen[] = {false, false};
        for (sampler s = sampler_for(LIST(fact, condition)); sampler_next(&s);) {
            if (!sampler_holds(&s, fact))
                continue;
            bool truth = sampler_holds(&s, condition);
            REQUIRE(!claims[!truth], "given %s, %s is proved %s, but not so at %s",
                    print_term(fact), print_term(condition), truth ? "false" : "true",
                    sampler_show(&s));
            REQUIRE(sampler_holds(&s, opposite) != truth, "%s is not the opposite of %s at %s",
                    print_term(opposite), print_term(condition), sampler_show(&s));
            seen[truth] = true;
        }
        settled += seen[0] != seen[1];
        proved += seen[0] != seen[1] && claims[seen[1]];
    }
    ck_assert_int_ge(settled, 300);
    ck_assert_int_ge(100 * proved / settled, 60);
}
END_TEST

/* Subsumption */

START_TEST(subsumption_agrees_with_enumeration)
{
    declare(worlds[_i]);
    random_seed(100 + _i);
    const term *grammar = plain(conditions);
    int shortened = 0;
    for (int trial = 0; trial < 700; trial++) {
        term *fact = random_waist(grammar, "Fact", random_between(0, 2));
        term *before = random_waist(grammar, "Connected", random_between(1, 3));
        term *after = subsume(facts_assume(facts_new(core_engine()), fact), before);
        for (sampler s = sampler_for(LIST(fact, before)); sampler_next(&s);)
            REQUIRE(!sampler_holds(&s, fact) ||
                        sampler_holds(&s, before) == sampler_holds(&s, after),
                    "given %s, %s became %s, which differs at %s", print_term(fact),
                    print_term(before), print_term(after), sampler_show(&s));
        shortened += after != before && after->count;
    }
    ck_assert_int_ge(shortened, 30);
}
END_TEST

static const struct {
    const char *before, *after;
} subsumptions[] = {
    {"(%and (%lt i 3) (%lt i 5))", "(%lt i 3)"},
    {"(%or (%lt i 3) (%lt i 5))", "(%lt i 5)"},
    {"(%and (%lt i m) (%lt i m))", "(%lt i m)"},
    {"(%and (%lt i m) (%lt m i))", "0"},
    {"(%or (%lt i m) (%le m i))", "1"},
    {"(%and (%lt i j) (%and (%lt i m) (%lt j m)))", "(%and (%lt i j) (%lt j m))"},
    {"(%and (%le 0 i) (%le 0 j))", "1"},
    {"(%and (%lt i m) (%lt j n))", "(%and (%lt i m) (%lt j n))"},
    {"(%or (%lt f g) (%le g f))", "(%or (%lt f g) (%le g f))"},
};

START_TEST(drops_what_the_other_parts_imply)
{
    declare(proof_variables);
    ASSERT_PRINTS(subsume(assuming("1"), waist(subsumptions[_i].before)), subsumptions[_i].after);
}
END_TEST

/* Backchaining */

static const char family[] =
    "(clause (parent ann bob)) (clause (parent bob cy)) (clause (parent bob di))\n"
    "(clause (ancestor ?a ?b) (parent ?a ?b))\n"
    "(clause (ancestor ?a ?c) (parent ?a ?b) (ancestor ?b ?c))\n"
    "(clause (childless ?a) (not (parent ?a _)))\n"
    "(clause (last-heir ?a ?b) (ancestor ?a ?b) (childless ?b) (not (same ?b cy)))\n"
    "(clause (same ?x ?x))\n"
    "(clause (both _ _ yes))\n"
    "(clause (swap (pair ?x ?y) (pair ?y ?x)))\n"
    "(clause (holds-itself yes) (same ?x (box ?x)))\n"
    "(clause (linked ?z) (same ?x ?y) (same ?y ?z) (same ?x 7))\n"
    "(clause (factorial 0 1))\n"
    "(clause (factorial ?n ?f) {< 0 ?n} (is ?m {- ?n 1}) (factorial ?m ?g) (is ?f {* ?n ?g}))\n"
    "(clause (second ?list ?x) (is (_ ?x) ?list))\n"
    "(clause (seconds ?pairs ?all) (is ?all {each (((_ ?x) ?pairs)) ?x}))\n"
    "(clause (all-small ?xs yes) {all? {each ((?x ?xs)) {< ?x 5}}})\n"
    "(clause (deep ?x) (deep (box ?x)))\n"
    "(clause (bit 0)) (clause (bit 1))\n"
    "(clause (byte) (bit _) (bit _) (bit _) (bit _) (bit _) (bit _) (bit _) (bit _))\n"
    "(clause (wide _) (byte) (byte) (byte) (parent cy _))\n";

static engine *with_family(void)
{
    engine *e = engine_new();
    engine_add_declarers(e, backchain_declarers);
    load_pack(e, family);
    return e;
}

static const struct {
    const char *question, *answer;
} questions[] = {
    {"(parent bob)", "cy"},
    {"(parent cy)", NULL},
    {"(unheard-of)", NULL},
    {"(last-heir ann)", "di"},
    {"(same (a (b)))", "(a (b))"},
    {"(both 1 2)", "yes"},
    {"(swap (pair 1 (2)))", "(pair (2) 1)"},
    {"(swap (triple 1 2))", NULL},
    {"(holds-itself)", NULL},
    {"(linked)", "7"},
    {"(factorial 10)", "3628800"},
    {"(factorial -1)", NULL},
    {"(second (a b))", "b"},
    {"(seconds ((a b) (c d)))", "(b d)"},
    {"(all-small (1 4))", "yes"},
    {"(all-small (1 5))", NULL},
    {"(second (a b c))", NULL},
};

START_TEST(backchaining_finds_the_first_answer)
{
    const term *answer = backchain_which(with_family(), plain(questions[_i].question));
    ck_assert_pstr_eq(answer ? print_term(answer) : NULL, questions[_i].answer);
}
END_TEST

START_TEST(backchaining_uses_asserted_facts)
{
    engine *e = with_family();
    ck_assert(backchain_holds(e, plain("(ancestor ann di)")));
    ck_assert(!backchain_holds(e, plain("(ancestor ann ed)")));
    backchain_assert(e, plain("(parent di ed)"));
    ck_assert(backchain_holds(e, plain("(ancestor ann ed)")));
    ck_assert(!backchain_holds(e, plain("(childless di)")));
    engine_disable(e, "backchaining");
    ck_assert(!backchain_holds(e, plain("(ancestor ann ed)")));
}
END_TEST

static void ask(void *predicate)
{
    backchain_number(with_family(), predicate);
}

START_TEST(a_runaway_search_ends_in_an_error)
{
    ASSERT_FAILS(ask, "deep", "pack:16:9: error: the search for (deep");
    ASSERT_FAILS(ask, "wide", "does not end");
    ASSERT_FAILS(ask, "parent", "gives no number for (parent ?n)");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, exact_integers_agree_with_gmp, operations);
    tcase_add_test(tests, exact_integers_cross_the_edge_and_come_back);
    ADD_TABLE_TEST(tests, fourier_motzkin_agrees_with_enumeration, systems);
    ADD_TABLE_TEST(tests, fourier_motzkin_is_exact, written_systems);
    ADD_TABLE_TEST(tests, proves_what_follows_and_no_more, proofs);
    tcase_add_test(tests, relations_between_variables_need_fourier_motzkin);
    tcase_add_test(tests, facts_of_one_place_do_not_reach_another);
    ADD_TABLE_TEST(tests, proofs_agree_with_enumeration, worlds);
    ADD_TABLE_TEST(tests, subsumption_agrees_with_enumeration, worlds);
    ADD_TABLE_TEST(tests, drops_what_the_other_parts_imply, subsumptions);
    ADD_TABLE_TEST(tests, backchaining_finds_the_first_answer, questions);
    tcase_add_test(tests, backchaining_uses_asserted_facts);
    tcase_add_test(tests, a_runaway_search_ends_in_an_error);
}
