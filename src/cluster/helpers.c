#include "cluster/helpers.h"

#include "apc/layout.h"
#include "cluster/blocks.h"
#include "infer/element.h"
#include "infer/types.h"

static term *array_in(engine *e, const term *arguments)
{
    term *array = arguments->items[0];
    if (array->kind != TERM_VARIABLE || !array->type)
        diag_fail(engine_origin(e, NULL),
                  "a pack asks how something is stored that is no variable");
    return array;
}

static term *held_axis(engine *e, term *arguments)
{
    const term *array = array_in(e, arguments);
    return array->notes->held ? term_integer(blocks_held_axis(array)) : match_truth(false);
}

static term *stride_variables(engine *e, term *arguments)
{
    return layout_strides(array_in(e, arguments));
}

static term *strides(engine *e, term *arguments)
{
    term *array = array_in(e, arguments);
    term_vector all = {0};
    terms_add_all(&all, layout_strides(array), 0);
    while (all.count < type_rank(array))
        terms_add(&all, layout_dense_stride(facts_new(e), array, all.count));
    return terms_list(&all);
}

static term *element_size(engine *e, term *arguments)
{
    return term_integer(element_bits(type_element(array_in(e, arguments)->type)->word) / 8);
}

const helper cluster_helpers[] = {{"held-axis", 1, 1, held_axis},
                                  {"strides", 1, 1, strides},
                                  {"stride-variables", 1, 1, stride_variables},
                                  {"element-size", 1, 1, element_size},
                                  {0}};
