#include "frameworks/print_c.h"

#include "frameworks/lines.h"
#include "frameworks/provenance.h"
#include "sexpr/printer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { INDENT = 4 };

/* Expressions */

typedef enum {
    ASSIGNMENT,
    CHOICE,
    LOGICAL_OR,
    LOGICAL_AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUALITY,
    ORDER,
    SHIFT,
    SUM,
    PRODUCT,
    PREFIX,
    PRIMARY
} precedence;

static bool is_negative(const term *t)
{
    return (t->kind == TERM_INTEGER && t->integer < 0) ||
           (t->kind == TERM_FLOAT && signbit(t->real));
}

static precedence precedence_of(const term *t)
{
    static const char *const operators[PREFIX] = {
        " = ", "",        " || ",        " && ",    " | ",   " ^ ",
        " & ", " == != ", " < <= > >= ", " << >> ", " + - ", " * / % "};
    if (t->head == W_C_BINARY) {
        const char *wanted = text_format(" %s ", t->items[1]->text);
        for (precedence level = ASSIGNMENT; level < PREFIX; level++)
            if (strstr(operators[level], wanted))
                return level;
        diag_fail(NULL, "a pack uses %s, which is not an operator of C", t->items[1]->text);
    }
    return t->head == W_C_CHOICE                                            ? CHOICE
           : t->head == W_C_PREFIX || t->head == W_C_CAST || is_negative(t) ? PREFIX
                                                                            : PRIMARY;
}

static const char *number_text(const term *t)
{
    if (t->kind == TERM_INTEGER)
        return t->integer == INT64_MIN ? "INT64_MIN" : text_format("%" PRId64, t->integer);
    bool is_single = t->type->word == W_F32;
    if (!isfinite(t->real))
        return text_format("%s%s%s", t->real < 0 ? "-" : "", is_single ? "" : "(double)",
                           isnan(t->real) ? "NAN" : "INFINITY");
    return text_format("%s%s", print_float(t->real, is_single), is_single ? "f" : "");
}

static void add_expression(text_buffer *out, const term *t);

static void add_operand(text_buffer *out, const term *t, precedence least)
{
    bool is_bracketed = precedence_of(t) < least;
    text_add(out, is_bracketed ? "(" LINE_OPEN : LINE_OPEN);
    add_expression(out, t);
    text_add(out, is_bracketed ? LINE_CLOSE ")" : LINE_CLOSE);
}

static void add_list(text_buffer *out, const char *open, const term *t, int first,
                     const char *close)
{
    text_add_format(out, "%s" LINE_OPEN, open);
    for (int i = first; i < t->count; i++) {
        text_add(out, i > first ? "," LINE_GAP : "");
        add_operand(out, t->items[i], ASSIGNMENT);
    }
    text_add_format(out, LINE_CLOSE "%s", close);
}

/* Compilers warn of mixtures whose grouping a reader may mistake, so those get parentheses too. */
static precedence least_unbracketed(precedence level)
{
    if (level == LOGICAL_OR || level == LOGICAL_AND)
        return EQUALITY;
    if (level == EQUALITY || level == ORDER)
        return SUM;
    return level >= BIT_OR && level <= SHIFT ? PREFIX : level + 1;
}

static bool is_negation(const term *t)
{
    return t->head == W_C_PREFIX && text_equal(t->items[1]->text, "!");
}

static void add_binary(text_buffer *out, const term *t)
{
    const char *sign = t->items[1]->text;
    const term *left = t->items[2];
    const term *right = t->items[3];
    precedence level = precedence_of(t);
    if (level == ORDER && term_is_number(left)) { /* m > 1 rather than 1 < m */
        sign = text_format("%c%s", *sign == '<' ? '>' : '<', sign + 1);
        left = t->items[3];
        right = t->items[2];
    }
    bool chains = precedence_of(left) == level && (level < EQUALITY || level > SHIFT);
    if (chains)
        add_expression(out, left);
    else
        add_operand(out, left,
                    is_negation(left) && level > LOGICAL_AND ? PRIMARY : least_unbracketed(level));
    text_add_format(out, " %s%s", sign, level == ASSIGNMENT ? " " : LINE_GAP);
    add_operand(out, right, least_unbracketed(level));
}

static void add_expression(text_buffer *out, const term *t)
{
    switch (t->head) {
    case W_C_BINARY: add_binary(out, t); break;
    case W_C_PREFIX:
        text_add(out, t->items[1]->text);
        add_operand(out, t->items[2], t->items[2]->head == W_C_CAST ? PREFIX : PRIMARY);
        break;
    case W_C_CAST:
        text_add_format(out, "(%s)", t->items[1]->text);
        add_operand(out, t->items[2], PREFIX);
        break;
    case W_C_CHOICE:
        add_operand(out, t->items[1], precedence_of(t->items[1]) > ORDER ? PREFIX : LOGICAL_OR);
        text_add(out, LINE_GAP "? ");
        add_operand(out, t->items[2], LOGICAL_OR);
        text_add(out, LINE_GAP ": ");
        add_operand(out, t->items[3], CHOICE);
        break;
    case W_C_INDEX:
        add_operand(out, t->items[1], PRIMARY);
        add_list(out, "[", t, 2, "]");
        break;
    case W_C_MEMBER:
        add_operand(out, t->items[2], PRIMARY);
        text_add(out, t->items[1]->text);
        break;
    case W_C_CALL:
        text_add(out, t->items[1]->text);
        add_list(out, "(", t, 2, ")");
        break;
    case W_C_BRACES: add_list(out, "{", t, 1, "}"); break;
    case W_C_COMMAS: add_list(out, "", t, 1, ""); break;
    case W_C_DECLARE:
        text_add_format(out, text_ends_with(t->items[1]->text, "*") ? "%s" : "%s ",
                        t->items[1]->text);
        add_expression(out, t->items[2]);
        if (t->count > 3) {
            text_add(out, " = ");
            add_operand(out, t->items[3], CHOICE);
        }
        break;
    default: text_add(out, term_is_number(t) ? number_text(t) : t->text); break;
    }
}

static const char *marked(const term *t)
{
    text_buffer out = {0};
    text_add(&out, LINE_OPEN);
    add_expression(&out, t);
    text_add(&out, LINE_CLOSE);
    return text_of(&out);
}

int print_c_width(const term *expression)
{
    return lines_width(marked(expression));
}

/* Statements */

static void add_statement(text_buffer *out, int indentation, const term *t);

/* One short simple statement needs no braces. */
static bool needs_braces(const term *block)
{
    if (block->count != 2)
        return true;
    const term *only = provenance_bare(block->items[1]);
    if (only->head != W_C_TEXT || only->count != 2)
        return only->head != W_C_DO;
    const char *start = only->items[1]->items[0]->text;
    return !text_starts_with(start, "return ") && !text_equal(start, "break;");
}

static void add_headed(text_buffer *out, int indentation, const char *header, const term *block)
{
    lines_add(out, indentation, text_format(needs_braces(block) ? "%s {" : "%s", header));
    add_statement(out, indentation + INDENT, block);
    if (needs_braces(block))
        lines_add(out, indentation, "}");
}

/* The `if` that is all of another's `else`; or NULL. */
static const term *next_in_chain(const term *choice)
{
    const term *next = choice->count > 3 ? choice->items[3] : choice->items[0];
    while (next->head == W_C_BLOCK && next->count == 2)
        next = provenance_bare(next->items[1]);
    return next->head == W_C_IF && !term_is_integer(next->items[1], 1) ? next : NULL;
}

/* (c-if TEST BLOCK [BLOCK]). Either all the arms of a chain have braces, or none has. */
static void add_choice(text_buffer *out, int indentation, const term *first)
{
    bool has_braces = false;
    const term *last = first;
    for (const term *arm = first; arm; arm = next_in_chain(arm)) {
        has_braces |= needs_braces(arm->items[2]);
        last = arm;
    }
    has_braces |= last->count > 3 && needs_braces(last->items[3]);
    const char *open = has_braces ? " {" : "", *close = has_braces ? "} " : "";
    for (const term *arm = first; arm; arm = next_in_chain(arm)) {
        const char *lead = arm == first ? "" : text_format("%selse ", close);
        lines_add(out, indentation, text_format("%sif (%s)%s", lead, marked(arm->items[1]), open));
        add_statement(out, indentation + INDENT, arm->items[2]);
    }
    if (last->count > 3) {
        lines_add(out, indentation, text_format("%selse%s", close, open));
        add_statement(out, indentation + INDENT, last->items[3]);
    }
    if (has_braces)
        lines_add(out, indentation, "}");
}

/* (c-for "TYPE" NAME FIRST END STEP BLOCK) */
static const char *loop_header(const term *t)
{
    term *index = t->items[2];
    const char *step =
        term_is_integer(t->items[5], 1) ? "++" : text_format(" += %s", marked(t->items[5]));
    return text_format(
        "for (" LINE_OPEN "%s %s = %s;" LINE_GAP "%s;" LINE_GAP "%s%s" LINE_CLOSE ")",
        t->items[1]->text, index->text, marked(t->items[3]),
        marked(FORM(W_C_BINARY, term_string("<"), index, t->items[4])), index->text, step);
}

/* Whether a hole between these texts is a whole argument or a whole right-hand side. */
static bool stands_alone(const char *before, const char *after)
{
    size_t end = strlen(before);
    while (end > 0 && before[end - 1] == ' ')
        end--;
    bool opens = end == 0 || strchr("([{,", before[end - 1]) || text_ends_with(before, " = ") ||
                 text_ends_with(before, "return ");
    return opens && strchr(")]},;", *after);
}

/* Turns the parentheses and commas of a pack's own text into groups and gaps. */
static void add_marked_text(text_buffer *out, const char *text, int *depth)
{
    for (const char *at = text; *at; at++) {
        if ((*at == ')' || *at == '}') && *depth > 0) {
            text_add(out, LINE_CLOSE);
            --*depth;
        }
        bool is_gap = *depth > 0 && at > text && at[-1] == ',' && *at == ' ';
        text_add_bytes(out, is_gap ? LINE_GAP : at, 1);
        if (*at == '(' || *at == '{') {
            text_add(out, LINE_OPEN);
            ++*depth;
        }
    }
}

/* A line of a skeleton: text and holes by turns. */
static void add_text_line(text_buffer *out, int indentation, const term *line)
{
    const char *start = line->items[0]->text;
    int margin = (int)strspn(start, " ");
    if (line->count == 1) {
        lines_add(out, *start == '#' ? 0 : indentation, start);
        return;
    }
    if (line->items[1]->head == W_C_BLOCK) {
        add_statement(out, indentation + margin, line->items[1]);
        return;
    }
    text_buffer text = {0};
    int depth = 0;
    for (int i = 0; i < line->count; i += 2) {
        add_marked_text(&text, line->items[i]->text + (i ? 0 : margin), &depth);
        if (i + 1 < line->count)
            add_operand(&text, line->items[i + 1],
                        stands_alone(line->items[i]->text, line->items[i + 2]->text) ? ASSIGNMENT
                                                                                     : PREFIX);
    }
    lines_add(out, indentation + margin, text_of(&text));
}

/* (c-function COMMENT "SPECIFIERS" NAME PARAMETERS BLOCK) */
static void add_function(text_buffer *out, const term *t)
{
    add_statement(out, 0, t->items[1]);
    const char *specifiers = t->items[2]->text;
    const char *last_line = strchr(specifiers, '\n');
    if (last_line)
        lines_add(out, 0, text_copy(specifiers, (size_t)(last_line - specifiers)));
    lines_add(out, 0,
              text_format("%s %s(%s)", last_line ? last_line + 1 : specifiers, t->items[3]->text,
                          marked(t->items[4])));
    lines_add(out, 0, "{");
    add_statement(out, INDENT, t->items[5]);
    lines_add(out, 0, "}");
}

/* (c-from KEY STATEMENT) */
static void add_noted(text_buffer *out, int indentation, const term *t)
{
    text_buffer lines = {0};
    add_statement(&lines, indentation, t->items[2]);
    text_add(out, provenance_marked(t->items[1], text_of(&lines)));
}

static void add_statement(text_buffer *out, int indentation, const term *t)
{
    switch (t->head) {
    case W_C_BLOCK:
        FOR_OPERANDS (statement, t)
            add_statement(out, indentation, statement);
        break;
    case W_C_TEXT:
        FOR_OPERANDS (line, t)
            add_text_line(out, indentation, line);
        break;
    case W_C_FROM: add_noted(out, indentation, t); break;
    case W_C_COMMENT: lines_add_comment(out, indentation, t->items[1]->text); break;
    case W_C_FUNCTION: add_function(out, t); break;
    case W_C_FOR: add_headed(out, indentation, loop_header(t), term_last(t)); break;
    case W_C_IF:
        if (term_is_integer(t->items[1], 1)) { /* a block, for the scope of its names */
            lines_add(out, indentation, "{");
            add_statement(out, indentation + INDENT, t->items[2]);
            lines_add(out, indentation, "}");
            break;
        }
        add_choice(out, indentation, t);
        break;
    default:
        lines_add(out, indentation,
                  text_format("%s;", marked(t->head == W_C_DO ? t->items[1] : t)));
        break;
    }
}

const char *print_c(const term *statement)
{
    text_buffer out = {0};
    add_statement(&out, 0, statement);
    return text_of(&out);
}

const char *print_c_spaced(const term *block)
{
    text_buffer out = {0};
    FOR_OPERANDS (item, block) {
        text_add(&out, out.length ? "\n" : "");
        add_statement(&out, 0, item);
    }
    return text_of(&out);
}
