/* The rule engine's state: everything that packs have declared, and the tables through which
   later rooms offer their helpers, passes and kinds of declaration to those packs. */
#ifndef DSLGEN_TRANSFORM_ENGINE_H
#define DSLGEN_TRANSFORM_ENGINE_H

#include "match/scope.h"

typedef struct engine engine;
typedef struct rule rule;
typedef struct phase phase;
typedef struct watch watch;
typedef struct pack_home pack_home;
typedef struct facts facts; /* infer/facts.h */

/* A pure function that rules call as {name argument...}. */
typedef struct {
    const char *name;
    int least, most; /* of its arguments; `most` is ANY_NUMBER for no limit */
    term *(*call)(engine *e, term *arguments);
} helper;

enum { ANY_NUMBER = -1 };

/* Of rules and functions, in one step of a phase. */
enum { MOST_FIRINGS = 750000 };

/* An algorithm that a phase lists among its steps. It takes the program and gives the next. */
typedef struct {
    const char *name;
    term *(*run)(engine *e, term *program);
} pass;

/* A kind of top-level form in a pack. */
typedef struct {
    const char *name;
    void (*declare)(engine *e, term *form);
} declarer;

/* The parts of the machinery that can be turned off, to see what each of them does. */
typedef enum {
    MECHANISM_METHOD_TRANSFORMS,
    MECHANISM_DEFERRED_RULES,
    MECHANISM_BACKCHAINING,
    MECHANISM_FOURIER_MOTZKIN,
    MECHANISM_COUNT
} mechanism;

typedef struct {
    const char *phase;
    const rule *rule;
    term *before, *after;
    const source_position *origin; /* of the text that it worked on, or NULL */
    facts *known;                  /* what held there */
} firing;

struct engine {
    match_library library;
    term_table helpers, passes;
    term_table declared; /* kind -> a registry of what packs have declared, by name */

    term_vector directories;   /* to look for packs in first, as strings */
    const char *shipped;       /* the directory of the shipped packs, or NULL */
    term_vector loaded;        /* the real paths of the packs, as strings */
    VECTOR(pack_home *) homes; /* of the users' packs; see privacy.h */
    term_vector callers;       /* for each of library.calls, the declaration that holds it */

    /* Writes out the calls of operators in a rule's declaration in full; or NULL. */
    term *(*complete_calls)(engine *e, term *declaration);

    VECTOR(rule *) rules; /* of every kind, as loaded */
    VECTOR(phase *) phases;
    const phase *current_phase;
    const term *subject;    /* the innermost term with an origin that a rule is working on */
    facts *facts;           /* what holds there, for the helpers */
    term_table refutations; /* the outline of a system of inequalities -> whether it is refuted */
    term *kernel;           /* the name of the one that is being checked, or NULL */
    const term *caller;     /* the call whose meaning is being worked out */
    const rule *at_work;    /* the innermost of the users' rules that is being applied, or NULL */
    VECTOR(const rule *) suspects; /* the users' rules that have rewritten the program */
    int call_depth, expansion_depth;
    int firings_left; /* in this step of a phase; outside one, 0 */
    diag_list errors; /* in the platform and the spec, until the spec has been checked */
    bool warns_of_overflow;
    term_vector kept_names;  /* of intermediate values that become outputs too */
    term_vector backdrops;   /* (KERNEL NAME) of each value that fields may lie on */
    const char *kernel_name; /* for a spec with no (kernel ...) */
    const char *chosen_name; /* for its only kernel, in any case; or NULL */

    bool disabled[MECHANISM_COUNT];
    term_vector disabled_rules;
    watch *watch; /* NULL unless someone wants to see the rules at work */
    bool keeps_history;
    VECTOR(firing) history;
    term_vector
        remarks; /* of packs, if history is kept: (KERNEL VERDICT REASON), each with a place */
};

engine *engine_new(void);

/* Each table ends with an entry that has no name. */
void engine_add_helpers(engine *e, const helper *table);
void engine_add_passes(engine *e, const pass *table);
void engine_add_declarers(engine *e, const declarer *table);

/* Calls a helper, or a function or component that a pack defines. */
term *engine_call(engine *e, term *name, term *arguments);
#define CALL(e, name, ...) engine_call(e, term_symbol(name), LIST(__VA_ARGS__))

/* The registry: what packs have declared, by kind ("operator") and name. */
void *engine_find(const engine *e, const char *kind, const term *name);
void engine_register(engine *e, const char *kind, term *name, void *value);
term *engine_names(const engine *e, const char *kind); /* in order of declaration */

/* Turns off the mechanism or the rules with this name. */
void engine_disable(engine *e, const char *name);

/* diag_catch, after which the engine can go on. The error gets a note if it arose in a user's rule.
 */
const char *engine_catch(engine *e, void (*body)(void *), void *context);

/* diag_attempt with the engine's list. After a failure the engine can go on. */
bool engine_attempt(engine *e, void (*body)(void *), void *context);

/* The place that an error about `t` should point to. */
const source_position *engine_origin(const engine *e, const term *t);

#endif
