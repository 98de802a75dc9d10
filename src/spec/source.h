/* Reading a spec, with the packs that it uses and the files that it includes. */
#ifndef DSLGEN_SPEC_SOURCE_H
#define DSLGEN_SPEC_SOURCE_H

#include "transform/engine.h"

/* (%statements STATEMENT...), with each (use ...) loaded and gone, and each (include ...)
   replaced by (%included STATEMENT...). */
term *spec_read(engine *e, const source_file *file);

#endif
