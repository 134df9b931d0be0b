/* SPDX-License-Identifier: MIT */
/* The guests of guests.txt, and the one way to boot them. These exit on failure. */
#ifndef PTRTAG_TRY_GUEST_H
#define PTRTAG_TRY_GUEST_H

#include <sys/types.h>

#include "lib/util.h"

struct guest_arch {
	const char *name; /* Debian's */
	const char *qemu, *console;
	const char *bus; /* of its virtio devices */
	const char *ordinary_host; /* the named host that is least surprising */
};

struct guest {
	char name[32];
	char kernel[64]; /* SUITE/ARCH/FLAVOUR */
	char machine[32], cpu[64];
	char command_line[256],
		qemu_arguments[256]; /* words, with spaces between them */
	const struct guest_arch *arch;
};

struct guest find_guest(const char *name);

/* Directories in the cache. */
struct guest_parts {
	char *kernel; /* has "kernel", and perhaps "modules" */
	char *agent;
	char *qemu; /* has usr/bin; empty for the QEMU on the PATH */
};

/* Fetches or compiles those that are missing, and says so. @own_kernel may be NULL. */
struct guest_parts prepare_guest(const struct guest *guest,
				 const char *own_kernel);
void free_guest_parts(struct guest_parts *parts);

/* A file in memory with the agent, the kernel's modules and, unless it is NULL, @module. */
int make_initrd(const struct guest_parts *parts, const char *module);

struct launch {
	const struct guest *guest;
	const struct guest_parts *parts;
	unsigned long memory_mib;
	int initrd, console;
	int channel; /* a socket for the agent; -1 for a guest that shares nothing */
	const char *root; /* shared beside this machine's tree; or NULL */
};

/* In software emulation, with no network. QEMU dies with the caller. */
pid_t launch_guest(const struct launch *launch);

#endif
