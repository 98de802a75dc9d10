/* Remarks: what a pass decided and why, noted as it decides, for `dslgen explain`. remarks.def
   lists them with their wording.

   Unless the engine keeps its history nothing is noted, and the terms of a remark are not even
   made. Making them must change nothing that a later pass can see. */
#ifndef DSLGEN_APC_REMARKS_H
#define DSLGEN_APC_REMARKS_H

#include "transform/engine.h"

typedef enum {
    REMARK_NONE,
#define REMARK_KIND(name, topic, text, advice) REMARK_##name,
#include "apc/remarks.def"
#undef REMARK_KIND
    REMARK_COUNT
} remark_kind;

typedef struct {
    remark_kind kind;
    term *details; /* a list */
} remark;

typedef VECTOR(remark) remark_vector;

/* REMARK(e, KIND, SUBJECT, DETAIL...). One on a %tuple is on each of its fields. */
#define REMARK(e, kind, ...) REMARK_AS(e, REMARK_##kind, __VA_ARGS__)
#define REMARK_AS(e, kind, ...)                                                                    \
    ((e)->keeps_history ? remarks_add(e, kind, LIST(__VA_ARGS__)) : (void)0)

void remarks_add(engine *e, remark_kind kind, const term *subject_and_details);

/* The vectoriser does not know which loop it is working on, so its caller says: the subject in hand
   is (PARTITION INSTRUCTION-SET), or false if `partition` is NULL. */
void remarks_take_in_hand(engine *e, const term *partition, term *set);
term *remarks_in_hand(engine *e);
#define REMARK_IN_HAND(e, kind, ...) REMARK(e, kind, remarks_in_hand(e), __VA_ARGS__)

/* In the order that they were made. */
remark_vector remarks_on(engine *e, const term *subject);

/* The details of the latest of this kind; or NULL. */
term *remarks_latest(engine *e, remark_kind kind, const term *subject);

#endif
