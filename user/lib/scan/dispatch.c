// SPDX-License-Identifier: MIT
/*
 * Batch dispatch. Words drop into a bucket for each handler, which is run when
 * it is full. A tag that dominates would make each drop wait for the one
 * before, so a vector pass takes such tags out first.
 */
#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "../valgrind.h"
#include "path.h"

#define FALLBACK PTRTAG_SET_TAGS
#define DROP_RUN 512
/* A place is a bucket's number, with the slot in the top bits, where it wraps. */
#define ONE_SLOT (UINT32_MAX / PTRTAG_BUCKET_WORDS_ + 1)
#define SAMPLE 64
#define HOT_IN_SAMPLE (SAMPLE * 3 / 8)
#define CANDIDATES 3
#define FEWEST_TO_GROUP 4
#define MOST_OF_FEW 1024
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

/* The word's tag if that has a handler, and otherwise FALLBACK. */
PTRTAG_HELPER_ size_t handled_as(const struct ptrtag_scheme *s, ptrtag_word w,
				 const struct ptrtag_handlers *handlers)
{
	uintptr_t tag = ptrtag_case(*s, w);

	return tag < MIN(handlers->nr_tags, PTRTAG_SET_TAGS) &&
			       handlers->by_tag[tag] ?
		       tag :
		       FALLBACK;
}

/*
 * If one of the first words has a tag that dominates, this moves all with that tag to
 * batch->hot, and returns it. Otherwise it returns FALLBACK.
 */
static size_t take_hot_tag(const struct ptrtag_scheme *s,
			   const ptrtag_word **words, size_t *n,
			   const struct ptrtag_handlers *handlers,
			   struct ptrtag_batch *batch, size_t *found)
{
	const struct scan_path *path = ptrtag_vector_path();

	/* If the last one turned out to be rare, the sample misleads. */
	if (!path || *n < SAMPLE || *found < *n / 8)
		return FALLBACK;
	for (size_t i = 0; i < CANDIDATES; i++) {
		size_t tag = handled_as(s, (*words)[i], handlers);

		if (tag == FALLBACK ||
		    path->sets.count_one(*words, SAMPLE, ptrtag_type_bits_(*s),
					 ptrtag_marks_(*s, tag)) <
			    HOT_IN_SAMPLE)
			continue;
		*found = path->partition(s, *words, *n, tag, batch->hot,
					 batch->rest);
		*words = batch->rest;
		*n -= *found;
		return tag;
	}
	return FALLBACK;
}

static void dispatch_chunk(struct dispatcher *d, const ptrtag_word *words,
			   size_t n)
{
	size_t tag, found = n;

	while ((tag = take_hot_tag(&d->s, &words, &n, d->handlers, d->batch,
				   &found)) != FALLBACK) {
		empty_bucket(d, tag); /* earlier words go first */
		run(d, tag, d->batch->hot, found);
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

/* A bit for each of the 64 @counts, none above 127, that is at least @least. */
static uint64_t at_least(const uint8_t *counts, unsigned int least)
{
	const uint64_t ones = UINT64_MAX / 255;
	uint64_t bits = 0, eight;

#pragma GCC unroll 8
	for (size_t i = 0; i < 64; i += 8) {
		memcpy(&eight, counts + i, sizeof(eight));
		eight = (le64toh(eight) + (128 - least) * ones) >> 7 & ones;
		/* The multiplication moves bit 0 of each byte into the top byte. */
		bits |= eight * 0x0102040810204080 >> 56 << i;
	}
	return bits;
}

/* Runs the handlers of the tags from @first on that have a bit in @tags. */
PTRTAG_HELPER_ void run_each(uint64_t tags, size_t first, const uint8_t *counts,
			     const struct ptrtag_handlers *handlers,
			     const struct ptrtag_batch *batch, void *context)
{
	for (; tags; tags &= tags - 1) {
		size_t tag = first + (size_t)__builtin_ctzll(tags);

		handlers->by_tag[tag](batch->buckets[tag], counts[tag],
				      context);
	}
}

/* For so few, setting up a dispatcher would cost more than the words do. */
static __attribute__((noinline)) void
dispatch_few(const struct ptrtag_scheme *scheme, const ptrtag_word *words,
	     size_t n, const struct ptrtag_handlers *handlers,
	     struct ptrtag_batch *batch, void *context)
{
	const struct ptrtag_scheme s = *scheme;
	const struct ptrtag_handlers known = *handlers;
	uint8_t counts[FALLBACK + 1] = { 0 };
	size_t tag, found = n;

	while ((tag = take_hot_tag(scheme, &words, &n, handlers, batch,
				   &found)) != FALLBACK)
		handlers->by_tag[tag](batch->hot, found, context);
	for (size_t i = 0; i < n; i++) {
		size_t bucket = handled_as(&s, words[i], &known),
		       slot = counts[bucket];

		batch->buckets[bucket][slot] = words[i];
		counts[bucket] = (uint8_t)((slot + 1) % PTRTAG_BUCKET_WORDS_);
		if (PTRTAG_RARELY_(slot == PTRTAG_BUCKET_WORDS_ - 1) &&
		    handler_of(handlers, bucket))
			handler_of(handlers, bucket)(batch->buckets[bucket],
						     slot + 1, context);
	}
	for (tag = 0; tag < MIN(handlers->nr_tags, PTRTAG_SET_TAGS);
	     tag += 64) {
		uint64_t one = at_least(counts + tag, 1),
			 two = at_least(counts + tag, 2),
			 more = at_least(counts + tag, 3);

		/* By length, so that the CPU can guess when a handler's loop ends. */
		run_each(one & ~two, tag, counts, handlers, batch, context);
		run_each(two & ~more, tag, counts, handlers, batch, context);
		run_each(more, tag, counts, handlers, batch, context);
	}
	if (counts[FALLBACK] && handlers->fallback)
		handlers->fallback(batch->buckets[FALLBACK], counts[FALLBACK],
				   context);
}

void ptrtag_dispatch_(const struct ptrtag_scheme *s, const ptrtag_word *words,
		      size_t n, const struct ptrtag_handlers *handlers,
		      struct ptrtag_batch *batch, void *context)
{
	/* In the padding after a bucket, since a released struct cannot grow. */
	uintptr_t *state = &batch->buckets[0][PTRTAG_BUCKET_WORDS_].bits;

	(void)VALGRIND_MAKE_MEM_DEFINED(state, sizeof(*state));
	if (n < FEWEST_TO_GROUP ||
	    __atomic_exchange_n(state, IN_USE, __ATOMIC_ACQUIRE) == IN_USE) {
		dispatch_in_runs(s, words, n, handlers, context);
		return;
	}
	(n <= MOST_OF_FEW ? dispatch_few : dispatch_in_batches)(
		s, words, n, handlers, batch, context);
	__atomic_store_n(state, 0, __ATOMIC_RELEASE);
}
