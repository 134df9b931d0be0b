// SPDX-License-Identifier: MIT
/* Puts a judgement into words. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "bit-ranges.h"
#include "facts.h"
#include "rule.h"

#define RANGES(mask) (ptrtag_bit_ranges(mask).text)

PRINTF_LIKE(3)
static void say(struct ptrtag_verdict *verdict, const char *obstacle,
		const char *format, ...)
{
	va_list args;

	verdict->obstacle = obstacle;
	va_start(args, format);
	vsnprintf(verdict->reason, sizeof(verdict->reason), format, args);
	va_end(args);
}

/* "@lead, and user_bits_max is 47" */
static void blame(struct ptrtag_verdict *verdict,
		  const struct question *question, enum fact_id id,
		  const char *lead, uint64_t bits)
{
	const char *name = ptrtag_fact_table[id].name;
	char value[FACT_TEXT_SIZE];

	say(verdict, name, "%s %s %s, and %s is %s", lead,
	    bits & (bits - 1) ? "bits" : "bit", RANGES(bits), name,
	    ptrtag_fact_format(&question->facts, id, value));
}

static void explain_misfit(struct ptrtag_verdict *verdict,
			   const struct question *question,
			   enum ptrtag_kind kind, enum ptrtag_misfit misfit)
{
	const struct ptrtag_needs *needs = &question->needs;
	unsigned int word_bits = ptrtag_word_bits(question);

	switch (misfit) {
	case PTRTAG_MISFIT_WORD:
		say(verdict, "word_bits",
		    "needs a 64-bit word, and word_bits is %s",
		    question->facts.word_bits ? "32" : "unknown");
		break;
	case PTRTAG_MISFIT_OFFSET:
		say(verdict, "pool_bits",
		    "holds an offset, which neither a load nor a scanner can follow");
		break;
	case PTRTAG_MISFIT_DOUBLES:
		say(verdict, "doubles", "%s",
		    ptrtag_doubles_held_(kind) ? "holds most doubles, not all" :
						 "holds no doubles");
		break;
	case PTRTAG_MISFIT_HARDWARE_UNTAG:
		say(verdict, "hardware_untag", "%s",
		    needs->hardware_untag ? "no hardware ignores its tag" :
					    "is only for hardware_untag");
		break;
	case PTRTAG_MISFIT_SCANNER:
		say(verdict, "scanner_safe",
		    "hides the pointer from conservative scanners");
		break;
	case PTRTAG_MISFIT_TAG_BITS:
		say(verdict, "tag_bits", "has room for %u tag bits, not %u",
		    ptrtag_tag_room_(kind, needs, word_bits), needs->tag_bits);
		break;
	case PTRTAG_MISFIT_INT_BITS:
		say(verdict, "int_bits", "holds integers of %u bits, not %u",
		    ptrtag_geometry_(kind, needs, word_bits).int_bits,
		    needs->int_bits);
		break;
	case PTRTAG_FITS:
		break;
	}
}

static enum fact_id width_fact(const struct question *question)
{
	if (!question->facts.word_bits)
		return FACT_word_bits;
	if (question->needs.addresses == PTRTAG_ADDRESSES_DEFAULT &&
	    question->facts.user_bits_default)
		return FACT_user_bits_default;
	return FACT_user_bits_max;
}

static void explain_loss(struct ptrtag_verdict *verdict,
			 const struct question *question,
			 const struct judgement *judgement)
{
	uint64_t kept = judgement->scheme.kept, lost = judgement->lost;
	uint64_t lowest_kept = kept & -kept;
	uint64_t address =
		ptrtag_low_mask_(ptrtag_address_bits(question) ?: 64);
	enum fact_id culprit = FACT_heap_tag_mask;

	if (lost & (lowest_kept - 1)) {
		say(verdict, "align",
		    "needs pointers aligned to %llu bytes, and align is %zu",
		    (unsigned long long)lowest_kept,
		    question->needs.align ?: 1);
		return;
	}
	if (question->needs.pool_bits) {
		say(verdict, "pool_bits",
		    "loses offset bits %s, and pool_bits is %u", RANGES(lost),
		    question->needs.pool_bits);
		return;
	}
	if (lost & address) {
		culprit = width_fact(question);
		lost &= address;
	} else if (question->needs.untagged_heap) {
		culprit = question->facts.mte == PTRTAG_ACTIVE ?
				  FACT_mte :
				  FACT_heap_tags_in_use;
	}
	blame(verdict, question, culprit, "loses", lost);
}

static void explain_pool(struct ptrtag_verdict *verdict,
			 const struct question *question)
{
	enum fact_id id = question->facts.user_bits_default ||
					  question->facts.user_bits_max > 47 ?
				  FACT_user_bits_default :
				  FACT_user_bits_max;
	const char *name = ptrtag_fact_table[id].name;
	char value[FACT_TEXT_SIZE];

	say(verdict, name, "needs room for a pool of 2^%u bytes, and %s is %s",
	    question->needs.pool_bits, name,
	    ptrtag_fact_format(&question->facts, id, value));
}

/* The feature through which this architecture could ignore a tag. */
static enum fact_id untagging_fact(const struct ptrtag_facts *facts)
{
	if (facts->tbi != PTRTAG_ABSENT)
		return FACT_tbi;
	if (facts->pointer_masking != PTRTAG_ABSENT)
		return FACT_pointer_masking;
	return FACT_lam;
}

static void explain_not_ignored(struct ptrtag_verdict *verdict,
				const struct question *question, uint64_t bits)
{
	enum fact_id id = untagging_fact(&question->facts);

	blame(verdict, question, id, "loads do not ignore", bits);
	if (ptrtag_fact_value(&question->facts, id) == PTRTAG_AVAILABLE)
		strncat(verdict->reason, ": see ptrtag_enable_untagging()",
			sizeof(verdict->reason) - strlen(verdict->reason) - 1);
}

int ptrtag_explain_(const struct ptrtag_facts *facts,
		    const struct ptrtag_needs *needs, enum ptrtag_kind kind,
		    struct ptrtag_verdict *verdict, struct ptrtag_abi_ abi)
{
	struct judgement judgement;
	struct question question;
	bool safe;
	int err;

	if (!facts || !verdict || kind < PTRTAG_LOW_BITS ||
	    kind > PTRTAG_LAST_KIND)
		return fail_with(EINVAL);
	err = ptrtag_pose(&question, facts, needs, abi);
	if (err)
		return err;

	safe = ptrtag_judge(&question, kind, &judgement);
	verdict->may_be_set = ptrtag_may_be_set(&question);
	verdict->lost = judgement.lost;
	if (safe)
		say(verdict, NULL, "keeps bits %s, and %s may have only %s set",
		    RANGES(judgement.scheme.kept),
		    question.needs.pool_bits ? "an offset" : "a pointer",
		    RANGES(verdict->may_be_set));
	else if (judgement.misfit)
		explain_misfit(verdict, &question, kind, judgement.misfit);
	else if (judgement.lost)
		explain_loss(verdict, &question, &judgement);
	else if (judgement.pool_too_large)
		explain_pool(verdict, &question);
	else
		explain_not_ignored(verdict, &question, judgement.not_ignored);
	return safe ? 0 : fail_with(ERANGE);
}
