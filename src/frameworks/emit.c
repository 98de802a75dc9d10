#include "frameworks/emit.h"

#include "apc/routine.h"
#include "frameworks/emitter.h"
#include "frameworks/entry.h"
#include "frameworks/select.h"
#include "frameworks/unused.h"
#include "infer/backchain.h"
#include "infer/waist.h"
#include "sexpr/printer.h"
#include "spec/aides.h"

/* Declarations */

const char *emit_type(const c_function *function, term *type)
{
    if (type->head == W_VECTOR_OF)
        return instructions_register_type(function->set, type->items[1]);
    if (type->head != W_POINTER_TO)
        return CALL(function->engine, "c-type", type)->text;
    const char *space = "";
    if (emit_is_on_device(function)) {
        bool is_shared = term_is_symbol(term_last(type), "shared");
        space =
            CALL(function->engine, "address-space", term_symbol(is_shared ? "shared" : "global"))
                ->text;
    }
    const char *element = emit_type(function, type->items[1]);
    return text_format("%s%s%s%s*", space, term_is_symbol(term_last(type), "const") ? "const " : "",
                       element, text_ends_with(element, "*") ? "" : " ");
}

term *emit_declaration(const c_function *function, term *type, bool is_constant, term *name,
                       term *value)
{
    const char *text = emit_type(function, type);
    term *spelled = term_string(
        is_constant && !text_ends_with(text, "*") ? text_format("const %s", text) : text);
    return value ? FORM(W_C_DECLARE, spelled, name, value) : FORM(W_C_DECLARE, spelled, name);
}

term *emit_name(c_function *function, const term *variable)
{
    bool is_of_pack = !variable->type->word && !variable->type->count;
    return is_of_pack ? term_symbol(variable->text) : namer_variable(function->names, variable);
}

term *emit_file_name(c_function *function, term *key, const char *suffix)
{
    term *name = namer_find(function->kernel_names, key);
    if (name)
        return name;
    name =
        namer_fresh_in_file(function->names, text_format("%s_%s", function->kernel_name, suffix));
    return table_put(&function->kernel_names->given, key, name);
}

/* Blocks */

static void count_uses(term_table *uses, term *t)
{
    bool is_sealed = t->head == W_ROUTINE || t->head == W_WHEN || t->head == W_SKELETON;
    if (t->count && table_bump(uses, t) == 1 && !is_sealed)
        FOR_ITEMS (item, t)
            count_uses(uses, item);
}

/* A value with several uses gets a name, so nothing is counted if none should. */
static term_table *uses_in(const c_function *function, term *t)
{
    term_table *uses = NEW(term_table);
    if (t->count && backchain_holds(function->engine, LIST(term_symbol("shares-values"))))
        count_uses(uses, t);
    return uses;
}

term *emit_alone(c_block *b, term *t)
{
    term_table *outer = b->uses;
    b->uses = uses_in(b->function, t);
    term *value = emit_root(b, t);
    b->uses = outer;
    return value;
}

c_block *emit_sealed_block(c_function *function, term *statement)
{
    c_block *b = NEW(c_block);
    b->function = function;
    b->uses = uses_in(function, statement);
    return b;
}

term *emit_sealed(c_function *function, term *statement)
{
    c_block *b = emit_sealed_block(function, statement);
    emit_statement(b, statement);
    return terms_form(W_C_BLOCK, &b->statements);
}

/* Each loop's header waits as the first statement of its block. */
c_block *emit_open_loops(c_block *b, const term *over)
{
    FOR_OPERANDS (binder, over) {
        term *first = emit_value(b, binder->items[BINDER_FIRST]);
        term *end = emit_value(b, binder->items[BINDER_END]);
        c_block *inner = NEW(c_block);
        *inner = (c_block){.function = b->function,
                           .outer = b,
                           .uses = b->uses,
                           .lets_values_out = match_is_true(binder->items[BINDER_IS_CERTAIN])};
        terms_add(&inner->bound, binder->items[BINDER_INDEX]);
        terms_add(
            &inner->statements,
            LIST(namer_variable(b->function->names, binder->items[BINDER_INDEX]), first, end));
        b = inner;
    }
    return b;
}

void emit_close_loops(c_block *inner, const term *over, term *step)
{
    for (int axis = over->count - 1; axis > 0; axis--, inner = inner->outer) {
        term *const *header = inner->statements.items[0]->items;
        term *index = over->items[axis]->items[BINDER_INDEX];
        term *type = term_string(emit_type(inner->function, select_type(index)));
        term *body = term_cons(term_word(W_C_BLOCK), term_rest(terms_list(&inner->statements), 1));
        emit_add(inner->outer, FORM(W_C_FOR, type, header[0], header[1], header[2], step, body));
        FOR_ITEMS (variable, terms_list(&inner->bound))
            if (variable == index || variable->notes->role == VARIABLE_INDEX)
                namer_release(inner->function->names, variable);
    }
}

/* Routines */

static void find_written(term *statement, term_vector *written)
{
    if (statement->head == W_SET) {
        term *target = statement->items[1];
        while (target->head == W_C)
            target = target->items[C_OPERANDS];
        terms_add_new(written, target);
    }
    if (statement->head == W_DO || statement->head == W_FOR || statement->head == W_WHEN)
        FOR_OPERANDS (inner, statement)
            find_written(inner, written);
}

/* What a GPU's kernel only reads, nothing else can change while it runs. */
static term *emit_parameter(c_function *f, const term *target, term *variable)
{
    term *type = select_type(variable);
    term *declaration = emit_declaration(f, type, false, emit_name(f, variable), NULL);
    if (target->head != W_GRID || type->head != W_POINTER_TO || term_find(target, variable) >= 0)
        return declaration;
    return term_with(declaration, 1, CALL(f->engine, "unaliased", declaration->items[1]));
}

static const char *specifiers_of(const c_function *f, const term *target)
{
    if (emit_is_on_device(f))
        return CALL(f->engine, "device-specifiers",
                    term_word(target->head == W_GRID ? W_GRID : W_DEVICE))
            ->text;
    const term *words =
        engine_call(f->engine, term_symbol("routine-specifiers"), term_list(NULL, 0));
    return f->set ? text_format("%s\n%s", f->set->attribute->text, words->text) : words->text;
}

term *emit_routine(c_function *caller, term *routine)
{
    term *name = namer_find(caller->kernel_names, routine);
    if (name)
        return name;
    name = emit_file_name(caller, routine, routine->items[ROUTINE_NAME]->text);
    engine *e = caller->engine;
    const term *target = routine->items[ROUTINE_TARGET];
    c_function f = {.engine = e,
                    .kernel_name = caller->kernel_name,
                    .file_items =
                        routine_is_on_device(routine) ? caller->device_items : caller->file_items,
                    .device_items = caller->device_items,
                    .kernel_names = caller->kernel_names,
                    .names = namer_new(e, caller->kernel_names),
                    .set = routine_instruction_set(e, routine),
                    .notes = caller->notes,
                    .span = {.place = caller->span.place}};
    emit_enter_statement(&f, routine);
    find_written(routine->items[ROUTINE_BODY], &f.written);
    term_vector parameters = {0};
    FOR_OPERANDS (variable, routine->items[ROUTINE_PARAMETERS])
        terms_add(&parameters, emit_parameter(&f, target, variable));
    term *body = unused_mark_variables(terms_list(&parameters),
                                       emit_sealed(&f, routine->items[ROUTINE_BODY]));
    term *function = FORM(W_C_FUNCTION, FORM(W_C_COMMENT, routine->items[ROUTINE_COMMENT]),
                          term_string(specifiers_of(&f, target)), name,
                          terms_form(W_C_COMMAS, &parameters), body);
    terms_add(f.file_items, emit_noted(&f, NULL, function));
    return name;
}

/* Statements */

static void emit_call(c_block *b, const term *call)
{
    term_vector items = {0};
    terms_add(&items, emit_routine(b->function, call->items[1]));
    FOR_ITEMS_FROM (argument, call, 2)
        terms_add(&items, emit_value(b, argument));
    emit_add(b, FORM(W_C_DO, terms_form(W_C_CALL, &items)));
}

static void emit_definition(c_block *b, const term *definition)
{
    term *variable = definition->items[DEFINE_TARGET];
    term *value = definition->items[DEFINE_VALUE];
    if (value->head == W_FOLD) {
        emit_fold(b, value);
    } else {
        emit_variable(b, variable, value);
    }
    terms_add_all(&b->bound, waist_fields(variable), 0);
}

static void emit_when(c_block *b, const term *when)
{
    term *test = emit_alone(b, when->items[1]);
    term_vector items = {0};
    terms_add(&items, test);
    FOR_ITEMS_FROM (branch, when, 2)
        terms_add(&items, emit_sealed(b->function, branch));
    emit_add(b, terms_form(W_C_IF, &items));
}

static term *emit_branch(c_block *b, term *statement, bool lets_values_out)
{
    c_block branch = {
        .function = b->function, .outer = b, .lets_values_out = lets_values_out, .uses = b->uses};
    terms_add_all(&branch.bound, terms_list(&b->bound), 0);
    emit_statement(&branch, statement);
    return terms_form(W_C_BLOCK, &branch.statements);
}

/* The quick way may lean on the test, so it only uses what the general one has moved out. */
static void emit_either(c_block *b, const term *either)
{
    term *test = emit_root(b, either->items[1]);
    term *general = emit_branch(b, either->items[3], true);
    emit_add(b, FORM(W_C_IF, test, emit_branch(b, either->items[2], false), general));
}

static void emit_by_kind(c_block *b, term *statement)
{
    switch (statement->head) {
    case W_DO:
        FOR_OPERANDS (inner, statement)
            emit_statement(b, inner);
        return;
    case W_DEFINE: emit_definition(b, statement); return;
    case W_C: {
        emit_loads(b, statement);
        term *call = emit_value(b, statement);
        emit_add(b, FORM(W_C_DO, call));
        return;
    }
    case W_SET: {
        if (statement->items[1] == statement->items[2] && !statement->items[1]->count)
            return;
        emit_loads(b, statement->items[2]);
        term *target = emit_place(b, statement->items[1]);
        term *value = emit_root(b, statement->items[2]);
        emit_add(b, FORM(W_C_DO, FORM(W_C_BINARY, term_string("="), target, value)));
        b->passing = (term_table){0};
        if (statement->items[1]->count)
            return;
        break;
    }
    case W_FOR: {
        c_block *inner = emit_open_loops(b, statement->items[LOOP_OVER]);
        emit_statement(inner, statement->items[FOR_BODY]);
        emit_close_loops(inner, statement->items[LOOP_OVER], statement->items[FOR_STEP]);
        break;
    }
    case W_WHEN: emit_when(b, statement); break;
    case W_EITHER: emit_either(b, statement); break;
    case W_CALL: emit_call(b, statement); break;
    case W_SKELETON: emit_skeleton(b, statement); break;
    default: diag_bug("the emitter met %s", print_term(statement));
    }
    /* Anything may have changed. */
    b->values = b->passing = (term_table){0};
}

void emit_statement(c_block *b, term *statement)
{
    c_span outer = emit_enter_statement(b->function, statement);
    emit_by_kind(b, statement);
    emit_leave(b->function, outer, true);
}

/* Kernels */

term *emit_kernel_names(namer *file, const term *program)
{
    term_vector names = {0};
    FOR_OPERANDS (kernel, program)
        if (!aide_kind_of(kernel))
            terms_add(&names,
                      namer_kernel(file, kernel->items[KERNEL_NAME]->text, entry_suffixes()));
    return terms_list(&names);
}

typedef struct {
    namer *names;
    term_vector definitions, on_device;
} c_file;

/* Returns its prototypes. A preparer goes by the names of the kernel that it serves. */
static term *emit_kernel(engine *e, c_file *file, const term *kernel, term *name)
{
    namer *names = namer_new(e, file->names);
    table_put(&names->given, term_string(""), name);
    FOR_ITEMS (suffix, entry_suffixes())
        table_put(&names->given, suffix, namer_suffixed(name, suffix));
    c_function f = {.engine = e,
                    .kernel_name = entry_function_name(name->text, aide_kind_of(kernel)),
                    .file_items = &file->definitions,
                    .device_items = &file->on_device,
                    .kernel_names = names,
                    .names = names,
                    .notes = provenance_of(e)};
    FOR_OPERANDS (parameter, kernel->items[KERNEL_PARAMETERS])
        if (parameter->head != W_SERVES)
            namer_variable(names, parameter->items[1]);
    term *prototypes = NULL;
    FOR_OPERANDS (part, kernel->items[KERNEL_BODY]) {
        term *whole = unused_drop_constants(emit_sealed(&f, part));
        term *item = unused_mark_variables(term_list(NULL, 0), whole)->items[1];
        if (prototypes)
            terms_add(&file->definitions, item);
        else
            prototypes = item;
    }
    return prototypes;
}

term *emit_c(engine *e, term *program)
{
    c_file file = {.names = namer_new(e, NULL)};
    const term *names = emit_kernel_names(file.names, program);
    term_vector prototypes = {0};
    for (int k = 1; k <= names->count; k++) {
        term_vector later = {0};
        FOR_ITEMS (preparer, aides_of(program, k, AIDE_PREPARER))
            terms_add(&later, emit_kernel(e, &file, preparer, names->items[k - 1]));
        terms_add(&prototypes, emit_kernel(e, &file, program->items[k], names->items[k - 1]));
        terms_add_all(&prototypes, terms_list(&later), 0);
    }
    return FORM(W_C_FILE, terms_form(W_C_BLOCK, &prototypes),
                terms_form(W_C_BLOCK, &file.definitions), terms_form(W_C_BLOCK, &file.on_device));
}
