/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes the place of the example VM's value.h: a NaN box in plain macros, with
 * 48-bit pointers. It checks no NaN, and tells a double in one comparison.
 */
#define VM_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t value;

/* clang-format off */
enum value_type {
	value_type_number, value_type_nil, value_type_boolean, value_type_integer,
	value_type_pair, value_type_string,
};

union pun {
	uint64_t bits;
	double number;
};

#define TAG(type)		(0xfff8ULL + value_type_##type)
#define MARK(type)		(TAG(type) << 48)
#define PAYLOAD			((1ULL << 48) - 1)
#define KEY(type, bits, ...)	(MARK(type) | (bits))
#define PTRTAG_KEY(v, ...)	KEY(__VA_ARGS__, 0, 0)
#define PTRTAG_INIT		PTRTAG_KEY

#define value_verify()		0
#define value_key(v)		(v)
#define value_type_of(v)	((enum value_type)(value_is_number(v) ? 0 : (v) >> 48 & 7))
#define value_reference(v)	((v) >= MARK(pair) ? (void *)((v) & PAYLOAD) : NULL)
#define value_equal(a, b)	(value_is_number(a) && value_is_number(b) ? value_as_number(a) == value_as_number(b) : (a) == (b))

#define value_is_number(v)	((v) < MARK(nil))
#define value_is_nil(v)		((v) == MARK(nil))
#define value_is_integer(v)	((v) >> 48 == TAG(integer))
#define value_is_pair(v)	((v) >> 48 == TAG(pair))
#define value_is_string(v)	((v) >> 48 == TAG(string))

#define value_as_number(v)	((union pun){ .bits = (v) }.number)
#define value_as_boolean(v)	((v) & 1)
#define value_as_integer(v)	((int64_t)(int32_t)(v))
#define value_as_pair(v)	((struct pair *)((v) & PAYLOAD))
#define value_as_string(v)	((char *)((v) & PAYLOAD))

#define value_from_number(d)	((union pun){ .number = (d) }.bits)
#define value_from_number_result value_from_number
#define value_from_boolean(b)	(MARK(boolean) | (b))
#define value_from_pair(p)	(MARK(pair) | (uint64_t)(p))
#define value_from_string(p)	(MARK(string) | (uint64_t)(p))
#define value_try_from_integer(i, v) \
	(__builtin_expect((i) == (int32_t)(i), 1) && (*(v) = MARK(integer) | (uint32_t)(i), true))
/* clang-format on */
