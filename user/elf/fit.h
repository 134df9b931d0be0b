/* SPDX-License-Identifier: MIT */
/* Holding a binary against a host. */
#ifndef PTRTAG_ELF_FIT_H
#define PTRTAG_ELF_FIT_H

#include "binary.h"

/* A later one overrides an earlier one. */
enum outlook {
	RUNS,
	CANNOT_TELL,
	WILL_NOT_RUN,
	NR_OUTLOOKS
};

struct fit {
	enum outlook outlook;
	char reason[256]; /* empty if it runs */
	enum outlook tagging; /* the same, for the declared needs alone */
	/* For each declaration, the safe scheme that it would use, or 0. */
	enum ptrtag_kind schemes[MAX_DECLARATIONS];
};

struct fit fit_binary(const struct binary *binary,
		      const struct ptrtag_facts *host);

/* Adds what no report says, for a binary that is to run on this very machine. */
void fit_this_machine(struct fit *fit, const struct binary *binary);

/* What a process of this binary would find on the host. */
struct ptrtag_facts process_facts(const struct binary *binary,
				  const struct ptrtag_facts *host);

const char *outlook_name(enum outlook outlook);

/* "safe", "unsafe", "unknown" or "not declared". */
const char *tagging_name(const struct binary *binary, const struct fit *fit);

/* The layout id of a fixed scheme; 0 if it is not fixed, or cannot meet the needs. */
uint64_t declared_layout(const struct binary *binary,
			 const struct declaration *declaration);

#endif
