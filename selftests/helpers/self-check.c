// SPDX-License-Identifier: GPL-2.0
/*
 * Holds detection against experiment in a freshly started process, for the
 * conditions that act at exec: ulimit -s, setarch, tunables and emulators.
 * "emulated" allows a width that is rounded up; "tagged" demands a tagged heap.
 */
#include <kselftest.h>
#include <ptrtag.h>

#include "support/round-trip.h"
#include "support/truth.h"

static uint64_t tags_from_malloc(void)
{
	uint64_t tags = 0;

	for (int i = 0; i < 64; i++) {
		void *block = malloc(24);

		tags |= (uintptr_t)block ^ ptrtag_address(block);
		free(block);
	}
	return tags;
}

static bool is_right(unsigned int found, unsigned int truth, bool rounded)
{
	ksft_print_msg("detected %u, true %u\n", found, truth);
	return rounded ? found >= truth : found == truth;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	/* A 32-bit process is simply given the whole word. */
	bool rounded = !strcmp(mode, "emulated") || sizeof(void *) == 4;
	unsigned int window = true_default_bits();
	uint64_t tags = tags_from_malloc();
	struct ptrtag_facts facts;
	void *high;

	ptrtag_detect(&facts);
	high = highest_page();

	ksft_print_header();
	ksft_set_plan(4);
	ksft_test_result(is_right(facts.user_bits_max, width_of(high), rounded),
			 "user_bits_max\n");
	ksft_test_result(is_right(facts.user_bits_default, window, rounded),
			 "user_bits_default\n");
	ksft_test_result(
		strcmp(mode, "tagged") ?
			!tags && facts.heap_tag_mask ==
					 (facts.mte == PTRTAG_AVAILABLE ?
						  0xfULL << 56 :
						  0) :
			tags && tags == facts.heap_tag_mask,
		"heap_tag_mask\n");
	ksft_test_result(widest_tag_that_round_trips(high) >= 3,
			 "real pointers survive\n");
	ksft_finished();
}
