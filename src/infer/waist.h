/* The waist: the language of loops and scalar primitives that every domain lowers to. This file
   knows its binding structure; packs/core/grammars.pack lays out its forms.

   A list binds variables by having an item (%over (INDEX FIRST END)...) or (%bind VARIABLE...).
   Every operation is total and every %get is inside its array, whatever conditions stand around
   it, so any expression may be evaluated early. */
#ifndef DSLGEN_INFER_WAIST_H
#define DSLGEN_INFER_WAIST_H

#include "sexpr/table.h"

/* The items of a binder in (%over ...). */
enum { BINDER_INDEX, BINDER_FIRST, BINDER_END };

/* The items of the loops. Every loop but %while has its (%over ...) at LOOP_OVER. */
enum { LOOP_OVER = 1, COLLECT_VALUE };
enum { REDUCE_TEST = 2, REDUCE_COMBINE, REDUCE_ZERO, REDUCE_VALUE };
enum { SCAN_AXIS = 2, SCAN_COMBINE, SCAN_VALUE };
enum { SCATTER_COMBINE = 2, SCATTER_START, SCATTER_INDEX, SCATTER_VALUE };
enum { FILTER_TEST = 2, FILTER_VALUE, FILTER_COUNT, FILTER_START, FILTER_END };
enum { RECUR_SELF = 2, RECUR_VALUE };
enum { SKELETAL_VALUE = 2, SKELETAL_PLAN };
enum { PLAN_NAME = 1, PLAN_OPERANDS };
enum { WHILE_STATES = 1, WHILE_STARTS, WHILE_TEST, WHILE_BODY };

/* (%order KEYS LENGTH) is the numbers of the rows of KEYS, a vector or a matrix of integers, with
   each LENGTH of them in a stable order. LENGTH divides the number of rows. */
enum { ORDER_KEYS = 1, ORDER_LENGTH };

/* (%valid X CONDITION "WHAT" [END]) and (%prepared X) are X; see spec/checks.h and handles.h. */
enum { VALID_VALUE = 1, VALID_CONDITION, VALID_WHAT, VALID_END };

/* The items of (%kernel NAME (%list PARAMETER...) (%list FACT...) BODY) and (%define ...). */
enum { KERNEL_NAME = 1, KERNEL_PARAMETERS, KERNEL_FACTS, KERNEL_BODY };
enum { DEFINE_TARGET = 1, DEFINE_VALUE };

bool waist_is_primitive(const term *t);
bool waist_is_loop(const term *t);

/* The position of a primitive's first operand: %convert and the like have a word before it. */
int waist_first_operand(const term *primitive);

/* The variables that `t` uses and does not bind, in order of first use. */
term *waist_free_variables(term *t);
bool waist_mentions(term *t, const term *variable);
bool waist_mentions_any(term *t, const term *variables);

/* Whether no loop or function around `t` binds a variable that it uses. */
bool waist_is_closed(term *t);

/* `t` with each of `variables` replaced by the item of `values` at the same position. */
term *waist_substitute(term *t, term *variables, term *values);

/* The same for any parts of `t`. Loops keep their indices. */
term *waist_replace(term *t, const term *parts, const term *values);

/* The value of (%fn (%bind X Y) BODY) for these arguments. */
term *waist_apply(const term *function, term *x, term *y);

/* W_ADD for a function that adds its two parameters, and so on; otherwise W_NONE. */
word waist_combiner(const term *function);

/* The index of a %scatter on each axis of its target, and the axis of the bins. Those before follow
   the leading binders. Only the bin may lie outside the target. */
term *waist_scatter_place(const term *scatter);
int waist_scatter_axis(const term *scatter);

/* Scatters over the same binders may be one loop, which defines a tuple. Each item after the
   binders is then a %list. These give the separate scatters, and the loop of some. */
term *waist_scatters(term *loop);
term *waist_joined_scatters(const term *scatters);

/* Whether `t` is always field `k` of one of the function's parameters. */
bool waist_picks_field(const term *t, int k, const term *function);

/* One item of each binder, such as BINDER_INDEX, as a list. */
term *waist_binders(const term *over, int item);

/* Binders with new indices that run from 0 over these extents. */
term *waist_over(const term *extents);

/* (%get ARRAY INDEX...) */
term *waist_get(term *array, const term *indices);

/* The operands of a %tuple, or a list of `t` alone. */
term *waist_fields(term *t);

/* The conjunction of a list of conditions. */
term *waist_all(const term *conditions);

/* Whether `t` holds a %get. */
bool waist_reads_array(term *t);

/* Whether it holds a form with this head. */
bool waist_holds(term *t, word head);

/* The number of distinct operations in `t`. */
int waist_size(term *t);

#endif
