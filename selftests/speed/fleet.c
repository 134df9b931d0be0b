// SPDX-License-Identifier: GPL-2.0
/* The survey against jq, which only groups the same reports and counts them. */
#include <glob.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/random.h"
#include "targets.h"

#define REPORTS 100000
#define ROUNDS 7

/* It streams: group_by() would hold every report in memory. */
static char jq_program[] =
	"reduce (inputs | [.arch, .word_bits, .page_size, .cpu_va_bits, .va_bits, "
	".user_bits_max, .user_bits_default, .tbi, .mte, .pac, .lam, .pointer_masking, "
	".x32, .tagged_addr_abi, .ia32, .heap_tag_mask] | tojson) as $key "
	"({}; .[$key] += 1) | [.[]] | sort | reverse";

static void write_fleet(const char *path, int reports)
{
	json_t *examples = json_array();
	FILE *file = fopen(path, "we");
	uint64_t seed = 1;
	glob_t names;

	if (!file || glob("user/examples/fleet/*.json", 0, NULL, &names))
		give_up("cannot write %s from the example reports", path);
	for (size_t i = 0; i < names.gl_pathc; i++)
		json_array_append_new(
			examples, json_load_file(names.gl_pathv[i], 0, NULL));
	for (int i = 0; i < reports; i++) {
		json_t *report = json_array_get(
			examples,
			next_random(&seed) % json_array_size(examples));

		json_object_set_new(report, "host",
				    json_sprintf("host-%d.example.org", i));
		json_dumpf(report, file, 0);
		fputc('\n', file);
	}
	if (fclose(file))
		give_up("cannot write %s", path);
	globfree(&names);
	json_decref(examples);
}

/* Both must find classes of the same sizes. */
static void check_classes(char *const *peer, const char *survey_path)
{
	json_t *survey = json_load_file(survey_path, 0, NULL),
	       *sizes = json_array(), *class, *theirs;
	struct run run;
	size_t i;

	json_array_foreach(json_object_get(survey, "classes"), i, class)
		json_array_append(sizes, json_object_get(class, "hosts"));
	run_program(peer, &run);
	theirs = json_loads(run.output, 0, NULL);
	if (!json_equal(sizes, theirs))
		give_up("the survey and jq found different classes");
	json_decref(theirs);
	json_decref(sizes);
	json_decref(survey);
}

double measure_survey(void)
{
	char command[PATH_MAX], fleet[PATH_MAX], result[PATH_MAX];
	char *ours[] = { built(command, "../ptrtag"),
			 "survey",
			 built(fleet, "fleet.jsonl"),
			 "--align",
			 "8",
			 "--json",
			 "--output",
			 built(result, "survey.json"),
			 NULL };
	char *peer[] = { "/usr/bin/jq", "-cn", jq_program, fleet, NULL };
	struct figure figure = { 0 };

	use_all_cpus();
	write_fleet(fleet, REPORTS);
	compare_programs(&figure, "survey", wall_time, ROUNDS, ours, peer);
	check_classes(peer, result);
	unlink(fleet);
	return figure.worst;
}

static double ns_per_report(int reports)
{
	char command[PATH_MAX], fleet[PATH_MAX];
	char *survey[] = { built(command, "../ptrtag"),
			   "survey",
			   built(fleet, "fleet.jsonl"),
			   "--align",
			   "8",
			   NULL };
	double ns[3], median;
	struct run run;

	write_fleet(fleet, reports);
	for_each(sample, ns) {
		run_program(survey, &run);
		*sample = run.wall_ns;
	}
	unlink(fleet);
	median = estimate_median(ns, ARRAY_SIZE(ns)).median;
	fprintf(stderr, "  # %7d reports: %.3f s, %ld KiB\n", reports,
		median / 1e9, run.peak_kib);
	return median / reports;
}

/* 1 is linear. */
double measure_survey_scale(void)
{
	double smaller;

	use_all_cpus();
	smaller = ns_per_report(REPORTS);
	return smaller / ns_per_report(10 * REPORTS);
}
