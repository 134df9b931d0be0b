// SPDX-License-Identifier: MIT
/* x86-64, x32 and i386. */
#include <cpuid.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "../arch.h"
#include "../os.h"

/* From the kernel's <asm/prctl.h>; Debian 12's copy lacks the LAM codes. */
enum {
	GET_FS = 0x1003,
	GET_UNTAG_MASK = 0x4001,
	ENABLE_TAGGED_ADDR = 0x4002,
	GET_MAX_TAG_BITS = 0x4003,
};

#define CPUID_7_1_EAX_LAM BIT(26)
#define LAM_U57_BITS BITS(62, 57)

const unsigned char ptrtag_arch_windows[] = { 47, 56, 0 };

static bool lam_in_cpu(void)
{
	unsigned int eax = 0, ebx, ecx, edx;

	if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || eax < 1)
		return false;
	__cpuid_count(7, 1, eax, ebx, ecx, edx);
	return eax & CPUID_7_1_EAX_LAM;
}

/* A seccomp filter can fake success, but then leaves the answer unwritten. */
static long arch_get(long code, uint64_t *value)
{
	const uint64_t unwritten = 0x5a5a5a5a5a5a5a5a;
	long err;

	*value = unwritten;
	err = ptrtag_os_call(SYS_arch_prctl, code, (long)value, 0, 0, 0);
	return !err && *value == unwritten ? -EPERM : err;
}

/*
 * A filter can pass for a kernel without LAM, so ask another way: madvise
 * finds a page through a tagged address only if LAM is on.
 */
static bool tagged_address_is_unmapped(void)
{
	uintptr_t page = ptrtag_os_frame() & ~(uintptr_t)0xfff;

	return ptrtag_os_call(SYS_madvise, (long)(page | BIT(57)), 1,
			      MADV_WILLNEED, 0, 0) == -ENOMEM;
}

struct tagging ptrtag_arch_tagging(void)
{
	struct tagging tagging = { 0 };
	uint64_t untag_mask;
	long err = arch_get(GET_UNTAG_MASK, &untag_mask);

	if (!err) {
		tagging.ignored = ~untag_mask;
		tagging.opened = ~untag_mask;
	} else if ((err == -ENOMEM || !tagged_address_is_unmapped()) &&
		   lam_in_cpu()) {
		tagging.opened = LAM_U57_BITS;
		tagging.blocked = true;
	}
	return tagging;
}

/* Also gives the most tag bits, which have changed between kernels. */
static enum ptrtag_state lam_on_offer(uint64_t *bits)
{
	uint64_t fs;
	long err;

	if (!lam_in_cpu())
		return PTRTAG_ABSENT;
	err = arch_get(GET_MAX_TAG_BITS, bits);
	if (!err)
		return *bits ? PTRTAG_AVAILABLE : PTRTAG_DISABLED;
	/* The call works, and lacks the code. */
	if (err == -EINVAL && !arch_get(GET_FS, &fs))
		return PTRTAG_DISABLED;
	return PTRTAG_UNKNOWN;
}

struct refusal ptrtag_arch_enable(unsigned int tag_bits)
{
	uint64_t most;

	/* Asking twice gives EBUSY. */
	if (ptrtag_arch_tagging().ignored)
		return (struct refusal){ 0 };

	switch (lam_on_offer(&most)) {
	case PTRTAG_AVAILABLE:
		break;
	case PTRTAG_ABSENT:
		return (struct refusal){ EOPNOTSUPP, "this CPU has no LAM" };
	case PTRTAG_DISABLED:
		return (struct refusal){
			EOPNOTSUPP,
			"the CPU has LAM, but this kernel does not offer it"
		};
	default:
		return (struct refusal){ EPERM, SANDBOXED };
	}
	if (tag_bits > most)
		return (struct refusal){ ERANGE, TOO_FEW_BITS };

	switch (ptrtag_os_call(SYS_arch_prctl, ENABLE_TAGGED_ADDR, (long)most,
			       0, 0, 0)) {
	case 0:
		return (struct refusal){ 0 };
	case -EBUSY:
		return (struct refusal){ EBUSY, THREADS_EXIST };
	case -EINVAL:
		return (struct refusal){
			EPERM, "a device shares this address space (SVA)"
		};
	default:
		return (struct refusal){ EPERM, SANDBOXED };
	}
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	unsigned int eax, ebx, ecx, edx, user = found->facts.user_bits_max;
	uint64_t lam_bits;

	if (__get_cpuid(0x80000008, &eax, &ebx, &ecx, &edx))
		LEARN(found, cpu_va_bits, eax >> 8 & 0xff, "cpuid");
	/* The kernel has the upper half. */
	if (PTRTAG_WORD_BITS == 64 && user)
		LEARN(found, va_bits, user + 1, "mmap");
	LEARN(found, lam,
	      tagging.ignored ? PTRTAG_ACTIVE : lam_on_offer(&lam_bits),
	      found->facts.lam == PTRTAG_ABSENT ? "cpuid" : "arch_prctl");

	/* Trying another ABI can be fatal, so only our own is known. */
	found->facts.x32 = PTRTAG_UNKNOWN;
	found->facts.ia32 = PTRTAG_UNKNOWN;
#if defined(__i386__)
	LEARN(found, ia32, PTRTAG_ACTIVE, "this program");
#elif defined(__ILP32__)
	LEARN(found, x32, PTRTAG_ACTIVE, "this program");
#endif
}
