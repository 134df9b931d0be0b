// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "common/json.h"
#include "lib/bit-ranges.h"
#include "meant.h"

#define MAX_ERRNO 4095
#define EXPONENT_BITS BITS(62, 52)
#define ANDROID_TAG 0xb4

/* The widths that programs keep, the commonest first. */
static const unsigned char usual_widths[] = { 48, 47, 52, 56, 50 };

struct search {
	struct process_view process;
	uint64_t value;
	uint64_t address; /* the value, less what loads ignore */
	struct readings *readings;
};

struct bit_owners find_bit_owners(const struct ptrtag_facts *host)
{
	uint64_t address = ptrtag_low_mask_(host->user_bits_max		  ?:
						    host->word_bits == 32 ? 32 :
									    56);
	uint64_t window = host->user_bits_default ?
				  ptrtag_low_mask_(host->user_bits_default) :
				  address;
	bool may_sign = host->pac != PTRTAG_ABSENT &&
			host->pac != PTRTAG_DISABLED;

	return (struct bit_owners){
		.window = window,
		.address = address,
		.signature = !may_sign ? 0 :
			     host->pac_mask == PTRTAG_MASK_UNKNOWN ?
					 BITS(54, 0) & ~window :
					 host->pac_mask,
		.heap_tag = host->heap_tag_mask & TOP_BYTE,
		.ignored = host->tbi == PTRTAG_ACTIVE ? TOP_BYTE : 0,
	};
}

static struct reading pointer_text(struct meant meant)
{
	const struct mapping *mapping = meant.mapping;
	struct reading out;
	int length = sprintf(out.text, "0x%" PRIx64, meant.pointer);

	if (mapping)
		snprintf(out.text + length, sizeof(out.text) - (size_t)length,
			 " (%s%.300s%s)",
			 *mapping->name ? "in " : "an anonymous mapping",
			 mapping->name,
			 mapping->is_accessible ? "" : ", with no access");
	return out;
}

PRINTF_LIKE(4)
static void add(const struct search *search, enum reading_kind kind,
		struct meant meant, const char *format, ...)
{
	struct readings *readings = search->readings;
	struct reading *at = readings->all + readings->count++;
	va_list args;

	/* What is certain goes before the guesses. */
	for (; !meant.is_guess && at > readings->all && at[-1].is_guess; at--)
		*at = at[-1];
	*at = (struct reading){ kind, meant.is_guess, meant.pointer,
				meant.mapping, "" };
	va_start(args, format);
	vsnprintf(at->text, sizeof(at->text), format, args);
	va_end(args);
	readings->is_wild &= kind == READING_DATA;
}

static const struct meant certainly = { .is_guess = false },
			  perhaps = { .is_guess = true };

static bool read_as_small_number(const struct search *search)
{
	uint64_t negated =
		-search->value &
		ptrtag_low_mask_(search->process.host->word_bits ?: 64);

	if (search->value < NULL_PAGE_BYTES)
		add(search, READING_NULL_POINTER, certainly,
		    "a null pointer, plus %" PRIu64 " bytes: an ordinary bug",
		    search->value);
	else if (negated && negated <= MAX_ERRNO)
		add(search, READING_ERROR_CODE, certainly,
		    "-%" PRIu64
		    ": an error code, or just below a null pointer: an ordinary bug",
		    negated);
	return search->readings->count;
}

static bool is_text(uint64_t value)
{
	/* The last byte may end the string. */
	for (int shift = 0; shift < 56; shift += 8)
		if (!isprint((unsigned char)(value >> shift)))
			return false;
	return true;
}

/* Debug allocators and people fill memory with a few bytes, over and over. */
static bool is_filler(uint64_t value)
{
	uint32_t low = (uint32_t)value;

	return low == 0xdeadbeef || value >> 32 == 0xdeadbeef ||
	       low == value >> 32 ||
	       (!(value >> 32) && low >> 16 == (low & 0xffff));
}

/* Returns whether that is likelier than any pointer that is not known to be mapped. */
static bool read_as_data(const struct search *search)
{
	uint64_t value = search->value,
		 exponent = (value & EXPONENT_BITS) >> 52;
	char text[sizeof(value) + 1] = "";
	double number;

	for (size_t i = 0; i < sizeof(value); i++)
		text[i] = isprint((unsigned char)(value >> 8 * i)) ?
				  (char)(value >> 8 * i) :
				  '\0';
	memcpy(&number, &value, sizeof(number));
	if (is_text(value))
		add(search, READING_DATA, perhaps,
		    "the text \"%s\", written over a pointer", text);
	else if (is_filler(value))
		add(search, READING_DATA, perhaps,
		    "a pattern that fills unused or freed memory");
	else if (exponent > 1023 - 40 && exponent < 1023 + 54)
		add(search, READING_DATA, perhaps, "the double %.15g", number);
	return is_text(value) || is_filler(value);
}

static bool is_heap(const struct mapping *mapping)
{
	return !mapping || !*mapping->name ||
	       !strcmp(mapping->name, "[heap]") ||
	       !strncmp(mapping->name, "[anon", strlen("[anon"));
}

static void read_top_byte(const struct search *search, struct meant meant)
{
	const struct bit_owners *owners = &search->process.owners;
	unsigned int tag = (unsigned int)(search->value >> 56);

	if (tag && !(search->value & TOP_BYTE & ~owners->heap_tag)) {
		add(search, READING_HEAP_TAG, meant,
		    "%s with the allocator's tag 0x%02x in its top byte",
		    pointer_text(meant).text, tag);
	} else if (tag) {
		add(search, READING_OWN_TAG, meant,
		    "%s with the tag 0x%02x in its top byte, which loads ignore%s",
		    pointer_text(meant).text, tag,
		    tag == ANDROID_TAG ?
			    "; Android's allocator puts that there" :
			    "");
	} else if (owners->heap_tag && is_heap(meant.mapping)) {
		meant.is_guess = true;
		add(search, READING_LOST_TOP_BYTE, meant,
		    "a heap pointer that lost its top byte, where the allocator keeps a tag");
	}
}

/* Returns whether it is known to be mapped. */
static bool read_as_address(const struct search *search)
{
	const struct process_view *process = &search->process;
	struct meant meant = meant_exactly(process, search->address);
	bool is_high = search->address > process->owners.window;

	/* A top byte, then zeroes, then an address: that is seldom chance, wherever it points. */
	if (!process->mappings && search->address != search->value &&
	    !is_high && search->address >> 32)
		meant = (struct meant){ search->address, NULL, true };
	if (meant.pointer && search->address == search->value)
		add(search, READING_ADDRESS, meant,
		    meant.mapping ?
			    "%s, an address as it stands%s" :
			    "%s, an address as it stands%s; only the mappings can tell",
		    pointer_text(meant).text,
		    is_high ? ", above the default window" : "");
	if (meant.pointer)
		read_top_byte(search, meant);
	return meant.mapping;
}

static bool read_as_signed(const struct search *search)
{
	const struct bit_owners *owners = &search->process.owners;
	/* Hosts that are alike in all else differ in PAC, so it is worth a guess on any. */
	uint64_t mask = owners->signature ?:
				owners->ignored ?
				BITS(54, 0) & ~owners->address :
				0;
	struct meant meant =
		meant_exactly(&search->process, search->address & ~mask);

	if (!(search->address & mask) || !meant.pointer)
		return false;
	meant.is_guess = true;
	add(search, READING_SIGNATURE, meant,
	    "%s with a PAC signature in bits %s, which was not removed or did not match%s",
	    pointer_text(meant).text, ptrtag_bit_ranges(mask).text,
	    owners->signature ? "" :
				" (if the CPU had PAC, which this host lacks)");
	return true;
}

static bool read_as_sign_extended(const struct search *search)
{
	const struct process_view *process = &search->process;
	unsigned int least = ptrtag_width_(~search->value) + 1;
	struct meant meant = { 0 };

	if (!(search->value >> 63))
		return false;
	for_each(bits, usual_widths) {
		if (*bits < least || meant.pointer)
			continue;
		meant = meant_by_low_bits(process, search->value, *bits);
		if (meant.pointer)
			add(search, READING_SIGN_EXTENDED, meant,
			    "%s, sign-extended from bit %u",
			    pointer_text(meant).text, *bits - 1);
	}
	if (least > 32 || meant.mapping)
		return meant.pointer;
	if (!process->mappings)
		add(search, READING_SIGN_EXTENDED, perhaps,
		    "the low half of a pointer that went through an int");
	else if ((meant = meant_by_low_bits(process, search->value, 32)).pointer)
		add(search, READING_SIGN_EXTENDED, meant,
		    "%s, sign-extended from bit 31, as by an int",
		    pointer_text(meant).text);
	return true;
}

static void read_as_cut(const struct search *search)
{
	const struct process_view *process = &search->process;
	unsigned int bits = MAX(ptrtag_width_(search->address), 32);
	struct meant meant;

	if (process->host->word_bits == 32 ||
	    bits >= ptrtag_width_(process->owners.address))
		return;
	if (!process->mappings && bits == 32) {
		add(search, READING_CUT, perhaps,
		    "the low half of a pointer that was kept in 32 bits");
		return;
	}
	meant = meant_by_low_bits(process, search->address,
				  process->mappings ? bits : MAX(bits, 47));
	if (meant.pointer && meant.pointer != search->address)
		add(search, READING_CUT, meant, "%s without %s %s",
		    pointer_text(meant).text,
		    BITS_NAMED(meant.pointer ^ search->address));
	else if (!process->mappings && bits == 48 &&
		 search->address >> 40 == 0xff)
		add(search, READING_CUT, perhaps,
		    "an address from above the default window, cut to 48 bits");
}

static bool read_as_tagged(const struct search *search)
{
	bool is_nan = (search->value & EXPONENT_BITS) == EXPONENT_BITS;

	for_each(bits, usual_widths) {
		uint64_t tag = (is_nan ? search->value : search->address) >>
			       *bits;
		struct meant meant = meant_by_low_bits(&search->process,
						       search->value, *bits);

		/* With no mappings to go by, one guess on top of another is too much. */
		if (!tag || !meant.pointer ||
		    (!meant.mapping &&
		     (meant.pointer >> *bits || !(search->value >> 48))))
			continue;
		add(search, is_nan ? READING_NAN_BOX : READING_OWN_TAG, meant,
		    is_nan ? "a NaN box around %s, with 0x%" PRIx64
			     " above its %u-bit payload" :
			     "%s with a tag of the program's own, 0x%" PRIx64
			     ", above its low %u bits",
		    pointer_text(meant).text, search->value >> *bits, *bits);
		return true;
	}
	/* With its top 16 bits all set, it is likelier a negative number. */
	if (is_nan && search->value & BIT(51) && search->value >> 48 != 0xffff)
		add(search, READING_DATA, perhaps,
		    "a NaN, or a NaN box that holds no pointer");
	return false;
}

static void read_as_shifted(const struct search *search)
{
	static const unsigned char shifts[] = { 16, 8 };

	for_each(shift, shifts) {
		struct meant meant = meant_exactly(&search->process,
						   search->value >> *shift);

		if (meant.pointer >> 32) {
			add(search, READING_SHIFTED, meant,
			    "%s, shifted left by %u to make room for a tag",
			    pointer_text(meant).text, *shift);
			return;
		}
	}
}

static void read_as_kernel(const struct search *search)
{
	unsigned int bits = search->process.host->va_bits ?: 48;

	if (bits < 64 && search->process.host->word_bits != 32 &&
	    ptrtag_width_(~search->value) <=
		    bits - !search->process.owners.ignored &&
	    !search->process.mappings)
		add(search, READING_KERNEL_ADDRESS, perhaps,
		    "an address in the kernel");
}

void find_readings(struct readings *readings, uint64_t value,
		   const struct ptrtag_facts *host,
		   const struct mappings *mappings)
{
	struct search search = {
		{ host, mappings, find_bit_owners(host) }, value, 0, readings
	};
	const struct bit_owners *owners = &search.process.owners;

	search.address = value & ~(owners->ignored | owners->heap_tag);
	readings->count = 0;
	readings->is_wild = true;
	if (read_as_small_number(&search) ||
	    (!mappings && read_as_data(&search)) || read_as_address(&search))
		return;
	/* A mapping that has all of its bits settles it. */
	if (mappings)
		read_as_cut(&search);
	if (!(mappings && readings->count) && !read_as_sign_extended(&search) &&
	    !read_as_signed(&search) && !read_as_tagged(&search) &&
	    readings->is_wild)
		read_as_shifted(&search);
	if (!mappings)
		read_as_cut(&search);
	read_as_kernel(&search);
	if (mappings && !readings->count)
		read_as_data(&search);
}

static const struct {
	const char *name;
	bool is_about_tagging;
} kinds[] = {
#define READING_ROW(id, ...) { __VA_ARGS__ },
	EACH_READING(READING_ROW)
};

const char *reading_name(enum reading_kind kind)
{
	return kinds[kind].name;
}

bool is_about_tagging(const struct reading *reading)
{
	return kinds[reading->kind].is_about_tagging;
}

static json_t *mapping_to_json(const struct mapping *mapping)
{
	return !mapping ? json_null() :
			  json_pack("{so so so}", "start",
				    json_mask(mapping->start), "last",
				    json_mask(mapping->last), "name",
				    json_text_or_null(mapping->name));
}

json_t *readings_to_json(const struct readings *readings)
{
	json_t *array = json_array();

	for_each_reading(each, readings)
		json_add(array,
			 json_pack("{ss sb so so so}", "kind",
				   reading_name(each->kind), "is_guess",
				   each->is_guess, "pointer",
				   each->pointer ? json_mask(each->pointer) :
						   json_null(),
				   "mapping", mapping_to_json(each->mapping),
				   "text", json_text(each->text)));
	return array;
}
