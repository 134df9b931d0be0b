/* SPDX-License-Identifier: MIT */
/*
 * The one verdict: a program's assumptions, held against a host. Every command
 * gets its answer here, so no two can disagree.
 */
#ifndef PTRTAG_VERDICT_VERDICT_H
#define PTRTAG_VERDICT_VERDICT_H

#include "schemes.h"

/* From best to worst. */
enum answer {
	RUNS,
	CANNOT_TELL,
	WILL_NOT_RUN,
	NR_ANSWERS
};

struct verdict {
	enum answer answer;
	char reason[256]; /* empty if it runs */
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

/* What a process of this program would find on the host. */
struct ptrtag_facts process_facts(const struct program *program,
				  const struct ptrtag_facts *host);

const char *answer_name(enum answer answer);

/* "safe", "unsafe", "unknown" or "not declared". */
const char *tagging_name(const struct program *program,
			 const struct verdict *verdict);

#endif
