// SPDX-License-Identifier: MIT
/* Setting a trial up. run.c measures it. */
#include <assert.h>
#include <sys/mman.h>

#include "trial.h"

/* Mapped afresh, so that every variant's data starts alike within a page. */
struct block {
	struct block *next;
	size_t size;
	_Alignas(64) char data[];
};

void *trial_alloc(struct trial *trial, size_t count, size_t size)
{
	struct block *block = MAP_FAILED;
	size_t bytes;

	if (!__builtin_mul_overflow(count, size, &bytes) &&
	    !__builtin_add_overflow(bytes, sizeof(*block), &bytes))
		block = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (block == MAP_FAILED) {
		trial->out_of_memory = true;
		return NULL;
	}
	block->next = trial->blocks;
	block->size = bytes;
	trial->blocks = block;
	return block->data;
}

void trial_free(struct trial *trial)
{
	while (trial->blocks) {
		struct block *block = trial->blocks;

		trial->blocks = block->next;
		munmap(block, block->size);
	}
}

void trial_add(struct trial *trial, const char *name, pass_fn *pass,
	       const void *input)
{
	assert(trial->nr_variants < MAX_VARIANTS);
	trial->variants[trial->nr_variants++] =
		(struct variant){ .name = name, .pass = pass, .input = input };
}

void trial_skip(struct trial *trial, const char *name, const char *why)
{
	struct variant *variant = &trial->variants[trial->nr_variants];

	trial_add(trial, name, NULL, NULL);
	snprintf(variant->why_not, sizeof(variant->why_not), "%s", why);
}
