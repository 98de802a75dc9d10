/* Terms: the one data structure for specs, packs, designs and C syntax.

   A term is immutable, apart from the notes that passes cache on it. Plain terms are hash-consed,
   so equal plain terms are the same pointer. Syntax is a term with a position of its own, or a
   list that holds one; it is not shared, and points to its plain twin. */
#ifndef DSLGEN_SEXPR_TERM_H
#define DSLGEN_SEXPR_TERM_H

#include "sexpr/budget.h"
#include "sexpr/diag.h"
#include "sexpr/memory.h"

#include <stdint.h>

/* Passes recurse over terms, so this bounds the stack that they use. */
enum { DEEPEST_TERM = 3000 };

typedef enum {
    W_NONE,
#define WORD(name, spelling) W_##name,
#include "sexpr/words.def"
#undef WORD
    WORD_COUNT
} word;

typedef enum {
    TERM_SYMBOL,
    TERM_STRING,
    TERM_INTEGER,
    TERM_FLOAT,
    TERM_VARIABLE,
    TERM_LIST
} term_kind;

typedef struct term term;

typedef enum {
    VARIABLE_VALUE,     /* an argument or a stage, known to the whole kernel */
    VARIABLE_SIZE,      /* an extent or a stride */
    VARIABLE_INDEX,     /* bound by a loop */
    VARIABLE_PARAMETER, /* bound by a combining function */
    VARIABLE_UNKNOWN    /* solved for by the backchainer */
} variable_role;

/* What is known about a variable. Its maker fills this in before any pass reads it. */
typedef struct {
    variable_role role;
    bool is_input, is_output;
    bool is_broken;     /* stands for text that has had an error */
    bool pinned;        /* an output or a loop's state: stored, and in its declared type */
    bool is_shared;     /* an array in the memory that the threads of a GPU's block share */
    bool is_of_rank;    /* an index that no loop binds, but that differs among a cluster's ranks */
    term *bounds;       /* (LOW HIGH), proved of its value or elements; or NULL */
    term *ceilings;     /* of an array: see infer/ceilings.h; or NULL */
    term *promise;      /* (LOW HIGH), only promised by the caller; or NULL */
    term *ring;         /* of an array that keeps only some rows: (ROWS WHICH-COPY); or NULL */
    term *held;         /* of an array: the rows that a rank has; see apc/layout.h; or NULL */
    term *strides;      /* of an array: a list of variables */
    term *notation;     /* of a parameter: how files write it, as its type says; or NULL */
    term *structure;    /* of a field: the notation of the whole, if it has one; or NULL */
    const char *record; /* of a parameter that is a field: the name of the whole; or NULL */
    bool is_unread;     /* a field of an input, which nothing reads */
    bool is_hidden;     /* passes between a kernel and its aides; see spec/aides.h */
    bool is_in_handle;  /* an input that the kernel's handle stands for */
    term *alias_of;     /* of a hidden input: the input whose memory it names; or NULL */

    /* Of a stage that the generator has added, and that is never inlined: the condition under which
       it is read. Otherwise it must not be computed. NULL for any other variable. */
    term *needed_if;

    int whole_axes; /* of a stage: how many of its first axes a cluster does not split */
} variable_notes;

struct term {
    term_kind kind;
    word word;        /* which known word a symbol is */
    word head;        /* which known word a list starts with */
    int count;        /* of a list's items; 0 for an atom */
    int depth;        /* of the deepest nesting inside */
    bool has_unknown; /* holds a VARIABLE_UNKNOWN */
    bool is_literal;  /* a float as written, which takes the type of the floats beside it */
    bool is_own;      /* a symbol from term_own */
    uint32_t id;      /* order of creation */
    uint32_t hash;
    term *plain;
    union {
        term **items;
        const char *text; /* of a symbol or string; a variable's name */
        int64_t integer;
        double real;
    };
    union {
        term *folded; /* a symbol in lower case */
        variable_notes *notes;
    };

    const source_position *origin; /* the text that it is, or that it came from */
    const char *label;             /* the user's name for this value */
    term *type;                    /* see infer/types.h */
    term *free_variables;          /* see infer/waist.h */
};

/* Empties the table of plain terms. No term made before may be used again. */
void term_forget_all(void);

term *term_word(word which);
term *term_symbol(const char *text);

/* The other symbol that is spelt so: a user's own word, which nothing takes for the common one. */
term *term_own(const char *text);

term *term_string(const char *text);
term *term_integer(int64_t value);

/* `type` is W_F32 or W_F64, and the value is rounded to it. */
term *term_float(double value, word type);

/* A float as written. `precision` is its type where no float stands beside it, or W_NONE. */
term *term_literal(double value, word precision);

/* A variable unlike any other. `type` may be NULL until the spec is checked. */
term *term_variable(const char *name, variable_role role, term *type);

term *term_list(term *const *items, int count);
#define TERM_COUNT(...) ((int)(sizeof((term *[]){__VA_ARGS__}) / sizeof(term *)))
#define LIST(...) term_list((term *[]){__VA_ARGS__}, TERM_COUNT(__VA_ARGS__))
#define FORM(head, ...) LIST(term_word(head), __VA_ARGS__)

/* The items of a list from `first` on. */
term *term_rest(const term *list, int first);

/* The list with `head` in front of the items of `rest`. */
term *term_cons(term *head, const term *rest);

/* `list` with one item changed, keeping its origin. */
term *term_with(term *list, int index, term *item);

/* Syntax: `plain` as written at `where`. */
term *term_at(term *plain, const source_position *where);

/* Gives a compound `result` the origin and label of what it replaces, unless it has its own. */
term *term_inherit(term *result, const term *replaced);

/* The same without the label, for a result that is only a part of the replacement. */
term *term_derive(term *result, const term *replaced);

typedef struct {
    const term *result, *replaced;
} replacement;

typedef VECTOR(replacement) replacement_log;

/* From now on, each use of those two is added to the log that this gives. */
const replacement_log *term_log_replacements(void);

/* Rebuilds a list from `change` of each item, keeping its origin. An atom stays as it is. */
term *term_map(term *list, term *(*change)(void *context, term *item), void *context);

static inline bool term_equal(const term *a, const term *b)
{
    return a->plain == b->plain;
}

static inline bool term_is_number(const term *t)
{
    return t->kind == TERM_INTEGER || t->kind == TERM_FLOAT;
}

static inline bool term_is_integer(const term *t, int64_t value)
{
    return t->kind == TERM_INTEGER && t->integer == value;
}

static inline term *term_last(const term *list)
{
    return list->items[list->count - 1];
}

/* Whether `t` is this symbol, or a list that starts with it, in any letter case. A user's own word
   starts no such list. */
bool term_is_symbol(const term *t, const char *lower_case);
bool term_is_form(const term *t, const char *lower_case);

/* A symbol such as :axis. */
bool term_is_keyword(const term *t);

/* The position of `item` in `list`, or -1. */
int term_find(const term *list, const term *item);

typedef struct {
    const term *list;
    int at;
} term_cursor;

static inline term *term_cursor_next(term_cursor *cursor)
{
    budget_spend(3);
    return cursor->at < cursor->list->count ? cursor->list->items[cursor->at++] : NULL;
}

/* Loops over the items of a list from `first` on. An atom has none. */
#define FOR_ITEMS_FROM(item, list, first)                                                          \
    for (term_cursor item##_cursor = {(list), (first)}; item##_cursor.at >= 0;                     \
         item##_cursor.at = -1)                                                                    \
        for (term * item; ((item) = term_cursor_next(&item##_cursor));)
#define FOR_ITEMS(item, list) FOR_ITEMS_FROM (item, list, 0)
#define FOR_OPERANDS(item, list) FOR_ITEMS_FROM (item, list, 1)

/* A list being built. All zeros is an empty one. */
typedef VECTOR(term *) term_vector;

void terms_add(term_vector *vector, term *item);
void terms_add_all(term_vector *vector, const term *list, int first);
bool terms_have(const term_vector *vector, const term *item);

/* Adds `item` unless it is there already; returns whether it did. */
bool terms_add_new(term_vector *vector, term *item);
term *terms_list(const term_vector *vector);
term *terms_form(word head, const term_vector *vector);

#endif
