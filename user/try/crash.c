// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "address/readings.h"
#include "common/print.h"
#include "crash.h"

/* Linux's, on every architecture that has a guest. */
#define TAG_CHECK_FAULT 9
#define NO_ADDRESS_GIVEN 0x80

static bool is_memory_fault(const struct fault *fault)
{
	return (fault->signal == SIGSEGV || fault->signal == SIGBUS) &&
	       (int64_t)fault->code > 0;
}

/* A tag that loads ignore causes no fault, and 32 bits would be too few on any host. */
static bool could_be_the_cause(const struct reading *reading, uint64_t value,
			       const struct ptrtag_facts *host)
{
	uint64_t changed = (reading->pointer ^ value) &
			   ~find_bit_owners(host).ignored;

	return is_about_tagging(reading) && reading->mapping && changed &&
	       !(reading->is_guess && changed & BITS(38, 32));
}

static bool explain_value(struct crash *crash, uint64_t value,
			  bool is_in_register, const struct snapshot *snapshot,
			  const struct ptrtag_facts *host)
{
	struct readings readings;

	find_readings(&readings, value, host, &snapshot->mappings);
	for_each_reading(each, &readings) {
		if (!could_be_the_cause(each, value, host))
			continue;
		crash->address = value;
		crash->reading = reading_name(each->kind);
		crash->is_guess = each->is_guess || is_in_register;
		crash->pointer = each->pointer;
		crash->explanation = format_or_die(
			is_in_register ?
				"faulted on an address that the CPU does not give. A register held 0x%" PRIx64
				", which %s %s" :
				"faulted at 0x%" PRIx64 ", which %s %s",
			value, each->is_guess ? "is perhaps" : "is",
			each->text);
		return true;
	}
	return false;
}

static void explain_tag_check(struct crash *crash)
{
	if (crash->address & MTE_TAG_BITS) {
		crash->explanation = format_or_die(
			"failed a tag check at 0x%" PRIx64
			": it changed that pointer's top byte, "
			"or went beyond a heap block, or used one that was freed",
			crash->address);
		return;
	}
	crash->reading = reading_name(READING_LOST_TOP_BYTE);
	crash->explanation = format_or_die(
		"failed a tag check at 0x%" PRIx64
		", a heap pointer that lost its tag in bits 59..56",
		crash->address);
}

/* x86 gives no address for a pointer that is not canonical, but a register still has it. */
static void explain_by_registers(struct crash *crash,
				 const struct snapshot *snapshot,
				 const struct ptrtag_facts *host)
{
	const struct fault *fault = &crash->fault;
	uint64_t address_bits = find_bit_owners(host).address;

	for (size_t i = 0; i < fault->nr_registers && i < NR_DWARF_REGISTERS;
	     i++)
		if (fault->registers[i] > address_bits &&
		    ~fault->registers[i] > address_bits &&
		    explain_value(crash, fault->registers[i], true, snapshot,
				  host))
			return;
}

static void explain(struct crash *crash, const struct snapshot *snapshot,
		    const struct ptrtag_facts *host)
{
	const struct fault *fault = &crash->fault;

	if (fault->signal == SIGABRT && fault->code == CHANGED_TAG_CODE) {
		crash->address = fault->address;
		crash->reading = reading_name(fault->address & TOP_BYTE ?
						      READING_OWN_TAG :
						      READING_LOST_TOP_BYTE);
		crash->explanation = format_or_die(
			"gave the allocator 0x%" PRIx64
			", a pointer whose top byte is no longer its tag, 0xb4",
			fault->address);
	}
	if (!is_memory_fault(fault))
		return;
	crash->address = fault->address;
	if (fault->code == NO_ADDRESS_GIVEN)
		explain_by_registers(crash, snapshot, host);
	else if (fault->signal == SIGSEGV && fault->code == TAG_CHECK_FAULT)
		explain_tag_check(crash);
	else
		explain_value(crash, fault->address, false, snapshot, host);
}

/* A fault that a handler took may have been on purpose, so it counts only with a cause. */
static int worth(const struct crash *crash)
{
	if (!crash)
		return 0;
	if (crash->reading)
		return crash->is_guess && !crash->fault.is_fatal ? 0 :
		       crash->is_guess				 ? 2 :
								   3;
	return crash->fault.is_fatal ? 1 : 0;
}

void consider_fault(struct crash **best, const struct fault *fault,
		    const struct snapshot *snapshot,
		    const struct ptrtag_facts *host, const char *root)
{
	struct crash *crash = or_out_of_memory(calloc(1, sizeof(*crash)));

	crash->fault = *fault;
	explain(crash, snapshot, host);
	if (worth(crash) <= worth(*best)) {
		free_crash(crash);
		return;
	}
	crash->program = copy_or_die(snapshot->program.bytes ?: "");
	find_frames(crash, snapshot, host, root);
	free_crash(*best);
	*best = crash;
}

void free_crash(struct crash *crash)
{
	if (!crash)
		return;
	for (size_t i = 0; i < crash->nr_frames; i++) {
		free(crash->frames[i].file);
		free(crash->frames[i].function);
		free(crash->frames[i].source);
	}
	free(crash->explanation);
	free(crash->program);
	free(crash);
}

const struct mapping *first_of_file(const struct mappings *mappings,
				    const struct mapping *mapping)
{
	const struct mapping *first = mapping;

	/* Its zeroed data, or a gap, may lie between two of its segments. */
	for (; mapping > mappings->all &&
	       (!*mapping->name || !strcmp(mapping->name, first->name));
	     mapping--)
		if (!strcmp(mapping[-1].name, first->name))
			first = mapping - 1;
	return first;
}

struct frame *add_frame(struct crash *crash, const struct mappings *mappings,
			uint64_t pc)
{
	const struct mapping *mapping = mapping_at(mappings, pc);
	struct frame *frame = &crash->frames[crash->nr_frames++];

	frame->pc = pc;
	if (mapping && *mapping->name) {
		frame->file = copy_or_die(mapping->name);
		frame->offset = pc - first_of_file(mappings, mapping)->start;
	}
	return frame;
}
