// SPDX-License-Identifier: MIT
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tracee.h"

#define CANNOT_EXECUTE 126
#define NOT_FOUND 127

static int open_pidfd(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

bool tracee_open(struct tracee *tracee, pid_t pid, struct error *error)
{
	*tracee = (struct tracee){ .pidfd = pid ? open_pidfd(pid) : -1 };
	if (pid && tracee->pidfd < 0)
		return set_error(error, "cannot trace PID %d: %s", pid,
				 errno == EINVAL || errno == ENOENT ?
					 "it is a thread; give its process" :
					 strerror(errno));
	return true;
}

/* It runs nothing until it is followed, and sends back why exec failed. */
static _Noreturn void become(char **command, int parent, const sigset_t *mask)
{
	char go;

	sigprocmask(SIG_SETMASK, mask, NULL);
	if (recv(parent, &go, 1, 0) == 1) {
		execvp(command[0], command);
		send(parent, &errno, sizeof(errno), MSG_NOSIGNAL);
	}
	_exit(NOT_FOUND);
}

static bool start_command(struct tracee *tracee, struct tracer *tracer,
			  char **command, const sigset_t *mask,
			  struct error *error)
{
	int ends[2], pidfd, exec_errno = 0;
	bool followed;

	/* So that we learn when the last of its descendants ends. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return set_error(error, "cannot start %s: %s", command[0],
				 strerror(errno));
	tracee->command = fork();
	if (!tracee->command) {
		close(ends[0]);
		become(command, ends[1], mask);
	}
	close(ends[1]);

	pidfd = tracee->command < 0 ? -1 : open_pidfd(tracee->command);
	followed = pidfd < 0 ? set_error(error, "cannot start %s: %s",
					 command[0], strerror(errno)) :
			       tracer_follow(tracer, pidfd, error);
	if (followed && (send(ends[0], "", 1, MSG_NOSIGNAL) < 0 ||
			 recv(ends[0], &exec_errno, sizeof(exec_errno), 0) < 0))
		exec_errno = errno;
	if (exec_errno) {
		tracee->status = exec_errno == ENOENT ? NOT_FOUND :
							CANNOT_EXECUTE;
		set_error(error, "cannot run %s: %s", command[0],
			  strerror(exec_errno));
	}
	close(ends[0]);
	if (pidfd >= 0)
		close(pidfd);
	return followed && !exec_errno;
}

bool tracee_start(struct tracee *tracee, struct tracer *tracer, char **command,
		  struct error *error)
{
	sigset_t caught, before;

	sigemptyset(&caught);
	sigaddset(&caught, SIGINT);
	sigaddset(&caught, SIGTERM);
	sigaddset(&caught, SIGHUP);
	if (*command)
		sigaddset(&caught, SIGCHLD);
	sigprocmask(SIG_BLOCK, &caught, &before);
	tracee->signals = signalfd(-1, &caught, SFD_CLOEXEC);
	if (tracee->signals < 0)
		return set_error(error, "cannot wait for signals: %s",
				 strerror(errno));

	if (*command)
		return start_command(tracee, tracer, command, &before, error);
	return tracee->pidfd < 0 || tracer_follow(tracer, tracee->pidfd, error);
}

/* Returns whether any child is left. */
static bool reap(struct tracee *tracee)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != tracee->command)
			continue;
		tracee->command = 0;
		tracee->status = WIFEXITED(status) ? WEXITSTATUS(status) :
						     128 + WTERMSIG(status);
	}
	return !pid;
}

static bool take_signal(struct tracee *tracee)
{
	struct signalfd_siginfo info;

	if (read(tracee->signals, &info, sizeof(info)) != sizeof(info))
		return false;
	if (info.ssi_signo == SIGCHLD)
		return reap(tracee);
	/*
	 * Pass the signal on, and trace until the command ends. One from the
	 * terminal has reached it already.
	 */
	if (tracee->command && info.ssi_code != SI_KERNEL)
		kill(tracee->command, (int)info.ssi_signo);
	return tracee->command;
}

bool tracee_wait(struct tracee *tracee, const struct tracer *tracer)
{
	struct pollfd fds[] = { { tracee->signals, POLLIN, 0 },
				{ tracee->pidfd, POLLIN, 0 },
				{ tracer_fd(tracer), POLLIN, 0 } };

	if (poll(fds, ARRAY_SIZE(fds), -1) < 0)
		return errno == EINTR;
	return !fds[1].revents && (!fds[0].revents || take_signal(tracee));
}
