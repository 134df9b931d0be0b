// SPDX-License-Identifier: MIT
/* Setting a trial up. run.c measures it. */
#include <assert.h>
#include <fnmatch.h>
#include <sys/mman.h>

#include "memory.h"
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
	    !__builtin_add_overflow(bytes, sizeof(*block), &bytes) &&
	    bytes <= spare_memory() - trial->bytes)
		block = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (block == MAP_FAILED) {
		trial->out_of_memory = true;
		return NULL;
	}
	/* So that large inputs measure memory, and not the page walker. */
	madvise(block, bytes, MADV_HUGEPAGE);
	block->next = trial->blocks;
	block->size = bytes;
	trial->bytes += bytes;
	trial->blocks = block;
	return block->data;
}

void trial_free(struct trial *trial)
{
	while (trial->blocks) {
		struct block *block = trial->blocks;

		trial->blocks = block->next;
		trial->bytes -= block->size;
		munmap(block, block->size);
	}
}

void trial_skip_all(struct trial *trial, const char *why)
{
	trial_free(trial);
	trial->out_of_memory = false;
	trial->nr_variants = 0;
	trial_skip(trial, "all", why);
}

bool name_matches(const char *pattern, const char *name)
{
	char prefix[80];

	snprintf(prefix, sizeof(prefix), "%s-*", pattern);
	return !fnmatch(pattern, name, 0) || !fnmatch(prefix, name, 0);
}

bool trial_wants(const struct trial *trial, const char *name)
{
	return !trial->nr_variants || !trial->wanted ||
	       name_matches(trial->wanted, name);
}

void trial_add_variant(struct trial *trial, const struct variant *variant)
{
	assert(trial->nr_variants < MAX_VARIANTS);
	if (trial_wants(trial, variant->name))
		trial->variants[trial->nr_variants++] = *variant;
}

void trial_add(struct trial *trial, const char *name, pass_fn *pass,
	       const void *input)
{
	trial_add_variant(trial, &(struct variant){ .name = name,
						    .pass = pass,
						    .input = input });
}

void trial_add_child(struct trial *trial, const char *name, pass_fn *pass,
		     const void *input)
{
	trial_add_variant(trial, &(struct variant){ .name = name,
						    .pass = pass,
						    .input = input,
						    .in_child = true,
						    .passes_per_sample = 1 });
}

void trial_skip(struct trial *trial, const char *name, const char *why)
{
	struct variant variant = { .name = name };

	snprintf(variant.why_not, sizeof(variant.why_not), "%s", why);
	trial_add_variant(trial, &variant);
}
