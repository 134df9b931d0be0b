// SPDX-License-Identifier: MIT
/* What x86-64's instructions do. */
#include "x86.h"

enum {
	RAX,
	RCX,
	RDX,
	RBX,
	RSP,
	RBP,
	RSI,
	RDI,
	R8
};

#define WHOLE 0x40
#define KNOWN 0x80
#define NAMES(number, whole, ...) \
	[X86_REG_##whole] = KNOWN | WHOLE | (number), PARTS(number, __VA_ARGS__)
#define PARTS(number, a, b, c)                                              \
	[X86_REG_##a] = KNOWN | (number), [X86_REG_##b] = KNOWN | (number), \
	[X86_REG_##c] = KNOWN | (number)
#define NUMBERED(n) NAMES(n, R##n, R##n##D, R##n##W, R##n##B)

/* clang-format off */
static const uint8_t registers[X86_REG_ENDING] = {
	NAMES(RAX, RAX, EAX, AX, AL), [X86_REG_AH] = KNOWN | RAX,
	NAMES(RCX, RCX, ECX, CX, CL), [X86_REG_CH] = KNOWN | RCX,
	NAMES(RDX, RDX, EDX, DX, DL), [X86_REG_DH] = KNOWN | RDX,
	NAMES(RBX, RBX, EBX, BX, BL), [X86_REG_BH] = KNOWN | RBX,
	NAMES(RSP, RSP, ESP, SP, SPL), NAMES(RBP, RBP, EBP, BP, BPL),
	NAMES(RSI, RSI, ESI, SI, SIL), NAMES(RDI, RDI, EDI, DI, DIL),
	NUMBERED(8), NUMBERED(9), NUMBERED(10), NUMBERED(11),
	NUMBERED(12), NUMBERED(13), NUMBERED(14), NUMBERED(15),
};
/* clang-format on */

/* The register that @name is, or is a part of. */
static home_t register_of(unsigned int name)
{
	return name < X86_REG_ENDING && registers[name] ? registers[name] & 15 :
							  NOWHERE;
}

static home_t whole_register(unsigned int name)
{
	return name < X86_REG_ENDING && registers[name] & WHOLE ?
		       register_of(name) :
		       NOWHERE;
}

static home_t slot_of(const cs_x86_op *op)
{
	if (op->type != X86_OP_MEM || op->mem.index || op->mem.segment)
		return NOWHERE;
	if (op->mem.base == X86_REG_RSP)
		return slot_at(BY_STACK_POINTER, op->mem.disp);
	return op->mem.base == X86_REG_RBP ?
		       slot_at(BY_FRAME_POINTER, op->mem.disp) :
		       NOWHERE;
}

static struct operand operand_of(const cs_x86_op *op)
{
	if (op->type == X86_OP_IMM)
		return immediate((uint64_t)op->imm);
	if (op->size != sizeof(uint64_t))
		return in(NOWHERE);
	return in(op->type == X86_OP_REG ? whole_register(op->reg) :
					   slot_of(op));
}

/* With no base and no table, a scaled index is the pointer itself. */
static unsigned int shift_in(const x86_op_mem *memory)
{
	return memory->base || !is_field_offset(memory->disp) ?
		       0 :
		       ptrtag_width_((uint64_t)memory->scale) - 1;
}

/* In [a + b], either could be the pointer, and the other an offset. */
static home_t pointer_in(const x86_op_mem *memory)
{
	if (memory->segment == X86_REG_FS || memory->segment == X86_REG_GS ||
	    (memory->index && memory->scale == 1) ||
	    !is_field_offset(memory->disp))
		return NOWHERE;
	return whole_register(shift_in(memory) ? memory->index : memory->base);
}

static bool touches_no_memory(unsigned int id)
{
	return id == X86_INS_LEA ||
	       (id >= X86_INS_PREFETCH && id <= X86_INS_PREFETCHW);
}

static bool only_reads(unsigned int id)
{
	return id == X86_INS_CMP || id == X86_INS_TEST || id == X86_INS_BT;
}

static void reduce_flow(const cs_insn *decoded, struct instruction *instruction)
{
	const cs_x86_op *op = decoded->detail->x86.operands;

	switch (decoded->id) {
	case X86_INS_RET:
		instruction->flow = RETURNS;
		return;
	case X86_INS_INT3:
	case X86_INS_HLT:
	case X86_INS_UD2:
#if CS_API_MAJOR < 5
	case X86_INS_UD2B:
#else
	case X86_INS_UD1:
#endif
		instruction->flow = STOPS;
		return;
	case X86_INS_CALL:
		instruction->flow = CALLS;
		break;
	case X86_INS_JMP:
		instruction->flow = JUMPS;
		break;
	default:
		if (decoded->mnemonic[0] != 'j')
			return;
		instruction->flow = BRANCHES;
	}
	/* A call's return undoes its push. */
	instruction->written = 0;
	if (op->type == X86_OP_IMM)
		instruction->target = (uint64_t)op->imm;
	else if (op->type == X86_OP_REG)
		instruction->pointer = whole_register(op->reg);
}

static void reduce_address(const cs_insn *decoded, home_t to,
			   struct instruction *instruction)
{
	const x86_op_mem *memory = &decoded->detail->x86.operands[1].mem;

	instruction->takes_own_address = memory->base == X86_REG_RIP;
	if (instruction->takes_own_address)
		add_copy(instruction, to,
			 immediate(decoded->address + decoded->size +
				   (uint64_t)memory->disp));
	else if (shift_in(memory))
		add_action(instruction, SHIFT_LEFT, to, in(pointer_in(memory)),
			   immediate(shift_in(memory)));
	else
		add_action(instruction, COPY, to, in(pointer_in(memory)),
			   immediate((uint64_t)memory->disp));
}

static void reduce_arithmetic(const cs_insn *decoded, home_t to,
			      struct instruction *instruction)
{
	const cs_x86_op *op = decoded->detail->x86.operands;
	struct operand b = operand_of(&op[1]);

	switch (decoded->id) {
	case X86_INS_MOV:
	case X86_INS_MOVABS:
		add_copy(instruction, to, b);
		break;
	case X86_INS_LEA:
		reduce_address(decoded, to, instruction);
		break;
	case X86_INS_AND:
		add_action(instruction, AND, to, in(to), b);
		break;
	case X86_INS_BZHI:
		add_action(instruction, KEEP_LOW_BITS, to, b,
			   operand_of(&op[2]));
		break;
	case X86_INS_SHL:
		add_action(instruction, SHIFT_LEFT, to, in(to), b);
		break;
	case X86_INS_SHR:
		add_action(instruction, SHIFT_RIGHT, to, in(to), b);
		break;
	case X86_INS_SAR:
		add_action(instruction, SHIFT_RIGHT_SIGNED, to, in(to), b);
		break;
	case X86_INS_SUB:
	case X86_INS_ADD:
	case X86_INS_OR:
		if (decoded->id == X86_INS_SUB)
			b.constant = -b.constant;
		if (b.home == IMMEDIATE && is_field_offset((int64_t)b.constant))
			add_action(instruction, COPY, to, in(to), b);
		break;
	default:
		if (!strncmp(decoded->mnemonic, "cmov", strlen("cmov")))
			add_action(instruction, EITHER, to, in(to), b);
	}
}

static void reduce_result(const cs_insn *decoded,
			  struct instruction *instruction)
{
	const cs_x86_op *op = decoded->detail->x86.operands;
	home_t to = operand_of(op).home;

	if (to >= 0)
		reduce_arithmetic(decoded, to, instruction);
	else if (decoded->id == X86_INS_MOV && op[0].type == X86_OP_REG &&
		 op[1].type == X86_OP_IMM)
		add_copy(instruction, register_of(op->reg), operand_of(&op[1]));
	if (!instruction->nr_actions)
		add_copy(instruction, slot_of(op), in(NOWHERE));
}

static bool does_arithmetic(unsigned int id)
{
	return id == X86_INS_IMUL || id == X86_INS_MUL || id == X86_INS_DIV ||
	       id == X86_INS_IDIV || id == X86_INS_CVTSI2SD ||
	       id == X86_INS_NEG;
}

/* A pointer's low bits are tested and masked, but not otherwise used apart. */
static uint32_t numbers_in(const cs_insn *decoded, const cs_x86_op *op)
{
	if (op->type == X86_OP_MEM)
		return op->mem.scale > 1 && !shift_in(&op->mem) ?
			       register_bit(register_of(op->mem.index)) :
			       0;
	if (op->type != X86_OP_REG || !(op->access & CS_AC_READ))
		return 0;
	if (does_arithmetic(decoded->id) ||
	    (op->size < sizeof(uint64_t) && decoded->id != X86_INS_TEST &&
	     decoded->id != X86_INS_AND && decoded->id != X86_INS_XOR))
		return register_bit(register_of(op->reg));
	return 0;
}

static void reduce(csh capstone, const cs_insn *decoded,
		   struct instruction *instruction)
{
	const cs_x86 *x86 = &decoded->detail->x86;
	uint8_t nr_read, nr_written = 0;
	cs_regs read, written;

	for (const cs_x86_op *op = x86->operands;
	     op < x86->operands + x86->op_count && decoded->id != X86_INS_NOP;
	     op++) {
		if (op->type == X86_OP_MEM && !touches_no_memory(decoded->id)) {
			instruction->pointer = pointer_in(&op->mem);
			instruction->pointer_shift =
				(uint8_t)shift_in(&op->mem);
		}
		instruction->numbers |= numbers_in(decoded, op);
	}
	if (decoded->id == X86_INS_CMP)
		instruction->compared = operand_of(&x86->operands[1]).constant;
	if (is_no_pointer(instruction->compared))
		instruction->numbers |=
			register_bit(operand_of(x86->operands).home);
	if (only_reads(decoded->id))
		return;
	cs_regs_access(capstone, decoded, read, &nr_read, written, &nr_written);
	while (nr_written--)
		instruction->written |=
			register_bit(register_of(written[nr_written]));
	/* Capstone 4 leaves out some of what these write. */
	if (decoded->id == X86_INS_CMPXCHG || decoded->id == X86_INS_SYSCALL)
		instruction->written |= 1U << RAX;

	reduce_flow(decoded, instruction);
	if (instruction->flow == GOES_ON && x86->op_count >= 2)
		reduce_result(decoded, instruction);
}

const struct cpu x86_cpu = {
	.arch = CS_ARCH_X86,
	.mode = CS_MODE_64,
	.stack_pointer = RSP,
	.frame_pointer = RBP,
	.result = RAX,
	.kept_across_calls = 1U << RBX | 1U << RSP | 1U << RBP | 0xf000,
	.decode_branch = x86_decode_branch,
	.reduce = reduce,
	.each_cut = x86_each_cut,
	.each_call = x86_each_call,
	.each_first_argument = x86_each_first_argument,
	.find_reference = x86_find_reference,
};
