// SPDX-License-Identifier: MIT
#include "../widths.h"
#include "tagged-addr.h"

/* From the kernel's uapi headers; Debian 12's copies lack these. */
#define PMLEN_SHIFT 24
#define PMLEN_MASK 0x7f
#define SYS_HWPROBE 258
#define HWPROBE_KEY_IMA_EXT_0 4
#define HWPROBE_EXT_SUPM BIT(49)

#define WIDEST_PMLEN 16
#define WIDEST_MODE 57

const unsigned char ptrtag_arch_windows[] = { 38, 47, 56, 0 };

static uint64_t top_bits(unsigned int count)
{
	return ~ptrtag_low_mask_(64 - count);
}

static bool supm_in_cpu(void)
{
	struct {
		int64_t key;
		uint64_t value;
	} pair = { HWPROBE_KEY_IMA_EXT_0, 0 };

	return !ptrtag_os_call(SYS_HWPROBE, (long)&pair, 1, 0, 0, 0) &&
	       pair.value & HWPROBE_EXT_SUPM;
}

struct tagging ptrtag_arch_tagging(void)
{
	struct tagging tagging = { 0 };
	long control = tagged_addr_control();

	if (control >= 0) {
		tagging.ignored = top_bits(control >> PMLEN_SHIFT & PMLEN_MASK);
		tagging.opened = tagging.ignored;
	} else if (control != -EINVAL || supm_in_cpu()) {
		tagging.opened = top_bits(WIDEST_PMLEN);
		tagging.blocked = true;
	}
	return tagging;
}

/* Bit 63 - PMLEN is copied upwards, so every address must lie below it. */
static bool leaves_addresses_whole(unsigned int pmlen)
{
	return pmlen < 64 - (ptrtag_measure_max(ptrtag_arch_windows) ?:
				     WIDEST_MODE - 1);
}

/* What the kernel rounds @wanted up to, or 0. It changes nothing. */
static unsigned int granted_pmlen(long control, unsigned int wanted)
{
	long got;

	if (wanted > WIDEST_PMLEN || set_control((long)wanted << PMLEN_SHIFT))
		return 0;
	got = tagged_addr_control();
	set_control(control);
	return got < 0 ? 0 : got >> PMLEN_SHIFT & PMLEN_MASK;
}

struct refusal ptrtag_arch_enable(unsigned int tag_bits)
{
	long control = tagged_addr_control();
	unsigned int pmlen;

	if (control == -EPERM)
		return (struct refusal){ EPERM, SANDBOXED };
	if (control < 0 || !supm_in_cpu())
		return (struct refusal){
			EOPNOTSUPP, "this CPU or kernel has no pointer masking"
		};
	if (control >> PMLEN_SHIFT & PMLEN_MASK)
		return (struct refusal){ 0 };

	pmlen = granted_pmlen(control, tag_bits ?: 1);
	if (!pmlen || !leaves_addresses_whole(pmlen))
		return (struct refusal){ ERANGE, TOO_FEW_BITS };
	return add_to_control(control, PR_TAGGED_ADDR_ENABLE |
					       (long)pmlen << PMLEN_SHIFT);
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	unsigned int user = found->facts.user_bits_max;

	/* The kernel has the upper half. */
	if (user)
		LEARN(found, va_bits, user + 1, "mmap");
	if (user + 1 == WIDEST_MODE)
		LEARN(found, cpu_va_bits, WIDEST_MODE, "mmap");

	/* What the kernel does not offer may be absent or disabled. */
	found->facts.pointer_masking = PTRTAG_UNKNOWN;
	found->facts.tagged_addr_abi = PTRTAG_UNKNOWN;
	if (tagging.ignored)
		LEARN(found, pointer_masking, PTRTAG_ACTIVE, "prctl");
	else if (!tagging.blocked && supm_in_cpu())
		LEARN(found, pointer_masking, PTRTAG_AVAILABLE, "hwprobe");
	else
		return;
	learn_tagged_addr_abi(found);
}
