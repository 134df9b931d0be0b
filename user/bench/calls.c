// SPDX-License-Identifier: MIT
#include "calls.h"
#include "real-call.h"

#define SEVEN(each) \
	each(0), each(1), each(2), each(3), each(4), each(5), each(6)
#define EIGHT(each) SEVEN(each), each(7)

#define FAT_PARAMETER(n) struct fat value##n
#define WORD_PARAMETER(n) ptrtag_word value##n
#define VALUE(n) value##n
#define FAT_ARGUMENT(n) FAT_AT(v, i + (n))
#define WORD_ARGUMENT(n) WORD_AT(v, i + (n))

PTRTAG_BODY uint64_t sum_arguments(struct ptrtag_scheme s, struct values v)
{
	uint64_t total = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < v.items; i++)
		if (has_tag_at(s, v, i, 1))
			total += *(const uint64_t *)object_as(s, v, i, 1);
	return total;
}

/* clang-format off */
#define DEFINE_CALL(form, name, n, LIST, type, AS)                             \
	static REAL_CALL uint64_t name##_callee_##form(LIST(AS##_PARAMETER))   \
	{                                                                      \
		type arguments[] = { LIST(VALUE) };                            \
									       \
		if ((int)(form) != FAT && !form_scheme(form, POINTERS).kind)   \
			return 0; /* not in this word, so never run */         \
		return sum_arguments(form_scheme(form, POINTERS),              \
				     (struct values){ arguments, n });         \
	}                                                                      \
									       \
	static uint64_t name##_##form(const void *input)                       \
	{                                                                      \
		const struct values v = *(const struct values *)input;         \
		uint64_t total = 0;                                            \
									       \
		for (size_t i = 0; i + (n) <= v.items; i += (n))               \
			total += name##_callee_##form(LIST(AS##_ARGUMENT));    \
		return total;                                                  \
	}

#define DEFINE_CALLS(name, n, LIST)                                            \
	DEFINE_CALL(FAT, name, n, LIST, struct fat, FAT)                       \
	FOR_EACH_SCHEME_FORM(DEFINE_CALL, name, n, LIST, ptrtag_word, WORD)    \
	const struct passes name##_passes = {                                  \
		POINTERS, { FOR_EACH_FORM(LIST_PASS, name) }                   \
	}
/* clang-format on */

DEFINE_CALLS(call7, 7, SEVEN);
DEFINE_CALLS(call8, 8, EIGHT);
