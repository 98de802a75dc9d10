/* The design as one web page that needs no other file. The page is page/page.html, with the files
   that it names put inside it and the design as JSON in place of design.json. */
#ifndef DSLGEN_EXPLAIN_PAGE_H
#define DSLGEN_EXPLAIN_PAGE_H

#include "explain/design.h"

/* Asks for all that a page shows to be recorded. Call it before generator_new. */
void page_prepare(generate_request *request);

/* The partitions are first drawn for `sizes`. `home` is the directory that holds page/. */
const char *page_text(generator *g, const design *d, const design_sizes *sizes, const char *home);

#endif
