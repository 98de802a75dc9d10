/* Loading a pack to test it. Its files may not all go together, as two threading libraries do not,
   and its rules may ask about the platform, so it is loaded several times. */
#ifndef DSLGEN_EXAMINE_SETTINGS_H
#define DSLGEN_EXAMINE_SETTINGS_H

#include "examine/ledger.h"

/* Adds settings to the ledger: for portable C, for the platforms that the user has `named` and the
   pack's `own`, and for any file that these do not load. Each comes with (Float Strict), if it
   admits that, and then without. Fails if the pack does not load. */
void settings_add(ledger *l, const generate_request *request, text_vector own, text_vector named);

/* The name of a file among the shipped packs, or NULL if it is not one. */
const char *settings_shipped_name(const generate_request *request, const char *file);

extern const char settings_least_spec[];

/* The setting's request, with these statements for its spec. */
generate_request settings_request(const setting *s, const char *statements);

/* Why the platform's code is not simply compiled and run here, or NULL if it is. */
const char *settings_why_not_run(engine *e);

#endif
