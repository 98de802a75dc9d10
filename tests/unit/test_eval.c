/* The reference evaluator: what each primitive and each kind of loop means. */
#include "fixtures.h"

#include "eval/evaluate.h"
#include "infer/scalar.h"
#include "infer/types.h"

static const char *show_value(value v, term *type)
{
    term *element = type_element(type);
    if (element->head != W_TUPLE_OF)
        return type_is_array(type) ? show_array(v.array)
                                   : print_term(scalar_term(v.number, element->word));
    text_buffer out = {0};
    for (int k = 1; k < element->count; k++) {
        term *field = element->items[k];
        text_add_format(
            &out, "%s%s", k > 1 ? " " : "",
            show_value(v.fields[k - 1], type_is_array(type) ? term_with(type, 1, field) : field));
    }
    return text_of(&out);
}

static const char *evaluated(const char *text)
{
    term *t = waist(text);
    return show_value(machine_evaluate(machine_new(core_engine()), t), type_of(t));
}

#define LEAST "-9223372036854775808"
#define GREATEST "9223372036854775807"

/* The fields of a tuple are separated by spaces. */
typedef struct {
    const char *term, *value;
} meaning;

static const meaning primitives[] = {
    {"(%add " GREATEST " 1) (%sub " LEAST " 1) (%mul 4294967296 4294967297)",
     LEAST " " GREATEST " 4294967296"},
    {"(%neg " LEAST ") (%abs " LEAST ") (%abs -3) (%min -1 2) (%max -1 2)",
     LEAST " " LEAST " 3 -1 2"},
    {"(%div 7 2) (%div -7 2) (%div 7 -2) (%div -7 -2) (%div 7 0) (%div " LEAST " -1)",
     "3 -4 -4 3 0 " LEAST},
    {"(%mod 7 3) (%mod -7 3) (%mod 7 -3) (%mod -7 -3) (%mod 7 0) (%mod " LEAST " -1)",
     "1 2 -2 -1 0 0"},
    {"(%isqrt -4) (%isqrt 0) (%isqrt 24) (%isqrt 25) (%isqrt " GREATEST ")", "0 0 4 5 3037000499"},
    {"(%bit-and 12 -6) (%bit-or 12 3) (%bit-xor 12 -1) (%popcount -1) (%popcount 11)",
     "8 15 -13 64 3"},
    {"(%shl 3 63) (%shl -3 2) (%shr -7 1) (%shr -7 63) (%shr 7 1)", LEAST " -12 -4 -1 3"},
    {"(%eq 1 1) (%ne 1 1) (%lt 1 1) (%le 1 1) (%and 1 0) (%or 1 0) (%not 0) (%tagged edge 1)",
     "1 0 0 1 0 1 1 1"},
    {"(%eq nan nan) (%ne nan nan) (%lt nan 1.0) (%le 1.0 nan) (%eq 0.0 -0.0)", "0 1 0 0 1"},
    {"(%min nan 1.0) (%min 1.0 nan) (%max nan 1.0) (%max 1.0 nan) (%max 1.0 2.0)",
     "nan nan nan nan 2.0"},
    {"(%add 16777216.0 1.0) (%add (f64 16777216.0) (f64 1.0)) (%mul 1e30 1e30) (%sub inf inf)",
     "16777216.0 16777217.0 inf nan"},
    {"(%fdiv 1.0 -0.0) (%fdiv 1.0 3.0) (%neg 0.0) (%abs -0.0) (%sqrt -1.0) (%sqrt 2.25)",
     "-inf 0.33333334 -0.0 0.0 nan 1.5"},
    {"(%floor -1.5) (%ceil -0.5) (%trunc -1.5) (%math pow 2.0 10.0) (%math log2 8.0)",
     "-2.0 -0.0 -1.0 1024.0 3.0"},
    {"(%convert u8 0.5) (%convert u8 1.5) (%convert u8 2.5) (%convert u8 255.5) (%convert u8 nan)",
     "0 2 2 255 0"},
    {"(%convert i8 -200) (%convert u16 -1) (%convert i64 1e19) (%convert i64 -inf)",
     "-128 0 " GREATEST " " LEAST},
    /* Through a double, the last would be rounded twice, and down. */
    {"(%convert f32 16777217) (%convert i64 (%convert f32 4611686293305294849))",
     "16777216.0 4611686568183201792"},
    {"(%wrap u8 -1) (%wrap i8 200) (%wrap u32 -1) (%wrap i16 65536) (%wrap i64 -5)",
     "255 -56 4294967295 0 -5"},
};

START_TEST(gives_each_primitive_its_meaning)
{
    ck_assert_str_eq(evaluated(text_format("(%%tuple %s)", primitives[_i].term)),
                     primitives[_i].value);
}
END_TEST

#define SUM "(%fn (%bind s t) (%add s t))"
#define DIGITS "(%fn (%bind s t) (%add (%mul 10 s) t))" /* shows the order of combining */
#define DATA "(%array 3 1 4 1 5)"
#define PAIR "(%tuple-of i64 i64)"
#define FIRST_BEST                                                                                 \
    "(%fn (%bind (s " PAIR ") (t " PAIR ")) (%if (%lt (%field 0 t) (%field 0 s)) t s))"

static const meaning loops[] = {
    {"(%array (%array 1.5 2.0) (%array 3.0 4.0))", "[[1.5 2.0] [3.0 4.0]]"},
    {"(%get (%array (%array 1 2 3) (%array 4 5 6)) 1 0)", "4"},

    {"(%collect (%over (i 0 2) (j 0 3)) (%add (%mul 10 i) j))", "[[0 1 2] [10 11 12]]"},
    {"(%collect (%over (i 0 2) (j 0 0)) i)", "[[] []]"},
    {"(%collect (%over) 7)", "7"},
    {"(%collect (%over (i 0 2)) (%tuple i (%convert f32 i)))", "[0 1] [0.0 1.0]"},
    {"(%get (%collect (%over (i 0 3)) (%tuple i (%neg i))) 2)", "2 -2"},

    {"(%reduce (%over (i 0 5)) 1 " DIGITS " 9 (%get " DATA " i))", "931415"},
    {"(%reduce (%over (i 1 3) (j i 4)) (%ne j 2) " DIGITS " 0 j)", "133"},
    {"(%reduce (%over (i 3 1)) 1 " SUM " 7 i)", "7"},
    {"(%reduce (%over (i 0 5)) 1 " FIRST_BEST " (%tuple 99 -1) (%tuple (%get " DATA " i) i))",
     "1 1"},
    {"(%collect (%over (i 0 3)) (%reduce (%over (k (%get (%array 0 2 2) i) "
     "(%get (%array 2 2 5) i))) 1 " SUM " 0 (%get " DATA " k)))",
     "[4 0 10]"},

    {"(%scan (%over (i 0 5)) 0 " DIGITS " (%get " DATA " i))", "[3 31 314 3141 31415]"},
    {"(%scan (%over (i 0 2) (j 0 3)) 0 " DIGITS " (%add i (%add j 1)))", "[[1 2 3] [12 23 34]]"},
    {"(%scan (%over (i 0 2) (j 0 3)) 1 " DIGITS " (%add i (%add j 1)))", "[[1 12 123] [2 23 234]]"},
    {"(%scan (%over (i 0 3)) 0 " FIRST_BEST " (%tuple (%get " DATA " i) i))", "[3 1 1] [0 1 1]"},

    /* Indices outside the vector are left out, and the start is not changed. */
    {"(%scatter (%over (i 0 5)) " DIGITS " (%array 0 0 7 0) (%sub (%get " DATA " i) 1) (%add i 1))",
     "[24 0 71 3]"},
    {"(%tuple (%scatter (%over (i -1 1)) " SUM " " DATA " i 5) " DATA ")",
     "[8 1 4 1 5] [3 1 4 1 5]"},

    {"(%filter (%over (i 0 5)) (%lt 1 (%get " DATA " i)) (%tuple i (%get " DATA " i)) 3)",
     "[0 2 4] [3 4 5]"},
    {"(%filter (%over (i 0 4) (j 0 i)) 1 i (%reduce (%over (k 0 4)) 1 " SUM " 0 k))",
     "[1 2 2 3 3 3]"},
    {"(%filter (%over (i 0 5)) 1 i 2)", "[0 1]"},
    {"(%filter (%over (i 0 5)) 0 i 0)", "[]"},

    {"(%recur (%over (i 0 7)) (%bind (y (%array-of i64 7))) (%if (%lt i 2) 1 "
     "(%add (%get y (%max (%sub i 1) 0)) (%get y (%max (%sub i 2) 0)))))",
     "[1 1 2 3 5 8 13]"},
    {"(%recur (%over (i 0 3)) (%bind (y (%array-of i64 3))) (%add (%get y 0) 5))", "[5 10 10]"},

    /* The states change together. */
    {"(%while (%bind a b) (%tuple 48 18) (%ne b 0) (%do (%next b (%mod a b))))", "6 0"},
    {"(%while (%bind a) (%tuple 7) (%lt a 0) (%do (%next 0)))", "7"},
    {"(%while (%bind k (v (%array-of i64 3))) (%tuple 0 (%array 1 0 0)) (%lt k 2) (%do (%next "
     "(%add k 1) (%collect (%over (i 0 3)) (%add (%get v i) (%get v (%mod (%sub i 1) 3)))))))",
     "2 [1 2 1]"},
    {"(%while (%bind k s) (%tuple 0 0) (%lt k 3) "
     "(%do (%define step (%add s 2)) (%next (%add k 1) step)))",
     "3 6"},
};

START_TEST(runs_each_kind_of_loop)
{
    declare("(step i64)");
    ck_assert_str_eq(evaluated(loops[_i].term), loops[_i].value);
}
END_TEST

START_TEST(a_value_stands_until_one_of_its_variables_changes)
{
    declare("(x i64) (y i64)");
    term *t = waist("(%collect (%over (i 0 2)) (%add i x))");
    machine *m = machine_new(core_engine());
    machine_set(m, waist("x"), (value){.number.integer = 1});
    const array *first = machine_evaluate(m, t).array;
    machine_set(m, waist("y"), (value){.number.integer = 5});
    ck_assert_ptr_eq(machine_evaluate(m, t).array, first);
    machine_set(m, waist("x"), (value){.number.integer = 10});
    ck_assert_str_eq(show_array(machine_evaluate(m, t).array), "[10 11]");
    ck_assert_str_eq(show_array(first), "[1 2]");
}
END_TEST

static void evaluate_text(void *text)
{
    evaluated(text);
}

START_TEST(refuses_to_leave_memory)
{
    ASSERT_FAILS(evaluate_text, "(%get " DATA " 5)", "reads outside an array");
    ASSERT_FAILS(evaluate_text, "(%get (%array " DATA " " DATA ") 1 -1)", "reads outside an array");
    ASSERT_FAILS(evaluate_text, "(%collect (%over (i 0 4294967296) (j 0 4294967296)) 0)",
                 "too large for memory");
}
END_TEST

START_TEST(an_array_holds_both_ends_of_its_type)
{
    word type = (word)_i;
    array *a = array_new(type, 2, (int64_t[]){1, 3});
    array_set(a, 2, (scalar){.integer = element_least(type)});
    array_set(a, 0, (scalar){.integer = element_greatest(type)});
    ck_assert_int_eq(array_get(a, 0).integer, element_greatest(type));
    ck_assert_int_eq(array_get(a, 1).integer, 0);
    ck_assert_int_eq(array_get(a, 2).integer, element_least(type));
    ck_assert_uint_eq(array_bytes(a), 3 * (size_t)element_bits(type) / 8);
}
END_TEST

START_TEST(works_out_extents_and_facts_from_the_arguments)
{
    const signature *kernel = generator_signature(
        generator_for("(input a u8 (m)) (output b u8 ((div m 2))) (facts (> m 1) (< m 9)) (= b 0)",
                      "c"),
        0);
    array *arguments[] = {NULL, NULL, array_new(W_I64, 0, NULL)};
    array_set(arguments[2], 0, (scalar){.integer = 7});
    ck_assert_int_eq(evaluate_extent(kernel, arguments, kernel->parameters.items[1].extents[0]), 3);
    ck_assert_ptr_null(evaluate_broken_fact(kernel, arguments));
    array_set(arguments[2], 0, (scalar){.integer = 9});
    ck_assert_str_eq(evaluate_broken_fact(kernel, arguments), "(< m 9)");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, gives_each_primitive_its_meaning, primitives);
    ADD_TABLE_TEST(tests, runs_each_kind_of_loop, loops);
    tcase_add_test(tests, a_value_stands_until_one_of_its_variables_changes);
    tcase_add_test(tests, refuses_to_leave_memory);
    tcase_add_loop_test(tests, an_array_holds_both_ends_of_its_type, W_U8, W_I64 + 1);
    tcase_add_test(tests, works_out_extents_and_facts_from_the_arguments);
}
