// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/wait.h>

#include "common/json.h"
#include "render.h"

static json_t *json_address(uint64_t address)
{
	return address ? json_mask(address) : json_null();
}

static json_t *json_signal(int number)
{
	return json_sprintf("SIG%s", sigabbrev_np(number) ?: "RT");
}

static json_t *frames_to_json(const struct crash *crash)
{
	json_t *array = json_array();

	for (const struct frame *frame = crash->frames;
	     frame < crash->frames + crash->nr_frames; frame++)
		json_add(array,
			 json_pack(
				 "{so so so so so so}", "pc",
				 json_mask(frame->pc), "file",
				 json_text_or_null(frame->file ?: ""), "offset",
				 frame->file ? json_mask(frame->offset) :
					       json_null(),
				 "function",
				 json_text_or_null(frame->function ?: ""),
				 "source",
				 json_text_or_null(frame->source ?: ""), "line",
				 json_count_or_null(
					 frame->source ? frame->line : -1)));
	return array;
}

static json_t *fault_to_json(const struct try_result *result)
{
	const struct crash *crash = result->run.crash;
	bool has_cause = is_explained(result) && crash->reading;

	if (!crash || result->outcome == SURVIVES)
		return json_null();
	return json_pack(
		"{so so sb so ss? sb so so so}", "program",
		json_text(crash->program), "signal",
		json_signal((int)crash->fault.signal), "is_fatal",
		(int)crash->fault.is_fatal, "address",
		json_address(crash->address), "reading",
		has_cause ? crash->reading : NULL, "is_guess",
		has_cause && crash->is_guess, "pointer",
		json_address(has_cause ? crash->pointer : 0), "explanation",
		json_text_or_null(is_explained(result) ? crash->explanation :
							 ""),
		"backtrace", frames_to_json(crash));
}

static json_t *run_to_json(const struct run *run, unsigned long count)
{
	int status = (int)run->ending.status;
	bool was_killed = !run->timed_out && WIFSIGNALED(status);

	return json_pack("{sI so so sb sf sI sI}", "runs", (json_int_t)count,
			 "exit_status",
			 json_count_or_null(run->timed_out || was_killed ?
						    -1 :
						    WEXITSTATUS(status)),
			 "signal",
			 was_killed ? json_signal(WTERMSIG(status)) :
				      json_null(),
			 "timed_out", run->timed_out, "seconds", run->seconds,
			 "processes", (json_int_t)run->ending.nr_processes,
			 "crashes", (json_int_t)run->ending.nr_crashes);
}

static json_t *coverage_to_json(const struct try_result *result)
{
	const struct run *run = &result->run;
	json_t *low = json_array(), *unused;
	const char *name;

	json_object_foreach(run->stayed_low, name, unused)
		json_add(low, json_text(name));
	return json_pack("{sI so sI sb sI}", "high_mappings",
			 (json_int_t)run->ending.nr_moved, "stayed_low", low,
			 "low_requests", (json_int_t)run->ending.nr_asked_low,
			 "needs_brk", result->needs_brk, "tagged_processes",
			 (json_int_t)run->ending.nr_tagging);
}

json_t *try_to_json(const struct try_options *options,
		    const struct try_result *result)
{
	json_t *command = json_array();

	for (char **word = options->command; *word; word++)
		json_add(command, json_text(*word));
	return json_pack(
		"{ss so so so so ss? so so so so so}", "verdict",
		result->outcome == SURVIVES ? "survives" :
		result->outcome == BREAKS   ? "breaks" :
					      "cannot tell",
		"summary", describe_try(options, result), "command", command,
		"host", json_text(result->host.host), "worst_case",
		json_text_or_null(describe_worst_case(&result->worst).text),
		"ordinary_host", result->ordinary_host, "trial",
		run_to_json(&result->run, result->nr_runs), "control",
		result->nr_controls ?
			run_to_json(&result->control, result->nr_controls) :
			json_null(),
		"differing_line",
		json_count_or_null(result->differing_line ?
					   (int)result->differing_line :
					   -1),
		"coverage", coverage_to_json(result), "fault",
		fault_to_json(result));
}
