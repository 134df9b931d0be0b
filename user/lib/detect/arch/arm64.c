// SPDX-License-Identifier: MIT
#include <sys/auxv.h>

#include "../../environment.h"
#include "tagged-addr.h"

/* No kernel gives 56 yet, but an emulator on a 5-level host does. */
const unsigned char ptrtag_arch_windows[] = { 36, 39, 42, 47, 48, 52, 56, 0 };

/* A static Linux program there may still be handed pointers from its heap. */
static bool is_android(void)
{
#ifdef __ANDROID__
	return true;
#else
	return ptrtag_os_exists("/system/bin/linker64");
#endif
}

/* glibc then opens the top byte at start-up, and uses only MTE's half of it. */
static bool glibc_tags_the_heap(void)
{
#ifdef __GLIBC__
	const char *rest = ptrtag_variable("GLIBC_TUNABLES=") ?: "",
		   *value = NULL;

	while (*rest && !value)
		value = text_after(rest++, "glibc.mem.tagging=");
	/* Bit 0 switches it on. A value that is spelled otherwise just gets no benefit. */
	return value && value[0] >= '1' && value[0] <= '7' && value[0] & 1 &&
	       (!value[1] || value[1] == ':');
#else
	return false;
#endif
}

struct tagging ptrtag_arch_tagging(void)
{
	/* Linux always sets TCR_EL1.TBI0. */
	struct tagging tagging = { .ignored = TOP_BYTE };
	long control = tagged_addr_control();

	tagging.blocked = control < 0;
	tagging.mte = control > 0 &&
		      control & (PR_MTE_TCF_MASK | PR_MTE_TAG_MASK);
	if (tagging.blocked || (control & PR_TAGGED_ADDR_ENABLE &&
				!(tagging.mte && glibc_tags_the_heap())))
		tagging.opened = TOP_BYTE;
	if (tagging.mte || ptrtag_os_auxv(AT_HWCAP2) & HWCAP2_MTE)
		tagging.offered = MTE_TAG_BITS;
	if (is_android())
		tagging.in_use = TOP_BYTE;
	return tagging;
}

struct refusal ptrtag_arch_enable(unsigned int tag_bits)
{
	long control = tagged_addr_control();

	if (tag_bits > 8)
		return (struct refusal){ ERANGE, TOO_FEW_BITS };
	if (control == -EINVAL)
		return (struct refusal){
			EOPNOTSUPP, "this kernel has no tagged-address ABI"
		};
	if (control < 0)
		return (struct refusal){ EPERM, SANDBOXED };
	if (control & PR_TAGGED_ADDR_ENABLE)
		return (struct refusal){ 0 };
	return add_to_control(control, PR_TAGGED_ADDR_ENABLE);
}

/*
 * A process sees only what the kernel offers, so a missing feature may be
 * absent or disabled. It is absent if the CPU is too old to have it.
 */
static enum ptrtag_state feature(bool offered, bool cpu_new_enough)
{
	if (offered)
		return PTRTAG_AVAILABLE;
	return cpu_new_enough ? PTRTAG_UNKNOWN : PTRTAG_ABSENT;
}

/* XPACLRI clears the signature's bits in x30. Without PAC, it does nothing. */
static uint64_t signature_bits(void)
{
	register uint64_t pointer __asm__("x30") = ~BIT(55);

	__asm__("hint #7" : "+r"(pointer));
	return ~pointer & ~BIT(55);
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	uintptr_t hwcap = ptrtag_os_auxv(AT_HWCAP);
	/* Every CPU of Armv8.1, or 8.3, has these features, so they tell its age. */
	bool v8_1 = hwcap & HWCAP_ASIMDRDM, v8_3 = hwcap & HWCAP_LRCPC;
	bool mte = ptrtag_os_auxv(AT_HWCAP2) & HWCAP2_MTE;

	LEARN(found, va_bits, found->facts.user_bits_max, "mmap");
	LEARN(found, tbi, PTRTAG_ACTIVE, SOURCE_ARCH);
	LEARN(found, pac, feature(hwcap & HWCAP_PACA, v8_1), "auxv");
	LEARN(found, pac_mask, hwcap & HWCAP_PACA ? signature_bits() : 0,
	      "xpaclri");
	LEARN(found, mte, tagging.mte ? PTRTAG_ACTIVE : feature(mte, v8_3),
	      "auxv");
	learn_tagged_addr_abi(found);
}
