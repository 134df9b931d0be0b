// SPDX-License-Identifier: GPL-2.0
/* The targets that are counted in instructions, by Valgrind. */
#include <stdlib.h>
#include <string.h>

#include "targets.h"

static const char *const compilers[] = { "gcc", "clang" };

/* @run gets what the program printed. */
static double count_instructions(const char *program, const char *argument,
				 struct run *run)
{
	static char script[] =
		"valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=\"$0.counts\" \"$0\" \"$1\" 2>/dev/null &&"
		" grep '^summary: ' \"$0.counts\"";
	char path[PATH_MAX], *summary;

	run_program((char *[]){ "/bin/sh", "-c", script, built(path, program),
				(char *)argument, NULL },
		    run);
	summary = strstr(run->output, "summary: ");
	if (!summary)
		give_up("%s was not counted", program);
	*summary = '\0';
	return strtod(summary + strlen("summary: "), NULL);
}

/* The programs are NAME-COMPILER-ours and NAME-COMPILER-peer. */
static void compare_counts(struct figure *figure, const char *name,
			   const char *work, const char *argument)
{
	for_each(compiler, compilers) {
		struct run our_run, peer_run;
		double ours, peer;
		char text[64];

		snprintf(text, sizeof(text), "%s-%s-ours", name, *compiler);
		ours = count_instructions(text, argument, &our_run);
		snprintf(text, sizeof(text), "%s-%s-peer", name, *compiler);
		peer = count_instructions(text, argument, &peer_run);
		if (strcmp(our_run.output, peer_run.output) != 0)
			give_up("%s gave another result", text);
		snprintf(text, sizeof(text), "%s/%s, in millions", *compiler,
			 work);
		add_case(figure, text, ours / 1e6, peer / 1e6,
			 (struct estimate){ peer / ours, peer / ours,
					    peer / ours });
	}
}

static double measure_vm(const char *name)
{
	static const struct {
		const char *name, *program;
	} workloads[] = {
		{ "integers",
		  ": fib dup 2 < if else dup 1 - fib swap 2 - fib + then ; 25 fib ." },
		{ "doubles",
		  "0.3 0.0 begin swap dup 1.0 swap - * 3.7 * swap 1.0 + 200000.0 over < until drop ." },
		{ "lists",
		  ": range nil swap begin swap over swap cons swap 1 - dup 0 = until drop ; "
		  ": sum 0 begin over car + swap cdr swap over nil? until swap drop ; "
		  "0 begin 1000 range sum drop 1 + dup 100 = until ." },
		{ "mixed",
		  "0 1 begin swap over 2.5 / \"a\" cons dup cdr \"a\" = if car + else drop then swap 1 + 100000 over < until drop ." },
	};
	struct figure figure = { 0 };

	for_each(work, workloads)
		compare_counts(&figure, name, work->name, work->program);
	return geometric_mean(figure);
}

double measure_value_vm(void)
{
	return measure_vm("vm-O2");
}

double measure_value_debug(void)
{
	return measure_vm("vm-O0");
}

double measure_atomic(void)
{
	struct figure figure = { 0 };

	compare_counts(&figure, "stack", "pop and push", "");
	return figure.worst;
}
