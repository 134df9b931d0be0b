/* SPDX-License-Identifier: MIT */
/* Counting the words in a set. This is a part of vector.h. */

#define PAIR (2 * LANES)

/* Where the type bits lie. If that is in one half, two vectors are tested as one. */
enum place {
	LOW_END, /* in the low half, and the tag starts at bit 0 */
	LOW_HALF,
	HIGH_HALF, /* with no mark below the tag */
	BOTH_HALVES,
};

SIMD_INLINE enum place place_of(uint64_t type_bits, uint64_t tag_shift)
{
	if (!(type_bits >> 32))
		return tag_shift ? LOW_HALF : LOW_END;
	return tag_shift >= 32 && !(type_bits << (64 - tag_shift)) ?
		       HIGH_HALF :
		       BOTH_HALVES;
}

SIMD_INLINE halves half_of(vec all_alike, bool high)
{
	return halves_of(all_alike, all_alike, high, false);
}

/* A bit for each word of the vectors at @first and @second. */
SIMD_INLINE unsigned int pair_in_set(enum test test, enum place place,
				     const struct matcher *m,
				     const ptrtag_word *first,
				     const ptrtag_word *second, bool in_order)
{
	const vec a = load(first, 8, 0), b = load(second, 8, 0);
	const bool high = place == HIGH_HALF;
	halves type, marks, tag_shift;

	if (place == BOTH_HALVES)
		return lanes_of_pair(where_in_set(m, test, a),
				     where_in_set(m, test, b), in_order);
	type = halves_of(a, b, high, in_order) & half_of(m->type_bits, high);
	marks = half_of(m->marks, high);
	if (test == ONE_TAG)
		return halves_equal(type, marks);
	type ^= marks;
	tag_shift = half_of(m->tag_shift, false);
	if (place != LOW_END)
		type = high ? type >> (tag_shift - 32) :
			      rotate_halves_right(type, tag_shift);
	return halves_with_bit(half_of(m->low_tags, true), type);
}

SIMD_INLINE size_t count_pair(enum test test, enum place place,
			      const struct matcher *m, const ptrtag_word *words)
{
	return count_bits(
		pair_in_set(test, place, m, words, words + LANES, false));
}

/* @n is at least PAIR. The last pair comes first, since it is often the only one. */
SIMD_INLINE size_t count_pairs(enum test test, enum place place,
			       const struct matcher *m,
			       const ptrtag_word *words, size_t n)
{
	const ptrtag_word *last = words + n - PAIR;
	size_t found = count_bits(
		pair_in_set(test, place, m, last, last + LANES, true) >>
		(0 - n) % PAIR);

	for (; words < last; words += PAIR)
		found += count_pair(test, place, m, words);
	return found;
}

SIMD_INLINE size_t count_aligned_pairs(enum test test, enum place place,
				       const struct matcher *m,
				       const ptrtag_word *words, size_t n)
{
	size_t i = words_before_aligned(words, 8);
	size_t found = count_bits(
		pair_in_set(test, place, m, words, words + LANES, true) &
		~(~0U << i));

	for (; i + BLOCK + PAIR <= n; i += BLOCK) {
		prefetch_block(words, 8, i, n);
#pragma GCC unroll 4
		for (size_t j = 0; j < BLOCK; j += PAIR)
			found += count_pair(test, place, m, words + i + j);
	}
	return found + count_pairs(test, place, m, words + i, n - i);
}

SIMD_INLINE size_t count_in_place(enum test test, enum place place,
				  const struct matcher *m,
				  const ptrtag_word *words, size_t n)
{
	unsigned int lanes;

	if (n >= LONG_FROM)
		return count_aligned_pairs(test, place, m, words, n);
	if (n >= PAIR)
		return count_pairs(test, place, m, words, n);
	lanes = pair_in_set(test, place, m, words, words + n - LANES, true);
	return count_bits(lanes % (1U << LANES)) +
	       count_bits(lanes >> (3 * LANES - n));
}

/* For so few words, finding the place would cost more than it saves. */
SIMD_INLINE bool is_few_pairs(size_t n)
{
	return __builtin_expect(n - PAIR <= 32 - PAIR, 1);
}

#define ONE_TAG_MATCHER \
	(&(struct matcher){ .type_bits = all(type_bits), .marks = all(marks) })

static TARGET __attribute__((noinline)) size_t
count_one_by_place(const ptrtag_word *words, size_t n, uint64_t type_bits,
		   uint64_t marks)
{
	const struct matcher *m = ONE_TAG_MATCHER;

	if (!(type_bits >> 32))
		return count_in_place(ONE_TAG, LOW_END, m, words, n);
	if (!(uint32_t)type_bits)
		return count_in_place(ONE_TAG, HIGH_HALF, m, words, n);
	return count_in_place(ONE_TAG, BOTH_HALVES, m, words, n);
}

static TARGET size_t count_one(const ptrtag_word *words, size_t n,
			       uint64_t type_bits, uint64_t marks)
{
	if (is_few_pairs(n))
		return count_pairs(ONE_TAG, BOTH_HALVES, ONE_TAG_MATCHER, words,
				   n);
	return count_one_by_place(words, n, type_bits, marks);
}

#define LOW_TAGS_MATCHER                                 \
	(&(struct matcher){ .type_bits = all(type_bits), \
			    .marks = all(marks),         \
			    .tag_shift = all(tag_shift), \
			    .low_tags = all(low_tags) })

static TARGET __attribute__((noinline)) size_t
count_low_by_place(const ptrtag_word *words, size_t n, uint64_t type_bits,
		   uint64_t marks, uint64_t tag_shift, uint64_t low_tags)
{
	const struct matcher *m = LOW_TAGS_MATCHER;

	switch (place_of(type_bits, tag_shift)) {
	case LOW_END:
		return count_in_place(LOW_TAGS, LOW_END, m, words, n);
	case LOW_HALF:
		return count_in_place(LOW_TAGS, LOW_HALF, m, words, n);
	case HIGH_HALF:
		return count_in_place(LOW_TAGS, HIGH_HALF, m, words, n);
	default:
		return count_in_place(LOW_TAGS, BOTH_HALVES, m, words, n);
	}
}

static TARGET size_t count_low(const ptrtag_word *words, size_t n,
			       uint64_t type_bits, uint64_t marks,
			       uint64_t tag_shift, uint64_t low_tags)
{
	if (is_few_pairs(n))
		return count_pairs(LOW_TAGS, BOTH_HALVES, LOW_TAGS_MATCHER,
				   words, n);
	return count_low_by_place(words, n, type_bits, marks, tag_shift,
				  low_tags);
}

/* Any set: a block's tags are gathered into bytes, and looked up together. */
SIMD_INLINE size_t count_sized(const struct matcher *m, const void *words,
			       size_t size, size_t n)
{
	size_t i = words_before_aligned(words, size), end = n - (n - i) % BLOCK;
	size_t found = count_bits(
		lanes_in_set(m, ANY_TAGS, load(words, size, 0)) & ~(~0U << i));

	while (i < end) {
		size_t stop = MIN(end, i + BYTE_RUN);
		bytes counts = { 0 };

		for (; i < stop; i += BLOCK) {
			prefetch_block(words, size, i, end);
			counts -= matches(tags_in_any_order(&m->s, words, size,
							    i),
					  &m->tables);
		}
		found += sum_bytes(counts);
	}
	for (; i + LANES < n; i += LANES)
		found += count_bits(
			lanes_in_set(m, ANY_TAGS, load(words, size, i)));
	return found + count_bits(lanes_in_set(m, ANY_TAGS,
					       load(words, size, n - LANES)) &
				  last_lanes(i, n));
}

static TARGET size_t count(const struct ptrtag_reader_ *reader,
			   const void *words, size_t size, size_t n,
			   const struct ptrtag_tagset *set)
{
	struct matcher m;

	prepare_matcher(&m, reader, set);
	m.marks = all(reader->ptr_mark); /* without any one tag */
	return BY_SIZE(count_sized, &m, words, n);
}
