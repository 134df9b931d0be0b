// SPDX-License-Identifier: MIT
#include "checks.h"
#include "common/print.h"

void downgrade(struct verdict *verdict, enum answer answer, const char *format,
	       ...)
{
	va_list args;

	if (answer <= verdict->answer)
		return;
	verdict->answer = answer;
	verdict->obstacle = NULL;
	va_start(args, format);
	vsnprintf(verdict->reason, sizeof(verdict->reason), format, args);
	va_end(args);
}

void require_feature(struct verdict *verdict, const char *who, const char *fact,
		     enum ptrtag_state state, enum answer without)
{
	if (state < PTRTAG_AVAILABLE)
		downgrade(verdict,
			  state == PTRTAG_UNKNOWN ? CANNOT_TELL : without,
			  "%s needs %s, which is %s", who, fact,
			  ptrtag_state_name(state));
}

struct ptrtag_facts process_facts(const struct program *program,
				  const struct ptrtag_facts *host)
{
	struct ptrtag_facts facts = *host;

	/* No process of that program starts on a narrower host. */
	if (!program->is_file ||
	    (host->word_bits && host->word_bits < program->abi.word_bits))
		return facts;
	if (program->abi.word_bits == 32) {
		facts.user_bits_max = facts.user_bits_default = 32;
		facts.tbi = facts.lam = facts.pointer_masking = PTRTAG_ABSENT;
	}
	facts.word_bits = program->abi.word_bits;
	/* The program itself then belies a promise of an untagged heap. */
	if (program->marks & MARK(HWASAN))
		facts.heap_tags_in_use |= TOP_BYTE;
	else if (program->marks &
		 (MARK(MTE_HEAP) | MARK(MTE_STACK) | MARK(MTE_GLOBALS)))
		facts.heap_tags_in_use |= facts.heap_tag_mask & MTE_TAG_BITS;
	facts.heap_tag_mask |= facts.heap_tags_in_use;
	return facts;
}

struct verdict judge(const struct program *program,
		     const struct ptrtag_facts *host, enum host_place place)
{
	static const struct {
		check_fn *check;
		bool needs_a_file, needs_this_machine;
	} checks[] = {
		{ check_loading, true, false },
		{ check_declarations, false, false },
		{ check_marks, true, false },
		{ check_assumptions, false, false },
		{ check_this_machine, true, true },
	};
	struct verdict verdict = { .tagging = CANNOT_TELL };

	if (program->is_file && !check_abi(&verdict, program, host))
		return verdict;
	for_each(each, checks)
		if ((program->is_file || !each->needs_a_file) &&
		    (place == THIS_MACHINE || !each->needs_this_machine))
			each->check(&verdict, program, host);
	return verdict;
}

int exit_status_of(const size_t answers[NR_ANSWERS])
{
	if (answers[CANNOT_TELL])
		return EXIT_TROUBLE;
	return answers[AT_RISK] || answers[WILL_NOT_RUN] ? EXIT_NO : EXIT_YES;
}

const char *answer_name(enum answer answer)
{
	static const char *const names[] = { "runs", "cannot tell", "at risk",
					     "will not run" };

	return names[answer];
}

const char *tagging_name(const struct program *program,
			 const struct verdict *verdict)
{
	static const char *const names[] = {
		[RUNS] = "safe", [CANNOT_TELL] = "unknown", [WILL_NOT_RUN] = "unsafe"
	};

	return declares_tagging(program) ? names[verdict->tagging] :
					   "not declared";
}
