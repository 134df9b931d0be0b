// SPDX-License-Identifier: MIT
/* A backtrace, from a copy of the stack and the files that were mapped. */
#include <elfutils/libdwfl.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "address/readings.h"
#include "common/print.h"
#include "program/dwarf/debug-file.h"
#include "try/crash.h"

#define THREAD 1
#define PPC64_LINK_REGISTER 65

struct unwinding {
	struct crash *crash;
	const struct snapshot *snapshot;
	const struct ptrtag_facts *host;
	Dwfl *dwfl;
};

static pid_t next_thread(Dwfl *dwfl, void *unwinding, void **thread)
{
	bool is_first = !*thread;

	(void)dwfl;
	*thread = unwinding;
	return is_first ? THREAD : 0;
}

/* A return address may be signed, which libdw does not know. */
static uint64_t unsigned_pointer(const struct unwinding *unwinding,
				 uint64_t word)
{
	uint64_t bare = word & ~find_bit_owners(unwinding->host).signature;

	return bare != word && dwfl_addrmodule(unwinding->dwfl, bare) ? bare :
									word;
}

static bool read_stack(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word,
		       void *context)
{
	const struct unwinding *unwinding = context;
	const struct message *stack = &unwinding->snapshot->stack;
	uint64_t offset = address - unwinding->crash->fault.sp;
	size_t size = unwinding->host->word_bits / 8;

	(void)dwfl;
	if (stack->size < size || offset > stack->size - size)
		return false;
	*word = 0;
	memcpy(word, stack->bytes + offset, size);
	*word = unsigned_pointer(unwinding,
				 strcmp(unwinding->host->arch, "s390x") ?
					 le64toh(*word) :
					 be64toh(*word));
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
	const struct unwinding *unwinding = context;
	const struct fault *fault = &unwinding->crash->fault;

	for (size_t i = 0; i < fault->nr_registers && i < NR_DWARF_REGISTERS;
	     i++)
		dwfl_thread_state_registers(
			thread, (int)i, 1,
			&(Dwarf_Word){ unsigned_pointer(unwinding,
							fault->registers[i]) });
	if (fault->link)
		dwfl_thread_state_registers(thread, PPC64_LINK_REGISTER, 1,
					    &(Dwarf_Word){ fault->link });
	dwfl_thread_state_register_pc(thread, fault->pc);
	return true;
}

/* @within is an address in the instruction itself. */
static void name_frame(struct frame *frame, Dwfl *dwfl, Dwarf_Addr within)
{
	Dwfl_Module *module = frame->file ? dwfl_addrmodule(dwfl, within) :
					    NULL;
	const char *function, *source = NULL;
	Dwarf_Die *unit = NULL;
	GElf_Off offset;
	GElf_Sym symbol;
	Dwarf_Addr bias;

	if (!module)
		return;
	function = dwfl_module_addrinfo(module, within, &offset, &symbol, NULL,
					NULL, NULL);
	if (function && offset < symbol.st_size)
		frame->function = copy_or_die(function);
	/* clang writes no table of ranges, so each unit is asked. */
	while (!source && (unit = dwfl_module_nextcu(module, unit, &bias))) {
		Dwarf_Line *line =
			dwarf_haspc(unit, within - bias) > 0 ?
				dwarf_getsrc_die(unit, within - bias) :
				NULL;

		source = line && !dwarf_lineno(line, &frame->line) ?
				 dwarf_linesrc(line, NULL, NULL) :
				 NULL;
	}
	frame->source = source ? copy_or_die(source) : NULL;
}

static int take_frame(Dwfl_Frame *state, void *context)
{
	struct unwinding *unwinding = context;
	const struct mappings *mappings = &unwinding->snapshot->mappings;
	struct crash *crash = unwinding->crash;
	bool is_exact = !crash->nr_frames;
	Dwarf_Addr pc;

	if (!dwfl_frame_pc(state, &pc, NULL) ||
	    (!is_exact && !mapping_at(mappings, pc)))
		return DWARF_CB_ABORT;
	name_frame(add_frame(crash, mappings, pc), unwinding->dwfl,
		   pc - !is_exact);
	return crash->nr_frames < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* A module's own data is the root. */
static int find_debug_file(Dwfl_Module *module, void **root, const char *name,
			   Dwarf_Addr start, const char *path, const char *link,
			   GElf_Word checksum, char **found)
{
	const unsigned char *id = NULL;
	int size = dwfl_module_build_id(module, &id, &start);

	(void)name;
	(void)path;
	(void)link;
	(void)checksum;
	(void)found;
	return open_debug_file(*root ?: "", id, size);
}

/* With a root, the user's own directories are still this machine's. */
static void report_file(Dwfl *dwfl, const struct mapping *mapping,
			const char *root)
{
	char *in_root = format_or_die("%s%s", root ?: "", mapping->name);
	const char *path = access(in_root, F_OK) ? mapping->name : in_root;
	Dwfl_Module *module = NULL;
	struct stat status;
	void **data;

	if (!stat(path, &status) && S_ISREG(status.st_mode))
		module = dwfl_report_elf(dwfl, mapping->name, path, -1,
					 mapping->start, false);
	if (module &&
	    dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL))
		*data = (char *)root;
	free(in_root);
}

void find_frames(struct crash *crash, const struct snapshot *snapshot,
		 const struct ptrtag_facts *host, const char *root)
{
	static const Dwfl_Thread_Callbacks thread_callbacks = {
		.next_thread = next_thread,
		.memory_read = read_stack,
		.set_initial_registers = set_registers
	};
	static const Dwfl_Callbacks callbacks = { .find_debuginfo =
							  find_debug_file };
	struct unwinding unwinding = {
		crash, snapshot, host, or_out_of_memory(dwfl_begin(&callbacks))
	};
	const struct mappings *mappings = &snapshot->mappings;

	for (const struct mapping *each = mappings->all;
	     each && each < mappings->all + mappings->count; each++)
		if (*each->name == '/' && first_of_file(mappings, each) == each)
			report_file(unwinding.dwfl, each, root);
	dwfl_report_end(unwinding.dwfl, NULL, NULL);
	if (dwfl_attach_state(unwinding.dwfl, NULL, THREAD, &thread_callbacks,
			      &unwinding))
		dwfl_getthread_frames(unwinding.dwfl, THREAD, take_frame,
				      &unwinding);
	if (!crash->nr_frames)
		name_frame(add_frame(crash, mappings, crash->fault.pc),
			   unwinding.dwfl, crash->fault.pc);
	dwfl_end(unwinding.dwfl);
}
