// SPDX-License-Identifier: MIT
#include "cli/remedies.h"
#include "common/json.h"
#include "common/print.h"
#include "record.h"

static json_t *declarations_to_json(const struct program *program,
				    const struct verdict *verdict)
{
	json_t *array = json_array();

	for (size_t i = 0; i < program->nr_declarations; i++) {
		const struct declaration *declared = &program->declarations[i];
		uint64_t layout = declared_layout(program, declared);

		json_add(array,
			 json_pack("{so so so so}", "needs",
				   needs_to_json(&declared->needs), "fixed",
				   json_scheme(declared->fixed), "layout_id",
				   layout ? json_mask(layout) : json_null(),
				   "scheme",
				   json_scheme(verdict->schemes[i].kind)));
	}
	return array;
}

static json_t *places_to_json(const struct program *program,
			      const struct assumption *assumption, size_t most)
{
	json_t *array = json_array();

	for_each_site(site, program)
		if (json_array_size(array) < most && shows(site, assumption))
			json_add(
				array,
				json_pack(
					"{so so so so so}", "address",
					json_mask(site->address), "used_at",
					json_mask(site->used_at), "function",
					json_text_or_null(site->function ?: ""),
					"source",
					json_text_or_null(site->source ?: ""),
					"line",
					json_count_or_null(site->source ?
								   site->line :
								   -1)));
	return array;
}

static void add_evidence(json_t *array, const struct record *record,
			 const struct linked_file *file)
{
	bool lists_all = record->shows_all || file == record->linked->files;

	for_each_assumption(each, file->program) {
		json_t *json = judged_assumption_to_json(
			each, &file->program->promises, &record->facts);

		json_put(json, "file", json_text(file->name));
		json_put(json, "why", json_pack("s?", each->why));
		json_put(json, "sites",
			 json_integer((json_int_t)each->nr_sites));
		json_put(json, "places",
			 places_to_json(file->program, each,
					lists_all ? SIZE_MAX : PLACES_SHOWN));
		json_add(array, json);
	}
}

static void put_findings(json_t *json, const struct record *record)
{
	const struct linked_program *linked = record->linked;
	json_t *evidence = json_array(), *found = json_array(),
	       *missing = json_array();

	add_evidence(evidence, record, linked->files);
	for (size_t i = 1; i < linked->nr_files; i++) {
		const struct linked_file *file = &linked->files[i];

		if (file->program)
			add_evidence(evidence, record, file);
		json_add(file->program ? found : missing,
			 json_text(file->name));
	}
	json_put(json, "evidence", evidence);
	json_put(json, "libraries", found);
	json_put(json, "missing_libraries", missing);
	json_put(json, "why_code_unread",
		 json_pack("s?", linked->files->program->why_code_unread));
	json_put(json, "try", json_text_or_null(record->try_line ?: ""));
}

json_t *record_to_json(const struct record *record)
{
	const struct program *program = record->linked->files->program;
	const struct verdict *verdict = &record->verdict;
	json_t *marks = json_array(), *json;

	for (enum mark mark = 0; mark < NR_MARKS; mark++)
		if (program->marks & 1U << mark)
			json_add(marks, json_string(mark_name(mark)));
	json = json_pack("{so ss so ss ss si si ss ss sI so so}", "path",
			 json_text(record->linked->files->name), "verdict",
			 answer_name(verdict->answer), "reason",
			 json_text_or_null(verdict->reason), "tagging",
			 tagging_name(program, verdict), "abi",
			 program->abi.name, "machine", program->abi.machine,
			 "word_bits", program->abi.word_bits, "byte_order",
			 program->abi.big_endian ? "big" : "little", "type",
			 program->is_executable ? "program" : "shared object",
			 "max_page_size", (json_int_t)program->max_page_size,
			 "marks", marks, "declarations",
			 declarations_to_json(program, verdict));
	put_findings(json, record);
	if (record->names_host)
		json_put(json, "host", json_text(record->host->host));
	return json;
}
