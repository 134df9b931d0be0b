/* SPDX-License-Identifier: MIT */
/*
 * A part of value.h: which layout a list of types gets, and whether it can have
 * one. All is in enumerators, which compilers fold even at -O0. In every macro,
 * @v is the name of the value type, and the prefix of what is defined.
 */
#ifndef PTRTAG_VALUE_LAYOUT_H
#define PTRTAG_VALUE_LAYOUT_H

#include "note.h"

/* clang-format off */
/*
 * The type has a word of its own where no high bit of an address is known to be
 * free, or where arithmetic may give a NaN a payload.
 */
#if defined(PTRTAG_TWO_WORDS)
#elif defined(__x86_64__) || defined(__aarch64__) || defined(__riscv)
#if !PTRTAG_KNOWN_SYSTEM_
#define PTRTAG_TWO_WORDS
#endif
#elif !defined(__i386__) && !defined(__arm__) &&                               \
	!(defined(__linux__) && (defined(__powerpc__) || defined(__loongarch__)))
#define PTRTAG_TWO_WORDS
#endif

#if defined(PTRTAG_TWO_WORDS)
#define PTRTAG_KEEPS_ALL_ 1
#define PTRTAG_IN_TWO_WORDS_ 1
#else
#define PTRTAG_KEEPS_ALL_ (__SIZEOF_POINTER__ == 4)
#define PTRTAG_IN_TWO_WORDS_ 0
#endif

#if defined(__aarch64__) && !PTRTAG_KEEPS_ALL_
#define PTRTAG_HEAPS_ARE_TAGGED_ 1
#define PTRTAG_DEFAULT_WINDOW_BITS_ 48
#else
#define PTRTAG_HEAPS_ARE_TAGGED_ 0
#define PTRTAG_DEFAULT_WINDOW_BITS_ 47
#endif

#ifdef __cplusplus
#define PTRTAG_REQUIRE_(condition, text) static_assert(condition, "ptrtag: " text);
#else
/* Under -std=c99, glibc hides the keyword behind a macro that loses the text. */
#undef _Static_assert
#define PTRTAG_REQUIRE_(condition, text)                                       \
	__extension__ _Static_assert(condition, "ptrtag: " text);
#endif

/* Calls @each(v, sort, name, bits, detail) for each type, and for a 17th. */
#define PTRTAG_EACH_TYPE_(each, v, ...)                                        \
	PTRTAG_EACH_OF_17_(each, v, __VA_ARGS__, (END_, ~), (END_, ~),         \
		(END_, ~), (END_, ~), (END_, ~), (END_, ~), (END_, ~),         \
		(END_, ~), (END_, ~), (END_, ~), (END_, ~), (END_, ~),         \
		(END_, ~), (END_, ~), (END_, ~), (END_, ~), ~)
#define PTRTAG_EACH_OF_17_(each, v, a, b, c, d, e, f, g, h, i, j, k, l, m, n,  \
			   o, p, q, ...)                                       \
	PTRTAG_EACH_OF_4_(each, v, a, b, c, d)                                 \
	PTRTAG_EACH_OF_4_(each, v, e, f, g, h)                                 \
	PTRTAG_EACH_OF_4_(each, v, i, j, k, l)                                 \
	PTRTAG_EACH_OF_4_(each, v, m, n, o, p)                                 \
	PTRTAG_ONE_TYPE_(each, v, PTRTAG_OPEN_ q)
#define PTRTAG_EACH_OF_4_(each, v, a, b, c, d)                                 \
	PTRTAG_ONE_TYPE_(each, v, PTRTAG_OPEN_ a)                              \
	PTRTAG_ONE_TYPE_(each, v, PTRTAG_OPEN_ b)                              \
	PTRTAG_ONE_TYPE_(each, v, PTRTAG_OPEN_ c)                              \
	PTRTAG_ONE_TYPE_(each, v, PTRTAG_OPEN_ d)
#define PTRTAG_OPEN_(...) __VA_ARGS__
#define PTRTAG_ONE_TYPE_(...) PTRTAG_BY_SORT_(__VA_ARGS__)
#define PTRTAG_BY_SORT_(each, v, sort, ...) PTRTAG_FOR_##sort(each, v, sort, __VA_ARGS__)

#define PTRTAG_FOR_END_(...)
#define PTRTAG_FOR_CONSTANT_(each, ...) each(__VA_ARGS__)
#define PTRTAG_FOR_IMMEDIATE_ PTRTAG_FOR_CONSTANT_
#define PTRTAG_FOR_INTEGER_ PTRTAG_FOR_CONSTANT_
#define PTRTAG_FOR_POINTER_ PTRTAG_FOR_CONSTANT_
#define PTRTAG_FOR_DOUBLE_ PTRTAG_FOR_CONSTANT_
#define PTRTAG_FOR_EVERY_DOUBLE_ PTRTAG_FOR_CONSTANT_

enum {
	PTRTAG_SORT_CONSTANT_,
	PTRTAG_SORT_IMMEDIATE_,
	PTRTAG_SORT_INTEGER_,
	PTRTAG_SORT_POINTER_,
	PTRTAG_SORT_DOUBLE_,
	PTRTAG_SORT_EVERY_DOUBLE_
};

#define PTRTAG_IF_SORT_(wanted, v, sort, name)                                 \
	| (PTRTAG_SORT_##sort == PTRTAG_SORT_##wanted) << (int)v##_type##name
#define PTRTAG_IF_POINTER_(v, sort, name, ...) PTRTAG_IF_SORT_(POINTER_, v, sort, name)
#define PTRTAG_IF_DOUBLE_(v, sort, name, ...) PTRTAG_IF_SORT_(DOUBLE_, v, sort, name)
#define PTRTAG_IF_EVERY_(v, sort, name, ...) PTRTAG_IF_SORT_(EVERY_DOUBLE_, v, sort, name)
#define PTRTAG_BITS_OF_TYPE_(v, sort, name, bits, ...) v##_bits##name = (int)(bits),

/* Of a power of two, below 2^32. */
#define PTRTAG_LOG2_(x)                                                        \
	(((x) & 0xaaaaaaaa ? 1 : 0) + ((x) & 0xcccccccc ? 2 : 0) +             \
	 ((x) & 0xf0f0f0f0 ? 4 : 0) + ((x) & 0xff00ff00 ? 8 : 0) +             \
	 ((x) & 0xffff0000 ? 16 : 0))

/*
 * Without a double no mark is needed, which leaves high-byte or mid-bits. A
 * layout that keeps every bit of a pointer is recorded as low-bits with no tag.
 */
#define PTRTAG_VALUE_LAYOUT_(v, promises, ...)                                 \
	enum v##_layout_ {                                                     \
		PTRTAG_EACH_TYPE_(PTRTAG_BITS_OF_TYPE_, v, __VA_ARGS__)        \
		v##_types_ = 0 PTRTAG_EACH_TYPE_(PTRTAG_PLUS_ONE_, v, __VA_ARGS__), \
		/* Sets of types, a bit for each. */                           \
		v##_pointers_ = 0 PTRTAG_EACH_TYPE_(PTRTAG_IF_POINTER_, v, __VA_ARGS__), \
		v##_most_ = 0 PTRTAG_EACH_TYPE_(PTRTAG_IF_DOUBLE_, v, __VA_ARGS__), \
		v##_every_ = 0 PTRTAG_EACH_TYPE_(PTRTAG_IF_EVERY_, v, __VA_ARGS__), \
		v##_doubles_ = v##_most_ | v##_every_,                         \
		v##_boxes_ = PTRTAG_KEEPS_ALL_ ? 0 : (int)v##_most_,           \
		v##_double_ = PTRTAG_LOG2_((unsigned int)v##_doubles_),        \
		v##_align_ = (promises) / 4 + ((promises) < 4),                \
		v##_least_n_ = (v##_types_ > 1) + (v##_types_ > 2) +           \
			       (v##_types_ > 4) + (v##_types_ > 8),            \
		v##_box_ =                                                     \
			v##_doubles_ != 0 && v##_boxes_ == 0 ? PTRTAG_NAN_BOX :\
			!PTRTAG_HEAPS_ARE_TAGGED_ ? PTRTAG_HIGH_BOX :          \
			v##_boxes_ != 0 && v##_align_ >> v##_least_n_ != 0 ?   \
				PTRTAG_LOW_BOX : PTRTAG_MID_BOX,               \
		v##_n_ = PTRTAG_BY_BOX_(v##_box_, (int)v##_least_n_, 4, 4,     \
					(int)v##_least_n_),                    \
		v##_tag_shift_ = PTRTAG_BOX_TAG_SHIFT_(v##_box_, v##_n_),      \
		v##_ptr_shift_ = PTRTAG_KEEPS_ALL_ ? 0 :                       \
			PTRTAG_BOX_PTR_SHIFT_(v##_box_, v##_n_,                \
				PTRTAG_LOG2_((unsigned int)v##_align_)),       \
		/* Where an immediate lies: in low-box, above the tag. */      \
		v##_shift_ = PTRTAG_BY_BOX_(v##_box_, 0, 0, 0, 12),            \
		v##_whole_ = PTRTAG_KEEPS_ALL_ || (v##_pointers_ | v##_boxes_) == 0 \
	};                                                                     \
	__extension__ enum v##_masks_ {                                        \
		v##_mark_ = v##_doubles_ == 0 ? 0 : PTRTAG_BOX_MARK_(v##_box_),\
		/* The bits of the mark and of the tag. */                     \
		v##_taken_ =                                                   \
			((int)v##_box_ == (int)PTRTAG_MID_BOX && v##_doubles_ == 0 ? \
				0 : PTRTAG_BOX_TEST_(v##_box_)) |              \
			PTRTAG_BOX_TAG_MASK_(v##_box_, v##_n_) << (int)v##_tag_shift_, \
		v##_kept_ = PTRTAG_IN_TWO_WORDS_ ? UINT64_MAX :                \
			PTRTAG_BOX_KEPT_(v##_taken_, v##_ptr_shift_)           \
	};                                                                     \
	enum { v##_kind = v##_whole_ != 0 ? (int)PTRTAG_LOW_BITS :             \
			  v##_doubles_ != 0 ? (int)v##_box_ :                  \
			  PTRTAG_HEAPS_ARE_TAGGED_ ? (int)PTRTAG_MID_BITS :    \
						     (int)PTRTAG_HIGH_BYTE };  \
	PTRTAG_VALUE_LIMITS_(v, promises)                                      \
	PTRTAG_RECORD_(v##_needs, (uint32_t)v##_kind,                          \
		v##_whole_ != 0 ? 0U : (unsigned int)v##_n_,                   \
		(unsigned int)v##_align_,                                      \
		(promises) & PTRTAG_DEFAULT_WINDOW ? PTRTAG_ADDRESSES_DEFAULT :\
						     PTRTAG_ADDRESSES_ANY,     \
		0,                                                             \
		v##_whole_ != 0 || v##_doubles_ == 0 ? PTRTAG_DOUBLES_NONE :   \
		v##_every_ != 0 ? PTRTAG_DOUBLES_ALL : PTRTAG_DOUBLES_MOST,    \
		((promises) & PTRTAG_UNTAGGED_HEAP) != 0)

#define PTRTAG_NO_BOX_TEXT_                                                    \
	" Or box the rare doubles, with PTRTAG_DOUBLE; or keep objects in a pool, and declare its references with PTRTAG_IMMEDIATE; or define PTRTAG_TWO_WORDS"

#define PTRTAG_VALUE_LIMITS_(v, promises)                                      \
	PTRTAG_REQUIRE_(v##_types_ <= 16,                                      \
		"16 types fit, the double among them; let rarer types share one PTRTAG_POINTER, and tell them apart in the object") \
	PTRTAG_REQUIRE_((v##_doubles_ & (v##_doubles_ - 1)) == 0,              \
		"only one type can be a double")                               \
	PTRTAG_REQUIRE_((v##_align_ & (v##_align_ - 1)) == 0,                  \
		"PTRTAG_ALIGNED takes a power of two")                         \
	PTRTAG_REQUIRE_(v##_whole_ != 0 || v##_every_ == 0 ||                  \
			((promises) & PTRTAG_DEFAULT_WINDOW) != 0,             \
		"every double fits only beside narrow pointers; promise PTRTAG_DEFAULT_WINDOW." PTRTAG_NO_BOX_TEXT_) \
	PTRTAG_REQUIRE_(!PTRTAG_HEAPS_ARE_TAGGED_ || v##_whole_ != 0 ||        \
			v##_every_ == 0 || ((promises) & PTRTAG_UNTAGGED_HEAP) != 0, \
		"on arm64, every double fits only beside untagged pointers; promise PTRTAG_UNTAGGED_HEAP." PTRTAG_NO_BOX_TEXT_) \
	PTRTAG_REQUIRE_(v##_whole_ != 0 || v##_every_ == 0 ||                  \
			(uint64_t)v##_kept_ >> (PTRTAG_DEFAULT_WINDOW_BITS_ - 1) != 0, \
		"beside every double, 8 types fit (4 on arm64), and twice as many each time PTRTAG_ALIGNED doubles." PTRTAG_NO_BOX_TEXT_)

/* The bits of an immediate, where they lie in the word. */
#define PTRTAG_PLACED_(v, bits, contents)                                      \
	(((uint64_t)(contents) & ((UINT64_C(1) << (int)(bits)) - 1)) << (int)v##_shift_)
/* clang-format on */

#endif
