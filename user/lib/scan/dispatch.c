// SPDX-License-Identifier: MIT
/*
 * Batch dispatch. Words drop into a bucket for each handler, which is run when
 * it is full. A tag that dominates would make each drop wait for the one
 * before, so a vector pass takes such tags out first.
 */
#include <sys/param.h>

#include "../valgrind.h"
#include "path.h"

#define FALLBACK PTRTAG_SET_TAGS
#define DROP_RUN 512
/* A place is a bucket's number, with the slot in the top bits, where it wraps. */
#define ONE_SLOT (UINT32_MAX / PTRTAG_BUCKET_WORDS_ + 1)
#define SAMPLE 32
#define HOT_IN_SAMPLE (SAMPLE * 3 / 8)
#define LEAST_TO_PARTITION 256
#define FEWEST_TO_SORT 4
#define MOST_TO_SORT 1024
/* Unlike anything that an uninitialised batch is likely to hold. */
#define IN_USE ((uintptr_t)UINT64_C(0x9e3779b97f4a7c15))

struct dispatcher {
	struct ptrtag_scheme s;
	const struct ptrtag_handlers *handlers;
	struct ptrtag_batch *batch;
	void *context;
	size_t nr_tags;
	uint16_t bucket_of[FALLBACK + 1]; /* by tag; the last for the rest */
	uint32_t next_place[FALLBACK + 1];
};

static ptrtag_batch_fn *handler_of(const struct ptrtag_handlers *handlers,
				   size_t bucket)
{
	return bucket == FALLBACK ? handlers->fallback :
				    handlers->by_tag[bucket];
}

static void run(const struct dispatcher *d, size_t bucket,
		const ptrtag_word *words, size_t n)
{
	ptrtag_batch_fn *handler = handler_of(d->handlers, bucket);

	if (handler && n)
		handler(words, n, d->context);
}

static void empty_bucket(struct dispatcher *d, size_t bucket)
{
	run(d, bucket, d->batch->buckets[bucket],
	    d->next_place[bucket] / ONE_SLOT);
	d->next_place[bucket] = (uint32_t)bucket;
}

PTRTAG_HELPER_ size_t bucket_for(const struct dispatcher *d,
				 struct ptrtag_scheme s, ptrtag_word w,
				 bool all_fit)
{
	size_t tag = ptrtag_tag_byte_(s, w);

	return d->bucket_of[all_fit || ptrtag_fits_set_(s, w) ? tag : FALLBACK];
}

/*
 * Finds every word's place first. Counting and storing in one loop stalls
 * whenever a tag comes again soon.
 */
PTRTAG_HELPER_ void drop_each(struct dispatcher *d, const ptrtag_word *words,
			      size_t n, bool all_fit)
{
	struct ptrtag_batch *batch = d->batch;
	const struct ptrtag_scheme s = d->s;
	uint32_t places[DROP_RUN];

	for (size_t run_length; n; n -= run_length, words += run_length) {
		run_length = MIN(n, DROP_RUN);
#pragma GCC unroll 4
		for (size_t i = 0; i < run_length; i++) {
			uint32_t *next = &d->next_place[bucket_for(
				d, s, words[i], all_fit)];

			places[i] = *next;
			*next += ONE_SLOT;
		}
#pragma GCC unroll 4
		for (size_t i = 0; i < run_length; i++) {
			size_t bucket = (uint16_t)places[i],
			       slot = places[i] / ONE_SLOT;

			batch->buckets[bucket][slot] = words[i];
			if (PTRTAG_RARELY_(slot == PTRTAG_BUCKET_WORDS_ - 1))
				run(d, bucket, batch->buckets[bucket],
				    slot + 1);
		}
	}
}

/* The tag of over a third of the first words, or FALLBACK. */
static size_t hot_tag(const struct dispatcher *d, const ptrtag_word *words)
{
	uint8_t seen[PTRTAG_SET_TAGS + 1] = { 0 };

	for (size_t i = 0; i < SAMPLE; i++) {
		size_t bucket = bucket_for(d, d->s, words[i], false);

		if (++seen[bucket] == HOT_IN_SAMPLE)
			return bucket;
	}
	return FALLBACK;
}

static void dispatch_chunk(struct dispatcher *d, const ptrtag_word *words,
			   size_t n)
{
	const struct scan_path *path = ptrtag_vector_path();
	struct ptrtag_batch *batch = d->batch;
	size_t tag;

	while (path && n >= LEAST_TO_PARTITION &&
	       (tag = hot_tag(d, words)) != FALLBACK) {
		size_t found = path->partition(&d->s, words, n, tag, batch->hot,
					       batch->rest);

		empty_bucket(d, tag); /* earlier words go first */
		run(d, tag, batch->hot, found);
		words = batch->rest;
		n -= found;
		/*
		 * The sampled tag turned out to be rare, so stop looking for
		 * hot ones.
		 */
		if (found * 8 < n)
			break;
	}

	if (ptrtag_set_test_(d->s))
		drop_each(d, words, n, false);
	else
		drop_each(d, words, n, true);
}

/* Not inlined, so that a collector's recursion does not pay for its large frame. */
static __attribute__((noinline)) void
dispatch_in_batches(const struct ptrtag_scheme *s, const ptrtag_word *words,
		    size_t n, const struct ptrtag_handlers *handlers,
		    struct ptrtag_batch *batch, void *context)
{
	struct dispatcher d = { *s,
				handlers,
				batch,
				context,
				MIN(handlers->nr_tags, PTRTAG_SET_TAGS),
				{ 0 },
				{ 0 } };

	for (uint32_t i = 0; i <= FALLBACK; i++) {
		d.bucket_of[i] = FALLBACK;
		d.next_place[i] = i;
	}
	for (size_t tag = 0; tag < d.nr_tags; tag++)
		if (handlers->by_tag[tag])
			d.bucket_of[tag] = (uint16_t)tag;

	for (size_t i = 0; i < n; i += PTRTAG_CHUNK_WORDS_)
		dispatch_chunk(&d, words + i, MIN(n - i, PTRTAG_CHUNK_WORDS_));
	for (size_t tag = 0; tag < d.nr_tags; tag++)
		empty_bucket(&d, tag);
	empty_bucket(&d, FALLBACK);
}

/* The word's tag if that has a handler, and otherwise FALLBACK. */
static size_t handled_as(const struct ptrtag_scheme *s, ptrtag_word w,
			 const struct ptrtag_handlers *handlers)
{
	uintptr_t tag = ptrtag_case(*s, w);

	return tag < MIN(handlers->nr_tags, PTRTAG_SET_TAGS) &&
			       handlers->by_tag[tag] ?
		       tag :
		       FALLBACK;
}

/* With no memory to group them in, only neighbours go to a handler together. */
static void dispatch_in_runs(const struct ptrtag_scheme *s,
			     const ptrtag_word *words, size_t n,
			     const struct ptrtag_handlers *handlers,
			     void *context)
{
	for (size_t first = 0, end = 1; first < n; first = end++) {
		size_t bucket = handled_as(s, words[first], handlers);
		ptrtag_batch_fn *handler = handler_of(handlers, bucket);

		while (end < n && handled_as(s, words[end], handlers) == bucket)
			end++;
		if (handler)
			handler(words + first, end - first, context);
	}
}

/*
 * For so few, setting up every bucket would cost more than the words do. They are
 * sorted instead. Handlers run in the order of their tags, which the CPU can often guess.
 */
static __attribute__((noinline)) void
dispatch_sorted(const struct ptrtag_scheme *scheme, const ptrtag_word *words,
		size_t n, const struct ptrtag_handlers *handlers,
		struct ptrtag_batch *batch, void *context)
{
	const size_t nr_tags = MIN(handlers->nr_tags, PTRTAG_SET_TAGS);
	uint16_t buckets[MOST_TO_SORT], places[MOST_TO_SORT],
		seen[FALLBACK + 2], starts[FALLBACK + 1];
	uint64_t occurs[FALLBACK / 64 + 1] = { 0 };
	uint32_t counts[FALLBACK + 1] = { 0 };
	const struct ptrtag_scheme s = *scheme;
	size_t nr_seen = 0;

	for (size_t i = 0; i < n; i++) {
		size_t bucket = ptrtag_tag_byte_(s, words[i]);

		if (!ptrtag_fits_set_(s, words[i]) | (bucket >= nr_tags) ||
		    !handlers->by_tag[bucket])
			bucket = FALLBACK;
		buckets[i] = seen[nr_seen] = (uint16_t)bucket;
		places[i] = (uint16_t)counts[bucket]++;
		nr_seen += !places[i];
	}
	for (size_t i = 0; i < nr_seen; i++)
		occurs[seen[i] / 64] |= BIT(seen[i] % 64);
	for (size_t i = 0, word = 0, start = 0; i < nr_seen;
	     start += counts[seen[i++]]) {
		while (!occurs[word])
			word++;
		seen[i] = (uint16_t)(word * 64 +
				     (size_t)__builtin_ctzll(occurs[word]));
		occurs[word] &= occurs[word] - 1;
		starts[seen[i]] = (uint16_t)start;
	}
	for (size_t i = 0; i < n; i++)
		// NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): each bucket was seen
		batch->hot[starts[buckets[i]] + places[i]] = words[i];
	for (size_t i = 0; i < nr_seen; i++) {
		ptrtag_batch_fn *handler = handler_of(handlers, seen[i]);

		if (handler)
			handler(batch->hot + starts[seen[i]], counts[seen[i]],
				context);
	}
}

void ptrtag_dispatch_(const struct ptrtag_scheme *s, const ptrtag_word *words,
		      size_t n, const struct ptrtag_handlers *handlers,
		      struct ptrtag_batch *batch, void *context)
{
	/* In the padding after a bucket, since a released struct cannot grow. */
	uintptr_t *state = &batch->buckets[0][PTRTAG_BUCKET_WORDS_].bits;

	(void)VALGRIND_MAKE_MEM_DEFINED(state, sizeof(*state));
	if (n < FEWEST_TO_SORT ||
	    __atomic_exchange_n(state, IN_USE, __ATOMIC_ACQUIRE) == IN_USE) {
		dispatch_in_runs(s, words, n, handlers, context);
		return;
	}
	(n <= MOST_TO_SORT ? dispatch_sorted : dispatch_in_batches)(
		s, words, n, handlers, batch, context);
	__atomic_store_n(state, 0, __ATOMIC_RELEASE);
}
