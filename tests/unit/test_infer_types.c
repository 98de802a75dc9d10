/* The types of waist terms, and what they bind. */
#include "fixtures.h"

#include "infer/types.h"
#include "infer/waist.h"

static const char typed_variables[] = "(m size) (n size) (x u8) (f f32) (d f64)"
                                      "(a (%array-of u8 m n)) (v (%array-of f32 n))";

#define SUM "(%fn (%bind s t) (%add s t))"

static const struct {
    const char *term, *type;
} typings[] = {
    {"x", "u8"},
    {"(%add x x)", "i64"},
    {"(%lt f f)", "i64"},
    {"(%convert u8 f)", "i64"},
    {"(%math pow d (%convert f64 f))", "f64"},
    {"(%from-bits f64 (%bits f))", "f64"},
    {"(%get a 0 x)", "i64"},
    {"(%array (%array 1 2 3) (%array 4 5 6))", "(%array-of i64 2 3)"},
    {"(%field 1 (%if x (%tuple x f) (%tuple 1 2.0)))", "f32"},
    {"(%collect (%over (i 0 n) (j 0 m)) (%tuple i f))", "(%array-of (%tuple-of i64 f32) n m)"},
    {"(%reduce (%over (i 0 n)) 1 " SUM " 0 i)", "i64"},
    {"(%filter (%over (i 0 n)) x (%get v i) m)", "(%array-of f32 m)"},
    {"(%while (%bind s) (%tuple 0) (%lt s 5) (%do (%next (%add s 1))))", "(%tuple-of i64)"},
};

START_TEST(infers_types_and_shapes)
{
    declare(typed_variables);
    ASSERT_PRINTS(type_of(waist(typings[_i].term)), typings[_i].type);
}
END_TEST

static const struct {
    const char *term, *error;
} mistypings[] = {
    {"(%add x f)", "its operands must have one type"},
    {"(%add f d)", "its operands must have one type"},
    {"(%add x)", "its operands miscount"},
    {"(%math sin f f f)", "its operands miscount"},
    {"(%bits x)", "it needs floats"},
    {"(%from-bits f32 f)", "it needs integers"},
    {"(%from-bits u8 x)", "it needs a type that it can give"},
    {"(%add a a)", "its operands must be scalars"},
    {"(%sqrt x)", "it needs floats"},
    {"(%div f f)", "it needs integers"},
    {"(%wrap f32 x)", "it needs a type that it can give"},
    {"(%if f 1 2)", "it needs a condition"},
    {"(%get a 0)", "an index for each axis"},
    {"(%get v f)", "an index must be an integer"},
    {"(%array 1 2.0)", "its elements must have one type"},
    {"(%tuple (%tuple 1 2) 3)", "tuples do not nest"},
    {"(%field 2 (%tuple 1 2))", "a tuple with that field"},
    {"(%field 0)", "ill-typed"},
    {"(%collect (%over (i 1 n)) i)", "start at 0"},
    {"(%collect (%over (i 0 n)) v)", "gives one element"},
    {"(%reduce (%over (i 0 n)) 1 " SUM " 0 f)", "must combine two of its values"},
    {"(%reduce (%over (i 0 n)) 1 " SUM " 0.0 i)", "a zero of its values' type"},
    {"(%scan (%over (i 0 n)) 1 " SUM " i)", "one of its axes"},
    {"(%while (%bind s) (%tuple 0) 1 (%do (%next f)))", "each state keeps its type"},
    {"(unheard-of x)", "it is not a value"},
};

static void find_type(void *text)
{
    type_of(waist(text));
}

START_TEST(refuses_ill_typed_terms)
{
    declare(typed_variables);
    ASSERT_FAILS(find_type, mistypings[_i].term, mistypings[_i].error);
}
END_TEST

START_TEST(substitution_does_not_capture)
{
    declare(typed_variables);
    term *loop = waist("(%reduce (%over (i 0 n)) 1 " SUM " 0 (%mul i x))");
    ASSERT_PRINTS(waist_free_variables(loop), "(n x)");
    term *indices = waist_binders(loop->items[LOOP_OVER], BINDER_INDEX);
    term *changed = waist_substitute(loop, LIST(waist("x")), indices);
    ck_assert(!waist_mentions_any(loop, indices));
    ck_assert(waist_mentions_any(changed, indices));
    ck_assert(waist_is_closed(loop) && !waist_is_closed(changed));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, infers_types_and_shapes, typings);
    ADD_TABLE_TEST(tests, refuses_ill_typed_terms, mistypings);
    tcase_add_test(tests, substitution_does_not_capture);
}
