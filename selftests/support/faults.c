// SPDX-License-Identifier: GPL-2.0
/* System calls are failed by a seccomp supervisor, which works alike on every ABI. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults.h"
#include "lib/util.h"

/* Later calls of one kind are turns of a loop. */
#define MOST_OF_A_KIND 48
#define NO_SUPERVISOR 126

static struct faults *shared;
static int shared_fd;
bool spare_close;

static struct faults *map_faults(int fd)
{
	void *p = mmap(NULL, sizeof(struct faults), PROT_READ | PROT_WRITE,
		       MAP_SHARED, fd, 0);

	return p == MAP_FAILED ? NULL : p;
}

struct faults *armed_faults(void)
{
	static struct faults *mapped;
	int saved = errno;

	mapped = mapped ?: map_faults(FAULTS_FD);
	errno = saved;
	return mapped;
}

bool should_fail(struct faults *faults, uint64_t place)
{
	for (uint32_t i = 0; i < faults->nr_places; i++)
		if (faults->places[i] == place)
			return false;
	if (faults->fired++)
		return false;
	if (faults->nr_places == ARRAY_SIZE(faults->places))
		abort();
	faults->places[faults->nr_places++] = place;
	return true;
}

/* With right arguments these cannot fail. A refused brk is a refused allocation. */
static bool is_infallible(int number)
{
	static const int numbers[] = {
		SYS_brk,
		SYS_exit,
		SYS_exit_group,
		SYS_futex,
		SYS_getpid,
		SYS_getppid,
		SYS_gettid,
		SYS_rt_sigaction,
		SYS_rt_sigprocmask,
		SYS_rt_sigreturn,
		SYS_set_tid_address,
		SYS_umask,
	};

	for_each(each, numbers)
		if (*each == number)
			return true;
	return spare_close && number == SYS_close;
}

static void answer_call(int listener)
{
	static uint32_t seen[1024];
	struct seccomp_notif call = { 0 };
	struct seccomp_notif_resp answer;
	uint32_t nth;

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call))
		return;
	answer = (struct seccomp_notif_resp){
		.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE
	};
	nth = seen[(size_t)call.data.nr % ARRAY_SIZE(seen)]++;
	if (nth < MOST_OF_A_KIND &&
	    (shared->kind == FAULT_CTRL_C || !is_infallible(call.data.nr)) &&
	    should_fail(shared, (uint64_t)call.data.nr << 32 | nth)) {
		if (shared->kind == FAULT_CTRL_C) {
			syscall(SYS_tkill, call.pid, SIGINT);
		} else {
			answer.flags = 0;
			answer.error = shared->kind == FAULT_CALL_EIO ? -EIO :
									-ENOMEM;
		}
	}
	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

static int listen_to_own_calls(void)
{
	struct sock_filter all =
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);

	prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
			    SECCOMP_FILTER_FLAG_NEW_LISTENER,
			    &(struct sock_fprog){ 1, &all });
}

/* Returns in a child. It shares our descriptors, as it can make no call to pass one. */
static void supervise(void)
{
	struct pollfd fds[2] = { { .events = POLLIN }, { .events = POLLIN } };
	pid_t job;
	int status;

	shared->listener = 0;
#ifdef __s390x__ /* takes the stack first */
	job = (pid_t)syscall(SYS_clone, 0L, CLONE_FILES | SIGCHLD, 0L, 0L, 0L);
#else
	job = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0L, 0L, 0L, 0L);
#endif
	if (!job) {
		shared->listener = listen_to_own_calls();
		return;
	}
	while (job > 0 && !shared->listener)
		sched_yield();
	fds[0].fd = shared->listener;
	fds[1].fd = (int)syscall(SYS_pidfd_open, job, 0);
	if (fds[0].fd < 0 || fds[1].fd < 0)
		_exit(NO_SUPERVISOR);
	while (poll(fds, 2, -1) > 0 && !fds[1].revents)
		if (fds[0].revents & POLLIN)
			answer_call(fds[0].fd);
	waitpid(job, &status, 0);
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void arm_fault(void)
{
	signal(SIGINT, SIG_DFL);
	if (shared->kind == FAULT_ALLOCATION)
		dup2(shared_fd, FAULTS_FD);
	else
		supervise();
}

static bool can_supervise(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		supervise();
		_exit(0);
	}
	return waitpid(child, &status, 0) == child && !status;
}

bool start_faults(enum fault_kind kind)
{
	shared_fd = memfd_create("faults", MFD_CLOEXEC);
	if (ftruncate(shared_fd, sizeof(*shared)))
		abort();
	shared = map_faults(shared_fd);
	shared->kind = kind;
	shared->fired = 1;
	return kind == FAULT_ALLOCATION || can_supervise();
}

bool has_more_faults(void)
{
	bool fired = shared->fired;

	shared->fired = 0;
	return fired;
}

unsigned int faults_so_far(void)
{
	return shared->nr_places;
}

const char *last_fault(void)
{
	uint64_t place =
		shared->nr_places ? shared->places[shared->nr_places - 1] : 0;
	static char text[64];

	snprintf(text, sizeof(text), "fault %u, at %u/%u", shared->nr_places,
		 (unsigned int)(place >> 32), (unsigned int)place);
	return text;
}
