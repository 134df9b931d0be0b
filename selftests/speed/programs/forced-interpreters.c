// SPDX-License-Identifier: GPL-2.0
/*
 * Runs in a guest whose clock counts instructions. For each interpreter, it
 * prints the name, and the instructions without and with `ptrtag try`.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Small records, a table and a string that all grow, and large blocks that come and go. */
static char *const workloads[][3] = {
	{ "/usr/bin/python3", "-c",
	  "d = {}; s = bytearray()\n"
	  "for i in range(200000): d[str(i)] = {'v': i}; s += b'x' * 50\n"
	  "for i in range(200): b = [i] * 100000\n"
	  "assert sum(r['v'] for r in d.values()) == 19999900000" },
	{ "/usr/bin/perl", "-e",
	  "for (0 .. 199999) { $d{$_} = { v => $_ }; $s .= 'x' x 50 }"
	  "for (1 .. 200) { my $b = 'y' x 800000; undef $b }"
	  "$t += $_->{v} for values %d; exit($t != 19999900000)" },
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double instructions_of(char *const *argv)
{
	double start = now();
	int status = 1;

	if (!fork()) {
		execvp(*argv, argv);
		_exit(1);
	}
	if (wait(&status) < 0 || status)
		exit(1);
	return now() - start;
}

int main(void)
{
	for (size_t i = 0; i < sizeof(workloads) / sizeof(*workloads); i++) {
		char *const *words = workloads[i];
		char *argv[] = { "ptrtag", "try",    "--", words[0],
				 words[1], words[2], NULL };
		double plain;

		/* The first run reads the files into the guest. */
		instructions_of(argv);
		plain = instructions_of(argv + 3);
		printf("%s %f %f\n", words[0], plain, instructions_of(argv));
	}
	return 0;
}
