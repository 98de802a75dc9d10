/* Compiled patterns and templates, for the files of this room. */
#ifndef DSLGEN_MATCH_COMPILED_H
#define DSLGEN_MATCH_COMPILED_H

#include "match/pattern.h"
#include "match/regex.h"
#include "match/template.h"

typedef enum {
    PATTERN_ANYTHING,
    PATTERN_CONSTANT,
    PATTERN_VARIABLE,
    PATTERN_LIST,
    PATTERN_SEGMENT, /* parts[0] matches the list of the items that it takes */
    PATTERN_AND,
    PATTERN_OR,
    PATTERN_NOT,
    PATTERN_WHEN,
    PATTERN_WITH, /* parts[0] matches what `computed` gives */
    PATTERN_REGEX /* parts[0] matches the list of the groups */
} pattern_kind;

struct pattern {
    pattern_kind kind;
    term *syntax;
    int first, last; /* its place in the order of matching, and that of its last part */
    term *constant;
    int slot;
    bool is_ordered; /* a list of arguments, whose first is no operator */
    const template *computed;
    const regex *regex;
    VECTOR(pattern *) parts;
};

typedef enum {
    TEMPLATE_CONSTANT,
    TEMPLATE_QUOTE, /* as written, positions included */
    TEMPLATE_SLOT,
    TEMPLATE_FRESH,
    TEMPLATE_LIST,
    TEMPLATE_CALL,
    TEMPLATE_IF,
    TEMPLATE_AND,
    TEMPLATE_OR,
    TEMPLATE_LET, /* parts are the values of the patterns, then the body */
    TEMPLATE_EACH /* likewise */
} template_kind;

struct template
{
    template_kind kind;
    term *syntax;
    bool is_spliced;
    int slot, end_slot; /* its slot, or those that its patterns bind */
    VECTOR(template *) parts;
    VECTOR(pattern *) patterns;
};

#endif
