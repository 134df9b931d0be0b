// SPDX-License-Identifier: GPL-2.0
/*
 * The width probe against a model of mmap, linked in place of lib/os.c, for
 * kernels and emulators that no guest has.
 */
#include <elf.h>
#include <kselftest_harness.h>

#include "lib/detect/os.h"
#include "lib/util.h"
#include "lib/detect/widths.h"

#if __SIZEOF_POINTER__ == 8

#define PAGE 4096

static const unsigned char x86[] = { 47, 56, 0 };
static const unsigned char arm64[] = { 36, 39, 42, 47, 48, 52, 56, 0 };

struct machine {
	const unsigned char *windows;
	unsigned int window, max; /* what it really hands out */
	uintptr_t stack; /* 0 for the top of the window */
	unsigned int want_default, want_max; /* if rounding changes them */
};

enum quirk {
	OLD_KERNEL = 1, /* MAP_FIXED_NOREPLACE is only a hint */
	HIGH_RANGE_TAKEN = 2,
	NO_ROOM = 4, /* RLIMIT_AS */
	NO_MINCORE = 8,
	HINTS_IGNORED = 16, /* as some emulators and sandboxes do */
	ALL_QUIRKS = 31,
};

static const struct machine *machine;
static unsigned int quirks;
static int live_mappings;

uintptr_t ptrtag_os_frame(void)
{
	return machine->stack ?: BIT(machine->window) - 0x123000;
}

uintptr_t ptrtag_os_auxv(unsigned long type)
{
	if (type == AT_PAGESZ)
		return PAGE;
	return type == AT_RANDOM ? ptrtag_os_frame() : 0;
}

static bool overlaps(uintptr_t addr, size_t len)
{
	if (quirks & HIGH_RANGE_TAKEN && addr < BIT(machine->max) &&
	    addr + len > BIT(machine->window))
		return true;
	return ptrtag_os_frame() - addr < len;
}

long ptrtag_os_reserve(uintptr_t addr, size_t len, bool no_replace)
{
	bool in_range = addr + len <= BIT(machine->max) - PAGE;

	if (no_replace && !(quirks & OLD_KERNEL)) {
		/* arm64 bounds the length by the window that @addr is in. */
		if (!in_range || len > BIT(machine->window))
			return -ENOMEM;
		if (overlaps(addr, len))
			return -EEXIST;
	}
	if (quirks & NO_ROOM)
		return -ENOMEM;
	live_mappings++;
	if (addr && in_range && !overlaps(addr, len) &&
	    (no_replace || !(quirks & HINTS_IGNORED)))
		return (long)addr;
	return (long)(BIT(machine->window) - BIT(machine->window - 2));
}

void ptrtag_os_release(uintptr_t addr, size_t len)
{
	if (overlaps(addr, len))
		abort();
	live_mappings--;
}

int ptrtag_os_page_is_mapped(uintptr_t addr)
{
	if (quirks & NO_MINCORE)
		return -EPERM;
	return overlaps(addr, PAGE) ? 0 : -ENOMEM;
}

FIXTURE(model){};
FIXTURE_SETUP(model)
{
}
FIXTURE_TEARDOWN(model)
{
}

FIXTURE_VARIANT(model)
{
	struct machine machine;
};

#define MACHINE(name, ...)               \
	FIXTURE_VARIANT_ADD(model, name) \
	{                                \
		{                        \
			__VA_ARGS__      \
		}                        \
	}
MACHINE(x86_4level, .windows = x86, .window = 47, .max = 47);
MACHINE(x86_5level, .windows = x86, .window = 47, .max = 56);
MACHINE(arm64_36, .windows = arm64, .window = 36, .max = 36);
MACHINE(arm64_39, .windows = arm64, .window = 39, .max = 39);
MACHINE(arm64_42, .windows = arm64, .window = 42, .max = 42);
MACHINE(arm64_16k, .windows = arm64, .window = 47, .max = 52);
MACHINE(arm64_forced_52, .windows = arm64, .window = 52, .max = 52);
MACHINE(arm64_future_55, .windows = arm64, .window = 48, .max = 55,
	.want_max = 56);
MACHINE(x86_emulated_on_arm64, .windows = x86, .window = 48, .max = 48,
	.stack = 0x5500800000, .want_default = 56, .want_max = 56);
MACHINE(x86_emulated_with_a_high_stack, .windows = x86, .window = 48, .max = 48,
	.stack = 0x7fffff000000, .want_default = 56, .want_max = 56);
MACHINE(arm64_emulated_on_x86, .windows = arm64, .window = 47, .max = 47,
	.stack = 0x5500800000);

TEST_F(model, is_exact_or_unknown_and_leaves_nothing_mapped)
{
	machine = &variant->machine;
	for (quirks = 0; quirks <= ALL_QUIRKS; quirks++) {
		unsigned int max = ptrtag_measure_max(machine->windows);
		unsigned int window =
			ptrtag_measure_default(machine->windows, max);
		bool blind = quirks & NO_ROOM ||
			     (quirks & OLD_KERNEL && quirks & NO_MINCORE);

		if (max || !blind) {
			EXPECT_EQ(machine->want_max ?: machine->max, max)
			TH_LOG("quirks %u", quirks);
		}
		if (window || !blind) {
			EXPECT_EQ(machine->want_default ?: machine->window,
				  window)
			TH_LOG("quirks %u", quirks);
		}
		EXPECT_EQ(0, live_mappings);
	}
}

TEST(an_address_wider_than_any_window_is_unknown)
{
	machine = &(struct machine){ .window = 60, .max = 60 };
	EXPECT_EQ(0, ptrtag_measure_max(x86));
}

#else

TEST(probe)
{
	SKIP(return, "a 32-bit process has no width to probe");
}

#endif

TEST_HARNESS_MAIN
