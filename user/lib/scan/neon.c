// SPDX-License-Identifier: MIT
#include "path.h"

#ifdef HAVE_NEON_PATH
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define TARGET
#include "vector-types.h"

SIMD_INLINE vec load32(const void *p)
{
	return (vec)vmovl_u32(vld1_u32(p));
}

SIMD_INLINE void store32(void *p, vec v)
{
	vst1_u32(p, vmovn_u64((uint64x2_t)v));
}

SIMD_INLINE bytes repeat16(const void *p)
{
	return (bytes)vld1q_u8(p);
}

SIMD_INLINE bytes shuffle(bytes table, bytes indices)
{
	return (bytes)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices);
}

SIMD_INLINE halves halves_of(vec a, vec b, bool high, bool in_order)
{
	(void)in_order;
	return (halves)(high ? vuzp2q_u32((uint32x4_t)a, (uint32x4_t)b) :
			       vuzp1q_u32((uint32x4_t)a, (uint32x4_t)b));
}

SIMD_INLINE unsigned int halves_equal(halves a, halves b)
{
	return vaddvq_u32(
		(uint32x4_t)((halves)(a == b) & (halves){ 1, 2, 4, 8 }));
}

SIMD_INLINE unsigned int halves_with_bit(halves bits, halves index)
{
	return halves_equal((bits << (index & 31) & (halves)(index < 32)) >> 31,
			    (halves){ 1, 1, 1, 1 });
}

SIMD_INLINE unsigned int lanes_of(lane_mask mask)
{
	return (unsigned int)(mask[0] >> 63 | mask[1] >> 63 << 1);
}

SIMD_INLINE unsigned int lanes_of_pair(lane_mask first, lane_mask second,
				       bool in_order)
{
	return halves_equal(halves_of(first, second, true, in_order) >> 31,
			    (halves){ 1, 1, 1, 1 });
}

SIMD_INLINE void store_first(void *p, size_t size, vec v, size_t n)
{
	for (size_t i = 0; i < n; i++)
		ptrtag_put_(p, size, i, i ? v[1] : v[0]);
}

SIMD_INLINE size_t sum_bytes(bytes b)
{
	return vaddlvq_u8((uint8x16_t)b);
}

SIMD_INLINE bool any(vec v)
{
	return vmaxvq_u32((uint32x4_t)v);
}

SIMD_INLINE unsigned int lanes_with(vec v, unsigned int j)
{
	return (v[0] >> 8 * j & 1) | (v[1] >> 8 * j & 2);
}

SIMD_INLINE lane_mask where_bit(vec bits, vec index)
{
	return bits << (index & 63) & (vec)(index < 64);
}

SIMD_INLINE vec pack_lanes(vec v, unsigned int lanes)
{
	return blend(all(0 - (uint64_t)(lanes & 1)), v, all(v[1]));
}

SIMD_INLINE void stream(void *p, vec v)
{
	vst1q_u64(p, (uint64x2_t)v);
}

#define end_stream() ((void)0)

#include "vector.h"

const struct scan_path ptrtag_neon_path = VECTOR_PATH("neon");
#endif
