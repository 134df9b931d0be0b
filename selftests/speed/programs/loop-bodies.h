/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The loops, included once for each way of working on words. The includer
 * defines NAMED(), the type WAY of `way`, and the operations in capitals.
 */

PTRTAG_BODY uint64_t NAMED(count)(WAY way, const struct loop_input *in)
{
	const ptrtag_word *words = in->words;
	uint64_t found = 0;

	for (size_t i = 0, n = in->items; i < n; i++)
		found += HAS_TAG(false, words[i], PAIR_TAG);
	return found;
}

PTRTAG_BODY uint64_t NAMED(sum)(WAY way, const struct loop_input *in)
{
	const ptrtag_word *words = in->words;
	uint64_t total = 0;

	for (size_t i = 0, n = in->items; i < n; i++)
		if (HAS_TAG(false, words[i], PAIR_TAG))
			total += ((struct pair *)PTR_AS(false, words[i],
							PAIR_TAG))
					 ->car.bits;
	return total;
}

PTRTAG_BODY uint64_t NAMED(chase)(WAY way, const struct loop_input *in)
{
	ptrtag_word w = in->words[0];
	uint64_t total = 0;

	for (size_t n = in->items; n; n--) {
		total += TAG(w);
		w = ((struct pair *)PTR(w))->cdr;
	}
	return total;
}

PTRTAG_BODY uint64_t NAMED(interpret)(WAY way, const struct loop_input *in)
{
	ptrtag_word stack[8] = { { 0 } }, *top = stack + 1,
		    locals[4] = { in->words[0] };
	const struct instruction *program = in->program, *next = program;

	for (;;) {
		struct instruction now = *next++;

		switch (now.opcode) {
		case PUSH:
			*++top = FROM_INT(now.operand);
			break;
		case LOAD:
			*++top = locals[now.operand];
			break;
		case STORE:
			locals[now.operand] = *top--;
			break;
		case ADD:
			top--;
			if (!ARE_INTS(top[0], top[1]) ||
			    !INT_ADD(top[0], top[1], top))
				return 0;
			break;
		case LESS:
			top--;
			if (!ARE_INTS(top[0], top[1]))
				return 0;
			*top = FROM_INT(INT_LESS(top[0], top[1]));
			break;
		case CAR:
			if (!HAS_TAG(true, *top, PAIR_TAG))
				return 0;
			*top = ((struct pair *)PTR_AS(true, *top, PAIR_TAG))
				       ->car;
			break;
		case CDR:
			if (!HAS_TAG(true, *top, PAIR_TAG))
				return 0;
			*top = ((struct pair *)PTR_AS(true, *top, PAIR_TAG))
				       ->cdr;
			break;
		case IS_PAIR:
			*top = FROM_INT(HAS_TAG(true, *top, PAIR_TAG));
			break;
		case JUMP_IF:
			if (top--->bits != FROM_INT(0).bits)
				next = program + now.operand;
			break;
		case HALT:
			return (uint64_t)TO_INT(*top);
		}
	}
}

#undef NAMED
#undef WAY
#undef TAG
#undef PTR
#undef HAS_TAG
#undef PTR_AS
#undef ARE_INTS
#undef FROM_INT
#undef TO_INT
#undef INT_ADD
#undef INT_LESS
