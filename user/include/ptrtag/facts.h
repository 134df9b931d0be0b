/* SPDX-License-Identifier: MIT */
/* What is known about a process or a host. */
#ifndef PTRTAG_FACTS_H
#define PTRTAG_FACTS_H

#include "base.h"

enum ptrtag_state {
	PTRTAG_UNKNOWN, /* could not be found out */
	PTRTAG_ABSENT, /* this CPU or architecture does not have it */
	PTRTAG_DISABLED, /* the hardware has it; the kernel does not offer it */
	PTRTAG_AVAILABLE, /* a process can use it, or opt in */
	PTRTAG_ACTIVE, /* in force */
};

#define PTRTAG_MASK_UNKNOWN UINT64_MAX
#define PTRTAG_UNLIMITED UINT64_MAX

/* An unknown number is 0, and an unknown @arch is empty. */
struct ptrtag_facts {
	char arch[32];
	unsigned int word_bits;
	unsigned int page_size;
	unsigned int cpu_va_bits;
	unsigned int va_bits;
	unsigned int user_bits_max;
	unsigned int user_bits_default;
	enum ptrtag_state tbi;
	enum ptrtag_state mte;
	enum ptrtag_state pac;
	enum ptrtag_state lam;
	enum ptrtag_state pointer_masking;
	enum ptrtag_state x32;
	enum ptrtag_state tagged_addr_abi;
	enum ptrtag_state ia32;
	uint64_t heap_tag_mask;
	/* What loads ignore because LAM or pointer masking is switched on. */
	uint64_t ignored_mask;
#ifndef PTRTAG_EXPORTING_
	/* The part of heap_tag_mask that no promise frees, as on Android. */
	uint64_t heap_tags_in_use;
	uint64_t pac_mask; /* the bits of a pointer that PAC signs it in */
	/* ptrtag_detect() does not look for the rest; a report has them. */
	uint64_t address_space_limit; /* in bytes, or PTRTAG_UNLIMITED */
	unsigned int mmap_rnd_bits;
	enum ptrtag_state emulated; /* PTRTAG_ACTIVE or PTRTAG_ABSENT */
#endif
};

/* Return: facts of which none is known, to fill in by hand. */
PTRTAG_INLINE struct ptrtag_facts ptrtag_unknown_facts(void)
{
	struct ptrtag_facts facts = PTRTAG_ZERO_;

	facts.heap_tag_mask = PTRTAG_MASK_UNKNOWN;
#ifndef PTRTAG_EXPORTING_
	facts.heap_tags_in_use = PTRTAG_MASK_UNKNOWN;
	facts.pac_mask = PTRTAG_MASK_UNKNOWN;
#endif
	return facts;
}

PTRTAG_API void ptrtag_detect_(struct ptrtag_facts *facts, size_t size);

/*
 * Describes the calling process. It cannot fail: what it cannot learn is
 * unknown. It is thread-safe and changes no process state.
 */
PTRTAG_INLINE void ptrtag_detect(struct ptrtag_facts *facts)
{
	ptrtag_detect_(facts, sizeof(*facts));
}

/* Return: "unknown", "absent", "disabled", "available" or "active". */
PTRTAG_API const char *ptrtag_state_name(enum ptrtag_state state);

#endif
