// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "rule.h"

static bool needs_are_valid(const struct ptrtag_needs *needs)
{
	return needs->tag_bits <= 64 && needs->int_bits <= 64 &&
	       needs->pool_bits <= 64 && !needs->reserved &&
	       needs->align <= PTRTAG_MAX_ALIGN &&
	       !(needs->align & (needs->align - 1)) &&
	       (unsigned int)needs->addresses <= PTRTAG_ADDRESSES_DEFAULT &&
	       (unsigned int)needs->doubles <= PTRTAG_DOUBLES_ALL;
}

int ptrtag_pose(struct question *question, const struct ptrtag_facts *facts,
		const struct ptrtag_needs *needs, struct ptrtag_abi_ abi)
{
	unsigned int word_bits;

	if (!needs)
		return fail_with(EINVAL);
	*question = (struct question){ .facts = ptrtag_unknown_facts(),
				       .pool_fits = !facts };
	if (!copy_extensible(&question->needs, sizeof(*needs), needs,
			     abi.needs_size))
		return fail_with(E2BIG);
	if (facts)
		memcpy(&question->facts, facts,
		       MIN(abi.facts_size, sizeof(*facts)));
	else
		question->facts.word_bits = PTRTAG_WORD_BITS;

	word_bits = question->facts.word_bits;
	if (!needs_are_valid(&question->needs) ||
	    (word_bits && word_bits != 32 && word_bits != 64))
		return fail_with(EINVAL);
	return 0;
}

/* What is safe in a full 32-bit word is safe in a full 64-bit one too. */
unsigned int ptrtag_word_bits(const struct question *question)
{
	return question->facts.word_bits ?: 32;
}

unsigned int ptrtag_address_bits(const struct question *question)
{
	const struct ptrtag_facts *facts = &question->facts;

	if (question->needs.pool_bits)
		return question->needs.pool_bits;
	if (!facts->word_bits)
		return 0;
	if (question->needs.addresses == PTRTAG_ADDRESSES_DEFAULT &&
	    facts->user_bits_default)
		return facts->user_bits_default;
	if (!facts->user_bits_max)
		return 0;
	return MAX(facts->user_bits_max, facts->user_bits_default);
}

uint64_t ptrtag_certain_heap_tags(const struct ptrtag_facts *facts)
{
	return (facts->mte == PTRTAG_ACTIVE ? MTE_TAG_BITS : 0) |
	       (facts->heap_tags_in_use == PTRTAG_MASK_UNKNOWN ?
			0 :
			facts->heap_tags_in_use);
}

static uint64_t heap_tags(const struct question *question)
{
	const struct ptrtag_facts *facts = &question->facts;

	/* An offset has no allocator's tag. */
	if (question->needs.pool_bits)
		return 0;
	return ptrtag_certain_heap_tags(facts) |
	       (question->needs.untagged_heap ? 0 : facts->heap_tag_mask);
}

uint64_t ptrtag_may_be_set(const struct question *question)
{
	uint64_t address =
		ptrtag_low_mask_(ptrtag_address_bits(question) ?: 64);

	return (address | heap_tags(question)) &
	       ptrtag_low_mask_(ptrtag_word_bits(question)) &
	       ~ptrtag_low_mask_(ptrtag_align_shift_(&question->needs));
}

static uint64_t ignored_by_loads(const struct ptrtag_facts *facts)
{
	return facts->ignored_mask |
	       (facts->tbi == PTRTAG_ACTIVE ? TOP_BYTE : 0);
}

/*
 * A pool asks for no address, so it lies in the default window, beside the
 * program. No window is narrower than 32 bits, and where the kernel has more
 * than 47, it gives at least those.
 */
static bool has_room_for_pool(const struct question *question)
{
	const struct ptrtag_facts *facts = &question->facts;
	unsigned int window = facts->user_bits_default ?:
				      MIN(facts->user_bits_max ?: 32, 47);

	return question->pool_fits || question->needs.pool_bits < window;
}

bool ptrtag_judge(const struct question *question, enum ptrtag_kind kind,
		  struct judgement *judgement)
{
	const struct ptrtag_needs *needs = &question->needs;
	unsigned int word_bits = ptrtag_word_bits(question);
	struct ptrtag_scheme s;

	*judgement = (struct judgement){
		.misfit = ptrtag_misfit_(kind, needs, word_bits),
	};
	if (judgement->misfit)
		return false;

	s = ptrtag_geometry_(kind, needs, word_bits);
	judgement->scheme = s;
	judgement->lost = ptrtag_lost_bits(s, ptrtag_may_be_set(question));
	if (needs->hardware_untag)
		judgement->not_ignored = s.tag_mask << s.tag_shift &
					 ~ignored_by_loads(&question->facts);
	judgement->pool_too_large = !has_room_for_pool(question);
	return !judgement->lost && !judgement->not_ignored &&
	       !judgement->pool_too_large;
}
