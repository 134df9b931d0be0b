// SPDX-License-Identifier: MIT
/* From what this process sees to what any process on the host may meet. */
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>

#include "architectures.h"
#include "emulator.h"
#include "foreign-abi.h"
#include "lib/detect/os.h"
#include "lib/detect/detect.h"
#include "lib/detect/module.h"
#include "report.h"

static void identify(struct report *report)
{
	struct utsname names = { 0 };

	uname(&names);
	snprintf(report->host, sizeof(report->host), "%s", names.nodename);
	snprintf(report->kernel, sizeof(report->kernel), "%s", names.release);
	snprintf(report->time, sizeof(report->time), "%s",
		 utc_text(time(NULL)).text);
}

static bool is_64_bit(const char *arch)
{
	return strstr(arch, "64") || !strcmp(arch, "s390x");
}

/* A 32-bit process cannot measure what a 64-bit one gets. */
static void forget_own_widths(struct sourced_facts *found, bool arch_is_true)
{
	struct ptrtag_facts *facts = &found->facts;

	if (arch_is_true && !is_64_bit(facts->arch))
		return;
	LEARN(found, word_bits, arch_is_true ? 64 : 0, "uname");
	facts->user_bits_max = 0;
	facts->user_bits_default = 0;
	if (facts->tbi != PTRTAG_ABSENT)
		facts->heap_tag_mask = PTRTAG_MASK_UNKNOWN;
}

/*
 * What this process has switched on, any other could. Its heap tags stay: exec
 * has cleared them, so they are what every fresh process finds here.
 */
static void forget_own_state(struct sourced_facts *found)
{
	struct ptrtag_facts *facts = &found->facts;
	enum ptrtag_state *opt_ins[] = {
		&facts->mte, &facts->lam,  &facts->pointer_masking,
		&facts->x32, &facts->ia32, &facts->tagged_addr_abi,
	};

	for_each(state, opt_ins)
		if (**state == PTRTAG_ACTIVE)
			**state = PTRTAG_AVAILABLE;
	for (enum fact_id id = NR_HOST_FACTS; id < NR_FACTS; id++)
		ptrtag_fact_parse(facts, id, ptrtag_state_name(PTRTAG_UNKNOWN));
}

static void learn_limits(struct sourced_facts *found)
{
	struct rlimit64 limit;
	char bits[16];

	/* Only root may read it; the module tells anyone. */
	if (!ptrtag_os_read_line("/proc/sys/vm/mmap_rnd_bits", bits,
				 sizeof(bits)) &&
	    ptrtag_fact_parse(&found->facts, FACT_mmap_rnd_bits, bits))
		found->sources[FACT_mmap_rnd_bits] = "sysctl";
	/* JSON holds larger numbers inexactly, and no address space fills one. */
	if (!getrlimit64(RLIMIT_AS, &limit))
		LEARN(found, address_space_limit,
		      limit.rlim_cur > LARGEST_EXACT_NUMBER ? PTRTAG_UNLIMITED :
							      limit.rlim_cur,
		      "getrlimit");
}

void report_this_host(struct report *report, bool try_abis)
{
	/* setarch makes uname lie about the machine and the release. */
	int persona = personality(PER_LINUX);
	struct ptrtag_facts module;

	memset(report, 0, sizeof(*report));
	identify(report);
	ptrtag_experiment(&report->found);
	if (persona != -1)
		personality((unsigned long)persona);
	/* ppc64 and s390x never let a process leave PER_LINUX32. */
	normalize_arch(&report->found.facts);

	if (PTRTAG_WORD_BITS == 32)
		forget_own_widths(&report->found,
				  persona != -1 && *report->found.facts.arch);
	forget_own_state(&report->found);
	learn_limits(&report->found);
	learn_emulated(&report->found);
	if (try_abis)
		try_foreign_abis(&report->found);
	if (ptrtag_module_read_all(&module))
		report_merge_module(report, &module);
	report_imply_heap_tags(&report->found.facts);
}
