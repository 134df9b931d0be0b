// SPDX-License-Identifier: MIT
/* The agent's end of the channel. Each run has a process of its own, the supervisor. */
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

/* What is polled. The first three are our ends of the standard streams. */
enum {
	EVENTS = STDERR_FILENO + 1,
	CHANNEL,
	NR_POLLED
};

struct run {
	struct pollfd polled[NR_POLLED];
	pid_t supervisor;
	bool input_is_terminal;
	struct message input; /* that waits for room; else its bytes are NULL */
};

static void append(char ***list, size_t *count, char *text)
{
	*list = reallocarray(*list, *count + 2, sizeof(**list));
	if (!*list)
		_exit(EXIT_FAILURE);
	(*list)[(*count)++] = text;
	(*list)[*count] = NULL;
}

/* The user's own terminal has echoed and edited the input, and will translate the output. */
static bool open_terminal(const struct settings *settings, int ends[2])
{
	struct winsize size = { (unsigned short)settings->rows,
				(unsigned short)settings->columns, 0, 0 };
	struct termios modes;

	if (openpty(&ends[0], &ends[1], NULL, NULL, &size) ||
	    tcgetattr(ends[1], &modes))
		return false;
	modes.c_lflag &= ~(tcflag_t)ECHO;
	modes.c_oflag &= ~(tcflag_t)OPOST;
	return !tcsetattr(ends[1], TCSANOW, &modes) &&
	       !fcntl(ends[0], F_SETFD, FD_CLOEXEC) &&
	       !fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

/* Gives our end of @stream to @run, and returns the program's. */
static int open_stream(struct run *run, const struct settings *settings,
		       int stream)
{
	int ends[2];
	bool is_terminal = settings->terminals >> stream & 1 &&
			   open_terminal(settings, ends);
	bool is_swapped = stream == STDIN_FILENO && !is_terminal;

	if (!is_terminal && pipe2(ends, O_CLOEXEC))
		_exit(EXIT_FAILURE);
	run->input_is_terminal |= stream == STDIN_FILENO && is_terminal;
	run->polled[stream] =
		(struct pollfd){ ends[is_swapped],
				 stream == STDIN_FILENO ? 0 : POLLIN, 0 };
	return ends[!is_swapped];
}

static void start(struct run *run, const struct job *job, enter_fn *enter)
{
	const struct settings *settings = &job->settings;
	int streams[] = { open_stream(run, settings, STDIN_FILENO),
			  open_stream(run, settings, STDOUT_FILENO), -1 };
	int events = open_stream(run, settings, EVENTS);

	run->polled[STDERR_FILENO].fd = -1;
	streams[STDERR_FILENO] =
		settings->joins_errors ?
			fcntl(streams[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0) :
			open_stream(run, settings, STDERR_FILENO);
	run->supervisor = fork();
	if (run->supervisor < 0)
		_exit(EXIT_FAILURE);
	if (!run->supervisor) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		for (int i = 0; i < NR_POLLED; i++)
			close(run->polled[i].fd);
		supervise(job, streams, events, enter);
	}
	for (int i = 0; i <= STDERR_FILENO; i++)
		close(streams[i]);
	close(events);
}

static void close_polled(struct pollfd *polled)
{
	if (polled->fd >= 0)
		close(polled->fd);
	polled->fd = -1;
}

/* Returns whether there was any. */
static bool relay_output(struct run *run, int stream)
{
	static char bytes[32768];
	ssize_t n = read(run->polled[stream].fd, bytes, sizeof(bytes));

	if (n <= 0)
		close_polled(&run->polled[stream]);
	else
		send_bytes(run->polled[CHANNEL].fd,
			   stream == STDOUT_FILENO ? HAS_OUTPUT : HAS_ERRORS,
			   bytes, (size_t)n);
	return n > 0;
}

static void relay_event(struct run *run)
{
	struct message message;

	if (!receive(run->polled[EVENTS].fd, &message)) {
		close_polled(&run->polled[EVENTS]);
		return;
	}
	send_bytes(run->polled[CHANNEL].fd, message.type, message.bytes,
		   message.size);
	free(message.bytes);
}

static void relay_input(struct run *run)
{
	static const char end_of_file = CEOF;
	struct pollfd *input = &run->polled[STDIN_FILENO];

	if (run->input.size &&
	    write_all(input->fd, run->input.bytes, run->input.size))
		send_bytes(run->polled[CHANNEL].fd, WANTS_INPUT, NULL, 0);
	else if (!run->input.bytes || !run->input_is_terminal ||
		 !write_all(input->fd, &end_of_file, 1))
		close_polled(input);
	input->events = 0;
	free(run->input.bytes);
	run->input = (struct message){ .bytes = NULL };
}

static void take_order(struct run *run)
{
	struct message message;

	if (!receive(run->polled[CHANNEL].fd, &message))
		_exit(EXIT_SUCCESS);
	if (message.type == GIVE_INPUT && !run->input.bytes) {
		run->input = message;
		run->polled[STDIN_FILENO].events = POLLOUT;
		return;
	}
	if (message.type == STOP_RUN)
		kill(run->supervisor, SIGKILL);
	free(message.bytes);
}

/* A process that outlives the run may hold its streams open, so this does not wait. */
static void finish_run(struct run *run)
{
	while (waitpid(-1, NULL, 0) != run->supervisor &&
	       !kill(run->supervisor, 0))
		;
	for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
		if (!fcntl(run->polled[stream].fd, F_SETFL, O_NONBLOCK))
			while (relay_output(run, stream))
				;
	close_polled(&run->polled[STDIN_FILENO]);
	free(run->input.bytes);
	send_bytes(run->polled[CHANNEL].fd, IS_IDLE, NULL, 0);
}

static void run_once(const struct job *job, int channel, enter_fn *enter)
{
	struct run run = { .polled[CHANNEL] = { channel, POLLIN, 0 } };

	start(&run, job, enter);
	send_bytes(channel, WANTS_INPUT, NULL, 0);
	while (run.polled[EVENTS].fd >= 0) {
		if (poll(run.polled, NR_POLLED, -1) < 0)
			continue;
		for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO;
		     stream++)
			if (run.polled[stream].revents)
				relay_output(&run, stream);
		if (run.polled[EVENTS].revents)
			relay_event(&run);
		if (run.polled[STDIN_FILENO].revents)
			relay_input(&run);
		if (run.polled[CHANNEL].revents)
			take_order(&run);
	}
	finish_run(&run);
}

void serve(int channel, enter_fn *enter)
{
	static struct job job;
	struct message message;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	send_bytes(channel, IS_READY, NULL, 0);
	while (receive(channel, &message)) {
		if (message.type == SET_ARGUMENT) {
			append(&job.arguments, &job.nr_arguments,
			       message.bytes);
		} else if (message.type == SET_VARIABLE) {
			append(&job.variables, &job.nr_variables,
			       message.bytes);
		} else if (message.type == SET_DIRECTORY) {
			job.directory = message.bytes;
		} else {
			if (message.type == START_RUN &&
			    take_numbers(&message, &job.settings,
					 sizeof(job.settings)))
				run_once(&job, channel, enter);
			free(message.bytes);
		}
	}
}
