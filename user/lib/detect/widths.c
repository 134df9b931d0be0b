// SPDX-License-Identifier: MIT
#include <elf.h>

#include "os.h"
#include "../util.h"
#include "widths.h"

enum answer {
	CANNOT_TELL,
	NO,
	YES
};

static unsigned int round_up(const unsigned char *windows, unsigned int bits)
{
	while (*windows && *windows < bits)
		windows++;
	return *windows;
}

static uintptr_t page_of(uintptr_t addr)
{
	return addr & ~(ptrtag_os_auxv(AT_PAGESZ) - 1);
}

/* The kernel puts AT_RANDOM's bytes near the top of the first stack. */
static uintptr_t first_stack(void)
{
	return page_of(ptrtag_os_auxv(AT_RANDOM));
}

unsigned int ptrtag_window_in_use(const unsigned char *windows)
{
	uintptr_t seen = first_stack() | ptrtag_os_auxv(AT_PHDR) |
			 ptrtag_os_auxv(AT_BASE) |
			 ptrtag_address((void *)ptrtag_os_frame());

	return round_up(windows, ptrtag_width_(seen));
}

/*
 * A kernel starts the first stack just under the top of its default window,
 * whatever ulimit and setarch say. Anywhere else, an emulator chose the place,
 * and its later mappings may be anywhere too.
 */
static bool kernel_placed_stack(unsigned int window)
{
	return window && first_stack() >> (window - 3) >= 7;
}

unsigned int ptrtag_kernel_window(const unsigned char *windows)
{
	unsigned int window = ptrtag_window_in_use(windows);

	return kernel_placed_stack(window) ? window : 0;
}

/* Asks for exactly this range, and gives it back. Returns where it was, or the error. */
static long try_exactly(uintptr_t addr, size_t len)
{
	long result = ptrtag_os_reserve(addr, len, true);

	if (result >= 0)
		ptrtag_os_release((uintptr_t)result, len);
	return result;
}

/*
 * Asks for a range that starts in the stack and ends past the window. mmap
 * checks the address limit (ENOMEM, or on LoongArch EINVAL) before the overlap
 * (EEXIST), and both before RLIMIT_AS. Nothing is mapped, so no other thread
 * can interfere.
 */
static enum answer can_cross(unsigned int window)
{
	size_t page = ptrtag_os_auxv(AT_PAGESZ);
	uintptr_t stack = first_stack();
	size_t to_top = (size_t)(BIT(window) - stack);
	/* x86 keeps the window's last page to itself. */
	size_t inside = to_top > page ? to_top - page : page;
	long refusal;

	/*
	 * Asking for the stack's own page must fail. If not,
	 * MAP_FIXED_NOREPLACE is ignored here.
	 */
	if (try_exactly(stack, page) != -EEXIST)
		return CANNOT_TELL;

	refusal = try_exactly(stack, to_top + page);
	if (refusal == -EEXIST)
		return YES;
	/*
	 * A filter or vm.max_map_count would refuse this near twin as well. A
	 * shortage may have passed by then, so the refusal must also repeat.
	 */
	if ((refusal == -ENOMEM || refusal == -EINVAL) &&
	    try_exactly(stack, inside) == -EEXIST &&
	    try_exactly(stack, to_top + page) == refusal)
		return NO;
	return CANNOT_TELL;
}

/*
 * Hints at a page above the window. A mapping that succeeds lower down shows
 * that no resource limit is to blame, but the page may just have been taken.
 * It differs between threads, so that their probes cannot meet.
 */
static enum answer grants_hint_above(unsigned int window)
{
	size_t page = ptrtag_os_auxv(AT_PAGESZ);
	uintptr_t offset = ptrtag_os_frame() & ptrtag_low_mask_(window - 1);
	uintptr_t hint = page_of((uintptr_t)BIT(window) + offset);
	long got = ptrtag_os_reserve(hint, page, false);

	if (got < 0)
		return CANNOT_TELL;
	ptrtag_os_release((uintptr_t)got, page);
	if (ptrtag_width_((uintptr_t)got) > window)
		return YES;

	got = try_exactly(hint, page);
	if (got == -EEXIST || got == (long)hint)
		return YES;
	/* Last, because sandboxes that allow mmap may still kill for mincore. */
	if (got != -ENOMEM)
		got = ptrtag_os_page_is_mapped(hint);
	if (got == -ENOMEM)
		return NO;
	return got ? CANNOT_TELL : YES;
}

/* From the widest window down, as a hint may fail below one that works. */
static unsigned int widest_by_hints(const unsigned char *windows,
				    unsigned int at_least)
{
	const unsigned char *window = windows;

	while (window[1])
		window++;
	for (; *window > at_least; window--) {
		enum answer answer = grants_hint_above(window[-1]);

		if (answer != NO)
			return answer == YES ? *window : 0;
	}
	return at_least;
}

unsigned int ptrtag_measure_max(const unsigned char *windows)
{
	unsigned int window = ptrtag_window_in_use(windows);
	enum answer crosses = CANNOT_TELL;

	if (kernel_placed_stack(window))
		crosses = can_cross(window);
	if (crosses == NO)
		return window;
	if (crosses == YES)
		window = round_up(windows, window + 1);
	return window ? widest_by_hints(windows, window) : 0;
}

unsigned int ptrtag_measure_default(const unsigned char *windows,
				    unsigned int max)
{
	unsigned int window = ptrtag_window_in_use(windows);
	size_t page = ptrtag_os_auxv(AT_PAGESZ);
	long got;

	if (!max || window == max || !kernel_placed_stack(window))
		return max;

	got = ptrtag_os_reserve(0, page, false);
	if (got < 0)
		return 0;
	ptrtag_os_release((uintptr_t)got, page);
	return ptrtag_width_((uintptr_t)got) > window ? max : window;
}
