// SPDX-License-Identifier: MIT
/* The command's end of one run. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/print.h"
#include "session.h"

/* How long a guest may take to stop a run. */
#define GRACE_SECONDS 30
#define NO_STATUS UINT64_MAX

/* What the runs so far have been given. */
static struct {
	int kept;
	off_t size;
	bool has_ended;
} input = { -1, 0, false };

struct receiver {
	const struct session *session;
	const struct run_request *request;
	struct run *run;
	off_t input_given;
	bool wants_input, is_idle;
	struct snapshot snapshot;
};

static int new_memory_file(void)
{
	int fd = memfd_create("ptrtag", MFD_CLOEXEC);

	require_memory(fd >= 0);
	return fd;
}

static void give_input(struct receiver *receiver, const char *bytes,
		       size_t size)
{
	send_bytes(receiver->session->channel, GIVE_INPUT, bytes, size);
	receiver->input_given += (off_t)size;
	receiver->wants_input = false;
}

/* Only a run that is shown gets more from a terminal. */
static void give_kept_input(struct receiver *receiver)
{
	char bytes[INPUT_CHUNK];
	ssize_t n = 0;

	if (receiver->input_given < input.size) {
		if (input.size > MOST_KEPT_INPUT)
			die("the program read over 1 GiB of input, which is too much to give it again");
		n = pread(input.kept, bytes, sizeof(bytes),
			  receiver->input_given);
	} else if (!input.has_ended &&
		   (receiver->request->output >= 0 || !isatty(STDIN_FILENO))) {
		return;
	}
	give_input(receiver, bytes, (size_t)MAX(n, 0));
}

static void give_new_input(struct receiver *receiver)
{
	char bytes[INPUT_CHUNK];
	ssize_t n = read(STDIN_FILENO, bytes, sizeof(bytes));

	input.has_ended = n <= 0;
	n = MAX(n, 0);
	input.kept = input.kept < 0 ? new_memory_file() : input.kept;
	input.size += n;
	require_memory(input.size > MOST_KEPT_INPUT ||
		       write_all(input.kept, bytes, (size_t)n));
	give_input(receiver, bytes, (size_t)n);
}

static void show(int fd, const struct message *message)
{
	if (fd >= 0 && !write_all(fd, message->bytes, message->size))
		die("cannot write the program's output: %s", strerror(errno));
}

static void take_fault(struct receiver *receiver, const struct message *message)
{
	struct fault fault;

	if (receiver->request->host &&
	    take_numbers(message, &fault, sizeof(fault)))
		consider_fault(&receiver->run->crash, &fault,
			       &receiver->snapshot, receiver->request->host,
			       receiver->session->root);
}

static void replace(struct message *kept, struct message *message)
{
	free(kept->bytes);
	*kept = *message;
	message->bytes = NULL;
}

static void take_maps(struct mappings *mappings, const struct message *message)
{
	FILE *file = message->size ?
			     fmemopen(message->bytes, message->size, "r") :
			     NULL;
	struct error error;

	free_mappings(mappings);
	if (!file)
		return;
	read_mappings(file, mappings, &error);
	fclose(file);
}

static void take_message(struct receiver *receiver, struct message *message)
{
	struct snapshot *snapshot = &receiver->snapshot;
	struct run *run = receiver->run;

	switch (message->type) {
	case WANTS_INPUT:
		receiver->wants_input = true;
		give_kept_input(receiver);
		break;
	case HAS_OUTPUT:
		show(receiver->request->output, message);
		show(run->kept_output, message);
		break;
	case HAS_ERRORS:
		show(receiver->request->errors, message);
		break;
	case HAS_MAPS:
		take_maps(&snapshot->mappings, message);
		break;
	case HAS_STACK:
		replace(&snapshot->stack, message);
		break;
	case HAS_PROGRAM:
		replace(&snapshot->program, message);
		break;
	case HAS_FAULTED:
		take_fault(receiver, message);
		break;
	case IS_EXITING:
		add_stayed_low(
			run->stayed_low, &snapshot->mappings,
			(unsigned int)receiver->request->settings.window_bits);
		break;
	case HAS_FAILED:
		die("%s", message->bytes);
	case HAS_ENDED:
		take_numbers(message, &run->ending, sizeof(run->ending));
		break;
	default:
		receiver->is_idle = message->type == IS_IDLE;
	}
}

/* In milliseconds; -1 for no end. It stops the run when that has taken too long. */
static int time_left(struct receiver *receiver)
{
	struct run *run = receiver->run;
	double left = (double)receiver->request->timeout - run->seconds;

	if (!receiver->request->timeout)
		return -1;
	if (left <= 0 && !run->timed_out) {
		run->timed_out = true;
		send_bytes(receiver->session->channel, STOP_RUN, NULL, 0);
	}
	if (left < -GRACE_SECONDS)
		die_of_silence(receiver->session, "answering");
	return run->timed_out ? 1000 : (int)(left * 1000) + 1;
}

static void wait_and_receive(struct receiver *receiver)
{
	struct pollfd polled[] = { { receiver->session->channel, POLLIN, 0 },
				   { receiver->wants_input ? STDIN_FILENO : -1,
				     POLLIN, 0 } };
	struct message message;

	if (poll(polled, ARRAY_SIZE(polled), time_left(receiver)) <= 0)
		return;
	if (polled[1].revents)
		give_new_input(receiver);
	if (!polled[0].revents)
		return;
	if (!receive(receiver->session->channel, &message))
		die_of_silence(receiver->session, "while the program ran");
	take_message(receiver, &message);
	free(message.bytes);
}

void run_command_once(const struct session *session,
		      const struct run_request *request, struct run *run)
{
	struct receiver receiver = { session, request, .run = run };
	struct settings settings = request->settings;
	uint64_t start = monotonic_ns();

	*run = (struct run){ .ending.status = NO_STATUS,
			     .stayed_low = json_object(),
			     .kept_output = request->keeps_output ?
						    new_memory_file() :
						    -1 };
	settings.has_root = !!session->root;
	settings.seconds = (uint64_t)time(NULL);
	send_numbers(session->channel, START_RUN, &settings, sizeof(settings));
	while (!receiver.is_idle) {
		wait_and_receive(&receiver);
		run->seconds = (double)(monotonic_ns() - start) / 1e9;
	}
	if (run->ending.status == NO_STATUS && !run->timed_out)
		die("the process that watches the program was killed; a guest may need more --memory");
	free_mappings(&receiver.snapshot.mappings);
	free(receiver.snapshot.stack.bytes);
	free(receiver.snapshot.program.bytes);
}

void free_run(struct run *run)
{
	if (run->kept_output >= 0)
		close(run->kept_output);
	free_crash(run->crash);
	json_decref(run->stayed_low);
	*run = (struct run){ .kept_output = -1 };
}
