// SPDX-License-Identifier: MIT
/* The dispatch group: is a jump table fastest here? */
#include "bench/catalogue.h"
#include "cases.h"

struct work {
	enum shape shape;
	bool retpolines;
};

static void prepare(struct trial *trial, const void *argument)
{
	const struct work *work = argument;
	const struct way *ways =
		(work->retpolines ? retpoline_ways : plain_ways)[work->shape];
	pass_fn *profiled = (work->retpolines ? retpoline_profiled :
						plain_profiled)[work->shape];
	struct dispatch_input *input = trial_alloc(trial, 1, sizeof(*input));
	ptrtag_word *words =
		trial_alloc(trial, 2 * trial->items, sizeof(*words));

	if (!input || !words)
		return;
	if (!ways->pass) {
		trial_skip(trial, "switch", "retpolines are for x86");
		return;
	}
	input->n = trial->items;
	input->words = words;
	input->sparse = words + trial->items;
	fill_dispatch_input(input, work->shape, 1);

	trial_add(trial, ways->name, ways->pass, input);
	if (profiled)
		trial_add(trial, "switch-pgo", profiled, input);
	else
		trial_skip(trial, "switch-pgo",
			   "profiling takes a native build with gcc");
	for (size_t i = 1; i < NR_WAYS; i++)
		if (ways[i].pass)
			trial_add(trial, ways[i].name, ways[i].pass, input);
}

static const size_t sizes[] = { DISPATCH_WORDS, 0 };

/* clang-format off */
#define NAME_uniform "uniform"
#define NAME_one_hot "80"
#define NAME_two_hot "70-25-5"
#define NAME_zipf "zipf"
#define ABOUT_uniform "all equally likely"
#define ABOUT_one_hot "80% in one"
#define ABOUT_two_hot "70% and 25% in two"
#define ABOUT_zipf "by Zipf's law"
#define WORKLOAD(prefix, n, mix, suffix, retpolines)                           \
	{ prefix #n "-" NAME_##mix, #n " cases, " ABOUT_##mix suffix, sizes,   \
	  prepare, &(const struct work){ SHAPE_##n##_##mix, retpolines } },
#define PLAIN(n, mix) WORKLOAD("plain-", n, mix, "", false)
#define RETPOLINE(n, mix) WORKLOAD("retpoline-", n, mix, "; with retpolines", true)

static const struct workload workloads[] = {
	EACH_SHAPE(PLAIN) EACH_SHAPE(RETPOLINE)
};
/* clang-format on */

const struct group dispatch_group = { "dispatch", workloads,
				      ARRAY_SIZE(workloads) };
