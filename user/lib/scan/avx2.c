// SPDX-License-Identifier: MIT
#include "path.h"

#ifdef HAVE_X86_PATHS
#include <immintrin.h>

#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include "vector-types.h"

#define Y(v) ((__m256i)(v))

SIMD_INLINE vec load32(const void *p)
{
	return (vec)_mm256_cvtepu32_epi64(_mm_loadu_si128(p));
}

SIMD_INLINE __m128i low_halves(__m256i v)
{
	return _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(
		v, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
}

SIMD_INLINE void store32(void *p, vec v)
{
	_mm_storeu_si128(p, low_halves(Y(v)));
}

SIMD_INLINE bytes repeat16(const void *p)
{
	return (bytes)_mm256_broadcastsi128_si256(_mm_loadu_si128(p));
}

SIMD_INLINE bytes shuffle(bytes table, bytes indices)
{
	return (bytes)_mm256_shuffle_epi8(Y(table), Y(indices));
}

SIMD_INLINE halves halves_of(vec a, vec b, bool high, bool in_order)
{
	__m256 mixed = high ? _mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd) :
			      _mm256_shuffle_ps((__m256)a, (__m256)b, 0x88);

	return (halves)(in_order ? _mm256_permute4x64_epi64(Y(mixed), 0xd8) :
				   Y(mixed));
}

SIMD_INLINE unsigned int halves_equal(halves a, halves b)
{
	return (unsigned int)_mm256_movemask_ps((__m256)(a == b));
}

SIMD_INLINE unsigned int halves_with_bit(halves bits, halves index)
{
	return (unsigned int)_mm256_movemask_ps(
		(__m256)_mm256_sllv_epi32(Y(bits), Y(index)));
}

SIMD_INLINE unsigned int lanes_of(lane_mask mask)
{
	return (unsigned int)_mm256_movemask_pd((__m256d)mask);
}

SIMD_INLINE unsigned int lanes_of_pair(lane_mask first, lane_mask second,
				       bool in_order)
{
	return (unsigned int)_mm256_movemask_ps(
		(__m256)halves_of(first, second, true, in_order));
}

SIMD_INLINE void store_first(void *p, size_t size, vec v, size_t n)
{
	static const int32_t ramp[16] = { -1, -1, -1, -1, -1, -1, -1, -1 };

	if (size == 4)
		_mm_maskstore_epi32(
			p, _mm_loadu_si128((const void *)(ramp + 8 - n)),
			low_halves(Y(v)));
	else
		_mm256_maskstore_epi64(
			p, _mm256_loadu_si256((const void *)(ramp + 8 - 2 * n)),
			Y(v));
}

SIMD_INLINE size_t sum_bytes(bytes b)
{
	vec sums = (vec)_mm256_sad_epu8(Y(b), Y(all(0)));

	return sums[0] + sums[1] + sums[2] + sums[3];
}

SIMD_INLINE bool any(vec v)
{
	return !_mm256_testz_si256(Y(v), Y(v));
}

SIMD_INLINE unsigned int lanes_with(vec v, unsigned int j)
{
	return lanes_of(v << (56 - 8 * j));
}

SIMD_INLINE lane_mask where_bit(vec bits, vec index)
{
	return (vec)_mm256_sllv_epi64(Y(bits), Y(index));
}

/* The nth set bit of @lanes, as the indices of that lane's two halves. */
#define DROP(lanes) ((lanes) & ((lanes)-1))
#define HALVES(lanes) \
	(2 * (uint64_t)__builtin_ctz((lanes) | 8) * (BIT(32) + 1) + BIT(32))
#define ORDER(lanes)                                                           \
	{                                                                      \
		HALVES(lanes), HALVES(DROP(lanes)), HALVES(DROP(DROP(lanes))), \
			HALVES(0)                                              \
	}
#define FOUR(lanes) \
	ORDER(lanes), ORDER((lanes) + 1), ORDER((lanes) + 2), ORDER((lanes) + 3)

SIMD_INLINE vec pack_lanes(vec v, unsigned int lanes)
{
	static const vec orders[16] = { FOUR(0), FOUR(4), FOUR(8), FOUR(12) };

	return (vec)_mm256_permutevar8x32_epi32(Y(v), Y(orders[lanes]));
}

SIMD_INLINE void stream(void *p, vec v)
{
	_mm256_stream_si256(p, Y(v));
}

#define end_stream _mm_sfence

#include "vector.h"

const struct scan_path ptrtag_avx2_path = VECTOR_PATH("avx2");
#endif
