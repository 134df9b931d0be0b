// SPDX-License-Identifier: MIT
/* Whether the host guarantees what a program takes for granted. */
#include <inttypes.h>

#include "checks.h"
#include "host/architectures.h"
#include "lib/bit-ranges.h"
#include "lib/choose/rule.h"

/* "@lead" is followed by "user_bits_max is 56". */
static void blame(struct assumption_verdict *verdict, enum answer answer,
		  const struct ptrtag_facts *host, enum fact_id id,
		  const char *lead)
{
	char value[FACT_TEXT_SIZE];

	verdict->answer = answer;
	verdict->obstacle = ptrtag_fact_table[id].name;
	snprintf(verdict->reason, sizeof(verdict->reason), "%s%s is %s", lead,
		 verdict->obstacle, ptrtag_fact_format(host, id, value));
}

static void require(struct assumption_verdict *verdict, bool holds,
		    const struct ptrtag_facts *host, enum fact_id id)
{
	if (!ptrtag_fact_known(host, id))
		blame(verdict, CANNOT_TELL, host, id, "");
	else if (!holds)
		blame(verdict, WILL_NOT_RUN, host, id, "");
}

static void explain_loss(struct assumption_verdict *verdict, enum answer answer,
			 const struct query *query)
{
	uint64_t address = verdict->lost & verdict->address_bits &
			   ~ALIGNMENT_BITS;
	uint64_t tags = verdict->lost & ~verdict->address_bits;
	char lead[160] = "", *end = lead;

	if (!address && !tags) {
		verdict->answer = answer;
		verdict->obstacle = "align";
		snprintf(verdict->reason, sizeof(verdict->reason),
			 "it loses %s %s, and align is %zu",
			 BITS_NAMED(verdict->lost), query->needs.align ?: 1);
		return;
	}
	if (tags)
		end += sprintf(end, "it loses %s %s, %s", BITS_NAMED(tags),
			       tags & ptrtag_certain_heap_tags(&query->facts) ?
				       "where the heap tags the top byte" :
				       "where the heap may tag the top byte");
	if (address)
		end += sprintf(end, "%s address %s %s",
			       tags ? ", and" : "it loses",
			       BITS_NAMED(address));
	stpcpy(end, ": ");
	blame(verdict, answer, &query->facts,
	      address ? ptrtag_address_fact(query) : FACT_heap_tag_mask, lead);
}

/* The one rule, for a mask that is the program's own. */
static void judge_kept(struct assumption_verdict *verdict, uint64_t kept,
		       bool sign_extended, struct query query)
{
	struct query best;

	query.facts.word_bits = query.facts.word_bits ?: 64;
	best = (struct query){ at_best(query.facts, &query.needs), query.needs,
			       false };
	/* A user's address is positive, so the sign must be a bit that is never set. */
	if (sign_extended && ptrtag_width_(kept) < query.facts.word_bits)
		kept &= ptrtag_low_mask_(ptrtag_width_(kept) - 1);
	verdict->word_bits = query.facts.word_bits;
	verdict->may_be_set = ptrtag_may_be_set(&query);
	verdict->address_bits =
		ptrtag_low_mask_(ptrtag_address_bits(&query) ?: 64);
	verdict->lost = ptrtag_lost_bits((struct ptrtag_scheme){ .kept = kept },
					 verdict->may_be_set);
	if (verdict->lost)
		explain_loss(verdict,
			     ptrtag_may_be_set(&best) & ~kept ? WILL_NOT_RUN :
								CANNOT_TELL,
			     &query);
}

/* The program lies in the window too, so one range is sure of half at most. */
static void judge_reservation(struct assumption_verdict *verdict,
			      uint64_t bytes, const struct query *query)
{
	const struct ptrtag_facts *host = &query->facts;
	enum fact_id id = spills_above_window(host) ?
				  ptrtag_address_fact(query) :
				  FACT_user_bits_default;
	uint64_t window =
		ptrtag_low_mask_((unsigned int)ptrtag_fact_value(host, id));

	require(verdict, bytes <= window, host, id);
	if (!verdict->answer && bytes - 1 > window / 2)
		blame(verdict, CANNOT_TELL, host, id,
		      "over half of the addresses may not be free in one piece: ");
	if (!verdict->answer ||
	    (host->address_space_limit && bytes >= host->address_space_limit))
		require(verdict, bytes < host->address_space_limit, host,
			FACT_address_space_limit);
}

static void judge_value(struct assumption_verdict *verdict,
			const struct assumption *assumption, struct query query)
{
	const struct ptrtag_facts *host = &query.facts;
	uint64_t value = assumption->value;

	switch (assumption->kind) {
	case KEEPS_BITS:
		judge_kept(verdict, value, assumption->sign_extended, query);
		break;
	case MAX_ADDRESS_BITS:
		query.facts.heap_tag_mask = query.facts.heap_tags_in_use = 0;
		query.facts.mte = PTRTAG_ABSENT;
		judge_kept(verdict, ptrtag_low_mask_((unsigned int)value),
			   false, query);
		break;
	case MIN_ADDRESS_BITS:
		require(verdict, value <= ptrtag_address_bits(&query), host,
			query.needs.addresses ? FACT_user_bits_default :
						ptrtag_address_fact(&query));
		break;
	case RESERVES:
		judge_reservation(verdict, value, &query);
		break;
	case MAX_PAGE_SIZE:
		require(verdict, host->page_size <= value, host,
			FACT_page_size);
		break;
	case WINDOW_BITS:
		require(verdict, host->user_bits_default == value, host,
			FACT_user_bits_default);
		if (!value)
			verdict->answer = CANNOT_TELL;
		break;
	case MAX_ENTROPY:
		require(verdict, host->mmap_rnd_bits <= value, host,
			FACT_mmap_rnd_bits);
		break;
	}
}

struct assumption_verdict judge_assumption(const struct assumption *assumption,
					   const struct ptrtag_needs *promises,
					   const struct ptrtag_facts *host)
{
	struct assumption_verdict verdict = { .answer = RUNS };
	judge_value(&verdict, assumption,
		    (struct query){ *host, promises_in(promises), false });
	/* A file only suggests what its author could have stated. */
	if (assumption->who && verdict.answer == WILL_NOT_RUN)
		verdict.answer = AT_RISK;
	return verdict;
}

void check_assumptions(struct verdict *verdict, const struct program *program,
		       const struct ptrtag_facts *host)
{
	const struct ptrtag_facts facts = process_facts(program, host);

	for_each_assumption(each, program) {
		struct assumption_verdict own =
			judge_assumption(each, &program->promises, &facts);

		if (own.answer <= verdict->answer)
			continue;
		downgrade(verdict, own.answer, "%s %s%s%s", each->who ?: "it",
			  describe_assumption(each).text,
			  own.lost || strchr(own.reason, ':') ? "; " : ", and ",
			  own.reason);
		verdict->obstacle = own.obstacle;
	}
}
