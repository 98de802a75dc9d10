/* What the two parts of `factor-windows` share: factor_lines.c makes stages and totals along one
   line, and factor.c puts a window together from those. */
#ifndef DSLGEN_APC_FACTORER_H
#define DSLGEN_APC_FACTORER_H

#include "apc/window.h"

/* The stage that a total is wanted in, and where the stages that it needs go. */
typedef struct {
    facts *known;
    const window *window;
    term_vector *statements;
    term *over;
    term *needed_if;
} site;

/* Asks the packs about a number of taps. One that is not yet known counts as large. */
bool site_finds_worth(const site *s, const char *question, const window_line *line);

term *site_shifted(const site *s, term *sample, int axis, term *offset);

/* The site of a stage that holds `*sample` at every place that the offsets from `first` up to `end`
   reach. `*sample` is moved there. */
site site_widened(const site *s, int axis, term *first, term *end, term **sample);

/* Defines a stage, with an array for each field of `value`. Gives the fields' elements. */
term *site_stored(const site *s, const char *name, term *value);

/* What `site_widened` does, undone: an element of the wider stage as a sample of `s`. */
term *site_narrowed(const site *s, const site *wider, int axis, term *first, term *element);

/* The sample, read from a stage that holds it at all the places that the line reaches. */
term *site_padded(const site *s, const window_line *line, term *sample);

/* Whether a line runs along the rows of a picture, where a padded row costs little memory. */
bool site_is_along_rows(const site *s, const window_line *line);

/* A %reduce over a list of binders. `test` and `weight` may be NULL. */
term *site_looped(const site *s, const term *lines, term *test, term *weight, term *value);

term *line_binder(const window_line *line);

/* The sample at the offsets that `place` gives for the line's taps. */
term *line_each_tap(const site *s, const window_line *line, term *sample, term *place);

/* By the cheapest algorithm. */
term *line_total(const site *s, const window_line *line, term *sample);

/* About how many taps that takes, with these weights. */
int64_t line_cost(const site *s, const window_line *line, const double *weights);

#endif
