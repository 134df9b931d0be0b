// SPDX-License-Identifier: MIT
#include "common/json.h"
#include "common/print.h"
#include "remedies.h"
#include "verdict/verdict.h"

static const char *caveat_of(const struct program *program,
			     const struct remedies *remedies,
			     const struct ptrtag_facts *hosts, size_t n)
{
	const char *caveat = NULL;

	for (size_t i = 0; i < n && !caveat; i++)
		caveat = find_caveat(remedies->has_promises ?
					     &remedies->promises :
					     &program->promises,
				     &(struct advice){ 0 }, &hosts[i]);
	return caveat;
}

static void print_promises(FILE *out, const struct ptrtag_needs *more,
			   const struct ptrtag_needs *before)
{
	fprintf(out, "  promise %s\n", promises_to_options(more).text);
	if (more->align != before->align)
		fprintf(out, "    if every pointer is aligned to %zu bytes\n",
			more->align);
	if (more->addresses != before->addresses)
		fputs("    if nothing in the process ever maps above the default window\n",
		      out);
	if (more->untagged_heap != before->untagged_heap)
		fputs("    if it never runs with an allocator that tags pointers\n",
		      out);
}

static void print_scheme(FILE *out, const struct remedies *remedies)
{
	const struct alternative *scheme = &remedies->scheme;

	if (scheme->kind)
		fprintf(out, "  move to ptrtag's %s, which has %s %u %s: %s\n",
			ptrtag_kind_name(scheme->kind),
			scheme->needs.tag_bits < remedies->spare_bits ?
				"only" :
				"the same",
			COUNTED(scheme->needs.tag_bits, "tag bit"),
			needs_to_options(&scheme->needs).text);
	if (!scheme->kind || scheme->needs.tag_bits < remedies->spare_bits)
		fputs("  keep the tag in a word of its own\n", out);
}

void print_remedies(FILE *out, const struct program *program,
		    const struct ptrtag_facts *hosts, size_t n)
{
	const struct remedies remedies = find_remedies(program, hosts, n);
	const char *caveat = caveat_of(program, &remedies, hosts, n);

	if (remedies.has_promises || remedies.nr_nearest || remedies.spare_bits)
		fprintf(out, "\nWhat would work%s:\n",
			n > 1 ? " on all of them" : "");
	if (remedies.has_promises)
		print_promises(out, &remedies.promises, &program->promises);
	for (size_t i = 0; i < remedies.nr_nearest; i++)
		fprintf(out, "  change the program so that it %s: %s\n",
			describe_assumption(&remedies.nearest[i]).text,
			assumption_to_option(&remedies.nearest[i]).text);
	if (remedies.spare_bits)
		print_scheme(out, &remedies);
	if (caveat)
		fprintf(out, "%s\n", caveat);
}

json_t *remedies_to_json(const struct program *program,
			 const struct ptrtag_facts *hosts, size_t n)
{
	const struct remedies remedies = find_remedies(program, hosts, n);
	json_t *nearest = json_array();

	for (size_t i = 0; i < remedies.nr_nearest; i++)
		json_add(nearest, assumption_to_json(&remedies.nearest[i]));
	return json_pack("{ss? so so so ss?}", "promises",
			 remedies.has_promises ?
				 promises_to_options(&remedies.promises).text :
				 NULL,
			 "assumptions", nearest, "scheme",
			 json_scheme(remedies.scheme.kind), "needs",
			 remedies.scheme.kind ?
				 needs_to_json(&remedies.scheme.needs) :
				 json_null(),
			 "caveat", caveat_of(program, &remedies, hosts, n));
}

json_t *judged_assumption_to_json(const struct assumption *assumption,
				  const struct ptrtag_needs *promises,
				  const struct ptrtag_facts *host)
{
	const struct assumption_verdict verdict =
		judge_assumption(assumption, promises, host);
	json_t *json = assumption_to_json(assumption);

	json_put(json, "holds",
		 verdict.answer == CANNOT_TELL ? json_null() :
						 json_boolean(!verdict.answer));
	json_put(json, "obstacle", json_pack("s?", verdict.obstacle));
	json_put(json, "reason", json_text_or_null(verdict.reason));
	if (verdict.word_bits) {
		json_put(json, "may_be_set", json_mask(verdict.may_be_set));
		json_put(json, "lost", json_mask(verdict.lost));
	}
	return json;
}
