// SPDX-License-Identifier: MIT
/* One run: the program, and all its threads and children, under ptrace. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "force.h"
#include "snapshot.h"

#define MOST_FAULTS_SENT 16
#define MOST_MAPPINGS_SENT 32
#define CANNOT_RUN 127
#define SYSTEM_CALL_STOP (SIGTRAP | 0x80)
#define TRACE_OPTIONS                                                         \
	(PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | \
	 PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXIT |     \
	 PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)

struct thread {
	pid_t id;
	struct changed_call call;
	/* Its last crash signals from the CPU, and from a program. 0 for none. */
	struct fault from_cpu, from_program;
};

struct supervisor {
	const struct settings *settings;
	pid_t command;
	void *threads;
	struct ending ending;
	unsigned int nr_faults_sent;
};

static int events = -1;

void give_up(const char *what, const char *name)
{
	char text[PATH_MAX];

	snprintf(text, sizeof(text), "cannot %s %.2000s: %s", what, name,
		 strerror(errno));
	send_text(events, HAS_FAILED, text);
	_exit(CANNOT_RUN);
}

/* execvp() would give a program for another CPU to the shell. */
static void execute(char **arguments)
{
	const char *directories = strchr(*arguments, '/') ? "" :
				  getenv("PATH")	  ?:
							    "/bin:/usr/bin";
	int worst = ENOENT;

	for (;; directories++) {
		int length = (int)strcspn(directories, ":");
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "%.*s%s%s", length, directories,
			 length ? "/" : "", *arguments);
		execv(path, arguments);
		worst = errno == ENOENT || errno == ENOTDIR ? worst : errno;
		directories += length;
		if (!*directories)
			break;
	}
	errno = worst;
}

static bool become_the_user(const struct settings *settings)
{
	gid_t groups[MAX_GROUPS];

	for (size_t i = 0; i < settings->nr_groups && i < MAX_GROUPS; i++)
		groups[i] = (gid_t)settings->groups[i];
	umask((mode_t)settings->umask);
	return !setgroups((size_t)settings->nr_groups, groups) &&
	       !setgid((gid_t)settings->gid) && !setuid((uid_t)settings->uid);
}

/* It waits until it is traced, and sends back why exec failed. */
static _Noreturn void become_the_program(const struct job *job,
					 const int streams[3], int parent,
					 bool is_in_guest)
{
	const struct settings *settings = &job->settings;
	static char *no_variables[1];
	char go;

	signal(SIGPIPE, SIG_DFL);
	for (int i = 0; i <= STDERR_FILENO; i++)
		dup2(streams[i], i);
	if (read(parent, &go, 1) != 1)
		_exit(CANNOT_RUN);
	if (is_in_guest && !become_the_user(settings))
		give_up("become", "the user");
	if (is_in_guest && chdir(job->directory))
		give_up("enter", job->directory);
	if ((settings->address_bits != settings->window_bits ||
	     settings->refuses_brk) &&
	    !stop_at_mappings(settings))
		give_up("install", "a seccomp filter");
	environ = job->variables ?: no_variables;
	execute(job->arguments);
	write_all(parent, &errno, sizeof(errno));
	_exit(CANNOT_RUN);
}

static int by_id(const void *a, const void *b)
{
	return ((const struct thread *)a)->id - ((const struct thread *)b)->id;
}

static struct thread *find_thread(struct supervisor *supervisor, pid_t id)
{
	struct thread *thread = calloc(1, sizeof(*thread)), **found = NULL;

	if (thread) {
		thread->id = id;
		found = tsearch(thread, &supervisor->threads, by_id);
	}
	if (!found)
		give_up("follow", "a thread");
	if (*found != thread)
		free(thread);
	return *found;
}

static bool leads_a_process(pid_t thread)
{
	return !syscall(SYS_tgkill, thread, thread, 0);
}

static void report_fault(struct supervisor *supervisor, pid_t thread,
			 struct fault *fault, int status)
{
	if (!fault->signal || supervisor->nr_faults_sent == MOST_FAULTS_SENT)
		return;
	fault->is_fatal = WIFSIGNALED(status) &&
			  (uint64_t)WTERMSIG(status) == fault->signal;
	fault->is_command =
		!syscall(SYS_tgkill, supervisor->command, thread, 0);
	supervisor->nr_faults_sent++;
	send_fault(events, thread, fault);
}

/* A program may take signals on purpose, so they are sent only if it then fails. */
static void on_exit_stop(struct supervisor *supervisor, struct thread *thread)
{
	struct ending *ending = &supervisor->ending;
	unsigned long status = 0;

	ptrace(PTRACE_GETEVENTMSG, thread->id, NULL, &status);
	if (status) {
		report_fault(supervisor, thread->id, &thread->from_cpu,
			     (int)status);
		report_fault(supervisor, thread->id, &thread->from_program,
			     (int)status);
	}
	if (!leads_a_process(thread->id))
		return;
	ending->nr_crashes += WIFSIGNALED((int)status) &&
			      is_a_crash(WTERMSIG((int)status));
	ending->nr_tagging += has_tagging_on(thread->id);
	if ((ending->nr_processes++ < MOST_MAPPINGS_SENT ||
	     thread->id == supervisor->command) &&
	    supervisor->settings->address_bits !=
		    supervisor->settings->window_bits)
		send_mappings(events, thread->id);
}

static void on_signal(struct thread *thread, int signal)
{
	struct fault fault = { 0 };

	if (!is_a_crash(signal))
		return;
	note_fault(thread->id, &fault);
	*((int64_t)fault.code > 0 ? &thread->from_cpu : &thread->from_program) =
		fault;
}

static void on_stop(struct supervisor *supervisor, struct thread *thread,
		    int status)
{
	int event = status >> 16, signal = WSTOPSIG(status),
	    request = PTRACE_CONT;
	bool is_delivery = !event && signal != SYSTEM_CALL_STOP;

	if (is_delivery)
		on_signal(thread, signal);
	else if (!event)
		finish_call(thread->id, &thread->call, supervisor->settings,
			    &supervisor->ending);
	else if (event == PTRACE_EVENT_SECCOMP &&
		 change_call(thread->id, &thread->call, supervisor->settings,
			     &supervisor->ending))
		request = PTRACE_SYSCALL;
	else if (event == PTRACE_EVENT_EXIT)
		on_exit_stop(supervisor, thread);
	else if (event == PTRACE_EVENT_EXEC)
		*thread = (struct thread){ .id = thread->id };
	/* It was stopped, as by Ctrl-Z, and must stay so. */
	else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
		request = PTRACE_LISTEN;
	ptrace(request, thread->id, NULL, (long)(is_delivery ? signal : 0));
}

/* Returns the command's status. What it leaves behind is killed as we exit. */
static int follow(struct supervisor *supervisor)
{
	for (;;) {
		int status;
		pid_t id = waitpid(-1, &status, __WALL);
		struct thread *thread;

		if (id < 0)
			give_up("wait for", "the program");
		thread = find_thread(supervisor, id);
		if (WIFSTOPPED(status)) {
			on_stop(supervisor, thread, status);
			continue;
		}
		if (id == supervisor->command)
			return status;
		tdelete(thread, &supervisor->threads, by_id);
		free(thread);
	}
}

void supervise(const struct job *job, const int streams[3], int events_to,
	       enter_fn *enter)
{
	static struct supervisor supervisor;
	int ends[2], exec_errno = 0;

	events = events_to;
	supervisor.settings = &job->settings;
	if (enter)
		enter(job);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ||
	    (supervisor.command = fork()) < 0)
		give_up("start", *job->arguments);
	if (!supervisor.command) {
		close(ends[0]);
		become_the_program(job, streams, ends[1], enter);
	}
	close(ends[1]);
	for (int i = 0; i <= STDERR_FILENO; i++)
		close(streams[i]);
	if (job->settings.is_traced &&
	    ptrace(PTRACE_SEIZE, supervisor.command, NULL, (long)TRACE_OPTIONS))
		give_up("trace", *job->arguments);
	write_all(ends[0], "", 1);

	supervisor.ending.status = (uint64_t)follow(&supervisor);
	if (recv(ends[0], &exec_errno, sizeof(exec_errno), MSG_DONTWAIT) > 0)
		supervisor.ending.exec_errno = (uint64_t)exec_errno;
	send_numbers(events, HAS_ENDED, &supervisor.ending,
		     sizeof(supervisor.ending));
	_exit(EXIT_SUCCESS);
}
