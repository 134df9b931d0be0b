// SPDX-License-Identifier: MIT
#include "common/array.h"
#include "program.h"

const char *mark_name(enum mark mark)
{
#define MARK_NAME(id, name) name,
	static const char *const names[] = { EACH_MARK(MARK_NAME) };

	return names[mark];
}

void free_program(struct program *program)
{
	struct linking *linking = &program->linking;

	for (size_t i = 0; i < linking->nr_needed; i++)
		free(linking->needed[i]);
	free(linking->needed);
	free(linking->soname);
	free(linking->rpath);
	free(linking->runpath);
	for (size_t i = 0; i < program->nr_sites; i++) {
		free(program->sites[i].function);
		free(program->sites[i].source);
	}
	free(program->sites);
	free(program->assumptions);
	free(program->interpreter);
	memset(program, 0, sizeof(*program));
}

static bool is_same_declaration(const struct declaration *a,
				const struct declaration *b)
{
	for_each_need(id)
		if (need_value(&a->needs, id) != need_value(&b->needs, id))
			return false;
	return a->kinds == b->kinds && a->fixed == b->fixed;
}

bool add_declaration(struct program *program,
		     const struct declaration *declaration)
{
	for (size_t i = 0; i < program->nr_declarations; i++)
		if (is_same_declaration(&program->declarations[i], declaration))
			return true;
	if (program->nr_declarations == MAX_DECLARATIONS)
		return false;
	program->declarations[program->nr_declarations++] = *declaration;
	return true;
}

void add_assumption(struct program *program, struct assumption assumption)
{
	program->assumptions = with_room(program->assumptions,
					 program->nr_assumptions,
					 sizeof(assumption));
	program->assumptions[program->nr_assumptions++] = assumption;
}

struct assumption assumption_of_site(const struct site *site)
{
	return (struct assumption){ KEEPS_BITS, site->kept, site->sign_extended,
				    .nr_sites = 1, .who = "its code" };
}

uint64_t declared_layout(const struct program *program,
			 const struct declaration *declaration)
{
	if (ptrtag_misfit_(declaration->fixed, &declaration->needs,
			   program->abi.word_bits))
		return 0;
	return ptrtag_geometry_(declaration->fixed, &declaration->needs,
				program->abi.word_bits)
		.id;
}

void apply_given_needs(struct program *program, const struct given_needs *given)
{
	if (!program->nr_declarations)
		program->declarations[program->nr_declarations++] =
			(struct declaration){ .kinds = PTRTAG_ALL_KINDS };
	for (size_t i = 0; i < program->nr_declarations; i++)
		for_each_need(id)
			if (given->mask >> id & 1)
				set_need(&program->declarations[i].needs, id,
					 need_value(&given->needs, id));
}
