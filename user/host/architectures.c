// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "architectures.h"

#define HAS(fact) (1U << FACT_##fact)
#define X86_FEATURES (HAS(lam) | HAS(x32) | HAS(ia32))

static const struct architecture {
	const char *names[4]; /* the kernel's first */
	unsigned int word_bits;
	unsigned int page_size; /* 0 if it varies */
	unsigned int window; /* the widest default one; 0 if that varies */
	unsigned int features; /* that it may have; all others are absent */
	bool spills;
} architectures[] = {
	{ { "x86_64", "x86-64", "amd64" }, 64, 4096, 47, X86_FEATURES, false },
	{ { "i686" }, 32, 4096, 32, X86_FEATURES, false },
	{ { "i386" }, 32, 4096, 32, X86_FEATURES, false },
	{ { "aarch64", "arm64" },
	  64,
	  0,
	  0,
	  HAS(tbi) | HAS(mte) | HAS(pac) | HAS(tagged_addr_abi),
	  false },
	{ { "riscv64" },
	  64,
	  4096,
	  47,
	  HAS(pointer_masking) | HAS(tagged_addr_abi),
	  true },
	{ { "ppc64le", "ppc64el", "ppcle" }, 64, 0, 47, 0, false },
	{ { "ppc64" }, 64, 0, 47, 0, false },
	{ { "s390x", "s390" }, 64, 4096, 42, 0, true },
	{ { "loongarch64", "loong64" }, 64, 0, 0, 0, false },
};

static const struct architecture *find_architecture(const char *arch)
{
	for_each(each, architectures)
		for (const char *const *name = each->names; *name; name++)
			if (!strcmp(arch, *name))
				return each;
	return NULL;
}

const char *const *names_of_arch(const char *arch)
{
	static const char *const none[] = { NULL };
	const struct architecture *found = find_architecture(arch);

	return found ? found->names : none;
}

static struct ptrtag_facts implied_by(const struct architecture *arch,
				      const struct ptrtag_facts *given)
{
	struct ptrtag_facts facts = ptrtag_unknown_facts();
	bool ignores_top_byte = arch->features & HAS(tbi);

	for_each_host_fact(id)
		if (ptrtag_fact_table[id].type == TYPE_state &&
		    !(arch->features >> id & 1))
			ptrtag_fact_parse(&facts, id,
					  ptrtag_state_name(PTRTAG_ABSENT));
	facts.word_bits = arch->word_bits;
	facts.page_size = arch->page_size;
	if (arch->word_bits == 32)
		facts.user_bits_max = 32;
	/* Only beside a known maximum, which may be less. */
	facts.user_bits_default =
		MIN(arch->window, given->user_bits_max ?: facts.user_bits_max);
	if (ignores_top_byte)
		facts.tbi = PTRTAG_ACTIVE;
	/* Elsewhere, a fresh process has no bits in which a tag would be ignored. */
	facts.heap_tag_mask = ignores_top_byte ? TOP_BYTE : 0;
	return facts;
}

void normalize_arch(struct ptrtag_facts *facts)
{
	const struct architecture *arch = find_architecture(facts->arch);

	if (arch)
		ptrtag_fact_parse(facts, FACT_arch, arch->names[0]);
}

void imply_from_arch(struct ptrtag_facts *facts,
		     const bool is_given[NR_HOST_FACTS])
{
	const struct architecture *arch = find_architecture(facts->arch);
	struct ptrtag_facts implied;

	if (!arch)
		return;
	normalize_arch(facts);
	implied = implied_by(arch, facts);
	for_each_host_fact(id)
		if (!is_given[id])
			ptrtag_fact_copy(facts, &implied, id);
	/* A top byte that merely may be tagged is no sign of Android. */
	if (!is_given[FACT_heap_tag_mask] && !is_given[FACT_heap_tags_in_use])
		facts->heap_tags_in_use = 0;
}

bool spills_above_window(const struct ptrtag_facts *facts)
{
	const struct architecture *arch = find_architecture(facts->arch);

	return arch && arch->spills &&
	       facts->user_bits_max != facts->user_bits_default;
}
