// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "common/embed.h"
#include "common/print.h"
#include "guest.h"

EMBED(guests, "user/try/guests.txt");

static const struct guest_arch architectures[] = {
	{ "amd64", "qemu-system-x86_64", "ttyS0", "pci", "x86-64" },
	{ "i386", "qemu-system-i386", "ttyS0", "pci", "i386" },
	{ "arm64", "qemu-system-aarch64", "ttyAMA0", "pci", "arm64" },
	{ "riscv64", "qemu-system-riscv64", "ttyS0", "pci", "riscv64-sv48" },
	{ "ppc64el", "qemu-system-ppc64", "hvc0", "pci", "ppc64le" },
	{ "s390x", "qemu-system-s390x", "ttysclp0", "ccw", "s390x" },
	{ "loong64", "qemu-system-loongarch64", "ttyS0", "pci", "loongarch64" },
};

static const struct guest_arch *arch_of(const struct guest *guest)
{
	char name[16] = "";

	sscanf(guest->kernel, "%*[^/]/%15[^/]", name);
	for_each(arch, architectures)
		if (!strcmp(name, arch->name))
			return arch;
	die("the guest %s has an unknown architecture", guest->name);
}

struct guest find_guest(const char *name)
{
	for (const char *line = guests_start; *line;
	     line = strchr(line, '\n') + 1) {
		struct guest guest = { .name = "" };
		char *dashes;

		if (sscanf(line, "%31s %63s %31s %63s%255[^\n]", guest.name,
			   guest.kernel, guest.machine, guest.cpu,
			   guest.command_line) < 4 ||
		    strcmp(guest.name, name) != 0)
			continue;
		dashes = strstr(guest.command_line, " -- ");
		if (dashes) {
			snprintf(guest.qemu_arguments,
				 sizeof(guest.qemu_arguments), "%s",
				 dashes + strlen(" --"));
			*dashes = '\0';
		}
		guest.arch = arch_of(&guest);
		return guest;
	}
	die("no guest is called '%s'", name);
}
