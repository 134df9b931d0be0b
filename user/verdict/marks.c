// SPDX-License-Identifier: MIT
/* What sanitizers and memory tagging need of the host. */
#include <string.h>

#include "checks.h"

#define SHADOW_MEMORY \
	(MARK(ASAN) | MARK(HWASAN) | MARK(LSAN) | MARK(MSAN) | MARK(TSAN))

/* The least that any of the 64-bit runtimes reserves. */
#define LEAST_SHADOW_BYTES BIT(40)

void check_marks(struct verdict *verdict, const struct program *program,
		 const struct ptrtag_facts *host)
{
	bool x86 = !strcmp(host->arch, "x86_64");

	/*
	 * Code that tags its stack or globals uses MTE's instructions. A
	 * request for a tagged heap is merely ignored without them.
	 */
	if (program->marks & (MARK(MTE_STACK) | MARK(MTE_GLOBALS)))
		require_feature(verdict, "its tagging of the stack or globals",
				"mte", host->mte,
				host->mte == PTRTAG_ABSENT ? WILL_NOT_RUN :
							     CANNOT_TELL);

	/* On x86 it also has a mode that uses page aliases instead. */
	if (program->marks & MARK(HWASAN))
		require_feature(verdict, "HWASan",
				x86 ? "lam" : "tagged_addr_abi",
				x86 ? host->lam : host->tagged_addr_abi,
				x86 ? CANNOT_TELL : WILL_NOT_RUN);

	if (program->marks & SHADOW_MEMORY && program->abi.word_bits == 64 &&
	    host->address_space_limit &&
	    host->address_space_limit < LEAST_SHADOW_BYTES)
		downgrade(
			verdict, WILL_NOT_RUN,
			"a sanitizer reserves terabytes, and address_space_limit is %llu",
			(unsigned long long)host->address_space_limit);
}
