/* What the sections of the report share. Each section is in a file report_SECTION.c. */
#ifndef DSLGEN_EXPLAIN_REPORTER_H
#define DSLGEN_EXPLAIN_REPORTER_H

#include "explain/design.h"

/* The most of each that a short report lists. */
enum { MOST_STAGES = 24, MOST_PASSES = 10, MOST_LOOPS = 6, MOST_REMARKS = 14, MOST_NAMES = 4 };

typedef struct {
    text_buffer out;
    const source_file *spec;
    const design_sizes *given;
    bool is_whole;
    const design_kernel *kernel;
    term_table cuts; /* the text of a loop's partitions -> the name of the first to have them */
} reporter;

/* Pieces of text */

/* Whether a short report omits the item `at`, of a list that should have at `most` so many. */
bool report_is_left_out(const reporter *r, int at, int count, int most);

/* What stands in the place of the first item that is left out; NULL for any other. */
const char *report_gap(const reporter *r, int at, int count, int most, const char *items);

/* "a, b, c and 4 more" */
const char *report_listed(const reporter *r, const text_vector *names);
const char *report_names(const reporter *r, const design_stages *stages);

const char *report_joined(const text_vector *phrases, const char *joint);

/* "1,024" */
const char *report_number(int64_t number);

/* "sobel.ins:3" */
const char *report_place(const source_position *where);

/* "u8 (m n)" */
const char *report_type(const reporter *r, const design_stage *stage);

/* Sections, on the kernel in hand */

void report_add_stages(reporter *r);
void report_add_passes(reporter *r, const design_passes *passes, int indent);
void report_add_graph(reporter *r);
void report_add_traffic(reporter *r, const design_part *part);
void report_add_memory(reporter *r);
void report_add_aides(reporter *r, const design_part *part);
void report_add_remarks(reporter *r);

#endif
