// SPDX-License-Identifier: MIT
/* Reading a program from a file, which may shrink meanwhile. */
#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program.h"

static struct {
	char *start;
	size_t size;
	volatile sig_atomic_t has_shrunk;
} mapped;

/* Zeroes take the file's place, so that its reader can finish. Other faults come again, and kill. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
	(void)context;
	if ((size_t)((char *)info->si_addr - mapped.start) < mapped.size &&
	    mmap(mapped.start, mapped.size, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1,
		 0) != MAP_FAILED)
		mapped.has_shrunk = true;
	else
		signal(number, SIG_DFL);
}

static enum read_result parse_mapped(struct program *program,
				     struct error *error)
{
	struct sigaction action = { .sa_sigaction = on_bus_error,
				    .sa_flags = SA_SIGINFO },
			 before;
	enum read_result result;

	mapped.has_shrunk = false;
	sigaction(SIGBUS, &action, &before);
	result = parse_program(mapped.start, mapped.size, program, error);
	sigaction(SIGBUS, &before, NULL);
	if (!mapped.has_shrunk)
		return result;
	free_program(program);
	set_error(error, "truncated while it was read");
	return READ_FAILED;
}

enum read_result read_program(int fd, struct program *program,
			      struct error *error)
{
	char magic[SELFMAG] = "";
	enum read_result result;
	struct stat status;

	memset(program, 0, sizeof(*program));
	if (fstat(fd, &status) || pread(fd, magic, SELFMAG, 0) < 0) {
		set_error(error, "%s", strerror(errno));
		return READ_FAILED;
	}
	if (!is_elf(magic, SELFMAG)) {
		set_error(error, "not an ELF file");
		return READ_OTHER;
	}
	/* Writable, because libelf notes there which sections it has unpacked. */
	mapped.size = (size_t)status.st_size;
	mapped.start = mmap(NULL, mapped.size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	if (mapped.start == MAP_FAILED) {
		set_error(error, "%s", strerror(errno));
		return READ_FAILED;
	}
	result = parse_mapped(program, error);
	munmap(mapped.start, mapped.size);
	return result;
}
