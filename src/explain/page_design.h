/* A kernel's design in the page's data, under the names that design.h gives its fields. */
#ifndef DSLGEN_EXPLAIN_PAGE_DESIGN_H
#define DSLGEN_EXPLAIN_PAGE_DESIGN_H

#include "explain/design.h"
#include "explain/page_tables.h"

void page_write_kernel(page_writer *w, const design_part *part, const design_kernel *kernel,
                       const design_sizes *sizes);

#endif
