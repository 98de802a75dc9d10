#include "sexpr/json.h"

#include "sexpr/diag.h"

#include <inttypes.h>

enum { REPLACEMENT = 0xFFFD, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

/* Takes one character from `*text`, or one byte that starts none. */
static uint32_t take_character(const char **text)
{
    unsigned code = 0;
    int length = text_decode(*text, &code);
    *text += length ? length : 1;
    return length ? code : REPLACEMENT;
}

static bool needs_number(uint32_t code)
{
    return code < ' ' || code == '<' || code == '>' || code == '&' || code == 0x7F ||
           code == LINE_SEPARATOR || code == PARAGRAPH_SEPARATOR || code == REPLACEMENT;
}

static void add_string(text_buffer *out, const char *text)
{
    text_add_char(out, '"');
    while (*text) {
        const char *start = text;
        uint32_t code = take_character(&text);
        if (code == '"' || code == '\\' || code == '\n')
            text_add_format(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (needs_number(code))
            text_add_format(out, "\\u%04" PRIx32, code);
        else
            text_add_bytes(out, start, (size_t)(text - start));
    }
    text_add_char(out, '"');
}

static void start_value(json_writer *w, const char *key)
{
    bool is_in_object = w->closers.length && w->closers.bytes[w->closers.length - 1] == '}';
    if (is_in_object != (key != NULL))
        diag_bug("a JSON value needs a key inside an object, and only there");
    if (w->follows_value)
        text_add_char(&w->out, ',');
    if (key) {
        add_string(&w->out, key);
        text_add_char(&w->out, ':');
    }
    w->follows_value = true;
}

void json_text(json_writer *w, const char *key, const char *text)
{
    start_value(w, key);
    if (text)
        add_string(&w->out, text);
    else
        text_add(&w->out, "null");
}

void json_integer(json_writer *w, const char *key, int64_t value)
{
    start_value(w, key);
    text_add_format(&w->out, "%" PRId64, value);
}

void json_boolean(json_writer *w, const char *key, bool value)
{
    start_value(w, key);
    text_add(&w->out, value ? "true" : "false");
}

static void open_with(json_writer *w, const char *key, const char *brackets)
{
    start_value(w, key);
    text_add_char(&w->out, brackets[0]);
    text_add_char(&w->closers, brackets[1]);
    w->follows_value = false;
}

void json_open_object(json_writer *w, const char *key)
{
    open_with(w, key, "{}");
}

void json_open_array(json_writer *w, const char *key)
{
    open_with(w, key, "[]");
}

void json_close(json_writer *w)
{
    if (!w->closers.length)
        diag_bug("no JSON object or array is open");
    text_add_char(&w->out, w->closers.bytes[--w->closers.length]);
    w->follows_value = true;
}

const char *json_result(const json_writer *w)
{
    if (w->closers.length)
        diag_bug("a JSON object or array is still open");
    return text_of(&w->out);
}
