// SPDX-License-Identifier: GPL-2.0
/* Each word reaches its own handler once, and in order. */
#include "common/random.h"
#include "support/guarded.h"
#include "support/paths.h"

#define TRIES 150
#define LONGEST 9000
#define NR_HANDLERS 4
#define FALLBACK NR_HANDLERS

/* A tag has the handler tag % 4, but every seventh has none. */
struct run {
	struct ptrtag_scheme s;
	const ptrtag_word *words;
	size_t n, nr_tags, handled, wrong;
	size_t next[PTRTAG_SET_TAGS +
		    1]; /* where each bucket's next word is sought */
};

static size_t bucket_of(const struct run *run, ptrtag_word w)
{
	uintptr_t tag = ptrtag_case(run->s, w);

	return tag < MIN(run->nr_tags, PTRTAG_SET_TAGS) && tag % 7 != 6 ?
		       tag :
		       PTRTAG_SET_TAGS;
}

static void check(size_t handler, const ptrtag_word *words, size_t n,
		  struct run *run)
{
	size_t bucket = bucket_of(run, words[0]), *next = &run->next[bucket];

	run->wrong += !n || handler != (bucket == PTRTAG_SET_TAGS ?
						FALLBACK :
						bucket % NR_HANDLERS);
	for (size_t i = 0; i < n; i++, run->handled++) {
		while (*next < run->n &&
		       bucket_of(run, run->words[*next]) != bucket)
			++*next;
		run->wrong += *next >= run->n ||
			      !ptrtag_same(words[i], run->words[(*next)++]);
	}
}

#define HANDLER(k)                                                             \
	static void handler_##k(const ptrtag_word *words, size_t n, void *run) \
	{                                                                      \
		check(k, words, n, run);                                       \
	}
HANDLER(0)
HANDLER(1)
HANDLER(2)
HANDLER(3)
HANDLER(4)

static struct ptrtag_scheme some_scheme(uint64_t *seed)
{
	for (;;) {
		struct ptrtag_needs needs = { .tag_bits =
						      next_random(seed) % 10 };
		struct ptrtag_scheme s;

		needs.int_bits = next_random(seed) % 2;
		s = ptrtag_layout(1 + next_random(seed) % PTRTAG_LAST_KIND,
				  &needs);
		if (s.kind)
			return s;
	}
}

/* The hot tag changes on the way, so that a guess from the first words goes wrong. */
static void fill(struct ptrtag_scheme s, ptrtag_word *words, size_t n,
		 uint64_t *seed)
{
	uint64_t percent_hot = next_random(seed) % 110, hot = 0;

	for (size_t i = 0; i < n; i++) {
		uint64_t random = next_random(seed);
		uintptr_t tag = random % 100 < percent_hot ?
					hot + !(random >> 8 & 3) :
					random >> 8;

		if (random % 997 == 0)
			hot = next_random(seed) % 8;
		words[i] =
			s.int_bits && random % 13 == 0 ?
				ptrtag_pack_int_unchecked(s, (intptr_t)i) :
				ptrtag_pack_unchecked(
					s,
					(void *)(uintptr_t)(i << 10 & s.kept),
					tag & ptrtag_tag_max(s));
	}
}

struct nested_call {
	struct run *run;
	const struct ptrtag_handlers *handlers;
	struct ptrtag_batch *batch;
};

static void call_again(const ptrtag_word *words, size_t n, void *context)
{
	const struct nested_call *call = context;

	(void)words;
	(void)n;
	ptrtag_dispatch(call->run->s, call->run->words, call->run->n,
			call->handlers, call->batch, call->run);
}

TEST_F(path, batches)
{
	static ptrtag_batch_fn *const handlers[] = { handler_0, handler_1,
						     handler_2, handler_3 };
	struct guarded memory = map_guarded(LONGEST * sizeof(ptrtag_word));
	struct guarded table_memory = map_guarded(300 * sizeof(*handlers));
	struct ptrtag_batch *batch = against_guard(map_guarded(sizeof(*batch)),
						   sizeof(*batch), true);

	for (uint64_t try = 0, seed = 1; try < TRIES; try++) {
		size_t n = next_random(&seed) % (try % 2 ? LONGEST : 300),
		       expected = 0;
		size_t nr_tags = next_random(&seed) % (try % 3 ? 300 : 8);
		ptrtag_word *words =
			against_guard(memory, n * sizeof(*words), true);
		ptrtag_batch_fn **table = against_guard(
			table_memory, nr_tags * sizeof(*table), true);
		struct run run = { .s = some_scheme(&seed),
				   .words = words,
				   .n = n,
				   .nr_tags = nr_tags };
		struct ptrtag_handlers all = { table, nr_tags,
					       try % 5 ? handler_4 : NULL };
		struct nested_call nested;

		for (size_t tag = 0; tag < nr_tags; tag++)
			table[tag] = tag % 7 == 6 ? NULL :
						    handlers[tag % NR_HANDLERS];
		fill(run.s, words, n, &seed);
		for (size_t i = 0; i < n; i++)
			expected += all.fallback || bucket_of(&run, words[i]) !=
							    PTRTAG_SET_TAGS;

		ptrtag_dispatch(run.s, words, n, &all, batch, &run);
		ASSERT_EQ(0, run.wrong);
		ASSERT_EQ(expected, run.handled);

		/* Again, from a handler of a call that has the batch. */
		memset(run.next, 0, sizeof(run.next));
		nested = (struct nested_call){ &run, &all, batch };
		ptrtag_dispatch(run.s, &(ptrtag_word){ 0 }, 1,
				&(struct ptrtag_handlers){ NULL, 0,
							   call_again },
				batch, &nested);
		ASSERT_EQ(0, run.wrong);
		ASSERT_EQ(2 * expected, run.handled);
	}
}

/* A collector's marking, with the one static batch that the manual shows. */
#define NODES 30000
#define FAN_OUT 150

static struct node {
	_Alignas(8) ptrtag_word children[FAN_OUT];
	size_t nr_children;
} * nodes;
static uint64_t marked_sum;

static void mark(struct ptrtag_scheme *s, const ptrtag_word *words, size_t n);

static void mark_nodes(const ptrtag_word *words, size_t n, void *s)
{
	for (size_t i = 0; i < n; i++) {
		const struct node *node =
			ptrtag_ptr(*(struct ptrtag_scheme *)s, words[i]);

		marked_sum += (uint64_t)(node - nodes);
		mark(s, node->children, node->nr_children);
	}
}

static void mark(struct ptrtag_scheme *s, const ptrtag_word *words, size_t n)
{
	static ptrtag_batch_fn *const by_tag[] = { mark_nodes, NULL,
						   mark_nodes };
	static const struct ptrtag_handlers handlers = { by_tag, 3,
							 mark_nodes };
	static struct ptrtag_batch batch;

	ptrtag_dispatch(*s, words, n, &handlers, &batch, s);
}

TEST_F(path, a_handler_may_dispatch_with_the_same_batch)
{
	struct ptrtag_scheme s = ptrtag_layout(
		PTRTAG_LOW_BITS, &(struct ptrtag_needs){ .tag_bits = 2 });
	uint64_t seed = 1;

	nodes = calloc(NODES, sizeof(*nodes));
	for (size_t i = 1; i < NODES; i++) {
		struct node *parent = &nodes[(i - 1) / FAN_OUT];

		parent->children[parent->nr_children++] = ptrtag_pack_unchecked(
			s, &nodes[i], next_random(&seed) % 4);
	}
	for (uint64_t round = 1; round <= 2; round++) {
		mark(&s, nodes->children, nodes->nr_children);
		EXPECT_EQ(round * NODES * (NODES - 1) / 2, marked_sum);
	}
	free(nodes);
}

static int twice(int x)
{
	return 2 * x;
}

static int negated(int x)
{
	return -x;
}

static int unknown(int x)
{
	return 1000 + x;
}

TEST(in_order)
{
	static int (*const table[])(int) = { twice, NULL, negated };
	const uintptr_t tags[] = { 0, 1, 2, 3, 5, UINTPTR_MAX };
	const int expected[] = { 14, 1007, -7, 1007, 1007, 1007 };

	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		const uintptr_t *next = &tags[i];
		int calls = 6;

		EXPECT_EQ(expected[i],
			  PTRTAG_DISPATCH(table, unknown, tags[i], (7)));
		EXPECT_EQ(expected[i], PTRTAG_DISPATCH(table, unknown, *next++,
						       (++calls), 2, 1, 5, 0));
		EXPECT_EQ(&tags[i + 1], next);
		EXPECT_EQ(7, calls);
	}
}

TEST_HARNESS_MAIN
