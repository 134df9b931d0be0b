// SPDX-License-Identifier: MIT
/* The abi group: abi/program.c, built for x86-64, x32 and i386. */
#include <sys/mman.h>
#include <unistd.h>

#include "abi/images.h"
#include "child.h"
#include "jobs.h"

struct run {
	const struct abi_image *image;
	struct job_arguments arguments;
};

static uint64_t execute(const void *input)
{
	const struct run *run = input;
	const char *argv[] = { run->image->name, run->arguments.job,
			       run->arguments.items, NULL };
	ssize_t size = run->image->end - run->image->start;
	int fd = memfd_create(run->image->name, MFD_CLOEXEC);
	char path[32];

	/* Not fexecve(), which fails with ENOENT on Debian 11's kernel. */
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (fd >= 0 && write(fd, run->image->start, (size_t)size) == size)
		execv(path, (char **)argv);
	return 0;
}

static void prepare(struct trial *trial, const void *job)
{
	const struct job_input *in =
		new_job_inputs(trial, *(const enum job *)job);
	struct run *runs = trial_alloc(trial, NR_ABI_IMAGES, sizeof(*runs));

	for (size_t i = 0; in && runs && i < NR_ABI_IMAGES; i++) {
		const struct abi_image *image = &abi_images[i];

		runs[i] = (struct run){ image, job_arguments(in) };
		if (!image->start)
			trial_skip(trial, image->name,
				   "this ptrtag is not built for x86");
		else if (child_starts(execute, &runs[i]))
			trial_add_child(trial, image->name, execute, &runs[i]);
		else
			trial_skip(trial, image->name,
				   image->why_it_may_not_run);
	}
}

static const size_t turns[] = { 1000000, 0 };
static const size_t few_turns[] = { 100000, 0 };

static const struct workload workloads[] = {
	STRUCTURE_WORKLOADS(prepare),
	{ "registers", "keep twelve values live", turns, prepare,
	  JOB(REGISTERS) },
	{ "calls", "call with six arguments", turns, prepare, JOB(CALLS) },
	{ "floating-point", "call with doubles, and convert them", turns,
	  prepare, JOB(FLOATING_POINT) },
	{ "pic", "reach globals from position-independent code", turns, prepare,
	  JOB(POSITION_INDEPENDENT) },
	{ "syscalls", "make a trivial system call", few_turns, prepare,
	  JOB(SYSTEM_CALLS) },
};

const struct group abi_group = { "abi", workloads, ARRAY_SIZE(workloads) };
