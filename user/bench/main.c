// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "render.h"
#include "catalogue.h"
#include "memory.h"
#include "pin.h"
#include "chart.h"
#include "common/command.h"
#include "common/save.h"

#define DEFAULT_ROUNDS 21
/* Beyond the cache a single pass is long, and varies less. */
#define LARGE_ITEMS 10000000
#define LARGE_ROUNDS 7
#define ERASE_LINE "\r\033[K"

struct request {
	char *const *patterns; /* ends with NULL */
	int cpu;
	size_t rounds; /* 0 for the default */
	const char *svg;
	bool list;
};

static size_t trials_done, nr_trials;

static bool shows_progress;
static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
	stop_signal = number;
}

/* They end the run after the current sample, with the results so far. */
static void catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action = { .sa_handler = note_signal,
				    .sa_flags = SA_RESTART },
			 before;

	for_each(number, numbers)
		if (!sigaction(*number, NULL, &before) &&
		    before.sa_handler != SIG_IGN)
			sigaction(*number, &action, NULL);
}

static bool show_progress(const struct trial *trial, size_t rounds_done)
{
	static size_t shown_trial = SIZE_MAX, shown_round;

	if (shows_progress &&
	    (trials_done != shown_trial || rounds_done != shown_round))
		fprintf(stderr, ERASE_LINE "[%zu/%zu] %s, round %zu of %zu",
			trials_done + 1, nr_trials, trial->name,
			rounds_done + 1, trial->rounds);
	shown_trial = trials_done;
	shown_round = rounds_done;
	return !stop_signal;
}

static struct request parse(int argc, char **argv)
{
	static char *const everything[] = { "", NULL };
	struct request request = { .cpu = ANY_CPU };
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_CPU)
			request.cpu =
				(int)number_argument("--cpu", 0, MAX_CPUS - 1);
		else if (option == OPTION_ROUNDS)
			request.rounds = number_argument("--rounds", MIN_ROUNDS,
							 MAX_ROUNDS);
		else if (option == OPTION_SVG)
			request.svg = optarg;
		else
			request.list = true;
	}
	request.patterns = optind < argc ? argv + optind : everything;
	return request;
}

/* A walk through the trials of several patterns, which are known to be valid. */
struct selection {
	char *const *pattern;
	struct cursor cursor;
};

static struct selection select_trials(char *const *patterns)
{
	struct selection selection = { .pattern = patterns };

	cursor_start(&selection.cursor, *patterns);
	return selection;
}

static bool next_trial(struct selection *selection, struct trial *trial)
{
	while (!cursor_next(&selection->cursor, trial)) {
		if (!selection->pattern[1])
			return false;
		*selection = select_trials(selection->pattern + 1);
	}
	return true;
}

static void list(char *const *patterns)
{
	struct selection selection = select_trials(patterns);
	json_t *array = json_array();
	struct trial trial;

	while (next_trial(&selection, &trial)) {
		if (json_wanted)
			json_add(array, json_pack("{ss ss}", "name", trial.name,
						  "about", trial.about));
		else
			printf("%-34s %s\n", trial.name, trial.about);
	}
	if (json_wanted)
		print_json(json_pack("{sO}", "workloads", array));
	json_decref(array);
}

/* One that fails is reported as not run, and costs the others nothing. */
static bool run_trial(struct trial *trial, struct meter *meter)
{
	struct error error;
	bool ok = trial_run(trial, meter, show_progress, &error);

	if (shows_progress)
		fputs(ERASE_LINE, stderr);
	if (ok)
		return true;
	if (!stop_signal)
		warn("%s", error.text);
	trial_skip_all(trial, stop_signal ?
				      "the run was interrupted" :
				      error.text + strlen(trial->name) + 2);
	return false;
}

static void save_chart(const char *path, const struct trial *trials, size_t n,
		       const struct meter *meter)
{
	struct output output;

	open_output(&output, path);
	draw_chart(output.stream, trials, n, meter_clock_name(meter));
	close_output(&output);
}

/* Returns whether all went well. */
static bool measure(struct request request)
{
	/* One more, for the call that finds no next trial. */
	struct trial *trials = calloc(nr_trials + 1, sizeof(*trials)),
		     *trial = trials;
	struct error error;
	struct selection selection = select_trials(request.patterns);
	char *const *unserved =
		request.patterns; /* the first with no variant yet */
	json_t *json = NULL;
	struct meter meter;
	bool ok = true, has_result = false;

	require_memory(trials);
	require_savable(request.svg);
	if (!pin_to_cpu(&request.cpu, &error))
		die("%s", error.text);
	meter_open(&meter, 0, request.cpu);
	if (json_wanted)
		json = start_bench_json(&meter, request.cpu);

	shows_progress = isatty(STDERR_FILENO);
	catch_signals();
	if (!**request.patterns)
		warn("A full run takes about 6 minutes and 4 GB of memory."
		     " This one may use %.1f GB. Ctrl-C keeps the results so far.",
		     (double)spare_memory() / 1e9);

	for (; !stop_signal && next_trial(&selection, trial); trials_done++) {
		if (!cursor_prepare(&selection.cursor, trial)) {
			trial_free(trial);
			continue;
		}
		if (unserved == selection.pattern)
			unserved++;
		trial->rounds = request.rounds ?:
					MAX(trial->items, trial->nodes) >=
						LARGE_ITEMS ?
					LARGE_ROUNDS :
					DEFAULT_ROUNDS;
		if (trial == trials && !json_wanted)
			print_bench_setup(&meter, request.cpu);
		flush_output();
		ok &= run_trial(trial, &meter);
		has_result |= !!trial->variants[0].pass;
		if (json_wanted)
			add_trial_json(json, trial);
		else
			print_trial(trial, &meter);
		trial_free(trial++);
	}

	if (json_wanted && trial > trials) {
		json_put(json_object_get(json, "context"), "interrupted",
			 json_boolean(stop_signal));
		print_json(json);
	}
	if (*unserved && !stop_signal) {
		warn("no variant matches '%s'", *unserved);
		ok = false;
	}
	/* An earlier chart is worth more than an empty one. */
	if (request.svg && has_result) {
		save_chart(request.svg, trials, (size_t)(trial - trials),
			   &meter);
	} else if (request.svg) {
		warn("nothing was measured, so %s is not written", request.svg);
		ok = false;
	}
	meter_close(&meter);
	free(trials);
	return ok;
}

static size_t count_trials(const char *pattern)
{
	struct cursor cursor;
	struct trial trial;
	size_t n = 0;

	if (cursor_start(&cursor, pattern))
		while (cursor_next(&cursor, &trial))
			n++;
	if (!n)
		die("no benchmark matches '%s'; see ptrtag bench --list",
		    pattern);
	return n;
}

static int run(int argc, char **argv)
{
	struct request request = parse(argc, argv);

	for (char *const *pattern = request.patterns; *pattern; pattern++)
		nr_trials += count_trials(*pattern);
	if (request.list) {
		list(request.patterns);
		return EXIT_YES;
	}
	if (measure(request) && !stop_signal)
		return EXIT_YES;
	if (stop_signal) {
		flush_output();
		signal(stop_signal, SIG_DFL);
		raise(stop_signal);
	}
	return EXIT_TROUBLE;
}

static const struct command bench_command = { BENCH_USAGE, .run = run };

int main(int argc, char **argv)
{
	run_command(&bench_command, argc, argv);
}
