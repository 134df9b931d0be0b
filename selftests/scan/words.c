// SPDX-License-Identifier: GPL-2.0
/* Every scan on every path, against the operations on one word. */
#include "common/random.h"
#include "support/guarded.h"
#include "support/paths.h"

#define TRIES 400
#define LONGEST 40000
#define NR_OBJECTS 64
#define FIELD 8

static struct guarded input_memory, output_memory;
static uint64_t objects[NR_OBJECTS][8] __attribute__((aligned(64)));

struct sample {
	struct ptrtag_scheme s;
	bool narrow;
	size_t size, n;
	void *words;
	struct ptrtag_tagset set;
	uint64_t seed;
};

#define BELOW(limit) (next_random(&t->seed) % (limit))
#define EITHER(call, ...) \
	(t->narrow ? call##32(t->s, __VA_ARGS__) : call(t->s, __VA_ARGS__))

static void pick_scheme(struct sample *t)
{
	do {
		enum ptrtag_kind kind = BELOW(PTRTAG_LAST_KIND + 1);
		struct ptrtag_needs needs = { .hardware_untag = kind ==
								PTRTAG_HW_TAG };

		needs.tag_bits = BELOW(BELOW(2) ? 5 : 13);
		needs.align = 1U << BELOW(7);
		needs.int_bits = BELOW(2);
		needs.scanner_safe = !BELOW(4);
		needs.doubles = kind >= PTRTAG_HIGH_BOX;
		t->narrow = !kind;
		t->s = kind ? ptrtag_layout(kind, &needs) :
			      ptrtag_scheme32(needs.tag_bits, needs.int_bits);
	} while (!t->s.kind);
	t->size = t->narrow ? 4 : sizeof(ptrtag_word);
}

/* Null, a real object where one fits, or else any bits that do. */
static uintptr_t some_pointer(struct sample *t, bool real)
{
	uintptr_t object = t->narrow ? BELOW(NR_OBJECTS) :
				       (uintptr_t)objects[BELOW(NR_OBJECTS)];

	if (!real)
		return next_random(&t->seed) & t->s.kept;
	return BELOW(9) && !ptrtag_lost_bits(t->s, object) ? object : 0;
}

static uintptr_t some_word(struct sample *t, bool real, unsigned int int_bits)
{
	uintptr_t tag = BELOW(BELOW(4) ? 256 : 4096) & ptrtag_tag_max(t->s);
	uint64_t bits = next_random(&t->seed);
	ptrtag_word w;
	double real_number;

	memcpy(&real_number, &bits, sizeof(bits));
	if (int_bits && !BELOW(3))
		return ptrtag_pack_int_unchecked(t->s, (int64_t)bits >>
							       (64 - int_bits))
			.bits;
	if (t->s.kind >= PTRTAG_NAN_BOX && !BELOW(3) &&
	    ptrtag_pack_double(t->s, real_number, &w))
		return w.bits;
	return ptrtag_pack_unchecked(t->s, (void *)some_pointer(t, real), tag)
		.bits;
}

/* Long ones outlast a byte-wide count; the end against a guard sets the alignment. */
static void make_sample(struct sample *t, unsigned int try, bool real)
{
	unsigned int int_bits;

	if (!input_memory.start) {
		input_memory = map_guarded(LONGEST * sizeof(ptrtag_word));
		output_memory = map_guarded(LONGEST * sizeof(ptrtag_word));
	}
	*t = (struct sample){ .seed = try };
	pick_scheme(t);
	t->n = try % 100 == 99 ? LONGEST - BELOW(64) :
				 BELOW(BELOW(4) ? 200 : 1500);
	t->words = against_guard(input_memory, t->n * t->size, BELOW(4));
	int_bits = t->s.int_bits && BELOW(2) ? 1 + BELOW(t->s.int_bits) :
					       t->s.int_bits;
	for (size_t i = 0; i < t->n; i++)
		ptrtag_put_(t->words, t->size, i, some_word(t, real, int_bits));
	/* One tag, tags below 32 or 64, and tags that the scheme lacks each have their own code. */
	for (size_t tag = 0, one_in = 1 + BELOW(4), end = 2U << BELOW(8);
	     tag < end; tag++)
		if (!BELOW(one_in) && try % 5)
			ptrtag_tagset_add(&t->set, tag);
	ptrtag_tagset_add(&t->set, BELOW(BELOW(4) ? 4 : 256));
}

#define for_each_sample(t, real)   \
	for (unsigned int try = 0; \
	     try < TRIES && (make_sample(t, try, real), true); try++)
#define DESCRIBE                                                             \
	TH_LOG("try %u: %s, %zu words of %zu bytes", try, ptrtag_name(t->s), \
	       t->n, t->size)

static ptrtag_word word_at(const struct sample *t, size_t i)
{
	return ptrtag_get_(t->words, t->size, i);
}

static bool matches(const struct sample *t, size_t i)
{
	ptrtag_word w = word_at(t, i);

	return ptrtag_is_ptr(t->s, w) &&
	       ptrtag_tag(t->s, w) < PTRTAG_SET_TAGS &&
	       ptrtag_tagset_has(&t->set, ptrtag_tag(t->s, w));
}

TEST_F(path, count_and_filter)
{
	static uintptr_t expected[LONGEST];
	struct sample sample, *t = &sample;

	for_each_sample(t, false) {
		size_t found = 0;
		void *out;

		for (size_t i = 0; i < t->n; i++)
			if (matches(t, i))
				ptrtag_put_(expected, t->size, found++,
					    (uintptr_t)ptrtag_ptr(
						    t->s, word_at(t, i)));
		ASSERT_EQ(found, EITHER(ptrtag_count, t->words, t->n, &t->set))
		DESCRIBE;

		/* Room for the matches and no more; and then in place. */
		out = against_guard(output_memory, found * t->size, BELOW(4));
		for (int pass = 0; pass < 2; pass++, out = t->words) {
			ASSERT_EQ(found, EITHER(ptrtag_filter, t->words, t->n,
						&t->set, out))
			DESCRIBE;
			ASSERT_EQ(0, memcmp(expected, out, found * t->size))
			DESCRIBE;
		}
	}
}

TEST_F(path, histogram)
{
	struct sample sample, *t = &sample;

	for_each_sample(t, false) {
		size_t expected[PTRTAG_SET_TAGS] = { 0 };
		size_t bytes = ptrtag_histogram_size(t->s) * sizeof(size_t);
		size_t *counts = memset(
			against_guard(output_memory, bytes, true), 1, bytes);

		for (size_t i = 0; i < t->n; i++) {
			ptrtag_word w = word_at(t, i);

			if (ptrtag_is_ptr(t->s, w) &&
			    ptrtag_tag(t->s, w) < PTRTAG_SET_TAGS)
				expected[ptrtag_tag(t->s, w)]++;
		}
		EITHER(ptrtag_histogram, t->words, t->n, counts);
		ASSERT_EQ(0, memcmp(expected, counts, bytes)) DESCRIBE;
	}
}

TEST_F(path, one_tag_throughout)
{
	static ptrtag_word words[LONGEST];
	struct ptrtag_scheme s = ptrtag_layout(
		PTRTAG_LOW_BITS, &(struct ptrtag_needs){ .tag_bits = 3 });
	struct ptrtag_tagset set = { 0 };
	size_t counts[8];

	EXPECT_EQ(0, ptrtag_count(s, words, LONGEST, &set));
	ptrtag_tagset_add(&set, 0);
	ptrtag_tagset_add(&set, 0);
	EXPECT_EQ(LONGEST, ptrtag_count(s, words, LONGEST, &set));
	ptrtag_histogram(s, words, LONGEST, counts);
	EXPECT_EQ(LONGEST, counts[0]);
}

TEST_F(path, sum_field)
{
	const struct ptrtag_space space = { .base = (char *)objects,
					    .size = sizeof(objects),
					    .shift = 6 };
	struct sample sample, *t = &sample;
	uint64_t seed = 1;

	for_each(object, objects)
		(*object)[FIELD / 8] = next_random(&seed);
	for_each_sample(t, true) {
		uint64_t expected = 0;

		for (size_t i = 0; i < t->n; i++) {
			uint64_t *p = matches(t, i) ?
					      ptrtag_ptr(t->s, word_at(t, i)) :
					      NULL;

			if (p)
				expected += (t->narrow ? objects[(uintptr_t)p] :
							 p)[FIELD / 8];
		}
		ASSERT_EQ(expected,
			  t->narrow ? ptrtag_sum_field32(t->s, space, t->words,
							 t->n, &t->set, FIELD) :
				      ptrtag_sum_field(t->s, t->words, t->n,
						       &t->set, FIELD))
		DESCRIBE;
	}
}

TEST_F(path, sum_ints)
{
	struct sample sample, *t = &sample;
	unsigned int overflows = 0;

	for_each_sample(t, false) {
		int64_t high = 0, low = 0, expected, total = 7;
		bool fits;

		for (size_t i = 0; i < t->n; i++) {
			ptrtag_word w = word_at(t, i);
			int64_t term = !ptrtag_is_int(t->s, w) ? 0 :
				       t->narrow ? (int32_t)w.bits >> 1 :
						   ptrtag_int(t->s, w);

			high += term >> 32;
			low += term & UINT32_MAX;
		}
		fits = !__builtin_mul_overflow(high + (low >> 32),
					       INT64_C(1) << 32, &expected);
		overflows += !fits;
		ASSERT_EQ(fits, EITHER(ptrtag_sum_ints, t->words, t->n, &total))
		DESCRIBE;
		ASSERT_EQ(fits ? expected + (low & UINT32_MAX) : 7, total)
		DESCRIBE;
	}
	EXPECT_EQ(PTRTAG_WORD_BITS == 64, overflows > 0);
}

/* In the order that the manual gives, so the sums are equal to the last bit. */
TEST_F(path, sum_doubles)
{
	struct sample sample, *t = &sample;
	unsigned int with_doubles = 0;

	for_each_sample(t, false) {
		volatile double sums[32] = { 0 };
		ptrtag_word *words = t->words;

		for (size_t i = 0; !t->narrow && i < t->n; i++) {
			/* Random bits would overflow any sum. */
			if (ptrtag_is_double(t->s, words[i]))
				ASSERT_TRUE(ptrtag_pack_double(
					t->s, (double)BELOW(2000) / 7 - 100,
					&words[i]));
			if (ptrtag_is_double(t->s, words[i]))
				sums[i % 32] += ptrtag_double(t->s, words[i]);
		}
		for (size_t half = 16; half; half /= 2)
			for (size_t i = 0; i < half; i++)
				sums[i] += sums[i + half];
		with_doubles += sums[0] != 0;
		ASSERT_TRUE(t->narrow ||
			    sums[0] == ptrtag_sum_doubles(t->s, words, t->n))
		DESCRIBE;
	}
	EXPECT_EQ(PTRTAG_WORD_BITS == 64, with_doubles > 0);
}

TEST_F(path, pack_stops_at_the_first_misfit)
{
	struct sample sample, *t = &sample;

	for_each_sample(t, false) {
		uintptr_t lost = ~t->s.kept & ptrtag_low_mask_(8 * t->size);
		uintptr_t tag = next_random(&t->seed) & ptrtag_tag_max(t->s);
		size_t good = lost && t->n && BELOW(2) ? BELOW(t->n) : t->n;
		void *out = against_guard(output_memory, good * t->size, true);
		uintptr_t bad_bit = 0;

		while (lost && !bad_bit)
			bad_bit = lost & BIT(BELOW(64));
		for (size_t i = 0; i < t->n; i++)
			ptrtag_put_(t->words, t->size, i,
				    some_pointer(t, false) |
					    (i == good ? bad_bit : 0));
		ASSERT_EQ(0, EITHER(ptrtag_pack_array, t->words, t->n,
				    ptrtag_tag_max(t->s) + 1, out))
		DESCRIBE;
		ASSERT_EQ(good,
			  EITHER(ptrtag_pack_array, t->words, t->n, tag, out))
		DESCRIBE;
		for (size_t i = 0; i < good; i++) {
			ASSERT_EQ(ptrtag_pack_unchecked(
					  t->s, (void *)word_at(t, i).bits, tag)
					  .bits,
				  ptrtag_get_(out, t->size, i).bits)
			DESCRIBE;
		}
	}
}

TEST(unknown_path_and_wide_tag_are_refused)
{
	const char *best = ptrtag_scan_path();
	struct ptrtag_tagset set = { 0 }, empty = { 0 };

	EXPECT_EQ(-ENOTSUP, ptrtag_scan_force("abacus"));
	EXPECT_EQ(0, ptrtag_scan_force("portable"));
	EXPECT_EQ(0, ptrtag_scan_force(NULL));
	EXPECT_STREQ(best, ptrtag_scan_path());
	EXPECT_FALSE(ptrtag_tagset_add(&set, 256));
	EXPECT_EQ(0, memcmp(&set, &empty, sizeof(set)));
}

TEST_HARNESS_MAIN
