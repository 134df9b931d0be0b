// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <signal.h>

#include "address/readings.h"
#include "events.h"
#include "common/printable.h"
#include "uses.h"

static const char *const kinds[NR_EVENT_KINDS] = { "high_mapping", "tagging_on",
						   "x32_exec", "fault",
						   "x32_call" };
static const char *const calls[] = { "mmap", "mremap", "shmat" };
static const char *const causes[] = { "non_canonical", "above_window",
				      "tag_check", "signature" };

static const char *signal_name(const struct event *event)
{
	return event->fault.signal == SIGBUS ? "SIGBUS" : "SIGSEGV";
}

static bool is_accepted(const struct event *event)
{
	return event->call.result != -ENOSYS;
}

/* By now the process is mostly gone with its mappings, so these are from the bits alone. */
static void read_fault(struct readings *readings, const struct event *event,
		       const struct ptrtag_facts *host)
{
	readings->count = 0;
	if (event->kind == EVENT_FAULT && event->fault.address)
		find_readings(readings, event->fault.address, host, NULL);
}

static void print_details(FILE *out, const struct event *event,
			  const struct readings *readings)
{
	switch (event->kind) {
	case EVENT_HIGH_MAPPING:
		fprintf(out, "%s of %llu bytes at %#llx%s",
			calls[event->mapping.call], event->mapping.length,
			event->mapping.address,
			event->mapping.no_access ? ", without access" : "");
		break;
	case EVENT_TAGGING_ON:
		fputs(uses_to_text(event->switched_on).text, out);
		break;
	case EVENT_X32_EXEC:
		fputs(printable(event->path).text, out);
		break;
	case EVENT_FAULT:
		fprintf(out, "%s, %s", signal_name(event),
			causes[event->fault.cause]);
		if (event->fault.address)
			fprintf(out, " %#llx", event->fault.address);
		fprintf(out, ", from the code at %#llx", event->fault.ip);
		for_each_reading(each, readings)
			fprintf(out, "; %s%s", each->is_guess ? "perhaps " : "",
				each->text);
		break;
	default:
		fprintf(out, "%u %s", event->call.number,
			is_accepted(event) ? "accepted" : "rejected");
	}
}

static json_t *details_to_json(const struct event *event,
			       const struct readings *readings)
{
	switch (event->kind) {
	case EVENT_HIGH_MAPPING:
		return json_pack("{ss so sI sb}", "call",
				 calls[event->mapping.call], "address",
				 json_mask(event->mapping.address), "length",
				 (json_int_t)event->mapping.length, "no_access",
				 event->mapping.no_access);
	case EVENT_TAGGING_ON:
		return json_pack("{so}", "features",
				 uses_to_json(event->switched_on));
	case EVENT_X32_EXEC:
		return json_pack("{so}", "path", json_text(event->path));
	case EVENT_FAULT:
		return json_pack("{ss ss so so so}", "signal",
				 signal_name(event), "cause",
				 causes[event->fault.cause], "address",
				 event->fault.address ?
					 json_mask(event->fault.address) :
					 json_null(),
				 "ip", json_mask(event->fault.ip), "readings",
				 readings_to_json(readings));
	default:
		return json_pack("{si sb so}", "number", event->call.number,
				 "accepted", is_accepted(event), "result",
				 event->call.returned ?
					 json_integer(event->call.result) :
					 json_null());
	}
}

void show_event(const struct event *event, void *context)
{
	struct event_log *log = context;
	double seconds = (double)(event->ns - log->start_ns) / 1e9;
	const struct identity *who = &event->who;
	struct readings readings;
	json_t *json;

	log->seen[event->kind]++;
	read_fault(&readings, event, log->host);
	if (json_wanted) {
		json = json_pack("{ss sf si si so}", "event",
				 kinds[event->kind], "time", seconds, "pid",
				 who->pid, "tid", who->tid, "command",
				 json_text(who->command));
		require_memory(!json_object_update_new(
			json, details_to_json(event, &readings)));
		print_json_line(log->out, json);
		return;
	}
	fprintf(log->out, "%11.6f %7u %-16s %-12s ", seconds, who->pid,
		printable(who->command).text, kinds[event->kind]);
	print_details(log->out, event, &readings);
	fputc('\n', log->out);
}

void show_summary(const struct event_log *log, struct losses losses)
{
	json_t *counts = json_object();
	uint64_t seen = 0;

	for (size_t kind = 0; kind < NR_EVENT_KINDS; kind++) {
		seen += log->seen[kind];
		json_put(counts, kinds[kind],
			 json_integer((json_int_t)log->seen[kind]));
	}
	if (json_wanted) {
		print_json_line(log->out,
				json_pack("{ss sI sI sI sI so}", "event",
					  "summary", "seen", (json_int_t)seen,
					  "lost", (json_int_t)losses.events,
					  "skipped", (json_int_t)losses.skipped,
					  "not_followed",
					  (json_int_t)losses.children, "counts",
					  counts));
		return;
	}
	json_decref(counts);

	fprintf(log->out, "Events: %" PRIu64 " seen, %" PRIu64 " lost", seen,
		losses.events);
	for (size_t kind = 0; kind < NR_EVENT_KINDS; kind++)
		if (log->seen[kind])
			fprintf(log->out, "; %s %" PRIu64, kinds[kind],
				log->seen[kind]);
	if (losses.skipped)
		fprintf(log->out,
			". The kernel skipped a hook %" PRIu64 " times",
			losses.skipped);
	if (losses.children)
		fprintf(log->out,
			". %" PRIu64 " children could not be followed",
			losses.children);
	fputs(".\n", log->out);
}
