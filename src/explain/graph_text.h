/* The execution graph in characters: a row for each pass, and a line down to each of its readers.
 */
#ifndef DSLGEN_EXPLAIN_GRAPH_TEXT_H
#define DSLGEN_EXPLAIN_GRAPH_TEXT_H

#include "explain/design.h"
#include "explain/sheet.h"

/* With no heading. Inputs have no rows, and are named beside their readers. */
sheet_table graph_text_rows(const design_kernel *kernel, const design_sizes *given);

#endif
