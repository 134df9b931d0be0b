/* SPDX-License-Identifier: MIT */
/*
 * Holding words against a set. This is a part of vector.h.
 *
 * The scans that take a set take any length that fills a vector. The last vector overlaps
 * the one before, with the lanes that are done masked off, so no load leaves the array.
 */

/* From here up, it pays to start by reaching an aligned address. */
#define LONG_FROM 128

/* The cheapest way that the set allows. */
enum test {
	ONE_TAG,
	LOW_TAGS, /* all are below 64 */
	ANY_TAGS,
};

/* Each scan fills in only what its test needs. */
struct matcher {
	vec type_bits;
	vec marks; /* with ONE_TAG, that tag too */
	vec tag_shift, low_tags;
	vec kept, ptr_rotation;
	bool moves; /* the pointers need that rotation */
	struct ptrtag_scheme s; /* these two for ANY_TAGS */
	struct tables tables;
};

SIMD_INLINE enum test prepare_matcher(struct matcher *m,
				      const struct ptrtag_reader_ *reader,
				      const struct ptrtag_tagset *set)
{
	*m = (struct matcher){
		.type_bits = all(reader->type_bits),
		.marks = all(reader->ptr_mark),
		.tag_shift = all(reader->tag_shift),
		.low_tags = all(set->low_tags_),
		.kept = all(reader->kept),
		.ptr_rotation = all((uint64_t)reader->ptr_shift % 64),
		.moves = true,
		.s = { .tag_mask = reader->tag_mask,
		       .ptr_test = reader->type_bits ^
				   reader->tag_mask << reader->tag_shift,
		       .ptr_mark = reader->ptr_mark,
		       .tag_shift = reader->tag_shift },
		.tables = tables_of(set)
	};
	if (set->count_ == 1 && set->highest_ <= reader->tag_mask) {
		m->marks |= set->highest_ << reader->tag_shift;
		return ONE_TAG;
	}
	return set->highest_ > MIN(reader->tag_mask, 63) ? ANY_TAGS : LOW_TAGS;
}

/* Not for ANY_TAGS. With LOW_TAGS, a wrong mark leaves a number above every tag. */
SIMD_INLINE lane_mask where_in_set(const struct matcher *m, enum test test,
				   vec w)
{
	if (test == ONE_TAG)
		return where_equal(w & m->type_bits, m->marks);
	return where_bit(m->low_tags,
			 rotate_right((w & m->type_bits) ^ m->marks,
				      m->tag_shift));
}

SIMD_INLINE unsigned int lanes_in_set(const struct matcher *m, enum test test,
				      vec w)
{
	if (test != ANY_TAGS)
		return lanes_of(where_in_set(m, test, w));
	return lanes_with(
		(vec)matches(
			(struct tags){ (bytes)(w >> m->tag_shift) &
					       (uint8_t)m->s.tag_mask,
				       (bytes)((w & ptrtag_set_test_(m->s)) ==
					       m->marks) },
			&m->tables),
		0);
}

/* Of the last vector of @n words, the lanes from word @i on. */
SIMD_INLINE unsigned int last_lanes(size_t i, size_t n)
{
	return ~0U << (LANES - (n - i));
}

/* Loads that straddle cache lines cost more than one vector at the start. */
SIMD_INLINE size_t words_before_aligned(const void *words, size_t size)
{
	return (0 - (uintptr_t)words) % (LANES * size) / size;
}

SIMD_INLINE size_t count_bits(unsigned int lanes)
{
	return (size_t)__builtin_popcountll(lanes);
}
