// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/agent.h"
#include "common/print.h"
#include "session.h"

#define BOOT_SECONDS 300
#define CONSOLE_BYTES_SHOWN 1500

void die_of_silence(const struct session *session, const char *when)
{
	char text[CONSOLE_BYTES_SHOWN + 1] = "", *rest = text;
	off_t size = lseek(session->console, 0, SEEK_END);

	if (size > 0 && pread(session->console, text, CONSOLE_BYTES_SHOWN,
			      MAX(size - CONSOLE_BYTES_SHOWN, 0)) > 0)
		for (const char *line; (line = strsep(&rest, "\r\n"));)
			if (*line)
				warn("guest: %s", line);
	die("the %s stopped %s", session->console < 0 ? "agent" : "guest",
	    when);
}

/* Returns the agent's end. */
static int open_channel(struct session *session)
{
	int ends[2];

	/* An agent that has gone is then an error, and no signal. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die("cannot make a socket: %s", strerror(errno));
	*session = (struct session){ .channel = ends[0], .console = -1 };
	return ends[1];
}

static void wait_until_ready(const struct session *session)
{
	struct message message;

	if (poll(&(struct pollfd){ session->channel, POLLIN, 0 }, 1,
		 BOOT_SECONDS * 1000) <= 0 ||
	    !receive(session->channel, &message))
		die_of_silence(session, "before it was ready");
	free(message.bytes);
}

void open_guest_session(struct session *session, const struct guest *guest,
			const struct guest_parts *parts, const char *root,
			unsigned long memory_mib, const char *module)
{
	struct launch launch = { guest, parts, memory_mib,
				 .channel = open_channel(session),
				 .root = root };

	launch.initrd = make_initrd(parts, module);
	launch.console = session->console =
		memfd_create("console", MFD_CLOEXEC);
	session->root = root;
	session->process = launch_guest(&launch);
	close(launch.initrd);
	close(launch.channel);
	wait_until_ready(session);
}

void open_local_session(struct session *session)
{
	int channel = open_channel(session);

	flush_output();
	session->process = fork();
	if (session->process < 0)
		die("cannot start a process: %s", strerror(errno));
	if (!session->process) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		close(session->channel);
		serve(channel, NULL);
		_exit(EXIT_SUCCESS);
	}
	close(channel);
	wait_until_ready(session);
}

void close_session(struct session *session)
{
	if (!session->process)
		return;
	kill(session->process, SIGKILL);
	waitpid(session->process, NULL, 0);
	close(session->channel);
	if (session->console >= 0)
		close(session->console);
	session->process = 0;
}

void set_command(const struct session *session, char *const *arguments,
		 char *const *variables)
{
	char directory[PATH_MAX];

	if (!getcwd(directory, sizeof(directory)))
		die("the current directory: %s", strerror(errno));
	send_text(session->channel, SET_DIRECTORY, directory);
	while (*arguments)
		send_text(session->channel, SET_ARGUMENT, *arguments++);
	while (*variables)
		send_text(session->channel, SET_VARIABLE, *variables++);
}

static bool goes_to_one_place(int a, int b)
{
	struct stat first, second;

	return !fstat(a, &first) && !fstat(b, &second) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

struct settings own_settings(void)
{
	struct settings settings = { .uid = geteuid(),
				     .gid = getegid(),
				     .umask = umask(0) };
	gid_t groups[MAX_GROUPS];
	int nr_groups = getgroups(MAX_GROUPS, groups);
	struct winsize size;

	umask((mode_t)settings.umask);
	for (; (int)settings.nr_groups < nr_groups; settings.nr_groups++)
		settings.groups[settings.nr_groups] =
			groups[settings.nr_groups];
	if (getrandom(settings.random, sizeof(settings.random), 0) < 0)
		die("getrandom: %s", strerror(errno));
	for (int stream = 0; stream <= STDERR_FILENO; stream++) {
		if (ioctl(stream, TIOCGWINSZ, &size))
			continue;
		settings.terminals |= BIT(stream);
		settings.rows = size.ws_row;
		settings.columns = size.ws_col;
	}
	settings.joins_errors = goes_to_one_place(STDOUT_FILENO, STDERR_FILENO);
	return settings;
}
