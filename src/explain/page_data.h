/* All that the page shows, as JSON. page/model.js reads it. */
#ifndef DSLGEN_EXPLAIN_PAGE_DATA_H
#define DSLGEN_EXPLAIN_PAGE_DATA_H

#include "explain/design.h"

const char *page_data(generator *g, const design *d, const design_sizes *sizes, const char *home);

#endif
