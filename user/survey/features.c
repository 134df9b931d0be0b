// SPDX-License-Identifier: MIT
#include "features.h"

const struct feature features[NR_FEATURES] = {
	{ "high_addresses", NR_FACTS, USE_HIGH_MAPPINGS },
	{ "x32", FACT_x32, USE_X32 },
	{ "lam", FACT_lam, USE_LAM },
	/* Loads through a tag cannot be counted; opting in to the ABI can. */
	{ "tbi", FACT_tbi, USE_TAGGED_ADDR_ABI },
	{ "mte", FACT_mte, USE_MTE },
};

enum ptrtag_state feature_state(const struct feature *feature,
				const struct ptrtag_facts *facts)
{
	if (feature->fact != NR_FACTS)
		return (enum ptrtag_state)ptrtag_fact_value(facts,
							    feature->fact);
	if (!facts->user_bits_max || !facts->user_bits_default)
		return PTRTAG_UNKNOWN;
	return facts->user_bits_max > facts->user_bits_default ?
		       PTRTAG_AVAILABLE :
		       PTRTAG_ABSENT;
}
