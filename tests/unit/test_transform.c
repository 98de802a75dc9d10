/* Rules, phases, strategies, grammars and packs. */
#include "fixtures.h"

#include "sexpr/reader.h"
#include "transform/grammar.h"
#include "transform/pack.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

#include <sys/stat.h>

static term *rewrite_phase(engine *e, term *program)
{
    return rewrite_bottom_up(e, phase_rules(e, e->current_phase->name), program);
}

/* A bare engine with the pass `rewrite`, the phases `one` and `two`, and this pack. */
static engine *engine_with(const char *pack)
{
    static const pass passes[] = {{"rewrite", rewrite_phase}, {0}};
    engine *e = engine_new();
    engine_add_passes(e, passes);
    load_pack(e, "(phase one) (phase two)");
    load_pack(e, pack);
    return e;
}

typedef struct {
    const char *pack, *subject, *result;
} run;

static term *through_phases(engine *e, const char *subject)
{
    return phases_run(e, read_one("subject", subject), "two");
}

static void perform(void *context)
{
    const run *r = context;
    through_phases(engine_with(r->pack), r->subject);
}

#define HOIST "(deferred hoist :in one (costly ?x) => (name ?x) :carry (let ?x) :to block)"
#define COLOURS                                                                                    \
    "(generic (colour _) :priority 9 => grey) (component (colour sky) => blue)"                    \
    "(rule paint :in one (paint ?x) => {colour ?x})"

static const run runs[] = {
    /* A rule fires only in its phases, which run in order. */
    {"(rule a :in one (a) => (b)) (rule b :in two (b) => (c))", "(f (a))", "(f (c))"},
    {"(rule a :in two (a) => (b)) (rule b :in one (b) => (c))", "(f (a))", "(f (b))"},
    {"(rule a :in (one two) (a) => (b)) (rule c :in two (c) => (a))", "((a) (c))", "((b) (b))"},
    {"(rule-set spare) (rule a :in spare (a) => (b))", "(a)", "(a)"},
    {"(phase between :after one) (rule c :in two (c) => (d))"
     "(rule b :in between (b) => (c)) (rule a :in one (a) => (b))",
     "(a)", "(d)"},

    /* Priority, then the order of loading, whether or not a rule names a head. */
    {"(rule a :in one (f _) => first) (rule b :in one (f 1) => second)", "(f 1)", "first"},
    {"(rule a :in one (f _) => first) (rule b :in one (f 1) :priority 1 => second)", "(f 1)",
     "second"},
    {"(rule a :in one (f _) :priority -1 => first) (rule b :in one (f 1) => second)", "(f 1)",
     "second"},
    {"(rule a :in one (_ 1) => first) (rule b :in one (f _) => second)", "(f 1)", "first"},
    {"(rule a :in one (f ?x) :when {< ?x 0} => first) (rule b :in one (_ 1) => second)", "(F 1)",
     "second"},

    /* Operands first, and results again. */
    {"(rule outer :in one (f (g)) => outer) (rule inner :in one (g) => inner)", "(f (g))",
     "(f inner)"},
    {"(rule count :in one (down ?n) :when {< 0 ?n} :with ?m {- ?n 1} => (s (down ?m)))", "(down 2)",
     "(s (s (down 0)))"},
    {"(rule pick :in one (f _... ?x _...) :with ?y {* ?x ?x} :when {< 5 ?y} => ?y)", "(f 1 2 3 4)",
     "9"},

    /* Functions, and method-transforms over generic components */
    {"(function (size ()) => 0) (function (size (_ ?rest...)) => {+ 1 {size ?rest}})"
     "(rule a :in one (f ?xs...) => {size ?xs})",
     "(f a b c)", "3"},
    {"(commutative plus) (function (kind _ _ 0) => right) (function (kind _ _ _) => other)"
     "(rule a :in one (f ?xs...) => {kind ?xs...})",
     "(f plus 0 1)", "other"},
    {COLOURS, "((paint sky) (paint stone))", "(blue grey)"},

    /* Cargo lands in the nearest such ancestor, before the item that it came from. */
    {HOIST, "(block a (f (g (costly 1))) b)", "(block a (let 1) (f (g (name 1))) b)"},
    {HOIST, "(block (costly (costly 1)))", "(block (let 1) (let (name 1)) (name (name 1)))"},
    {HOIST, "(block (f (costly 1)) (g (costly 1)))", "(block (let 1) (f (name 1)) (g (name 1)))"},
    {HOIST, "(block (costly 1) (block (costly 1)))", "(block (let 1) (name 1) (block (name 1)))"},
    {HOIST, "(block (block (costly 1)) (costly 1))",
     "(block (block (let 1) (name 1)) (let 1) (name 1))"},
    {HOIST "(deferred need :in one (lib ?x) => ?x :carry (include ?x) :to file)",
     "(file (block (f (lib m) (costly 1))))", "(file (include m) (block (let 1) (f m (name 1))))"},

    /* Load-time repetition */
    {"(for N (1 2) (rule r<N> :in one (f N) => (g<N> \"<N>!\")))", "((f 1) (f 2) (f 3))",
     "((g1 \"1!\") (g2 \"2!\") (f 3))"},
    {"(for (T C) ((u8 \"byte\") (f32 \"float\")) (for K (a b)"
     "  (rule <T>-<K> :in one (K T) => (C \"<C> <K>\"))))",
     "((b u8) (a f32))", "((\"byte\" \"byte b\") (\"float\" \"float a\"))"},
    {"(group g (A B) (rule r<A> :in one (f A) => B)) (instances g (1 x)) (instances g (2 y) (3 z))",
     "((f 1) (f 2) (f 3) (f 4))", "(x y z (f 4))"},
};

START_TEST(rewrites_as_the_pack_says)
{
    ASSERT_PRINTS(phases_run(engine_with(runs[_i].pack), plain(runs[_i].subject), "two"),
                  runs[_i].result);
}
END_TEST

START_TEST(the_other_strategies_start_at_the_root)
{
    engine *e =
        engine_with("(rule outer :in one (f (g)) => (h (g))) (rule inner :in one (g) => 0)");
    rule_set *rules = phase_rules(e, term_symbol("one"));
    ASSERT_PRINTS(rewrite_top_down(e, rules, plain("(k (f (g)))")), "(k (h 0))");
    ASSERT_PRINTS(rewrite_root(e, rules, plain("(f (g))")), "(h (g))");
    ASSERT_PRINTS(rewrite_root(e, rules, plain("(k (f (g)))")), "(k (f (g)))");
}
END_TEST

START_TEST(a_result_stands_where_its_subject_did)
{
    const term *result = through_phases(engine_with("(rule a :in one (a) => (b))"), "(f\n (a))");
    ck_assert_str_eq(source_describe(result->items[1]->origin), "subject:2:2");
}
END_TEST

START_TEST(a_shared_term_is_rewritten_once)
{
    engine *e = engine_with("(rule a :in one (a) => (b))");
    e->keeps_history = true;
    term *before = plain("(a)");
    term *after = plain("(b)");
    for (int i = 0; i < 100; i++) {
        before = LIST(before, before);
        after = LIST(after, after);
    }
    ck_assert_ptr_eq(phases_run(e, before, "one"), after);
    ck_assert_ptr_eq(phases_run(e, before, "two"), after);
    ck_assert_int_eq(e->history.count, 1);
}
END_TEST

START_TEST(history_lists_what_fired)
{
    engine *e = engine_with(HOIST COLOURS "(rule last :in two (name _) => done)");
    e->keeps_history = true;
    through_phases(e, "(block (costly (paint sky)) (paint x))");
    ck_assert_str_eq(rules_history(e), "one: method-transform colour: (sky) => blue\n"
                                       "one: rule paint: (paint sky) => blue\n"
                                       "one: deferred hoist: (costly blue) => (name blue)\n"
                                       "one: generic colour: (x) => grey\n"
                                       "one: rule paint: (paint x) => grey\n"
                                       "two: rule last: (name blue) => done\n");
}
END_TEST

static const struct {
    const char *name, *result;
} disablings[] = {
    {"method-transforms", "(block (let grey) (name grey))"},
    {"deferred-rules", "(block (costly blue))"},
    {"paint", "(block (let (paint sky)) (name (paint sky)))"},
};

START_TEST(rules_and_mechanisms_can_be_turned_off)
{
    engine *e = engine_with(HOIST COLOURS);
    engine_disable(e, disablings[_i].name);
    ASSERT_PRINTS(through_phases(e, "(block (costly (paint sky)))"), disablings[_i].result);
}
END_TEST

/* Packs in files */

START_TEST(packs_load_once_in_the_order_named)
{
    ck_assert_int_eq(mkdir("early", 0700), 0);
    write_file("early/early.pack", "(use beside) (rule e :in one ((?or f g) _) => early)");
    write_file("early/beside.pack", "(rule b :in one (g 1) => beside)");
    write_file("late.pack", "(use early) (rule l :in one ((?or f h) _) => late)\n"
                            "(rule urgent :in one (f 2) :priority 1 => urgent)");
    engine *e = engine_with("(use early late early)");
    ASSERT_PRINTS(through_phases(e, "((f 1) (f 2) (g 1) (h 1))"), "(early urgent beside late)");
}
END_TEST

/* Grammars */

static const char grammars[] =
    "(grammar sums :version 2"
    "  (Program = (program <string> Value ... <symbol>))"
    "  (Value = <integer> (+ Value Value) (- Value)))"
    "(grammar products :version 1 :extends sums (Value += (* Value Value)) (Value -= (- Value)))"
    "(grammar floats :version 1 :extends sums (Value = <float> (quote <anything>)))"
    "(grammar circular :version 1 (Program = Program (done)))"
    "(needs-grammar sums 2)";

static const struct {
    const char *grammar, *program, *culprit;
} conformities[] = {
    {"sums", "(program \"p\" end)", NULL},
    {"sums", "(program \"p\" 1 (+ 1 (- 2)) end)", NULL},
    {"sums", "(program \"p\" (+ 1 (- (* 2 3))) end)", "(* 2 3)"},
    {"sums", "(program \"p\" (- (+ 1)) end)", "(+ 1)"},
    {"sums", "(program \"p\" (- 1.5) end)", "(- 1.5)"},
    {"sums", "(program \"p\")", "(program \"p\")"},
    {"products", "(program \"p\" (+ 1 (* 2 3)) end)", NULL},
    {"products", "(program \"p\" (+ 1 (- 2)) end)", "(- 2)"},
    {"floats", "(program \"p\" 1.5 (quote (a b)) end)", NULL},
    {"floats", "(program \"p\" (+ 1 2) end)", "(+ 1 2)"},
    {"circular", "(done)", NULL},
};

START_TEST(finds_the_part_outside_a_grammar)
{
    const term *culprit =
        grammar_check(engine_with(grammars), term_symbol(conformities[_i].grammar),
                      plain(conformities[_i].program));
    ck_assert_pstr_eq(culprit ? print_term(culprit) : NULL, conformities[_i].culprit);
}
END_TEST

/* Mistakes. The result is the error. */

static const run mistakes[] = {
    {"\n  (rools a)", "a", "pack:2:3: error: a pack cannot declare rools"},
    {"(rule a (a) => b)", "a", "pack:1:1: error: in the rule a: expected (rule NAME :in"},
    {"(rule a :in three (a) => b)", "a",
     "pack:1:13: error: in the rule a: there is no phase or rule set called"},
    {"(rule a :in one (a) :when true)", "a",
     "pack:1:1: error: in the rule a: there is no => and result"},
    {"(rule a :in one (a) =>)", "a", "pack:1:21: error: in the rule a: => needs more after it"},
    {"(rule a :in one (a) :if 1 => b)", "a", "pack:1:21: error: in the rule a: expected :when"},
    {"(rule a :in one (a) => b :carry c :to d)", "a",
     "pack:1:26: error: in the rule a: expected :when"},
    {"(rule a :in one (a) => ?x)", "a", "pack:1:24: error: in the rule a: nothing binds ?x here"},
    {"(rule a :in one (a) => b)\n(rule a :in two (a) => c)", "a",
     "pack:2:7: error: the rule a is declared twice"},
    {"(deferred a :in one (a) => b :carry c)", "a",
     "pack:1:1: error: in the rule a: a deferred rule needs"},
    {"(function (length _) => 0)", "a",
     "pack:1:12: error: in the function length: length is a built-in helper"},
    {"(function (twice ?x) => {twise ?x})", "a",
     "pack:1:26: error: in the function twice: there is no helper or function called twise; did "
     "you mean twice?"},
    {"(for (A B) ((p q) (r)) (rule-set A))", "a", "pack:1:19: error: expected a value for each"},
    {"(instances g 1)", "a", "pack:1:12: error: there is no group called g"},
    {"(group g N (instances g N)) (instances g 1)", "a",
     "pack:1:23: error: the group g has an instance of itself"},
    {"(use absent)", "a", "pack:1:6: error: cannot find the pack absent.pack"},
    {"(phase p :after three)", "a",
     "pack:1:17: error: in the phase p: there is no phase called three; the phases"},
    {"(phase p :steps (polish))", "a",
     "pack:1:18: error: in the phase p: there is no pass called polish"},
    {"(phase p :afer one)", "a", "pack:1:10: error: in the phase p: phase has no option :afer"},
    {"(grammar g (Program = a))", "a",
     "pack:1:1: error: in the grammar g: expected (grammar NAME :version N"},
    {"(grammar g :version 1 (Program a b))", "a",
     "pack:1:23: error: in the grammar g: expected (NONTERMINAL ="},
    {"(grammar g :version 1 :extends h)", "a",
     "pack:1:32: error: in the grammar g: there is no grammar called h"},
    {"(grammar g :version 2)\n(needs-grammar g 1)", "a",
     "pack:2:18: error: this pack was written for version 1 of the grammar g, which is now at 2"},

    /* Those that show only when a rule runs */
    {"(grammar g :version 1 (Program = (f Program) <integer>)) (phase p :after one :gives g)",
     "(f (h 1))", "subject:1:4: error: the phase p left (h 1), which is outside the grammar g"},
    {"(rule a :in one (f ?x) :require {integer? ?x} (?x ?x \" is no integer\") => ?x)", "(f  y)",
     "subject:1:5: error: y is no integer"},
    {"(function (f 0) => 1) (rule a :in one (a) => {f 1})", "(a)",
     "pack:1:47: error: no case of f matches (1)"},
    {"(function (f ?x) => {f ?x}) (rule a :in one (a) => {f 1})", "(a)",
     "the function f calls itself without end"},
    {HOIST, "(f (costly 1))", "found no block to leave it in"},
    {"(rule start :in one (s) => (a)) (rule ping :in one (a) => (b))"
     "(rule pong :in one (b) => (a))",
     "(s)", "these rules cycle, and rewrite a term without end: pong, ping\n"},
    {"(rule grow :in one (a ?x) => (a (s ?x)))", "(a 0)", "without end: grow\n"},
};

START_TEST(places_each_mistake)
{
    ASSERT_FAILS(perform, &mistakes[_i], mistakes[_i].result);
}
END_TEST

static void grow_top_down(void *e)
{
    rewrite_top_down(e, phase_rules(e, term_symbol("one")), plain("(a)"));
}

START_TEST(fuel_bounds_rewriting_from_the_top)
{
    ASSERT_FAILS(grow_top_down, engine_with("(rule nest :in one (a) => (b (a)))"),
                 "the rule nest makes a term grow without end");
    ASSERT_FAILS(grow_top_down,
                 engine_with("(rule ping :in one (a) => (b)) (rule pong :in one (b) => (a))"),
                 "without end: ping, pong");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, rewrites_as_the_pack_says, runs);
    tcase_add_test(tests, the_other_strategies_start_at_the_root);
    tcase_add_test(tests, a_result_stands_where_its_subject_did);
    tcase_add_test(tests, a_shared_term_is_rewritten_once);
    tcase_add_test(tests, history_lists_what_fired);
    ADD_TABLE_TEST(tests, rules_and_mechanisms_can_be_turned_off, disablings);
    tcase_add_test(tests, packs_load_once_in_the_order_named);
    ADD_TABLE_TEST(tests, finds_the_part_outside_a_grammar, conformities);
    ADD_TABLE_TEST(tests, places_each_mistake, mistakes);
    tcase_add_test(tests, fuel_bounds_rewriting_from_the_top);
}
