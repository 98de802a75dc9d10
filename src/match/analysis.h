/* What can be told about patterns and templates without running them. */
#ifndef DSLGEN_MATCH_ANALYSIS_H
#define DSLGEN_MATCH_ANALYSIS_H

#include "match/pattern.h"
#include "match/template.h"

/* Whether `wide` certainly matches all that `narrow` does. */
bool analysis_covers(const match_library *library, const pattern *wide, const pattern *narrow);

/* Whether it calls on any helper or function. */
bool analysis_pattern_computes(const pattern *p);
bool analysis_template_computes(const template *t);

/* A term that the pattern is likely to match, with each ?variable standing for itself. */
term *analysis_instance(const pattern *p);

/* A sketch is a term in which _ stands for any term and _... for any run of items. These give a
   list of them, with one for each arm of each choice. Their lists have the positions of the text.
 */
term *analysis_pattern_sketches(const pattern *p);
term *analysis_template_sketches(const template *t);

#endif
