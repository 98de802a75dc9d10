/* The design as a short text, in 100 columns. */
#ifndef DSLGEN_EXPLAIN_REPORT_H
#define DSLGEN_EXPLAIN_REPORT_H

#include "explain/design.h"

/* Whatever the `given` sizes settle is shown as a number too. Long lists lose their middles, unless
   the report is to be whole. */
const char *report_text(const design *d, const design_sizes *given, bool is_whole);

/* What the report says of a kernel's scratch memory. */
const char *report_scratch(const design_kernel *kernel, const design_sizes *given);

#endif
