#include "frameworks/names.h"

#include "match/regex.h"
#include "transform/form.h"

#include <ctype.h>

/* (reserved-names "REGEX"...) may name nothing. (library-names "REGEX"...) may name a variable,
   but no function. (device-names "REGEX"...) are a GPU's own, and may name only a public function.
   (platform-names "REGEX"...) may name anything else: a public function has the same name on every
   platform, so one of these is an error. */
static void declare_reserved(engine *e, term *form)
{
    FOR_OPERANDS (expression, form) {
        form_need(expression->kind == TERM_STRING, expression, "a regular expression in quotes");
        engine_register(e, form->items[0]->text, expression, (void *)regex_compile(expression));
    }
}

/* (spell "CHARACTER" "LETTERS"...) */
static void declare_spellings(engine *e, term *form)
{
    form_need(form->count % 2 == 1, form, "pairs of a character and its spelling");
    for (int at = 1; at < form->count; at += 2) {
        form_need(form->items[at + 1]->kind == TERM_STRING, form->items[at + 1], "a string");
        engine_register(e, "spelling", form->items[at], form->items[at + 1]);
    }
}

const declarer name_declarers[] = {
    {"reserved-names", declare_reserved}, {"library-names", declare_reserved},
    {"device-names", declare_reserved},   {"platform-names", declare_reserved},
    {"spell", declare_spellings},         {0},
};

namer *namer_new(engine *e, namer *outer)
{
    namer *scope = NEW(namer);
    scope->engine = e;
    scope->outer = outer;
    return scope;
}

static void add_character(const engine *e, text_buffer *out, const char *bytes, size_t length)
{
    const term *spelling = isalnum((unsigned char)*bytes)
                               ? NULL
                               : engine_find(e, "spelling", term_string(text_copy(bytes, length)));
    if (spelling) {
        text_add(out, spelling->text);
    } else if (length > 1) {
        unsigned code = (unsigned char)*bytes & (0x7FU >> length);
        for (size_t i = 1; i < length; i++)
            code = code << 6 | ((unsigned char)bytes[i] & 0x3FU);
        text_add_format(out, "u%04x", code);
    } else if (isalnum((unsigned char)*bytes) || (*bytes == '_' && out->length)) {
        text_add_char(out, *bytes);
    } else if (out->length && out->bytes[out->length - 1] != '_') {
        text_add_char(out, '_');
    }
}

const char *namer_spelled(const engine *e, const char *wanted)
{
    text_buffer out = {0};
    for (size_t length; *wanted; wanted += length) {
        for (length = 1; length < 4 && wanted[length] && !text_width(wanted + length, 1);)
            length++;
        add_character(e, &out, wanted, length);
    }
    return isalpha((unsigned char)*text_of(&out)) ? text_of(&out)
                                                  : text_format("v%s", text_of(&out));
}

static bool matches_any(const engine *e, const char *kind, const char *name)
{
    FOR_ITEMS (expression, engine_names(e, kind))
        if (regex_match(engine_find(e, kind, expression), name))
            return true;
    return false;
}

static bool is_given(const namer *scope, const term *name)
{
    return scope && (table_get(&scope->taken, name) || is_given(scope->outer, name));
}

bool namer_is_taken(const namer *scope, const term *name)
{
    const engine *e = scope->engine;
    return is_given(scope, name) || engine_find(e, "support", name) ||
           engine_find(e, "device support", name) || engine_find(e, "skeleton word", name);
}

/* A kernel's name may not depend on the platform. A skeleton's variables only shadow it. */
static bool is_taken_everywhere(const namer *file, const term *name)
{
    return is_given(file, name) || engine_find(file->engine, "core support", name);
}

void namer_end_core(engine *e)
{
    FOR_ITEMS (name, engine_names(e, "support"))
        engine_register(e, "core support", name, name);
}

static term *take(namer *owner, const namer *scope, const char *wanted,
                  bool (*is_taken)(const namer *, const term *))
{
    const engine *e = scope->engine;
    const char *base = namer_spelled(e, wanted);
    /* The supports keep this prefix to themselves. */
    if (text_starts_with(text_lower(base), "dslgen_"))
        base = text_format("my_%s", base);
    bool is_reserved = matches_any(e, "reserved-names", base) ||
                       (!owner->outer && matches_any(e, "library-names", base)) ||
                       (is_taken == namer_is_taken && matches_any(e, "device-names", base));
    const char *joint = text_ends_with(base, "_") ? "" : "_";
    term *name =
        term_symbol(is_reserved ? text_format(owner->outer ? "%s_" : "%s_kernel", base) : base);
    for (int nth = 2; is_taken(scope, name); nth++)
        name = term_symbol(text_format("%s%s%d", base, joint, nth));
    return table_put(&owner->taken, name, name);
}

term *namer_fresh(namer *scope, const char *wanted)
{
    return take(scope, scope, wanted, namer_is_taken);
}

term *namer_fresh_in_file(namer *scope, const char *wanted)
{
    namer *file = scope;
    while (file->outer)
        file = file->outer;
    return take(file, scope, wanted, namer_is_taken);
}

term *namer_kernel(namer *file, const char *wanted, const term *suffixes)
{
    for (;;) {
        term *name = take(file, file, wanted, is_taken_everywhere);
        bool is_free = true;
        FOR_ITEMS (suffix, suffixes)
            is_free &= !is_taken_everywhere(file, namer_suffixed(name, suffix));
        if (!is_free)
            continue;
        if (engine_find(file->engine, "support", name) ||
            matches_any(file->engine, "platform-names", name->text))
            diag_fail(NULL,
                      "the code for this platform has its own %s; give the function another name, "
                      "with --name or (kernel NAME ...)",
                      name->text);
        FOR_ITEMS (suffix, suffixes)
            table_put(&file->taken, namer_suffixed(name, suffix), name);
        return name;
    }
}

term *namer_suffixed(const term *name, const term *suffix)
{
    return term_symbol(text_format("%s_%s", name->text, suffix->text));
}

term *namer_find(const namer *scope, const term *key)
{
    term *name = NULL;
    for (; scope && !name; scope = scope->outer)
        name = table_get(&scope->given, key);
    return name;
}

term *namer_variable(namer *scope, const term *variable)
{
    term *name = namer_find(scope, variable);
    return name ? name : table_put(&scope->given, variable, namer_fresh(scope, variable->text));
}

void namer_release(namer *scope, const term *variable)
{
    const term *name = table_get(&scope->given, variable);
    if (name) {
        table_put(&scope->taken, name, NULL);
        table_put(&scope->given, variable, NULL);
    }
}
