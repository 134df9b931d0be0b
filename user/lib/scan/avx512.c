// SPDX-License-Identifier: MIT
#include "path.h"

#ifdef HAVE_X86_PATHS
#include <immintrin.h>

#define VECTOR_BYTES 64
#define TARGET          \
	__attribute__(( \
		target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt")))
#define HAS_MASKS_AND_ROTATES
#include "vector-types.h"

#define Z(v) ((__m512i)(v))

typedef __mmask8 lane_mask;

SIMD_INLINE vec load32(const void *p)
{
	return (vec)_mm512_cvtepu32_epi64(_mm256_loadu_si256(p));
}

SIMD_INLINE void store32(void *p, vec v)
{
	_mm256_storeu_si256(p, _mm512_cvtepi64_epi32(Z(v)));
}

SIMD_INLINE bytes repeat16(const void *p)
{
	return (bytes)_mm512_broadcast_i32x4(_mm_loadu_si128(p));
}

SIMD_INLINE bytes shuffle(bytes table, bytes indices)
{
	return (bytes)_mm512_shuffle_epi8(Z(table), Z(indices));
}

SIMD_INLINE halves halves_of(vec a, vec b, bool high, bool in_order)
{
	const halves even = { 0,  2,  4,  6,  8,  10, 12, 14,
			      16, 18, 20, 22, 24, 26, 28, 30 };

	(void)in_order;
	return (halves)_mm512_permutex2var_epi32(Z(a), Z(even + (uint32_t)high),
						 Z(b));
}

SIMD_INLINE unsigned int halves_equal(halves a, halves b)
{
	return _mm512_cmpeq_epi32_mask(Z(a), Z(b));
}

SIMD_INLINE unsigned int halves_with_bit(halves bits, halves index)
{
	return _mm512_movepi32_mask(_mm512_sllv_epi32(Z(bits), Z(index)));
}

SIMD_INLINE halves rotate_halves_right(halves v, halves by)
{
	return (halves)_mm512_rorv_epi32(Z(v), Z(by));
}

SIMD_INLINE unsigned int lanes_of(lane_mask mask)
{
	return mask;
}

SIMD_INLINE unsigned int lanes_of_pair(lane_mask first, lane_mask second,
				       bool in_order)
{
	(void)in_order;
	return _cvtmask16_u32(_mm512_kunpackb(second, first));
}

SIMD_INLINE void store_first(void *p, size_t size, vec v, size_t n)
{
	__mmask8 lanes = (__mmask8)_bzhi_u64(0xff, n);

	if (size == 4)
		_mm512_mask_cvtepi64_storeu_epi32(p, lanes, Z(v));
	else
		_mm512_mask_storeu_epi64(p, lanes, Z(v));
}

SIMD_INLINE lane_mask where_bit(vec bits, vec index)
{
	return _mm512_movepi64_mask(_mm512_sllv_epi64(Z(bits), Z(index)));
}

SIMD_INLINE vec rotate_right(vec v, vec by)
{
	return (vec)_mm512_rorv_epi64(Z(v), Z(by));
}

SIMD_INLINE vec byte_to(vec v, unsigned int bit, unsigned int j)
{
	return rotate_right(v, all((bit - 8 * j) % 64));
}

/* 0xca: the first operand picks between the other two. */
SIMD_INLINE vec with_byte(vec v, vec from, unsigned int j)
{
	return j ? (vec)_mm512_ternarylogic_epi64(
			   Z(all(UINT64_C(0xff) << 8 * j)), Z(from), Z(v),
			   0xca) :
		   from;
}

SIMD_INLINE lane_mask where_equal(vec a, vec b)
{
	return _mm512_cmpeq_epi64_mask(Z(a), Z(b));
}

SIMD_INLINE vec choose_equal(vec a, vec b, vec yes, vec no)
{
	return (vec)_mm512_mask_blend_epi64(where_equal(a, b), Z(no), Z(yes));
}

SIMD_INLINE vec set_where_equal(vec v, uint64_t bits, vec a, vec b)
{
	return (vec)_mm512_mask_or_epi64(Z(v), where_equal(a, b), Z(v),
					 Z(all(bits)));
}

SIMD_INLINE size_t sum_bytes(bytes b)
{
	return (size_t)_mm512_reduce_add_epi64(
		_mm512_sad_epu8(Z(b), Z(all(0))));
}

SIMD_INLINE bool any(vec v)
{
	return _mm512_test_epi64_mask(Z(v), Z(v));
}

SIMD_INLINE unsigned int lanes_with(vec v, unsigned int j)
{
	return _mm512_test_epi64_mask(Z(v), Z(all(UINT64_C(0xff) << 8 * j)));
}

/* On Zen 4 and 5, the form that zeroes waits for its register's last value. */
SIMD_INLINE vec pack_lanes(vec v, unsigned int lanes)
{
	return (vec)_mm512_mask_compress_epi64(Z(v), (__mmask8)lanes, Z(v));
}

SIMD_INLINE void stream(void *p, vec v)
{
	_mm512_stream_si512(p, Z(v));
}

#define end_stream _mm_sfence

#include "vector.h"

const struct scan_path ptrtag_avx512_path = VECTOR_PATH("avx512");
#endif
