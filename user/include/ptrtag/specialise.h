/* SPDX-License-Identifier: MIT */
/*
 * A scheme chosen at run time, at the speed of one fixed at compile time.
 *
 *	static const struct ptrtag_needs needs = { .tag_bits = 3, .align = 8 };
 *
 *	PTRTAG_SPECIALISE(&needs, long, count,
 *			  (struct ptrtag_scheme s, ptrtag_word *words, int n),
 *			  (s, words, n))
 *	{
 *		...
 *	}
 *
 *	long found = count(scheme, words, n);
 */
#ifndef PTRTAG_SPECIALISE_H
#define PTRTAG_SPECIALISE_H

#include "scheme.h"

/*
 * For a helper that takes a scheme: it is compiled into each copy of its
 * caller. It also declares a specialised function ahead of its definition.
 */
#define PTRTAG_BODY PTRTAG_HELPER_

/* clang-format off */
#ifdef __OPTIMIZE__

/*
 * Defines the static function @name, whose first parameter is the scheme, with
 * the body that follows. There is a copy, such as count_low_bits, for each
 * scheme that can meet @needs, which must point to a constant. A call branches
 * once to the right copy, and from one copy to another not at all.
 *
 * A scheme that was chosen for other needs gets count_general: slower, but
 * right. Without optimisation there are no copies, for the debugger's sake.
 */
#define PTRTAG_SPECIALISE(needs, type, name, parameters, arguments)            \
	PTRTAG_MUST_INLINE_ PTRTAG_BODY type name##_body_ parameters;          \
	PTRTAG_EACH_SCHEME_(PTRTAG_FOR_ROW_, PTRTAG_COPY_, needs, type, name,  \
			    parameters, arguments)                             \
	PTRTAG_COPY_HEAD_ type name##_general parameters                       \
	{                                                                      \
		return name##_body_ arguments;                                 \
	}                                                                      \
	__extension__ PTRTAG_BODY type name parameters                         \
	{                                                                      \
		return PTRTAG_EACH_SCHEME_(PTRTAG_FOR_ROW_, PTRTAG_BRANCH_,    \
					   needs, type, name, parameters,      \
					   arguments)                          \
			name##_general arguments;                              \
	}                                                                      \
	PTRTAG_BODY type name##_body_ parameters

/* Where gcc says that it cannot inline the body, clang would just call it. */
#ifdef __clang__
#define PTRTAG_MUST_INLINE_                                                    \
	PTRTAG_ERROR_("ptrtag: a function with a computed goto or setjmp cannot be specialised; use PTRTAG_VALUE, or compile its file once for each scheme")
#else
#define PTRTAG_MUST_INLINE_
#endif

/* __extension__ allows "return f();" in a function that returns void. */
#define PTRTAG_COPY_HEAD_ __extension__ static __attribute__((noinline))

#define PTRTAG_FOR_ROW_(kind, number, id, text, narrowest, most, widest, clear,\
			held, ignored, inside, each, ...)                      \
	each(kind, _##id, __VA_ARGS__)

#define PTRTAG_COPY_(kind, suffix, needs, type, name, parameters, arguments)   \
	PTRTAG_COPY_HEAD_ type name##suffix(PTRTAG_REST_ parameters)           \
	{                                                                      \
		const struct ptrtag_scheme PTRTAG_FIRST_ arguments =           \
			ptrtag_layout(kind, needs);                            \
									       \
		return name##_body_ arguments;                                 \
	}

#define PTRTAG_BRANCH_(kind, suffix, needs, type, name, parameters, arguments) \
	ptrtag_is_layout_((PTRTAG_FIRST_ arguments).id,                        \
			  ptrtag_layout(kind, needs).id) ?                     \
		name##suffix(PTRTAG_REST_ arguments) :

#define PTRTAG_FIRST_(first, ...) first
#define PTRTAG_REST_(first, ...) __VA_ARGS__

#else

#define PTRTAG_SPECIALISE(needs, type, name, parameters, arguments)            \
	__attribute__((unused))                                                \
	static const struct ptrtag_needs *name##_needs_(void)                  \
	{                                                                      \
		return needs;                                                  \
	}                                                                      \
	PTRTAG_BODY type name parameters

#endif
/* clang-format on */

/* A scheme that cannot meet the needs has id 0, so its copy is dropped. */
PTRTAG_HELPER_ bool ptrtag_is_layout_(uint64_t id, uint64_t layout_id)
{
	return layout_id && id == layout_id;
}

#endif
