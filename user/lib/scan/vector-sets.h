/* SPDX-License-Identifier: MIT */
/*
 * The scans that take a set: count, filter and the sum of a field. This is a part
 * of vector.h.
 *
 * They take any length that fills a vector. The last vector overlaps the one before,
 * with the lanes that are done masked off, so no load leaves the array.
 */

/* Below this, a scan does no more than look at its set, and go. */
#define SHORT_BELOW 128
/* From here up, gathering a block's tags into bytes pays for its tables. */
#define BLOCKS_FROM 2048
#define BUFFERED_WORDS 256

/* How words are held against the set: the cheapest way that it allows. */
enum test {
	ONE_TAG,
	LOW_TAGS, /* all are below 64 */
	ANY_TAGS,
};

struct matcher {
	struct ptrtag_scheme s;
	uint64_t field; /* the bits of the tag and of the marks */
	uint64_t marks; /* with ONE_TAG, that tag too */
	uint64_t low_tags;
	struct tables tables; /* only for ANY_TAGS, and for blocks */
};

SIMD_INLINE enum test prepare_matcher(struct matcher *m,
				      const struct ptrtag_reader_ *reader,
				      const struct ptrtag_tagset *set)
{
	m->s = scheme_of(reader);
	m->field = m->s.tag_mask << m->s.tag_shift | m->s.ptr_test;
	m->marks = m->s.ptr_mark;
	m->low_tags = bits_of(set->has);
	if (m->s.tag_mask < 64) {
		m->low_tags &= UINT64_MAX >> (63 - m->s.tag_mask);
	} else {
		vec high_tags = all(0);

#pragma GCC unroll 12
		for (size_t i = 64 / 8; i < PTRTAG_SET_TAGS / 8; i += LANES)
			high_tags |= load(set->has, 8, i);
		if (PTRTAG_RARELY_(any(high_tags)))
			return ANY_TAGS;
	}
	if (__builtin_popcountll(m->low_tags) != 1)
		return LOW_TAGS;
	m->marks |= (uint64_t)__builtin_ctzll(m->low_tags) << m->s.tag_shift;
	return ONE_TAG;
}

SIMD_INLINE unsigned int lanes_in_set(const struct matcher *m, enum test test,
				      vec w)
{
	if (test == ONE_TAG)
		return lanes_equal(w & m->field, all(m->marks));
	/* A wrong mark leaves a number above every tag. */
	if (test == LOW_TAGS)
		return lanes_with_bit(all(m->low_tags),
				      rotate_right((w & m->field) ^ m->marks,
						   all(m->s.tag_shift)));
	return lanes_with(
		(vec)matches(
			(struct tags){ (bytes)(w >> all(m->s.tag_shift)) &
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

/* Compiles @function for each test and element size. */
#define BY_TEST(function, test, size, ...)                            \
	((test) == ONE_TAG  ? function(ONE_TAG, size, __VA_ARGS__) :  \
	 (test) == LOW_TAGS ? function(LOW_TAGS, size, __VA_ARGS__) : \
			      function(ANY_TAGS, size, __VA_ARGS__))
#define BY_TEST_AND_SIZE(function, test, ...)                  \
	(size == 4 ? BY_TEST(function, test, 4, __VA_ARGS__) : \
		     BY_TEST(function, test, 8, __VA_ARGS__))

/* --- Counting. */

SIMD_INLINE size_t count_vectors(enum test test, size_t size,
				 const struct matcher *m, const void *words,
				 size_t i, size_t n)
{
	size_t found = 0;

	for (; i + 2 * LANES <= n; i += 2 * LANES)
		found += (size_t)__builtin_popcount(
				 lanes_in_set(m, test, load(words, size, i))) +
			 (size_t)__builtin_popcount(lanes_in_set(
				 m, test, load(words, size, i + LANES)));
	if (i + LANES < n) {
		found += (size_t)__builtin_popcount(
			lanes_in_set(m, test, load(words, size, i)));
		i += LANES;
	}
	if (i < n)
		found += (size_t)__builtin_popcount(
			lanes_in_set(m, test, load(words, size, n - LANES)) &
			last_lanes(i, n));
	return found;
}

SIMD_INLINE size_t count_blocks_of_one_tag(size_t size, const struct matcher *m,
					   const void *words, size_t i,
					   size_t end)
{
	vec counts[4] = { 0 };
	size_t found = 0;

	for (; i < end; i += BLOCK) {
		prefetch_block(words, size, i, end);
		EACH_VECTOR(j)
			counts[j % 4] = count_equal(
				counts[j % 4],
				load(words, size, i + j * LANES) & m->field,
				all(m->marks));
	}
	counts[0] += counts[1] + counts[2] + counts[3];
	for (size_t lane = 0; lane < LANES; lane++)
		found += counts[0][lane];
	return found;
}

SIMD_INLINE size_t count_blocks(size_t size, const struct matcher *m,
				const void *words, size_t i, size_t end)
{
	size_t found = 0;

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
	return found;
}

SIMD_INLINE size_t count_aligned(enum test test, size_t size,
				 const struct matcher *m, const void *words,
				 size_t n)
{
	size_t head = words_before_aligned(words, size),
	       end = n - (n - head) % BLOCK;
	size_t found = (size_t)__builtin_popcount(
		lanes_in_set(m, test, load(words, size, 0)) & ~(~0U << head));

	if (test == LOW_TAGS && size == 8 && n < BLOCKS_FROM)
		end = head;
	else if (test == ONE_TAG && size == 8)
		found += count_blocks_of_one_tag(size, m, words, head, end);
	else
		found += count_blocks(size, m, words, head, end);
	return found + count_vectors(test, size, m, words, end, n);
}

static TARGET __attribute__((noinline)) size_t
count_long(const struct ptrtag_reader_ *reader, const void *words, size_t size,
	   size_t n, const struct ptrtag_tagset *set)
{
	struct matcher m;
	enum test test = prepare_matcher(&m, reader, set);

	if (test == ONE_TAG && size == 8)
		return count_aligned(ONE_TAG, 8, &m, words, n);
	if (test == LOW_TAGS && size == 8 && n < BLOCKS_FROM)
		return count_aligned(LOW_TAGS, 8, &m, words, n);
	m.tables = tables_of(set);
	return BY_TEST_AND_SIZE(count_aligned, test, &m, words, n);
}

static TARGET size_t count(const struct ptrtag_reader_ *reader,
			   const void *words, size_t size, size_t n,
			   const struct ptrtag_tagset *set)
{
	struct matcher m;

	if (n < SHORT_BELOW && size == 8) {
		enum test test = prepare_matcher(&m, reader, set);

		if (test == ONE_TAG)
			return count_vectors(ONE_TAG, 8, &m, words, 0, n);
		if (test == LOW_TAGS)
			return count_vectors(LOW_TAGS, 8, &m, words, 0, n);
	}
	return count_long(reader, words, size, n, set);
}

/* --- Selecting. */

/* Writes the chosen @lanes side by side, and returns how many. It stores a whole vector. */
SIMD_INLINE size_t append(void *out, vec v, unsigned int lanes)
{
	store(out, 8, 0, pack_lanes(v, lanes));
	return (size_t)__builtin_popcount(lanes);
}

SIMD_INLINE vec untagged(const struct matcher *m, vec w)
{
	return rotate_right(w, all((unsigned int)m->s.ptr_shift % 64)) &
	       m->s.kept;
}

enum sink {
	EXACTLY, /* untagged, and nothing past them */
	WITH_SPILL, /* the same in a whole vector, whose rest later matches overwrite */
	TO_BUFFER, /* still tagged, in 8 bytes each, and with spill */
};

SIMD_INLINE size_t emit(enum sink sink, size_t size, const struct matcher *m,
			void *out, size_t at, vec w, unsigned int lanes)
{
	unsigned int n = (unsigned int)__builtin_popcount(lanes);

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
	vec w;

	for (; i + LANES <= n; i += LANES) {
		w = load(words, size, i);
		at = emit(sink, size, m, out, at, w, lanes_in_set(m, test, w));
	}
	if (i == n)
		return at;
	w = load(words, size, n - LANES);
	return emit(sink, size, m, out, at, w,
		    lanes_in_set(m, test, w) & last_lanes(i, n));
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
		following += (size_t)__builtin_popcount(lanes_in_set(
			m, test, load(words, size, covered - LANES)));

	at = select_head(EXACTLY, test, size, m, words, &i, out);
	at = select_blocks(WITH_SPILL, test, size, m, words, &i, covered, n,
			   out, at);
	if (i < covered) {
		covered -= (covered - i) % LANES;
		at = select_vectors(WITH_SPILL, test, size, m, words, i,
				    covered, out, at);
		i = covered;
	}
	return select_vectors(EXACTLY, test, size, m, words, i, n, out, at);
}

static TARGET __attribute__((noinline)) size_t
filter_long(const struct ptrtag_reader_ *reader, const void *words, size_t size,
	    size_t n, const struct ptrtag_tagset *set, void *out)
{
	struct matcher m;
	enum test test = prepare_matcher(&m, reader, set);

	m.tables = test == ANY_TAGS ? tables_of(set) : (struct tables){ 0 };
	return BY_TEST_AND_SIZE(filter_aligned, test, &m, words, n, out);
}

static TARGET size_t filter(const struct ptrtag_reader_ *reader,
			    const void *words, size_t size, size_t n,
			    const struct ptrtag_tagset *set, void *out)
{
	struct matcher m;

	if (n < SHORT_BELOW && size == 8) {
		enum test test = prepare_matcher(&m, reader, set);

		if (test == ONE_TAG)
			return select_vectors(EXACTLY, ONE_TAG, 8, &m, words, 0,
					      n, out, 0);
		if (test == LOW_TAGS)
			return select_vectors(EXACTLY, LOW_TAGS, 8, &m, words,
					      0, n, out, 0);
	}
	return filter_long(reader, words, size, n, set, out);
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

static TARGET uint64_t sum_field(const struct ptrtag_reader_ *reader,
				 const void *words, size_t size, size_t n,
				 const struct ptrtag_tagset *set,
				 uintptr_t base, unsigned int shift)
{
	struct matcher m;
	enum test test = prepare_matcher(&m, reader, set);

	m.tables = test == ANY_TAGS ? tables_of(set) : (struct tables){ 0 };
	return BY_TEST_AND_SIZE(sum_field_runs, test, &m, words, n, base,
				shift);
}
