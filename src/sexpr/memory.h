/* Collected memory. Nothing that the generator allocates is ever freed by hand. */
#ifndef DSLGEN_SEXPR_MEMORY_H
#define DSLGEN_SEXPR_MEMORY_H

#include <stddef.h>

/* Starts the collector and hands it GMP's memory. Call it first in main. */
void memory_start(void);

/* The same, and then runs `body` on a stack that has room for the deepest term, whatever limit the
   user's shell sets. Gives what `body` gives. */
int memory_run_program(int (*body)(void *), void *context);

/* Zeroed memory that may hold pointers. */
void *memory_allocate(size_t count, size_t size);

/* Zeroed memory that holds no pointers, such as text or pixels. */
void *memory_allocate_bytes(size_t size);

/* Returns `items`, or a larger copy, with room for an element at index `count`. */
void *memory_grow(void *items, int count, int *capacity, size_t size);

/* Frees everything, for a fuzzer between its inputs. Only the build without the collector has it.
 */
void memory_release_all(void);

#define NEW(type) ((type *)memory_allocate(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_allocate((size_t)(count), sizeof(type)))

/* A growable array; all zeros is an empty one. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* `value` must not itself add to `vector`. */
#define PUSH(vector, value)                                                                        \
    ((vector).items =                                                                              \
         memory_grow((vector).items, (vector).count, &(vector).capacity, sizeof *(vector).items),  \
     (vector).items[(vector).count] = (value), (void)(vector).count++)

#endif
