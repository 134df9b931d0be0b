/* SPDX-License-Identifier: MIT */
/* The tagged-address control, which arm64 and RISC-V share. */
#ifndef PTRTAG_LIB_ARCH_TAGGED_ADDR_H
#define PTRTAG_LIB_ARCH_TAGGED_ADDR_H

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "../arch.h"
#include "../os.h"

/*
 * This thread's control word; -EINVAL if the kernel has none, and -EPERM if
 * a filter hides it. A call with a known answer tells these apart: a stray
 * argument gives EINVAL, and PR_GET_DUMPABLE never fails.
 */
static inline long tagged_addr_control(void)
{
	long control =
		ptrtag_os_call(SYS_prctl, PR_GET_TAGGED_ADDR_CTRL, 0, 0, 0, 0);
	bool genuine = control > 0;

	if (control == 0)
		genuine = ptrtag_os_call(SYS_prctl, PR_GET_TAGGED_ADDR_CTRL, 1,
					 0, 0, 0) == -EINVAL;
	else if (control == -EINVAL)
		genuine = ptrtag_os_call(SYS_prctl, PR_GET_DUMPABLE, 0, 0, 0,
					 0) >= 0;
	return genuine ? control : -EPERM;
}

/* For a CPU that can ignore tags. Short of opting in, only /proc tells. */
static inline void learn_tagged_addr_abi(struct findings *found)
{
	long control = tagged_addr_control();
	char disabled[8];

	if (control > 0 && control & PR_TAGGED_ADDR_ENABLE)
		LEARN(found, tagged_addr_abi, PTRTAG_ACTIVE, "prctl");
	else if (control == -EINVAL)
		LEARN(found, tagged_addr_abi, PTRTAG_DISABLED, "prctl");
	else if (!ptrtag_os_read_line("/proc/sys/abi/tagged_addr_disabled",
				      disabled, sizeof(disabled)))
		LEARN(found, tagged_addr_abi,
		      strcmp(disabled, "0") ? PTRTAG_DISABLED :
					      PTRTAG_AVAILABLE,
		      "sysctl");
	else
		found->facts.tagged_addr_abi = PTRTAG_UNKNOWN;
}

#endif
