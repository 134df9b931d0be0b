/* SPDX-License-Identifier: MIT */
/*
 * The vector scans, written once in the compiler's vector types. The includer
 * defines VECTOR_BYTES and TARGET, includes vector-types.h, and provides:
 *
 *	load32(p), store32(p, v)	32-bit elements, in 64-bit lanes
 *	repeat16(p), shuffle(table, i)	a table of 16 bytes, and looking it up
 *	to_bitmap(bitmap, has)		256 bytes of 0 or 1, as bits
 *	byte_to(v, bit, j)		the 8 bits from @bit, moved to byte @j
 *	with_byte(v, from, j)		adds byte @j of each lane; j = 0 starts anew
 *	rotate_right(v, by), choose_equal(a, b, yes, no), sum_bytes(b), any(v)
 *	lanes_with(v, j), lanes_equal(a, b)	a bit for each such lane
 *	store_lanes(out, size, v, lanes)	just those; returns how many
 *	stream(p, v), end_stream()	stores that bypass the cache
 *
 * A block is eight vectors. Byte j of each lane collects the tag from vector j,
 * so one vector of bytes has a whole block's tags, and the rest of the work is
 * done once for eight vectors.
 */
#include <sys/param.h>

#define BLOCK (8 * LANES)
/* Counts that are kept in bytes must be added up before they wrap. */
#define BYTE_RUN (255 * BLOCK)
#define SUM_RUN ((size_t)1 << 31)
#define PREFETCH_BYTES 2048

#define EACH_VECTOR(j) \
	_Pragma("GCC unroll 8") for (unsigned int j = 0; j < 8; j++)

/* Compiles the function for each element size. */
#define BY_SIZE(function, s, array, ...)                  \
	(size == 4 ? function(s, array, 4, __VA_ARGS__) : \
		     function(s, array, 8, __VA_ARGS__))

LAYER vec load(const void *array, size_t size, size_t i)
{
	vec v;

	if (size == 4)
		return load32((const uint32_t *)array + i);
	__builtin_memcpy(&v, (const uint64_t *)array + i, sizeof(v));
	return v;
}

LAYER void store(void *array, size_t size, size_t i, vec v)
{
	if (size == 4)
		store32((uint32_t *)array + i, v);
	else
		__builtin_memcpy((uint64_t *)array + i, &v, sizeof(v));
}

/* A prefetch cannot fault, so it may point past the end. */
LAYER void prefetch_block(const void *array, size_t size, size_t i)
{
	for (size_t line = 0; line < BLOCK * size; line += 64)
		__builtin_prefetch((const void *)((uintptr_t)array + i * size +
						  PREFETCH_BYTES + line));
}

struct tags {
	bytes tag;
	bytes valid; /* 0xff for a pointer whose tag is below 256 */
};

LAYER struct tags tags_of(const struct ptrtag_scheme *s, const void *words,
			  size_t size, size_t i)
{
	uint64_t test = ptrtag_set_test_(*s);
	vec tag = all(0), valid = all(UINT64_MAX);

	prefetch_block(words, size, i);
	/* Where the tag and the marks share the low byte, bytes do all the rest. */
	if ((test | s->tag_mask << s->tag_shift) <= 0xff) {
		EACH_VECTOR(j)
			tag = with_byte(
				tag, load(words, size, i + j * LANES) << 8 * j,
				j);
		return (struct tags){ (bytes)(tag >> all(s->tag_shift)) &
					      (uint8_t)s->tag_mask,
				      (bytes)(((bytes)tag & (uint8_t)test) ==
					      0) };
	}

	EACH_VECTOR(j)
		tag = with_byte(tag,
				byte_to(load(words, size, i + j * LANES),
					s->tag_shift, j),
				j);
	if (test) {
		EACH_VECTOR(j)
			valid = with_byte(
				valid,
				(vec)((load(words, size, i + j * LANES) &
				       test) == s->ptr_mark),
				j);
	}
	return (struct tags){ (bytes)tag & (uint8_t)s->tag_mask, (bytes)valid };
}

struct tables {
	bytes low, high, bit; /* tags 0 to 127, 128 to 255, and 1 << i */
};

LAYER struct tables tables_of(const struct ptrtag_tagset *set)
{
	uint8_t bitmap[PTRTAG_SET_TAGS / 8];

	to_bitmap(bitmap, set->has);
	return (struct tables){ repeat16(bitmap), repeat16(bitmap + 16),
				(bytes)all(0x8040201008040201) };
}

/* 0xff for each word of the block that is in the set. */
LAYER bytes matches(struct tags tags, const struct tables *tables)
{
	bytes row = (bytes)((vec)tags.tag >> 3) & 15,
	      upper = (bytes)((signed_bytes)tags.tag < 0);
	bytes bits = (shuffle(tables->low, row) & ~upper) |
		     (shuffle(tables->high, row) & upper);

	return (bytes)((bits & shuffle(tables->bit, tags.tag & 7) &
			tags.valid) != 0);
}

LAYER size_t count_sized(struct ptrtag_scheme s, const void *words, size_t size,
			 size_t n, const struct ptrtag_tagset *set)
{
	const struct tables tables = tables_of(set);
	size_t found = 0;

	for (size_t i = 0; i < n;) {
		size_t end = MIN(n, i + BYTE_RUN);
		bytes counts = { 0 };

		for (; i < end; i += BLOCK)
			counts -= matches(tags_of(&s, words, size, i), &tables);
		found += sum_bytes(counts);
	}
	return found;
}

LAYER size_t filter_sized(struct ptrtag_scheme s, const void *words,
			  size_t size, size_t n,
			  const struct ptrtag_tagset *set, void *out)
{
	const struct tables tables = tables_of(set);
	const vec by = all((unsigned int)s.ptr_shift % 64);
	char *next = out;

	for (size_t i = 0; i < n; i += BLOCK) {
		vec match = (vec)matches(tags_of(&s, words, size, i), &tables);

		EACH_VECTOR(j) {
			vec untagged =
				rotate_right(load(words, size, i + j * LANES),
					     by) &
				s.kept;

			next += size * store_lanes(next, size, untagged,
						   lanes_with(match, j));
		}
	}
	return (size_t)(next - (char *)out) / size;
}

LAYER void histogram_sized(struct ptrtag_scheme s, const void *words,
			   size_t size, size_t n, size_t *counts,
			   unsigned int nr_tags)
{
	for (size_t i = 0; i < n;) {
		size_t end = MIN(n, i + BYTE_RUN);
		bytes partial[MOST_VECTOR_HISTOGRAM] = { 0 };

		for (; i < end; i += BLOCK) {
			struct tags tags = tags_of(&s, words, size, i);
			bytes tag = (tags.tag & (uint8_t)ptrtag_tag_max(s)) |
				    ~tags.valid;

#pragma GCC unroll 16
			for (unsigned int each = 0; each < nr_tags; each++)
				partial[each] -= (bytes)(tag == (uint8_t)each);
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
LAYER void sum_ints_sized(struct ptrtag_scheme s, const void *words,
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
			prefetch_block(words, size, i);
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

LAYER size_t pack_sized(struct ptrtag_scheme s, const void *pointers,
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

static TARGET size_t count(const struct ptrtag_scheme *s, const void *words,
			   size_t size, size_t n,
			   const struct ptrtag_tagset *set)
{
	return BY_SIZE(count_sized, *s, words, n, set);
}

static TARGET size_t filter(const struct ptrtag_scheme *s, const void *words,
			    size_t size, size_t n,
			    const struct ptrtag_tagset *set, void *out)
{
	return BY_SIZE(filter_sized, *s, words, n, set, out);
}

static TARGET void histogram(const struct ptrtag_scheme *s, const void *words,
			     size_t size, size_t n, size_t *counts)
{
	if (s->tag_bits <= 3)
		BY_SIZE(histogram_sized, *s, words, n, counts, 8);
	else
		BY_SIZE(histogram_sized, *s, words, n, counts,
			MOST_VECTOR_HISTOGRAM);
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

static TARGET size_t partition(const struct ptrtag_scheme *scheme,
			       const ptrtag_word *words, size_t n,
			       uintptr_t tag, ptrtag_word *with_tag,
			       ptrtag_word *rest)
{
	const struct ptrtag_scheme s = *scheme;
	const uint64_t test = s.tag_mask << s.tag_shift | s.ptr_test;
	size_t found = 0, i;

	for (i = 0; i + LANES <= n; i += LANES) {
		vec w = load(words, 8, i);
		unsigned int lanes =
			lanes_equal(w & test, all(ptrtag_marks_(s, tag)));

		store_lanes(rest + (i - found), 8, w,
			    lanes ^ ((1U << LANES) - 1));
		found += store_lanes(with_tag + found, 8, w, lanes);
	}
	for (; i < n; i++) {
		if (ptrtag_has_tag(s, words[i], tag))
			with_tag[found++] = words[i];
		else
			rest[i - found] = words[i];
	}
	return found;
}

#define VECTOR_PATH(name)                                              \
	{                                                              \
		name, BLOCK, count, filter, histogram, sum_ints, pack, \
			compress, decompress, partition                \
	}
