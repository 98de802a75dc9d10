/* Patterns, templates, and the helpers that templates call. */
#include "fixtures.h"

#include "match/pattern.h"
#include "match/template.h"
#include "sexpr/reader.h"

static const char vocabulary[] = "(commutative plus)\n"
                                 "(pattern number (?and ?n (?when {number? ?n})))\n"
                                 "(pattern Pair (#.number ?other))\n"
                                 "(pattern endless (a #.endless))\n";

static match_scope new_scope(void)
{
    engine *e = engine_new();
    load_pack(e, vocabulary);
    return (match_scope){.library = &e->library};
}

typedef struct {
    const char *pattern, *subject, *template;
    const char *result; /* NULL if the subject must not match */
} rewriting;

/* The filled template, or NULL. A failed match must leave nothing bound. */
static term *rewritten(const rewriting *r)
{
    match_scope scope = new_scope();
    const pattern *left = pattern_compile(&scope, read_one("pattern", r->pattern));
    const template *right = template_compile(&scope, read_one("template", r->template));
    match_frame frame = scope_frame(&scope);
    if (pattern_match(left, read_one("subject", r->subject), &frame))
        return template_fill(right, &frame);
    for (int slot = 0; slot < frame.count; slot++)
        ck_assert_ptr_null(frame.slots[slot]);
    return NULL;
}

static void rewrite(void *r)
{
    rewritten(r);
}

/* Patterns */

static const rewriting matches[] = {
    /* Constants. Symbols ignore letter case. */
    {"(f 1 \"s\" 2.5)", "(F 1 \"s\" 2.5)", "yes", "yes"},
    {"\"s\"", "\"S\"", "yes", NULL},
    {"s", "\"s\"", "yes", NULL},
    {"1", "1.0", "yes", NULL},
    {"()", "()", "yes", "yes"},
    {"()", "a", "yes", NULL},
    {"(f _ _)", "(f 1 (2))", "yes", "yes"},
    {"(f _ _)", "(f 1)", "yes", NULL},
    {"(f _ _)", "(f 1 2 3)", "yes", NULL},
    {"[?x ?y]", "[1 2]", "?y", "2"},
    {"[?x ?y]", "(1 2)", "?y", NULL},

    /* Variables */
    {"(?head (g ?x))", "(f (g (h 1)))", "(?x ?head)", "((h 1) f)"},
    {"(f ?x (g ?x))", "(f (a b) (g (a b)))", "?x", "(a b)"},
    {"(f ?x (g ?x))", "(f (a b) (g (a c)))", "?x", NULL},
    {"(f ?x ?x)", "(f a A)", "?x", NULL},

    /* Segments take as little as they can, and more when what follows fails. */
    {"(f ?xs...)", "(f)", "?xs", "()"},
    {"(?xs...)", "f", "?xs", NULL},
    {"(_... ?last)", "(1 2 3)", "?last", "3"},
    {"(_... ?a ?b)", "(1)", "?a", NULL},
    {"(?xs... 0 ?ys...)", "(1 0 2 0 3)", "(?xs ?ys)", "((1) (2 0 3))"},
    {"(?xs... ?ys...)", "(1 2)", "(?xs ?ys)", "(() (1 2))"},
    {"(?xs... ?xs...)", "(1 2 1 2)", "?xs", "(1 2)"},
    {"(?xs... ?xs...)", "(1 2 1 3)", "?xs", NULL},
    {"(_... ?x _... ?x _...)", "(a b c b)", "?x", "b"},
    {"((_... ?x _...) (_... ?x _...))", "((1 2 3) (5 3))", "?x", "3"},
    {"((?xs... _...) ?xs)", "((1 2 3) (1 2))", "?xs", "(1 2)"},

    /* as, and, or, not */
    {"(f (?as ?whole (g ?x)))", "(f (g 1))", "(?whole ?x)", "((g 1) 1)"},
    {"(?and (?x _) (_ ?y))", "(1 2)", "(?y ?x)", "(2 1)"},
    {"(?and (?x _) (_ ?x))", "(1 2)", "?x", NULL},
    {"(?or (f ?x) (g ?x))", "(g 1)", "?x", "1"},
    {"(?or (f ?x) (g ?x))", "(h 1)", "?x", NULL},
    {"(?or (?x a) (_ ?x))", "(1 b)", "?x", "b"},
    {"((?or (?x _) (_ ?x)) ?x)", "((1 2) 2)", "?x", "2"},
    {"(?x (?not ?x))", "(1 2)", "?x", "1"},
    {"(?x (?not ?x))", "(1 1)", "?x", NULL},
    {"((?not (?y ?y)) ?y)", "((1 2) 3)", "?y", "3"},
    {"(_... (?and ?x (?not 0)) _...)", "(0 0 7 8)", "?x", "7"},

    /* Guards, and "compute, then match" */
    {"(?and ?x (?when {< ?x 3}))", "2", "?x", "2"},
    {"(?and ?x (?when {< ?x 3}))", "3", "?x", NULL},
    {"(?when 0)", "a", "yes", "yes"},
    {"(?and (_... ?x _... ?y _...) (?when {= {+ ?x ?y} 10}))", "(1 4 5 6)", "(?x ?y)", "(4 6)"},
    {"(?and (?xs... ?ys...) (?when {= {length ?xs} {length ?ys}}))", "(a b c d)", "?ys", "(c d)"},
    {"(?and (?x ?y) (?with ?sum {+ ?x ?y}))", "(1 2)", "?sum", "3"},
    {"(?and (?x ?y) (?with ?y {- ?x}))", "(1 2)", "?y", NULL},
    {"(?and ?n (?with (_... ?k _...) {count-to ?n}) (?when {= {* ?k ?k} ?n}))", "49", "?k", "7"},

    /* Shared patterns bind their variables where they are used. */
    {"(f #.number)", "(f 1.5)", "?n", "1.5"},
    {"(f #.number)", "(f a)", "?n", NULL},
    {"(#. pair #.number)", "((1 a) 1)", "?other", "a"},
    {"(#.pair #.number)", "((1 a) 2)", "?other", NULL},

    /* Commutative heads */
    {"(plus ?x ?y)", "(plus 1 2)", "(?x ?y)", "(1 2)"},
    {"(plus ?x 0)", "(plus 0 a)", "?x", "a"},
    {"(minus ?x 0)", "(minus 0 a)", "?x", NULL},
    {"(plus ?x 0 _)", "(plus 0 a b)", "?x", NULL},
    {"(?as ?it (plus ?x 0))", "(plus 0 a)", "?it", "(plus 0 a)"},
    {"(f (plus ?x ?y) ?x)", "(f (plus a b) b)", "?y", "a"},
    {"(plus (plus ?x 1) 2)", "(plus 2 (plus 1 a))", "?x", "a"},

    /* Regular expressions match whole symbols. */
    {"(?regex \"([ui])(\\\\d+)\" ?sign ?bits)", "u16", "(?sign {+ ?bits 1})", "(u 17)"},
    {"(?regex \"[ui]\\\\d+\")", "u16x", "yes", NULL},
    {"(?regex \"[ui]\\\\d+\")", "xu16", "yes", NULL},
    {"(?regex \"a|ab\")", "ab", "yes", "yes"},
    {"(?regex \"(a)b\")", "ab", "yes", "yes"},
    {"(?regex \".*\")", "\"text\"", "yes", NULL},
    {"(?regex \"(x)?(y)(z)?\" ?groups...)", "y", "({length ?groups} {nth ?groups 1})", "(3 y)"},
    {"((?regex \"(.*)-low\" ?name) (?regex \"(.*)-high\" ?name))", "(a-low b-high)", "?name", NULL},
};

START_TEST(matches_each_form_of_pattern)
{
    const term *result = rewritten(&matches[_i]);
    ck_assert_pstr_eq(result ? print_term(result) : NULL, matches[_i].result);
}
END_TEST

static const struct {
    const char *pattern, *head;
} heads[] = {{"(F ?x)", "f"},         {"(?as ?it (f _...))", "f"},
             {"(?head 1)", NULL},     {"(_... f)", NULL},
             {"((?or f g) 1)", NULL}, {"(?or (f) (g))", NULL},
             {"(?not (f 1))", NULL},  {"f", NULL}};

START_TEST(knows_the_head_that_a_pattern_needs)
{
    match_scope scope = new_scope();
    const term *head = pattern_head(pattern_compile(&scope, plain(heads[_i].pattern)));
    ck_assert_pstr_eq(head ? head->text : NULL, heads[_i].head);
}
END_TEST

START_TEST(a_binding_keeps_its_position)
{
    const term *x = rewritten(&(rewriting){"(f _ ?x)", "(f a\n  (g))", "?x", NULL});
    ck_assert_str_eq(source_describe(x->origin), "subject:2:3");
}
END_TEST

/* Templates, filled where ?x is 2 and ?xs is (a b c) */

static const struct {
    const char *template, *result;
} fillings[] = {
    {"(f ?x (?xs) \"s\" 1.5)", "(f 2 ((a b c)) \"s\" 1.5)"},
    {"(f ?xs... ?x ?xs...)", "(f a b c 2 a b c)"},
    {"[?xs...]", "[a b c]"},
    {"(f {count-to ?x} ... () ... end)", "(f 0 1 end)"},
    {"{+ {count-to 5} ...}", "10"},
    {"{joined ((a b) () ((c)))}", "(a b (c))"},
    {"{length {joined {each ((?k {count-to 1000})) (?k ?k)}}}", "2000"},
    {"{quote (?unbound {error})}", "(?unbound {error})"},
    {"{if {< ?x 1} small {< ?x 3} middling large}", "middling"},
    {"{if false {error a b} otherwise}", "otherwise"},
    {"({and} {and 1 2} {and false {error a b}})", "(true 2 false)"},
    {"({or} {or false 2} {or 1 {error a b}})", "(false 2 1)"},
    {"{let (((?first ?rest...) ?xs) (?n {length ?rest})) (?first ?n)}", "(a 2)"},
    {"({let ((?y 1)) ?y} {let ((?y 2)) ?y})", "(1 2)"},
    {"{each ((?y ?xs)) (?y ?x)}", "((a 2) (b 2) (c 2))"},
    {"{each ((?y ?xs) (?k {count-to ?x})) (?k ?y)}", "((0 a) (1 b))"},
    {"{each (((f ?y) ((f 1) (g 2) (f 3)))) ?y}", "(1 3)"},
    {"{each ((?k {count-to 3})) {each ((?j {count-to ?k})) {let ((?s {+ ?j ?k})) ?s}}}",
     "(() (1) (2 3))"},
    {"{each ((?y ())) {error a b}}", "()"},

    {"({not false} {not {quote ()}} {same? ?xs (a b c)} {same? 1 1.0} {= 1 1.0})",
     "(true false true false true)"},
    {"({< a 1} {<= a a} {= nan nan} {<= 2 2.5})", "(false false false true)"},
    {"{< 9223372036854775806 9223372036854775807}", "true"},
    {"({integer? 1.0} {number? 1.0} {symbol? \"s\"} {variable? a})", "(false true false false)"},
    {"({member? b ?xs} {member? d ?xs} {all? ?xs} {all? (a false)})", "(true false true false)"},
    {"({- 5} {- 5 7} {*} {+ 9223372036854775807 1})", "(-5 -2 1 -9223372036854775808)"},
    {"({log2 1} {log2 1024} {log2 0.25} {log2 6} {log2 0} {log2 -2.0})",
     "(0 10 -2 false false false)"},
    {"({nth ?xs 2} {nth ?xs 3} {nth ?xs -1} {position b ?xs})", "(c false false 1)"},
    {"({fold f ?xs} {fold f (a)})", "((f (f a b) c) a)"},
    {"({text \"n = \" ?x ?xs} {symbol u {* ?x 8}})", "(\"n = 2(a b c)\" u16)"},
};

static term *filled(const char *text)
{
    return rewritten(&(rewriting){"(?x ?xs...)", "(2 a b c)", text, NULL});
}

START_TEST(fills_each_form_of_template)
{
    ASSERT_PRINTS(filled(fillings[_i].template), fillings[_i].result);
}
END_TEST

START_TEST(a_fresh_name_is_one_new_variable_for_each_filling)
{
    const term *names = filled("(#i (#i) #j {fresh i} {fresh t f32})");
    ck_assert_int_eq(names->items[0]->kind, TERM_VARIABLE);
    ck_assert_ptr_eq(names->items[0], names->items[1]->items[0]);
    ck_assert_ptr_ne(names->items[0], names->items[2]);
    ck_assert_ptr_ne(names->items[0], names->items[3]);
    ck_assert_ptr_ne(names->items[0], filled("#i"));
    ck_assert_int_eq(names->items[4]->type->word, W_F32);
}
END_TEST

/* Mistakes. The result is the error. */

static const rewriting mistakes[] = {
    {"?xs...", "a", "a", "pattern:1:1: error: the segment ?xs... must be an item of a list"},
    {"(f #.nothing)", "a", "a", "pattern:1:6: error: there is no shared pattern called nothing"},
    {"#.endless", "a", "a", "pack:4:23: error: the shared pattern endless holds itself"},
    {"(f {+ 1 2})", "a", "a", "pattern:1:4: error: a pattern computes only inside"},
    {"(f (?not a b))", "a", "a", "pattern:1:4: error: expected (?not PATTERN)"},
    {"(?with ?x)", "a", "a", "pattern:1:1: error: expected (?when TEST) or"},
    {"(?regex a)", "a", "a", "pattern:1:1: error: expected (?regex"},
    {"(?regex \"(a\")", "a", "a", "pattern:1:9: error: in the regular expression"},
    {"((?when ?x) ?x)", "a", "a", "pattern:1:9: error: nothing binds ?x here"},
    {"(?not (f ?y))", "a", "(g ?y)", "template:1:4: error: nothing binds ?y here"},
    {"_", "a", "({let ((?y 1)) ?y} ?y)", "template:1:20: error: nothing binds ?y here"},
    {"(?or a ?y)", "a", "?y", "template:1:1: error: ?y has no value here"},
    {"?x", "a", "(f ?x...)", "template:1:4: error: this should give a list, but gave a"},
    {"?x", "a", "{let (((?y) ?x)) ?y}", "template:1:7: error: a does not match this pattern"},
    {"?x", "a", "{each (?y ?x) ?y}", "template:1:8: error: expected (PATTERN VALUE)"},
    {"?x", "a", "{if ?x 1}", "template:1:1: error: expected {if TEST THEN... ELSE}"},
    {"?x", "(a false)", "{and ?x...}", "template:1:"},
    {"?x", "a", "{?x 1}", "template:1:2: error: expected the name of a helper"},
    {"?x", "a", "{length ?x ?x}", "template:1:2: error: the helper length cannot take 2"},
    {"(?x)", "(a)", "{+ ?x 1}", "subject:1:2: error: expected a literal integer, not a"},
    {"(?x)", "(a)", "{error ?x \"bad \" ?x}", "subject:1:2: error: bad a"},
    {"_", "a", "{count-to 100000000}", "a rule asks for more than"},
};

START_TEST(places_each_mistake)
{
    ASSERT_FAILS(rewrite, &mistakes[_i], mistakes[_i].result);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, matches_each_form_of_pattern, matches);
    ADD_TABLE_TEST(tests, knows_the_head_that_a_pattern_needs, heads);
    tcase_add_test(tests, a_binding_keeps_its_position);
    ADD_TABLE_TEST(tests, fills_each_form_of_template, fillings);
    tcase_add_test(tests, a_fresh_name_is_one_new_variable_for_each_filling);
    ADD_TABLE_TEST(tests, places_each_mistake, mistakes);
}
