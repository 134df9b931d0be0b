/* SPDX-License-Identifier: MIT */
/* The types of a layer, and the operations that need no special instruction. */
#define LANES ((size_t)VECTOR_BYTES / 8)
#define SIMD_INLINE static inline __attribute__((always_inline)) TARGET

typedef uint64_t vec __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t halves __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_bytes __attribute__((vector_size(VECTOR_BYTES)));

SIMD_INLINE vec all(uint64_t value)
{
#if VECTOR_BYTES == 32
	/* Or gcc takes the value through the stack, which it must first align. */
	if (!__builtin_constant_p(value)) {
		__m128i low = _mm_cvtsi64_si128((long long)value);

		__asm__("" : "+x"(low));
		return (vec)_mm256_broadcastq_epi64(low);
	}
#endif
	return (vec){ 0 } + value;
}

SIMD_INLINE vec blend(vec mask, vec yes, vec no)
{
	return (yes & mask) | (no & ~mask);
}

#ifndef HAS_MASKS_AND_ROTATES

typedef vec lane_mask; /* the top bit of each lane counts */

SIMD_INLINE lane_mask where_equal(vec a, vec b)
{
	return (vec)(a == b);
}

SIMD_INLINE vec rotate_right(vec v, vec by)
{
	return v >> by | v << (-by & 63);
}

SIMD_INLINE halves rotate_halves_right(halves v, halves by)
{
	return v >> by | v << (-by & 31);
}

SIMD_INLINE vec byte_to(vec v, unsigned int bit, unsigned int j)
{
	return v >> all(bit) << 8 * j;
}

SIMD_INLINE vec with_byte(vec v, vec from, unsigned int j)
{
	return (j ? v : all(0)) | (from & UINT64_C(0xff) << 8 * j);
}

SIMD_INLINE vec choose_equal(vec a, vec b, vec yes, vec no)
{
	return blend((vec)(a == b), yes, no);
}

SIMD_INLINE vec set_where_equal(vec v, uint64_t bits, vec a, vec b)
{
	return v | ((vec)(a == b) & bits);
}

#endif
