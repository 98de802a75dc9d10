/* Records in a spec's text: their declarations, and the names that stand for their fields.
   packs/core/records.pack says what operators do with them. */
#ifndef DSLGEN_SPEC_RECORDS_H
#define DSLGEN_SPEC_RECORDS_H

#include "spec/resolve.h"

struct record_declaration {
    const term *fields; /* each (NAME TYPE [SHAPE] [:range (LOW HIGH)]) */
    spec_scope home;    /* where those types are looked up */
};

/* (record NAME FIELD...) binds a type, and the function that makes a value of it. */
void records_declare(spec_scope *scope, const term *form);

/* The same for one that an included file has bound, which may be here already. */
void records_include(spec_scope *scope, const spec_name *bound);

/* The record that a type's name stands for, or NULL. */
const record_declaration *records_find(const spec_scope *scope, const term *name);

/* The operand (NAME VALUE), or a NAME that is its own value, as (%list "NAME" VALUE). */
term *records_resolve_field(const spec_scope *scope, term *syntax);

/* A field's name, as a string. */
term *records_resolve_name(const term *syntax);

/* (with RECORD VALUE) */
term *records_resolve_with(const spec_scope *outer, const term *form);

/* What `name` stands for if it is written t.x, or may be a field of a `with`; otherwise NULL. */
term *records_resolve_path(const spec_scope *scope, term *name);

#endif
