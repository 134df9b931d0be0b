/* SPDX-License-Identifier: MIT */
/* Selecting the words in a set: filter, and the sum of a field. This is a part of vector.h. */

#define BUFFERED_WORDS 256
#define FEW_FIELDS 64 /* words, for which the buffer does not pay */

/* Compiles @function for each test and element size. */
#define BY_TEST(function, test, size, ...)                            \
	((test) == ONE_TAG  ? function(ONE_TAG, size, __VA_ARGS__) :  \
	 (test) == LOW_TAGS ? function(LOW_TAGS, size, __VA_ARGS__) : \
			      function(ANY_TAGS, size, __VA_ARGS__))
#define BY_TEST_AND_SIZE(function, test, ...)                  \
	(size == 4 ? BY_TEST(function, test, 4, __VA_ARGS__) : \
		     BY_TEST(function, test, 8, __VA_ARGS__))

/* Writes the chosen @lanes side by side, and returns how many. It stores a whole vector. */
SIMD_INLINE size_t append(void *out, vec v, unsigned int lanes)
{
	store(out, 8, 0, pack_lanes(v, lanes));
	return count_bits(lanes);
}

SIMD_INLINE vec untagged(const struct matcher *m, vec w)
{
	return (m->moves ? rotate_right(w, m->ptr_rotation) : w) & m->kept;
}

enum sink {
	EXACTLY, /* untagged, and nothing past them */
	WITH_SPILL, /* the same in a whole vector, whose rest later matches overwrite */
	TO_BUFFER, /* still tagged, in 8 bytes each, and with spill */
};

SIMD_INLINE size_t emit(enum sink sink, size_t size, const struct matcher *m,
			void *out, size_t at, vec w, unsigned int lanes)
{
	size_t n = count_bits(lanes);

	if (sink == TO_BUFFER)
		append((uint64_t *)out + at, w, lanes);
	else if (sink == WITH_SPILL)
		store(out, size, at, pack_lanes(untagged(m, w), lanes));
	else
		store_first((char *)out + at * size, size,
			    pack_lanes(untagged(m, w), lanes), n);
	return at + n;
}

/* Writes the matches among words @i to @n, from place @at of @out; returns the next place. */
SIMD_INLINE size_t select_vectors(enum sink sink, enum test test, size_t size,
				  const struct matcher *m, const void *words,
				  size_t i, size_t n, void *out, size_t at)
{
	const char *next = (const char *)words + i * size,
		   *last = (const char *)words + (n - LANES) * size;
	vec w;

	for (; next < last; next += LANES * size) {
		w = load(next, size, 0);
		at = emit(sink, size, m, out, at, w, lanes_in_set(m, test, w));
	}
	w = load(last, size, 0);
	return emit(sink, size, m, out, at, w,
		    lanes_in_set(m, test, w) &
			    ~0U << (size_t)(next - last) / size);
}

/* The same for the words before the first aligned vector. It sets *@i. */
SIMD_INLINE size_t select_head(enum sink sink, enum test test, size_t size,
			       const struct matcher *m, const void *words,
			       size_t *i, void *out)
{
	vec w = load(words, size, 0);

	*i = words_before_aligned(words, size);
	return emit(sink, size, m, out, 0, w,
		    lanes_in_set(m, test, w) & ~(~0U << *i));
}

/* The same for the whole blocks up to @end, of @n words in all. It advances *@i. */
SIMD_INLINE size_t select_blocks(enum sink sink, enum test test, size_t size,
				 const struct matcher *m, const void *words,
				 size_t *i, size_t end, size_t n, void *out,
				 size_t at)
{
	for (; *i + BLOCK <= end; *i += BLOCK) {
		vec match =
			test == ANY_TAGS ?
				(vec)matches(tags_of(&m->s, words, size, *i),
					     &m->tables) :
				all(0);

		vec w[8];

		prefetch_block(words, size, *i, n);
		/* All loads first, or the CPU comes to hold each back behind the last store. */
		EACH_VECTOR(j)
			w[j] = load(words, size, *i + j * LANES);
		EACH_VECTOR(j)
			at = emit(sink, size, m, out, at, w[j],
				  test == ANY_TAGS ?
					  lanes_with(match, j) :
					  lanes_in_set(m, test, w[j]));
	}
	return at;
}

/* A masked store is slow, so this looks from the end for enough matches to cover a spill. */
SIMD_INLINE size_t filter_aligned(enum test test, size_t size,
				  const struct matcher *m, const void *words,
				  size_t n, void *out)
{
	size_t covered, following = 0, i, at;

	while (n >= 2 * LANES &&
	       !lanes_in_set(m, test, load(words, size, n - LANES)))
		n -= LANES;
	for (covered = n; covered >= LANES && following < LANES;
	     covered -= LANES)
		following += count_bits(lanes_in_set(
			m, test, load(words, size, covered - LANES)));

	at = select_head(EXACTLY, test, size, m, words, &i, out);
	at = select_blocks(WITH_SPILL, test, size, m, words, &i, covered, n,
			   out, at);
	if (i + LANES <= covered) {
		covered -= (covered - i) % LANES;
		at = select_vectors(WITH_SPILL, test, size, m, words, i,
				    covered, out, at);
		i = covered;
	}
	return select_vectors(EXACTLY, test, size, m, words, i, n, out, at);
}

SIMD_INLINE size_t filter_words(enum test test, size_t size,
				const struct matcher *m, const void *words,
				size_t n, void *out)
{
	return n < LONG_FROM ? select_vectors(EXACTLY, test, size, m, words, 0,
					      n, out, 0) :
			       filter_aligned(test, size, m, words, n, out);
}

/* Compiles @filter also without the rotation, for pointers that stay where they are. */
#define FILTER_ONE_TAG(filter)                            \
	struct matcher m = { .type_bits = all(type_bits), \
			     .marks = all(marks),         \
			     .kept = all(kept) };         \
                                                          \
	if (!ptr_shift)                                   \
		return filter;                            \
	m.moves = true;                                   \
	m.ptr_rotation = all((uint64_t)ptr_shift % 64);   \
	return filter

/* Not inlined, so that a short filter saves no registers for it. */
static TARGET __attribute__((noinline)) size_t
filter_one_long(const ptrtag_word *words, size_t n, uint64_t type_bits,
		uint64_t marks, void *out, uint64_t kept, int ptr_shift)
{
	FILTER_ONE_TAG(filter_aligned(ONE_TAG, 8, &m, words, n, out));
}

static TARGET size_t filter_one(const ptrtag_word *words, size_t n,
				uint64_t type_bits, uint64_t marks, void *out,
				uint64_t kept, int ptr_shift)
{
	if (n >= LONG_FROM)
		return filter_one_long(words, n, type_bits, marks, out, kept,
				       ptr_shift);
	FILTER_ONE_TAG(
		select_vectors(EXACTLY, ONE_TAG, 8, &m, words, 0, n, out, 0));
}

static TARGET size_t filter(const struct ptrtag_reader_ *reader,
			    const void *words, size_t size, size_t n,
			    const struct ptrtag_tagset *set, void *out)
{
	struct matcher m;
	enum test test = prepare_matcher(&m, reader, set);

	return BY_TEST_AND_SIZE(filter_words, test, &m, words, n, out);
}

/* Selecting first and then loading beats both a branch and a hardware gather. */
SIMD_INLINE uint64_t sum_field_runs(enum test test, size_t size,
				    const struct matcher *m, const void *words,
				    size_t n, uintptr_t base,
				    unsigned int shift)
{
	static const uint64_t nothing;
	/* Within one page, since a store that crosses two is very slow. */
	_Alignas(4096) vec buffer[(BUFFERED_WORDS + BLOCK) / LANES + 2];
	uint64_t totals[4] = { 0 };
	size_t i, found = select_head(TO_BUFFER, test, size, m, words, &i,
				      buffer);

	for (; i < n || found; found = 0) {
		found = select_blocks(TO_BUFFER, test, size, m, words, &i,
				      MIN(n, i + BUFFERED_WORDS), n, buffer,
				      found);
		if (n - i < BLOCK) {
			found = select_vectors(TO_BUFFER, test, size, m, words,
					       i, n, buffer, found);
			i = n;
		}
		/* Null pointers, and those that fill the last vector, lead to a 0. */
		store(buffer, 8, found, all(0));
		for (size_t k = 0; k < found; k += LANES) {
			vec p = untagged(m, buffer[k / LANES]);

			buffer[k / LANES] = choose_equal(
				p, all(0), all((uintptr_t)&nothing),
				(size == 4 ? p << all(shift) : p) + base);
		}
		for (size_t k = 0; k < found; k += LANES) {
#pragma GCC unroll 8
			for (size_t lane = 0; lane < LANES; lane++) {
				totals[lane % 4] +=
					ptrtag_get_((const void *)ptrtag_get_(
							    buffer, 8, k + lane)
							    .bits,
						    8, 0)
						.bits;
				__asm__(""
					: "+r"(totals
					       [lane %
						4])); /* or it becomes a gather */
			}
		}
	}
	return totals[0] + totals[1] + totals[2] + totals[3];
}

/* Not inlined, so that a short sum does not align the stack for the buffer. */
static TARGET __attribute__((noinline)) uint64_t
sum_field_long(const struct ptrtag_reader_ *reader, const void *words,
	       size_t size, size_t n, const struct ptrtag_tagset *set,
	       uintptr_t base, unsigned int shift)
{
	struct matcher m;
	enum test test = prepare_matcher(&m, reader, set);

	return BY_TEST_AND_SIZE(sum_field_runs, test, &m, words, n, base,
				shift);
}

/* A bit for each of up to 64 words. */
SIMD_INLINE uint64_t words_in_set(enum test test, size_t size,
				  const struct matcher *m, const void *words,
				  size_t n)
{
	uint64_t found =
		(uint64_t)lanes_in_set(m, test, load(words, size, n - LANES))
		<< (n - LANES);

	for (size_t i = 0; i + LANES < n; i += LANES)
		found |= (uint64_t)lanes_in_set(m, test, load(words, size, i))
			 << i;
	return found;
}

static TARGET uint64_t sum_field(const struct ptrtag_reader_ *reader,
				 const void *words, size_t size, size_t n,
				 const struct ptrtag_tagset *set,
				 uintptr_t base, unsigned int shift)
{
	const struct ptrtag_scheme s = { .kept = reader->kept,
					 .ptr_shift = reader->ptr_shift };
	uint64_t total = 0, found;
	struct matcher m;
	enum test test;

	if (n > FEW_FIELDS || size != 8)
		return sum_field_long(reader, words, size, n, set, base, shift);
	test = prepare_matcher(&m, reader, set);
	for (found = BY_TEST(words_in_set, test, 8, &m, words, n); found;
	     found &= found - 1)
		total += ptrtag_field_(
			base, 0,
			ptrtag_untag_(s, ptrtag_get_(words, 8,
						     (size_t)__builtin_ctzll(
							     found))));
	return total;
}
