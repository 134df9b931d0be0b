// SPDX-License-Identifier: MIT
/* Puts a verdict into words. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "../bit-ranges.h"
#include "../facts.h"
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
static void blame(struct ptrtag_verdict *verdict, const struct query *query,
		  enum fact_id id, const char *lead, uint64_t bits)
{
	const char *name = ptrtag_fact_table[id].name;
	char value[FACT_TEXT_SIZE];

	say(verdict, name, "%s %s %s, and %s is %s", lead, BITS_NAMED(bits),
	    name, ptrtag_fact_format(&query->facts, id, value));
}

/* What a row of the table of schemes allows. */
struct limits {
	unsigned int tag_bits, int_bits;
	bool holds_most_doubles;
};

/* clang-format off */
#define LIMITS_OF_ROW(kind, number, id, name, narrowest, most, widest, clear,  \
		      held, ...)                                               \
	[kind] = { most, widest, PTRTAG_HOLDS_##held##_(PTRTAG_DOUBLES_MOST) },
/* clang-format on */

static struct limits limits_of(const struct query *query, enum ptrtag_kind kind)
{
	PTRTAG_TERMS_(query->needs, ptrtag_word_bits(query));
	const struct limits all[] = { PTRTAG_EACH_SCHEME_(LIMITS_OF_ROW, 0) };

	return all[kind];
}

static void explain_misfit(struct ptrtag_verdict *verdict,
			   const struct query *query, enum ptrtag_kind kind,
			   enum ptrtag_misfit misfit)
{
	const struct ptrtag_needs *needs = &query->needs;
	const struct limits limits = limits_of(query, kind);

	switch (misfit) {
	case PTRTAG_MISFIT_WORD:
		say(verdict, "word_bits",
		    "needs a 64-bit word, and word_bits is %s",
		    query->facts.word_bits ? "32" : "unknown");
		break;
	case PTRTAG_MISFIT_OFFSET:
		say(verdict, "pool_bits",
		    "holds an offset, which neither a load nor a scanner can follow");
		break;
	case PTRTAG_MISFIT_DOUBLES:
		say(verdict, "doubles", "%s",
		    !needs->doubles	      ? "is only for doubles" :
		    limits.holds_most_doubles ? "holds most doubles, not all" :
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
		    limits.tag_bits, needs->tag_bits);
		break;
	case PTRTAG_MISFIT_INT_BITS:
		if (limits.int_bits)
			say(verdict, "int_bits",
			    "holds integers of %u bits, not %u",
			    limits.int_bits, needs->int_bits);
		else
			say(verdict, "int_bits",
			    "holds integers only under a tag of their own");
		break;
	case PTRTAG_FITS:
		break;
	}
}

static void explain_loss(struct ptrtag_verdict *verdict,
			 const struct query *query,
			 const struct raw_verdict *raw)
{
	uint64_t kept = raw->scheme.kept, lost = raw->lost;
	uint64_t lowest_kept = kept & -kept;
	uint64_t address = ptrtag_low_mask_(ptrtag_address_bits(query) ?: 64);
	enum fact_id culprit = FACT_heap_tag_mask;

	if (lost & (lowest_kept - 1)) {
		say(verdict, "align",
		    "needs pointers aligned to %llu bytes, and align is %zu",
		    (unsigned long long)lowest_kept, query->needs.align ?: 1);
		return;
	}
	if (query->needs.pool_bits) {
		say(verdict, "pool_bits",
		    "loses offset bits %s, and pool_bits is %u", RANGES(lost),
		    query->needs.pool_bits);
		return;
	}
	if (lost & address) {
		culprit = ptrtag_address_fact(query);
		lost &= address;
	} else if (query->needs.untagged_heap) {
		culprit = query->facts.mte == PTRTAG_ACTIVE ?
				  FACT_mte :
				  FACT_heap_tags_in_use;
	}
	blame(verdict, query, culprit, "loses", lost);
}

static void explain_pool(struct ptrtag_verdict *verdict,
			 const struct query *query)
{
	enum fact_id id = ptrtag_pool_fact(query);
	const char *name = ptrtag_fact_table[id].name;
	char value[FACT_TEXT_SIZE];

	say(verdict, name, "needs room for a pool of 2^%u bytes, and %s is %s",
	    query->needs.pool_bits, name,
	    ptrtag_fact_format(&query->facts, id, value));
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
				const struct query *query, uint64_t bits)
{
	enum fact_id id = untagging_fact(&query->facts);

	blame(verdict, query, id, "loads do not ignore", bits);
	if (ptrtag_fact_value(&query->facts, id) == PTRTAG_AVAILABLE)
		strncat(verdict->reason, ": see ptrtag_enable_untagging()",
			sizeof(verdict->reason) - strlen(verdict->reason) - 1);
}

int ptrtag_explain_(const struct ptrtag_facts *facts,
		    const struct ptrtag_needs *needs, enum ptrtag_kind kind,
		    struct ptrtag_verdict *verdict, struct ptrtag_abi_ abi)
{
	struct raw_verdict raw;
	struct query query;
	bool safe;
	int err;

	if (!facts || !verdict || !is_kind(kind))
		return fail_with(EINVAL);
	err = ptrtag_query_init(&query, facts, needs, abi);
	if (err)
		return err;

	safe = ptrtag_judge(&query, kind, &raw);
	verdict->may_be_set = ptrtag_may_be_set(&query);
	verdict->lost = raw.lost;
	if (safe)
		say(verdict, NULL, "keeps bits %s, and %s may have only %s set",
		    RANGES(raw.scheme.kept),
		    query.needs.pool_bits ? "an offset" : "a pointer",
		    RANGES(verdict->may_be_set));
	else if (raw.misfit)
		explain_misfit(verdict, &query, kind, raw.misfit);
	else if (raw.lost)
		explain_loss(verdict, &query, &raw);
	else if (raw.pool_too_large)
		explain_pool(verdict, &query);
	else
		explain_not_ignored(verdict, &query, raw.not_ignored);
	return safe ? 0 : fail_with(ERANGE);
}
