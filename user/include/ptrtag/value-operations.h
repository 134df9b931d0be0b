/* SPDX-License-Identifier: MIT */
/*
 * A part of value.h: the operations. Each is one expression, and is inlined even
 * at -O0, so that a debug build stays usable.
 */
#ifndef PTRTAG_VALUE_OPERATIONS_H
#define PTRTAG_VALUE_OPERATIONS_H

#include "value-struct.h"

/* clang-format off */
#define PTRTAG_OPERATION_ __extension__ static inline __attribute__((always_inline, unused))
#define PTRTAG_TRYING_ PTRTAG_OPERATION_ __attribute__((warn_unused_result)) bool

/* At -O0, a hint costs instructions, and a parameter is otherwise kept in memory. */
#if defined(__OPTIMIZE__)
#define PTRTAG_USUALLY_(condition) (!PTRTAG_RARELY_(!(condition)))
#else
#define PTRTAG_USUALLY_(condition) (condition)
#endif
#if defined(__cplusplus)
#define PTRTAG_IN_
#else
#define PTRTAG_IN_ register
#endif

/*
 * One comparison finds the doubles that lie, as signed numbers, above the mark.
 * Those below it are -0.0 and the tiniest negative ones, and take a second.
 */
#define PTRTAG_IS_EVERYDAY_(x)                                                 \
	PTRTAG_USUALLY_((int64_t)(x).bits >= (int64_t)((uint64_t)(PTRTAG_HOLE_ + 1) << 60))
#define PTRTAG_IS_TINY_(x) ((x).bits >> 60 == PTRTAG_HOLE_ - 1)

#define PTRTAG_WRAPPED_(v, type, p)                                            \
	((v)PTRTAG_BRACES_(v, type, PTRTAG_ROTATE_LEFT_((uint64_t)(uintptr_t)(p), v##_ptr_shift_)))
#define PTRTAG_UNWRAPPED_(v, x)                                                \
	((uintptr_t)(PTRTAG_ROTATE_LEFT_((x).bits, -(int)v##_ptr_shift_) & (uint64_t)v##_kept_))
/* A broken promise of alignment fails on every architecture, not just where it matters. */
#define PTRTAG_POINTER_FITS_(v, p)                                             \
	!((uint64_t)(uintptr_t)(p) & (~(uint64_t)v##_kept_ | ((uint64_t)v##_align_ - 1)))
#define PTRTAG_IS_BOX_(v, x) (v##_boxes_ != 0 && PTRTAG_HAS_TYPE_(v, x, v##_double_))

#define PTRTAG_IS_DOUBLE_(v, x)                                                \
	(v##_boxes_ == 0 ? PTRTAG_IS_BARE_DOUBLE_(v, x) :                      \
	 PTRTAG_IS_EVERYDAY_(x) || PTRTAG_IS_BOX_(v, x) || PTRTAG_IS_TINY_(x))

#define PTRTAG_COMMON_OPERATIONS_(v)                                           \
	PTRTAG_OPERATION_ int v##_verify(void)                                 \
	{                                                                      \
		return ptrtag_verify((enum ptrtag_kind)(int)v##_kind, &v##_needs); \
	}                                                                      \
	PTRTAG_OPERATION_ enum v##_type v##_type_of(PTRTAG_IN_ v x_)           \
	{                                                                      \
		return (enum v##_type)(PTRTAG_IS_BARE_DOUBLE_(v, x_) ?         \
			(uint64_t)v##_double_ : PTRTAG_TAG_OF_(v, x_));        \
	}                                                                      \
	PTRTAG_OPERATION_ bool v##_has_type(PTRTAG_IN_ v x_, PTRTAG_IN_ unsigned int type_) \
	{                                                                      \
		return v##_doubles_ != 0 && type_ == (unsigned int)v##_double_ ? \
			PTRTAG_IS_DOUBLE_(v, x_) : PTRTAG_HAS_TYPE_(v, x_, type_); \
	}                                                                      \
	PTRTAG_OPERATION_ uint64_t v##_key(PTRTAG_IN_ v x_)                    \
	{                                                                      \
		return PTRTAG_KEY_IN_(v, x_);                                  \
	}                                                                      \
	PTRTAG_OPERATION_ bool v##_has_reference(PTRTAG_IN_ v x_)              \
	{                                                                      \
		return !PTRTAG_IS_BARE_DOUBLE_(v, x_) &&                       \
		       ((unsigned int)(v##_pointers_ | v##_boxes_) >>          \
			PTRTAG_TAG_OF_(v, x_) & 1);                            \
	}                                                                      \
	PTRTAG_OPERATION_ void *v##_reference(PTRTAG_IN_ v x_)                 \
	{                                                                      \
		return (void *)(v##_has_reference(x_) ? PTRTAG_UNWRAPPED_(v, x_) : 0); \
	}                                                                      \
	PTRTAG_OPERATION_ void *v##_as_reference(PTRTAG_IN_ v x_)              \
	{                                                                      \
		PTRTAG_ASSERT_(v##_has_reference(x_));                         \
		return (void *)PTRTAG_UNWRAPPED_(v, x_);                       \
	}                                                                      \
	PTRTAG_OPERATION_ v v##_from_reference(PTRTAG_IN_ unsigned int type_,  \
					       PTRTAG_IN_ const void *p_)      \
	{                                                                      \
		PTRTAG_ASSERT_(type_ < 16 && (unsigned int)v##_pointers_ >> type_ & 1); \
		PTRTAG_ASSERT_(PTRTAG_POINTER_FITS_(v, p_));                   \
		return PTRTAG_WRAPPED_(v, type_, p_);                          \
	}                                                                      \
	/* What was in a box is not a value, and serves only to compare. */    \
	PTRTAG_OPERATION_ v v##_unboxed_(PTRTAG_IN_ v x_)                      \
	{                                                                      \
		return PTRTAG_USUALLY_(!PTRTAG_IS_BOX_(v, x_)) ? x_ :          \
			(v)PTRTAG_DOUBLE_BRACES_(*(const double *)PTRTAG_UNWRAPPED_(v, x_)); \
	}                                                                      \
	PTRTAG_OPERATION_ bool v##_same(PTRTAG_IN_ v a_, PTRTAG_IN_ v b_)      \
	{                                                                      \
		return PTRTAG_SAME_WORDS_(a_, b_) ||                           \
		       (!PTRTAG_USUALLY_(!PTRTAG_IS_BOX_(v, a_)) &&            \
			PTRTAG_IS_BOX_(v, b_) &&                               \
			v##_unboxed_(a_).bits == v##_unboxed_(b_).bits);       \
	}                                                                      \
	PTRTAG_OPERATION_ bool v##_equal(PTRTAG_IN_ v a_, PTRTAG_IN_ v b_)     \
	{                                                                      \
		return PTRTAG_IS_BARE_DOUBLE_(v, a_) && PTRTAG_IS_BARE_DOUBLE_(v, b_) ? \
			ptrtag_doubles_equal_(a_.bits, b_.bits) : v##_same(a_, b_); \
	}                                                                      \
	PTRTAG_OPERATION_ uint64_t v##_hash(PTRTAG_IN_ v x_)                   \
	{                                                                      \
		return ptrtag_mix_(PTRTAG_IN_TWO_WORDS_ ?                      \
			x_.bits ^ (PTRTAG_TAG_OF_(v, x_) ^ (uint64_t)v##_double_) << 56 : \
			v##_unboxed_(x_).bits);                                \
	}

#define PTRTAG_TYPE_OPERATIONS_(v, sort, name, bits, detail)                   \
	PTRTAG_OPERATIONS_##sort(v, name, bits, detail)

#define PTRTAG_OPERATIONS_CONSTANT_(v, name, bits, unused)                     \
	PTRTAG_OPERATION_ bool v##_is##name(PTRTAG_IN_ v x_)                   \
	{                                                                      \
		return PTRTAG_IS_CONSTANT_(v, x_, v##_type##name);             \
	}                                                                      \
	PTRTAG_OPERATION_ v v##name(void)                                      \
	{                                                                      \
		return (v)PTRTAG_BRACES_(v, v##_type##name, 0);                \
	}

/* @fits, @wrapped and @unwrapped are expressions in the contents c_, or the value x_. */
#define PTRTAG_TAGGED_OPERATIONS_(v, name, type, fits, wrapped, unwrapped)     \
	PTRTAG_OPERATION_ bool v##_is##name(PTRTAG_IN_ v x_)                   \
	{                                                                      \
		return PTRTAG_HAS_TYPE_(v, x_, v##_type##name);                \
	}                                                                      \
	PTRTAG_OPERATION_ type v##_as##name(PTRTAG_IN_ v x_)                   \
	{                                                                      \
		PTRTAG_ASSERT_(v##_is##name(x_));                              \
		return (type)(unwrapped);                                      \
	}                                                                      \
	PTRTAG_OPERATION_ v v##_from##name(PTRTAG_IN_ type c_)                 \
	{                                                                      \
		PTRTAG_ASSERT_(fits);                                          \
		return wrapped;                                                \
	}                                                                      \
	PTRTAG_TRYING_ v##_try_from##name(PTRTAG_IN_ type c_, v *x_)           \
	{                                                                      \
		return PTRTAG_USUALLY_(fits) && (*x_ = wrapped, true);         \
	}

#define PTRTAG_OPERATIONS_POINTER_(v, name, bits, type)                        \
	PTRTAG_TAGGED_OPERATIONS_(v, name, __typeof__(type) *,                 \
		PTRTAG_POINTER_FITS_(v, c_),                                   \
		PTRTAG_WRAPPED_(v, v##_type##name, c_), PTRTAG_UNWRAPPED_(v, x_))

#define PTRTAG_OPERATIONS_IMMEDIATE_(v, name, width, type)                     \
	PTRTAG_REQUIRE_((width) <= 32 && __builtin_classify_type((type)0) <    \
					 __builtin_classify_type((void *)0),   \
		"an immediate is an integer or an enum of up to 32 bits; PTRTAG_INTEGER holds up to 48") \
	PTRTAG_TAGGED_OPERATIONS_(v, name, type, true,                         \
		((v)PTRTAG_BRACES_(v, v##_type##name, PTRTAG_PLACED_(v, width, c_))), \
		x_.bits >> (int)v##_shift_ & ((UINT64_C(1) << (width)) - 1))

#define PTRTAG_OPERATIONS_INTEGER_(v, name, width, type)                       \
	PTRTAG_REQUIRE_((width) >= 1 && (width) <= 48 &&                       \
			(width) <= PTRTAG_NAN_PTR_BITS_ - (int)v##_least_n_,   \
		"integers of 48 bits fit among up to 4 types, of 47 among 8, and of 46 among 16; box wider ones") \
	PTRTAG_TAGGED_OPERATIONS_(v, name, type,                               \
		(int64_t)((uint64_t)c_ << (64 - (width))) >> (64 - (width)) == c_, \
		((v)PTRTAG_BRACES_(v, v##_type##name, PTRTAG_PLACED_(v, width, c_))), \
		(int64_t)(x_.bits << (64 - (width) - (int)v##_shift_)) >> (64 - (width)))

/*
 * Without boxes, every NaN becomes the same one. Arithmetic then makes no NaN
 * that has the mark, so its results need no test. @parameter and @argument are
 * the box's context with a comma after it, or nothing, in brackets.
 */
#define PTRTAG_DOUBLE_OPERATIONS_(v, name, boxed, parameter, argument)         \
	PTRTAG_OPERATION_ bool v##_is##name(PTRTAG_IN_ v x_)                   \
	{                                                                      \
		return PTRTAG_IS_DOUBLE_(v, x_);                               \
	}                                                                      \
	PTRTAG_OPERATION_ double v##_as##name(PTRTAG_IN_ v x_)                 \
	{                                                                      \
		PTRTAG_ASSERT_(v##_is##name(x_));                              \
		return v##_boxes_ == 0 || PTRTAG_IS_EVERYDAY_(x_) ||           \
		       !PTRTAG_IS_BOX_(v, x_) ?                                \
			x_.double_ : *(const double *)PTRTAG_UNWRAPPED_(v, x_);\
	}                                                                      \
	PTRTAG_TRYING_ v##_try_from##name(PTRTAG_IN_ double c_, v *x_)         \
	{                                                                      \
		const v bare_ = PTRTAG_DOUBLE_BRACES_(c_);                     \
									       \
		if (v##_boxes_ != 0 && !PTRTAG_IS_EVERYDAY_(bare_) &&          \
		    !PTRTAG_IS_TINY_(bare_))                                   \
			return false;                                          \
		*x_ = v##_boxes_ != 0 ? bare_ :                                \
			(v)PTRTAG_BITS_BRACES_(ptrtag_plain_nan_(bare_.bits)); \
		return true;                                                   \
	}                                                                      \
	PTRTAG_OPERATION_ v v##_from##name##_box(const double *box_)           \
	{                                                                      \
		if (v##_boxes_ == 0 || !box_ || !PTRTAG_POINTER_FITS_(v, box_))\
			__builtin_trap();                                      \
		return PTRTAG_WRAPPED_(v, v##_double_, box_);                  \
	}                                                                      \
	__extension__ __attribute__((cold, unused)) static inline              \
	v v##_from_any_double_(PTRTAG_OPEN_ parameter double c_)               \
	{                                                                      \
		v x_;                                                          \
									       \
		return v##_try_from##name(c_, &x_) ? x_ : v##_from##name##_box(boxed); \
	}                                                                      \
	PTRTAG_OPERATION_ v v##_from##name##_result(PTRTAG_OPEN_ parameter PTRTAG_IN_ double c_) \
	{                                                                      \
		PTRTAG_IN_ const v x_ = PTRTAG_DOUBLE_BRACES_(c_);             \
									       \
		return v##_boxes_ == 0 || PTRTAG_IS_EVERYDAY_(x_) ?            \
			x_ : v##_from_any_double_(PTRTAG_OPEN_ argument x_.double_); \
	}                                                                      \
	PTRTAG_OPERATION_ v v##_from##name(PTRTAG_OPEN_ parameter PTRTAG_IN_ double c_) \
	{                                                                      \
		PTRTAG_IN_ const v x_ = PTRTAG_DOUBLE_BRACES_(c_);             \
									       \
		return v##_boxes_ == 0 ?                                       \
			(v)PTRTAG_BITS_BRACES_(ptrtag_plain_nan_(x_.bits)) :   \
		       PTRTAG_IS_EVERYDAY_(x_) ?                               \
			x_ : v##_from_any_double_(PTRTAG_OPEN_ argument x_.double_); \
	}

#define PTRTAG_OPERATIONS_DOUBLE_(v, name, bits, boxing)                       \
	PTRTAG_OPERATIONS_OPENED_(v, name, PTRTAG_OPEN_ boxing)
#define PTRTAG_OPERATIONS_OPENED_(...) PTRTAG_DOUBLE_OPERATIONS_(__VA_ARGS__)
#define PTRTAG_OPERATIONS_EVERY_DOUBLE_(v, name, bits, unused)                 \
	PTRTAG_DOUBLE_OPERATIONS_(v, name, (const double *)0, (), ())
/* clang-format on */

/* These test bits, not doubles, so that -ffast-math changes nothing. */
#define PTRTAG_IS_NAN_(bits) ((bits) << 1 > UINT64_C(0x7ff) << 53)

PTRTAG_OPERATION_ uint64_t ptrtag_plain_nan_(uint64_t bits)
{
#if __SIZEOF_POINTER__ == 8
	/* Hides that they were a double, which a compiler may take for no NaN. */
	__asm__("" : "+r"(bits));
#else
	__asm__("" : "+m"(bits));
#endif
	return PTRTAG_USUALLY_(!PTRTAG_IS_NAN_(bits)) ? bits :
							UINT64_C(0x7ff8) << 48;
}

PTRTAG_OPERATION_ bool ptrtag_doubles_equal_(uint64_t a, uint64_t b)
{
	return a == b ? !PTRTAG_IS_NAN_(a) : !((a | b) << 1);
}

/* Every bit counts but for the sign of a zero. The last steps are MurmurHash3's. */
PTRTAG_OPERATION_ uint64_t ptrtag_mix_(uint64_t bits)
{
	bits = bits << 1 ? bits : 0;
	bits = (bits ^ bits >> 33) * UINT64_C(0xff51afd7ed558ccd);
	bits = (bits ^ bits >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
	return bits ^ bits >> 33;
}

#endif
