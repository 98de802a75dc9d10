/* Rules in their four flavours, and the ordered sets that hold them. */
#ifndef DSLGEN_TRANSFORM_RULE_H
#define DSLGEN_TRANSFORM_RULE_H

#include "match/pattern.h"
#include "match/template.h"
#include "transform/engine.h"

typedef enum {
    RULE_GENERAL,  /* rewrites a term, in its phases */
    RULE_DEFERRED, /* also carries a new subtree up to an ancestor */
    RULE_METHOD,   /* a method-transform: one object's own version of a component */
    RULE_GENERIC,  /* a generic component: the default for every other object */
    RULE_FUNCTION, /* a case of a pack's function */
    RULE_OPERATOR  /* an operator's meaning */
} rule_flavour;

struct rule {
    term *name;
    rule_flavour flavour;
    int64_t priority;
    match_scope scope;
    pattern *left;
    const template *right;
    term *written_left, *written_right; /* their syntax; the first is (?and PATTERN CLAUSE...) */
    const template *carried;
    term *destination; /* the head of the ancestor that receives what is carried */

    const term *form;     /* the whole declaration; NULL for a component that a spec defines */
    term_vector phases;   /* the phases and rule sets that hold it, as written */
    const char *doc;      /* or NULL */
    term_vector examples; /* as written after each :example */
    struct rule_set *set; /* the first that it was added to, or NULL */
    term *grammars;       /* that each of its results is checked against, or NULL */
    bool is_users;        /* of a pack that is not shipped; known once it is audited */
    int64_t *firings;     /* how often it has given a result */
};

/* Ordered by priority, and then as loaded. */
typedef struct rule_set {
    term *grammars; /* see phase_grammars */
    VECTOR(rule *) rules;
    term_table by_head;
    const rule *last_fired;
} rule_set;

/* A subtree on its way up. */
typedef struct {
    term *destination, *subtree;
} cargo;

typedef VECTOR(cargo) cargo_hold;

extern const declarer rule_declarers[];

/* Compiles `left` and the items of `form` from `first` on: clauses, "=>" and the result. */
rule *rule_compile(engine *e, term *name, rule_flavour flavour, term *left, const term *form,
                   int first);

void rules_add(rule_set *set, rule *r);

/* Adds a method-transform that a spec defines: `parameters` is a pattern and `body` a template. */
void rules_add_method(engine *e, term *component, term *parameters, term *body);

/* The result of the rule on `subject`, or NULL. `hold` is needed only for deferred rules. */
term *rule_apply(engine *e, const rule *r, term *subject, cargo_hold *hold);

/* The result of the first rule that applies, or NULL. */
term *rules_apply(engine *e, rule_set *set, term *subject, cargo_hold *hold);

/* "rule", "deferred", "method-transform", "generic", "function" or "operator". */
const char *rule_flavour_name(const rule *r);

/* "the rule add-zero", as messages name it. */
const char *rule_title(const rule *r);

/* A function's or component's subject is just its arguments. This puts its name in front. */
term *rule_subject_as_call(const rule *r, term *subject);

/* One line for each firing. */
const char *rules_history(const engine *e);

#endif
