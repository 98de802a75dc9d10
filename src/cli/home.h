/* Finding the directory that holds packs/ and platforms/. */
#ifndef DSLGEN_CLI_HOME_H
#define DSLGEN_CLI_HOME_H

/* $DSLGEN_HOME if it is set; for a binary in a build tree, the source tree; else the installed
   data. `program` is main's first argument. */
const char *home_find(const char *program);

#endif
