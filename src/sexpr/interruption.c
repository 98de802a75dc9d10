#include "sexpr/interruption.h"

volatile sig_atomic_t interruption;
