// SPDX-License-Identifier: MIT
/* vm PROGRAM...: runs each in turn. One that fails does not stop the next. */
#include <setjmp.h>
#include <stdio.h>

#include "vm.h"

static jmp_buf on_failure;

void fail(const char *why, const char *what)
{
	fprintf(stderr, "vm: %s%s\n", why, what);
	longjmp(on_failure, 1);
}

static bool runs(char *source)
{
	static struct program program;

	if (setjmp(on_failure))
		return false;
	compile(&program, source);
	run(&program);
	return true;
}

int main(int argc, char **argv)
{
	bool all_ran = true;

	if (argc < 2) {
		fputs("usage: vm PROGRAM...\n", stderr);
		return 2;
	}
	if (value_verify() < 0) {
		fputs("vm: a value cannot hold this host's pointers; `ptrtag inspect` says why\n",
		      stderr);
		return 2;
	}
	for (int i = 1; i < argc; i++)
		all_ran &= runs(argv[i]);
	return fflush(stdout) || !all_ran;
}
