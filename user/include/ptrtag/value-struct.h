/* SPDX-License-Identifier: MIT */
/*
 * A part of value.h: the struct, in one word or in two, and the few expressions
 * that differ between those. @x is a value, and @type the number of a type.
 * Either way, zeroed memory is the double 0.0, or else the first type.
 */
#ifndef PTRTAG_VALUE_STRUCT_H
#define PTRTAG_VALUE_STRUCT_H

#include "value-layout.h"

/* clang-format off */
#ifdef PTRTAG_TWO_WORDS

#define PTRTAG_SECOND_WORD_ uint64_t type_;
#define PTRTAG_STORED_TYPE_(v, type) ((uint64_t)(type) ^ (uint64_t)v##_double_)
#define PTRTAG_BRACES_(v, type, bits) { { (bits) }, PTRTAG_STORED_TYPE_(v, type) }
#define PTRTAG_DOUBLE_BRACES_(d) { { .double_ = (d) }, 0 }
#define PTRTAG_BITS_BRACES_(bits) { { (bits) }, 0 }
#define PTRTAG_TAG_OF_(v, x) ((x).type_ ^ (uint64_t)v##_double_)
#define PTRTAG_HAS_TYPE_(v, x, type) ((x).type_ == PTRTAG_STORED_TYPE_(v, type))
#define PTRTAG_IS_CONSTANT_(v, x, type) PTRTAG_HAS_TYPE_(v, x, type)
#define PTRTAG_IS_BARE_DOUBLE_(v, x) (v##_doubles_ != 0 && !(x).type_)
#define PTRTAG_SAME_WORDS_(a, b) ((a).bits == (b).bits && (a).type_ == (b).type_)
/* Contents have 48 bits at most. Pointers and doubles get a key that no constant has. */
#define PTRTAG_KEY_OF_(v, type, bits) ((uint64_t)(type) << 56 | (bits))
#define PTRTAG_KEY_IN_(v, x)                                                   \
	((x).bits >> 56 ? UINT64_MAX : PTRTAG_KEY_OF_(v, PTRTAG_TAG_OF_(v, x), (x).bits))

#else

#define PTRTAG_SECOND_WORD_
#define PTRTAG_KEY_OF_(v, type, bits)                                          \
	((uint64_t)v##_mark_ | (uint64_t)(type) << (int)v##_tag_shift_ | (bits))
#define PTRTAG_KEY_IN_(v, x) ((x).bits)
#define PTRTAG_BRACES_(v, type, bits) { { PTRTAG_KEY_OF_(v, type, bits) } }
#define PTRTAG_DOUBLE_BRACES_(d) { { .double_ = (d) } }
#define PTRTAG_BITS_BRACES_(bits) { { (bits) } }
#define PTRTAG_TAG_OF_(v, x)                                                   \
	((x).bits >> (int)v##_tag_shift_ & PTRTAG_BOX_TAG_MASK_(v##_box_, v##_n_))
/* Where the tag adjoins the mark, one shift leaves a small number to compare. */
#define PTRTAG_HAS_TYPE_(v, x, type)                                           \
	((uint64_t)v##_taken_ == UINT64_MAX << (int)v##_tag_shift_ ?           \
		(x).bits >> (int)v##_tag_shift_ ==                             \
			PTRTAG_KEY_OF_(v, type, 0) >> (int)v##_tag_shift_ :    \
		((x).bits & (uint64_t)v##_taken_) == PTRTAG_KEY_OF_(v, type, 0))
#define PTRTAG_IS_CONSTANT_(v, x, type) ((x).bits == PTRTAG_KEY_OF_(v, type, 0))
#define PTRTAG_IS_BARE_DOUBLE_(v, x)                                           \
	(v##_doubles_ != 0 &&                                                  \
	 (v##_boxes_ != 0 ? (x).bits >> 60 != PTRTAG_HOLE_ :                   \
			    (x).bits < PTRTAG_BOX_MARK_(PTRTAG_NAN_BOX)))
#define PTRTAG_SAME_WORDS_(a, b) ((a).bits == (b).bits)

#endif

/* No such struct is ever made: the gdb printer reads the types from it. */
#define PTRTAG_MEMBER_(v, sort, name, bits, detail) PTRTAG_MEMBER_##sort(is##name, detail);
#define PTRTAG_MEMBER_CONSTANT_(name, unused) char name[1]
#define PTRTAG_MEMBER_IMMEDIATE_(name, type) type name
#define PTRTAG_MEMBER_INTEGER_ PTRTAG_MEMBER_IMMEDIATE_
#define PTRTAG_MEMBER_POINTER_(name, type) __typeof__(type) *name
#define PTRTAG_MEMBER_DOUBLE_(name, unused) double name
#define PTRTAG_MEMBER_EVERY_DOUBLE_ PTRTAG_MEMBER_DOUBLE_

#define PTRTAG_VALUE_STRUCT_(v, ...)                                           \
	struct v##_debug_ {                                                    \
		enum v##_layout_ layout;                                       \
		enum v##_masks_ masks;                                         \
		PTRTAG_EACH_TYPE_(PTRTAG_MEMBER_, v, __VA_ARGS__)              \
	};                                                                     \
	__extension__ typedef struct v {                                       \
		union {                                                        \
			uint64_t bits;                                         \
			double double_;                                        \
			const struct v##_debug_ *ptrtag_debug_;                \
		};                                                             \
		PTRTAG_SECOND_WORD_                                            \
	} v;
/* clang-format on */

#endif
