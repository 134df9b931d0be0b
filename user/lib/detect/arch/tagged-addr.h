/* SPDX-License-Identifier: MIT */
/* The tagged-address control, which arm64 and RISC-V share. */
#ifndef PTRTAG_LIB_DETECT_ARCH_TAGGED_ADDR_H
#define PTRTAG_LIB_DETECT_ARCH_TAGGED_ADDR_H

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

static inline long set_control(long control)
{
	return ptrtag_os_call(SYS_prctl, PR_SET_TAGGED_ADDR_CTRL, control, 0, 0,
			      0);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's name; others lack it
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

/*
 * Setting replaces the whole word, so @bits are added to @control. It reaches
 * only this thread and those to come; any other would fault on a tagged word.
 */
static inline struct refusal add_to_control(long control, long bits)
{
	if (&__libc_single_threaded && !__libc_single_threaded)
		return (struct refusal){ EBUSY, THREADS_EXIST };

	switch (set_control(control | bits)) {
	case 0:
		return (struct refusal){ 0 };
	case -EBUSY:
		return (struct refusal){ EBUSY, THREADS_EXIST };
	case -EINVAL:
		return (struct refusal){
			EPERM, "the sysctl abi.tagged_addr_disabled forbids it"
		};
	default:
		return (struct refusal){ EPERM, SANDBOXED };
	}
}

/* For a CPU that can ignore tags. Short of opting in, only /proc tells. */
static inline void learn_tagged_addr_abi(struct sourced_facts *found)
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
