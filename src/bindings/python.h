/* A Python module that calls a generated file's kernels on numpy arrays.

   Its text is what packs/targets/python.pack gives for

       {python-module SPEC COMMENT STEM SOURCE DIGEST (LINK-FLAG...) (KERNEL...)}
       KERNEL     (NAME C-NAME COMMENT (FACT...) (PARAMETER...) HAS-HANDLE)
       PARAMETER  (ROLE NAME TYPE SHAPE (EXTENT...) STRIDES COMMENT)
       TYPE       an element type T, (decimal T P S), (date T), (text T N) or (record PARAMETER...)
       ROLE       input, output, size, or for a field also unread

   A NAME is an identifier, except a field's. Every other string is escaped, ready to stand between
   quotes. An EXTENT is in the waist, with (name NAME) for a variable and (float TYPE DIGITS) for a
   float; `?` is (open), or (open last) where a capacity and a count follow in C. DIGEST is that of
   the header, after its first comment.

   The pack gives a string, a %skeleton whose holes are text, or a list of these, one to a line. */
#ifndef DSLGEN_BINDINGS_PYTHON_H
#define DSLGEN_BINDINGS_PYTHON_H

#include "frameworks/generate.h"

/* `source` is the path of the C file, which has an extension; the module goes beside it. */
const char *python_module(generator *g, const source_file *spec, const char *source);

#endif
