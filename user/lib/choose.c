// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "detect.h"
#include "rule.h"

static const char kind_names[][10] = {
	[PTRTAG_NO_SCHEME] = "none",	  [PTRTAG_LOW_BITS] = "low-bits",
	[PTRTAG_LOW_BYTE] = "low-byte",	  [PTRTAG_HIGH_BYTE] = "high-byte",
	[PTRTAG_HIGH_BITS] = "high-bits", [PTRTAG_MID_BITS] = "mid-bits",
	[PTRTAG_HW_TAG] = "hw-tag",	  [PTRTAG_NAN_BOX] = "nan-box",
	[PTRTAG_SELF_TAG] = "self-tag",
};

const char *ptrtag_kind_name(enum ptrtag_kind kind)
{
	return kind_names[(size_t)kind < ARRAY_SIZE(kind_names) ? kind : 0];
}

enum ptrtag_kind ptrtag_kind_by_name(const char *name)
{
	for_each_kind(kind)
		if (!strcmp(name, kind_names[kind]))
			return kind;
	return PTRTAG_NO_SCHEME;
}

/*
 * With @learn, the facts start out unknown, and are detected only once a
 * scheme needs them: what is safe with nothing known costs no system call.
 */
static int first_safe(struct question *question, uint32_t kinds, bool learn,
		      struct ptrtag_scheme *s)
{
	for_each_kind(kind) {
		struct judgement judgement;
		bool safe;

		if (!(kinds & BIT(kind)))
			continue;
		safe = ptrtag_judge(question, kind, &judgement);
		if (!safe && !judgement.misfit && learn &&
		    !question->needs.pool_bits) {
			ptrtag_detect_for(&question->needs, &question->facts);
			learn = false;
			safe = ptrtag_judge(question, kind, &judgement);
		}
		if (safe) {
			*s = judgement.scheme;
			return 0;
		}
	}
	return fail_with(ERANGE);
}

int ptrtag_choose_(const struct ptrtag_facts *facts,
		   const struct ptrtag_needs *needs, struct ptrtag_scheme *s,
		   struct ptrtag_abi_ abi)
{
	struct question question;

	if (!facts || !s)
		return fail_with(EINVAL);
	return ptrtag_pose(&question, facts, needs, abi) ?:
		       first_safe(&question, abi.kinds, false, s);
}

int ptrtag_select_(const struct ptrtag_needs *needs, struct ptrtag_scheme *s,
		   struct ptrtag_abi_ abi)
{
	const char *name = secure_getenv("PTRTAG_SCHEME");
	struct question question;

	if (!s)
		return fail_with(EINVAL);
	if (name && *name) {
		enum ptrtag_kind kind = ptrtag_kind_by_name(name);

		if (!kind)
			return fail_with(EINVAL);
		abi.kinds &= BIT(kind);
	}
	return ptrtag_pose(&question, NULL, needs, abi) ?:
		       first_safe(&question, abi.kinds, true, s);
}

int ptrtag_verify_(const struct ptrtag_needs *needs, enum ptrtag_kind kind,
		   struct ptrtag_abi_ abi)
{
	struct question question;
	struct ptrtag_scheme s;

	if (kind < PTRTAG_LOW_BITS || kind > PTRTAG_LAST_KIND)
		return fail_with(EINVAL);
	return ptrtag_pose(&question, NULL, needs, abi) ?:
		       first_safe(&question, BIT(kind), true, &s);
}
