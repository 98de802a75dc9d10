#include "bindings/python.h"

#include "bindings/comments.h"
#include "frameworks/names.h"
#include "frameworks/skeleton.h"
#include "infer/scalar.h"
#include "infer/types.h"
#include "infer/waist.h"
#include "run/digest.h"
#include "run/notation.h"
#include "sexpr/printer.h"
#include "transform/pack.h"

#include <ctype.h>
#include <string.h>

/* Users' text */

/* Controls, and characters that break a line or turn it round. */
static bool is_unseen(unsigned code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x200B && code < 0x2010) ||
           (code >= 0x2028 && code < 0x202F) || (code >= 0x2060 && code < 0x2070) || code == 0xFEFF;
}

/* A stray byte is written as Python holds it in a file's name. */
static term *escaped(const char *text, bool keeps_lines)
{
    text_buffer out = {0};
    while (*text) {
        unsigned code = 0;
        int length = text_decode(text, &code);
        if (!length)
            text_add_format(&out, "\\udc%02x", (unsigned char)*text);
        else if (code == '"' || code == '\\')
            text_add_format(&out, "\\%c", *text);
        else if (is_unseen(code) && !(keeps_lines && code == '\n'))
            text_add_format(&out, "\\u%04x", code);
        else
            text_add_bytes(&out, text, (size_t)length);
        text += length ? length : 1;
    }
    return term_string(text_of(&out));
}

static bool is_identifier(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return isalpha((unsigned char)*name) && !name[strspn(name, allowed)];
}

/* An identifier for each name. Those that can stay as they are choose first. */
static term *identifiers(engine *e, const char *kind, text_vector names)
{
    term_vector taken = {0};
    terms_add_all(&taken, CALL(e, "python-reserved", term_symbol(kind)), 0);
    term **chosen = NEW_ARRAY(term *, names.count);
    for (int i = 0; i < names.count; i++)
        if (is_identifier(names.items[i]) && terms_add_new(&taken, term_string(names.items[i])))
            chosen[i] = term_string(names.items[i]);
    for (int i = 0; i < names.count; i++) {
        const char *name = namer_spelled(e, names.items[i]);
        for (; !chosen[i]; name = text_format("%s_", name))
            if (terms_add_new(&taken, term_string(name)))
                chosen[i] = term_string(name);
    }
    return term_list(chosen, names.count);
}

/* Describing the kernels */

typedef struct {
    engine *engine;
    const source_file *spec;
    const signature *kernel;
    term *names;               /* of its parameters; a field has its record's */
    const parameter *declared; /* the one being described */
} describer;

static term *full_name(const describer *d, int index)
{
    const char *field = d->kernel->parameters.items[index].field;
    term *name = d->names->items[index];
    return field ? term_string(text_format("%s.%s", name->text, escaped(field, false)->text))
                 : name;
}

static term *describe_extent(void *context, term *extent)
{
    const describer *d = context;
    for (int i = 0; i < d->kernel->parameters.count; i++)
        if (term_equal(extent, d->kernel->parameters.items[i].variable))
            return LIST(term_symbol("name"), full_name(d, i));
    if (extent->kind == TERM_FLOAT)
        return LIST(term_symbol("float"), term_word(type_number(extent)),
                    term_string(text_format("%.17g", scalar_of(extent).real)));
    if (extent->count &&
        term_is_symbol(CALL(d->engine, "python-evaluates?", extent->items[0]), "false"))
        diag_fail(d->declared->variable->origin,
                  "--python cannot work out the shape of %s, %s; use only arithmetic in it, or "
                  "give that extent a size of its own",
                  d->declared->name, d->declared->shape);
    return term_map(extent, describe_extent, context);
}

static term *describe_type(const parameter *p)
{
    term *type = term_word(p->type);
    switch (p->notation) {
    case NOTATION_DECIMAL:
        return LIST(term_symbol("decimal"), type, term_integer(p->precision),
                    term_integer(p->scale));
    case NOTATION_DATE: return LIST(term_symbol("date"), type);
    case NOTATION_TEXT:
        return LIST(term_symbol("text"), type, term_integer(notation_text_length(p)));
    default: return type;
    }
}

static const char *const roles[] = {"input", "output", "size"};

static term *describe_comment(const describer *d, const char *name)
{
    return escaped(comments_on_parameter(d->spec, d->kernel->name, name), false);
}

static term *describe_parameter(describer *d, int index)
{
    const parameter *p = d->declared = &d->kernel->parameters.items[index];
    term_vector extents = {0};
    if (p->capacity)
        terms_add(&extents, p->ends_capacity ? LIST(term_symbol("open"), term_symbol("last"))
                                             : LIST(term_symbol("open")));
    for (int axis = extents.count; axis < p->rank; axis++)
        terms_add(&extents, describe_extent(d, p->extents[axis]));
    return LIST(term_symbol(p->unread ? "unread" : roles[p->role]),
                p->field ? escaped(p->field, false) : d->names->items[index], describe_type(p),
                escaped(p->shape, false), terms_list(&extents), term_integer(p->stride_count),
                describe_comment(d, p->name));
}

/* The notation of compressed rows ends with their number of columns. Gives a list of that extent,
   if it is a number or a size; and otherwise, as for any other record, an empty list. */
static term *describe_columns(describer *d, const parameter *field)
{
    const term *notation = field->role == PARAMETER_INPUT ? field->structure : NULL;
    if (!notation || !(term_is_form(notation, "graph") || term_is_form(notation, "sparse")))
        return term_list(NULL, 0);
    term *columns = term_last(notation)->plain;
    for (int i = 0; i < d->kernel->parameters.count; i++) {
        const parameter *p = &d->kernel->parameters.items[i];
        if (p->role == PARAMETER_SIZE && columns->kind == TERM_SYMBOL &&
            text_equal(p->name, columns->text))
            return LIST(describe_extent(d, p->variable));
    }
    return columns->kind == TERM_INTEGER ? LIST(describe_extent(d, columns)) : term_list(NULL, 0);
}

/* Moves `*index` to the last field. */
static term *describe_record(describer *d, int *index)
{
    const parameter *first = &d->kernel->parameters.items[*index];
    term_vector type = {0};
    terms_add(&type, term_symbol("record"));
    terms_add(&type, describe_parameter(d, *index));
    while (signature_is_later_field(d->kernel, *index + 1))
        terms_add(&type, describe_parameter(d, ++*index));
    return LIST(term_symbol(roles[first->role]), d->names->items[*index], terms_list(&type),
                term_string(""), describe_columns(d, first), term_integer(0),
                describe_comment(d, first->record));
}

static term *name_parameters(const describer *d)
{
    const parameter *p = d->kernel->parameters.items;
    text_vector names = {0};
    for (int i = 0; i < d->kernel->parameters.count; i++)
        if (!signature_is_later_field(d->kernel, i))
            PUSH(names, p[i].record ? p[i].record : p[i].name);
    const term *chosen = identifiers(d->engine, "argument", names);
    term_vector all = {0};
    for (int i = 0, k = -1; i < d->kernel->parameters.count; i++) {
        k += !signature_is_later_field(d->kernel, i);
        terms_add(&all, chosen->items[k]);
    }
    return terms_list(&all);
}

static term *describe_kernel(describer *d, term *name, const char *c_name)
{
    d->names = name_parameters(d);
    term_vector parameters = {0}, facts = {0};
    for (int i = 0; i < d->kernel->parameters.count; i++)
        terms_add(&parameters, d->kernel->parameters.items[i].record ? describe_record(d, &i)
                                                                     : describe_parameter(d, i));
    FOR_OPERANDS (fact, d->kernel->kernel->items[KERNEL_FACTS])
        terms_add(&facts, escaped(fact->items[2]->text, false));
    return LIST(name, term_string(c_name),
                escaped(comments_on_kernel(d->spec, d->kernel->name), true), terms_list(&facts),
                terms_list(&parameters), match_truth(d->kernel->prepared != NULL));
}

static term *describe_kernels(generator *g, engine *e, const source_file *spec)
{
    VECTOR(const signature *) kernels = {0};
    text_vector names = {0};
    for (int k = 0; k < generator_kernel_count(g); k++) {
        PUSH(kernels, generator_signature(g, k));
        PUSH(names, kernels.items[k]->name);
    }
    const term *functions = identifiers(e, "function", names);
    term_vector described = {0};
    for (int k = 0; k < kernels.count; k++)
        terms_add(&described, describe_kernel(&(describer){e, spec, .kernel = kernels.items[k]},
                                              functions->items[k], generator_function_name(g, k)));
    return terms_list(&described);
}

/* Filling skeletons */

static void add_lines(engine *e, text_vector *lines, const term *content);

static const char *with_docstring_quotes(const char *text)
{
    char *copy = (char *)text_format("%s", text);
    for (char *quotes; (quotes = strstr(copy, "'''"));)
        memset(quotes, '"', 3);
    return copy;
}

static const term *value_of_hole(const term *use, const term *name)
{
    FOR_ITEMS_FROM (hole, use, 2)
        if (hole->count == 2 && term_equal(hole->items[0], name))
            return hole->items[1];
    diag_fail(use->origin, "the hole ${%s} has no value", name->text);
}

static void add_line(text_vector *lines, const char *line)
{
    PUSH(*lines, line[strspn(line, " ")] ? line : "");
}

/* A value's later lines are indented like this one, which vanishes if it holds only (). */
static void fill_line(engine *e, text_vector *lines, const term *pieces, const term *use)
{
    int indentation = (int)strspn(pieces->items[0]->text, " ");
    const char *line = "";
    FOR_ITEMS (piece, pieces) {
        text_vector value = {0};
        if (piece->kind == TERM_STRING)
            PUSH(value, with_docstring_quotes(piece->text));
        else
            add_lines(e, &value, value_of_hole(use, piece->items[0]));
        if (!value.count && !line[indentation] && pieces->count == 3)
            return;
        for (int i = 0; i < value.count; i++) {
            if (i)
                add_line(lines, line);
            line = text_format("%s%*s%s", i ? "" : line, i ? indentation : 0, "", value.items[i]);
        }
    }
    add_line(lines, line);
}

static void add_lines(engine *e, text_vector *lines, const term *content)
{
    if (content->head == W_SKELETON) {
        FOR_ITEMS (pieces, skeleton_named(e, content->items[1])->text)
            fill_line(e, lines, pieces, content);
    } else if (content->kind == TERM_STRING) {
        const char *at = content->text;
        do {
            size_t length = strcspn(at, "\n");
            PUSH(*lines, text_copy(at, length));
            at += length;
        } while (*at++);
    } else if (content->kind == TERM_LIST) {
        FOR_ITEMS (item, content)
            add_lines(e, lines, item);
    } else {
        diag_fail(content->origin, "expected Python's text, not %s", print_term(content));
    }
}

/* The module */

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

const char *python_module(generator *g, const source_file *spec, const char *source)
{
    engine *e = generator_runner(g);
    pack_use(e, term_symbol("targets/python"));
    source = base_name(source);
    const char *stem = text_copy(source, (size_t)(strrchr(source, '.') - source));
    if (!is_identifier(stem + strspn(stem, "_")))
        diag_warn(NULL, "Python cannot say `import %s`; name the file with letters, digits and _",
                  stem);
    text_vector flags = generator_link_flags(g);
    term_vector link_flags = {0};
    for (int i = 0; i < flags.count; i++)
        terms_add(&link_flags, escaped(flags.items[i], false));
    const char *declarations = strstr(generator_header(g), "*/") + strlen("*/");

    text_vector lines = {0};
    add_lines(e, &lines,
              CALL(e, "python-module", escaped(base_name(spec->path), false),
                   escaped(comments_on_spec(spec), true), escaped(stem, false),
                   escaped(source, false), term_string(digest_of(files_text(declarations))),
                   terms_list(&link_flags), describe_kernels(g, e, spec)));
    text_buffer text = {0};
    for (int i = 0; i < lines.count; i++)
        text_add_format(&text, "%s\n", lines.items[i]);
    return text_of(&text);
}
