// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "../bit-ranges.h"
#include "heap-tags.h"
#include "os.h"

static bool syscalls_accept(uint64_t ignored)
{
	struct utsname names;
	/*
	 * Leave MTE's bits alone, as a wrong tag would fault. The other ignored
	 * bits are enough for the test.
	 */
	uintptr_t tagged = (uintptr_t)&names ^
			   (uintptr_t)(ignored & ~MTE_TAG_BITS);

	return tagged != (uintptr_t)&names &&
	       !ptrtag_os_call(SYS_uname, (long)tagged, 0, 0, 0, 0);
}

int ptrtag_enable_untagging(unsigned int tag_bits,
			    struct ptrtag_untagging *result)
{
	struct refusal refusal = { EOPNOTSUPP,
				   "a 32-bit word has no bits to ignore" };
	struct tagging before, after = { 0 };

	if (!result)
		return fail_with(EINVAL);
	if (PTRTAG_WORD_BITS == 64) {
		/*
		 * Record what an allocator has switched on first: afterwards it
		 * would look like our own doing.
		 */
		before = ptrtag_arch_tagging();
		ptrtag_heap_tags(before);
		refusal = ptrtag_arch_enable(tag_bits);
		after = ptrtag_arch_tagging();
		if (!refusal.error)
			ptrtag_we_opened(after.opened & ~before.opened);
	}
	if (!refusal.error &&
	    (unsigned int)__builtin_popcountll(after.ignored) < (tag_bits ?: 1))
		refusal = (struct refusal){ ERANGE, TOO_FEW_BITS };

	result->ignored_mask = after.ignored;
	result->syscalls_accept_tags = syscalls_accept(after.ignored);
	if (refusal.error) {
		snprintf(result->reason, sizeof(result->reason), "%s",
			 refusal.why);
		return fail_with(refusal.error);
	}
	snprintf(result->reason, sizeof(result->reason),
		 "loads ignore bits %s, and system calls %s tagged buffers",
		 ptrtag_bit_ranges(after.ignored).text,
		 result->syscalls_accept_tags ? "accept" : "refuse");
	return 0;
}
