/* The design as a short text, in 100 columns. */
#ifndef DSLGEN_EXPLAIN_REPORT_H
#define DSLGEN_EXPLAIN_REPORT_H

#include "explain/traffic.h"

/* Whatever the `given` sizes settle is shown as a number too. Long lists lose their middles, unless
   the report is to be whole. */
const char *report_text(const design *d, const design_sizes *given, bool is_whole);

/* What the report says of a kernel's scratch memory. */
const char *report_scratch(const design_kernel *kernel, const design_sizes *given);

/* What it says of a cluster: of one transfer, of a number, and in the sentences after the table. */
const char *report_transfer(const design_transfer *t);
const char *report_amount(amount a);
text_vector report_traffic_summary(const design_part *part, const design_kernel *kernel,
                                   const design_sizes *given, const traffic *t);

#endif
