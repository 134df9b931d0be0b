// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "common/print.h"
#include "lib/bit-ranges.h"
#include "lib/choose/rule.h"
#include "obstacles.h"

static char *describe_heap(const struct ptrtag_facts *host)
{
	const uint64_t mask = host->heap_tag_mask;

	if (mask == PTRTAG_MASK_UNKNOWN)
		return copy_or_die("it is not known which bits the heap tags");
	if (mask == MTE_TAG_BITS)
		return format_or_die("MTE may tag %s %s", BITS_NAMED(mask));
	return format_or_die("the heap %s %s %s",
			     mask == ptrtag_certain_heap_tags(host) ? "tags" :
								      "may tag",
			     BITS_NAMED(mask));
}

/* NULL for a fact that has no words here. */
static char *describe_fact(const struct ptrtag_facts *host, enum fact_id id)
{
	if (id < NR_FACTS && !ptrtag_fact_known(host, id))
		return format_or_die("%s is not known",
				     id == FACT_user_bits_max ?
					     "the width of addresses" :
					     ptrtag_fact_table[id].name);
	switch (id) {
	case FACT_word_bits:
		return format_or_die("pointers have %u bits", host->word_bits);
	case FACT_user_bits_max:
		return format_or_die(
			"addresses have up to %u bits%s", host->user_bits_max,
			host->user_bits_max == 56 ? " (5-level paging)" : "");
	case FACT_user_bits_default:
		return format_or_die("the default window has %u bits",
				     host->user_bits_default);
	case FACT_page_size:
		return format_or_die("pages are %s",
				     size_text(host->page_size).text);
	case FACT_address_space_limit:
		return format_or_die("ulimit -v is %s",
				     size_text(host->address_space_limit).text);
	default:
		return NULL;
	}
}

static enum fact_id fact_called(const char *name)
{
	for_each_host_fact(id)
		if (!strcmp(name, ptrtag_fact_table[id].name))
			return id;
	return NR_FACTS;
}

/* Both the address and the heap may have bits in @lost. NULL if the host is not to blame. */
static char *describe_host(const struct query *query, const char *obstacle,
			   uint64_t lost)
{
	const uint64_t address =
		ptrtag_low_mask_(ptrtag_address_bits(query) ?: 64);
	char *width, *heap, *both;

	if (fact_called(obstacle) == NR_FACTS || !(lost & ~address))
		return describe_fact(&query->facts, fact_called(obstacle));
	heap = describe_heap(&query->facts);
	if (!(lost & address))
		return heap;
	width = describe_fact(&query->facts, ptrtag_address_fact(query));
	both = format_or_die("%s and %s", width, heap);
	free(width);
	free(heap);
	return both;
}

char *describe_unsafe_scheme(const struct ptrtag_facts *host,
			     const struct ptrtag_needs *needs,
			     enum ptrtag_kind kind)
{
	struct ptrtag_verdict why;

	if (ptrtag_explain(host, needs, kind, &why) != -ERANGE)
		return copy_or_die("the program's note is from a newer ptrtag");
	return describe_host(&(struct query){ *host, *needs, false }, why.obstacle, why.lost) ?:
		       format_or_die("%s %s", ptrtag_kind_name(kind),
				     why.reason);
}

char *describe_failed_assumption(const struct ptrtag_facts *host,
				 const struct assumption *assumption,
				 const struct ptrtag_needs *promises)
{
	const struct assumption_verdict verdict =
		judge_assumption(assumption, promises, host);
	char *why, *text;

	if (verdict.answer == RUNS)
		return NULL;
	why = describe_host(&(struct query){ *host, *promises, false },
			    verdict.obstacle, verdict.lost);
	text = format_or_die(
		"the program %s, %s %s", describe_assumption(assumption).text,
		verdict.answer == CANNOT_TELL ? "which may not hold:" : "but",
		why ?: verdict.reason);
	free(why);
	return text;
}
