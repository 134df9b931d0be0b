// SPDX-License-Identifier: MIT
/* The targets that need a fresh process for every sample. */
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "targets.h"

#define ROUNDS 401

struct run {
	double wall_ns;
	char output[1 << 14];
};

typedef double timer_fn(char *const *argv);

static void run_program(char *const *argv, struct run *run)
{
	posix_spawn_file_actions_t actions;
	int fds[2], status = -1;
	uint64_t start;
	ssize_t length;
	pid_t child;

	if (pipe2(fds, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, fds[1], STDOUT_FILENO))
		give_up("cannot make a pipe");

	/* The pipe holds the whole output, so it can be read afterwards. */
	start = monotonic_ns();
	if (!posix_spawn(&child, argv[0], &actions, NULL, argv, environ))
		waitpid(child, &status, 0);
	run->wall_ns = (double)(monotonic_ns() - start);

	close(fds[1]);
	length = read(fds[0], run->output, sizeof(run->output) - 1);
	close(fds[0]);
	posix_spawn_file_actions_destroy(&actions);
	if (status || length <= 0)
		give_up("%s failed", argv[0]);
	run->output[length] = '\0';
}

static double time_it_reports(char *const *argv)
{
	struct run run;

	run_program(argv, &run);
	return strtod(run.output, NULL);
}

/* The two programs report different things, but both name the architecture. */
static double time_of_whole_process(char *const *argv)
{
	struct utsname names;
	struct run run;

	run_program(argv, &run);
	if (uname(&names) || !strstr(run.output, names.machine))
		give_up("%s did not name this architecture", argv[0]);
	return run.wall_ns;
}

static void compare(struct figure *figure, const char *name, timer_fn *timer,
		    char *const *ours, char *const *peer)
{
	double our_ns[ROUNDS], peer_ns[ROUNDS], speedups[ROUNDS];

	for (size_t i = 0; i < ROUNDS; i++) {
		if (i % 2)
			peer_ns[i] = timer(peer);
		our_ns[i] = timer(ours);
		if (i % 2 == 0)
			peer_ns[i] = timer(peer);
		speedups[i] = peer_ns[i] / our_ns[i];
	}
	add_case(figure, name, estimate_median(our_ns, ROUNDS).median,
		 estimate_median(peer_ns, ROUNDS).median,
		 estimate_median(speedups, ROUNDS));
}

static char *built(char path[PATH_MAX], const char *name)
{
	snprintf(path, PATH_MAX, "%s/%s", programs_directory, name);
	return path;
}

double measure_startup(void)
{
	static const char *const links[] = { "first-call-static",
					     "first-call-shared" };
	char ours[PATH_MAX], peer[PATH_MAX];
	struct figure figure = { 0 };

	for_each(link, links)
		compare(&figure, *link, time_it_reports,
			(char *[]){ built(ours, *link), NULL },
			(char *[]){ built(peer, "first-call-peer"), NULL });
	return figure.worst;
}

double measure_probe_command(void)
{
	struct figure figure = { 0 };
	char ours[PATH_MAX];

	compare(&figure, "probe --json", time_of_whole_process,
		(char *[]){ built(ours, "static/ptrtag"), "probe", "--json",
			    NULL },
		(char *[]){ "/usr/bin/lscpu", "--json", NULL });
	return figure.worst;
}
