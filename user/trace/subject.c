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

#include "subject.h"

#define CANNOT_EXECUTE 126
#define NOT_FOUND 127

static int open_pidfd(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

bool subject_open(struct subject *subject, pid_t pid, struct problem *problem)
{
	*subject = (struct subject){ .pidfd = pid ? open_pidfd(pid) : -1 };
	if (pid && subject->pidfd < 0)
		return complain(problem, "cannot trace PID %d: %s", pid,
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

static bool start_command(struct subject *subject, struct tracer *tracer,
			  char **command, const sigset_t *mask,
			  struct problem *problem)
{
	int ends[2], pidfd, error = 0;
	bool followed;

	/* So that we learn when the last of its descendants ends. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return complain(problem, "cannot start %s: %s", command[0],
				strerror(errno));
	subject->command = fork();
	if (!subject->command) {
		close(ends[0]);
		become(command, ends[1], mask);
	}
	close(ends[1]);

	pidfd = subject->command < 0 ? -1 : open_pidfd(subject->command);
	followed = pidfd < 0 ? complain(problem, "cannot start %s: %s",
					command[0], strerror(errno)) :
			       tracer_follow(tracer, pidfd, problem);
	if (followed && (send(ends[0], "", 1, MSG_NOSIGNAL) < 0 ||
			 recv(ends[0], &error, sizeof(error), 0) < 0))
		error = errno;
	if (error) {
		subject->status = error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
		complain(problem, "cannot run %s: %s", command[0],
			 strerror(error));
	}
	close(ends[0]);
	if (pidfd >= 0)
		close(pidfd);
	return followed && !error;
}

bool subject_start(struct subject *subject, struct tracer *tracer,
		   char **command, struct problem *problem)
{
	sigset_t caught, before;

	sigemptyset(&caught);
	sigaddset(&caught, SIGINT);
	sigaddset(&caught, SIGTERM);
	sigaddset(&caught, SIGHUP);
	if (*command)
		sigaddset(&caught, SIGCHLD);
	sigprocmask(SIG_BLOCK, &caught, &before);
	subject->signals = signalfd(-1, &caught, SFD_CLOEXEC);
	if (subject->signals < 0)
		return complain(problem, "cannot wait for signals: %s",
				strerror(errno));

	if (*command)
		return start_command(subject, tracer, command, &before,
				     problem);
	return subject->pidfd < 0 ||
	       tracer_follow(tracer, subject->pidfd, problem);
}

/* Returns whether any child is left. */
static bool reap(struct subject *subject)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid != subject->command)
			continue;
		subject->command = 0;
		subject->status = WIFEXITED(status) ? WEXITSTATUS(status) :
						      128 + WTERMSIG(status);
	}
	return !pid;
}

static bool take_signal(struct subject *subject)
{
	struct signalfd_siginfo info;

	if (read(subject->signals, &info, sizeof(info)) != sizeof(info))
		return false;
	if (info.ssi_signo == SIGCHLD)
		return reap(subject);
	/* A running command decides for itself. The terminal has already told it. */
	if (subject->command && info.ssi_code != SI_KERNEL)
		kill(subject->command, (int)info.ssi_signo);
	return subject->command;
}

bool subject_wait(struct subject *subject, const struct tracer *tracer)
{
	struct pollfd fds[] = { { subject->signals, POLLIN, 0 },
				{ subject->pidfd, POLLIN, 0 },
				{ tracer_fd(tracer), POLLIN, 0 } };

	if (poll(fds, ARRAY_SIZE(fds), -1) < 0)
		return errno == EINTR;
	return !fds[1].revents && (!fds[0].revents || take_signal(subject));
}
