#include "spec/parameter_types.h"

#include "infer/element.h"
#include "sexpr/printer.h"
#include "spec/mistakes.h"
#include "spec/pack_types.h"
#include "spec/records.h"
#include "transform/form.h"

enum { DEEPEST_TYPE = 8 };

static parameter_type *find(const spec_scope *scope, term *type, term *shape, int depth);

static bool is_built_in(const term *name)
{
    return name->kind == TERM_SYMBOL && element_is_type(name->folded->word);
}

bool parameter_types_has(const spec_scope *scope, const term *name)
{
    return is_built_in(name) || records_find(scope, name);
}

static term *joined(const term *outer, const term *inner)
{
    term_vector items = {0};
    terms_add_all(&items, outer, 0);
    terms_add_all(&items, inner, 0);
    return term_at(terms_list(&items), outer->origin ? outer->origin : inner->origin);
}

static void need_shape(const term *shape)
{
    form_need(shape->kind == TERM_LIST && shape->head != W_BRACKETS, shape,
              "a shape such as (m n)");
}

static parameter_type *find_field(const spec_scope *scope, const term *field, term *shape,
                                  int depth)
{
    const char *layout = "a field, (NAME TYPE [SHAPE] [:range (LOW HIGH)])";
    form_need(field->count && !field->head, field, layout);
    records_resolve_name(field->items[0]);
    const term *operands = form_operands(field, ":range");
    form_need(operands->count == 1 || operands->count == 2, field, layout);
    if (operands->count == 2) {
        need_shape(operands->items[1]);
        shape = joined(shape, operands->items[1]);
    }
    parameter_type *t = find(scope, operands->items[0], shape, depth + 1);
    t->name = field->items[0];
    parameter_types_narrow(t, form_option(field, ":range", NULL));
    return t;
}

static void add_fields(parameter_type *t, const spec_scope *scope, const term *fields, term *shape,
                       int depth)
{
    term_vector names = {0};
    FOR_ITEMS (syntax, fields) {
        parameter_type *field = find_field(scope, syntax, shape, depth);
        if (!terms_add_new(&names, field->name->plain))
            diag_fail(field->name->origin, "there is already a field called %s", field->name->text);
        PUSH(t->fields, field);
    }
}

_Noreturn static void unknown_type(const spec_scope *scope, const term *type)
{
    text_buffer from_packs = {0}, records = {0};
    FOR_ITEMS (known, engine_names(scope->engine, "type"))
        text_add_format(&from_packs, "%s %s", from_packs.length ? "" : ", and from packs",
                        known->text);
    for (const spec_name *known = scope->names; known; known = known->earlier) {
        if (known->is_excused && term_equal(known->name, type))
            diag_fail_again();
        if (known->record)
            text_add_format(&records, "%s %s", records.length ? "" : ", and the records",
                            known->name->text);
    }
    mistakes_refuse_unused_pack(scope->engine, type->count ? type->items[0] : type);
    diag_fail(type->origin,
              "%s is not a type; the types are u8 i8 u16 i16 u32 i32 i64 f32 f64 and bool%s%s",
              print_term(type), text_of(&from_packs), text_of(&records));
}

static parameter_type *find(const spec_scope *scope, term *type, term *shape, int depth)
{
    if (depth > DEEPEST_TYPE)
        diag_fail(engine_origin(scope->engine, type), "records nest more than %d deep here",
                  DEEPEST_TYPE);
    parameter_type *t = NEW(parameter_type);
    const record_declaration *record = records_find(scope, type);
    const pack_type *declared = pack_types_find(scope->engine, type);
    if (record) {
        add_fields(t, &record->home, record->fields, shape, depth);
    } else if (declared) {
        pack_layout layout = pack_types_layout(scope->engine, declared, type, shape);
        *t = (parameter_type){.read = layout.read,
                              .write = layout.write,
                              .cast = layout.cast,
                              .stored = layout.stored,
                              .shape = joined(layout.shape, layout.axes),
                              .range = layout.range,
                              .notation = layout.notation};
        add_fields(t, scope, layout.fields, t->shape, depth);
    } else if (is_built_in(type)) {
        *t = (parameter_type){.cast = LIST(type->folded), .stored = type->folded, .shape = shape};
    } else {
        unknown_type(scope, type);
    }
    return t;
}

parameter_type *parameter_types_find(const spec_scope *scope, term *type, term *shape)
{
    need_shape(shape);
    return find(scope, type, shape, 0);
}

void parameter_types_narrow(parameter_type *t, term *range)
{
    if (!range)
        return;
    form_need(range->count == 2 && !range->head, range, "a range (LOW HIGH)");
    if (t->fields.count)
        diag_fail(range->origin, "a record has no range; give one to each field that needs it");
    t->range = range;
}

/* Precision */

static const term *record_among(const term *statements, const term *name)
{
    FOR_OPERANDS (form, statements) {
        const term *included = form->head == W_INCLUDED ? record_among(form, name) : NULL;
        if (included)
            return included;
        if (term_is_form(form, "record") && form->count > 2 && term_equal(form->items[1], name))
            return form;
    }
    return NULL;
}

static bool holds_f64(const engine *e, const term *statements, const term *type, int depth)
{
    const term *record = record_among(statements, type);
    const pack_type *declared = pack_types_find(e, type);
    const term *fields = record ? term_rest(record, 2) : declared ? declared->fields : NULL;
    FOR_ITEMS (field, fields && depth < DEEPEST_TYPE ? fields : term_list(NULL, 0))
        if (field->count > 1 && holds_f64(e, statements, field->items[1], depth + 1))
            return true;
    FOR_ITEMS (item, form_as_list((term *)type))
        if (term_is_symbol(item, "f64"))
            return true;
    return declared && declared->stored && term_is_symbol(declared->stored, "f64");
}

bool parameter_types_holds_f64(const engine *e, const term *statements, const term *type)
{
    return holds_f64(e, statements, type, 0);
}
