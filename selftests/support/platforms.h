/* SPDX-License-Identifier: GPL-2.0 */
/* Kinds of host, as their reports describe them. */
#ifndef SELFTESTS_PLATFORMS_H
#define SELFTESTS_PLATFORMS_H

#include "lib/util.h"

#define PLATFORM(word, max, window, tags, top_byte)                   \
	(&(const struct ptrtag_facts){ .word_bits = (word),           \
				       .user_bits_max = (max),        \
				       .user_bits_default = (window), \
				       .heap_tag_mask = (tags),       \
				       .tbi = (top_byte) })

#define X86_4LEVEL PLATFORM(64, 47, 47, 0, PTRTAG_ABSENT)
#define X86_5LEVEL PLATFORM(64, 56, 47, 0, PTRTAG_ABSENT)
#define X32 PLATFORM(32, 32, 32, 0, PTRTAG_ABSENT)
#define ARM64_48 PLATFORM(64, 48, 48, 0, PTRTAG_ACTIVE)
#define ARM64_52 PLATFORM(64, 52, 48, 0, PTRTAG_ACTIVE)
#define ARM64_48_MTE PLATFORM(64, 48, 48, MTE_TAG_BITS, PTRTAG_ACTIVE)
#define ARM64_52_MTE PLATFORM(64, 52, 48, MTE_TAG_BITS, PTRTAG_ACTIVE)
#define ANDROID_39 PLATFORM(64, 39, 39, TOP_BYTE, PTRTAG_ACTIVE)
#define SV39 PLATFORM(64, 38, 38, 0, PTRTAG_ABSENT)
#define SV57 PLATFORM(64, 56, 47, 0, PTRTAG_ABSENT)
#define NOTHING_KNOWN PLATFORM(64, 0, 0, PTRTAG_MASK_UNKNOWN, PTRTAG_UNKNOWN)

#define NEEDS(...) (&(const struct ptrtag_needs){ __VA_ARGS__ })

static inline const char *chosen(const struct ptrtag_facts *facts,
				 const struct ptrtag_needs *needs)
{
	struct ptrtag_scheme s;

	return ptrtag_choose(facts, needs, &s) ? "none" : ptrtag_name(s);
}

/* The fact or need in the way of @kind, or "safe". */
static inline const char *obstacle(const struct ptrtag_facts *facts,
				   const struct ptrtag_needs *needs,
				   enum ptrtag_kind kind)
{
	struct ptrtag_verdict verdict = { .obstacle = "invalid" };

	ptrtag_explain(facts, needs, kind, &verdict);
	return verdict.obstacle ?: "safe";
}

#endif
