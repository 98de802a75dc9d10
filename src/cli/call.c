#include "cli/call.h"

#include "formats/fit.h"
#include "formats/regions.h"
#include "run/bind.h"
#include "run/notation.h"

#include <string.h>
#include <unistd.h>

/* The command line */

const char *call_value_given(const call *c, const char *name)
{
    for (int i = 0; i < c->assignments.count; i++)
        if (text_equal(c->assignments.items[i].name, name))
            return c->assignments.items[i].value;
    return NULL;
}

const char *call_value_for(const call *c, const parameter *p)
{
    const char *own = call_value_given(c, p->name);
    const char *whole = p->record ? call_value_given(c, p->record) : NULL;
    if (own && whole)
        options_fail("%s is given twice, since it is part of %s", p->name, p->record);
    return own ? own : whole;
}

/* The shell makes two or three words of `a = x.png`. */
static void refuse_spaced_equals(const text_vector *words)
{
    for (int i = 1; i < words->count; i++) {
        const char *text = words->items[i];
        const char *equals = strchr(text, '=');
        bool lacks_name = equals == text && i > 1;
        bool lacks_value =
            equals && !equals[1] && i + 1 < words->count && !strchr(words->items[i + 1], '=');
        if (lacks_name || lacks_value)
            options_fail("there must be no spaces around =; write %s%s%s",
                         lacks_name ? words->items[i - 1] : "", text,
                         lacks_value ? words->items[i + 1] : "");
    }
}

static void add_assignment(call *c, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        options_fail("expected NAME=VALUE, but found %s; put its name in the spec before it, as in "
                     "NAME=%s%s",
                     text, text, c->assignments.count ? ", or quote a value that has spaces" : "");
    if (equals == text || !equals[1])
        options_fail("expected NAME=VALUE, but %s has no %s", text, equals[1] ? "name" : "value");
    assignment given = {text_copy(text, (size_t)(equals - text)), equals + 1};
    if (call_value_given(c, given.name))
        options_fail("%s is given twice", given.name);
    PUSH(c->assignments, given);
}

void call_read_command_line(call *c, const char *program, char **words, const command_option *own)
{
    text_vector operands = options_read(words, own, &c->request);
    int next = 1;
    refuse_spaced_equals(&operands);
    if (next < operands.count && !strchr(operands.items[next], '=') &&
        !format_names_file(operands.items[next]))
        c->request.platform = operands.items[next++];
    while (next < operands.count)
        add_assignment(c, operands.items[next++]);
    options_complete(&c->request, program, operands.items[0]);
}

/* The kernel */

static int choose_kernel(const call *c)
{
    int count = generator_kernel_count(c->generator);
    if (count == 1 && !c->kernel_name)
        return 0;
    text_buffer names = {0};
    for (int i = 0; i < count; i++) {
        const char *name = generator_signature(c->generator, i)->name;
        if (c->kernel_name && text_equal(name, c->kernel_name))
            return i;
        text_add_format(&names, "%s%s", i ? ", " : "", name);
    }
    const char *spec = c->request.spec->path;
    if (c->kernel_name)
        diag_fail(NULL, "%s has no kernel %s; it has %s", spec, c->kernel_name, text_of(&names));
    diag_fail(NULL, "%s has the kernels %s; pick one with --kernel", spec, text_of(&names));
}

void call_load_kernel(call *c)
{
    c->generator = generator_new(&c->request);
    c->kernel_index = choose_kernel(c);
    c->kernel = generator_signature(c->generator, c->kernel_index);
}

int call_find(const signature *kernel, const char *name)
{
    for (int i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].record &&
            text_equal(kernel->parameters.items[i].record, name))
            return i;
    return bind_find(kernel, name);
}

text_speller call_nearest_parameter(const signature *kernel, const char *name)
{
    text_speller speller = {.wanted = name};
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        text_offer(&speller, p->record && !strchr(name, '.') ? p->record : p->name);
    }
    return speller;
}

_Noreturn void call_refuse_name(const signature *kernel, const char *name)
{
    text_buffer names = {0};
    for (int i = 0; i < kernel->parameters.count; i++) {
        const parameter *p = &kernel->parameters.items[i];
        if (!signature_is_later_field(kernel, i))
            text_add_format(&names, "%s%s", i ? ", " : "", p->record ? p->record : p->name);
    }
    text_speller speller = call_nearest_parameter(kernel, name);
    diag_fail(NULL, "%s is not among the parameters of %s (%s)%s", name, kernel->name,
              text_of(&names), text_hint(&speller));
}

void call_refuse_outputs(const call *c)
{
    for (int i = 0; i < c->assignments.count; i++) {
        const char *name = c->assignments.items[i].name;
        int index = call_find(c->kernel, name);
        if (index < 0)
            call_refuse_name(c->kernel, name);
        if (c->kernel->parameters.items[index].role == PARAMETER_OUTPUT)
            diag_fail(NULL, "%s is an output, and only dslgen run saves those", name);
    }
}

/* Inputs */

static bool is_whole_structure(const call *c, const parameter *p)
{
    return p->structure && call_value_given(c, p->record);
}

transfer call_transfer(call *c, const parameter *p)
{
    const char *value = call_value_for(c, p);
    transfer t = {.file = is_whole_structure(c, p)
                              ? format_structure_file(value, structure_kind_of(p))
                              : format_file(value),
                  .declared = p,
                  .is_writing = p->role == PARAMETER_OUTPUT,
                  .sound = &c->sound,
                  .structures = c->structures};
    format_check_settings(&t);
    return t;
}

table call_table_at(const call *c, int index, const char *value)
{
    const parameter *p = &c->kernel->parameters.items[index];
    table t = {p, c->arguments + index, 0};
    if (p->structure || (value && format_file(value).format->encode_fields))
        return t;
    if (p->record && !call_value_given(c, p->name)) {
        t.count = !signature_is_later_field(c->kernel, index);
        while (t.count && signature_is_later_field(c->kernel, index + t.count))
            t.count++;
    } else if (p->notation != NOTATION_PLAIN) {
        bool is_matrix = p->notation == NOTATION_DECIMAL && p->rank > 1;
        t.count =
            value ? !is_matrix && format_file(value).format->holds_tables : notation_rank(p) == 1;
    }
    return t;
}

const char *call_literal(const call *c, int index)
{
    const parameter *p = &c->kernel->parameters.items[index];
    const char *text = structures_print_literal(&c->structures, p, c->arguments[index]);
    return text ? text : notation_literal(p, c->arguments[index]);
}

void call_warn_of_changes(const transfer *t)
{
    const parameter *p = t->declared;
    if (t->changes.length)
        diag_warn(NULL, "%s=%s: %s", p->record ? p->record : p->name, t->file.path,
                  text_of(&t->changes));
}

/* One text is always written out, since it may well look like the name of a file. */
static bool is_inline(const parameter *p, const char *value)
{
    bool is_single = notation_rank(p) == 0;
    bool looks_inline = is_single || value[strspn(value, " \t\n")] == '[';
    return p->role == PARAMETER_SIZE || (is_single && p->notation == NOTATION_TEXT) ||
           (looks_inline && !format_names_file(value));
}

static bool is_flat(const parameter *p, const char *value)
{
    return !is_inline(p, value) && format_file(value).format->layout == LAYOUT_FLAT;
}

static array *read_array(call *c, const parameter *p, const char *value)
{
    transfer t = call_transfer(c, p);
    array *found = c->uses_regions ? regions_of_input(&t) : NULL;
    if (!found && is_flat(p, value))
        found = format_decode(&t, files_read(t.file.path));
    array *fitted = is_flat(p, value) ? fit_flat(&t, found, c->kernel, c->arguments)
                    : found           ? fit_input(&t, found)
                                      : format_read_input(&t, files_read(t.file.path));
    call_warn_of_changes(&t);
    return fitted;
}

static void read_table(call *c, table columns)
{
    transfer t = call_transfer(c, columns.fields);
    table_require_fit(&t, columns);
    format_decode_table(&t, files_read(t.file.path), columns);
    call_warn_of_changes(&t);
}

static array *read_literal(const call *c, const parameter *p, const char *value)
{
    array *found = structures_read_literal(&c->structures, p, value);
    return found ? found : notation_read_literal(p, value);
}

static void read_structure(call *c, structure *s)
{
    for (int i = 0; i < s->count; i++)
        call_value_for(c, &s->fields[i]); /* fails if it is given twice */
    transfer t = call_transfer(c, s->fields);
    bool is_written_out =
        s->kind->file_of_literal && *t.file.path == '[' && access(t.file.path, F_OK) != 0;
    file_content content = is_written_out ? files_text(s->kind->file_of_literal(t.file.path))
                                          : files_read(t.file.path);
    t.file.path = is_written_out ? "[...]" : t.file.path;
    format_decode_structure(&t, content, s);
    call_warn_of_changes(&t);
}

static void read_input(call *c, int index, const char *value)
{
    const parameter *p = &c->kernel->parameters.items[index];
    if (call_value_given(c, p->name) && is_inline(p, value))
        c->arguments[index] = read_literal(c, p, value);
    else if (call_table_at(c, index, value).count)
        read_table(c, call_table_at(c, index, value));
    else
        c->arguments[index] = read_array(c, p, value);
}

static void need_same_size(const call *c, int index, const char *value)
{
    const parameter *p = &c->kernel->parameters.items[index];
    if (array_get(read_literal(c, p, value), 0).integer !=
        array_get(c->arguments[index], 0).integer)
        diag_fail(NULL, "%s is given as %s, but an input's file makes it %s", p->name, value,
                  call_literal(c, index));
}

/* Structures come first, as they bear on the rest. A file with no shape takes its sizes from the
   others, so it comes last: the more axes, the later. */
void call_read_inputs(call *c)
{
    c->arguments = NEW_ARRAY(array *, c->kernel->parameters.count);
    for (int i = 0; i < c->kernel->parameters.count; i++) {
        structure *s = structure_at(c->kernel, c->arguments, i);
        if (s && is_whole_structure(c, s->fields))
            read_structure(c, s);
        if (s)
            PUSH(c->structures, s);
    }
    for (int turn = -1; turn <= HIGHEST_RANK; turn++) {
        for (int i = 0; i < c->kernel->parameters.count; i++) {
            const parameter *p = &c->kernel->parameters.items[i];
            const char *value = p->role == PARAMETER_OUTPUT ? NULL : call_value_for(c, p);
            if (value && !c->arguments[i] && turn == (is_flat(p, value) ? p->rank : -1))
                read_input(c, i, value);
            else if (value && p->role == PARAMETER_SIZE && turn == -1)
                need_same_size(c, i, value);
        }
    }
}
