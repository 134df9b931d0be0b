// SPDX-License-Identifier: GPL-2.0
/*
 * A command line, with a line for each word. Only choose, check and help go on past
 * their options, and open no file: the others would write files and run programs.
 */
#include <setjmp.h>
#include <sys/param.h>

#include "common/command.h"
#include "fuzz.h"

static jmp_buf ended;
static bool may_go_on;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names */
int command_main(int argc, char **argv);
__typeof__(getopt_long) __real_getopt_long;
__typeof__(exit) __real_exit;
static bool in_command;

/* The commands leave what they hold to exit(). */
const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

void __wrap_exit(int status)
{
	if (!in_command)
		__real_exit(status);
	assert(status >= EXIT_YES && status <= EXIT_TROUBLE);
	longjmp(ended, 1);
}

int __wrap_getopt_long(int argc, char **argv, const char *letters,
		       const struct option *options, int *index)
{
	int option = __real_getopt_long(argc, argv, letters, options, index);

	if (option == -1 && !may_go_on)
		longjmp(ended, 1);
	return option;
}

int __wrap_execvp(void)
{
	longjmp(ended, 1);
}

bool __wrap_report_load(void)
{
	longjmp(ended, 1);
}
/* NOLINTEND(bugprone-reserved-identifier) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static char text[1024];
	char *argv[32] = { "ptrtag" }, *rest = text;
	int argc = 1;

	*(char *)mempcpy(text, data, MIN(size, sizeof(text) - 1)) = '\0';
	while (rest && argc < (int)ARRAY_SIZE(argv) - 1)
		argv[argc++] = strsep(&rest, "\n");
	may_go_on = !strcmp(argv[1], "choose") || !strcmp(argv[1], "check") ||
		    !strcmp(argv[1], "help");
	optind = 0;
	json_wanted = false;
	in_command = true;
	if (!setjmp(ended))
		command_main(argc, argv);
	in_command = false;
	return 0;
}
