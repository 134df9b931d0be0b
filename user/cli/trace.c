// SPDX-License-Identifier: MIT
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "commands.h"
#include "events.h"
#include "host/report.h"
#include "common/save.h"
#include "trace/tracee.h"

#define DEFAULT_BUFFER_KIB 4096
#define LEAST_BUFFER_KIB 8
#define MOST_BUFFER_KIB (1 << 20)

struct request {
	struct trace_options options;
	pid_t pid;
	const char *output;
	char **command;
};

static struct request parse(int argc, char **argv)
{
	unsigned long kib = DEFAULT_BUFFER_KIB;
	struct request request = { 0 };
	const char *pid = NULL;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == 'p') {
			take_once(&pid, "--pid");
			request.pid =
				(pid_t)number_argument("--pid", 1, INT_MAX);
		} else if (option == OPTION_BUFFER) {
			kib = number_argument("--buffer", LEAST_BUFFER_KIB,
					      MOST_BUFFER_KIB);
		} else if (option == OPTION_OUTPUT) {
			take_once(&request.output, "--output");
		} else {
			request.options.x32_calls = true;
		}
	}
	request.command = argv + optind;
	if (request.pid && *request.command)
		die("give a PID or a command, not both");
	request.options.only_followed = request.pid || *request.command;
	request.options.buffer_bytes = (unsigned int)MAX(
		BIT(ptrtag_width_(kib * 1024 - 1)), (uint64_t)getpagesize());
	return request;
}

static int run(int argc, char **argv)
{
	struct request request = parse(argc, argv);
	struct event_log log = { .out = stdout, .start_ns = monotonic_ns() };
	struct error error;
	struct tracee tracee;
	struct tracer *tracer;
	struct report report;
	struct output output;

	report_this_host(&report, false);
	if (request.options.x32_calls &&
	    strcmp(report.found.facts.arch, "x86_64") != 0)
		die("--x32-calls is for x86-64, and arch is %s",
		    report.found.facts.arch);
	require_savable(request.output);
	for (char **word = request.command; request.output && *word; word++)
		if (strcmp(*word, "-") != 0)
			require_other_file(request.output, *word);
	request.options.show = show_event;
	request.options.context = &log;
	if (!tracee_open(&tracee, request.pid, &error))
		die("%s", error.text);
	tracer = start_tracer(&request.options, &report.found.facts, &error);
	if (!tracer)
		die("%s", error.text);

	open_log(&output, request.output);
	log.out = output.stream;
	log.host = &report.found.facts;
	/* Whole lines, as the command may share the stream. */
	setvbuf(log.out, NULL, _IOLBF, 0);
	setlocale(LC_CTYPE, "");
	if (!tracee_start(&tracee, tracer, request.command, &error)) {
		warn("%s", error.text);
		abandon_log(&output);
		return tracee.status ?: EXIT_TROUBLE;
	}
	start_log(&output);
	if (!*request.command)
		warn("tracing; Ctrl-C ends it");
	signal(SIGXFSZ, SIG_IGN);

	while (!ferror(log.out) && tracee_wait(&tracee, tracer))
		tracer_show_some(tracer);
	show_summary(&log, stop_tracer(tracer));
	if (!ferror(log.out))
		return tracee.status;
	set_error(&error, "%s", strerror(errno));
	drop_half_line(&output);
	die("cannot write %s: %s", request.output ?: "the output", error.text);
}

const struct command trace_command = { TRACE_USAGE, .run = run };
