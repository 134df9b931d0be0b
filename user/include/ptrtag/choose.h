/* SPDX-License-Identifier: MIT */
/*
 * Choosing a scheme that is safe. These calls are thread-safe, and change nothing
 * in the process. They tell the library which schemes this header knows, so that
 * a newer library never picks one that the program cannot decode.
 */
#ifndef PTRTAG_CHOOSE_H
#define PTRTAG_CHOOSE_H

#include "facts.h"
#include "scheme.h"

/* Why one scheme is safe, or is not. */
struct ptrtag_verdict {
	uint64_t may_be_set; /* the bits that a pointer may have set */
	uint64_t lost; /* those of them that the scheme does not keep */
	const char *obstacle; /* the fact or need in the way; NULL if safe */
	char reason[168]; /* one sentence, without the scheme's name */
};

struct ptrtag_abi_ {
	uint16_t needs_size;
	uint16_t facts_size;
	uint32_t kinds; /* bit k is set if kind k may be chosen */
};

PTRTAG_HELPER_ struct ptrtag_abi_ ptrtag_this_abi_(void)
{
	struct ptrtag_abi_ abi = { sizeof(struct ptrtag_needs),
				   sizeof(struct ptrtag_facts),
				   PTRTAG_ALL_KINDS };

	return abi;
}

PTRTAG_API int ptrtag_select_(const struct ptrtag_needs *needs,
			      struct ptrtag_scheme *s, struct ptrtag_abi_ abi);
PTRTAG_API int ptrtag_verify_(const struct ptrtag_needs *needs,
			      enum ptrtag_kind kind, struct ptrtag_abi_ abi);
PTRTAG_API int ptrtag_choose_(const struct ptrtag_facts *facts,
			      const struct ptrtag_needs *needs,
			      struct ptrtag_scheme *s, struct ptrtag_abi_ abi);
PTRTAG_API int ptrtag_explain_(const struct ptrtag_facts *facts,
			       const struct ptrtag_needs *needs,
			       enum ptrtag_kind kind,
			       struct ptrtag_verdict *verdict,
			       struct ptrtag_abi_ abi);

/*
 * Detects this process, then chooses. PTRTAG_SCHEME=name in the environment
 * asks for that scheme instead, and gets it only if it is safe. Set-uid
 * programs ignore the variable.
 *
 * Return: 0 with *@s set, or a negative errno.
 * -ERANGE: no scheme is safe, or the one named is not.
 * -EINVAL: a need is out of range, or no scheme has that name.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_select(const struct ptrtag_needs *needs,
				struct ptrtag_scheme *s)
{
	return ptrtag_select_(needs, s, ptrtag_this_abi_());
}

/*
 * For a program that fixes its scheme at compile time, with ptrtag_layout().
 * Call it at start-up.
 *
 * Return: 0 if that scheme is safe in this process, or a negative errno.
 * -ERANGE: it is not safe.
 * -EINVAL: a need is out of range.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_verify(enum ptrtag_kind kind,
				const struct ptrtag_needs *needs)
{
	return ptrtag_verify_(needs, kind, ptrtag_this_abi_());
}

/*
 * Picks the first scheme that is safe under @facts. It reads neither the
 * machine nor the environment.
 *
 * Return: 0 with *@s set, or a negative errno.
 * -ERANGE: no scheme is safe.
 * -EINVAL: a need is out of range.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_choose(const struct ptrtag_facts *facts,
				const struct ptrtag_needs *needs,
				struct ptrtag_scheme *s)
{
	return ptrtag_choose_(facts, needs, s, ptrtag_this_abi_());
}

/*
 * ptrtag_choose() among @kinds alone: a mask of PTRTAG_KIND_BIT(), or
 * PTRTAG_ALL_KINDS.
 *
 * Return: 0 with *@s set, or a negative errno.
 * -ERANGE: none of them is safe.
 * -EINVAL: a need is out of range.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_choose_among(const struct ptrtag_facts *facts,
				      const struct ptrtag_needs *needs,
				      uint32_t kinds, struct ptrtag_scheme *s)
{
	struct ptrtag_abi_ abi = ptrtag_this_abi_();

	abi.kinds &= kinds;
	return ptrtag_choose_(facts, needs, s, abi);
}

/*
 * Says in @verdict why @kind is safe, or is not.
 *
 * Return: 0 if it is safe, or a negative errno.
 * -ERANGE: it is not safe.
 * -EINVAL: a need is out of range, or @kind is no scheme.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_explain(const struct ptrtag_facts *facts,
				 const struct ptrtag_needs *needs,
				 enum ptrtag_kind kind,
				 struct ptrtag_verdict *verdict)
{
	return ptrtag_explain_(facts, needs, kind, verdict, ptrtag_this_abi_());
}

/*
 * Return: the most tag bits that any scheme gives beside the other needs, or a
 * negative errno.
 * -ERANGE: no scheme is safe even without a tag.
 * -EINVAL: a need is out of range.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_max_tag_bits(const struct ptrtag_facts *facts,
				      const struct ptrtag_needs *needs)
{
	struct ptrtag_needs trial = *needs;
	struct ptrtag_scheme s;
	int err;

	trial.tag_bits = 64;
	while ((err = ptrtag_choose(facts, &trial, &s)) && trial.tag_bits)
		trial.tag_bits--;
	return err ? err : (int)trial.tag_bits;
}

#endif
