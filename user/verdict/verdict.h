/* SPDX-License-Identifier: MIT */
/*
 * The one verdict: a program's assumptions, held against a host. Every command
 * gets its answer here, so no two can disagree.
 */
#ifndef PTRTAG_VERDICT_VERDICT_H
#define PTRTAG_VERDICT_VERDICT_H

#include "program/files/files.h"
#include "schemes.h"

/* From best to worst. */
enum answer {
	RUNS,
	CANNOT_TELL,
	AT_RISK, /* it assumes something that the host does not guarantee */
	WILL_NOT_RUN,
	NR_ANSWERS
};

struct verdict {
	enum answer answer;
	char reason[768]; /* empty if it runs */
	const char *
		obstacle; /* the fact in the way, if an assumption decided it */
	enum answer tagging; /* the answer for the declared needs alone */
	struct scheme_verdict
		schemes[MAX_DECLARATIONS]; /* for each declaration */
};

enum host_place {
	ANY_MACHINE, /* only its facts are known */
	THIS_MACHINE, /* its files and limits can be looked at too */
};

struct verdict judge(const struct program *program,
		     const struct ptrtag_facts *host, enum host_place place);

/* The same for a file with its libraries. */
struct verdict judge_linked(const struct linked_program *linked,
			    const struct ptrtag_facts *host,
			    enum host_place place);

/* Whether it is a member that the host has no use for, as the archive has others for it. */
bool is_packed_for_other_hosts(const struct linked_program *linked,
			       const struct ptrtag_facts *host);

/* One part of a verdict. */
struct assumption_verdict {
	enum answer answer;
	const char *
		obstacle; /* the fact or promise in the way; NULL if it holds */
	char reason[224];
	/* Only for the bits that it keeps. What may be set and is no address is a tag. */
	unsigned int word_bits;
	uint64_t may_be_set, address_bits, lost;
};

struct assumption_verdict judge_assumption(const struct assumption *assumption,
					   const struct ptrtag_needs *promises,
					   const struct ptrtag_facts *host);

/* Of the declaration's kinds that have room for its needs, the one that loses fewest bits. */
enum ptrtag_kind nearest_miss(const struct declaration *declared,
			      const struct ptrtag_facts *facts);

/* For so many verdicts with each answer. */
int exit_status_of(const size_t answers[NR_ANSWERS]);

/* What a process of this program would find on the host. */
struct ptrtag_facts process_facts(const struct program *program,
				  const struct ptrtag_facts *host);

const char *answer_name(enum answer answer);

/* "safe", "unsafe", "unknown" or "not declared". */
const char *tagging_name(const struct program *program,
			 const struct verdict *verdict);

#endif
