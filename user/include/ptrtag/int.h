/* SPDX-License-Identifier: MIT */
/*
 * Signed integers in the word. They have s.int_bits bits, and the operands of
 * arithmetic must be such words. A call that returns false leaves its result
 * alone: nothing ever wraps.
 */
#ifndef PTRTAG_INT_H
#define PTRTAG_INT_H

#include "word.h"

/*
 * An integer's word is the word for 0, plus i << int_shift, so arithmetic works
 * on the tagged form. Where the integer reaches the top of the word, the CPU's
 * overflow flag is exact. In nan-box the word for 0 lies in the middle of the
 * integers' range, so an overflow leaves that range.
 */

/* Return: whether the word holds an integer. */
PTRTAG_INLINE bool ptrtag_is_int(struct ptrtag_scheme s, ptrtag_word w)
{
	/*
	 * The arithmetic that usually follows subtracts the mark anyway, so
	 * this form shares that step.
	 */
	if (__builtin_constant_p(s.int_test) && s.int_test > 1 && s.int_shift)
		return !((w.bits - (uintptr_t)s.int_mark) &
			 (uintptr_t)s.int_test);
	return ptrtag_matches_(w, (uintptr_t)s.int_test, (uintptr_t)s.int_mark);
}

/*
 * One test for both operands of an operation.
 * Return: whether both words hold integers.
 */
PTRTAG_INLINE bool ptrtag_are_ints(struct ptrtag_scheme s, ptrtag_word a,
				   ptrtag_word b)
{
	if (__builtin_constant_p(s.int_test) && s.int_test == s.int_mark)
		return ptrtag_matches_(ptrtag_word_(a.bits & b.bits),
				       (uintptr_t)s.int_test,
				       (uintptr_t)s.int_mark);
	return ptrtag_is_int(s, a) && ptrtag_is_int(s, b);
}

/* Return: the largest integer; the smallest is -max - 1. */
PTRTAG_INLINE intptr_t ptrtag_int_max(struct ptrtag_scheme s)
{
	return (intptr_t)(ptrtag_low_mask_(s.int_bits) >> 1);
}

/* Return: whether ptrtag_pack_int() would take @i. */
PTRTAG_INLINE bool ptrtag_int_fits(struct ptrtag_scheme s, int64_t i)
{
	uint64_t from_least = (uint64_t)i + (uint64_t)ptrtag_int_max(s) + 1;

	return s.int_bits && !(from_least >> s.int_bits);
}

/* i << int_shift */
PTRTAG_HELPER_ intptr_t ptrtag_int_bare_(struct ptrtag_scheme s, ptrtag_word w)
{
	PTRTAG_ASSERT_(ptrtag_is_int(s, w));
	return (intptr_t)(w.bits - (uintptr_t)s.int_zero);
}

/*
 * The word must hold an integer.
 * Return: that integer.
 */
PTRTAG_INLINE intptr_t ptrtag_int(struct ptrtag_scheme s, ptrtag_word w)
{
	PTRTAG_ASSERT_(ptrtag_is_int(s, w));
	/* The shift alone drops a low mark. */
	if (__builtin_constant_p(s.int_shift) && s.int_shift)
		return (intptr_t)w.bits >> s.int_shift;
	return ptrtag_int_bare_(s, w) >> s.int_shift;
}

/*
 * For an integer that is known to fit; undefined otherwise.
 * Return: the word.
 */
PTRTAG_INLINE ptrtag_word ptrtag_pack_int_unchecked(struct ptrtag_scheme s,
						    intptr_t i)
{
	ptrtag_word w = { ((uintptr_t)i << s.int_shift) +
			  (uintptr_t)s.int_zero };

	PTRTAG_ASSERT_(ptrtag_int_fits(s, i));
	PTRTAG_ASSUME_(ptrtag_int(s, w) == i);
	return w;
}

/*
 * Puts @i into *@w.
 * Return: false if it does not fit.
 */
PTRTAG_CHECKED_ ptrtag_pack_int(struct ptrtag_scheme s, int64_t i,
				ptrtag_word *w)
{
	if (PTRTAG_RARELY_(!ptrtag_int_fits(s, i)))
		return false;
	*w = ptrtag_pack_int_unchecked(s, (intptr_t)i);
	return true;
}

/* @flag says whether computing @bits overflowed the whole word. */
PTRTAG_HELPER_ bool ptrtag_int_result_(struct ptrtag_scheme s, bool flag,
				       uintptr_t bits, ptrtag_word *w)
{
	if (PTRTAG_RARELY_(flag))
		return false;
	if (!s.int_shift &&
	    PTRTAG_RARELY_(!ptrtag_is_int(s, ptrtag_word_(bits))))
		return false;
	w->bits = bits;
	return true;
}

/*
 * Sets *@sum to @a + @b.
 * Return: false on overflow.
 */
PTRTAG_CHECKED_ ptrtag_int_add(struct ptrtag_scheme s, ptrtag_word a,
			       ptrtag_word b, ptrtag_word *sum)
{
	intptr_t bits;
	bool flag = __builtin_add_overflow((intptr_t)a.bits,
					   ptrtag_int_bare_(s, b), &bits);

	PTRTAG_ASSERT_(ptrtag_is_int(s, a));
	return ptrtag_int_result_(s, flag && s.int_shift, (uintptr_t)bits, sum);
}

/*
 * Sets *@difference to @a - @b.
 * Return: false on overflow.
 */
PTRTAG_CHECKED_ ptrtag_int_sub(struct ptrtag_scheme s, ptrtag_word a,
			       ptrtag_word b, ptrtag_word *difference)
{
	intptr_t bits;
	bool flag = __builtin_sub_overflow((intptr_t)a.bits,
					   ptrtag_int_bare_(s, b), &bits);

	PTRTAG_ASSERT_(ptrtag_is_int(s, a));
	return ptrtag_int_result_(s, flag && s.int_shift, (uintptr_t)bits,
				  difference);
}

/*
 * Sets *@product to @a * @b.
 * Return: false on overflow.
 */
PTRTAG_CHECKED_ ptrtag_int_mul(struct ptrtag_scheme s, ptrtag_word a,
			       ptrtag_word b, ptrtag_word *product)
{
	intptr_t bare;
	bool flag = __builtin_mul_overflow(ptrtag_int(s, a),
					   ptrtag_int_bare_(s, b), &bare);

	return ptrtag_int_result_(
		s, flag, (uintptr_t)bare + (uintptr_t)s.int_zero, product);
}

/*
 * Sets *@negation to -@a.
 * Return: false on overflow.
 */
PTRTAG_CHECKED_ ptrtag_int_neg(struct ptrtag_scheme s, ptrtag_word a,
			       ptrtag_word *negation)
{
	return ptrtag_int_sub(s, ptrtag_pack_int_unchecked(s, 0), a, negation);
}

PTRTAG_HELPER_ unsigned int ptrtag_shift_count_(unsigned int count)
{
	return count < PTRTAG_WORD_BITS ? count : PTRTAG_WORD_BITS - 1;
}

/*
 * Sets *@shifted to @a * 2^@count, for any count.
 * Return: false on overflow.
 */
PTRTAG_CHECKED_ ptrtag_int_shl(struct ptrtag_scheme s, ptrtag_word a,
			       unsigned int count, ptrtag_word *shifted)
{
	intptr_t bare = ptrtag_int_bare_(s, a);
	uintptr_t moved = (uintptr_t)bare << ptrtag_shift_count_(count);
	bool flag = (intptr_t)moved >> ptrtag_shift_count_(count) != bare;

	return ptrtag_int_result_(s, flag, moved + (uintptr_t)s.int_zero,
				  shifted);
}

/* Return: @a divided by 2^@count, rounded down, for any count. */
PTRTAG_INLINE ptrtag_word ptrtag_int_shr(struct ptrtag_scheme s, ptrtag_word a,
					 unsigned int count)
{
	return ptrtag_pack_int_unchecked(s, ptrtag_int(s, a) >>
						    ptrtag_shift_count_(count));
}

/*
 * nan-box stores an integer with its sign bit inverted. This undoes that, or
 * does it again.
 */
PTRTAG_HELPER_ uintptr_t ptrtag_int_flip_(struct ptrtag_scheme s,
					  uintptr_t bits)
{
	PTRTAG_ASSERT_(ptrtag_is_int(s, ptrtag_word_(bits)));
	return bits ^ (uintptr_t)(s.int_zero ^ s.int_mark);
}

/* Return: @a & @b. */
PTRTAG_INLINE ptrtag_word ptrtag_int_and(struct ptrtag_scheme s, ptrtag_word a,
					 ptrtag_word b)
{
	return ptrtag_word_(ptrtag_int_flip_(
		s, ptrtag_int_flip_(s, a.bits) & ptrtag_int_flip_(s, b.bits)));
}

/* Return: @a | @b. */
PTRTAG_INLINE ptrtag_word ptrtag_int_or(struct ptrtag_scheme s, ptrtag_word a,
					ptrtag_word b)
{
	return ptrtag_word_(ptrtag_int_flip_(
		s, ptrtag_int_flip_(s, a.bits) | ptrtag_int_flip_(s, b.bits)));
}

/* Return: @a ^ @b. */
PTRTAG_INLINE ptrtag_word ptrtag_int_xor(struct ptrtag_scheme s, ptrtag_word a,
					 ptrtag_word b)
{
	uintptr_t bare = (uintptr_t)ptrtag_int_bare_(s, b);

	PTRTAG_ASSERT_(ptrtag_is_int(s, a));
	/*
	 * Unmark @b by subtracting. With an xor, the compiler may unmark @a
	 * instead, which lengthens a loop that feeds the result back into @a.
	 */
	return ptrtag_word_(
		a.bits ^ (s.int_shift ? bare : b.bits ^ (uintptr_t)s.int_zero));
}

/* Return: ~@a. */
PTRTAG_INLINE ptrtag_word ptrtag_int_not(struct ptrtag_scheme s, ptrtag_word a)
{
	return ptrtag_int_xor(s, a, ptrtag_pack_int_unchecked(s, -1));
}

/*
 * For equality, use ptrtag_same().
 * Return: whether @a < @b.
 */
PTRTAG_INLINE bool ptrtag_int_less(struct ptrtag_scheme s, ptrtag_word a,
				   ptrtag_word b)
{
	(void)s;
	PTRTAG_ASSERT_(ptrtag_are_ints(s, a, b));
	return (intptr_t)a.bits < (intptr_t)b.bits;
}

/* Return: -1, 0 or 1, as for qsort(). */
PTRTAG_INLINE int ptrtag_int_compare(struct ptrtag_scheme s, ptrtag_word a,
				     ptrtag_word b)
{
	return ptrtag_int_less(s, b, a) - ptrtag_int_less(s, a, b);
}

#endif
