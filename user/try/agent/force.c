// SPDX-License-Identifier: MIT
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "force.h"

#ifdef CALL_ARCH

#ifndef MAP_32BIT
#define MAP_32BIT 0
#endif
#define MAX_ERRNO 4095
/* A static program's thread storage needs a little. malloc() asks for more than this. */
#define BRK_ALLOWANCE (128 << 10)
#define START_BRK_FIELD 47
#define IPC_CALL_SHMAT 21
#define LARGE_PAGE (2UL << 20)

/* Their low half, on the little-endian architectures that use this. */
#define FLAGS_OF_MMAP offsetof(struct seccomp_data, args[3])
#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)
/* Skips so many instructions if the loaded word is not @value. */
#define UNLESS(value, skipped) \
	BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)

static const unsigned char arguments[] = ARGUMENTS;

bool stop_at_mappings(const struct settings *settings)
{
	/* clang-format off */
	struct sock_filter filter[] = {
		LOAD(offsetof(struct seccomp_data, arch)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL_ARCH, 1, 0), ALLOW,
		LOAD(offsetof(struct seccomp_data, nr)),
#ifdef MMAP_TAKES_A_STRUCT
		UNLESS(SYS_mmap, 1), STOP,
#else
		/* A loader makes many of these, each within a mapping that has its place already. */
		UNLESS(SYS_mmap, 4), LOAD(FLAGS_OF_MMAP), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_FIXED, 1, 0), STOP, ALLOW,
#endif
		UNLESS(SYS_shmat, 1), STOP,
#ifdef SYS_ipc
		UNLESS(SYS_ipc, 1), STOP,
#endif
		UNLESS(SYS_mremap, 1), STOP,
		UNLESS(settings->refuses_brk ? SYS_brk : UINT32_MAX, 1), STOP,
		ALLOW,
	};
	/* clang-format on */
	struct sock_fprog program = { sizeof(filter) / sizeof(*filter),
				      filter };

	return !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	       !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static unsigned long last_address(uint64_t bits)
{
	return ~0UL >> (64 - bits);
}

/*
 * An address that no run has been given yet. They descend from 64 TiB below the
 * top, which leaves the kernel room for its own search above them.
 */
static unsigned long fresh_address(const struct settings *settings,
				   unsigned long size)
{
	static unsigned long next;
	unsigned long unit = size >= LARGE_PAGE ? LARGE_PAGE :
						  (unsigned long)getpagesize();

	next = next ?: last_address(settings->address_bits) - last_address(46);
	if (size >= next - last_address(settings->window_bits) - LARGE_PAGE)
		return 0;
	next = (next - size) & -unit;
	return next;
}

/* Most kernels take a hint that they cannot use for a wish to search from the top. */
static unsigned long high_hint(const struct settings *settings,
			       unsigned long size)
{
#ifdef TAKES_ONLY_FREE_HINTS
	return fresh_address(settings, size);
#else
	(void)size;
	return last_address(settings->address_bits) + 1;
#endif
}

static bool is_free(const char *maps, unsigned long start, unsigned long size)
{
	for (const char *line = maps; line && *line;
	     line = strchr(line, '\n'), line += !!line) {
		char *rest;
		unsigned long first = strtoul(line, &rest, 16),
			      end = strtoul(rest + 1, NULL, 16);

		if (first < start + size && end > start)
			return false;
	}
	return true;
}

/* A mapping that cannot grow in place would move low, as mremap() takes no hint. */
static bool change_mremap(pid_t thread, unsigned long *values[],
			  const struct settings *settings)
{
	unsigned long page = (unsigned long)getpagesize(), to = 0;
	unsigned long old_size = (*values[1] + page - 1) & -page,
		      new_size = (*values[2] + page - 1) & -page;
	char *maps;

	if ((int)*values[3] != MREMAP_MAYMOVE || new_size <= old_size)
		return false;
	maps = read_proc(thread, "maps", NULL);
	/* The top byte may be a tag. */
	if (maps &&
	    !is_free(maps,
		     (*values[0] & last_address(settings->address_bits)) +
			     old_size,
		     new_size - old_size)) {
		/* It gets as much room again, so that it need not move each time. */
		to = fresh_address(settings,
				   new_size + (new_size < last_address(40) ?
						       new_size :
						       0));
		to = to && is_free(maps, to, new_size) ? to : 0;
	}
	free(maps);
	*values[3] |= MREMAP_FIXED;
	*values[4] = to;
	return to;
}

/* shmat() takes no hint either, and refuses an address that is in use. */
static bool change_shmat(int id, unsigned long *address, unsigned long flags,
			 const struct settings *settings)
{
	struct shmid_ds segment;

	if (*address || flags & SHM_REMAP || shmctl(id, IPC_STAT, &segment))
		return false;
	*address = fresh_address(settings, segment.shm_segsz + LARGE_PAGE);
	return *address;
}

static bool grows_brk(pid_t thread, unsigned long wanted)
{
	char *status = wanted ? read_proc(thread, "stat", NULL) : NULL;
	const char *field = status ? strrchr(status, ')') : NULL;
	unsigned long start;

	for (int i = 2; field && i < START_BRK_FIELD; i++)
		field = strchr(field + 1, ' ');
	start = field ? strtoul(field, NULL, 10) : 0;
	free(status);
	return start && wanted > start + BRK_ALLOWANCE;
}

/* Returns the hint to give instead, or 0. */
static unsigned long hint_for(unsigned long own_hint, unsigned long size,
			      unsigned long flags,
			      const struct settings *settings,
			      struct ending *counts)
{
	if (flags & MAP_FIXED)
		return 0;
	if (!own_hint && !(flags & (MAP_FIXED_NOREPLACE | MAP_32BIT)))
		return high_hint(settings, size);
	counts->nr_asked_low += own_hint <= last_address(settings->window_bits);
	return 0;
}

#ifdef MMAP_TAKES_A_STRUCT
static unsigned long peek(pid_t thread, unsigned long address, size_t index)
{
	return (unsigned long)ptrace(PTRACE_PEEKDATA, thread,
				     address + index * sizeof(long), NULL);
}

/* The struct is libc's own, and is not read again. */
static bool change_mmap(pid_t thread, unsigned long *values[],
			const struct settings *settings, struct ending *counts)
{
	unsigned long at = *values[0];
	unsigned long hint = hint_for(peek(thread, at, 0), peek(thread, at, 1),
				      peek(thread, at, 3), settings, counts);

	return hint && !ptrace(PTRACE_POKEDATA, thread, at, hint);
}
#else
static bool change_mmap(pid_t thread, unsigned long *values[],
			const struct settings *settings, struct ending *counts)
{
	(void)thread;
	*values[0] =
		hint_for(*values[0], *values[1], *values[3], settings, counts);
	return *values[0];
}
#endif

static bool change_arguments(pid_t thread, uint64_t number,
			     unsigned long *values[],
			     const struct settings *settings,
			     struct ending *counts)
{
	if (number == SYS_brk) {
		if (!grows_brk(thread, *values[0]))
			return false;
		/* It then returns the break as it is, which is how it fails. */
		*values[0] = 0;
		counts->nr_refused_brk++;
		return true;
	}
	if (settings->address_bits == settings->window_bits)
		return false;
	if (number == SYS_mremap)
		return change_mremap(thread, values, settings);
	if (number == SYS_shmat)
		return change_shmat((int)*values[0], values[1], *values[2],
				    settings);
#ifdef SYS_ipc
	if (number == SYS_ipc)
		return *values[0] == IPC_CALL_SHMAT &&
		       change_shmat((int)*values[1], values[4], *values[2],
				    settings);
#endif
	return number == SYS_mmap &&
	       change_mmap(thread, values, settings, counts);
}

bool change_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts)
{
	struct __ptrace_syscall_info info;
	unsigned long *values[sizeof(arguments)];
	struct registers registers;

	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info) < 0 ||
	    info.arch != CALL_ARCH || !get_registers(thread, &registers))
		return false;
	registers.all[arguments[0]] = info.seccomp.args[0];
	*call = (struct changed_call){ registers,
				       .maps = info.seccomp.nr != SYS_brk };
	for (size_t i = 0; i < sizeof(arguments); i++)
		values[i] = &registers.all[arguments[i]];
	if (!change_arguments(thread, info.seccomp.nr, values, settings,
			      counts))
		return false;
#ifdef CALL_NUMBER
	/* This call is skipped, and then made again with the new first argument. */
	if (*values[0] != info.seccomp.args[0]) {
		call->is_made_again = true;
		call->before.all[arguments[0]] = *values[0];
		call->before.all[PC] -= CALL_INSTRUCTION_SIZE;
		counts->nr_moved += call->maps;
		registers.all[CALL_NUMBER] = -1UL;
	}
#endif
	set_registers(thread, &registers);
	return true;
}

void finish_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts)
{
	struct registers registers;
	unsigned long result;

	if (call->is_made_again) {
		set_registers(thread, &call->before);
		return;
	}
	if (!get_registers(thread, &registers))
		return;
	result = registers.all[RESULT];
	counts->nr_moved += call->maps &&
			    result > last_address(settings->window_bits) &&
			    result < -(unsigned long)MAX_ERRNO;
	/* A compiler relies on a system call to leave its arguments as they were. */
	for (size_t i = 0; i < sizeof(arguments); i++)
		if (arguments[i] != RESULT)
			registers.all[arguments[i]] =
				call->before.all[arguments[i]];
	set_registers(thread, &registers);
}

#else /* No host of this architecture has addresses above its default window. */

bool stop_at_mappings(const struct settings *settings)
{
	(void)settings;
	errno = ENOSYS;
	return false;
}

bool change_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts)
{
	finish_call(thread, call, settings, counts);
	return false;
}

void finish_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts)
{
	(void)thread;
	(void)call;
	(void)settings;
	(void)counts;
}

#endif
