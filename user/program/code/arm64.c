// SPDX-License-Identifier: MIT
/* What arm64's instructions do. */
#include "arm64.h"

#define FRAME_POINTER 29
#define LINK_REGISTER 30
#define STACK_POINTER 31

static home_t whole_register(unsigned int name)
{
	if (name >= ARM64_REG_X0 && name <= ARM64_REG_X28)
		return (home_t)(name - ARM64_REG_X0);
	if (name == ARM64_REG_X29 || name == ARM64_REG_X30)
		return name == ARM64_REG_X29 ? FRAME_POINTER : LINK_REGISTER;
	return name == ARM64_REG_SP ? STACK_POINTER : NOWHERE;
}

/* The register that @op is, or is the low half of. */
static home_t register_of(const cs_arm64_op *op)
{
	if (op->type != ARM64_OP_REG)
		return NOWHERE;
	return op->reg >= ARM64_REG_W0 && op->reg <= ARM64_REG_W30 ?
		       (home_t)(op->reg - ARM64_REG_W0) :
		       whole_register(op->reg);
}

static void mark_written(struct instruction *instruction, home_t home)
{
	instruction->written |= register_bit(home);
}

static struct operand operand_of(const cs_arm64_op *op)
{
	if (op->type == ARM64_OP_IMM)
		return immediate((uint64_t)op->imm << op->shift.value % 64);
	return in(op->type == ARM64_OP_REG && !op->shift.value && !op->ext ?
			  whole_register(op->reg) :
			  NOWHERE);
}

static bool is_an_index(const cs_arm64_op *op)
{
	return op->shift.type == ARM64_SFT_LSL || op->ext;
}

static home_t slot_of(const cs_arm64 *arm64, const arm64_op_mem *memory, int i)
{
	int64_t offset = (int64_t)memory->disp + (int64_t)i * 8;

	if (memory->index || arm64->writeback)
		return NOWHERE;
	if (memory->base == ARM64_REG_SP)
		return slot_at(BY_STACK_POINTER, offset);
	return memory->base == ARM64_REG_X29 ?
		       slot_at(BY_FRAME_POINTER, offset) :
		       NOWHERE;
}

/* Its registers come before @access, the operand in brackets. */
static void reduce_access(const cs_insn *decoded, const cs_arm64_op *access,
			  struct instruction *instruction)
{
	const cs_arm64 *arm64 = &decoded->detail->arm64;
	const cs_arm64_op *op = arm64->operands;
	bool stores = decoded->mnemonic[0] == 's';

	/* In [a, b], either could be the pointer, and the other an offset. */
	if (!access->mem.index || is_an_index(access))
		instruction->pointer = whole_register(access->mem.base);
	instruction->offset = access->mem.disp;
	if (decoded->id == ARM64_INS_LDR && !access->mem.index)
		instruction->loaded = operand_of(op).home;
	if (arm64->writeback && access->mem.base == ARM64_REG_SP)
		mark_written(instruction, STACK_POINTER);
	/* An exclusive store gives its status. */
	if (stores && strchr(decoded->mnemonic, 'x'))
		mark_written(instruction, register_of(op));

	for (int i = 0; op + i < access && i < MOST_ACTIONS; i++) {
		home_t slot = slot_of(arm64, &access->mem, i);

		if (stores) {
			add_copy(instruction, slot, operand_of(op + i));
			continue;
		}
		mark_written(instruction, register_of(op + i));
		if (slot != NOWHERE && !strchr(decoded->mnemonic, 's'))
			add_copy(instruction, operand_of(op + i).home,
				 in(slot));
	}
}

static enum flow flow_of(const cs_insn *decoded)
{
	switch (decoded->id) {
	case ARM64_INS_BR:
		return JUMPS;
	case ARM64_INS_BLR:
		return CALLS;
	case ARM64_INS_CBZ:
	case ARM64_INS_CBNZ:
	case ARM64_INS_TBZ:
	case ARM64_INS_TBNZ:
		return BRANCHES;
	case ARM64_INS_RET:
		return RETURNS;
	case ARM64_INS_BRK:
	case ARM64_INS_HLT:
		return STOPS;
	default:
		return GOES_ON;
	}
}

/* ubfx and its kin, by their operands: the result, the source, a position and a width. */
static void reduce_field(const cs_insn *decoded, home_t to,
			 struct instruction *instruction)
{
	const cs_arm64_op *op = decoded->detail->arm64.operands;
	uint64_t position = (uint64_t)op[2].imm,
		 rest = 64 - (uint64_t)op[3].imm;
	bool extracts = strchr(decoded->mnemonic, 'x');

	add_action(instruction, SHIFT_LEFT, SCRATCH, operand_of(&op[1]),
		   immediate(extracts ? rest - position : rest));
	add_action(
		instruction,
		decoded->mnemonic[0] == 's' ? SHIFT_RIGHT_SIGNED : SHIFT_RIGHT,
		to, in(SCRATCH), immediate(extracts ? rest : rest - position));
}

static void reduce_sum(const cs_insn *decoded, home_t to,
		       struct instruction *instruction)
{
	const cs_arm64_op *op = decoded->detail->arm64.operands;
	struct operand b = operand_of(&op[2]);

	if (decoded->id == ARM64_INS_SUB)
		b.constant = -b.constant;
	if (b.home == IMMEDIATE ?
		    is_field_offset((int64_t)b.constant) :
		    decoded->id == ARM64_INS_ADD && is_an_index(&op[2]))
		add_action(instruction, COPY, to, operand_of(&op[1]), b);
}

static void reduce_arithmetic(const cs_insn *decoded, home_t to,
			      struct instruction *instruction)
{
	const cs_arm64_op *op = decoded->detail->arm64.operands;
	struct operand a = operand_of(&op[1]), b = operand_of(&op[2]);

	switch (decoded->id) {
	case ARM64_INS_MOVN:
		add_copy(instruction, to, immediate(~a.constant));
		break;
	case ARM64_INS_MOVZ:
		/* Capstone 5 extends the sign of a 32-bit constant. */
		add_copy(instruction, to,
			 immediate(operand_of(op).home >= 0 ?
					   a.constant :
					   (uint32_t)a.constant));
		break;
	case ARM64_INS_MOV:
	case ARM64_INS_ADR:
	case ARM64_INS_ADRP:
		add_copy(instruction, to, a);
		break;
	case ARM64_INS_AND:
		add_action(instruction, AND, to, a, b);
		break;
	case ARM64_INS_LSL:
		add_action(instruction, SHIFT_LEFT, to, a, b);
		break;
	case ARM64_INS_LSR:
		add_action(instruction, SHIFT_RIGHT, to, a, b);
		break;
	case ARM64_INS_ASR:
		add_action(instruction, SHIFT_RIGHT_SIGNED, to, a, b);
		break;
	case ARM64_INS_UBFX:
	case ARM64_INS_SBFX:
	case ARM64_INS_UBFIZ:
	case ARM64_INS_SBFIZ:
		reduce_field(decoded, to, instruction);
		break;
	case ARM64_INS_CSEL:
		add_action(instruction, EITHER, to, a, b);
		break;
	case ARM64_INS_ORR:
	case ARM64_INS_ADD:
	case ARM64_INS_SUB:
		if (decoded->id == ARM64_INS_ORR && op[1].reg == ARM64_REG_XZR)
			add_copy(instruction, to, b);
		else
			reduce_sum(decoded, to, instruction);
		break;
	default:
		break;
	}
}

static bool only_reads(unsigned int id)
{
	return id == ARM64_INS_CMP || id == ARM64_INS_CMN ||
	       id == ARM64_INS_TST || id == ARM64_INS_CCMP ||
	       id == ARM64_INS_CCMN || id == ARM64_INS_PRFM ||
	       id == ARM64_INS_PRFUM;
}

static bool does_arithmetic(unsigned int id)
{
	return id == ARM64_INS_MUL || id == ARM64_INS_MADD ||
	       id == ARM64_INS_MSUB || id == ARM64_INS_UMULH ||
	       id == ARM64_INS_UDIV || id == ARM64_INS_SDIV ||
	       id == ARM64_INS_SCVTF || id == ARM64_INS_UCVTF ||
	       id == ARM64_INS_NEG;
}

/* A pointer's low bits are tested and masked, but not otherwise used apart. */
static uint32_t numbers_in(const cs_insn *decoded, const cs_arm64_op *op)
{
	ptrdiff_t position = op - decoded->detail->arm64.operands;
	bool is_read = position ? decoded->id != ARM64_INS_LDP :
				  decoded->id == ARM64_INS_CMP ||
					  !strncmp(decoded->mnemonic, "str", 3);

	if (op->type == ARM64_OP_MEM)
		return op->shift.value ?
			       register_bit(whole_register(op->mem.index)) :
			       0;
	if (!is_read || decoded->id == ARM64_INS_AND ||
	    decoded->id == ARM64_INS_ORR)
		return 0;
	/* A product may be added to a pointer. */
	if ((does_arithmetic(decoded->id) && position < 3) || is_an_index(op) ||
	    (op->type == ARM64_OP_REG && whole_register(op->reg) == NOWHERE))
		return register_bit(register_of(op));
	return 0;
}

/* Capstone 4 is often wrong about which registers are written, so it is not asked. */
static void reduce_operands(const cs_insn *decoded,
			    struct instruction *instruction)
{
	const cs_arm64 *arm64 = &decoded->detail->arm64;
	const cs_arm64_op *op = arm64->operands, *end = op + arm64->op_count;

	instruction->flow = flow_of(decoded);
	instruction->takes_own_address = decoded->id == ARM64_INS_ADR ||
					 decoded->id == ARM64_INS_ADRP;
	if (decoded->id == ARM64_INS_CMP)
		instruction->compared = operand_of(&op[1]).constant;
	if (is_no_pointer(instruction->compared))
		instruction->numbers = register_bit(register_of(op));
	for (const cs_arm64_op *each = op; each < end; each++)
		instruction->numbers |= numbers_in(decoded, each);
	if (op == end || only_reads(decoded->id))
		return;
	if (instruction->flow != GOES_ON) {
		instruction->target = operand_of(end - 1).constant;
		if (decoded->id == ARM64_INS_CBZ)
			instruction->zero_if_taken = operand_of(op).home;
		if (instruction->flow != RETURNS &&
		    end[-1].type == ARM64_OP_REG)
			instruction->pointer = register_of(op);
		return;
	}
	for (const cs_arm64_op *each = op; each < end; each++)
		if (each->type == ARM64_OP_MEM) {
			reduce_access(decoded, each, instruction);
			return;
		}
	mark_written(instruction, register_of(op));
	if (operand_of(op).home >= 0 || decoded->id == ARM64_INS_MOVZ)
		reduce_arithmetic(decoded, register_of(op), instruction);
}

static bool is_compare_and_swap(uint32_t word)
{
	return (word & 0x3f207c00) == 0x08207c00;
}

static bool is_other_atomic(uint32_t word)
{
	return (word & 0x3f200c00) == 0x38200000;
}

/*
 * Capstone 4 knows only Armv8.0. The later atomics go through Rn, and give
 * their result in Rt or Rs; most else gives it in Rd, which is where Rt is.
 */
static void guess(const unsigned char *bytes, size_t size,
		  struct instruction *instruction)
{
	uint32_t word = size < INSTRUCTION_SIZE ? 0 : instruction_at(bytes);

	/* Padding, and the branches and returns that check a signature. */
	if (!field_of(word, 28, 25) || field_of(word, 28, 26) == 5)
		return;
	instruction->size = INSTRUCTION_SIZE;
	instruction->flow = GOES_ON;
	if (is_compare_and_swap(word) || is_other_atomic(word))
		instruction->pointer = (home_t)field_of(word, 9, 5);
	instruction->written = 1U << (is_compare_and_swap(word) ?
					      field_of(word, 20, 16) :
					      field_of(word, 4, 0));
	/* As a result, register 31 is the zero register. */
	instruction->written &= ~(1U << STACK_POINTER);
}

/* Capstone 5 tells the forms that set flags apart, and calls a movz a mov. */
static unsigned int id_in_capstone_4(const cs_insn *decoded)
{
#if CS_API_MAJOR >= 5
	switch (decoded->id) {
	case ARM64_INS_ANDS:
		return ARM64_INS_AND;
	case ARM64_INS_ADDS:
		return ARM64_INS_ADD;
	case ARM64_INS_SUBS:
		return ARM64_INS_SUB;
	case ARM64_INS_MOV:
		if (field_of(instruction_at(decoded->bytes), 30, 23) == 0xa5)
			return ARM64_INS_MOVZ;
		break;
	default:
		break;
	}
#endif
	return decoded->id;
}

/* Both versions of Capstone must lead to the same sites, so what only 5 knows is guessed too. */
static void reduce(csh capstone, const cs_insn *decoded,
		   struct instruction *instruction)
{
	const uint32_t word = instruction_at(decoded->bytes);
	const bool is_padding = !(word >> 16),
		   checks_a_signature = (word & 0xfe00f800) == 0xd6000800;
	cs_insn plain = *decoded;

	(void)capstone;
	if (is_padding || checks_a_signature || is_compare_and_swap(word) ||
	    is_other_atomic(word)) {
		*instruction = no_instruction;
		guess(decoded->bytes, INSTRUCTION_SIZE, instruction);
		return;
	}
	plain.id = id_in_capstone_4(decoded);
	reduce_operands(&plain, instruction);
}

const struct cpu arm64_cpu = {
	.arch = CS_ARCH_ARM64,
	.mode = CS_MODE_LITTLE_ENDIAN,
	.stack_pointer = STACK_POINTER,
	.frame_pointer = FRAME_POINTER,
	.result = 0,
	.kept_across_calls = 0x3ff80000 | 1U << STACK_POINTER, /* x19 to x29 */
	.decode_branch = arm64_decode_branch,
	.reduce = reduce,
	.guess = guess,
	.each_cut = arm64_each_cut,
	.each_call = arm64_each_call,
	.each_first_argument = arm64_each_first_argument,
	.find_reference = arm64_find_reference,
};
