#include "spec/operator.h"

#include "sexpr/printer.h"
#include "spec/calls.h"
#include "spec/manual.h"
#include "spec/pack_types.h"
#include "transform/form.h"
#include "transform/vocabulary.h"

static const char *const kind_names[] = {"value",   "template",  "integer",  "test",    "list",
                                         "numbers", "binders",   "function", "linear",  "type",
                                         "word",    "name",      "string",   "strings", "field",
                                         "border",  "precision", "any"};

const char *operator_kind_name(operand_kind kind)
{
    return kind_names[kind];
}

const operator_declaration *operator_of(const engine *e, const term *call)
{
    if (!call->count || call->items[0]->kind != TERM_SYMBOL)
        return NULL;
    return vocabulary_find(e, "operator", call->items[0]->folded);
}

term *operator_word(const engine *e, const operator_declaration *op, term *word)
{
    return e->homes.count && word->kind == TERM_SYMBOL ? vocabulary_as_at(e, word, op->name) : word;
}

/* ?x, ?xs..., (?x KIND) or (?x KIND FALLBACK) */
static operand read_operand(engine *e, term *syntax)
{
    const term *parts = form_as_list(syntax);
    form_need(parts->count >= 1 && parts->count <= 3 && match_is_variable(parts->items[0]), syntax,
              "?NAME, (?NAME KIND) or (?NAME KIND DEFAULT)");
    operand o = {.name = parts->items[0], .repeats = match_segment_name(parts->items[0]) != NULL};
    while (parts->count > 1 && !term_is_symbol(parts->items[1], kind_names[o.kind]))
        if (o.kind++ == OPERAND_ANY)
            diag_fail(parts->items[1]->origin, "there is no kind of operand called %s",
                      print_term(parts->items[1]));
    o.fallback = parts->count == 3 ? calls_spell_default(e, &o, parts->items[2])->plain : NULL;
    return o;
}

static void check_place(const operator_declaration *op, const operand *o)
{
    const char *name = o->name->text;
    if (!o->keyword && o->fallback)
        diag_fail(o->name->origin, "only an option has a default; put a :keyword before %s", name);
    if (o->keyword && o->repeats)
        diag_fail(o->name->origin, "an option has one value, so it cannot be %s", name);
    if (!o->keyword && op->operands.count && op->operands.items[op->operands.count - 1].repeats)
        diag_fail(o->name->origin, "%s follows a run of operands, which must be the last", name);
    for (int i = 0; i < op->operands.count + op->options.count; i++) {
        const operand *earlier = i < op->operands.count
                                     ? &op->operands.items[i]
                                     : &op->options.items[i - op->operands.count];
        if (term_equal(earlier->name, o->name) || (o->keyword && earlier->keyword == o->keyword))
            diag_fail(o->name->origin, "%s is in the signature twice",
                      term_equal(earlier->name, o->name) ? name : o->keyword->text);
    }
}

static bool has_option(const operator_declaration *op, operand_kind kind)
{
    for (int i = 0; i < op->options.count; i++)
        if (op->options.items[i].kind == kind)
            return true;
    return false;
}

/* An operator that is defined through others passes the border and precision in force on to
   them, so it needs those options too. */
static bool needs_option(const engine *e, const term *text, operand_kind kind)
{
    const operator_declaration *used = operator_of(e, text);
    if ((used && has_option(used, kind)) || (text->kind == TERM_FLOAT && kind == OPERAND_PRECISION))
        return true;
    FOR_ITEMS (item, text)
        if (needs_option(e, item, kind))
            return true;
    return false;
}

/* The clauses and the meaning, without what is only for readers. */
static term *working_text(const term *form)
{
    term_vector kept = {0};
    for (int at = 2; at < form->count; at++) {
        if (term_is_symbol(form->items[at], ":doc") || term_is_symbol(form->items[at], ":example"))
            at++;
        else
            terms_add(&kept, form->items[at]);
    }
    return terms_list(&kept);
}

static void read_signature(engine *e, operator_declaration *op, const term *form)
{
    const term *signature = form->items[1];
    for (int at = 1; at < signature->count; at++) {
        term *keyword = term_is_keyword(signature->items[at]) ? signature->items[at++] : NULL;
        form_need(at < signature->count, signature, "an operand after each keyword");
        operand o = read_operand(e, signature->items[at]);
        o.keyword = keyword ? keyword->folded : NULL;
        check_place(op, &o);
        if (keyword)
            PUSH(op->options, o);
        else
            PUSH(op->operands, o);
    }
    for (operand_kind kind = OPERAND_BORDER; kind <= OPERAND_PRECISION; kind++) {
        if (has_option(op, kind) || op->name->text[0] == '%' ||
            !needs_option(e, working_text(form), kind))
            continue;
        operand o = {.keyword = term_symbol(text_format(":%s", kind_names[kind])),
                     .name = term_symbol(text_format("?%s", kind_names[kind])),
                     .kind = kind};
        PUSH(op->options, o);
    }
}

static void declare_operator(engine *e, term *form)
{
    form_need(form->count > 1 && form->items[1]->count &&
                  form->items[1]->items[0]->kind == TERM_SYMBOL,
              form, "(NAME OPERAND...), then any clauses, => and the meaning");
    term *name = form->items[1]->items[0];
    operator_declaration *op = NEW(operator_declaration);
    op->name = term_at(name->folded, name->origin);
    op->is_pointwise = term_is_form(form, "pointwise");
    read_signature(e, op, form);
    term_vector left = {0};
    terms_add(&left, op->name);
    for (int i = 0; i < op->operands.count; i++)
        terms_add(&left, op->operands.items[i].name);
    for (int i = 0; i < op->options.count; i++)
        terms_add_all(&left, LIST(op->options.items[i].keyword, op->options.items[i].name), 0);
    if (term_is_symbol(form->items[form->count - 2], "=>"))
        form = term_with(form, form->count - 1, calls_spell(e, term_last(form)));
    op->meaning = rule_compile(e, op->name, RULE_OPERATOR, terms_list(&left), form, 2);
    engine_register(e, "operator", op->name, op);
}

/* (border NAME) or (border (NAME ?VALUE...)). Its components give it a meaning. */
static void declare_border(engine *e, term *form)
{
    term *mode = form_as_list(term_last(form));
    form_need(form->count == 2 && mode->count && mode->items[0]->kind == TERM_SYMBOL, form,
              "(border NAME) or (border (NAME VALUE...))");
    engine_register(e, "border", mode->items[0], term_at(mode, form->origin));
}

const declarer operator_declarers[] = {
    {"operator", declare_operator}, {"pointwise", declare_operator}, {"border", declare_border},
    {"document", manual_declare},   {"type", pack_types_declare},    {0},
};

static void check_count(const engine *e, const operator_declaration *op, const term *call,
                        int given)
{
    bool repeats = op->operands.count && op->operands.items[op->operands.count - 1].repeats;
    int least = op->operands.count - repeats;
    if (given == least || (repeats && given > least))
        return;
    diag_fail(engine_origin(e, call), "%s takes %s%d operand%s, not %d", call->items[0]->text,
              repeats ? "at least " : "", least, least == 1 ? "" : "s", given);
}

term *operator_complete(engine *e, const operator_declaration *op, term *call, term *border,
                        term *precision)
{
    text_buffer keywords = {0};
    for (int i = 0; i < op->options.count; i++)
        text_add_format(&keywords, "%s%s", i ? " " : "", op->options.items[i].keyword->text);
    term *operands = form_operands(call, text_of(&keywords));
    check_count(e, op, call, operands->count);
    term_vector items = {0};
    terms_add(&items, op->name->plain);
    terms_add_all(&items, operands, 0);
    for (int i = 0; i < op->options.count; i++) {
        const operand *o = &op->options.items[i];
        term *in_force = o->kind == OPERAND_BORDER      ? border
                         : o->kind == OPERAND_PRECISION ? precision
                                                        : NULL;
        term *value = form_option(call, o->keyword->text, o->fallback ? o->fallback : in_force);
        if (!value)
            diag_fail(engine_origin(e, call), "%s needs %s", op->name->text, o->keyword->text);
        terms_add_all(&items, LIST(o->keyword, value), 0);
    }
    return terms_list(&items);
}

const operand *operator_operand(const operator_declaration *op, const term *call, int position)
{
    int first_option = call->count - 2 * op->options.count;
    if (position >= first_option)
        return (position - first_option) % 2 ? &op->options.items[(position - first_option) / 2]
                                             : NULL;
    if (position == 0)
        return NULL;
    return &op->operands.items[(position < op->operands.count ? position : op->operands.count) - 1];
}
