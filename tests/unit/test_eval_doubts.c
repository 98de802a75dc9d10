/* The evaluator's error bounds hold for each way to regroup a sum, and are 0 where they can be. */
#include "fixtures.h"

#include "infer/types.h"
#include "run/values.h"

#include <math.h>

static machine *doubting_machine(void)
{
    machine *m = machine_new(core_engine());
    machine_carry_doubts(m);
    return m;
}

static const char *range_text(const char *text)
{
    term *t = waist(text);
    doubt d = value_doubt(machine_evaluate(doubting_machine(), t));
    word type = type_number(t);
    if (doubt_is_unknown(&d, type))
        return "unknown";
    if (doubt_is_none(&d))
        return "exact";
    return element_is_float(type) ? text_format("%.4g %.4g", d.low.real, d.high.real)
                                  : text_format("%d %d", (int)d.low.integer, (int)d.high.integer);
}

#define HALF "(%add (%add 0.1 0.2) 0.2)"
#define BIT "(%convert i64 " HALF ")"

static const struct {
    const char *term, *range;
} ranges[] = {
    {"(%add 0.1 0.2)", "exact"},
    {"(%sqrt (%fdiv (%mul 0.1 0.3) (%sub 0.7 0.2)))", "exact"},
    {"(%math exp (%mul 0.1 0.3))", "exact"},
    {"(%add (%add (%mul 0.25 255.0) (%mul 0.5 77.0)) 3.0)", "exact"},
    {"(%add (%add 16777215.0 1.0) 1.0)", "1.678e+07 1.678e+07"},
    {"(%sub (%add 1.0 2.0) 3.0)", "-0 0"},
    {"(%fdiv 1.0 (%sub (%add 1.0 2.0) 3.0))", "unknown"},
    {"(%sub (%add 1e8 1.5) 1e8)", "-47.68 47.68"},
    {"(%sub (%add 3e38 3e38) 3e38)", "unknown"},
    {"(%add (%add 0.1 inf) 0.2)", "exact"},
    {"(%add (%add 3e38 3e38) nan)", "exact"},
    {"(%ne " HALF " " HALF ")", "exact"},
    {"(%lt " HALF " 0.5001)", "exact"},
    {"(%lt " HALF " 0.5)", "0 1"},
    {"(%convert u8 (%add " HALF " 0.01))", "exact"},
    {"(%add (%mul 10 " BIT ") 3)", "3 13"},
    {"(%if (%lt " HALF " 0.5) 7 -2)", "-2 7"},
    {"(%get (%array 4 9) " BIT ")", "unknown"},
    {"(%reduce (%over (i 0 " BIT ")) 1 (%fn (%bind x y) (%add x y)) 0 1)", "unknown"},
    {"(%reduce (%over (i 0 3)) " BIT " (%fn (%bind x y) (%add x y)) 0 1)", "0 3"},
    {"(%field 0 (%while (%bind k) (%tuple 0) (%lt k " BIT ") (%do (%next (%add k 1)))))",
     "unknown"},
};

START_TEST(gives_each_result_its_range)
{
    ck_assert_str_eq(range_text(ranges[_i].term), ranges[_i].range);
}
END_TEST

/* Each array has a kind of its own, so vast numbers meet tiny ones. */
static const float *drawn(values_source *source, machine *m, const char *name)
{
    array *a = array_new(W_F32, 1, (int64_t[]){4});
    values_fill(source, a, (values_kind)values_below(source, VALUES_KIND_COUNT), NULL);
    for (int k = 0; k < 4; k++)
        machine_set(m, waist(text_format("%s%d", name, k)), (value){.number = array_get(a, k)});
    return a->data;
}

START_TEST(admits_every_way_to_apply_a_separable_template)
{
    for (int k = 0; k < 4; k++)
        declare(text_format("(a%d f32) (w%d f32)", k, k));
    term *sum = waist("(%add (%add (%add (%mul (%mul w0 w2) a0) (%mul (%mul w0 w3) a1))"
                      " (%mul (%mul w1 w2) a2)) (%mul (%mul w1 w3) a3))");
    machine *m = doubting_machine();
    values_source source = {0};
    int judged = 0, differing = 0;
    for (int trial = 0; trial < 40000; trial++) {
        const float *a = drawn(&source, m, "a"), *w = drawn(&source, m, "w");
        const float ways[] = {
            w[0] * (w[2] * a[0] + w[3] * a[1]) + w[1] * (w[2] * a[2] + w[3] * a[3]),
            fmaf(w[3], fmaf(w[1], a[3], w[0] * a[1]), w[2] * fmaf(w[0], a[0], w[1] * a[2])),
            (a[3] * w[3] * w[1] + a[0] * w[0] * w[2]) + (a[2] * w[1] * w[2] + a[1] * w[3] * w[0])};
        doubt d = value_doubt(machine_evaluate(m, sum));
        for (int k = 0; k < COUNT_OF(ways); k++)
            REQUIRE(doubt_admits(&d, (scalar){.real = ways[k]}, W_F32),
                    "trial %d: way %d gives %a, outside %a to %a", trial, k, ways[k], d.low.real,
                    d.high.real);
        judged += !doubt_is_vague(&d, W_F32);
        differing += !doubt_is_vague(&d, W_F32) && isfinite(ways[0]) && ways[0] != d.number.real;
    }
    ck_assert_int_gt(judged, 10000);
    ck_assert_int_gt(differing, 2000);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, gives_each_result_its_range, ranges);
    tcase_add_test(tests, admits_every_way_to_apply_a_separable_template);
}
