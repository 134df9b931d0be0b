// SPDX-License-Identifier: GPL-2.0
/*
 * Runs in a guest whose clock counts instructions. Prints, for a system call
 * and for a mapping, the instructions of each: untraced, and then traced.
 */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REPEATS 20000

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
	double start = now(), middle;

	for (int i = 0; i < REPEATS; i++)
		syscall(SYS_getppid);
	middle = now();
	for (int i = 0; i < REPEATS; i++)
		if (munmap(mmap(NULL, 4096, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
			   4096))
			return 1;
	printf("%f %f\n", (middle - start) / REPEATS,
	       (now() - middle) / REPEATS);
	fflush(stdout);
	return argc == 1 &&
	       execlp("ptrtag", "ptrtag", "trace", argv[0], "traced", NULL);
}
