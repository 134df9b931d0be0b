// SPDX-License-Identifier: MIT
/* Run by the build, to profile profiled.c on other words than it is timed on. */
#include "cases.h"

#ifndef WAYS_NAME
#define WAYS_NAME plain_profiled
#endif

#define TRAINING_WORDS 50000

int main(void)
{
	static ptrtag_word words[TRAINING_WORDS], sparse[TRAINING_WORDS];
	static struct dispatch_input input = { .words = words,
					       .sparse = sparse,
					       .n = TRAINING_WORDS };

	for (enum shape shape = 0; shape < NR_SHAPES; shape++) {
		fill_dispatch_input(&input, shape, 2);
		WAYS_NAME[shape](&input);
	}
	return 0;
}
