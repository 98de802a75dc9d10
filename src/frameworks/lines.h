/* Laying out lines of C and comments within the right margin. */
#ifndef DSLGEN_FRAMEWORKS_LINES_H
#define DSLGEN_FRAMEWORKS_LINES_H

#include "sexpr/text.h"

/* Marks in a line's text. They take no room, except that LINE_GAP is a space if the line is not
   broken there. A broken line goes on under the start of the innermost group around the gap. */
#define LINE_OPEN "\001"
#define LINE_CLOSE "\002"
#define LINE_GAP "\003"

void lines_add(text_buffer *out, int indentation, const char *marked);

/* Any text at all, as a comment that it cannot break out of. Its own line breaks are kept. */
void lines_add_comment(text_buffer *out, int indentation, const char *prose);

int lines_width(const char *marked);

#endif
