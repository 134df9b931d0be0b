/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture's file finds out for the sysfs glue. */
#ifndef PTRTAG_FACTS_H
#define PTRTAG_FACTS_H

#include <linux/init.h>
#include <linux/types.h>

enum ptrtag_state {
#define PTRTAG_STATE(id, ...) id,
#include "fact-table.h"
};

/* One member for each sysfs row of the table. Zero is unknown. */
struct ptrtag_facts {
	const char *arch;
	unsigned int word_bits, page_size;
	unsigned int cpu_va_bits, va_bits, user_bits_max, user_bits_default;
	/* This stays 0: it can change, so it is read live. */
	unsigned int mmap_rnd_bits;
	enum ptrtag_state tbi, mte, pac, lam, pointer_masking, x32;
};

static inline enum ptrtag_state ptrtag_feature(bool in_cpu, bool offered)
{
	if (offered)
		return PTRTAG_AVAILABLE;
	return in_cpu ? PTRTAG_DISABLED : PTRTAG_ABSENT;
}

/*
 * Fills in the address widths, and the features of this architecture. It runs
 * in the task that loads the module, which may be a 32-bit one, so it must not
 * use TASK_SIZE or anything else that depends on the current task.
 */
void __init ptrtag_read_arch(struct ptrtag_facts *facts);

/* vm.mmap_rnd_bits as it is now, whoever asks; or 0. */
unsigned int ptrtag_read_entropy(void);

#endif
