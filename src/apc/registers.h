/* Vectors: the registers that hold one value for every element of a strip, and the ways of moving
   them between types of lane. */
#ifndef DSLGEN_APC_REGISTERS_H
#define DSLGEN_APC_REGISTERS_H

#include "apc/instructions.h"

/* `registers` is NULL if the instruction set cannot make the vector. Each function here passes
   such a failure on. */
typedef struct {
    word lane;
    term *registers;
} vector;

typedef struct {
    engine *engine;
    instruction_set *set;
    int floor;           /* the bits of the lanes that fill just one register */
    int narrowest;       /* the fewest bits of any lanes that something has been computed in */
    term_vector strided; /* (POINTER STRIDE OFFSET) for each strided load so far */
} register_file;

int registers_width(const register_file *file);
int registers_needed(const register_file *file, word lane);

/* (NAME LANE WORD... REGISTER... SCALAR) for each register of the operands. `words` and `scalar`
   may be NULL. */
vector registers_apply(register_file *file, const char *name, word lane, const term *words,
                       const vector *operands, int count, term *scalar);

/* One scalar in every lane. An integer keeps its low bits. */
vector registers_splat(register_file *file, word lane, term *value);

/* The elements of type `stored` from pointer[offset] on, in lanes at least as wide. */
vector registers_load(register_file *file, word lane, word stored, term *pointer, term *offset);

/* The same for elements `stride` apart, in lanes of their own type. */
vector registers_load_strided(register_file *file, word stored, int64_t stride, term *pointer,
                              term *offset);

/* The statements that store the elements of `count` vectors by turns; or NULL. */
term *registers_store_woven(register_file *file, const vector *parts, int count, word stored,
                            term *pointer, term *offset);

/* The same values in other lanes. Narrowing from signed lanes saturates. Between integers and
   floats it takes one step only, to twice or half the bits. */
vector registers_resize(register_file *file, vector v, word lane);

/* The statements that store `v` as elements of type `stored`, saturating; or NULL. */
term *registers_store(register_file *file, vector v, word stored, term *pointer, term *offset);

#endif
