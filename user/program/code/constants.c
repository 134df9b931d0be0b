// SPDX-License-Identifier: MIT
/* A runtime's built-in values, found by the message that it prints about them. */
#include "values.h"

/* _SC_PAGESIZE in glibc and musl, and in Android's libc. */
#define SC_PAGESIZE 30
#define ANDROID_SC_PAGESIZE 39

/* The test comes soon after the call of sysconf(), and the message soon after that. */
#define STEPS_TO_MESSAGE 96
#define BRANCHES_TO_MESSAGE 4
#define STEPS_TO_CALL 24
#define RUN_UP 16

static uint64_t find_reference(const struct code *code, uint64_t address)
{
	for_each_region(region, code) {
		uint64_t found = code->cpu->find_reference(*region, address);

		if (found)
			return found;
	}
	return 0;
}

struct page_search {
	struct code *code;
	uint64_t reference; /* to the message */
	uint64_t page_size;
};

/* A compiler may turn "above n" into "at least n + 1". */
static uint64_t as_page_size(uint64_t compared)
{
	uint64_t size = compared & ~BIT(0);

	return size >= BIT(12) && size <= BIT(21) && !(size & (size - 1)) ?
		       size :
		       0;
}

/* Only the first few branches are taken both ways, which bounds the paths. */
static void follow_to_message(struct page_search *search, uint64_t address,
			      uint64_t tested, unsigned int branches_left)
{
	for (int i = 0; i < STEPS_TO_MESSAGE && !search->page_size; i++) {
		const struct instruction next = *decode(search->code, address);

		if (address == search->reference) {
			search->page_size = tested;
			return;
		}
		tested = as_page_size(next.compared) ?: tested;
		if (next.flow == BRANCHES && branches_left)
			follow_to_message(search, next.target, tested,
					  --branches_left);
		if (next.flow == RETURNS || next.flow == STOPS ||
		    (next.flow == CALLS && tested))
			return;
		address = next.flow == JUMPS ? next.target :
					       address + next.size;
	}
}

static void follow_sysconf(void *search, uint64_t address)
{
	follow_to_message(search, address, 0, BRANCHES_TO_MESSAGE);
}

uint64_t find_page_size_test(struct code *code, uint64_t message)
{
	static const uint16_t names[] = { SC_PAGESIZE, ANDROID_SC_PAGESIZE };
	struct page_search search = {
		.code = code, .reference = find_reference(code, message)
	};

	for_each(name, names)
		for_each_region(region, code)
			if (search.reference && !search.page_size)
				code->cpu->each_first_argument(*region, *name,
							       follow_sysconf,
							       &search);
	return search.page_size;
}

/* Where the straight run of instructions that leads to @address begins, within reach. */
static uint64_t start_of_run(struct code *code, uint64_t address)
{
	uint64_t at = address - RUN_UP, start = at;

	while (at < address) {
		const struct instruction *next = decode(code, at);

		at += next->size ?: 1;
		start = next->flow == GOES_ON ? start : at;
	}
	return at == address ? start : address;
}

size_t find_arguments(struct code *code, uint64_t message,
		      struct argument arguments[MOST_ARGUMENTS])
{
	uint64_t reference = find_reference(code, message);
	uint64_t address = reference ? start_of_run(code, reference) : 0;
	struct values values = { .count = 0 };
	size_t n = 0;

	for (int i = 0; address && i < STEPS_TO_CALL && n < MOST_ARGUMENTS;
	     i++) {
		const struct instruction *next = decode(code, address);
		struct value table = value_in(&values, next->pointer), result;

		if (next->flow != GOES_ON)
			break;
		execute(&values, code->cpu, next, address, true);
		result = value_in(&values, next->nr_actions ?
						   next->actions->to :
						   NOWHERE);
		if (next->loaded != NOWHERE && table.kind == CONSTANT)
			arguments[n++] = (struct argument){
				table.bits + (uint64_t)next->offset, true
			};
		else if (result.kind == CONSTANT)
			arguments[n++] =
				(struct argument){ result.bits, false };
		address += next->size;
	}
	return n;
}
