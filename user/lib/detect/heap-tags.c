// SPDX-License-Identifier: MIT
#include <stdatomic.h>

#include "heap-tags.h"
#include "module.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer's own name
extern void __hwasan_init(void) __attribute__((weak, visibility("default")));

/* Tagging is set up for each thread, but pointers travel between threads. */
static atomic_uintptr_t seen_tagged;
static atomic_uintptr_t opened_by_us;

void ptrtag_we_opened(uint64_t bits)
{
	opened_by_us |= (uintptr_t)bits;
}

static bool module_rules_out_tags(void)
{
	static const enum fact_id ways[] = { FACT_tbi, FACT_lam,
					     FACT_pointer_masking };
	struct ptrtag_facts module = ptrtag_unknown_facts();

	for_each(way, ways) {
		uint64_t state;

		ptrtag_module_read(&module, *way);
		state = ptrtag_fact_value(&module, *way);
		if (state != PTRTAG_ABSENT && state != PTRTAG_DISABLED)
			return false;
	}
	return true;
}

uint64_t ptrtag_heap_tags_in_use(struct tagging now)
{
	return now.in_use | (__hwasan_init ? TOP_BYTE : 0);
}

uint64_t ptrtag_heap_tags(struct tagging now)
{
	uint64_t tags = now.opened &
			~(now.blocked ? 0 : (uint64_t)opened_by_us);

	if (now.blocked && module_rules_out_tags())
		tags = 0;
	tags |= now.offered | ptrtag_heap_tags_in_use(now);
	return tags | atomic_fetch_or(&seen_tagged, (uintptr_t)tags);
}
