/* The helpers through which rules ask about ranges, proofs and domain logic. They answer under
   the engine's current facts. */
#ifndef DSLGEN_INFER_QUERIES_H
#define DSLGEN_INFER_QUERIES_H

#include "transform/engine.h"

extern const helper infer_helpers[];

#endif
