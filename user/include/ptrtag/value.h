/* SPDX-License-Identifier: MIT */
/*
 * A runtime's value type, from one declaration at file scope:
 *
 *	const double *box_double(double d);
 *
 *	PTRTAG_VALUE(value, PTRTAG_ALIGNED(8),
 *		     PTRTAG_CONSTANT(nil),
 *		     PTRTAG_IMMEDIATE(boolean, bool),
 *		     PTRTAG_INTEGER(integer, 32),
 *		     PTRTAG_POINTER(pair, struct pair),
 *		     PTRTAG_DOUBLE(number, box_double));
 *
 * That defines the type `value`, value_type_of(), value_is_pair(),
 * value_as_pair(), value_from_pair() and so on: ptrtag_value(3) lists them. The
 * layout is fixed when the program is compiled, and is one that suits the whole
 * architecture. Call value_verify() at start-up.
 */
#ifndef PTRTAG_VALUE_H
#define PTRTAG_VALUE_H

#include "value-layout.h"
#include "value-operations.h"

/* clang-format off */
/* Promises, joined with |. 0 promises nothing. */
#define PTRTAG_ALIGNED(bytes) ((bytes) * 4) /* every pointer, and every box */
#define PTRTAG_DEFAULT_WINDOW 1 /* nothing is mapped above it */
#define PTRTAG_UNTAGGED_HEAP 2 /* no allocator tags pointers */

/*
 * The types, 16 at most. Each name is pasted at once, so it may be a keyword or
 * a macro, such as true.
 */
#define PTRTAG_CONSTANT(name) (CONSTANT_, _##name, 0, ~)
#define PTRTAG_IMMEDIATE(name, type) (IMMEDIATE_, _##name, 8 * sizeof(type), type)
#define PTRTAG_INTEGER(name, bits) (INTEGER_, _##name, bits, int64_t)
#define PTRTAG_POINTER(name, type) (POINTER_, _##name, 0, type)
/* @box copies a double to the heap. It gets only the rare ones: see box.h. */
#define PTRTAG_DOUBLE(name, box) (DOUBLE_, _##name, 0, (box(c_), (), ()))
/* The same for box(context, d). Wrapping a double then takes the context too. */
#define PTRTAG_DOUBLE_WITH(name, box, context_type)                            \
	(DOUBLE_, _##name, 0,                                                  \
	 (box(context_, c_), (context_type context_,), (context_,)))
#define PTRTAG_EVERY_DOUBLE(name) (EVERY_DOUBLE_, _##name, 0, ~)

#define PTRTAG_VALUE(v, promises, ...)                                         \
	PTRTAG_QUIETLY_(                                                       \
	enum v##_type { PTRTAG_EACH_TYPE_(PTRTAG_ENUMERATE_, v, __VA_ARGS__) };\
	PTRTAG_VALUE_LAYOUT_(v, promises, __VA_ARGS__)                         \
	PTRTAG_VALUE_STRUCT_(v, __VA_ARGS__)                                   \
	PTRTAG_COMMON_OPERATIONS_(v)                                           \
	PTRTAG_EACH_TYPE_(PTRTAG_TYPE_OPERATIONS_, v, __VA_ARGS__))

/*
 * Constant expressions. The arguments are the value type, the name of a type,
 * and its contents unless they are 0 or NULL.
 *
 *	static const value yes = PTRTAG_INIT(value, boolean, true);
 *	switch (value_key(v)) { case PTRTAG_KEY(value, nil): ... }
 */
#define PTRTAG_INIT(v, ...)                                                    \
	PTRTAG_BRACES_(v, PTRTAG_FIRST_OF_(v##_type_##__VA_ARGS__, ~),         \
		       PTRTAG_CONTENTS_(v, v##_bits_##__VA_ARGS__, 0, ~))
#define PTRTAG_KEY(v, ...)                                                     \
	PTRTAG_KEY_OF_(v, PTRTAG_FIRST_OF_(v##_type_##__VA_ARGS__, ~),         \
		       PTRTAG_CONTENTS_(v, v##_bits_##__VA_ARGS__, 0, ~))

/* A double that would need a box on any architecture stops the build. */
#define PTRTAG_INIT_DOUBLE(d)                                                  \
	PTRTAG_DOUBLE_BRACES_(                                                 \
		(double)(d) > -1.5e-154 && (double)(d) < -1.2e-231 ?           \
			ptrtag_refuse_constant_() :                            \
		__builtin_isnan((double)(d)) ? __builtin_nan("") : (double)(d))

extern double ptrtag_refuse_constant_(void)
	PTRTAG_ERROR_("ptrtag: this double needs a box, so it cannot be a constant");

#define PTRTAG_FIRST_OF_(first, ...) first
#define PTRTAG_CONTENTS_(v, bits, contents, ...) PTRTAG_PLACED_(v, bits, contents)
#define PTRTAG_ENUMERATE_(v, sort, name, ...) v##_type##name,
/* clang-format on */

#endif
