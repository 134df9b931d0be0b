/* SPDX-License-Identifier: MIT */
/* The worst that a host may do to a program, against its architecture's ordinary host. */
#ifndef PTRTAG_TRY_WORST_CASE_H
#define PTRTAG_TRY_WORST_CASE_H

#include "lib/util.h"

enum heap {
	PLAIN_HEAP,
	CHECKED_HEAP, /* by MTE, through glibc */
	TOP_BYTE_HEAP, /* as on Android */
};

/* A number is 0 if the host is ordinary in that. */
struct worst_case {
	unsigned int above_bits; /* mappings go above so many */
	unsigned int only_bits, page_size;
	enum heap heap;
};

struct worst_case find_worst_case(const struct ptrtag_facts *host,
				  const struct ptrtag_facts *ordinary);

struct worst_case_text {
	char text[160];
};

/* "addresses above 47 bits"; empty for an ordinary host. */
struct worst_case_text describe_worst_case(const struct worst_case *worst);

/* This process's environment, with what gives a program that heap. The list and its strings are to be freed. */
char **variables_for(enum heap heap);
void free_variables(char **variables);

#endif
