/* SPDX-License-Identifier: MIT */
/*
 * The vector scans, written once in the compiler's vector types. The includer
 * defines VECTOR_BYTES and TARGET, includes vector-types.h, and provides:
 *
 *	load32(p), store32(p, v)	32-bit elements, in 64-bit lanes
 *	repeat16(p), shuffle(table, i)	a table of 16 bytes; the index 0xff gives 0
 *	store_first(p, size, v, n)	the first @n lanes, and nothing more
 *	where_equal(a, b), where_bit(bits, index)	a lane_mask; bit 0 is the top one
 *	lanes_of(mask), lanes_of_pair(first, second, in_order)	a bit for each lane
 *	halves_of(a, b, high, in_order)	one half of each word of two vectors
 *	halves_equal(a, b), halves_with_bit(bits, index), rotate_halves_right(v, by)
 *	byte_to(v, bit, j)		the 8 bits from @bit, moved to byte @j
 *	with_byte(v, from, j)		adds byte @j of each lane; j = 0 starts anew
 *	choose_equal(a, b, yes, no), set_where_equal(v, bits, a, b)
 *	rotate_right(v, by), sum_bytes(b), any(v)
 *	lanes_with(v, j)		a bit for each lane whose byte @j is 0xff
 *	pack_lanes(v, lanes)		those lanes, moved to the front
 *	stream(p, v), end_stream()	stores that bypass the cache
 */
#include <string.h>
#include <sys/param.h>

#include "vector-blocks.h"
#include "vector-match.h"
#include "vector-count.h"
#include "vector-select.h"

#define SUM_RUN ((size_t)1 << 31)

SIMD_INLINE void histogram_sized(struct ptrtag_scheme s, const void *words,
				 size_t size, size_t n, size_t *counts,
				 unsigned int nr_tags)
{
	static const uint8_t one_at[32] = { [16] = 1 };

	for (size_t i = 0; i < n;) {
		size_t end = MIN(n, i + BYTE_RUN);
		bytes partial[PTRTAG_VECTOR_TAGS_] = { 0 };

		for (; i < end; i += BLOCK) {
			struct tags tags =
				tags_in_any_order(&s, words, size, i);
			bytes tag = (tags.tag & (uint8_t)ptrtag_tag_max(s)) |
				    ~tags.valid;

			prefetch_block(words, size, i, n);
#pragma GCC unroll 16
			for (unsigned int each = 0; each < nr_tags; each++)
				partial[each] += shuffle(
					repeat16(one_at + 16 - each), tag);
		}
#pragma GCC unroll 16
		for (unsigned int each = 0; each < nr_tags; each++)
			if (each <= ptrtag_tag_max(s))
				counts[each] += sum_bytes(partial[each]);
	}
}

/*
 * Each integer is made unsigned by adding half the range. A wrapping sum, and a
 * sum of the upper halves, then give the exact total.
 */
SIMD_INLINE void sum_ints_sized(struct ptrtag_scheme s, const void *words,
				size_t size, size_t n, struct ptrtag_sum_ *sum)
{
	const uint64_t half = BIT(8 * size - 1),
		       word = ptrtag_low_mask_(8 * size);
	__int128 total = 0;
	int64_t low;

	for (size_t i = 0; i < n;) {
		size_t end = MIN(n, i + SUM_RUN);
		vec wrapped = all(0), upper = all(0);

		for (; i < end; i += BLOCK) {
			prefetch_block(words, size, i, n);
			EACH_VECTOR(j) {
				vec w = load(words, size, i + j * LANES);
				vec u = choose_equal(
					w & s.int_test, all(s.int_mark),
					(w + (half - s.int_zero)) & word,
					all(half));

				wrapped += u;
				upper += u >> 32;
			}
		}
		for (unsigned int lane = 0; lane < LANES; lane++)
			total += ((__int128)upper[lane] << 32) +
				 (wrapped[lane] - (upper[lane] << 32));
	}
	total = ((total - (__int128)n * half) >> s.int_shift) + sum->low;
	low = (int64_t)total;
	*sum = (struct ptrtag_sum_){
		low, sum->wraps + (int64_t)((total - low) >> 64)
	};
}

SIMD_INLINE size_t pack_sized(struct ptrtag_scheme s, const void *pointers,
			      size_t size, size_t n, uintptr_t tag, void *out)
{
	const vec by = all((0U - (unsigned int)s.ptr_shift) % 64);
	size_t i;

	for (i = 0; i < n; i += BLOCK) {
		vec block[8], seen = all(0);

		EACH_VECTOR(j)
			seen |= block[j] = load(pointers, size, i + j * LANES);
		if (any(seen & ~s.kept))
			break;
		EACH_VECTOR(j)
			store(out, size, i + j * LANES,
			      rotate_right(block[j], by) |
				      ptrtag_marks_(s, tag));
	}
	return i;
}

static TARGET void histogram(const struct ptrtag_scheme *s, const void *words,
			     size_t size, size_t n, size_t *counts)
{
	if (s->tag_bits <= 3)
		BY_SIZE(histogram_sized, *s, words, n, counts, 8);
	else
		BY_SIZE(histogram_sized, *s, words, n, counts,
			PTRTAG_VECTOR_TAGS_);
}

static TARGET void sum_ints(const struct ptrtag_scheme *s, const void *words,
			    size_t size, size_t n, struct ptrtag_sum_ *sum)
{
	BY_SIZE(sum_ints_sized, *s, words, n, sum);
}

static TARGET size_t pack(const struct ptrtag_scheme *s, const void *pointers,
			  size_t size, size_t n, uintptr_t tag, void *out)
{
	return BY_SIZE(pack_sized, *s, pointers, n, tag, out);
}

static TARGET size_t compress(struct ptrtag_space space, void *const *pointers,
			      size_t n, ptrtag_ref *out)
{
	const uint64_t base = (uintptr_t)space.base,
		       reachable = (uint64_t)UINT32_MAX << space.shift;
	size_t i;

	for (i = 0; i < n; i += BLOCK) {
		vec offsets[8], seen = all(0), outside = all(0);

		EACH_VECTOR(j) {
			vec p = load(pointers, 8, i + j * LANES);

			offsets[j] = choose_equal(p, all(0), all(0), p - base);
			seen |= offsets[j];
			/* With the top bit set unless the offset is 1 to size - 1, or NULL's. */
			outside |= (space.size - 1 - offsets[j]) |
				   (vec)(p == base);
		}
		if (any((seen & ~reachable) | (outside & BIT(63))))
			break;
		EACH_VECTOR(j)
			store(out, 4, i + j * LANES,
			      offsets[j] >> all(space.shift));
	}
	return i;
}

static TARGET void decompress(struct ptrtag_space space, const ptrtag_ref *refs,
			      size_t n, void **out, bool streaming)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < n; i += LANES) {
		vec ref = load(refs, 4, i);
		vec p = choose_equal(ref, all(0), all(0),
				     (ref << all(space.shift)) +
					     (uintptr_t)space.base);

		if (streaming)
			stream(out + i, p);
		else
			store(out, 8, i, p);
	}
	if (streaming)
		end_stream();
}

/* Whatever is no double becomes +0.0. */
SIMD_INLINE doubles doubles_in(const struct ptrtag_scheme *s,
			       enum ptrtag_kind kind, vec w)
{
	if (kind == PTRTAG_NAN_BOX)
		return (doubles)(w & (vec)(w <= PTRTAG_NAN_LAST_DOUBLE_));
	if (kind == PTRTAG_SELF_TAG)
		return (doubles)choose_equal(w & 7, all(s->double_mark),
					     rotate_right(w, all(5)) -
						     ptrtag_self_tag_bias_(*s),
					     all(0));
	return (doubles)choose_equal(w >> 60, all(PTRTAG_HOLE_), all(0), w);
}

SIMD_INLINE void sum_doubles_of(const struct ptrtag_scheme *s,
				enum ptrtag_kind kind, const ptrtag_word *words,
				size_t n, double *sums)
{
	doubles partial[DOUBLE_SUMS / LANES] = { 0 };

	for (size_t i = 0; i < n; i += DOUBLE_SUMS) {
#pragma GCC unroll 16
		for (size_t j = 0; j < ARRAY_SIZE(partial); j++) {
			if (j * LANES % 8 == 0)
				prefetch(words, 8, i + j * LANES);
			partial[j] += doubles_in(s, kind,
						 load(words, 8, i + j * LANES));
		}
	}
	__builtin_memcpy(sums, partial, sizeof(partial));
}

static TARGET void sum_doubles(const struct ptrtag_scheme *s,
			       const ptrtag_word *words, size_t n, double *sums)
{
	if (s->kind == PTRTAG_NAN_BOX)
		sum_doubles_of(s, PTRTAG_NAN_BOX, words, n, sums);
	else if (s->kind == PTRTAG_SELF_TAG)
		sum_doubles_of(s, PTRTAG_SELF_TAG, words, n, sums);
	else if (ptrtag_has_hole_(*s))
		sum_doubles_of(s, PTRTAG_HIGH_BOX, words, n, sums);
}

static TARGET size_t partition(const struct ptrtag_scheme *scheme,
			       const ptrtag_word *words, size_t n,
			       uintptr_t tag, ptrtag_word *with_tag,
			       ptrtag_word *rest)
{
	const struct ptrtag_scheme s = *scheme;
	size_t found = 0, i;

	for (i = 0; i + LANES <= n; i += LANES) {
		vec w = load(words, 8, i);
		unsigned int lanes = lanes_of(where_equal(
			w & ptrtag_type_bits_(s), all(ptrtag_marks_(s, tag))));

		prefetch(words, 8, i);
		append(rest + (i - found), w, lanes ^ ((1U << LANES) - 1));
		found += append(with_tag + found, w, lanes);
	}
	for (; i < n; i++) {
		if (ptrtag_has_tag(s, words[i], tag))
			with_tag[found++] = words[i];
		else
			rest[i - found] = words[i];
	}
	return found;
}

#define VECTOR_PATH(name)                                                    \
	{                                                                    \
		{ LANES, count_one, count_low, filter_one,                   \
		  count, filter,    sum_field },                             \
			name, BLOCK, histogram, sum_ints, sum_doubles, pack, \
			compress, decompress, partition                      \
	}
