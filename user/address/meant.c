// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "meant.h"

#define DEFAULT_ENTROPY 28
/* A process's mappings are seldom spread wider. */
#define USUAL_SPREAD BIT(37)
/* Where Go asks for its heap, in most versions. */
#define GO_HEAP BITS(39, 38)
#define GO_HEAP_ARM64 BIT(38)
/* A program that is not position-independent, with its heap. */
#define FIXED_PROGRAMS_START 0x400000
#define FIXED_PROGRAMS_END BIT(30)

/* Linux puts the stack and mmap() at the top of a range, and a program two thirds up. */
static bool is_usual_in(const struct ptrtag_facts *host, uint64_t address,
			uint64_t last)
{
	unsigned int entropy = MIN(host->mmap_rnd_bits ?: DEFAULT_ENTROPY, 32);
	uint64_t spread =
		MAX(BIT(entropy + 1) * (host->page_size ?: 4096), USUAL_SPREAD);

	return address <= last &&
	       (last - address < spread ||
		address - (last / 3 * 2 & ~BITS(20, 0)) < spread);
}

static bool is_usual(const struct process_view *process, uint64_t address)
{
	const struct ptrtag_facts *host = process->host;
	uint64_t go_heap = strcmp(host->arch, "aarch64") ? GO_HEAP :
							   GO_HEAP_ARM64;

	return address >= NULL_PAGE_BYTES &&
	       (is_usual_in(host, address, process->owners.window) ||
		is_usual_in(host, address, process->owners.address) ||
		(address >> 32 == go_heap >> 32 &&
		 address <= process->owners.window) ||
		(address >= FIXED_PROGRAMS_START &&
		 address < FIXED_PROGRAMS_END));
}

struct meant meant_exactly(const struct process_view *process, uint64_t address)
{
	const struct mapping *mapping =
		process->mappings ? mapping_at(process->mappings, address) :
				    NULL;

	if (process->mappings ? !mapping : !is_usual(process, address))
		return (struct meant){ 0 };
	return (struct meant){ address, mapping, !mapping };
}

/* A large mapping has every pattern of a few low bits, so a match there proves less. */
static struct meant find_by_low_bits(const struct mappings *mappings,
				     uint64_t low, uint64_t mask)
{
	struct meant best = { 0 };

	for (size_t i = 0; i < mappings->count; i++) {
		const struct mapping *each = &mappings->all[i];
		uint64_t size = each->last - each->start,
			 offset = (low - each->start) & mask;

		if (each->is_accessible && offset <= size && size <= mask / 8 &&
		    (!best.mapping ||
		     size < best.mapping->last - best.mapping->start))
			best = (struct meant){ each->start + offset, each,
					       mask <= UINT32_MAX ||
						       size > mask / 256 };
	}
	return best;
}

struct meant meant_by_low_bits(const struct process_view *process,
			       uint64_t value, unsigned int bits)
{
	uint64_t mask = ptrtag_low_mask_(bits), low = value & mask;
	struct meant meant = meant_exactly(process, low);

	if (meant.pointer || low < NULL_PAGE_BYTES)
		return meant;
	if (process->mappings)
		return find_by_low_bits(process->mappings, low, mask);
	meant = meant_exactly(process, low | (process->owners.window & ~mask));
	return meant.pointer ?
		       meant :
		       meant_exactly(process,
				     low | (process->owners.address & ~mask));
}
