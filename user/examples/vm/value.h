/* SPDX-License-Identifier: MIT */
/* The VM's value type. No other file knows how a value is laid out. */
#ifndef VM_VALUE_H
#define VM_VALUE_H

#include <ptrtag.h>

struct pair;

const double *box_double(double d);

PTRTAG_VALUE(value, PTRTAG_ALIGNED(8), PTRTAG_CONSTANT(nil),
	     PTRTAG_IMMEDIATE(boolean, bool), PTRTAG_INTEGER(integer, 32),
	     PTRTAG_DOUBLE(number, box_double),
	     PTRTAG_POINTER(pair, struct pair), PTRTAG_POINTER(string, char));

#endif
