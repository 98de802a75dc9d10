/* Whether the outputs of generated code are right, given what evaluate_to_judge made. */
#ifndef DSLGEN_RUN_JUDGE_H
#define DSLGEN_RUN_JUDGE_H

#include "eval/array.h"
#include "spec/signature.h"

/* The first element of an output that `wanted` does not admit, in words; or NULL. Where `wanted`
   has no doubt the bits must be the same, except that one NaN is as good as another, and so are
   the two zeros in a kernel with a float minimum or maximum. `source` names what gave `wanted`. */
const char *judge_difference(const signature *kernel, int index, const array *found,
                             const array *wanted, const char *source);

/* Elements of outputs, and those whose doubt is too wide to judge them. */
typedef struct {
    int64_t elements, vague;
} judge_tally;

judge_tally judge_count(const signature *kernel, array *const *arguments);

/* Whether more than one element in 20 is vague. */
bool judge_has_many_vague(judge_tally tally);

#endif
