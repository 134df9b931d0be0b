// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/print.h"
#include "trial.h"

/* A hang is believed only if the control needs less than this part of the time. */
#define CLEAR_MARGIN 4

struct trial {
	const struct try_options *options;
	struct try_result *result;
	struct session worst, ordinary;
	struct run_request request; /* for the worst case */
};

static void open_session(struct session *session,
			 const struct try_options *options,
			 const struct named_host *host, enum heap heap)
{
	char **variables = variables_for(heap);

	if (host) {
		const struct guest guest = find_guest(host->guest);
		struct guest_parts parts =
			prepare_guest(&guest, options->kernel);

		open_guest_session(session, &guest, &parts, options->root,
				   options->memory_mib, NULL);
		free_guest_parts(&parts);
	} else {
		open_local_session(session);
	}
	set_command(session, options->command, variables);
	free_variables(variables);
}

static void require_started(const struct trial *trial, const struct run *run)
{
	const struct try_options *options = trial->options;
	const char *arch = trial->result->host.found.facts.arch;
	int error = (int)run->ending.exec_errno;
	struct utsname machine;

	if (error != ENOENT && error != EACCES && error != ENOEXEC)
		return;
	if (error != EACCES && !options->root && !uname(&machine) &&
	    strcmp(machine.machine, arch) != 0)
		die("cannot run %s: %s; on %s it must be a static program for %s, or have its system's tree in --root DIR",
		    *options->command, strerror(error),
		    trial->result->host.host, arch);
	die("cannot run %s: %s%s", *options->command, strerror(error),
	    error == ENOENT ? "; it, or its ELF interpreter, is missing" : "");
}

static void run_worst_case(struct trial *trial)
{
	struct try_result *result = trial->result;

	free_run(&result->run);
	run_command_once(&trial->worst, &trial->request, &result->run);
	require_started(trial, &result->run);
	result->nr_runs++;
}

static void run_control(struct trial *trial, struct run *run, bool refuses_brk)
{
	struct run_request request = trial->request;
	const char *ordinary = trial->result->ordinary_host;

	if (!trial->ordinary.process)
		open_session(&trial->ordinary, trial->options,
			     ordinary ? find_named_host(ordinary) : NULL,
			     PLAIN_HEAP);
	request.settings.address_bits = request.settings.window_bits;
	request.settings.has_tagged_heap = false;
	request.settings.refuses_brk = refuses_brk;
	request.host = NULL;
	request.output = request.errors = -1;
	run_command_once(&trial->ordinary, &request, run);
	trial->result->nr_controls += !refuses_brk;
}

/* From 1; 0 if the two kept outputs are the same, or were not kept. */
static size_t first_differing_line(const struct run *a, const struct run *b)
{
	char left[BUFSIZ], right[BUFSIZ];
	size_t line = 1;

	for (off_t at = 0; a->kept_output >= 0; at += BUFSIZ) {
		ssize_t n = pread(a->kept_output, left, BUFSIZ, at),
			m = pread(b->kept_output, right, BUFSIZ, at), i = 0;

		for (; i < n && i < m && left[i] == right[i]; i++)
			line += left[i] == '\n';
		if (i < n || i < m)
			return line;
		if (n <= 0)
			break;
	}
	return 0;
}

/* Some of its children may crash on purpose, as in a test suite. */
static bool is_worse(const struct run *run, const struct run *control)
{
	return has_failed(run) ||
	       run->ending.nr_crashes > control->ending.nr_crashes ||
	       first_differing_line(run, control);
}

/* A failure that comes and goes gets as many chances in the control. */
static enum outcome confirm_with_controls(struct trial *trial)
{
	struct try_result *result = trial->result;
	unsigned long wanted =
		trial->options->repeat +
		(trial->options->repeat == 1 && result->differing_line);

	while (result->nr_controls < wanted) {
		struct run again;

		run_control(trial, &again, false);
		if (is_worse(&again, &result->control)) {
			bool only_varies =
				!has_failed(&again) &&
				first_differing_line(&again, &result->control);

			free_run(&result->control);
			result->control = again;
			return only_varies ? OUTPUT_VARIES : FAILS_ANYWAY;
		}
		free_run(&again);
	}
	if (result->run.timed_out && result->control.seconds * CLEAR_MARGIN >
					     (double)trial->options->timeout)
		return TOO_SLOW;
	return BREAKS;
}

static enum outcome run_all(struct trial *trial)
{
	struct try_result *result = trial->result;
	const struct run *run = &result->run;
	bool is_ordinary = !*describe_worst_case(&result->worst).text;

	for (result->nr_runs = 0; result->nr_runs < trial->options->repeat;) {
		run_worst_case(trial);
		if (is_ordinary && has_failed(run))
			return FAILS_ANYWAY;
		if (is_ordinary ||
		    !(has_failed(run) || run->ending.nr_crashes ||
		      trial->options->compares_output))
			continue;
		if (!result->nr_controls)
			run_control(trial, &result->control, false);
		if (has_failed(&result->control))
			return FAILS_ANYWAY;
		if (!is_worse(run, &result->control))
			continue;
		result->differing_line =
			has_failed(run) ?
				0 :
				first_differing_line(run, &result->control);
		return confirm_with_controls(trial);
	}
	return SURVIVES;
}

/* The heap goes high because brk() fails. A few programs cannot bear that, at any address. */
static bool failed_for_want_of_brk(struct trial *trial)
{
	const struct run *run = &trial->result->run;
	struct run without;
	bool failed;

	if (!(run->ending.nr_refused_brk || run->timed_out) ||
	    !trial->request.settings.refuses_brk ||
	    (run->crash && run->crash->reading))
		return false;
	run_control(trial, &without, true);
	failed = is_worse(&without, &trial->result->control);
	free_run(&without);
	return failed;
}

static void find_hosts(const struct try_options *options,
		       struct try_result *result)
{
	struct report ordinary;

	if (options->host) {
		result->ordinary_host =
			find_guest(options->host->guest).arch->ordinary_host;
		load_named_host(&result->host, options->host);
		load_named_host(&ordinary,
				find_named_host(result->ordinary_host));
	} else {
		report_this_host(&result->host, false);
		ordinary = result->host;
	}
	result->worst = find_worst_case(&result->host.found.facts,
					&ordinary.found.facts);
}

static _Noreturn void
die_of_ordinary_machine(const struct ptrtag_facts *machine)
{
	char hosts[NR_NAMED_HOSTS * 24] = "", *end = hosts;
	struct try_result other;

	for_each(host, named_hosts) {
		find_hosts(&(struct try_options){ .host = host }, &other);
		if (!strcmp(other.host.found.facts.arch, machine->arch) &&
		    *describe_worst_case(&other.worst).text)
			end += sprintf(end, "%s--host %s",
				       end > hosts ? " or " : "", host->name);
	}
	die("this machine has no wider addresses and no MTE to offer; give %s",
	    *hosts ? hosts : "a --host from ptrtag hosts");
}

static struct run_request request_for(const struct try_options *options,
				      const struct try_result *result)
{
	const struct ptrtag_facts *host = &result->host.found.facts;
	struct run_request request = {
		own_settings(),	 host,		options->timeout,
		options->output, STDERR_FILENO, options->compares_output
	};
	struct settings *settings = &request.settings;

	settings->is_traced = true;
	settings->window_bits = host->user_bits_default;
	settings->address_bits = result->worst.above_bits ?
					 host->user_bits_max :
					 host->user_bits_default;
	settings->refuses_brk = !!result->worst.above_bits;
	settings->has_tagged_heap = result->worst.heap == TOP_BYTE_HEAP;
	settings->joins_errors &= !options->compares_output;
	return request;
}

void run_trial(const struct try_options *options, struct try_result *result)
{
	struct trial trial = { options, .result = result };

	*result = (struct try_result){ .run.kept_output = -1,
				       .control.kept_output = -1 };
	find_hosts(options, result);
	/* Only a guest has the library for a top-byte heap. */
	if (!options->host && result->worst.heap == TOP_BYTE_HEAP)
		result->worst.heap = PLAIN_HEAP;
	if (!options->host && !*describe_worst_case(&result->worst).text)
		die_of_ordinary_machine(&result->host.found.facts);
	trial.request = request_for(options, result);
	open_session(&trial.worst, options, options->host, result->worst.heap);

	result->outcome = run_all(&trial);
	if (result->outcome == BREAKS && failed_for_want_of_brk(&trial)) {
		warn("%s needs brk() to work, so it is run again with that part of its heap left low",
		     *options->command);
		result->needs_brk = true;
		result->differing_line = 0;
		trial.request.settings.refuses_brk = false;
		result->outcome = run_all(&trial);
	}
	close_session(&trial.worst);
	close_session(&trial.ordinary);
}

void free_try_result(struct try_result *result)
{
	free_run(&result->run);
	free_run(&result->control);
}
