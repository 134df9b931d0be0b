// SPDX-License-Identifier: MIT
#include <elf.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "arch.h"
#include "detect.h"
#include "heap-tags.h"
#include "module.h"
#include "os.h"
#include "widths.h"

/*
 * A width never changes, so it is kept: the answer then stays the same when
 * the process later enters a sandbox or reaches a limit.
 */
static atomic_uint known_max, known_default;

static unsigned int remember(atomic_uint *known, unsigned int bits)
{
	if (bits)
		atomic_store_explicit(known, bits, memory_order_relaxed);
	return bits;
}

static unsigned int user_bits_max(void)
{
	return known_max ?:
			   remember(&known_max,
				    ptrtag_measure_max(ptrtag_arch_windows));
}

static unsigned int user_bits_default(unsigned int max)
{
	return known_default ?:
			       remember(&known_default,
					ptrtag_measure_default(ptrtag_arch_windows,
							       max));
}

static struct tagging learn_pointer_bits(struct sourced_facts *found,
					 bool default_window)
{
	struct tagging tagging = { 0 };
	struct widths known;

	found->facts = ptrtag_unknown_facts();
	LEARN(found, word_bits, PTRTAG_WORD_BITS, SOURCE_ARCH);
	if (PTRTAG_WORD_BITS == 32) {
		LEARN(found, user_bits_max, 32, SOURCE_ARCH);
		LEARN(found, user_bits_default, 32, SOURCE_ARCH);
		LEARN(found, heap_tag_mask, 0, SOURCE_ARCH);
		LEARN(found, heap_tags_in_use, 0, SOURCE_ARCH);
		return tagging;
	}

	known = ptrtag_arch_known_widths();
	if (known.max) {
		LEARN(found, user_bits_max, known.max, SOURCE_ARCH);
		LEARN(found, user_bits_default, known.window, SOURCE_ARCH);
	} else {
		LEARN(found, user_bits_max, user_bits_max(), "mmap");
		if (default_window)
			LEARN(found, user_bits_default,
			      user_bits_default(found->facts.user_bits_max),
			      "mmap");
	}

	tagging = ptrtag_arch_tagging();
	LEARN(found, heap_tag_mask, ptrtag_heap_tags(tagging), "prctl");
	LEARN(found, heap_tags_in_use, ptrtag_heap_tags_in_use(tagging),
	      "allocator");
	LEARN(found, ignored_mask, tagging.ignored, "prctl");
	return tagging;
}

static void learn_arch(struct sourced_facts *found)
{
	struct utsname names = { 0 };

	ptrtag_os_call(SYS_uname, (long)&names, 0, 0, 0, 0);
	if (ptrtag_fact_parse(&found->facts, FACT_arch, names.machine))
		found->sources[FACT_arch] = "uname";
}

void ptrtag_experiment(struct sourced_facts *found)
{
	struct tagging tagging;

	memset(found, 0, sizeof(*found));
	tagging = learn_pointer_bits(found, true);
	learn_arch(found);
	LEARN(found, page_size, (unsigned int)ptrtag_os_auxv(AT_PAGESZ),
	      "auxv");

	/* Each feature belongs to one architecture, which overrides this. */
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		if (ptrtag_fact_table[id].type != TYPE_state)
			continue;
		ptrtag_fact_parse(&found->facts, id,
				  ptrtag_state_name(PTRTAG_ABSENT));
		found->sources[id] = SOURCE_ARCH;
	}
	ptrtag_arch_features(found, tagging);
	if (found->facts.pac == PTRTAG_ABSENT)
		LEARN(found, pac_mask, 0, found->sources[FACT_pac]);
}

/* Under an emulator, the kernel's widths need not bound this process's. */
static void drop_widths_that_do_not_hold(struct ptrtag_facts *module)
{
	unsigned int in_use = ptrtag_window_in_use(ptrtag_arch_windows);

	if (!in_use || module->user_bits_max < in_use ||
	    module->user_bits_max > 64)
		module->user_bits_max = 0;
	if (!module->user_bits_max || module->user_bits_default < in_use)
		module->user_bits_default = 0;
}

void ptrtag_fill_gaps(struct sourced_facts *found, struct ptrtag_facts module)
{
	struct ptrtag_facts *facts = &found->facts;

	if (PTRTAG_WORD_BITS == 64)
		drop_widths_that_do_not_hold(&module);
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		if (ptrtag_fact_known(facts, id) ||
		    !ptrtag_fact_known(&module, id))
			continue;
		ptrtag_fact_copy(facts, &module, id);
		found->sources[id] = SOURCE_MODULE;
	}

	/* On RISC-V there is no tagged-address ABI without pointer masking. */
	if (facts->tagged_addr_abi == PTRTAG_UNKNOWN &&
	    facts->tbi == PTRTAG_ABSENT &&
	    facts->pointer_masking < PTRTAG_AVAILABLE)
		LEARN(found, tagged_addr_abi, facts->pointer_masking,
		      SOURCE_MODULE);
}

static void ask_module(struct sourced_facts *found)
{
	struct ptrtag_facts module;

	if (ptrtag_module_read_all(&module))
		ptrtag_fill_gaps(found, module);
}

void ptrtag_detect_for(const struct ptrtag_needs *needs,
		       struct ptrtag_facts *facts)
{
	bool default_window = needs->addresses == PTRTAG_ADDRESSES_DEFAULT;
	struct sourced_facts found;

	if (learn_pointer_bits(&found, default_window).mte)
		found.facts.mte = PTRTAG_ACTIVE;
	if (!(default_window ? found.facts.user_bits_default :
			       found.facts.user_bits_max))
		ask_module(&found);
	*facts = found.facts;
}

void ptrtag_detect_(struct ptrtag_facts *facts, size_t size)
{
	struct sourced_facts found;

	ptrtag_experiment(&found);
	ask_module(&found);
	memset(facts, 0, size);
	memcpy(facts, &found.facts,
	       size < sizeof(found.facts) ? size : sizeof(found.facts));
}
