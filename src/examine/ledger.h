/* The pack that is being tested: its files, and what has been found out about each of its rules. */
#ifndef DSLGEN_EXAMINE_LEDGER_H
#define DSLGEN_EXAMINE_LEDGER_H

#include "frameworks/generate.h"
#include "transform/rule.h"

/* Some of the pack's files, loaded for one platform. */
typedef struct setting {
    generate_request request; /* whose spec only uses packs */
    engine *engine;
    term *features;
    bool is_named; /* the user asked for this platform, so its code is run whatever it needs */
    const struct setting *strict_twin; /* the same with (Float Strict), or NULL */
} setting;

typedef struct {
    const setting *setting;
    const rule *rule;
} rule_copy;

typedef struct {
    const rule *rule;          /* the first copy that was seen */
    VECTOR(rule_copy) copies;  /* one for each setting that has it */
    int64_t firings;           /* outside the settings */
    bool is_algebraic;         /* it rewrites a value */
    int instances, real_cases; /* on which it held: all, and those from specs */
    const setting *held_in;    /* the first where it held on instances of its pattern, or NULL */
    const char *why_not_tried; /* the most telling reason so far */
    bool is_wrong;
} standing;

typedef struct {
    const char *folder;
    text_vector files; /* real paths; the one that was named is first */
    bool has_main;     /* false for a folder with no pack of its own name */
    VECTOR(const setting *) settings;
    VECTOR(standing *) standings;
    term_table by_key;
    term_table real_paths;
    int failures;
} ledger;

/* `pack` is a file, a folder, or a name for (use ...). */
ledger *ledger_new(const generate_request *request, const char *pack);

/* NULL if the rule is not the pack's. The same declaration has one standing in every engine. */
standing *ledger_standing(ledger *l, const rule *r);

bool ledger_is_loaded(const engine *e, const char *file);
bool ledger_has_fired(const standing *s);

/* The files in a folder whose names end so, in alphabetical order; none if there is no folder. */
text_vector ledger_list(const char *folder, const char *ending);

/* From the current directory, if it is inside that. */
const char *ledger_short_path(const char *path);

/* "file:line:column" */
const char *ledger_place(const source_position *where);

/* Counts a failure, and prints it at once. */
void ledger_fail(ledger *l, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
