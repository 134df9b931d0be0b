// SPDX-License-Identifier: MIT
/* An emulator makes up what its program is told, but the kernel's own view shows through. */
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "emulator.h"
#include "lib/detect/arch.h"
#include "lib/detect/os.h"
#include "lib/detect/widths.h"

/*
 * The kernel keeps the auxiliary vector that it gave to the process, which is
 * then the emulator's. Emulators fake /proc/self/auxv, but not this path to it.
 */
static enum ptrtag_state has_a_foreign_auxv(void)
{
	unsigned long entries[256][2];
	int fd = open("/proc/thread-self/auxv", O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, entries, sizeof(entries));

	if (fd >= 0)
		close(fd);
	if (size <= 0)
		return PTRTAG_UNKNOWN;
	for (size_t i = 0; i < (size_t)size / sizeof(*entries); i++)
		if (entries[i][0] == AT_RANDOM)
			return entries[i][1] == getauxval(AT_RANDOM) ?
				       PTRTAG_ABSENT :
				       PTRTAG_ACTIVE;
	/* A 64-bit emulator's vector, read in 32-bit words. */
	return PTRTAG_ACTIVE;
}

void learn_emulated(struct sourced_facts *found)
{
	char arch[FACT_TEXT_SIZE];

	LEARN(found, emulated, has_a_foreign_auxv(), "/proc");
	if (found->facts.emulated == PTRTAG_ACTIVE || PTRTAG_WORD_BITS == 32)
		return;
	/* From Linux 6.1. */
	if (*found->facts.arch &&
	    !ptrtag_os_read_line("/proc/sys/kernel/arch", arch, sizeof(arch)) &&
	    *arch && strcmp(arch, found->facts.arch) != 0)
		LEARN(found, emulated, PTRTAG_ACTIVE, "sysctl");
	else if (!found->facts.emulated && *ptrtag_arch_windows &&
		 !ptrtag_kernel_window(ptrtag_arch_windows))
		LEARN(found, emulated, PTRTAG_ACTIVE, "stack");
}
