// SPDX-License-Identifier: MIT
/*
 * A site is an instruction that cuts a value which is then used as an address.
 * A search by bytes finds each mask or shift that could be one. From there
 * every path is followed for as long as the value lives: across branches,
 * through the stack, into a function that is called, and out of a small
 * function to its callers.
 *
 * Not every path can be taken: some calls never return, and a variable may
 * hold a number or a pointer. So a value that any path uses as a number has no
 * site. And one that is cut in a way that numbers often are is followed only
 * a short way.
 */
#include <stdlib.h>

#include "common/array.h"
#include "values.h"

#define STEPS_FROM_ONE_CUT 512
/* With so many sites, more of them add little, so the search goes less far. */
#define PLENTY_OF_SITES 32
#define STEPS_WITH_PLENTY 64
#define STEPS_OF_A_SHORT_WAY 24
#define STEPS_BETWEEN_SHIFTS 8
#define STEPS_OF_AN_ACCESSOR 4
#define MOST_NUMBERS 32
/* Real code needs under a hundredth of this. */
#define STEPS_FOR_EACH_BYTE 4
#define MOST_OPEN_PATHS 64
#define REMEMBERED_STATES 8192
/* A function whose result is followed has its cut within so many bytes. */
#define ACCESSOR_SIZE 128
#define ACCESSOR_FILTER_SIZE 32768
#define CALLERS_OF_ONE_ACCESSOR 32
/* Without optimisation, accessors call accessors. */
#define MOST_ACCESSORS_IN_A_ROW 4

struct path {
	uint64_t address;
	bool is_in_callee;
	struct values values;
};

/* A cut value that its function returns. */
struct result {
	uint64_t address; /* where the function cuts it, or gets it from a call */
	struct value value;
	unsigned int nr_callers;
};

struct search {
	struct code *code;
	struct program *program;
	uint64_t steps_left;

	/* From one start. */
	uint64_t return_address; /* the start, if that is in a caller */
	size_t first_site;
	uint64_t numbers[MOST_NUMBERS]; /* the cuts that give no pointer */
	size_t nr_numbers;
	struct path open[MOST_OPEN_PATHS];
	size_t nr_open;

	uint64_t seen[REMEMBERED_STATES];
	struct result *results; /* that are found in this round */
	size_t nr_results;
	struct result *followed; /* those of the round before, by address */
	size_t nr_followed;
	/* By a hash of the address: whether an accessor could start there. */
	bool may_be_accessor[ACCESSOR_FILTER_SIZE];
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

/* To forget a state only costs steps, so the table needs no clearing. */
static bool is_new(struct search *search, const struct path *path)
{
	uint64_t hash = mix(path->is_in_callee, path->address);
	uint64_t *seen;

	for (const struct value *each = path->values.known;
	     each < path->values.known + path->values.count; each++)
		hash = mix(hash + (uint64_t)each->home,
			   each->cut_at ?: each->bits);
	seen = &search->seen[hash % REMEMBERED_STATES];
	if (*seen == hash)
		return false;
	*seen = hash;
	return true;
}

static void open_path(struct search *search, const struct path *path,
		      uint64_t address)
{
	struct path *new = &search->open[search->nr_open];

	if (search->nr_open == MOST_OPEN_PATHS || !path->values.count)
		return;
	*new = (struct path){ address, path->is_in_callee, path->values };
	search->nr_open += is_new(search, new);
}

static bool is_address(struct value value)
{
	return value.kind >= CUT && is_pointer_mask(value.bits);
}

static void add_site(struct search *search, struct value value,
		     uint64_t used_at)
{
	struct program *program = search->program;

	for (size_t i = search->first_site; i < program->nr_sites; i++)
		if (program->sites[i].address == value.cut_at)
			return;
	program->sites = with_room(program->sites, program->nr_sites,
				   sizeof(*program->sites));
	program->sites[program->nr_sites++] =
		(struct site){ .address = value.cut_at,
			       .used_at = used_at,
			       .kept = value.bits | ALIGNMENT_BITS,
			       .sign_extended = value.kind == CUT_SIGNED };
}

/* A mask that keeps at most 56 bits, or one with a hole, has few uses but this. */
static bool is_likely_a_pointer(struct value value)
{
	uint64_t mask = value.bits | ALIGNMENT_BITS;

	return value.is_masked && (!(mask & TOP_BYTE) || mask & (mask + 1));
}

static bool is_number(const struct search *search, uint64_t cut_at)
{
	for (size_t i = 0; i < search->nr_numbers; i++)
		if (search->numbers[i] == cut_at)
			return true;
	return false;
}

/* Whether @value is still worth following, as @instruction comes. */
static bool stays(struct search *search, struct value *value,
		  const struct instruction *instruction)
{
	bool is_in_slot = value->home > SCRATCH;

	if (value->kind == CONSTANT)
		return true;
	if (value->kind == RAISED)
		return ++value->age < STEPS_BETWEEN_SHIFTS;
	if (instruction->numbers & register_bit(value->home) &&
	    !is_number(search, value->cut_at) &&
	    search->nr_numbers < MOST_NUMBERS)
		search->numbers[search->nr_numbers++] = value->cut_at;
	if (is_number(search, value->cut_at))
		return false;
	if (is_likely_a_pointer(*value))
		return true;
	return ++value->age <= STEPS_OF_A_SHORT_WAY &&
	       !(is_in_slot && instruction->flow == BRANCHES);
}

/* There is no more to learn from the copies of a value whose site is known. */
static void forget_cut(struct values *values, uint64_t cut_at)
{
	for (size_t i = values->count; i--;)
		if (values->known[i].cut_at == cut_at)
			set_value(values, values->known[i].home,
				  (struct value){ 0 });
}

static void add_result(struct search *search, struct value value)
{
	if (search->nr_results &&
	    search->results[search->nr_results - 1].address ==
		    (search->return_address ?: value.cut_at))
		return;
	search->results = with_room(search->results, search->nr_results,
				    sizeof(*search->results));
	search->results[search->nr_results++] =
		(struct result){ search->return_address ?: value.cut_at, value,
				 0 };
}

static bool is_constant(struct value value)
{
	return value.kind == CONSTANT;
}

static bool outlasts_a_call(struct value value)
{
	return is_constant(value) || is_likely_a_pointer(value);
}

static void keep_only(struct values *values, bool (*is_kept)(struct value))
{
	size_t kept = 0;

	for (size_t i = 0; i < values->count; i++)
		if (is_kept(values->known[i]))
			values->known[kept++] = values->known[i];
	values->count = kept;
}

static void enter_callee(struct search *search, struct path path,
			 uint64_t target)
{
	const struct cpu *cpu = search->code->cpu;

	forget_registers(&path.values, cpu, cpu->kept_across_calls);
	keep_only(&path.values, is_likely_a_pointer);
	path.is_in_callee = true;
	open_path(search, &path, target);
}

static void take_branch(struct search *search, struct path path,
			const struct instruction *branch)
{
	set_value(&path.values, branch->zero_if_taken, (struct value){ 0 });
	open_path(search, &path, branch->target);
}

/* Returns whether the path goes on to the next instruction. */
static bool pass_on(struct search *search, struct path *path,
		    const struct instruction *instruction)
{
	const struct cpu *cpu = search->code->cpu;
	struct value result;

	switch (instruction->flow) {
	case GOES_ON:
		return true;
	case BRANCHES:
		take_branch(search, *path, instruction);
		return is_new(search, path);
	case JUMPS:
		if (instruction->target) {
			open_path(search, path, instruction->target);
			return false;
		}
		/* A switch's cases mostly follow it, and share the masks that it holds. */
		keep_only(&path->values, is_constant);
		return true;
	case CALLS:
		if (instruction->target && !path->is_in_callee)
			enter_callee(search, *path, instruction->target);
		forget_registers(&path->values, cpu, ~cpu->kept_across_calls);
		keep_only(&path->values, outlasts_a_call);
		return true;
	case RETURNS:
		result = value_in(&path->values, cpu->result);
		if (!path->is_in_callee && is_address(result) &&
		    (is_likely_a_pointer(result) ||
		     result.age <= STEPS_OF_AN_ACCESSOR))
			add_result(search, result);
		return false;
	default:
		return false;
	}
}

static bool step(struct search *search, struct path *path, bool may_begin)
{
	const struct instruction *instruction =
		decode(search->code, path->address);
	struct values *values = &path->values;
	struct value pointer;
	size_t kept = 0;

	for (size_t i = 0; i < values->count; i++)
		if (stays(search, &values->known[i], instruction))
			values->known[kept++] = values->known[i];
	values->count = kept;
	pointer = value_in(values, instruction->pointer);
	pointer.bits <<= instruction->pointer_shift;
	if (is_address(pointer)) {
		add_site(search, pointer, path->address);
		forget_cut(values, pointer.cut_at);
	}
	execute(&path->values, search->code->cpu, instruction, path->address,
		may_begin);
	path->address += instruction->size;
	return pass_on(search, path, instruction) && path->values.count;
}

static void drop_numbers(struct search *search, size_t first_result)
{
	struct program *program = search->program;
	size_t kept = search->first_site;

	for (size_t i = kept; i < program->nr_sites; i++)
		if (!is_number(search, program->sites[i].address))
			program->sites[kept++] = program->sites[i];
	program->nr_sites = kept;
	kept = first_result;
	for (size_t i = kept; i < search->nr_results; i++)
		if (!is_number(search, search->results[i].value.cut_at))
			search->results[kept++] = search->results[i];
	search->nr_results = kept;
}

static void follow(struct search *search, struct path path)
{
	size_t steps = 0, first_result = search->nr_results;
	size_t most = search->program->nr_sites < PLENTY_OF_SITES ?
			      STEPS_FROM_ONE_CUT :
			      STEPS_WITH_PLENTY;

	search->first_site = search->program->nr_sites;
	search->nr_open = search->nr_numbers = 0;
	for (; steps < most && search->steps_left; steps++) {
		search->steps_left--;
		if (step(search, &path, !path.values.count))
			continue;
		if (!search->nr_open)
			break;
		path = search->open[--search->nr_open];
	}
	drop_numbers(search, first_result);
}

/*
 * On x86, the search may have found the middle of an instruction. Decoding that
 * starts anywhere soon falls into step, and then passes over such a place.
 */
static bool starts_an_instruction(struct search *search, uint64_t address)
{
	static const unsigned char run_ups[] = { 64, 44 };

	for_each(run_up, run_ups) {
		uint64_t at = address - *run_up;

		while (at < address)
			at += decode(search->code, at)->size ?: 1;
		if (at == address)
			return true;
	}
	return false;
}

static void follow_cut(void *context, uint64_t address)
{
	struct search *search = context;
	struct program *program = search->program;
	size_t nr_sites = program->nr_sites, nr_results = search->nr_results;

	follow(search, (struct path){ .address = address });
	if ((nr_sites == program->nr_sites &&
	     nr_results == search->nr_results) ||
	    search->code->cpu != &x86_cpu ||
	    starts_an_instruction(search, address))
		return;
	program->nr_sites = nr_sites;
	search->nr_results = nr_results;
}

/* Whether @end is in the same function, as far as straight-line code shows. */
static bool runs_into(struct search *search, uint64_t address, uint64_t end)
{
	while (address < end && search->steps_left) {
		const struct instruction *instruction =
			decode(search->code, address);

		search->steps_left--;
		if (instruction->flow != GOES_ON &&
		    instruction->flow != BRANCHES && instruction->flow != CALLS)
			return false;
		address += instruction->size;
	}
	return address == end;
}

static int by_result_address(const void *left, const void *right)
{
	const struct result *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

/* The first at @address or after it; or NULL. */
static struct result *next_result(const struct search *search, uint64_t address)
{
	size_t i = first_from(search->followed, search->nr_followed,
			      sizeof(struct result),
			      offsetof(struct result, address), address);

	return i < search->nr_followed ? &search->followed[i] : NULL;
}

static void follow_result(void *context, uint64_t target,
			  uint64_t return_address)
{
	struct search *search = context;
	struct result *result;
	struct path path;

	if (!search->may_be_accessor[target / ACCESSOR_SIZE %
				     ACCESSOR_FILTER_SIZE])
		return;
	result = next_result(search, target);
	if (!result || result->address - target > ACCESSOR_SIZE ||
	    result->nr_callers == CALLERS_OF_ONE_ACCESSOR ||
	    !runs_into(search, target, result->address))
		return;
	result->nr_callers++;
	search->return_address = return_address;
	path = (struct path){ .address = return_address };
	set_value(&path.values, search->code->cpu->result, result->value);
	follow(search, path);
}

static void follow_results(struct search *search)
{
	search->followed = search->results;
	search->nr_followed = search->nr_results;
	search->results = NULL;
	search->nr_results = 0;
	qsort(search->followed, search->nr_followed, sizeof(*search->followed),
	      by_result_address);
	for (size_t i = 0; i < search->nr_followed; i++)
		for (uint64_t before = 0; before < 2; before++)
			search->may_be_accessor[(search->followed[i].address /
							 ACCESSOR_SIZE -
						 before) %
						ACCESSOR_FILTER_SIZE] = true;
	for_each_region(region, search->code)
		search->code->cpu->each_call(*region, follow_result, search);
	free(search->followed);
}

/* Of two readings of one site, the one that keeps fewer bits comes first. */
static int by_address(const void *left, const void *right)
{
	const struct site *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->kept > b->kept) - (a->kept < b->kept);
}

static void sort_sites(struct program *program)
{
	size_t kept = 0;

	if (!program->nr_sites)
		return;
	qsort(program->sites, program->nr_sites, sizeof(*program->sites),
	      by_address);
	for (size_t i = 1; i < program->nr_sites; i++)
		if (program->sites[i].address != program->sites[kept].address)
			program->sites[++kept] = program->sites[i];
	program->nr_sites = kept + 1;
}

bool find_sites(struct code *code, struct program *program)
{
	struct search *search = or_out_of_memory(calloc(1, sizeof(*search)));
	bool is_whole;

	search->code = code;
	search->program = program;
	search->steps_left = (uint64_t)STEPS_FROM_ONE_CUT * 64;
	for_each_region(region, code)
		search->steps_left +=
			(uint64_t)region->size * STEPS_FOR_EACH_BYTE;

	for_each_region(region, code)
		code->cpu->each_cut(*region, follow_cut, search);
	sort_sites(program); /* one may have been found from several starts */
	/* Each round searches all the code, so those after the first are only for a file with no site yet. */
	for (int round = 0;
	     round < MOST_ACCESSORS_IN_A_ROW && search->nr_results &&
	     program->nr_sites < (round ? 1 : PLENTY_OF_SITES);
	     round++)
		follow_results(search);
	sort_sites(program);
	is_whole = search->steps_left;
	free(search->results);
	free(search);
	return is_whole;
}
