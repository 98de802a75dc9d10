#include "apc/instructions.h"

#include "infer/backchain.h"
#include "infer/element.h"
#include "sexpr/printer.h"
#include "transform/form.h"
#include "transform/phase.h"
#include "transform/rewrite.h"

instruction_set *instructions_of(engine *e, const term *name)
{
    instruction_set *set = engine_find(e, "instruction set", name);
    if (!set)
        diag_fail(name->origin, "there is no instruction set called %s", print_term(name));
    return set;
}

static void declare_set(engine *e, term *form)
{
    term *operands = form_operands(form, ":bits :attribute :test :registers :extends");
    instruction_set *set = NEW(instruction_set);
    term *bits = form_option(form, ":bits", form);
    set->attribute = form_option(form, ":attribute", form);
    set->test = form_option(form, ":test", form);
    set->registers = form_option(form, ":registers", bits);
    bool is_complete = operands->count == 1 && bits->kind == TERM_INTEGER && bits->integer >= 128 &&
                       bits->integer <= 4096 && bits->integer % 128 == 0 &&
                       set->attribute->kind == TERM_SYMBOL && set->test->kind == TERM_SYMBOL &&
                       set->registers->count;
    FOR_ITEMS (entry, set->registers)
        is_complete &= entry->count == 2 && entry->items[1]->kind == TERM_STRING;
    form_need(is_complete, form,
              "(instruction-set NAME :bits N :attribute MACRO :test FUNCTION :registers ((LANE "
              "\"TYPE\")...))");
    set->bits = (int)bits->integer;
    const term *base = form_option(form, ":extends", NULL);
    set->base = base ? instructions_of(e, base) : NULL;
    if (set->base && set->base->bits != set->bits)
        diag_fail(bits->origin, "a set has the bits of the one that it extends");
    set->suffix = "";
    FOR_ITEMS (other, engine_names(e, "instruction set"))
        if (instructions_of(e, other)->bits == set->bits)
            set->suffix = text_format("_%s", print_term(operands->items[0]));
    engine_register(e, "instruction set", operands->items[0], set);
}

/* (instruction SET MEANING CLAUSE... => (FUNCTION ARGUMENT...)), or => any other template. */
static void declare_instruction(engine *e, term *form)
{
    form_need(form->count >= 5 && form->items[2]->count >= 2, form,
              "(instruction SET (OPERATION LANE OPERAND...) CLAUSE... => (FUNCTION ARGUMENT...))");
    term *meaning = form->items[2];
    term *call = term_last(form);
    bool is_plain_call = call->count && !call->head;
    if (is_plain_call) {
        bool is_store = text_starts_with(print_term(meaning->items[0]), "vstore");
        term_vector items = {0};
        terms_add(&items, is_store ? term_word(W_VOID) : FORM(W_VECTOR_OF, meaning->items[1]));
        terms_add(&items, term_string(print_term(call->items[0])));
        terms_add_all(&items, call, 1);
        form = term_with(form, form->count - 1, terms_form(W_C, &items));
    }
    term *name = term_at(
        term_symbol(print_term(is_plain_call ? call->items[0] : meaning->items[0])), form->origin);
    rules_add(&instructions_of(e, form->items[1])->instructions,
              rule_compile(e, name, RULE_GENERAL, meaning, form, 3));
}

const declarer instruction_declarers[] = {
    {"instruction-set", declare_set},
    {"instruction", declare_instruction},
    {0},
};

term *instructions_available(engine *e, const term *name)
{
    return FORM(W_C, term_word(W_I32), term_string(instructions_of(e, name)->test->text));
}

const char *instructions_register_type(const instruction_set *set, const term *lane)
{
    FOR_ITEMS (entry, set->registers)
        if (term_equal(entry->items[0], lane))
            return entry->items[1]->text;
    return term_last(set->registers)->items[1]->text;
}

static void add_rules(rule_set *to, const rule_set *from)
{
    for (int i = 0; i < from->rules.count; i++)
        rules_add(to, from->rules.items[i]);
}

term *instructions_select(engine *e, instruction_set *set, term *t)
{
    if (!set->all_rules.rules.count) {
        for (const instruction_set *part = set; part; part = part->base)
            add_rules(&set->all_rules, &part->instructions);
        add_rules(&set->all_rules, phase_rules(e, term_symbol("vector-fallbacks")));
    }
    return rewrite_top_down(e, &set->all_rules, t);
}

static bool is_selected(const term *t)
{
    FOR_ITEMS (item, t)
        if (!is_selected(item))
            return false;
    return !t->count || t->head != W_NONE;
}

bool instructions_support(engine *e, instruction_set *set, term *operation)
{
    if (term_is_form(operation, "vmath"))
        return true;
    const term *verdict = table_get(&set->supported, operation);
    if (!verdict) {
        bool keeps_history = e->keeps_history;
        e->keeps_history = false;
        verdict = match_truth(is_selected(instructions_select(e, set, operation)));
        e->keeps_history = keeps_history;
        table_put(&set->supported, operation, (void *)verdict);
    }
    return match_is_true(verdict);
}

static bool is_preferred(engine *e, const term *a, const term *b)
{
    const instruction_set *set = instructions_of(e, a), *other = instructions_of(e, b);
    for (const instruction_set *base = set->base; base; base = base->base)
        if (base == other)
            return true;
    return set->bits > other->bits;
}

term *instructions_in_order(engine *e)
{
    term *any = LIST(term_symbol("simd"), term_variable("set", VARIABLE_UNKNOWN, NULL));
    term_vector sets = {0};
    FOR_ITEMS (answer, backchain_all(e, QUESTION("platform", any))) {
        term *set = term_last(term_last(answer));
        terms_add(&sets, set);
        for (int at = sets.count - 1; at > 0 && is_preferred(e, set, sets.items[at - 1]); at--) {
            sets.items[at] = sets.items[at - 1];
            sets.items[at - 1] = set;
        }
    }
    return terms_list(&sets);
}
