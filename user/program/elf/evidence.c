// SPDX-License-Identifier: MIT
/* What a file's code and constants show that it assumes. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "reader.h"

/* The packer puts its mark right after the program headers. */
#define UPX_MARK_WITHIN 1024

/* Only hostile code has more. The last then stands for all the rest. */
#define MOST_KINDS_OF_SITE 64

static void count_site(struct program *program, size_t first,
		       const struct site *site)
{
	struct assumption *each;

	for (size_t i = first; i < program->nr_assumptions; i++) {
		each = &program->assumptions[i];
		if (i - first == MOST_KINDS_OF_SITE)
			each->value &= site->kept >> site->sign_extended;
		else if (each->value != site->kept ||
			 each->sign_extended != site->sign_extended)
			continue;
		each->nr_sites++;
		return;
	}
	add_assumption(program, assumption_of_site(site));
}

static int most_sites_first(const void *left, const void *right)
{
	const struct assumption *a = left, *b = right;

	if (a->nr_sites != b->nr_sites)
		return a->nr_sites > b->nr_sites ? -1 : 1;
	return (a->value > b->value) - (a->value < b->value);
}

static bool read_sites(struct reader *reader)
{
	struct program *program = reader->program;
	size_t first = program->nr_assumptions;

	if (!find_sites(reader->decoder, program))
		return set_error(
			reader->error,
			"its code has more masks and shifts than can be followed");
	if (!program->nr_sites)
		return true;
	for (size_t i = 0; i < program->nr_sites; i++)
		count_site(program, first, &program->sites[i]);
	qsort(program->assumptions + first, program->nr_assumptions - first,
	      sizeof(*program->assumptions), most_sites_first);
	name_functions(reader);
	name_lines(reader);
	return true;
}

bool find_evidence(struct reader *reader)
{
	struct program *program = reader->program;
	bool is_read = find_regions(reader);

	if (memmem(reader->bytes, MIN(reader->file_size, UPX_MARK_WITHIN),
		   "UPX!", 4))
		program->why_code_unread = "it is packed by UPX";
	else if (is_read)
		reader->decoder = open_code(&program->abi, reader->code.all,
					    reader->code.count,
					    &program->why_code_unread);
	if (is_read)
		find_runtimes(reader);
	if (reader->decoder)
		is_read = read_sites(reader);
	close_code(reader->decoder);
	free(reader->code.all);
	free(reader->constants.all);
	return is_read;
}
