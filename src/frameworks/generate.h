/* The whole generator: a spec and a platform in, C out. */
#ifndef DSLGEN_FRAMEWORKS_GENERATE_H
#define DSLGEN_FRAMEWORKS_GENERATE_H

#include "frameworks/provenance.h"
#include "spec/signature.h"
#include "transform/engine.h"

typedef VECTOR(const char *) text_vector;
typedef VECTOR(engine *) engine_vector;

typedef struct {
    const source_file *spec;
    const char *platform;      /* a file, or the name of a shipped one; NULL means "native" */
    const char *home;          /* the directory that holds packs/ and platforms/ */
    const char *name;          /* of the function; NULL names it after the file */
    const char *file_name;     /* of the C, for `Debug`; NULL names that after the spec too */
    text_vector directories;   /* more places to look for packs */
    text_vector kept;          /* intermediate names that become outputs too */
    text_vector disabled;      /* rules or mechanisms to turn off */
    const char *platform_text; /* if not NULL, what the platform's file is taken to hold */
    watch *watch;              /* see transform/watch.h; or NULL */
    engine *core;              /* an unused result of generator_engine, to save loading; or NULL */
    int ranks;                 /* to run on, for which the platform gains a cluster; or 0 */
    bool warn_overflow;
    bool keep_history;
} generate_request;

typedef struct generator generator;

/* An engine with every room's tables, and the core pack loaded. */
engine *generator_engine(const char *home, text_vector directories);

/* Loads the packs, and reads and checks the spec and the platform. */
generator *generator_new(const generate_request *request);

/* The platform's features, with those that they imply. */
term *generator_platform(const generator *g);

/* Those of the request, or else 2 if the platform has a cluster, and otherwise 0. */
int generator_ranks(const generator *g);

/* The engine that holds the packs of the spec and the platform. */
engine *generator_loaded(const generator *g);

/* The spec's kernels, ready for the evaluator. */
int generator_kernel_count(const generator *g);
const signature *generator_signature(generator *g, int kernel);

/* The name of a kernel's C function. */
const char *generator_function_name(const generator *g, int kernel);

/* The C file, which stands alone, and a header for its callers. */
const char *generator_source(generator *g);
const char *generator_header(generator *g);

/* Where each line of generator_source comes from, the first at 0. There are none unless the request
   keeps the history or the platform has `Debug`. */
line_vector generator_lines(generator *g);

/* What the platform needs on the compiler's command line after the files, such as -pthread. */
text_vector generator_link_flags(generator *g);

/* The engine whose packs name the tools to run that file. If the file has a part for each
   architecture, it is that of one which needs the fewest cross-compilers. */
engine *generator_runner(generator *g);

/* The engines that made the file, with their phases' results and histories: one, or one for each
   architecture's part. */
engine_vector generator_designs(generator *g);

/* For each of those, the list ("CONDITION" FEATURES) that platform_parts gives. */
term *generator_parts(generator *g);

/* The program as it stands after the named phase. */
term *generator_phase_result(generator *g, const char *phase);

/* The files read so far: the spec, the platform, and then packs and included files. */
text_vector generator_inputs(const generator *g);

/* One line for each rule that has fired, if the request asked to keep them. */
const char *generator_history(const generator *g);

#endif
