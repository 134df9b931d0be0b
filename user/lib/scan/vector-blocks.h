/* SPDX-License-Identifier: MIT */
/*
 * Reading the tags of a block of words. This is a part of vector.h.
 *
 * A block is eight vectors. Byte j of each lane collects the tag from vector j,
 * so one vector of bytes has a whole block's tags, and the rest of the work is
 * done once for eight vectors.
 */
#define BLOCK (8 * LANES)
#define PREFETCH_BYTES 4096
#define PREFETCH_FROM 65536
/* Counts that are kept in bytes must be added up before they wrap. */
#define BYTE_RUN (255 * BLOCK)

#define EACH_VECTOR(j) \
	_Pragma("GCC unroll 8") for (unsigned int j = 0; j < 8; j++)

/* Compiles the function for each element size. */
#define BY_SIZE(function, s, array, ...)                  \
	(size == 4 ? function(s, array, 4, __VA_ARGS__) : \
		     function(s, array, 8, __VA_ARGS__))

SIMD_INLINE vec load(const void *array, size_t size, size_t i)
{
	vec v;

	if (size == 4)
		return load32((const uint32_t *)array + i);
	__builtin_memcpy(&v, (const uint64_t *)array + i, sizeof(v));
	return v;
}

SIMD_INLINE void store(void *array, size_t size, size_t i, vec v)
{
	if (size == 4)
		store32((uint32_t *)array + i, v);
	else
		__builtin_memcpy((uint64_t *)array + i, &v, sizeof(v));
}

/* A prefetch cannot fault, so it may point past the end. */
SIMD_INLINE void prefetch(const void *array, size_t size, size_t i)
{
	__builtin_prefetch(
		(const void *)((uintptr_t)array + i * size + PREFETCH_BYTES));
}

/* Not if all @n words may be in the cache, where that only takes the place of loads. */
SIMD_INLINE void prefetch_block(const void *array, size_t size, size_t i,
				size_t n)
{
	if (n < PREFETCH_FROM)
		return;
#pragma GCC unroll 8
	for (size_t line = 0; line < BLOCK; line += 64 / size)
		prefetch(array, size, i + line);
}

struct tags {
	bytes tag;
	bytes valid; /* 0xff for a pointer whose tag is below 256 */
};

/*
 * If the tag and the marks are all in a word's low byte, a scan needs only that
 * byte.
 */
SIMD_INLINE bool in_low_byte(const struct ptrtag_scheme *s)
{
	return (ptrtag_set_test_(*s) | s->tag_mask << s->tag_shift) <= 0xff;
}

SIMD_INLINE struct tags from_low_bytes(const struct ptrtag_scheme *s, vec low)
{
	return (struct tags){
		(bytes)(low >> all(s->tag_shift)) & (uint8_t)s->tag_mask,
		(bytes)(((bytes)low & (uint8_t)ptrtag_set_test_(*s)) == 0)
	};
}

SIMD_INLINE struct tags tags_of(const struct ptrtag_scheme *s,
				const void *words, size_t size, size_t i)
{
	uint64_t test = ptrtag_set_test_(*s);
	vec tag = all(0), valid = all(test ? 0 : UINT64_MAX);

	if (in_low_byte(s)) {
		EACH_VECTOR(j)
			tag = with_byte(
				tag, load(words, size, i + j * LANES) << 8 * j,
				j);
		return from_low_bytes(s, tag);
	}

	EACH_VECTOR(j)
		tag = with_byte(tag,
				byte_to(load(words, size, i + j * LANES),
					s->tag_shift, j),
				j);
	if (test) {
		EACH_VECTOR(j)
			valid = set_where_equal(
				valid, UINT64_C(0xff) << 8 * j,
				load(words, size, i + j * LANES) & test,
				all(s->ptr_mark));
	}
	return (struct tags){ (bytes)tag & (uint8_t)s->tag_mask, (bytes)valid };
}

/* Where their order does not matter, 32-bit words need not be widened. */
SIMD_INLINE struct tags tags_in_any_order(const struct ptrtag_scheme *s,
					  const void *words, size_t size,
					  size_t i)
{
	vec low = all(0);

	if (size == 8 || !in_low_byte(s))
		return tags_of(s, words, size, i);
#pragma GCC unroll 4
	for (unsigned int j = 0; j < 4; j++)
		low |= (load((const uint32_t *)words + i, 8, j * LANES) &
			0xff000000ff)
		       << 8 * j;
	return from_low_bytes(s, low);
}

struct tables {
	bytes low, high, bit; /* tags 0 to 127, 128 to 255, and 1 << i */
};

SIMD_INLINE struct tables tables_of(const struct ptrtag_tagset *set)
{
	return (struct tables){ repeat16(set->bits_), repeat16(set->bits_ + 2),
				(bytes)all(0x8040201008040201) };
}

/* 0xff for each word of the block that is in the set. */
SIMD_INLINE bytes matches(struct tags tags, const struct tables *tables)
{
	bytes row = (bytes)((vec)tags.tag >> 3) & 15,
	      upper = (bytes)((signed_bytes)tags.tag < 0);
	bytes bits = (shuffle(tables->low, row) & ~upper) |
		     (shuffle(tables->high, row) & upper);

	return (bytes)((bits & shuffle(tables->bit, tags.tag & 7) &
			tags.valid) != 0);
}
