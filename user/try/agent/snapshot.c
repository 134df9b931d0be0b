// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "registers.h"
#include "snapshot.h"

#define STACK_BYTES (256 << 10)
#define ARM_TAGGED_ADDR_CTRL 0x409

static int open_proc(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

char *read_proc(pid_t pid, const char *name, size_t *size)
{
	int fd = open_proc(pid, name);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *text = NULL;
	size_t room = 0;
	ssize_t length = file ? getdelim(&text, &room, '\0', file) : -1;

	if (file)
		fclose(file);
	if (size)
		*size = (size_t)length;
	if (length >= 0)
		return text;
	free(text);
	return NULL;
}

bool is_a_crash(int signal)
{
	return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL ||
	       signal == SIGTRAP || signal == SIGABRT || signal == SIGFPE;
}

static void copy_registers(struct fault *fault,
			   const struct registers *registers)
{
#ifdef DWARF_ORDER
	static const unsigned char order[] = DWARF_ORDER;

	for (; fault->nr_registers < sizeof(order); fault->nr_registers++)
		fault->registers[fault->nr_registers] =
			registers->all[order[fault->nr_registers]];
#elif defined(FIRST_GENERAL)
	for (; fault->nr_registers < NR_DWARF_REGISTERS; fault->nr_registers++)
		fault->registers[fault->nr_registers] =
			registers->all[FIRST_GENERAL + fault->nr_registers];
#endif
#ifdef LINK
	fault->link = registers->all[LINK];
#endif
#ifdef PC
	fault->pc = registers->all[PC];
	fault->sp = registers->all[SP];
#else
	(void)fault;
	(void)registers;
#endif
}

void note_fault(pid_t thread, struct fault *fault)
{
	struct registers registers = { { 0 }, 0 };
	siginfo_t info;

	if (ptrace(PTRACE_GETSIGINFO, thread, NULL, &info))
		return;
	*fault = (struct fault){ .signal = (uint64_t)info.si_signo,
				 .code = (uint64_t)info.si_code,
				 .address = info.si_code > 0 ?
						    (uintptr_t)info.si_addr :
						    0 };
	if (get_registers(thread, &registers))
		copy_registers(fault, &registers);
}

static void send_maps(int events, pid_t thread)
{
	size_t size;
	char *maps = read_proc(thread, "maps", &size);

	send_bytes(events, HAS_MAPS, maps,
		   maps && size <= MAX_MESSAGE_BYTES ? size : 0);
	free(maps);
}

void send_fault(int events, pid_t thread, const struct fault *fault)
{
	static char stack[STACK_BYTES];
	char link[64], path[PATH_MAX];
	int memory = open_proc(thread, "mem");
	ssize_t size = pread(memory, stack, sizeof(stack), (off_t)fault->sp);

	close(memory);
	send_maps(events, thread);
	send_bytes(events, HAS_STACK, stack, size < 0 ? 0 : (size_t)size);
	snprintf(link, sizeof(link), "/proc/%d/exe", thread);
	size = readlink(link, path, sizeof(path));
	send_bytes(events, HAS_PROGRAM, path, size < 0 ? 0 : (size_t)size);
	send_numbers(events, HAS_FAULTED, fault, sizeof(*fault));
}

void send_mappings(int events, pid_t thread)
{
	send_maps(events, thread);
	send_bytes(events, IS_EXITING, NULL, 0);
}

bool has_tagging_on(pid_t thread)
{
	long control = 0;

	return !ptrace(PTRACE_GETREGSET, thread, (void *)ARM_TAGGED_ADDR_CTRL,
		       &(struct iovec){ &control, sizeof(control) }) &&
	       control & 1;
}
