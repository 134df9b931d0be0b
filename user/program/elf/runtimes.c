// SPDX-License-Identifier: MIT
/* Runtimes with built-in assumptions, known by their messages, which stripping leaves. */
#include <string.h>

#include "reader.h"

#define SANITIZER_HINT "Sanitizer"
#define SHADOW_AT_FIXED_PLACES "its shadow memory is at fixed addresses"
/* Above this, the kernel may put the program where gcc 12's runtimes want theirs. */
#define MOST_SANITIZER_ENTROPY 28
#define TCMALLOC_ADDRESS_BITS 48

struct runtime;

/* @message is the address of the string that the signature is in; 0 if it is unknown. */
typedef void assume_fn(struct reader *reader, const struct runtime *runtime,
		       uint64_t message);

struct runtime {
	enum mark mark;
	const char *name;
	/* In two pieces, or ptrtag would find every runtime in itself. */
	const char *signature[2];
	const char *
		hint; /* that its neighbours share, so one search rules all out */
	assume_fn *assume;
	const char *why;
};

static void assume(struct reader *reader, const struct runtime *runtime,
		   enum assumption_kind kind, uint64_t value, bool is_guess)
{
	add_assumption(reader->program,
		       (struct assumption){ kind, value, .is_guess = is_guess,
					    .who = runtime->name,
					    .why = runtime->why });
}

static void assume_page_size(struct reader *reader,
			     const struct runtime *runtime, uint64_t message)
{
	uint64_t size = reader->decoder ?
				find_page_size_test(reader->decoder, message) :
				0;

	assume(reader, runtime, MAX_PAGE_SIZE, size ?: SMALLEST_PAGE, !size);
}

/* What the loader puts at @address, where that is relative to the file. */
static uint64_t relocated(const struct reader *reader, uint64_t address)
{
	GElf_Shdr header;
	GElf_Rela entry;

	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(reader->elf, section));) {
		Elf_Data *data = gelf_getshdr(section, &header) &&
						 header.sh_type == SHT_RELA ?
					 elf_getdata(section, NULL) :
					 NULL;

		for (int i = 0; data && gelf_getrela(data, i, &entry); i++)
			if (entry.r_offset == address)
				return (uint64_t)entry.r_addend;
	}
	return number_at(bytes_at_address(reader, address, 8), 8);
}

static bool is_address_width(uint64_t bits)
{
	return bits >= 36 && bits <= 57;
}

/* It prints the width in its message, and passes that by value or by reference. */
static uint64_t read_address_width(struct reader *reader, uint64_t message)
{
	struct argument arguments[MOST_ARGUMENTS];
	size_t n = reader->decoder ?
			   find_arguments(reader->decoder, message, arguments) :
			   0;

	for (size_t i = 0; i < n; i++) {
		uint64_t value = arguments[i].is_indirect ?
					 relocated(reader, arguments[i].value) :
					 arguments[i].value;

		if (!is_address_width(value))
			value = number_at(bytes_at_address(reader, value, 4),
					  4);
		if (is_address_width(value))
			return value;
	}
	return 0;
}

/* It leaves the top bit of that width to the kernel. */
static void assume_address_width(struct reader *reader,
				 const struct runtime *runtime,
				 uint64_t message)
{
	uint64_t bits = read_address_width(reader, message);

	if (reader->program->abi.word_bits == 64)
		assume(reader, runtime, MIN_ADDRESS_BITS,
		       (bits ?: TCMALLOC_ADDRESS_BITS) - 1, !bits);
}

/* On other CPUs, its map of pages covers all 64 bits. */
static void assume_page_map(struct reader *reader,
			    const struct runtime *runtime, uint64_t message)
{
	(void)message;
	if (is_arm64(reader) || is_x86_64(reader))
		assume(reader, runtime, MAX_ADDRESS_BITS, TCMALLOC_ADDRESS_BITS,
		       true);
}

static void assume_window(struct reader *reader, const struct runtime *runtime,
			  uint64_t message)
{
	(void)message;
	if (reader->program->abi.word_bits == 64)
		assume(reader, runtime, WINDOW_BITS,
		       is_x86_64(reader) ? 47 :
		       is_arm64(reader)	 ? 48 :
					   0,
		       false);
}

static void assume_layout(struct reader *reader, const struct runtime *runtime,
			  uint64_t message)
{
	assume_window(reader, runtime, message);
	if (reader->program->abi.word_bits == 64)
		assume(reader, runtime, MAX_ENTROPY, MOST_SANITIZER_ENTROPY,
		       false);
}

/* clang-format off */
static const struct runtime runtimes[] = {
	{ MARK_JEMALLOC, "jemalloc", { "<jemalloc>: Unsupported", " system page size" }, NULL,
	  assume_page_size, "it aborts on pages larger than it was built for" },
	{ MARK_TCMALLOC, "TCMalloc", { "MmapAligned() failed", " - unable to allocate with tag" }, NULL,
	  assume_address_width, "it picks its own addresses, and aborts if it cannot have them" },
	{ MARK_GPERFTOOLS, "gperftools", { "CheckAddressBits(", "reinterpret_cast<uintptr_t>(result)" }, NULL,
	  assume_page_map, "it aborts on memory that its map of pages does not cover" },
	{ MARK_ASAN, "ASan", { "Shadow memory range interleaves", " with an existing memory mapping" },
	  SANITIZER_HINT, assume_layout, SHADOW_AT_FIXED_PLACES },
	{ MARK_LSAN, "LSan", { "LeakSanitizer does not", " work under ptrace" },
	  SANITIZER_HINT, assume_layout, "its heap is at a fixed address" },
	{ MARK_MSAN, "MSan", { "MemorySanitizer can not", " mmap the shadow memory" },
	  SANITIZER_HINT, assume_layout, SHADOW_AT_FIXED_PLACES },
	{ MARK_TSAN, "TSan", { "ThreadSanitizer: reported", " %d warnings" },
	  SANITIZER_HINT, assume_layout, SHADOW_AT_FIXED_PLACES },
	{ MARK_GO_RACE, "Go's race detector", { "Found %d data", " race(s)" },
	  SANITIZER_HINT, assume_window, SHADOW_AT_FIXED_PLACES },
	/* It places its shadow at run time. What it needs of the CPU follows from its mark. */
	{ MARK_HWASAN, "HWASan", { "HWAddressSanitizer cannot", " mmap the shadow memory" },
	  SANITIZER_HINT, NULL, NULL },
};
/* clang-format on */

/* The address of the C string that has @text in it; 0 if there is none. */
/* With @is_inside, the text is not the start of its string, and this backs up to that. */
static uint64_t find_string(const struct reader *reader, const char *text,
			    bool is_inside)
{
	for (size_t i = 0; i < reader->constants.count; i++) {
		const struct region *region = &reader->constants.all[i];
		const unsigned char *at =
			memmem(region->bytes, region->size, text, strlen(text));

		if (!at)
			continue;
		while (is_inside && at > region->bytes && at[-1])
			at--;
		return region->address + (size_t)(at - region->bytes) ?: 1;
	}
	return 0;
}

static uint64_t find_signature(const struct reader *reader,
			       const struct runtime *runtime)
{
	char text[128];

	stpcpy(stpcpy(text, runtime->signature[0]), runtime->signature[1]);
	return find_string(reader, text, false);
}

/* TCMalloc's width is in the note that follows its complaint. */
static uint64_t message_with_value(const struct reader *reader,
				   const struct runtime *runtime,
				   uint64_t signature)
{
	return runtime->mark == MARK_TCMALLOC ?
		       find_string(reader, "because TCMalloc assumes a", true) :
		       signature;
}

void find_runtimes(struct reader *reader)
{
	unsigned int *marks = &reader->program->marks;
	uint64_t messages[ARRAY_SIZE(runtimes)] = { 0 };
	const char *hint = NULL;
	bool has_hint = false;

	for_each(runtime, runtimes) {
		if (runtime->hint && runtime->hint != hint)
			has_hint = find_string(reader, hint = runtime->hint,
					       false);
		if (!runtime->hint || has_hint)
			messages[runtime - runtimes] =
				find_signature(reader, runtime);
		if (messages[runtime - runtimes])
			*marks |= 1U << runtime->mark;
	}
	/* The larger runtimes hold these, whether or not they are used. */
	if (*marks & (MARK(ASAN) | MARK(HWASAN) | MARK(MSAN) | MARK(TSAN)))
		*marks &= ~(MARK(LSAN) | MARK(UBSAN));
	if (*marks & MARK(GO_RACE))
		*marks &= ~MARK(TSAN);

	for_each(runtime, runtimes)
		if (*marks >> runtime->mark & 1 && runtime->assume)
			runtime->assume(reader, runtime,
					message_with_value(
						reader, runtime,
						messages[runtime - runtimes]));
}
