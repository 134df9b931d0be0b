// SPDX-License-Identifier: MIT
#include "cli/alternatives.h"
#include "render.h"
#include "common/printable.h"
#include "wording.h"

static json_t *json_size(size_t n)
{
	return json_integer((json_int_t)n);
}

static void put_schemes(json_t *json, const struct survey *survey,
			struct scheme_verdict verdict)
{
	json_put(json, "scheme", json_scheme(scheme_of(survey, verdict)));
	json_put(json, "max_tag_bits",
		 json_count_or_null(verdict.max_tag_bits));
}

static json_t *group_to_json(const struct survey *survey, enum grouping by,
			     size_t which, bool names)
{
	const struct host_group group = { by, which };
	json_t *json = json_pack("{so}", "hosts",
				 json_size(group_size(survey, group))),
	       *list;

	if (!names)
		return json;
	list = json_array();
	for_each_host(host, survey->fleet)
		if (is_in_group(survey, host, group))
			json_add(list, json_text(host->name));
	json_put(json, "names", list);
	return json;
}

static json_t *rows_to_json(const struct survey *survey,
			    const struct tally *tally, const char *key,
			    bool names)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < tally->nr_rows; i++) {
		json_add(rows,
			 json_pack("{so so}", key,
				   json_text(tally->rows[i]->text), "hosts",
				   json_size(tally->rows[i]->nr_hosts)));
		if (names)
			json_put(json_array_get(rows, i), "names",
				 json_array());
	}
	for_each_host(host, survey->fleet) {
		const struct tally_row *row =
			tally == &survey->blockers ?
				verdict_on(survey, host->class)->blocks :
				change_of(survey, host).difference;

		if (names && row)
			json_add(json_object_get(json_array_get(rows,
								row->index),
						 "names"),
				 json_text(host->name));
	}
	return rows;
}

static json_t *blockers_to_json(const struct survey *survey, bool names)
{
	json_t *json = group_to_json(survey, BLOCKS, 0, names);

	json_put(json, "scheme_without",
		 json_scheme(survey->scheme_without_blockers));
	json_put(json, "reasons",
		 rows_to_json(survey, &survey->blockers, "reason", names));
	return json;
}

static json_t *since_to_json(const struct survey *survey, bool names)
{
	const struct comparison *since = survey->since;
	json_t *went = json_array();

	for (size_t i = 0; i < since->nr_went; i++)
		json_add(went, json_text(since->went[i]));
	return json_pack(
		"{so sb so s{so so} so so so}", "path", json_text(since->path),
		"complete", !since->old->nr_failures && !since->nr_nameless,
		"came", group_to_json(survey, CAME, 0, names), "went", "hosts",
		json_size(since->nr_went), "names", went, "changed",
		group_to_json(survey, CHANGED, 0, names), "now_blocking",
		group_to_json(survey, BLOCKS_SINCE, 0, names), "differences",
		rows_to_json(survey, &since->differences, "difference", names));
}

static json_t *class_to_json(const struct survey *survey,
			     const struct host_class *class)
{
	const struct class_verdict *verdict = verdict_on(survey, class);
	json_t *facts = json_object();
	json_t *json = json_pack("{so so so}", "class",
				 json_size(class->index + 1), "hosts",
				 json_size(class->nr_hosts), "facts", facts);

	require_memory(json);
	for_each_host_fact(id)
		json_put(facts, ptrtag_fact_table[id].name,
			 fact_to_json(&class->facts, id));
	put_schemes(json, survey, verdict->alone);
	json_put(json, "blocks",
		 json_text_or_null(verdict->blocks ? verdict->blocks->text :
						     ""));
	json_put(json, "limit",
		 !verdict->step ? json_null() :
				  json_pack("{so ss so ss}", "step",
					    json_size(verdict->step), "fact",
					    verdict->obstacle, "scheme",
					    json_scheme(verdict->blamed_scheme),
					    "reason", verdict->blame));
	if (survey->stated->nr_assumptions)
		json_put(json, "assumptions_hold",
			 verdict->assumed == CANNOT_TELL ?
				 json_null() :
				 json_boolean(!verdict->assumed));
	if (survey->binary_path)
		json_put(json, "binary",
			 json_pack("{ss so}", "verdict",
				   answer_name(verdict->answer), "reason",
				   json_text_or_null(verdict->reason ?: "")));
	return json;
}

static json_t *classes_to_json(const struct survey *survey, bool names)
{
	json_t *array = json_array();

	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		json_add(array,
			 class_to_json(survey, survey->fleet->classes[i]));
		if (names)
			json_put(json_array_get(array, i), "names",
				 json_array());
	}
	for_each_host(host, survey->fleet)
		if (names)
			json_add(json_object_get(
					 json_array_get(array,
							host->class->index),
					 "names"),
				 json_text(host->name));
	return array;
}

static json_t *steps_to_json(const struct survey *survey)
{
	json_t *array = json_array();

	for (size_t i = 0; i < survey->nr_steps; i++) {
		json_t *classes = json_array();
		json_t *step = json_pack("{so so}", "hosts",
					 json_size(survey->steps[i].nr_hosts),
					 "classes", classes);

		json_add(array, step);
		for (size_t class = 0; class < survey->fleet->nr_classes;
		     class ++)
			if (survey->classes[class].step == i + 1)
				json_add(classes, json_size(class + 1));
		put_schemes(step, survey, survey->steps[i].rest);
	}
	return array;
}

static json_t *features_to_json(const struct survey *survey, bool names)
{
	json_t *json = json_object();

	for (size_t i = 0; i < NR_FEATURES; i++)
		json_put(json, features[i].name,
			 json_pack("{so so so}", "have",
				   group_to_json(survey, HAS_FEATURE, i, false),
				   "unknown",
				   group_to_json(survey, MAY_HAVE_FEATURE, i,
						 false),
				   "use",
				   group_to_json(survey, USES_FEATURE, i,
						 names)));
	return json;
}

static json_t *disputes_to_json(const struct survey *survey, bool names)
{
	json_t *json = json_object();

	for_each_host_fact(id)
		if (group_size(survey,
			       (struct host_group){ DISPUTES_FACT, id }))
			json_put(json, ptrtag_fact_table[id].name,
				 group_to_json(survey, DISPUTES_FACT, id,
					       names));
	return json;
}

static json_t *failures_to_json(const struct fleet *fleet, size_t first,
				size_t n)
{
	json_t *array = json_array();

	for (size_t i = first; i < first + n; i++) {
		const struct failure *failure = &fleet->failures[i];

		json_add(array,
			 json_pack("{so so so so}", "file",
				   json_text(failure->origin.file), "line",
				   failure->origin.line ?
					   json_size(failure->origin.line) :
					   json_null(),
				   "host", json_text_or_null(failure->host),
				   "error", json_text(failure->why)));
	}
	return array;
}

static json_t *declarations_to_json(const struct survey *survey)
{
	json_t *array = json_array();

	for (size_t i = 0; survey->binaries.nr_declarations &&
			   i < survey->asked.nr_declarations;
	     i++) {
		json_t *json = json_pack(
			"{so}", "needs",
			needs_to_json(&survey->asked.declarations[i].needs));

		json_add(array, json);
		put_schemes(json, survey, survey->schemes[i]);
	}
	return array;
}

static json_t *ages_to_json(const struct ages *ages)
{
	return json_pack("{ss? ss? so}", "oldest",
			 ages->oldest ? ages->oldest->time : NULL, "newest",
			 ages->newest ? ages->newest->time : NULL, "undated",
			 json_size(ages->nr_undated));
}

static json_t *binary_to_json(const struct survey *survey)
{
	json_t *missing = json_array(), *unused;
	const char *name;

	json_object_foreach(survey->missing_libraries, name, unused)
		json_add(missing, json_text(name));
	return json_pack("{so sb so so so so so so so so}", "path",
			 json_text(survey->binary_path), "declared",
			 declares_tagging(&survey->binaries), "declarations",
			 declarations_to_json(survey), "runs",
			 json_size(survey->answers[RUNS]), "at_risk",
			 json_size(survey->answers[AT_RISK]), "will_not_run",
			 json_size(survey->answers[WILL_NOT_RUN]),
			 "cannot_tell", json_size(survey->answers[CANNOT_TELL]),
			 "files", json_size(survey->nr_binaries), "unreadable",
			 json_size(survey->nr_unreadable_binaries),
			 "missing_libraries", missing);
}

static json_t *assumptions_to_json(const struct survey *survey)
{
	json_t *stated = json_array();

	for_each_assumption(each, survey->stated)
		json_add(stated, assumption_to_json(each));
	return json_pack("{so so so so}", "stated", stated, "hold",
			 json_size(survey->assumed[RUNS]), "fail",
			 json_size(survey->assumed[WILL_NOT_RUN]),
			 "cannot_tell",
			 json_size(survey->assumed[CANNOT_TELL]));
}

json_t *survey_to_json(const struct survey *survey, bool names)
{
	static const char *const verdicts[] = {
		[FLEET_NOTHING_ASKED] = "nothing asked",
		[FLEET_SAFE] = "safe",
		[FLEET_UNSAFE] = "unsafe",
		[FLEET_CANNOT_TELL] = "cannot tell",
		[FLEET_INCOMPLETE] = "incomplete",
	};
	const struct fleet *fleet = survey->fleet;
	json_t *json = json_object();

	json_put(json, "verdict", json_string(verdicts[survey->verdict]));
	put_schemes(json, survey, *survey->schemes);
	json_put(json, "hosts", json_size(survey->fleet->nr_hosts));
	json_put(json, "complete", json_boolean(!survey->fleet->nr_failures));
	json_put(json, "needs",
		 needs_to_json(&survey->asked.declarations->needs));
	json_put(json, "summary", summarise_survey(survey));
	json_put(json, "blockers", blockers_to_json(survey, names));
	if (survey->since)
		json_put(json, "since", since_to_json(survey, names));
	json_put(json, "would_fit", alternatives_to_json(&survey->advice));
	json_put(json, "times", ages_to_json(&survey->ages));
	if (fleet->nr_expected)
		json_put(json, "expected",
			 json_pack("{so so}", "hosts",
				   json_size(fleet->nr_expected), "missing",
				   json_size(fleet->nr_missing)));
	if (survey->binary_path)
		json_put(json, "binary", binary_to_json(survey));
	if (survey->stated->nr_assumptions)
		json_put(json, "assumptions", assumptions_to_json(survey));
	json_put(json, "limits", steps_to_json(survey));
	json_put(json, "usage_known",
		 json_size(group_size(
			 survey, (struct host_group){ COUNTED_USAGE, 0 })));
	json_put(json, "features", features_to_json(survey, names));
	json_put(json, "disagreements", disputes_to_json(survey, names));
	json_put(json, "shared_names",
		 group_to_json(survey, SHARES_NAME, 0, names));
	json_put(json, "classes", classes_to_json(survey, names));
	json_put(json, "errors",
		 failures_to_json(fleet, 0, fleet->nr_failures));
	json_put(json, "passed_over",
		 failures_to_json(fleet, fleet->nr_failures,
				  fleet->nr_passed_over));
	return json;
}

void render_json(FILE *out, const struct survey *survey)
{
	print_json_to(out, survey_to_json(survey, true));
}
