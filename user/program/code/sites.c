// SPDX-License-Identifier: MIT
/*
 * A site is an instruction that cuts a value which is then used as an address.
 * A search by bytes finds each mask or shift that could be one. From there
 * every path is followed for as long as the value lives: across branches,
 * through the stack, into a function that is called, and out of a small
 * function to its callers.
 */
#include <stdlib.h>

#include "common/array.h"
#include "values.h"

#define STEPS_FROM_ONE_CUT 4096
/* Real code needs under a hundredth of this. */
#define STEPS_FOR_EACH_BYTE 4
#define MOST_OPEN_PATHS 64
#define REMEMBERED_STATES 2048
/* A function whose result is followed has its cut within so many bytes. */
#define ACCESSOR_SIZE 128
#define ACCESSOR_FILTER_SIZE 32768
#define CALLERS_OF_ONE_ACCESSOR 32

enum stage {
	IN_OWN_FUNCTION,
	IN_CALLER,
	IN_CALLEE,
};

struct path {
	uint64_t address;
	enum stage stage;
	struct values values;
};

/* A cut value that its function returns. */
struct result {
	struct value value;
	unsigned int nr_callers;
};

struct search {
	struct code *code;
	struct program *program;
	uint64_t steps_left;

	/* From one cut. */
	uint64_t start;
	size_t first_site;
	struct path open[MOST_OPEN_PATHS];
	size_t nr_open;
	uint64_t seen[REMEMBERED_STATES];

	struct result *results;
	size_t nr_results;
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
	uint64_t hash = mix(mix(search->start, path->stage), path->address);
	uint64_t *seen;

	for (size_t i = 0; i < path->values.count; i++)
		hash = mix(hash, (uint64_t)path->values.known[i].home << 2 |
					 path->values.known[i].kind);
	seen = &search->seen[hash % REMEMBERED_STATES];
	if (*seen == hash)
		return false;
	*seen = hash;
	return true;
}

static void open_path(struct search *search, const struct path *path,
		      uint64_t address, enum stage stage)
{
	struct path *new = &search->open[search->nr_open];

	if (search->nr_open == MOST_OPEN_PATHS || !path->values.count)
		return;
	*new = (struct path){ address, stage, path->values };
	search->nr_open += is_new(search, new);
}

static bool is_address(struct value value)
{
	return value.kind >= CUT && is_pointer_mask(value.bits);
}

static void add_site(struct search *search, struct value value, uint64_t used_at)
{
	struct program *program = search->program;

	for (size_t i = search->first_site; i < program->nr_sites; i++)
		if (program->sites[i].address == value.cut_at)
			return;
	program->sites = with_room(program->sites, program->nr_sites,
				   sizeof(*program->sites));
	program->sites[program->nr_sites++] =
		(struct site){ .address = value.cut_at, .used_at = used_at,
			       .kept = value.bits | ALIGNMENT_BITS,
			       .sign_extended = value.kind == CUT_SIGNED };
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
	    search->results[search->nr_results - 1].value.cut_at == value.cut_at)
		return;
	search->results = with_room(search->results, search->nr_results,
				    sizeof(*search->results));
	search->results[search->nr_results++] = (struct result){ value, 0 };
	for (uint64_t i = 0; i < 2; i++)
		search->may_be_accessor[(value.cut_at / ACCESSOR_SIZE - i) %
					ACCESSOR_FILTER_SIZE] = true;
}

static void keep_only(struct values *values, bool constants)
{
	for (size_t i = values->count; i--;)
		if ((values->known[i].kind == CONSTANT) != constants)
			set_value(values, values->known[i].home,
				  (struct value){ 0 });
}

static void enter_callee(struct search *search, struct path path,
			 uint64_t target)
{
	const struct cpu *cpu = search->code->cpu;

	forget_registers(&path.values, cpu, cpu->kept_across_calls);
	keep_only(&path.values, false);
	open_path(search, &path, target, IN_CALLEE);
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
		open_path(search, path, instruction->target, path->stage);
		return true;
	case JUMPS:
		if (instruction->target) {
			open_path(search, path, instruction->target, path->stage);
			return false;
		}
		/* A switch's cases mostly follow it, and share the masks that it holds. */
		keep_only(&path->values, true);
		return true;
	case CALLS:
		if (instruction->target && path->stage != IN_CALLEE)
			enter_callee(search, *path, instruction->target);
		forget_registers(&path->values, cpu, ~cpu->kept_across_calls);
		return true;
	case RETURNS:
		result = value_in(&path->values, cpu->result);
		if (path->stage == IN_OWN_FUNCTION && is_address(result))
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
	struct value pointer = value_in(&path->values, instruction->pointer);

	if (is_address(pointer)) {
		add_site(search, pointer, path->address);
		forget_cut(&path->values, pointer.cut_at);
	}
	execute(&path->values, search->code->cpu, instruction, may_begin);
	path->address += instruction->size;
	return pass_on(search, path, instruction) && path->values.count;
}

static void follow(struct search *search, struct path path)
{
	size_t steps = 0;

	search->start = path.address;
	search->first_site = search->program->nr_sites;
	search->nr_open = 0;
	for (; steps < STEPS_FROM_ONE_CUT && search->steps_left; steps++) {
		search->steps_left--;
		if (step(search, &path, !path.values.count) &&
		    is_new(search, &path))
			continue;
		if (!search->nr_open)
			break;
		path = search->open[--search->nr_open];
	}
}

static void follow_cut(void *search, uint64_t address)
{
	follow(search, (struct path){ .address = address });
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

static int by_cut(const void *left, const void *right)
{
	const struct result *a = left, *b = right;

	return (a->value.cut_at > b->value.cut_at) -
	       (a->value.cut_at < b->value.cut_at);
}

/* The first whose cut is at @address or after it; or NULL. */
static struct result *next_result(const struct search *search, uint64_t address)
{
	size_t low = 0, high = search->nr_results;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (search->results[middle].value.cut_at < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < search->nr_results ? &search->results[low] : NULL;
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
	if (!result || result->value.cut_at - target > ACCESSOR_SIZE ||
	    result->nr_callers == CALLERS_OF_ONE_ACCESSOR ||
	    !runs_into(search, target, result->value.cut_at))
		return;
	result->nr_callers++;
	path = (struct path){ .address = return_address, .stage = IN_CALLER };
	set_value(&path.values, search->code->cpu->result, result->value);
	follow(search, path);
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
		search->steps_left += (uint64_t)region->size * STEPS_FOR_EACH_BYTE;

	for_each_region(region, code)
		code->cpu->each_cut(*region, follow_cut, search);
	if (search->nr_results) {
		qsort(search->results, search->nr_results,
		      sizeof(*search->results), by_cut);
		for_each_region(region, code)
			code->cpu->each_call(*region, follow_result, search);
	}
	sort_sites(program);
	is_whole = search->steps_left;
	free(search->results);
	free(search);
	return is_whole;
}
