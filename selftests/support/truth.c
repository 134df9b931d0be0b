// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spawn.h"
#include "truth.h"

#define POINTER_BITS (8 * sizeof(void *))
/* TBI, LAM_U57 and PMLEN=7 all ignore this one. */
#define COMMON_TAG (UINT64_C(1) << 58)

static sigjmp_buf escape;
static volatile uint64_t cell = 0x7074727461672121;

unsigned int width_of(const void *p)
{
	unsigned int bits = 0;

	for (uintptr_t rest = (uintptr_t)p; rest; rest >>= 1)
		bits++;
	return bits;
}

static char *map_page(uintptr_t hint, int flags)
{
	char *page = mmap((void *)hint, 1, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	if (page == MAP_FAILED)
		return NULL;
	*(volatile char *)page = 1;
	return page;
}

void *highest_page(void)
{
	char *highest = map_page(0, 0);

	for (unsigned int bit = 30; bit < POINTER_BITS; bit++) {
		char *hinted = map_page((uintptr_t)1 << bit, 0);
		char *exact = map_page((uintptr_t)3 << (bit - 1),
				       MAP_FIXED_NOREPLACE);

		if ((uintptr_t)hinted > (uintptr_t)highest)
			highest = hinted;
		if ((uintptr_t)exact > (uintptr_t)highest)
			highest = exact;
	}
	return highest;
}

unsigned int true_default_bits(void)
{
	return width_of((void *)((uintptr_t)map_page(0, 0) |
				 (uintptr_t)__builtin_frame_address(0)));
}

static void on_fault(int signal_number)
{
	siglongjmp(escape, signal_number);
}

static void *flipped(uint64_t bits)
{
	return (void *)((uintptr_t)&cell ^ (uintptr_t)bits);
}

static bool load_finds_cell(uint64_t bits)
{
	if (sigsetjmp(escape, 1))
		return false;
	return *(volatile uint64_t *)flipped(bits) == cell;
}

uint64_t bits_loads_ignore(void)
{
	sighandler_t segv = signal(SIGSEGV, on_fault);
	sighandler_t bus = signal(SIGBUS, on_fault);
	uint64_t mask = 0;

	for (unsigned int bit = 32; bit < POINTER_BITS; bit++)
		mask |= (uint64_t)load_finds_cell(UINT64_C(1) << bit) << bit;
	signal(SIGSEGV, segv);
	signal(SIGBUS, bus);
	return mask;
}

bool syscall_takes_tag(uint64_t tag)
{
	int fds[2];
	bool taken;

	if (pipe(fds))
		abort();
	taken = write(fds[1], flipped(tag), 1) == 1;
	close(fds[0]);
	close(fds[1]);
	return taken;
}

bool opt_in_to_tags(void)
{
#if defined(__x86_64__) && !defined(__ILP32__)
	return !syscall(SYS_arch_prctl, 0x4002, 4L);
#elif defined(__riscv)
	return !prctl(PR_SET_TAGGED_ADDR_CTRL, 1L | 7L << 24, 0L, 0L, 0L);
#else
	return !prctl(PR_SET_TAGGED_ADDR_CTRL, 1L, 0L, 0L, 0L);
#endif
}

bool opt_in_to_mte(void)
{
#ifdef __aarch64__
	return !prctl(PR_SET_TAGGED_ADDR_CTRL,
		      PR_TAGGED_ADDR_ENABLE | PR_MTE_TCF_SYNC |
			      0xfffeUL << PR_MTE_TAG_SHIFT,
		      0L, 0L, 0L);
#else
	return false;
#endif
}

bool true_in_child(bool (*experiment)(void))
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(experiment() ? 42 : 0);
	if (child < 0 || waitpid(child, &status, 0) != child)
		abort();
	return WIFEXITED(status) && WEXITSTATUS(status) == 42;
}

static bool top_byte_is_ignored(void)
{
	return bits_loads_ignore() >> 56 == 0xff;
}

static bool opting_in_makes_loads_ignore_a_tag(void)
{
	return !(bits_loads_ignore() & COMMON_TAG) && opt_in_to_tags() &&
	       bits_loads_ignore() & COMMON_TAG;
}

static bool opting_in_makes_syscalls_take_a_tag(void)
{
	return !syscall_takes_tag(COMMON_TAG) && opt_in_to_tags() &&
	       syscall_takes_tag(COMMON_TAG);
}

#ifdef __aarch64__
static bool a_wrong_memory_tag_faults(void)
{
	char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_MTE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED || !opt_in_to_mte())
		return false;
	*(volatile char *)page = 1;
	signal(SIGSEGV, on_fault);
	if (sigsetjmp(escape, 1))
		return true;
	*(volatile char *)(page + COMMON_TAG) = 1;
	return false;
}

static bool signing_changes_a_pointer(void)
{
	return bits_signing_changes();
}
#endif

uint64_t bits_signing_changes(void)
{
	uint64_t changed = 0;

#ifdef __aarch64__
	/* PACIA1716 signs x17, and does nothing where PAC is off. */
	for (uint64_t salt = 0; salt < 64; salt++) {
		register uint64_t pointer __asm__("x17") = (uintptr_t)&cell;
		register uint64_t modifier __asm__("x16") = salt;

		__asm__ volatile("hint #8" : "+r"(pointer) : "r"(modifier));
		changed |= pointer ^ (uintptr_t)&cell;
	}
#endif
	return changed;
}

#if defined(__x86_64__) || defined(__i386__)
static bool program_runs(const char *name)
{
	char *path = beside_this_test(name);

	if (access(path, X_OK))
		abort();
	execl(path, name, (char *)NULL);
	return false;
}

static bool x32_program_runs(void)
{
	return program_runs("exit-x32");
}

static bool ia32_program_runs(void)
{
	return program_runs("exit-ia32");
}
#endif

bool feature_works(const char *name)
{
	static const struct {
		const char *name;
		bool (*experiment)(void);
	} features[] = {
		{ "tbi", top_byte_is_ignored },
#if defined(__x86_64__) || defined(__i386__)
		{ "lam", opting_in_makes_loads_ignore_a_tag },
		{ "x32", x32_program_runs },
		{ "ia32", ia32_program_runs },
#else
		{ "pointer_masking", opting_in_makes_loads_ignore_a_tag },
#endif
#ifdef __aarch64__
		{ "mte", a_wrong_memory_tag_faults },
		{ "pac", signing_changes_a_pointer },
#endif
		{ "tagged_addr_abi", opting_in_makes_syscalls_take_a_tag },
	};

#if defined(__x86_64__) || defined(__i386__)
	/* LAM may do the same for system calls, but it is another fact. */
	if (!strcmp(name, "tagged_addr_abi"))
		return !prctl(PR_SET_TAGGED_ADDR_CTRL, 1L, 0L, 0L, 0L);
#endif
	for (size_t i = 0; i < sizeof(features) / sizeof(features[0]); i++)
		if (!strcmp(name, features[i].name))
			return true_in_child(features[i].experiment);
	return false;
}
