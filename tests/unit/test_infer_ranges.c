/* Value ranges, against enumeration. */
#include "fixtures.h"

#include "infer/range.h"
#include "infer/scalar.h"
#include "infer/types.h"

#include <math.h>

static bool holds_value(range r, scalar x, word type)
{
    if (type == W_I64)
        return r.low <= x.integer && x.integer <= r.high;
    return isnan(x.real) ? r.may_be_nan : r.real_low <= x.real && x.real <= r.real_high;
}

static const char *show_range(range r, word type)
{
    const term *bounds = range_as_bounds(r, type);
    return bounds ? print_term(bounds) : "anything";
}

/* Whether the ends of the range were reached. Every sample must be inside it. */
static bool check_range(term *fact, term *t)
{
    static engine *bare;
    bare = bare ? bare : engine_new();
    range r = range_of(facts_assume(facts_new(bare), fact), t);
    word type = type_number(t);
    bool reaches_low = false;
    bool reaches_high = false;
    for (sampler s = sampler_for(LIST(fact, t)); sampler_next(&s);) {
        if (!sampler_holds(&s, fact))
            continue;
        scalar x = sampler_value(&s, t);
        REQUIRE(holds_value(r, x, type), "given %s, %s has the range %s, but is %s at %s",
                print_term(fact), print_term(t), show_range(r, type),
                print_term(scalar_term(x, type)), sampler_show(&s));
        reaches_low |= type == W_I64 ? x.integer == r.low : x.real == r.real_low;
        reaches_high |= type == W_I64 ? x.integer == r.high : x.real == r.real_high;
    }
    return reaches_low && reaches_high;
}

/* Integers */

enum { SMALL_INTERVALS = 8 };

static const char *const intervals[] = {
    "0 0",
    "-1 -1",
    "1 4",
    "0 9",
    "-7 -2",
    "-5 0",
    "-3 6",
    "-8 1",
    "60 66",
    "-130 -125",
    "250 258",
    "0 65535",
    "3037000497 3037000502",
    "4611686018427387902 4611686018427387906",
    "9223372036854775805 9223372036854775807",
    "-9223372036854775808 -9223372036854775806",
    "-9223372036854775808 0",
    "0 9223372036854775807",
    "-9223372036854775808 9223372036854775807",
};

/* A tight one has the least range possible on the small intervals. */
static const struct {
    const char *term;
    bool is_tight;
} integer_operations[] = {
    {"(%add x y)", true},
    {"(%sub x y)", true},
    {"(%mul x y)", true},
    {"(%mul x x)", true},
    {"(%neg x)", true},
    {"(%abs x)", true},
    {"(%min x y)", true},
    {"(%max x y)", true},
    {"(%div x y)", true},
    {"(%mod x y)", false},
    {"(%isqrt x)", true},
    {"(%bit-and x y)", false},
    {"(%bit-or x y)", false},
    {"(%bit-xor x y)", false},
    {"(%popcount x)", false},
    {"(%shl x y)", false},
    {"(%shr x y)", false},
    {"(%shl x 3)", true},
    {"(%shr x 1)", true},
    {"(%eq x y)", false},
    {"(%ne x y)", false},
    {"(%lt x y)", false},
    {"(%le x y)", false},
    {"(%not (%lt x y))", false},
    {"(%and (%lt x 0) (%or (%lt y 0) (%lt x y)))", false},
    {"(%tagged edge (%lt x y))", false},
    {"(%if (%lt x y) x y)", false},
    {"(%convert u8 x)", true},
    {"(%convert i8 x)", true},
    {"(%convert u32 x)", true},
    {"(%convert i64 x)", true},
    {"(%convert f32 x)", true},
    {"(%convert f64 x)", true},
    {"(%wrap i8 x)", true},
    {"(%wrap u8 x)", false},
    {"(%wrap i32 x)", true},
    {"(%wrap i64 x)", true},
    {"(%get (%array x y) 1)", false},
    {"(%reduce (%over (p -1 3)) (%ne p y) (%fn (%bind s t) (%add s t)) y (%mul p x))", false},
    {"(%reduce (%over (p 0 (%min x 4))) 1 (%fn (%bind s t) (%add s t)) 0 y)", false},
    {"(%reduce (%over (p 0 3) (q p 3)) 1 (%fn (%bind s t) (%add s t)) x y)", false},
    {"(%reduce (%over (p 0 (%min x 3))) 1 (%fn (%bind s t) (%min s t)) y (%sub x p))", false},
    {"(%reduce (%over (p 0 3)) 1 (%fn (%bind s t) (%mul s t)) x y)", false},
};

START_TEST(integer_ranges_hold_every_value)
{
    for (int i = 0; i < COUNT_OF(intervals); i++) {
        for (int j = 0; j < COUNT_OF(intervals); j++) {
            declare(text_format("(x i64 %s) (y i64 %s)", intervals[i], intervals[j]));
            bool is_tight = check_range(term_integer(1), waist(integer_operations[_i].term));
            REQUIRE(is_tight || !integer_operations[_i].is_tight || i >= SMALL_INTERVALS ||
                        j >= SMALL_INTERVALS,
                    "%s has too wide a range for (%s) and (%s)", integer_operations[_i].term,
                    intervals[i], intervals[j]);
        }
    }
}
END_TEST

/* Floats */

static const char *const float_intervals[] = {
    "",
    "0.0 0.0",
    "-0.0 -0.0",
    "0.0 1.0",
    "-1.0 -0.0",
    "-2.5 0.5",
    "1.0 255.5",
    "1e-45 0.5",
    "1.0 3e38",
    "-3e38 3e38",
    "0.0 inf",
    "-inf -1.0",
    "-inf inf",
    "inf inf",
    "2147483520.0 2147483648.0",
    "-9.3e18 9.3e18",
};

static const char *const float_operations[] = {
    "(%add x y)",
    "(%sub x y)",
    "(%mul x y)",
    "(%mul x x)",
    "(%fdiv x y)",
    "(%neg x)",
    "(%abs x)",
    "(%min x y)",
    "(%max x y)",
    "(%sqrt x)",
    "(%floor x)",
    "(%ceil x)",
    "(%trunc x)",
    "(%math log x)",
    "(%math log2 x)",
    "(%math exp x)",
    "(%math pow x y)",
    "(%bits x)",
    "(%from-bits f32 (%bits x))",
    "(%lt x y)",
    "(%if (%lt x y) x y)",
    "(%convert f32 x)",
    "(%convert f64 x)",
    "(%convert u8 x)",
    "(%convert i32 x)",
    "(%convert i64 x)",
    "(%convert i8 (%max (%abs x) y))",
    "(%sqrt (%min (%abs x) (%abs y)))",
    "(%add (%mul x y) (%neg (%mul y y)))",
};

START_TEST(float_ranges_hold_every_value)
{
    enum { COUNT = COUNT_OF(float_intervals) };
    for (int pair = 0; pair < 2 * COUNT * COUNT; pair++) {
        const char *type = pair % 2 ? "f32" : "f64";
        declare(text_format("(x %s %s) (y %s %s)", type, float_intervals[pair / 2 % COUNT], type,
                            float_intervals[pair / 2 / COUNT]));
        check_range(term_integer(1), waist(float_operations[_i]));
    }
}
END_TEST

/* Whole expressions, under facts */

static const char expressions[] =
    "((Constant (-7 -2 -1 0 1 2 3 63 255 4294967296 9223372036854775807 -9223372036854775808))"
    " (Binary (%add %sub %mul %min %max %div %mod %bit-and %bit-or %bit-xor %shl %shr))"
    " (Integer (x y z x y z Constant)"
    "   (Binary Integer Integer) (Binary Integer Integer) (Binary Integer Constant) (%abs Integer)"
    "   (%neg Integer) (%isqrt Integer) (%wrap i8 Integer) (%convert u8 Integer)"
    "   (%if Comparison Integer Integer) (%convert i16 (%sqrt (%convert f32 Integer))))"
    " (Relation (%lt %le %eq %ne))"
    " (Comparison ((Relation Integer Integer)))"
    " (Fact (Comparison) (%and Comparison Comparison)))";

static const char *const worlds[] = {"(x i64 -4 4) (y i64 0 7) (z i64 -6 -1)",
                                     "(x i64) (y u8) (z i64 -1 1)"};

START_TEST(ranges_of_random_expressions_hold_every_value)
{
    declare(worlds[_i]);
    random_seed(_i);
    const term *grammar = plain(expressions);
    int tight = 0;
    for (int trial = 0; trial < 2000; trial++) {
        term *fact = random_waist(grammar, "Fact", random_between(1, 3));
        tight += check_range(fact, random_waist(grammar, "Integer", random_between(1, 3)));
    }
    ck_assert_int_ge(tight, 500);
}
END_TEST

static const struct {
    const char *facts, *term, *range;
} known_ranges[] = {
    {"1", "(%sub (%get a 0) (%mul 2 (%get a 1)))", "(-510 255)"},
    {"1", "(%reduce (%over (p 0 9)) 1 (%fn (%bind s t) (%add s t)) 0 (%get a p))", "(0 2295)"},
    {"1", "(%collect (%over (p 0 5)) (%mul p p))", "(0 16)"},
    {"1", "(%mod x 8)", "(0 7)"},
    {"1", "(%bit-and x 255)", "(0 255)"},
    {"1", "(%fdiv (%convert f32 (%get a 0)) 2.0)", "(0.0 127.5)"},
    {"1", "(%fdiv 1.0 (%convert f32 (%get a 0)))", "anything"},
    {"(%and (%lt i m) (%le m 10))", "i", "(0 9)"},
    {"(%and (%le (%mul 3 x) -4) (%le -100 x))", "i", "(0 281474976710656)"},
    {"(%le (%mul 3 i) 10)", "i", "(0 3)"},
    {"(%le 10 (%mul 3 i))", "(%min i 9)", "(4 9)"},
};

START_TEST(finds_useful_ranges)
{
    declare("(m size) (i index) (x i64) (a (%array-of u8 m))");
    term *t = waist(known_ranges[_i].term);
    ck_assert_str_eq(show_range(range_of(assuming(known_ranges[_i].facts), t), type_number(t)),
                     known_ranges[_i].range);
}
END_TEST

START_TEST(a_promise_counts_only_where_it_is_trusted)
{
    declare("(a (%array-of u16 4))");
    waist("a")->notes->promise = plain("(0 1023)");
    facts *known = assuming("1");
    ck_assert_int_eq(range_of(facts_trusting_promises(known), waist("(%get a 0)")).high, 1023);
    ck_assert_int_eq(range_of(known, waist("(%get a 0)")).high, 65535);
}
END_TEST

static const struct {
    int64_t low, high;
    int bits;
    word type;
} narrowings[] = {{0, 127, 8, W_I8},         {0, 128, 8, W_U8},          {-1, 128, 8, W_I16},
                  {0, 1, 16, W_I16},         {0, 65535, 8, W_U16},       {0, 65536, 8, W_I32},
                  {0, UINT32_MAX, 8, W_U32}, {-1, UINT32_MAX, 8, W_I64}, {-129, 0, 8, W_I16}};

START_TEST(picks_the_narrowest_type)
{
    range r = {.low = narrowings[_i].low, .high = narrowings[_i].high};
    ck_assert_int_eq(range_narrowest(r, narrowings[_i].bits), narrowings[_i].type);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, integer_ranges_hold_every_value, integer_operations);
    ADD_TABLE_TEST(tests, float_ranges_hold_every_value, float_operations);
    ADD_TABLE_TEST(tests, ranges_of_random_expressions_hold_every_value, worlds);
    ADD_TABLE_TEST(tests, finds_useful_ranges, known_ranges);
    tcase_add_test(tests, a_promise_counts_only_where_it_is_trusted);
    ADD_TABLE_TEST(tests, picks_the_narrowest_type, narrowings);
}
