// SPDX-License-Identifier: MIT
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"

struct child {
	pid_t pid;
	int socket;
};

static bool reaches_stop(struct child child, uint64_t *value)
{
	return recv(child.socket, value, sizeof(*value), MSG_WAITALL) ==
	       sizeof(*value);
}

static bool runs_to_stop(struct child child, uint64_t *value)
{
	return send(child.socket, "", 1, MSG_NOSIGNAL) == 1 &&
	       reaches_stop(child, value);
}

static struct child start(pass_fn *pass, const void *input)
{
	const struct rlimit no_core = { 0 };
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return (struct child){ -1, -1 };
	pid = fork();
	if (!pid) {
		setrlimit(RLIMIT_CORE, &no_core);
		close(ends[0]);
		dup2(ends[1], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		pass(input);
		_exit(1);
	}
	close(ends[1]);
	return (struct child){ pid, ends[0] };
}

static void end(struct child child)
{
	if (child.socket >= 0)
		close(child.socket);
	if (child.pid > 0)
		waitpid(child.pid, NULL, 0);
}

bool child_starts(pass_fn *pass, const void *input)
{
	struct child child = start(pass, input);
	uint64_t ignored;
	bool ok = reaches_stop(child, &ignored);

	end(child);
	return ok;
}

/* Exact, where the counters behind VmHWM can lag by megabytes; 0 if unknown. */
static double anonymous_bytes(pid_t pid)
{
	char line[128];
	double kib = 0;
	FILE *file;

	snprintf(line, sizeof(line), "/proc/%d/smaps_rollup", pid);
	file = fopen(line, "re");
	while (file && fgets(line, sizeof(line), file))
		if (!strncmp(line, "Anonymous:", strlen("Anonymous:")))
			kib = strtod(line + strlen("Anonymous:"), NULL);
	if (file)
		fclose(file);
	return kib * 1024;
}

bool sample_child(const struct variant *variant, struct sample *sample,
		  uint64_t *checksum)
{
	struct child child = start(variant->pass, variant->input);
	bool ok = reaches_stop(child, checksum);
	double at_birth = anonymous_bytes(child.pid);
	struct meter meter;

	if (ok && runs_to_stop(child, checksum)) {
		meter_open(&meter, child.pid, sched_getcpu());
		meter_start(&meter);
		ok = runs_to_stop(child, checksum);
		*sample = meter_stop(&meter);
		sample->peak_bytes = anonymous_bytes(child.pid) - at_birth;
		meter_close(&meter);
	} else {
		ok = false;
	}
	end(child);
	return ok;
}
