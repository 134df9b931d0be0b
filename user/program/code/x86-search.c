// SPDX-License-Identifier: MIT
#include "x86.h"

#define REX_W 0x48 /* with the low bit set, the register is r8 to r15 */
#define REX_B 0x41
#define SHIFT 0xc1 /* by a constant */
#define SHR_OR_SAR 0xe8 /* these bits of the ModRM byte; 0x10 tells which */
#define SHL 0xe0
#define MOV_8 0xb0 /* plus the register */
#define MOV 0xb8
#define MOV_EDI 0xbf
#define LEA 0x8d
#define CALL 0xe8
#define JMP 0xe9
#define JMP_8 0xeb
#define JCC 0x800f /* two bytes; plus the condition, in the second */
#define JCC_8 0x70
#define VEX 0xc4
#define BZHI 0xf5
#define CALL_SIZE 5
#define LONGEST_PATTERN 10
/* How far before a bzhi its count may be set. */
#define COUNT_REACH 256
#define SHL_REACH 24

/* No vector leaves this file, so how i386 would pass one does not matter. */
#pragma GCC diagnostic ignored "-Wpsabi"

typedef uint8_t block_t __attribute__((vector_size(16)));
typedef uint64_t halves_t __attribute__((vector_size(16)));

static block_t block_at(const unsigned char *bytes)
{
	block_t block;

	memcpy(&block, bytes, sizeof(block));
	return block;
}

static uint64_t offset_at(const unsigned char *bytes)
{
	return sign_extended(number_at(bytes, 4), 32);
}

bool x86_decode_branch(uint64_t bytes, uint64_t address,
		       struct instruction *instruction)
{
	unsigned int opcode = bytes & 0xff;

	if ((opcode & 0xf0) == JCC_8 || opcode == JMP_8)
		return set_branch(instruction,
				  opcode == JMP_8 ? JUMPS : BRANCHES, 2,
				  address + 2 + sign_extended(bytes >> 8, 8));
	if (opcode == CALL || opcode == JMP)
		return set_branch(
			instruction, opcode == JMP ? JUMPS : CALLS, CALL_SIZE,
			address + CALL_SIZE + sign_extended(bytes >> 8, 32));
	return (bytes & 0xf0ff) == JCC &&
	       set_branch(instruction, BRANCHES, 6,
			  address + 6 + sign_extended(bytes >> 16, 32));
}

struct search {
	struct region code;
	found_fn *found;
	call_fn *found_call;
	void *context;
};

/*
 * Calls @look at each offset whose byte in @filter is set. Both may read
 * LONGEST_PATTERN bytes, so the code's end is searched in a padded copy.
 */
static inline __attribute__((always_inline)) void
scan(const struct search *search, block_t (*filter)(const unsigned char *),
     void (*look)(const struct search *, const unsigned char *, size_t))
{
	unsigned char tail[sizeof(block_t) + LONGEST_PATTERN];
	const struct region code = search->code;

	for (size_t at = 0; at < code.size; at += sizeof(block_t)) {
		const unsigned char *bytes = code.bytes + at;
		halves_t hits;

		if (__builtin_expect(code.size - at < sizeof(tail), false))
			bytes = memcpy(memset(tail, 0, sizeof(tail)), bytes,
				       code.size - at);
		hits = (halves_t)(filter(bytes) & 1);
		if (!(hits[0] | hits[1]))
			continue;
		/* The bit of byte i of half h becomes bit 8i + h. */
		for (uint64_t bits = le64toh(hits[0]) | le64toh(hits[1]) << 1;
		     bits; bits &= bits - 1) {
			size_t bit = (size_t)__builtin_ctzll(bits);
			size_t i = bit / 8 + bit % 8 * 8;

			look(search, bytes + i, at + i);
		}
	}
}

static block_t may_cut(const unsigned char *bytes)
{
	block_t first = block_at(bytes), second = block_at(bytes + 1);

	return (block_t)((((first & 0xfe) == REX_W) &
			  (((second == SHIFT) & ((block_at(bytes + 2) &
						  SHR_OR_SAR) == SHR_OR_SAR)) |
			   (((second & 0xf8) == MOV) &
			    (block_at(bytes + 5) == 0xff)))) |
			 ((first == VEX) & (block_at(bytes + 3) == BZHI)));
}

/* No x86 host sets a bit above 55, and masks that keep more are very common. */
static bool cuts_on_x86(uint64_t mask)
{
	return is_pointer_mask(mask) && !(mask & TOP_BYTE);
}

/* With BMI2, a mask is a count in a register: the search starts where that is set. */
static void look_before_bzhi(const struct search *search, size_t bzhi,
			     unsigned int count_register)
{
	const unsigned char *bytes = search->code.bytes;
	bool is_high = count_register >= 8;

	for (size_t at = bzhi; at >= 3 && bzhi - at < COUNT_REACH; at--) {
		size_t mov = at - 2;
		bool has_prefix = bytes[mov - 1] == (is_high ? REX_B : 0x40);

		if ((bytes[mov] & ~8) == MOV_8 + count_register % 8 &&
		    (has_prefix || !is_high) && bytes[mov + 1] < 64 &&
		    cuts_on_x86(ptrtag_low_mask_(bytes[mov + 1])))
			search->found(search->context,
				      search->code.address + mov - has_prefix);
	}
}

/* With a shl of as much just before it, a shift is a mask: the search then starts there. */
static size_t start_of_shifts(const struct search *search, size_t shift)
{
	const unsigned char *bytes = search->code.bytes;

	for (size_t at = shift;
	     shift + 3 < search->code.size && at >= 4 && shift - at < SHL_REACH;
	     at--)
		if (bytes[at - 3] == SHIFT && (bytes[at - 4] & ~1) == REX_W &&
		    (bytes[at - 2] & 0xf8) == SHL &&
		    bytes[at - 1] == bytes[shift + 3])
			return at - 4;
	return shift;
}

static void look_at_shift(const struct search *search, size_t at)
{
	size_t start = start_of_shifts(search, at);

	if (start != at)
		search->found(search->context, search->code.address + start);
	search->found(search->context, search->code.address + at);
}

static void look_at_cut(const struct search *search, const unsigned char *bytes,
			size_t at)
{
	if (bytes[0] == VEX)
		look_before_bzhi(search, at, ~bytes[2] >> 3 & 15);
	else if (bytes[1] == SHIFT && is_pointer_shift(bytes[3]))
		look_at_shift(search, at);
	else if (bytes[1] != SHIFT && cuts_on_x86(number_at(bytes + 2, 8)))
		search->found(search->context, search->code.address + at);
}

void x86_each_cut(struct region code, found_fn *found, void *context)
{
	scan(&(struct search){ code, found, NULL, context }, may_cut,
	     look_at_cut);
}

static block_t may_call(const unsigned char *bytes)
{
	return (block_t)(block_at(bytes) == CALL);
}

static void look_at_call(const struct search *search,
			 const unsigned char *bytes, size_t at)
{
	uint64_t next = search->code.address + at + CALL_SIZE;

	search->found_call(search->context, next + offset_at(bytes + 1), next);
}

void x86_each_call(struct region code, call_fn *found, void *context)
{
	scan(&(struct search){ code, NULL, found, context }, may_call,
	     look_at_call);
}

void x86_each_first_argument(struct region code, uint16_t value,
			     found_fn *found, void *context)
{
	const unsigned char mov[] = { MOV_EDI, value & 0xff, value >> 8, 0, 0 };

	for (const unsigned char *at = code.bytes;
	     (at = memmem(at, code.size - (size_t)(at - code.bytes), mov,
			  sizeof(mov)));
	     at++)
		found(context, code.address + (size_t)(at - code.bytes));
}

uint64_t x86_find_reference(struct region code, uint64_t address)
{
	for (size_t at = 3; at + 4 <= code.size; at++) {
		const unsigned char *field = code.bytes + at;
		uint64_t here = code.address + at, offset = offset_at(field);

		if (here + 4 + offset == address && field[-2] == LEA)
			return here - 3;
		if (offset == address && (field[-1] & 0xf8) == MOV)
			return here - 1;
	}
	return 0;
}
