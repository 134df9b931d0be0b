// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "rule.h"

/* A kernel that has more address bits than this gives at least these unasked. */
#define WIDEST_SURE_WINDOW 47

#define IS_VALID_NUMBER(value, most) ((size_t)(value) <= (most))
#define IS_VALID_WORD IS_VALID_NUMBER
#define IS_VALID_POWER_OF_TWO(value, most) \
	((value) <= (most) && !((value) & ((value)-1)))
#define IS_VALID_FLAG(value, most) true
#define AND_IS_VALID(member, type, role, least, most, ...) \
	&&IS_VALID_##type(needs->member, most)

static bool needs_are_valid(const struct ptrtag_needs *needs)
{
	return !needs->reserved PTRTAG_EACH_NEED_(AND_IS_VALID);
}

int ptrtag_query_init(struct query *query, const struct ptrtag_facts *facts,
		      const struct ptrtag_needs *needs, struct ptrtag_abi_ abi)
{
	unsigned int word_bits;

	if (!needs)
		return fail_with(EINVAL);
	*query = (struct query){ .facts = ptrtag_unknown_facts(),
				 .pool_fits = !facts };
	if (!copy_extensible(&query->needs, sizeof(*needs), needs,
			     abi.needs_size))
		return fail_with(E2BIG);
	if (facts)
		copy_bytes(&query->facts, facts,
			   MIN(abi.facts_size, sizeof(*facts)));
	else
		query->facts.word_bits = PTRTAG_WORD_BITS;

	word_bits = query->facts.word_bits;
	if (!needs_are_valid(&query->needs) ||
	    (word_bits && word_bits != 32 && word_bits != 64))
		return fail_with(EINVAL);
	return 0;
}

/* What is safe in a full 32-bit word is safe in a full 64-bit one too. */
unsigned int ptrtag_word_bits(const struct query *query)
{
	return query->facts.word_bits ?: 32;
}

enum fact_id ptrtag_address_fact(const struct query *query)
{
	const struct ptrtag_facts *facts = &query->facts;
	bool is_promised = query->needs.addresses == PTRTAG_ADDRESSES_DEFAULT;
	/* No real host has that, but a caller's own facts might. */
	bool default_is_wider = facts->user_bits_max &&
				facts->user_bits_default > facts->user_bits_max;

	if (!facts->word_bits)
		return FACT_word_bits;
	return facts->user_bits_default && (is_promised || default_is_wider) ?
		       FACT_user_bits_default :
		       FACT_user_bits_max;
}

unsigned int ptrtag_address_bits(const struct query *query)
{
	return query->needs.pool_bits ?:
					(unsigned int)ptrtag_fact_value(
						&query->facts, ptrtag_address_fact(query));
}

uint64_t ptrtag_certain_heap_tags(const struct ptrtag_facts *facts)
{
	return (facts->mte == PTRTAG_ACTIVE ? MTE_TAG_BITS : 0) |
	       (facts->heap_tags_in_use == PTRTAG_MASK_UNKNOWN ?
			0 :
			facts->heap_tags_in_use);
}

static uint64_t heap_tags(const struct query *query)
{
	const struct ptrtag_facts *facts = &query->facts;

	/* An offset has no allocator's tag. */
	if (query->needs.pool_bits)
		return 0;
	return ptrtag_certain_heap_tags(facts) |
	       (query->needs.untagged_heap ? 0 : facts->heap_tag_mask);
}

uint64_t ptrtag_may_be_set(const struct query *query)
{
	uint64_t address = ptrtag_low_mask_(ptrtag_address_bits(query) ?: 64);

	return (address | heap_tags(query)) &
	       ptrtag_low_mask_(ptrtag_word_bits(query)) &
	       ~ptrtag_low_mask_(ptrtag_align_shift_(&query->needs));
}

static uint64_t ignored_by_loads(const struct ptrtag_facts *facts)
{
	return (facts->ignored_mask == PTRTAG_MASK_UNKNOWN ?
			0 :
			facts->ignored_mask) |
	       (facts->tbi == PTRTAG_ACTIVE ? TOP_BYTE : 0);
}

static bool pool_exceeds_the_limit(const struct query *query)
{
	uint64_t limit = query->facts.address_space_limit;

	return limit && limit != PTRTAG_UNLIMITED &&
	       ptrtag_low_mask_(query->needs.pool_bits) >= limit - 1;
}

/* A pool asks for no address, so it lies in the default window. */
enum fact_id ptrtag_pool_fact(const struct query *query)
{
	if (pool_exceeds_the_limit(query))
		return FACT_address_space_limit;
	return query->facts.user_bits_default ||
			       query->facts.user_bits_max > WIDEST_SURE_WINDOW ?
		       FACT_user_bits_default :
		       FACT_user_bits_max;
}

/* The program lies there too, so the pool can have at most half. */
static bool has_room_for_pool(const struct query *query)
{
	unsigned int window;

	if (query->pool_fits || !query->needs.pool_bits)
		return true;
	if (pool_exceeds_the_limit(query))
		return false;
	window = (unsigned int)ptrtag_fact_value(&query->facts,
						 ptrtag_pool_fact(query));
	if (!window)
		window = query->facts.user_bits_max ? WIDEST_SURE_WINDOW : 32;
	return query->needs.pool_bits < window;
}

bool ptrtag_judge(const struct query *query, enum ptrtag_kind kind,
		  struct raw_verdict *raw)
{
	const struct ptrtag_needs *needs = &query->needs;
	unsigned int word_bits = ptrtag_word_bits(query);
	struct ptrtag_scheme s;

	*raw = (struct raw_verdict){
		.misfit = ptrtag_misfit_(kind, needs, word_bits),
	};
	if (raw->misfit)
		return false;

	s = ptrtag_geometry_(kind, needs, word_bits);
	raw->scheme = s;
	raw->lost = ptrtag_lost_bits(s, ptrtag_may_be_set(query));
	if (needs->hardware_untag)
		raw->not_ignored = s.tag_mask << s.tag_shift &
				   ~ignored_by_loads(&query->facts);
	raw->pool_too_large = !has_room_for_pool(query);
	return !raw->lost && !raw->not_ignored && !raw->pool_too_large;
}
