// SPDX-License-Identifier: MIT
/* Reconciling facts from different sources, always towards the safe side. */
#include <string.h>

#include "lib/detect/detect.h"
#include "lib/detect/module.h"
#include "report.h"

static bool module_decides(const struct report *report, enum fact_id id)
{
	uint64_t module = ptrtag_fact_value(&report->by_module, id);
	uint64_t experiment = ptrtag_fact_value(&report->by_experiment, id);

	if (id == FACT_arch)
		return true;
	/*
	 * Take the answer that leaves fewer bits free: the larger one, except
	 * for TBI, which gives bits.
	 */
	return id == FACT_tbi ? module < experiment : module > experiment;
}

void report_merge_module(struct report *report,
			 const struct ptrtag_facts *module)
{
	struct sourced_facts *found = &report->found;

	report->module = true;
	report->by_module = *module;
	report->by_experiment = found->facts;

	for_each_host_fact(id) {
		char ours[FACT_TEXT_SIZE], theirs[FACT_TEXT_SIZE];

		if (!ptrtag_fact_known(module, id) ||
		    !ptrtag_fact_known(&found->facts, id))
			continue;
		report->disputed[id] =
			strcmp(ptrtag_fact_format(&found->facts, id, ours),
			       ptrtag_fact_format(module, id, theirs)) != 0;
		if (!report->disputed[id]) {
			found->sources[id] = SOURCE_MODULE ", confirmed";
		} else if (module_decides(report, id)) {
			ptrtag_fact_copy(&found->facts, module, id);
			found->sources[id] = SOURCE_MODULE;
		}
	}
	ptrtag_fill_gaps(found, *module);
}

void report_imply_heap_tags(struct ptrtag_facts *facts)
{
	if (facts->mte >= PTRTAG_AVAILABLE)
		facts->heap_tag_mask |= MTE_TAG_BITS;
	/*
	 * Reports from before this fact had a mask of the whole top byte only
	 * on Android.
	 */
	if (facts->heap_tags_in_use == PTRTAG_MASK_UNKNOWN)
		facts->heap_tags_in_use =
			facts->heap_tag_mask == TOP_BYTE ? TOP_BYTE : 0;
	facts->heap_tag_mask |= facts->heap_tags_in_use;
}
