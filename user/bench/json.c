// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "render.h"
#include "common/command.h"
#include "common/printable.h"
#include "host/report.h"

json_t *start_bench_json(const struct meter *meter, int cpu)
{
	const char *shortfall = meter->shortfall.text;
	json_t *context = json_object();
	struct report report;

	report_this_host(&report, false);
	json_put(context, "date", json_string(report.time));
	json_put(context, "host_name", json_text(report.host));
	json_put(context, "executable", json_string("ptrtag " PTRTAG_VERSION));
	json_put(context, "num_cpus",
		 json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
	json_put(context, "json_schema_version", json_integer(1));
	json_put(context, "pinned_cpu", json_integer(cpu));
	json_put(context, "clock", json_string(meter_clock_name(meter)));
	json_put(context, "pmu",
		 meter->fds[CYCLES] < 0 ? json_null() :
					  json_text(meter->pmu.name));
	json_put(context, "counters_missing_because",
		 *shortfall ? json_text(shortfall) : json_null());
	return json_pack("{so s[] s[]}", "context", context, "benchmarks",
			 "not_run");
}

static json_t *full_name(const struct trial *trial,
			 const struct variant *variant, const char *suffix)
{
	return json_sprintf("%s/%s%s", trial->name, variant->name, suffix);
}

static json_t *entry_of(const struct trial *trial,
			const struct variant *variant,
			const struct sample *sample)
{
	bool is_median = sample == &variant->median;
	json_t *entry =
		json_pack("{so so ss sI si sI sf sf ss sf}", "name",
			  full_name(trial, variant, is_median ? "_median" : ""),
			  "run_name", full_name(trial, variant, ""), "run_type",
			  is_median ? "aggregate" : "iteration", "repetitions",
			  (json_int_t)trial->rounds, "threads", 1, "iterations",
			  (json_int_t)variant->passes_per_sample, "real_time",
			  sample->real_ns, "cpu_time", sample->cpu_ns,
			  "time_unit", "ns", "items_per_second",
			  (double)trial->items * 1e9 / sample->cpu_ns);

	for (enum counter counter = 0; counter < NR_COUNTERS; counter++) {
		struct count count = sample->counts[counter];

		if (count.status == COUNTED)
			json_put(entry, counter_names[counter],
				 json_real(count.value));
	}
	if (trial->nodes && sample->peak_bytes > 0)
		json_put(entry, "peak_bytes", json_real(sample->peak_bytes));
	json_put(entry, "counters",
		 json_string(count_status_name(sample->counts[CYCLES].status)));
	return entry;
}

static json_t *median_entry(const struct trial *trial,
			    const struct variant *variant)
{
	json_t *entry = entry_of(trial, variant, &variant->median);

	json_put(entry, "aggregate_name", json_string("median"));
	json_put(entry, "aggregate_unit", json_string("time"));
	json_put(entry, "baseline", full_name(trial, trial->variants, ""));
	json_put(entry, "ratio", json_real(variant->ratio.median));
	json_put(entry, "ratio_low", json_real(variant->ratio.low));
	json_put(entry, "ratio_high", json_real(variant->ratio.high));
	json_put(entry, "verdict", json_string(ratio_verdict(variant->ratio)));
	return entry;
}

void add_trial_json(json_t *json, const struct trial *trial)
{
	json_t *entries = json_object_get(json, "benchmarks");

	for (size_t i = 0; i < trial->nr_variants; i++) {
		const struct variant *variant = &trial->variants[i];

		if (!variant->pass) {
			json_add(json_object_get(json, "not_run"),
				 json_pack("{so ss}", "name",
					   full_name(trial, variant, ""),
					   "reason", variant->why_not));
			continue;
		}
		for (size_t round = 0; round < trial->rounds; round++) {
			json_t *entry = entry_of(trial, variant,
						 &variant->samples[round]);

			json_put(entry, "repetition_index",
				 json_integer((json_int_t)round));
			json_add(entries, entry);
		}
		json_add(entries, median_entry(trial, variant));
	}
}
