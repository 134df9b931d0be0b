// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "common/json.h"
#include "common/not-text.h"
#include "saved-survey.h"

static const char *name_in(const json_t *json,
			   const struct expected_hosts *listed)
{
	const char *name = json_string_value(json) ?: "";
	const struct expected_host *host =
		listed ? find_expected_host(listed, "", name, "") : NULL;

	return host ? host->name : name;
}

static bool read_class(struct fleet *fleet, const json_t *class,
		       const struct expected_hosts *listed,
		       struct origin origin, struct error *error)
{
	json_t *facts = json_object_get(class, "facts"),
	       *names = json_object_get(class, "names"), *name;
	struct report report;
	size_t i;

	if (!json_is_object(facts) || !json_is_array(names))
		return set_error(error,
				 "a class has no \"facts\" or no \"names\"");
	json_put(facts, "format", json_integer(REPORT_FORMAT));
	if (!report_from_json(&report, facts, error))
		return false;
	json_array_foreach(names, i, name)
		fleet_add(fleet, &report, name_in(name, listed), origin);
	return true;
}

static json_t *load(const char *path, struct error *error)
{
	FILE *file = fopen(path, "re");
	char start[sizeof(UTF8_BOM)];
	json_error_t syntax;
	json_t *json;

	if (!file) {
		set_error(error, "%s", strerror(errno));
		return NULL;
	}
	if (!fgets(start, sizeof(start), file) || strcmp(start, UTF8_BOM) != 0)
		rewind(file);
	json = json_loadf(file, 0, &syntax);
	fclose(file);
	if (!json)
		set_error(
			error,
			"the output of a survey, which can be read only as whole JSON: line %d: %s",
			syntax.line, syntax.text);
	return json;
}

bool read_saved_survey(struct fleet *fleet, const char *path,
		       const struct expected_hosts *listed, struct error *error)
{
	const struct origin origin = { path, 0 };
	json_t *json = load(path, error), *each;
	bool is_read = json;
	size_t i;

	json_array_foreach(json_object_get(json, "classes"), i, each)
		is_read = is_read &&
			  read_class(fleet, each, listed, origin, error);
	json_array_foreach(json_object_get(json, "errors"), i, each) {
		const char *why =
			json_string_value(json_object_get(each, "error")) ?: "";

		fleet_fail(fleet,
			   strcmp(why, NO_REPORT) != 0 ? FAILURE_BAD_REPORT :
							 FAILURE_MISSING_HOST,
			   origin,
			   name_in(json_object_get(each, "host"), listed), why);
	}
	json_decref(json);
	return is_read;
}
