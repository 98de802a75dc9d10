/* Building the kernels of a GPU. A kernel runs on a grid of blocks, each with the same number of
   threads, which share some memory and can wait for one another.

   (%launch ROUTINE (%list X Y Z) ARGUMENT...) runs a routine on so many blocks in each direction.
   The target of that routine is (%grid ARRAY...), which names the arrays that it writes, and the
   target of a routine that it calls is %device. */
#ifndef DSLGEN_GRID_KERNEL_H
#define DSLGEN_GRID_KERNEL_H

#include "apc/slices.h"
#include "infer/facts.h"

typedef enum { GRID_X, GRID_Y, GRID_Z, GRID_DIRECTIONS } grid_direction;

/* Definitions, and what follows from them, that stand ahead of some statements. */
typedef struct {
    facts *known;
    term_vector definitions, conditions;
} preface;

void preface_assume(preface *p, term *condition);
term *preface_define(preface *p, term *variable, term *value);

/* Defines the indices of `binders`, from their first values, as the digits of `number`. */
void preface_unflatten(preface *p, term *number, const term *binders);

term *preface_before(const preface *p, term *statement);

typedef struct {
    preface head;
    int64_t threads;
    term *thread; /* its number in its block */
    term *origin; /* of the part of the grid that one start of the kernel covers */
    term *counts[GRID_DIRECTIONS];
    term_vector shared, declarations;
} kernel;

kernel kernel_start(facts *known);

/* Gives the grid `count` blocks in one direction, and returns the number of the block in hand. */
term *kernel_block(kernel *k, grid_direction direction, term *count);

/* Gives it a block in one direction for each index of `binders`, and defines those. */
void kernel_spread(kernel *k, grid_direction direction, const term *binders);

/* The same with the last binder along x, the one before along y, and the others along z. */
void kernel_spread_all(kernel *k, const term *binders);

/* A variable for an array in shared memory. `bounds` may be NULL. */
term *kernel_tile(const char *name, word type, int64_t length, term *bounds);

/* Makes room for such an array. */
term *kernel_share(kernel *k, term *tile);

/* The statement at which every thread of a block waits for the others, and sees what they wrote. */
term *kernel_barrier(const kernel *k);

/* How many levels a tree over the threads of a block has. */
int64_t kernel_levels(const kernel *k);

/* `body` for each value of `index`, from 0 up to `count`, with the threads taking turns. */
term *kernel_by_turns(const kernel *k, term *index, term *count, term *body);

/* `target` is what it writes: an array, or a tuple of them. */
term *kernel_launch(const kernel *k, term *target, const char *part, const char *comment,
                    term *body);

/* An index that fits an int. */
term *kernel_small(const char *name, int64_t low, int64_t high);

/* An index that may reach any extent. */
term *kernel_index(const char *name);

/* A variable that statements may set. */
term *kernel_register(const char *name, word type, term *bounds);

/* `value` simplified, and then rewritten as a partition's clone is. */
term *kernel_clone(facts *known, term *value);

/* `t` under a name, whose definition is added to `statements`. */
term *kernel_held(facts *known, term_vector *statements, const char *name, term *t);

/* `over`, with the binder on one axis cut down to a rank's rows; as it is if those are NULL. */
term *kernel_within(term *over, const span *rows);

/* The index that lies `offset` after `first`. */
term *kernel_from(term *first, term *offset);

/* How many trips a binder has, or several in all; and how many parts of `size` cover `count`. */
term *kernel_trips_of(const term *binder);
term *kernel_trips(const term *binders);
term *kernel_parts(term *count, int64_t size);

/* Whether the host can work out `t` before a launch. */
bool kernel_is_known_on_host(term *t);

const char *kernel_stage_name(term *target);

#endif
