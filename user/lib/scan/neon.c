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

/* The multiplication moves bit 0 of each byte into the top byte. */
SIMD_INLINE uint64_t bits_of(const uint8_t *has)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < 64; i += 8) {
		uint64_t eight;

		__builtin_memcpy(&eight, has + i, sizeof(eight));
		bits |= ((eight & 0x0101010101010101) * 0x0102040810204080 >> 56)
			<< i;
	}
	return bits;
}

SIMD_INLINE void store_first(void *p, size_t size, vec v, unsigned int n)
{
	for (unsigned int i = 0; i < n; i++)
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

SIMD_INLINE unsigned int lanes_with_bit(vec bits, vec index)
{
	return lanes_with(0 - (bits >> (index & 63) & (vec)(index < 64) & 1),
			  0);
}

SIMD_INLINE unsigned int lanes_equal(vec a, vec b)
{
	return lanes_with((vec)(a == b), 0);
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
