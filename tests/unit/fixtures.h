/* What the tests of the generator's rooms share: engines, waist terms written as text, values to
   try them on, and specs to run. */
#ifndef DSLGEN_TESTS_FIXTURES_H
#define DSLGEN_TESTS_FIXTURES_H

#include "eval/machine.h"
#include "frameworks/generate.h"
#include "harness.h"
#include "infer/facts.h"
#include "sexpr/printer.h"

/* Check writes to a file for each assertion that passes, which is too slow for an inner loop. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

#define ASSERT_PRINTS(t, text) ck_assert_str_eq(print_term(t), text)

term *plain(const char *text);

void write_file(const char *path, const char *text);

/* The one engine of this test, with the core packs. */
engine *core_engine(void);

/* Loads a pack, which errors call "pack". */
void load_pack(engine *e, const char *text);

/* Waist terms */

/* Declares variables for the rest of the test, each as (NAME TYPE) or (NAME TYPE LOW HIGH). The
   types `size` and `index` are i64 in those roles, by default from 0 to the largest extent. */
void declare(const char *declarations);

/* Declared names become their variables, and %over and %bind make new ones. A name in a %bind is
   an i64 unless written (NAME TYPE). 1.5 is an f32, and (f64 1.5) an f64. */
term *waist(const char *text);
term *waist_of(term *written);

/* The facts, under the core packs, in which the condition holds. */
facts *assuming(const char *condition);

/* Samples */

/* Goes through every combination of values for the free variables of a term: all the values of a
   small range; else its ends and the awkward values between them, NaN included. */
typedef struct {
    machine *machine;
    term *variables, *choices;
    int64_t done;
} sampler;

sampler sampler_for(term *t);
bool sampler_next(sampler *s);
scalar sampler_value(const sampler *s, term *t);
bool sampler_holds(const sampler *s, term *condition);

/* "x = 1, y = -2" */
const char *sampler_show(const sampler *s);

/* Random numbers and terms. The same seed gives the same ones everywhere. */

void random_seed(int seed);
int random_between(int low, int high);

/* A grammar is a list of (NONTERMINAL (LEAF...) FORM...). Only leaves are used at depth 0. */
term *random_waist(const term *grammar, const char *nonterminal, int depth);

/* Specs */

/* Reads and checks a spec, which errors call "spec". */
generator *generator_for(const char *spec, const char *platform);

/* "[[1 2] [3 4]]", or one number for rank 0. */
const char *show_array(const array *a);

/* The outputs of the spec's last kernel by the reference evaluator, separated by spaces. Its inputs
   are given as "a [1 2] k 3". */
const char *run_spec(const char *spec, const char *inputs);

#endif
