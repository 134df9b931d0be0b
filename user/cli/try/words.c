// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "common/json.h"
#include "common/print.h"
#include "common/sentences.h"
#include "render.h"

#define LOW_NAMES_SHOWN 8

struct words {
	char text[96];
};

static struct words how_it_ended(const struct run *run, unsigned long timeout)
{
	int status = (int)run->ending.status;
	struct words out;

	if (run->timed_out)
		sprintf(out.text, "did not end within %lu s", timeout);
	else if (run->ending.exec_errno)
		sprintf(out.text, "could not start: %.60s",
			strerror((int)run->ending.exec_errno));
	else if (WIFSIGNALED(status))
		sprintf(out.text, "was killed by SIG%s",
			sigabbrev_np(WTERMSIG(status)) ?: "RT");
	else if (status)
		sprintf(out.text, "exited with status %d", WEXITSTATUS(status));
	else
		sprintf(out.text,
			"exited with status 0, but %" PRIu64
			" of its processes crashed",
			run->ending.nr_crashes);
	return out;
}

static void say_frame(json_t *lines, const struct frame *frame, size_t number)
{
	char *place = frame->source ? format_or_die(" at %s:%d", frame->source,
						    frame->line) :
				      NULL;

	say(lines, "  #%-2zu %s+0x%" PRIx64 "%s%s%s", number,
	    frame->file ? basename(frame->file) : "generated code: ",
	    frame->file ? frame->offset : frame->pc, frame->function ? " " : "",
	    frame->function ?: "", place ?: "");
	free(place);
}

/* The first that has a name, and is the program's own if any is. */
static const struct frame *telling_frame(const struct crash *crash)
{
	const struct frame *first = NULL;

	for (const struct frame *frame = crash->frames;
	     frame < crash->frames + crash->nr_frames; frame++) {
		if (!frame->function)
			continue;
		if (strcmp(frame->file, TAGGED_HEAP) != 0 &&
		    strncmp(basename(frame->file), "libc.so",
			    strlen("libc.so")) != 0)
			return frame;
		first = first ?: frame;
	}
	return first;
}

static void say_where(json_t *lines, const struct crash *crash)
{
	const struct frame *frame = telling_frame(crash);

	if (frame && frame->source)
		say(lines, "%s %s, at %s:%d",
		    frame == crash->frames ? "in" : "called from",
		    frame->function, frame->source, frame->line);
	else if (frame)
		say(lines, "%s %s, in %s",
		    frame == crash->frames ? "in" : "called from",
		    frame->function, basename(frame->file));
	else
		say(lines, "in %s",
		    crash->frames->file ? basename(crash->frames->file) :
					  "code that is in no file");
	for (size_t i = 0; i < crash->nr_frames; i++)
		say_frame(lines, &crash->frames[i], i);
}

static void say_crash(json_t *lines, const struct try_result *result)
{
	const struct crash *crash = result->run.crash;
	const char *child = crash->fault.is_command ? "" :
						      basename(crash->program);
	const char *who = crash->fault.is_command ? "It" : "Its child ";

	if (is_explained(result))
		say(lines, "%s%s %s,", who, child, crash->explanation);
	else if (crash->address)
		say(lines, "%s%s got SIG%s at 0x%" PRIx64 ",", who, child,
		    sigabbrev_np((int)crash->fault.signal), crash->address);
	else
		say(lines, "%s%s got SIG%s,", who, child,
		    sigabbrev_np((int)crash->fault.signal));
	say_where(lines, crash);
}

static void say_failure(json_t *lines, const struct try_options *options,
			const struct try_result *result)
{
	const struct run *run = &result->run;
	const struct crash *crash = run->crash;
	bool tells_all = crash && crash->fault.is_fatal &&
			 crash->fault.is_command;

	if (result->differing_line)
		say(lines,
		    "Its output differs from the control's, first in line %zu.",
		    result->differing_line);
	else if (!tells_all && (has_failed(run) || run->ending.nr_crashes))
		say(lines, "It %s.", how_it_ended(run, options->timeout).text);
	if (crash && (is_explained(result) || crash->fault.is_fatal))
		say_crash(lines, result);
	if (result->outcome == BREAKS && options->repeat > 1)
		say(lines,
		    "That was run %lu of %lu. The control passed %lu %s.",
		    result->nr_runs, options->repeat,
		    COUNTED(result->nr_controls, "time"));
	else if (result->outcome == BREAKS && !(crash && crash->reading))
		say(lines,
		    "Nothing shows that a pointer's bits are the cause. If it also fails now and then elsewhere, try --repeat.");
}

static const char *plain_name(const char *mapping)
{
	static const char *const names[][2] = {
		{ "[stack]", "the first stack" },
		{ "[vdso]", "the vDSO" },
		{ "[anonymous]", "memory that it placed itself" },
		{ "[heap]", "the heap from brk()" }
	};

	for_each(name, names)
		if (!strcmp(mapping, (*name)[0]))
			return (*name)[1];
	return basename(mapping);
}

static void say_what_stayed_low(json_t *lines, const struct run *run)
{
	char *list = copy_or_die("");
	const char *name;
	json_t *unused;
	size_t n = 0;

	json_object_foreach(run->stayed_low, name, unused) {
		char *longer = n++ > LOW_NAMES_SHOWN ?
				       NULL :
				       format_or_die("%s%s%s", list,
						     *list ? ", " : "",
						     n > LOW_NAMES_SHOWN ?
							     "more files" :
							     plain_name(name));

		if (longer) {
			free(list);
			list = longer;
		}
	}
	say(lines, "%" PRIu64 " %s went high. These stayed low: %s.",
	    COUNTED(run->ending.nr_moved, "mapping"), list);
	if (run->ending.nr_asked_low)
		say(lines,
		    "So did %" PRIu64
		    " %s for which it asked for a low address itself.",
		    COUNTED(run->ending.nr_asked_low, "mapping"));
	free(list);
}

static void say_survival(json_t *lines, const struct try_options *options,
			 const struct try_result *result)
{
	const struct ending *ending = &result->run.ending;

	if (result->worst.above_bits)
		say_what_stayed_low(lines, &result->run);
	if (result->worst.heap && ending->nr_tagging < ending->nr_processes)
		say(lines,
		    "The heap was not tagged in %" PRIu64 " of its %" PRIu64
		    " processes: %s.",
		    ending->nr_processes - ending->nr_tagging,
		    ending->nr_processes,
		    result->worst.heap == CHECKED_HEAP ?
			    "only glibc's malloc() does that" :
			    "a static program, or one with its own allocator, has no tags on Android either");
	else if (result->worst.heap)
		say(lines,
		    "Only memory from the C library's malloc() was tagged.");
	if (ending->nr_crashes)
		say(lines,
		    "%" PRIu64
		    " of its processes crashed, and no fewer do in the control.",
		    ending->nr_crashes);
	say(lines, "That shows only the paths that it took%s.",
	    options->compares_output && result->nr_controls ?
		    ". Its output is the control's" :
		    ", and its output was not compared");
}

static void say_verdict(json_t *lines, const struct try_options *options,
			const struct try_result *result)
{
	const struct worst_case_text worst =
		describe_worst_case(&result->worst);
	const char *name = basename(*options->command),
		   *ordinary = result->ordinary_host ?: "this machine";
	const struct run *control = result->nr_controls ? &result->control :
							  &result->run;

	switch (result->outcome) {
	case SURVIVES:
		say(lines, "%s survives %lu %s %s %s.", name,
		    COUNTED(result->nr_runs, "run"),
		    *worst.text ? "with" : "on",
		    *worst.text ? worst.text : ordinary);
		break;
	case BREAKS:
		say(lines,
		    "%s breaks when it is given %s; without %s it passes.",
		    name, worst.text,
		    strncmp(worst.text, "a ", 2) != 0 ||
				    strstr(worst.text, " and only") ?
			    "them" :
			    "that");
		break;
	case FAILS_ANYWAY:
		say(lines,
		    "Cannot tell: %s fails on %s as it ordinarily is, where it %s.",
		    name, ordinary,
		    how_it_ended(control, options->timeout).text);
		break;
	case OUTPUT_VARIES:
		say(lines,
		    "Cannot tell: the output of %s differs from run to run, even on %s as it ordinarily is.",
		    name, ordinary);
		break;
	case TOO_SLOW:
		say(lines,
		    "Cannot tell: %s %s, but even the control took %.0f s. Give a longer --timeout.",
		    name, how_it_ended(&result->run, options->timeout).text,
		    control->seconds);
		break;
	}
}

json_t *describe_try(const struct try_options *options,
		     const struct try_result *result)
{
	json_t *lines = json_array();

	say_verdict(lines, options, result);
	if (result->outcome == SURVIVES)
		say_survival(lines, options, result);
	else if (result->outcome == BREAKS ||
		 (result->outcome == FAILS_ANYWAY && result->run.crash))
		say_failure(lines, options, result);
	return lines;
}
