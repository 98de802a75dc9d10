#include "cli/call.h"

#include "formats/fit.h"
#include "run/bind.h"
#include "run/literal.h"

#include <string.h>

/* The command line */

const char *call_value_given(const call *c, const char *name)
{
    for (int i = 0; i < c->assignments.count; i++)
        if (text_equal(c->assignments.items[i].name, name))
            return c->assignments.items[i].value;
    return NULL;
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

text_speller call_nearest_parameter(const signature *kernel, const char *name)
{
    text_speller speller = {.wanted = name};
    for (int i = 0; i < kernel->parameters.count; i++)
        text_offer(&speller, kernel->parameters.items[i].name);
    return speller;
}

_Noreturn void call_refuse_name(const signature *kernel, const char *name)
{
    text_buffer names = {0};
    for (int i = 0; i < kernel->parameters.count; i++)
        text_add_format(&names, "%s%s", i ? ", " : "", kernel->parameters.items[i].name);
    text_speller speller = call_nearest_parameter(kernel, name);
    diag_fail(NULL, "%s is not among the parameters of %s (%s)%s", name, kernel->name,
              text_of(&names), text_hint(&speller));
}

void call_refuse_outputs(const call *c)
{
    for (int i = 0; i < c->assignments.count; i++) {
        const char *name = c->assignments.items[i].name;
        int index = bind_find(c->kernel, name);
        if (index < 0)
            call_refuse_name(c->kernel, name);
        if (c->kernel->parameters.items[index].role == PARAMETER_OUTPUT)
            diag_fail(NULL, "%s is an output, and only dslgen run saves those", name);
    }
}

/* Inputs */

transfer call_transfer(call *c, const parameter *p)
{
    transfer t = {.file = format_file(call_value_given(c, p->name)),
                  .declared = p,
                  .is_writing = p->role == PARAMETER_OUTPUT,
                  .sound = &c->sound};
    format_check_settings(&t);
    return t;
}

void call_warn_of_changes(const transfer *t)
{
    if (t->changes.length)
        diag_warn(NULL, "%s=%s: %s", t->declared->name, t->file.path, text_of(&t->changes));
}

static bool is_inline(const parameter *p, const char *value)
{
    bool looks_inline = p->rank == 0 || value[strspn(value, " \t\n")] == '[';
    return p->role == PARAMETER_SIZE || (looks_inline && !format_names_file(value));
}

static bool is_flat(const parameter *p, const char *value)
{
    return !is_inline(p, value) && format_file(value).format->layout == LAYOUT_FLAT;
}

static array *read_input(call *c, const parameter *p, const char *value)
{
    if (is_inline(p, value))
        return literal_read(p, value);
    transfer t = call_transfer(c, p);
    array *found = format_decode(&t, files_read(t.file.path));
    array *fitted =
        is_flat(p, value) ? fit_flat(&t, found, c->kernel, c->arguments) : fit_input(&t, found);
    call_warn_of_changes(&t);
    return fitted;
}

/* A file with no shape takes its sizes from the others, so it comes last: the more axes, the later.
 */
void call_read_inputs(call *c)
{
    c->arguments = NEW_ARRAY(array *, c->kernel->parameters.count);
    for (int turn = -1; turn <= HIGHEST_RANK; turn++) {
        for (int i = 0; i < c->kernel->parameters.count; i++) {
            const parameter *p = &c->kernel->parameters.items[i];
            const char *value = call_value_given(c, p->name);
            if (value && p->role != PARAMETER_OUTPUT && turn == (is_flat(p, value) ? p->rank : -1))
                c->arguments[i] = read_input(c, p, value);
        }
    }
}
