// SPDX-License-Identifier: GPL-2.0
/* A scheme that is for other words, or is no scheme at all, never gives a wrong value. */
#include "support/paths.h"
#include "support/platforms.h"

#define N 1000

static struct ptrtag_tagset tag_0;

static __attribute__((constructor)) void fill_tag_0(void)
{
	ptrtag_tagset_add(&tag_0, 0);
}

TEST(a_32_bit_word_takes_only_its_own_schemes)
{
	const ptrtag_ref refs[] = { { 8 } };
	ptrtag_word32 w = { 7 };
	int64_t total;

	for_each_kind(kind) {
		struct ptrtag_scheme s = ptrtag_layout(
			kind, NEEDS(.tag_bits = 2, .align = 8, .int_bits = 8));

		EXPECT_FALSE(ptrtag_pack32(s, refs[0], 1, &w));
		EXPECT_FALSE(ptrtag_pack_int32(s, 1LL << 35, &w));
		EXPECT_FALSE(ptrtag_pack_int32(s, 1, &w));
		EXPECT_FALSE(ptrtag_sum_ints32(s, &w, 1, &total));
		errno = 0;
		EXPECT_EQ(0, ptrtag_pack_array32(s, refs, 1, 1, &w));
		EXPECT_EQ(EINVAL, errno);
	}
	EXPECT_EQ(7, w.bits);
}

static void count_words(const ptrtag_word *words, size_t n, void *count)
{
	(void)words;
	*(size_t *)count += n;
}

TEST_F(path, without_a_scheme_nothing_packs_and_no_word_has_a_type)
{
	const struct ptrtag_scheme failed[] = {
		ptrtag_layout(PTRTAG_LOW_BYTE, NEEDS(.tag_bits = 9)),
		ptrtag_scheme32(17, true),
	};
	static ptrtag_batch_fn *const by_tag[] = { count_words };
	static struct ptrtag_batch batch;
	static ptrtag_word words[N];
	static void *out[N];

	for_each(s, failed) {
		size_t counts[1] = { 1 }, handled = 0;
		int64_t total = 1;
		ptrtag_word w;

		ASSERT_EQ(PTRTAG_NO_SCHEME, s->kind);
		EXPECT_FALSE(ptrtag_pack(*s, NULL, 0, &w));
		EXPECT_FALSE(ptrtag_pack_int(*s, 0, &w));
		EXPECT_FALSE(ptrtag_pack_double(*s, 0, &w));
		for (size_t i = 0; i < N; i++) {
			w.bits = words[i].bits = i;
			ASSERT_FALSE(ptrtag_is_ptr(*s, w) ||
				     ptrtag_has_tag(*s, w, 0) ||
				     ptrtag_is_int(*s, w) ||
				     ptrtag_are_ints(*s, w, w) ||
				     ptrtag_is_double(*s, w));
		}
		EXPECT_EQ(0, ptrtag_count(*s, words, N, &tag_0));
		EXPECT_EQ(0, ptrtag_filter(*s, words, N, &tag_0, out));
		EXPECT_EQ(0, ptrtag_pack_array(*s, out, N, 0, words));
		ptrtag_histogram(*s, words, N, counts);
		EXPECT_EQ(0, counts[0]);
		EXPECT_TRUE(ptrtag_sum_ints(*s, words, N, &total) && !total);
		ptrtag_dispatch(*s, words, N,
				&(struct ptrtag_handlers){ by_tag, 1, NULL },
				&batch, &handled);
		EXPECT_EQ(0, handled);
	}
}

TEST_F(path, offsets_are_scanned_with_their_pool)
{
	static struct ptrtag_pool pool;
	static ptrtag_word words[N];
	static void *objects[N], *out[N];
	struct ptrtag_scheme s;
	uint64_t sum = 0;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, &(struct ptrtag_pool_options){
						     .size = 1 << 20 }));
	ASSERT_EQ(0, ptrtag_select(NEEDS(.tag_bits = 10, .align = 8,
					 .pool_bits = 20),
				   &s));
	for (size_t i = 0; i < N; i++) {
		uint64_t *object = i % 10 ? ptrtag_pool_alloc(&pool, 16) : NULL;

		if (object)
			object[1] = i;
		sum += object && i % 2 == 0 ? i : 0;
		objects[i] = object;
		ASSERT_TRUE(ptrtag_pack_offset(s, pool.space, object, i % 2,
					       &words[i]));
	}
	EXPECT_EQ(sum,
		  ptrtag_sum_field_offsets(s, pool.space, words, N, &tag_0, 8));
	ASSERT_EQ(N / 2,
		  ptrtag_filter_offsets(s, pool.space, words, N, &tag_0, out));
	for (size_t i = 0; i < N / 2; i++)
		ASSERT_EQ(objects[2 * i], out[i]);

	errno = 0;
	EXPECT_EQ(0, ptrtag_sum_field(s, words, N, &tag_0, 8));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(0, ptrtag_filter(s, words, N, &tag_0, out));
	EXPECT_EQ(0, ptrtag_pack_array(s, objects, N, 0, words));
	ptrtag_pool_destroy(&pool);
}

TEST(offsets_have_another_id_and_addresses_keep_theirs)
{
	uint64_t id = ptrtag_layout(PTRTAG_LOW_BITS, NEEDS(.tag_bits = 3)).id;

	EXPECT_EQ(PTRTAG_WORD_BITS == 64 ? 0x0001400300000000 :
					   0x0001200300000000,
		  id);
	EXPECT_NE(id, ptrtag_layout(PTRTAG_LOW_BITS,
				    NEEDS(.tag_bits = 3, .pool_bits = 30))
			      .id);
}

TEST_HARNESS_MAIN
