/* Panels: cache tiles for a pass whose rings would outgrow the cache on a wide picture. The pass
   goes down one panel of columns after another, and each stage does the columns that its readers
   need for that panel. The rings keep their full width, but only that much of them is in use. */
#ifndef DSLGEN_APC_PANELS_H
#define DSLGEN_APC_PANELS_H

#include "infer/facts.h"

typedef struct {
    term *left, *right; /* variables for the last stage's columns; NULL if there are no panels */
    int64_t widest;
    term **columns; /* (FIRST END) for each item of the group */
} panels;

panels panels_of(facts *known, const term *group);

/* The statement that does `pass` for each panel of a picture with `width` columns. */
term *panels_loop(facts *known, const panels *p, term *width, term *pass);

#endif
