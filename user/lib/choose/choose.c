// SPDX-License-Identifier: MIT
#include "../detect/detect.h"
#include "../environment.h"
#include "rule.h"

#define NAME_OF_ROW(kind, number, id, name, ...) [kind] = { name },

/* Without pointers, which the loader would have to relocate. */
static const char kind_names[][16] = { [PTRTAG_NO_SCHEME] = "none",
				       PTRTAG_EACH_SCHEME_(NAME_OF_ROW, 0) };

_Static_assert(ARRAY_SIZE(kind_names) == PTRTAG_LAST_KIND + 1,
	       "the numbers of the kinds must leave no gap");

const char *ptrtag_kind_name(enum ptrtag_kind kind)
{
	return kind_names[(size_t)kind < ARRAY_SIZE(kind_names) ? kind : 0];
}

enum ptrtag_kind ptrtag_kind_by_name(const char *name)
{
	for_each_kind(kind) {
		const char *rest = text_after(name, kind_names[kind]);

		if (rest && !*rest)
			return kind;
	}
	return PTRTAG_NO_SCHEME;
}

/*
 * With @learn, the facts start out unknown, and are detected only once a
 * scheme needs them: what is safe with nothing known costs no system call.
 */
static int first_safe(struct query *query, uint32_t kinds, bool learn,
		      struct ptrtag_scheme *s)
{
	for_each_kind(kind) {
		struct raw_verdict raw;
		bool safe;

		if (!(kinds & BIT(kind)))
			continue;
		safe = ptrtag_judge(query, kind, &raw);
		if (!safe && !raw.misfit && learn && !query->needs.pool_bits) {
			ptrtag_detect_for(&query->needs, &query->facts);
			learn = false;
			safe = ptrtag_judge(query, kind, &raw);
		}
		if (safe) {
			*s = raw.scheme;
			return 0;
		}
	}
	return fail_with(ERANGE);
}

int ptrtag_choose_(const struct ptrtag_facts *facts,
		   const struct ptrtag_needs *needs, struct ptrtag_scheme *s,
		   struct ptrtag_abi_ abi)
{
	struct query query;

	if (!facts || !s)
		return fail_with(EINVAL);
	return ptrtag_query_init(&query, facts, needs, abi) ?:
		       first_safe(&query, abi.kinds, false, s);
}

int ptrtag_select_(const struct ptrtag_needs *needs, struct ptrtag_scheme *s,
		   struct ptrtag_abi_ abi)
{
	const char *name = ptrtag_secure_variable("PTRTAG_SCHEME=");
	struct query query;

	if (!s)
		return fail_with(EINVAL);
	if (name && *name) {
		enum ptrtag_kind kind = ptrtag_kind_by_name(name);

		if (!kind)
			return fail_with(EINVAL);
		abi.kinds &= BIT(kind);
	}
	return ptrtag_query_init(&query, NULL, needs, abi) ?:
		       first_safe(&query, abi.kinds, true, s);
}

int ptrtag_verify_(const struct ptrtag_needs *needs, enum ptrtag_kind kind,
		   struct ptrtag_abi_ abi)
{
	struct query query;
	struct ptrtag_scheme s;

	if (!is_kind(kind))
		return fail_with(EINVAL);
	return ptrtag_query_init(&query, NULL, needs, abi) ?:
		       first_safe(&query, BIT(kind), true, &s);
}
