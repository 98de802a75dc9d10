#include "run/choices.h"

#include "infer/backchain.h"
#include "sexpr/printer.h"
#include "sexpr/reader.h"
#include "transform/form.h"

#include <string.h>

static term *with_value(term *t, term *value)
{
    term_vector items = {0};
    FOR_ITEMS (item, t) {
        if (term_is_symbol(item, "n"))
            terms_add_all(&items, form_as_list(value), 0);
        else
            terms_add(&items, with_value(item, value));
    }
    return t->count ? terms_list(&items) : t->plain;
}

term *choices_offered(engine *e)
{
    term *question = QUESTION("tunable", term_variable("?feature", VARIABLE_UNKNOWN, NULL),
                              term_variable("?values", VARIABLE_UNKNOWN, NULL));
    term_vector choices = {0};
    FOR_ITEMS (answer, backchain_all(e, question)) {
        term *feature = answer->items[1], *values = answer->items[2];
        if (answer->has_unknown || !values->count ||
            with_value(feature, term_integer(0)) == feature->plain)
            diag_fail(NULL, "a pack has %s, but that needs a feature with N in it, and its values",
                      print_term(answer));
        term_vector features = {0};
        FOR_ITEMS (value, values)
            terms_add(&features, with_value(feature, value));
        terms_add(&choices, terms_list(&features));
    }
    return terms_list(&choices);
}

static const term *topic_of(const term *feature)
{
    const term *first = feature->count ? feature->items[0] : feature;
    return first->kind == TERM_SYMBOL ? first->folded : first->plain;
}

term *choices_without(const term *platform, const term *feature)
{
    term_vector kept = {0};
    FOR_ITEMS (other, platform)
        if (topic_of(other) != topic_of(feature))
            terms_add(&kept, other->plain);
    return terms_list(&kept);
}

term *choices_with(const term *platform, term *feature)
{
    term_vector features = {0};
    terms_add_all(&features, choices_without(platform, feature), 0);
    terms_add(&features, feature);
    return terms_list(&features);
}

const char *choices_text(const term *platform)
{
    return print_pretty(platform->plain);
}

static const char *comment_of(const char *text, bool is_ascii)
{
    text_buffer line = {0};
    text_add(&line, "; ");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        text_add_char(&line, (char)(*c < ' ' || *c == 0x7F || (is_ascii && *c > 0x7F) ? '?' : *c));
    text_add_char(&line, '\n');
    return text_of(&line);
}

static void read_text(void *text)
{
    read_all(source_from_text("comment", text));
}

/* A file's name need not be UTF-8, but a platform must. */
const char *choices_comment(const char *text)
{
    return comment_of(text, diag_catch(read_text, (void *)comment_of(text, false)) != NULL);
}
