/* SPDX-License-Identifier: MIT */
/* Holding a scheme against a platform. Everything here is pure. */
#ifndef PTRTAG_LIB_CHOOSE_RULE_H
#define PTRTAG_LIB_CHOOSE_RULE_H

#include "../facts.h"

struct query {
	struct ptrtag_facts facts;
	struct ptrtag_needs needs;
	/*
	 * Set when asking about this process, where ptrtag_pool_init() finds
	 * that out.
	 */
	bool pool_fits;
};

/* A struct ptrtag_verdict before it is put into words. */
struct raw_verdict {
	enum ptrtag_misfit misfit; /* the rest is set only if this is FITS */
	struct ptrtag_scheme scheme;
	uint64_t lost; /* may be set, and is not kept */
	uint64_t not_ignored; /* hardware_untag: tag bits that loads would use */
	bool pool_too_large;
};

/*
 * Copies a caller's structs, whose sizes may differ from ours, and validates
 * them. With no @facts, nothing is known but this program's word.
 */
int ptrtag_query_init(struct query *query, const struct ptrtag_facts *facts,
		      const struct ptrtag_needs *needs, struct ptrtag_abi_ abi);

unsigned int ptrtag_word_bits(const struct query *query);

/* The fact that bounds the addresses that the needs leave in play. */
enum fact_id ptrtag_address_fact(const struct query *query);

/* The fact that bounds the size of a pool. */
enum fact_id ptrtag_pool_fact(const struct query *query);

/* The address width that the needs leave in play; 0 if it is unknown. */
unsigned int ptrtag_address_bits(const struct query *query);

uint64_t ptrtag_may_be_set(const struct query *query);

/* Those of them that an allocator tags, whatever the program promises. */
uint64_t ptrtag_certain_heap_tags(const struct ptrtag_facts *facts);

/* Returns whether @kind is safe. */
bool ptrtag_judge(const struct query *query, enum ptrtag_kind kind,
		  struct raw_verdict *raw);

#endif
