// SPDX-License-Identifier: MIT
/* Whether the file can be put into memory. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks.h"

#define LARGE_BSS (256 << 20)

/*
 * A position-independent program starts two thirds of the way up the default
 * window, and the stack and the libraries need room above it.
 */
static void check_size(struct verdict *verdict, const struct program *program,
		       const struct ptrtag_facts *host)
{
	unsigned int window =
		program->abi.word_bits == 32 ? 32 : host->user_bits_default;
	unsigned int at_most = window ?: host->user_bits_max ?: 64;
	uint64_t gib = program->span >> 30;

	if (program->span > ptrtag_low_mask_(at_most))
		downgrade(
			verdict, WILL_NOT_RUN,
			"it takes %" PRIu64
			" GiB of addresses, and the host gives it only %u bits",
			gib, at_most);
	else if (host->address_space_limit &&
		 program->largest_bss >= host->address_space_limit)
		downgrade(
			verdict, WILL_NOT_RUN,
			"it starts with %" PRIu64
			" bytes of memory, and address_space_limit is %" PRIu64,
			program->largest_bss, host->address_space_limit);
	else if (program->span > ptrtag_low_mask_(window ?: 32) / 4)
		downgrade(
			verdict, CANNOT_TELL,
			"it takes %" PRIu64
			" GiB of addresses, which the host may not have in one piece",
			gib);
}

void check_loading(struct verdict *verdict, const struct program *program,
		   const struct ptrtag_facts *host)
{
	if (!host->page_size)
		downgrade(verdict, CANNOT_TELL, "page_size is unknown");
	else if (host->page_size > program->max_page_size)
		downgrade(verdict, WILL_NOT_RUN,
			  "it loads on pages of at most %" PRIu64
			  " bytes, and page_size is %u",
			  program->max_page_size, host->page_size);

	if (program->fixed_address_bits > (host->user_bits_max ?: 32))
		downgrade(verdict,
			  host->user_bits_max ? WILL_NOT_RUN : CANNOT_TELL,
			  "it loads at a %u-bit address, which the host %s",
			  program->fixed_address_bits,
			  host->user_bits_max ? "does not have" :
						"may not have");
	if (program->covers_null)
		downgrade(verdict, WILL_NOT_RUN,
			  "it loads at address 0, which Linux keeps unmapped");
	check_size(verdict, program, host);
}

static bool can_commit(uint64_t bytes)
{
	void *p;

	/* A 32-bit ptrtag cannot ask for so much. */
	if (bytes > SIZE_MAX / 4 && PTRTAG_WORD_BITS == 32)
		return true;
	p = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return p != MAP_FAILED && !munmap(p, (size_t)bytes);
}

void check_this_machine(struct verdict *verdict, const struct program *program,
			const struct ptrtag_facts *host)
{
	(void)host;
	if (program->interpreter && access(program->interpreter, X_OK))
		downgrade(verdict,
			  errno == ENOENT || errno == ENOTDIR ||
					  errno == EACCES ?
				  WILL_NOT_RUN :
				  CANNOT_TELL,
			  "its ELF interpreter %s: %s", program->interpreter,
			  strerror(errno));
	if (program->largest_bss > LARGE_BSS &&
	    !can_commit(program->largest_bss))
		downgrade(verdict, WILL_NOT_RUN,
			  "it starts with %" PRIu64
			  " MiB of memory, which this machine refuses",
			  program->largest_bss >> 20);
}
