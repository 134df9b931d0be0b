// SPDX-License-Identifier: MIT
#include "common/json.h"
#include "report.h"

json_t *fact_to_json(const struct ptrtag_facts *facts, enum fact_id id)
{
	enum fact_type type = ptrtag_fact_table[id].type;
	char text[FACT_TEXT_SIZE];
	uint64_t value = ptrtag_fact_value(facts, id);

	if (!ptrtag_fact_known(facts, id) && type != TYPE_text &&
	    type != TYPE_state)
		return json_null();
	if (type == TYPE_flag)
		return json_boolean(value == PTRTAG_ACTIVE);
	if (type == TYPE_number ||
	    (type == TYPE_bytes && value != PTRTAG_UNLIMITED))
		return json_integer((json_int_t)value);
	return json_text(ptrtag_fact_format(facts, id, text));
}

static json_t *dispute_to_json(const struct report *report, enum fact_id id)
{
	return json_pack("{so so}", "module",
			 fact_to_json(&report->by_module, id), "experiment",
			 fact_to_json(&report->by_experiment, id));
}

json_t *usage_to_json(const struct usage *usage)
{
	json_t *json = json_pack("{si}", "processes", usage->processes);

	for (enum use use = 0; use < NR_USES; use++) {
		if (json_object_set_new(json, use_name(use),
					json_integer(usage->of[use]))) {
			json_decref(json);
			return NULL;
		}
	}
	return json;
}

json_t *report_to_json(const struct report *report)
{
	const struct sourced_facts *found = &report->found;
	json_t *sources = json_object(), *disputes = json_object();
	json_t *json = json_pack("{si so ss so sb}", "format", REPORT_FORMAT,
				 "host", json_text(report->host), "time",
				 report->time, "kernel",
				 json_text(report->kernel), "module",
				 report->module);
	int err = 0;

	for_each_host_fact(id) {
		const char *name = ptrtag_fact_table[id].name;
		bool known = ptrtag_fact_known(&found->facts, id);

		err |= json_object_set_new(json, name,
					   fact_to_json(&found->facts, id));
		err |= json_object_set_new(
			sources, name,
			json_string(known ? found->sources[id] : "none"));
		if (report->disputed[id])
			err |= json_object_set_new(disputes, name,
						   dispute_to_json(report, id));
	}
	err |= json_object_set_new(json, "sources", sources);
	err |= json_object_set_new(json, "disagreements", disputes);
	if (report->usage.counted)
		err |= json_object_set_new(json, "usage",
					   usage_to_json(&report->usage));
	if (!err)
		return json;
	json_decref(json);
	return NULL;
}
