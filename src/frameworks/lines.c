#include "frameworks/lines.h"

#include <string.h>

enum { RIGHT_MARGIN = 100, DEEPEST_GROUP = 64, FARTHEST_ALIGNMENT = 56 };

static bool is_bracket_mark(char c)
{
    return c == *LINE_OPEN || c == *LINE_CLOSE;
}

int lines_width(const char *marked)
{
    int width = 0;
    for (; *marked; marked++)
        width += !is_bracket_mark(*marked);
    return width;
}

/* The width up to the next gap of this gap's group, or to any gap once the group has closed. */
static int width_to_next_gap(const char *after_gap)
{
    int width = 0;
    int depth = 0;
    for (const char *at = after_gap; *at && (*at != *LINE_GAP || depth > 0); at++) {
        if (depth >= 0)
            depth += (*at == *LINE_OPEN) - (*at == *LINE_CLOSE);
        width += !is_bracket_mark(*at);
    }
    return width;
}

void lines_add(text_buffer *out, int indentation, const char *marked)
{
    int starts[DEEPEST_GROUP] = {indentation + 4};
    int depth = 0;
    int column = indentation;
    if (*marked)
        text_add_spaces(out, indentation);
    for (const char *at = marked; *at; at++) {
        int start = starts[depth < DEEPEST_GROUP ? depth : DEEPEST_GROUP - 1];
        if (*at == *LINE_OPEN) {
            if (++depth < DEEPEST_GROUP)
                starts[depth] = column <= FARTHEST_ALIGNMENT     ? column
                                : start < FARTHEST_ALIGNMENT / 2 ? start + 4
                                                                 : start;
        } else if (*at == *LINE_CLOSE) {
            depth--;
        } else if (*at == *LINE_GAP && column > start &&
                   column + 1 + width_to_next_gap(at + 1) > RIGHT_MARGIN) {
            text_add_char(out, '\n');
            text_add_spaces(out, column = start);
        } else {
            text_add_bytes(out, *at == *LINE_GAP ? " " : at, 1);
            column++;
        }
    }
    text_add_char(out, '\n');
}

/* Spaces out what would end the comment, start another or make a trigraph, and hides control
   codes and the marks that turn text right to left. */
static const char *made_harmless(const char *prose)
{
    text_buffer out = {0};
    for (const char *at = prose; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool turns_text =
            byte == 0xE2 && at[1] && at[2] &&
            ((at[1] == '\x80' && (unsigned char)at[2] >= 0xAA && (unsigned char)at[2] <= 0xAE) ||
             (at[1] == '\x81' && (unsigned char)at[2] >= 0xA6 && (unsigned char)at[2] <= 0xA9));
        bool is_hidden = turns_text || byte == '\\' || byte == 0x7F || (byte < ' ' && byte != '\n');
        text_add_bytes(&out, is_hidden ? "_" : at, 1);
        if (text_starts_with(at, "*/") || text_starts_with(at, "/*") || text_starts_with(at, "??"))
            text_add_char(&out, ' ');
        at += turns_text ? 2 : 0;
    }
    return text_of(&out);
}

void lines_add_comment(text_buffer *out, int indentation, const char *prose)
{
    const char *at = text_format("%s */", made_harmless(prose + strspn(prose, "\n")));
    const size_t room = (size_t)(indentation < RIGHT_MARGIN / 2 ? RIGHT_MARGIN - indentation - 3
                                                                : RIGHT_MARGIN / 2);
    for (const char *lead = "/* "; *at; lead = "   ") {
        size_t length = strcspn(at, "\n");
        if (length > room) {
            size_t space = room;
            while (space > 0 && (at[space] != ' ' || text_equal(at + space, " */")))
                space--;
            length = space ? space : length;
        }
        if (length) {
            text_add_spaces(out, indentation);
            text_add(out, lead);
            text_add_bytes(out, at, length);
        }
        text_add_char(out, '\n');
        at += length + (at[length] != '\0');
    }
}
