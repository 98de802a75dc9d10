#include "transform/form.h"

#include <string.h>

void form_need(bool well_formed, const term *form, const char *layout)
{
    if (!well_formed)
        diag_fail(form->origin, "expected %s", layout);
}

static void check_keyword(const term *form, int at, const char *keywords)
{
    const term *keyword = form->items[at];
    if (!strstr(text_format(" %s ", keywords), text_format(" %s ", keyword->folded->text)))
        diag_fail(keyword->origin, "%s has no option %s%s%s", form->items[0]->text, keyword->text,
                  *keywords ? "; it takes " : "", keywords);
    if (at + 1 == form->count)
        diag_fail(keyword->origin, "%s needs a value after it", keyword->text);
    for (int earlier = 1; earlier < at; earlier++)
        if (term_is_symbol(form->items[earlier], keyword->folded->text))
            diag_fail(keyword->origin, "%s is given twice", keyword->text);
}

term *form_operands(const term *form, const char *keywords)
{
    term_vector operands = {0};
    for (int at = 1; at < form->count; at++) {
        if (term_is_keyword(form->items[at]))
            check_keyword(form, at++, keywords);
        else
            terms_add(&operands, form->items[at]);
    }
    return terms_list(&operands);
}

term *form_option(const term *form, const char *keyword, term *otherwise)
{
    for (int at = 1; at + 1 < form->count; at++)
        if (term_is_symbol(form->items[at], keyword))
            return form->items[at + 1];
    return otherwise;
}

term *form_as_list(term *t)
{
    return t->kind == TERM_LIST ? t : LIST(t);
}

const char *form_noun(const term *form)
{
    return term_is_form(form, "deferred")    ? "rule"
           : term_is_form(form, "pointwise") ? "operator"
           : term_is_form(form, "generic")   ? "component"
                                             : form->items[0]->text;
}
