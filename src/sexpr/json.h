/* Writing JSON. Any bytes may be given as text: what is not UTF-8 becomes U+FFFD. The result holds
   no <, > or &, so it can stand inside HTML as it is. */
#ifndef DSLGEN_SEXPR_JSON_H
#define DSLGEN_SEXPR_JSON_H

#include "sexpr/text.h"

#include <stdint.h>

/* All zeros is a writer with nothing written. */
typedef struct {
    text_buffer out;
    text_buffer closers; /* of what is open, outermost first */
    bool follows_value;
} json_writer;

/* Each writes one value. `key` names it inside an object, and is NULL anywhere else. */
void json_text(json_writer *w, const char *key, const char *text); /* NULL gives null */
void json_integer(json_writer *w, const char *key, int64_t value);
void json_boolean(json_writer *w, const char *key, bool value);

/* What is written up to the matching json_close is inside. */
void json_open_object(json_writer *w, const char *key);
void json_open_array(json_writer *w, const char *key);
void json_close(json_writer *w);

/* The text, once everything is closed. */
const char *json_result(const json_writer *w);

#endif
