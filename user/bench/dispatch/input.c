// SPDX-License-Identifier: MIT
#include "common/random.h"
#include "cases.h"

#define WEIGHTS_ROW(n, mix) { WEIGHTS_##n##_##mix },

static const uint32_t weights[NR_SHAPES][PTRTAG_SET_TAGS] = { EACH_SHAPE(
	WEIGHTS_ROW) };

static bool try_hash(struct dispatch_input *input, uint32_t multiplier)
{
	for (unsigned int k = 0; k < PTRTAG_SET_TAGS; k++)
		input->case_by_hash[hash_tag(SPARSE_TAG(k), multiplier)] =
			(uint8_t)k;
	for (unsigned int k = 0; k < PTRTAG_SET_TAGS; k++)
		if (input->case_by_hash[hash_tag(SPARSE_TAG(k), multiplier)] !=
		    k)
			return false;
	input->multiplier = multiplier;
	return true;
}

void fill_dispatch_input(struct dispatch_input *input, enum shape shape,
			 uint64_t seed)
{
	uint64_t total = 0;

	for_each(weight, weights[shape])
		total += *weight;
	for (size_t i = 0; i < input->n; i++) {
		const void *offset =
			(void *)(uintptr_t)(uint16_t)next_random(&seed);
		uint64_t left = next_random(&seed) % total;
		unsigned int tag = 0;

		while (left >= weights[shape][tag])
			left -= weights[shape][tag++];
		input->words[i] = ptrtag_pack_unchecked(DENSE, offset, tag);
		input->sparse[i] =
			ptrtag_pack_unchecked(SPARSE, offset, SPARSE_TAG(tag));
	}
	while (!try_hash(input, (uint32_t)next_random(&seed) | 1))
		;
}
