// SPDX-License-Identifier: MIT
#include "values.h"

/* A value that is narrower than this cannot grow into an address again. */
#define FEWEST_USEFUL_BITS (FEWEST_ADDRESS_BITS - 12)

/* They are kept in order of home, so that equal sets look alike. */
void set_value(struct values *values, home_t home, struct value value)
{
	struct value *at = values->known, *end = at + values->count;

	while (at < end && at->home < home)
		at++;
	if (at < end && at->home == home) {
		memmove(at, at + 1, (size_t)(--end - at) * sizeof(*at));
		values->count--;
	}
	if (!value.kind || values->count == MOST_VALUES)
		return;
	memmove(at + 1, at, (size_t)(end - at) * sizeof(*at));
	value.home = home;
	*at = value;
	values->count++;
}

static home_t depends_on(const struct cpu *cpu, home_t home)
{
	if (is_slot_of(home, BY_STACK_POINTER))
		return cpu->stack_pointer;
	return is_slot_of(home, BY_FRAME_POINTER) ? cpu->frame_pointer : home;
}

void forget_registers(struct values *values, const struct cpu *cpu,
		      uint32_t registers)
{
	size_t kept = 0;

	for (size_t i = 0; i < values->count; i++)
		if (!((registers | BIT(SCRATCH)) &
		      BIT(depends_on(cpu, values->known[i].home))))
			values->known[kept++] = values->known[i];
	values->count = kept;
}

static struct value constant(uint64_t bits)
{
	return (struct value){ .kind = CONSTANT, .bits = bits };
}

/* What @value is once it has only the bits of @mask. */
static struct value cut(struct value value, enum value_kind kind, uint64_t mask)
{
	bool is_useful = __builtin_popcountll(mask) >= FEWEST_USEFUL_BITS &&
			 (mask | ALIGNMENT_BITS) != UINT64_MAX;

	value.kind = is_useful ? kind : UNKNOWN;
	value.bits = mask;
	return value;
}

static struct value masked(struct value a, struct value b, uint64_t here)
{
	if (a.kind == CONSTANT && b.kind == CONSTANT)
		return constant(a.bits & b.bits);
	if (a.kind < b.kind) {
		struct value first = a;

		a = b;
		b = first;
	}
	if (a.kind == CONSTANT)
		return cut((struct value){ .cut_at = here, .is_masked = true },
			   CUT, a.bits);
	if (b.kind != CONSTANT)
		return a;
	return cut(a, b.bits >> 63 ? a.kind : CUT, a.bits & b.bits);
}

static struct value shifted(struct value a, enum operation operation,
			    uint64_t by, uint64_t here)
{
	enum value_kind kind = operation == SHIFT_RIGHT ? CUT : CUT_SIGNED;

	if (by > 63)
		return (struct value){ 0 };
	if (operation == SHIFT_LEFT && !a.kind)
		return (struct value){ .kind = RAISED,
				       .bits = UINT64_MAX << by };
	if (operation == SHIFT_LEFT)
		return a.kind == CONSTANT ? constant(a.bits << by) :
					    cut(a, a.kind, a.bits << by);
	if (a.kind == CONSTANT && (kind == CUT || !(a.bits >> 63)))
		return constant(a.bits >> by);
	if (a.kind == CUT && !(a.bits >> 63))
		return cut(a, CUT, a.bits >> by);
	if (a.kind == CUT || a.kind == kind)
		return cut(a, kind, a.bits >> by);
	return cut((struct value){ .cut_at = here,
				   .is_masked = a.kind == RAISED },
		   kind, UINT64_MAX >> by);
}

static struct value result_of(enum operation operation, struct value a,
			      struct value b, uint64_t here)
{
	switch (operation) {
	case COPY:
		return a.kind == CONSTANT ? constant(a.bits + b.bits) : a;
	case EITHER:
		return a.kind ? a : b;
	case AND:
		return masked(a, b, here);
	default:
		break;
	}
	if (b.kind != CONSTANT)
		return (struct value){ 0 };
	if (operation == KEEP_LOW_BITS)
		return masked(a, constant(ptrtag_low_mask_(b.bits & 63)), here);
	return shifted(a, operation, b.bits, here);
}

static struct value value_of(const struct values *values,
			     struct operand operand)
{
	return operand.home == IMMEDIATE ? constant(operand.constant) :
					   value_in(values, operand.home);
}

void execute(struct values *values, const struct cpu *cpu,
	     const struct instruction *instruction, uint64_t address,
	     bool may_begin)
{
	for (const struct action *action = instruction->actions;
	     action < instruction->actions + instruction->nr_actions;
	     action++) {
		struct value result = { 0 };

		if (may_begin || value_in(values, action->a.home).kind ||
		    value_in(values, action->b.home).kind)
			result = result_of(action->operation,
					   value_of(values, action->a),
					   value_of(values, action->b),
					   address);
		if (action->to < NR_REGISTERS)
			forget_registers(values, cpu, 1U << action->to);
		set_value(values, action->to, result);
	}
	forget_registers(values, cpu, instruction->written);
}
