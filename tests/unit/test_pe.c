/* The partial evaluator, and the rule sets that must keep a value's bits as it does. */
#include "fixtures.h"

#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "pe/partial.h"
#include "pe/sums.h"
#include "transform/pack.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

#include <string.h>

static term *apply_rules(facts *known, const char *rules, term *t)
{
    engine *e = known->engine;
    pack_use(e, term_symbol("targets/vectors"));
    e->facts = known;
    return rewrite_bottom_up(e, phase_rules(e, term_symbol(rules)), t);
}

/* Floats are interned by their bits, with one NaN for all. */
static void check_same_values(term *fact, term *before, term *after)
{
    word type = type_number(before);
    REQUIRE(type_number(after) == type, "%s became %s, of another type", print_term(before),
            print_term(after));
    for (sampler s = sampler_for(LIST(fact, before)); sampler_next(&s);) {
        if (!sampler_holds(&s, fact))
            continue;
        scalar x = sampler_value(&s, before);
        scalar y = sampler_value(&s, after);
        REQUIRE(x.integer == y.integer || scalar_term(x, type) == scalar_term(y, type),
                "given %s, %s became %s; at %s that is %s instead of %s", print_term(fact),
                print_term(before), print_term(after), sampler_show(&s),
                print_term(scalar_term(y, type)), print_term(scalar_term(x, type)));
    }
}

/* Random expressions */

static const char expressions[] =
    "((Small (-2 -1 0 1 2 3))"
    " (Constant (Small Small Small Small 4 7 8 10 255 -128 65536 4611686018427387904"
    "   9223372036854775807 -9223372036854775807 -9223372036854775808))"
    " (Divisor (2 3 4 5 7 9 16 25 255 1000 65537 2147483647))"
    " (Leaf (x y z))"
    " (Narrow (u8 i8 u16 i16 u32 i32 i64))"
    " (Arithmetic (%add %add %add %sub %sub %sub %mul %min %max))"
    " (Binary (%div %mod %bit-and %bit-or %bit-xor %shl %shr))"
    " (Sum (Leaf Leaf Constant) (%add Sum Sum) (%sub Sum Sum) (%neg Sum) (%mul Constant Sum))"
    " (Integer (Leaf Leaf Constant)"
    "   (Arithmetic Integer Integer) (Arithmetic Integer Integer) (Arithmetic Integer Integer)"
    "   (Binary Integer Integer) (%mul Constant Integer) (%neg Integer) (%abs Integer) Sum Sum"
    "   (%div Integer Divisor) (%mod Integer Divisor) (%isqrt Integer) (%popcount Integer)"
    "   (%convert Narrow Integer) (%wrap Narrow Integer) (%convert Narrow Float) Condition"
    "   (%if Condition Integer Integer) (%if Condition (%add Leaf Integer) Leaf)"
    "   (%field 1 (%if Condition (%tuple Float Integer) (%tuple Float Integer)))"
    "   (%get (%array Integer Constant Integer) (%mod Integer 3))"
    "   (%get (%collect (%over (k 0 4)) (Arithmetic k Integer)) (%bit-and Integer 3))"
    "   (%reduce (%over (p Small Small)) (Relation p Integer)"
    "            (%fn (%bind s t) (Arithmetic s t)) Integer (Arithmetic p Integer))"
    "   (%reduce (%over (p Small (%bit-and Integer 3))) Condition"
    "            (%fn (%bind s t) (Arithmetic s t)) Integer (%if (Relation p Leaf) p Integer)))"
    " (Real (0.0 -0.0 1.0 -1.0 2.0 -2.0 0.5 3.0 0.1 255.0 1e-38 1e30 inf nan))"
    " (Rounding (%neg %neg %abs %sqrt %floor %ceil %trunc))"
    " (Float (f Real (%convert f32 Leaf))"
    "   (Arithmetic Float Float) (Arithmetic Float Float) (%mul Real Float) (%fdiv Float Real)"
    "   (%fdiv Float Float) (Rounding Float) (Rounding Float) (%math log Float)"
    "   (%convert f32 Integer) (%convert f32 Float) (%if Condition Float Float)"
    "   (%convert f32 (Arithmetic (%convert f64 Float) (%convert f64 Integer)))"
    "   (%reduce (%over (p 0 Small)) (Relation p Leaf)"
    "            (%fn (%bind (s f32) (t f32)) (%add s t)) Real (%mul (%convert f32 p) Float)))"
    " (Relation (%lt %le %eq %ne))"
    " (Comparison ((Relation Sum Sum)) (Relation Integer Integer) (Relation Sum Sum))"
    " (Condition (Comparison) Comparison Comparison (Relation Float Float) (%not Condition)"
    "   (%and Condition Condition) (%or Condition Condition) (%tagged edge Condition)"
    "   (%eq Condition 0) (%ne Condition 0) (%lt (%max Integer Small) Leaf))"
    " (Fact (1 Comparison) Comparison (%and Comparison Comparison))"
    " (Value (Integer) Integer Integer Float Condition))";

static const char *const worlds[] = {
    "(x i64 -3 3) (y i64 0 4) (z i64 -1 1) (f f32)",
    "(x index 0 5) (y size 0 5) (z index -2 1) (f f32 -2.5 300.0)",
    "(x index) (y size) (z index -1 1) (f f32 0.0 1.0)",
    "(x i64) (y u8) (z i64 1 2) (f f32 -0.0 0.0)",
    "(x i32) (y i16) (z i64 2 3) (f f32 1.0 2.0)",
    ("(x index 9223372036854775804 9223372036854775807) (z index -1 2) (f f32 0.0 inf)"
     "(y size -9223372036854775808 -9223372036854775805)"),
};

enum { TRIALS = 1200 };

START_TEST(simplifying_keeps_every_bit)
{
    declare(worlds[_i]);
    random_seed(_i);
    const term *grammar = plain(expressions);
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        term *fact = random_waist(grammar, "Fact", random_between(0, 3));
        term *before = random_waist(grammar, "Value", random_between(2, 5));
        term *after = pe_simplify(facts_assume(facts_new(core_engine()), fact), before);
        check_same_values(fact, before, after);
        changed += after != before;
    }
    ck_assert_int_ge(changed, TRIALS / 3);
}
END_TEST

static const char *const rule_sets[] = {"clone", "vector-preparation"};

START_TEST(rule_sets_keep_every_bit)
{
    declare(worlds[_i / COUNT_OF(rule_sets)]);
    random_seed(100 + _i);
    const term *grammar = plain(expressions);
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        term *fact = random_waist(grammar, "Fact", random_between(0, 2));
        term *before = random_waist(grammar, "Integer", random_between(1, 3));
        term *after = apply_rules(facts_assume(facts_new(core_engine()), fact),
                                  rule_sets[_i % COUNT_OF(rule_sets)], before);
        if (after != before)
            check_same_values(fact, before, after);
        changed += after != before;
    }
    ck_assert_int_ge(changed, TRIALS / 50);
}
END_TEST

START_TEST(regrouping_sums_keeps_every_bit)
{
    declare(worlds[_i]);
    random_seed(200 + _i);
    const term *grammar = plain(expressions);
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        term *before = random_waist(grammar, trial % 2 ? "Sum" : "Value", random_between(3, 5));
        term *after = sums_regroup(before);
        if (after != before)
            check_same_values(term_integer(1), before, after);
        changed += after != before;
    }
    ck_assert_int_ge(changed, TRIALS / 10);
}
END_TEST

/* Rewrites whose proofs rest on a range, at the values where they would first go wrong */

static int64_t integer_at(machine *m, term *t, term *x, int64_t at)
{
    machine_set(m, x, (value){.number.integer = at});
    return machine_evaluate(m, t).number.integer;
}

static const char *const dividends[] = {"0 255",      "0 2295",       "0 65535",
                                        "-1020 1020", "-32768 32767", "0 16777215"};

START_TEST(division_by_a_constant_needs_no_divide)
{
    declare(text_format("(x i64 %s)", dividends[_i]));
    term *x = waist("x");
    int64_t low = x->notes->bounds->items[0]->integer;
    int64_t high = x->notes->bounds->items[1]->integer;
    machine *m = machine_new(core_engine());
    for (int divisor = 2; divisor < 200; divisor++) {
        term *before = FORM(divisor % 3 ? W_DIV : W_MOD, x, term_integer(divisor));
        term *after = apply_rules(assuming("1"), "vector-preparation", before);
        ck_assert_msg(!strstr(print_term(after), "%div") && !strstr(print_term(after), "%mod"),
                      "%s still divides", print_term(after));
        for (int step = 0; step <= divisor; step++)
            FOR_ITEMS (at, LIST(term_integer(low + step), term_integer(high - step)))
                REQUIRE(
                    integer_at(m, after, x, at->integer) == integer_at(m, before, x, at->integer),
                    "%s is not %s at %s", print_term(after), print_term(before), print_term(at));
    }
}
END_TEST

/* The greatest root for each range; its square less 1 is what a float is likeliest to round up. */
static const int64_t roots[] = {1443, 2896, 4096, 4097, 46340, 33554432, 94906266, 3037000499};

START_TEST(integer_roots_through_floats_are_exact)
{
    term *top = term_integer(roots[_i] * roots[_i]);
    declare(text_format("(x i64 -5 %s)", print_term(top)));
    term *x = waist("x");
    term *after = apply_rules(assuming("1"), "clone", waist("(%isqrt x)"));
    machine *m = machine_new(core_engine());
    ck_assert_int_eq(integer_at(m, after, x, -5), 0);
    for (int64_t root = roots[_i]; root > roots[_i] - 1400; root--)
        REQUIRE(integer_at(m, after, x, root * root) == root &&
                    integer_at(m, after, x, root * root - 1) == root - 1,
                "%s is wrong beside the square of %s", print_term(after),
                print_term(term_integer(root)));
    if (roots[_i] == roots[0])
        ASSERT_CONTAINS(print_term(after), "(%sqrt (%convert f32");
}
END_TEST

/* Particular simplifications */

static const char variables[] = "(m size) (i index) (j index) (x i64) (y i64) (b u8) (f f32)"
                                "(a (%array-of u8 m))";

#define SUM "(%fn (%bind s t) (%add s t))"
#define CENTRE "(%and (%le 1 i) (%lt i (%sub m 1)))"

/* NULL: it must stay as it is. */
static const struct {
    const char *facts, *before, *after;
} simplifications[] = {
    {"1", "(%add (%mul 2 3) (%neg 1))", "5"},
    {"1", "(%add 9223372036854775807 1)", "-9223372036854775808"},
    {"1", "(%add 16777216.0 1.0)", "16777216.0"},
    {"1", "(%add 0 (%mul x 1))", "x"},
    {"1", "(%mul x 0)", "0"},
    {"1", "(%add x (%mul -1 y))", "(%sub x y)"},
    {"1", "(%fdiv f 4.0)", "(%mul f 0.25)"},
    {"1", "(%convert u8 (%shr b 1))", "(%shr b 1)"},
    {"1", "(%abs b)", "b"},
    {"1", "(%sub (%add (%add i 1) j) (%add j 2))", "(%sub i 1)"},
    {"1", "(%lt (%add i 1) m)", "(%lt i (%sub m 1))"},
    {"1", "(%eq (%lt x y) 0)", "(%le y x)"},
    {"1", "(%if (%lt x y) b b)", "b"},
    {"1", "(%field 1 (%tuple x y))", "y"},
    {"1", "(%get (%array (%array 1 2) (%array x y)) 1 0)", "x"},
    {"(%lt i m)", "(%get (%collect (%over (k 0 m)) (%get a k)) i)", "(%get a i)"},
    {"1", "(%reduce (%over (p 0 4) (q 0 3)) (%ne p q) " SUM " 0 (%mul p q))", "13"},
    {"1", "(%reduce (%over (p 0 m)) (%lt p 0) " SUM " x y)", "x"},
    {"1", "(%reduce (%over (p 0 1099511627776) (q 0 0)) 1 " SUM " x y)", "x"},
    {CENTRE, "(%get a (%max (%min (%add i 1) (%sub m 1)) 0))", "(%get a (%add i 1))"},
    {CENTRE, "(%if (%or (%eq i 0) (%eq i (%sub m 1))) 0 x)", "x"},
    {CENTRE, "(%mod (%sub i 1) m)", "(%sub i 1)"},
    {"(%and (%lt 0 m) (%eq i 0))", "(%mod (%sub i 1) m)", "(%sub m 1)"},
    {"(%and (%lt 1 m) (%eq i 0))", "(%tagged edge (%eq i (%sub m 1)))", "0"},
    {"1", "(%add f 0.0)", NULL},
    {"1", "(%mul f 0.0)", NULL},
    {"1", "(%sub f f)", NULL},
    {"1", "(%eq f f)", NULL},
    {"1", "(%fdiv f 3.0)", NULL},
    {"1", "(%add (%add f 1.0) 2.0)", NULL},
    {"1", "(%lt x (%add x 1))", NULL},
    {"1", "(%convert u8 (%add b b))", NULL},
    {"1", "(%reduce (%over (p 0 1000)) 1 " SUM " 0 (%mul p x))", NULL},
    /* A loop's zero is its value when it has no trip, so it may not assume one. */
    {"1", "(%reduce (%over (p 0 m)) 1 " SUM " (%lt 0 m) x)", NULL},
};

START_TEST(simplifies_what_the_facts_allow)
{
    declare(variables);
    term *before = waist(simplifications[_i].before);
    ASSERT_PRINTS(pe_simplify(assuming(simplifications[_i].facts), before),
                  simplifications[_i].after ? simplifications[_i].after : print_term(before));
}
END_TEST

START_TEST(visits_a_shared_term_once)
{
    enum { DOUBLINGS = 200 };
    declare(variables);
    term *t = waist("(%mul f 1.0)");
    for (int i = 0; i < DOUBLINGS; i++)
        t = FORM(W_ADD, t, t);
    ck_assert_int_eq(waist_size(pe_simplify(assuming("1"), t)), DOUBLINGS);
}
END_TEST

START_TEST(tabulates_small_constant_arrays)
{
    declare(variables);
    term *table = waist("(%collect (%over (p 0 2) (q 0 3)) (%add (%mul 10 p) q))");
    ASSERT_PRINTS(pe_tabulate(assuming("1"), table, 6),
                  "(%array (%array 0 1 2) (%array 10 11 12))");
    ck_assert(pe_is_table(pe_tabulate(assuming("1"), table, 6)));
    ck_assert(!pe_is_table(waist("(%array 1 x)")));
    ck_assert_ptr_null(pe_tabulate(assuming("1"), table, 5));
    ck_assert_ptr_null(pe_tabulate(assuming("1"), waist("(%collect (%over (p 0 2)) x)"), 6));
}
END_TEST

static void simplify_text(void *text)
{
    pe_simplify(assuming("1"), waist(text));
}

START_TEST(names_the_rules_that_cycle)
{
    declare(variables);
    load_pack(core_engine(), "(rule there :in partial-evaluation (%floor ?x) => (%ceil ?x))"
                             "(rule back :in partial-evaluation (%ceil ?x) => (%floor ?x))");
    ASSERT_FAILS(simplify_text, "(%floor f)", "without end: there, back");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, simplifying_keeps_every_bit, worlds);
    tcase_add_loop_test(tests, rule_sets_keep_every_bit, 0, COUNT_OF(worlds) * COUNT_OF(rule_sets));
    ADD_TABLE_TEST(tests, regrouping_sums_keeps_every_bit, worlds);
    ADD_TABLE_TEST(tests, division_by_a_constant_needs_no_divide, dividends);
    ADD_TABLE_TEST(tests, integer_roots_through_floats_are_exact, roots);
    ADD_TABLE_TEST(tests, simplifies_what_the_facts_allow, simplifications);
    tcase_add_test(tests, visits_a_shared_term_once);
    tcase_add_test(tests, tabulates_small_constant_arrays);
    tcase_add_test(tests, names_the_rules_that_cycle);
}
