// SPDX-License-Identifier: GPL-2.0
/* Timing whole programs against each other. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "targets.h"

void run_program(char *const *argv, struct run *run)
{
	posix_spawn_file_actions_t actions;
	int fds[2], status = -1;
	struct rusage usage = { 0 };
	uint64_t start;
	ssize_t length;
	pid_t child;

	if (pipe2(fds, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, fds[1], STDOUT_FILENO))
		give_up("cannot make a pipe");

	/* The pipe holds the whole output, so it can be read afterwards. */
	start = monotonic_ns();
	if (!posix_spawn(&child, argv[0], &actions, NULL, argv, environ))
		wait4(child, &status, 0, &usage);
	run->wall_ns = (double)(monotonic_ns() - start);
	run->peak_kib = usage.ru_maxrss;

	close(fds[1]);
	length = read(fds[0], run->output, sizeof(run->output) - 1);
	close(fds[0]);
	posix_spawn_file_actions_destroy(&actions);
	if (status || length < 0)
		give_up("%s failed", argv[0]);
	run->output[length] = '\0';
}

double wall_time(char *const *argv)
{
	struct run run;

	run_program(argv, &run);
	return run.wall_ns;
}

void compare_programs(struct figure *figure, const char *name, timer_fn *timer,
		      size_t rounds, char *const *ours, char *const *peer)
{
	double our_ns[MAX_ROUNDS], peer_ns[MAX_ROUNDS], speedups[MAX_ROUNDS];

	for (size_t i = 0; i < rounds; i++) {
		if (i % 2)
			peer_ns[i] = timer(peer);
		our_ns[i] = timer(ours);
		if (i % 2 == 0)
			peer_ns[i] = timer(peer);
		speedups[i] = peer_ns[i] / our_ns[i];
	}
	add_case(figure, name, estimate_median(our_ns, rounds).median,
		 estimate_median(peer_ns, rounds).median,
		 estimate_median(speedups, rounds));
}

char *built(char path[PATH_MAX], const char *name)
{
	snprintf(path, PATH_MAX, "%s/%s", programs_directory, name);
	return path;
}
