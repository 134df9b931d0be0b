// SPDX-License-Identifier: MIT
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "fit.h"
#include "lib/facts.h"

#define LARGE_BSS (256 << 20)
#define SHADOW_MEMORY \
	(MARK(ASAN) | MARK(HWASAN) | MARK(LSAN) | MARK(MSAN) | MARK(TSAN))

/* The first reason for the worst outlook is kept. */
PRINTF_LIKE(3)
static void object(struct fit *fit, enum outlook outlook, const char *format,
		   ...)
{
	va_list args;

	if (outlook <= fit->outlook)
		return;
	fit->outlook = outlook;
	va_start(args, format);
	vsnprintf(fit->reason, sizeof(fit->reason), format, args);
	va_end(args);
}

static void require(struct fit *fit, const char *who, const char *fact,
		    enum ptrtag_state state, enum outlook without)
{
	if (state < PTRTAG_AVAILABLE)
		object(fit, state == PTRTAG_UNKNOWN ? CANNOT_TELL : without,
		       "%s needs %s, which is %s", who, fact,
		       ptrtag_state_name(state));
}

static bool runs_only_known_abis(const char *arch)
{
	return !strcmp(arch, "x86_64") || !strcmp(arch, "aarch64") ||
	       !strcmp(arch, "riscv64");
}

/* Returns whether the host's facts apply to this binary at all. */
static bool fit_abi(struct fit *fit, const struct abi *abi,
		    const struct ptrtag_facts *host)
{
	if (!*host->arch)
		object(fit, CANNOT_TELL, "arch is unknown");
	else if (!abi->native && runs_only_known_abis(host->arch))
		object(fit, WILL_NOT_RUN,
		       "it is for ELF machine %u, and arch is %s", abi->machine,
		       host->arch);
	else if (!abi->native)
		object(fit, CANNOT_TELL,
		       "ptrtag does not know the %u-bit ELF machine %u",
		       abi->word_bits, abi->machine);
	else if (!fnmatch(abi->native, host->arch, 0))
		return true;
	else if (fnmatch(abi->compat, host->arch, 0))
		object(fit, WILL_NOT_RUN, "it is for %s, and arch is %s",
		       abi->name, host->arch);
	else if (!abi->compat_fact)
		object(fit, CANNOT_TELL, "not every %s host runs %s programs",
		       host->arch, abi->name);
	else
		require(fit, "it", abi->compat_fact,
			strcmp(abi->compat_fact, "x32") ? host->ia32 :
							  host->x32,
			WILL_NOT_RUN);
	return abi->native && !fnmatch(abi->compat, host->arch, 0) &&
	       *host->arch;
}

/*
 * A position-independent program starts two thirds of the way up the default
 * window, and the stack and the libraries need room above it.
 */
static void fit_size(struct fit *fit, const struct binary *binary,
		     const struct ptrtag_facts *host)
{
	unsigned int window =
		binary->abi.word_bits == 32 ? 32 : host->user_bits_default;
	unsigned int at_most = window ?: host->user_bits_max ?: 64;
	uint64_t gib = binary->span >> 30;

	if (binary->span > ptrtag_low_mask_(at_most))
		object(fit, WILL_NOT_RUN,
		       "it takes %" PRIu64
		       " GiB of addresses, and the host gives it only %u bits",
		       gib, at_most);
	else if (binary->span > ptrtag_low_mask_(window ?: 32) / 4)
		object(fit, CANNOT_TELL,
		       "it takes %" PRIu64
		       " GiB of addresses, which the host may not have in one piece",
		       gib);
}

static void fit_segments(struct fit *fit, const struct binary *binary,
			 const struct ptrtag_facts *host)
{
	if (!host->page_size)
		object(fit, CANNOT_TELL, "page_size is unknown");
	else if (host->page_size > binary->max_page_size)
		object(fit, WILL_NOT_RUN,
		       "it loads on pages of at most %" PRIu64
		       " bytes, and page_size is %u",
		       binary->max_page_size, host->page_size);

	if (binary->fixed_address_bits > (host->user_bits_max ?: 32))
		object(fit, host->user_bits_max ? WILL_NOT_RUN : CANNOT_TELL,
		       "it loads at a %u-bit address, which the host %s",
		       binary->fixed_address_bits,
		       host->user_bits_max ? "does not have" : "may not have");
	if (binary->covers_null)
		object(fit, WILL_NOT_RUN,
		       "it loads at address 0, which Linux keeps unmapped");
	fit_size(fit, binary, host);
}

static void fit_marks(struct fit *fit, const struct binary *binary,
		      const struct ptrtag_facts *host)
{
	bool x86 = !strcmp(host->arch, "x86_64"),
	     arm64 = !strcmp(host->arch, "aarch64");

	/* Its instructions are undefined without the hardware. A tagged heap is only a wish. */
	if (binary->marks & (MARK(MTE_STACK) | MARK(MTE_GLOBALS)))
		require(fit, "its tagging of the stack or globals", "mte",
			host->mte,
			host->mte == PTRTAG_ABSENT ? WILL_NOT_RUN :
						     CANNOT_TELL);

	/* On x86 it also has a mode that uses page aliases instead. */
	if (binary->marks & MARK(HWASAN))
		require(fit, "HWASan", x86 ? "lam" : "tagged_addr_abi",
			x86 ? host->lam : host->tagged_addr_abi,
			x86 ? CANNOT_TELL : WILL_NOT_RUN);

	if (binary->marks & SHADOW_MEMORY && binary->abi.word_bits == 64 &&
	    host->user_bits_default != (x86   ? 47 :
					arm64 ? 48 :
						UINT32_MAX))
		object(fit, CANNOT_TELL,
		       "a sanitizer supports few address layouts, and this host's may not be one");
}

struct ptrtag_facts process_facts(const struct binary *binary,
				  const struct ptrtag_facts *host)
{
	struct ptrtag_facts facts = *host;

	if (binary->abi.word_bits == 32) {
		facts.user_bits_max = facts.user_bits_default = 32;
		facts.tbi = facts.lam = facts.pointer_masking = PTRTAG_ABSENT;
	}
	facts.word_bits = binary->abi.word_bits;
	/* The binary itself then belies a promise of an untagged heap. */
	if (binary->marks & MARK(HWASAN))
		facts.heap_tags_in_use |= TOP_BYTE;
	else if (binary->marks &
		 (MARK(MTE_HEAP) | MARK(MTE_STACK) | MARK(MTE_GLOBALS)))
		facts.heap_tags_in_use |= facts.heap_tag_mask & MTE_TAG_BITS;
	facts.heap_tag_mask |= facts.heap_tags_in_use;
	return facts;
}

static enum ptrtag_kind choose_for(const struct declaration *declared,
				   const struct ptrtag_facts *facts,
				   const struct ptrtag_needs *needs)
{
	struct ptrtag_abi_ abi = ptrtag_this_abi_();
	struct ptrtag_scheme s;

	abi.kinds &= kinds_of(declared);
	return ptrtag_choose_(facts, needs, &s, abi) ? PTRTAG_NO_SCHEME :
						       s.kind;
}

/* The kindest host that the facts allow, if the program also switches untagging on. */
static struct ptrtag_facts at_best(struct ptrtag_facts facts,
				   const struct ptrtag_needs *needs)
{
	/* A narrow host is kind to addresses, and a wide one to a pool. */
	unsigned int width = needs->pool_bits ? facts.user_bits_max ?: 64 : 32;

	facts.user_bits_default = facts.user_bits_default ?: width;
	facts.user_bits_max = facts.user_bits_max ?: facts.user_bits_default;
	if (facts.heap_tag_mask == PTRTAG_MASK_UNKNOWN)
		facts.heap_tag_mask = 0;
	if (facts.tbi == PTRTAG_UNKNOWN || facts.lam == PTRTAG_UNKNOWN ||
	    facts.lam >= PTRTAG_AVAILABLE ||
	    facts.pointer_masking == PTRTAG_UNKNOWN ||
	    facts.pointer_masking >= PTRTAG_AVAILABLE)
		facts.ignored_mask = BITS(63, 57);
	return facts;
}

static void explain_misfit(struct fit *fit, enum outlook outlook,
			   const struct declaration *declared,
			   const struct ptrtag_facts *facts,
			   const struct ptrtag_needs *needs)
{
	enum ptrtag_kind kind = declared->fixed;
	struct ptrtag_verdict verdict;
	int fewest = 65;

	/* Of those that could meet the needs, the one that loses fewest bits. */
	for_each_kind(each) {
		ptrtag_explain(facts, needs, each, &verdict);
		if (!declared->fixed &&
		    !ptrtag_misfit_(each, needs, facts->word_bits) &&
		    __builtin_popcountll(verdict.lost) < fewest) {
			fewest = __builtin_popcountll(verdict.lost);
			kind = each;
		}
	}
	kind = kind			     ?:
		       needs->hardware_untag ? PTRTAG_HW_TAG :
	       needs->doubles		     ? PTRTAG_NAN_BOX :
					       PTRTAG_LOW_BITS;
	ptrtag_explain(facts, needs, kind, &verdict);
	object(fit, outlook, "%s%s %s",
	       declared->fixed ? "its scheme " :
				 "no scheme is safe for its needs: ",
	       ptrtag_kind_name(kind), verdict.reason);
}

static void fit_declarations(struct fit *fit, const struct binary *binary,
			     const struct ptrtag_facts *host)
{
	const struct ptrtag_facts facts = process_facts(binary, host);

	fit->tagging = binary->declares_newer ? CANNOT_TELL : RUNS;
	for (size_t i = 0; i < binary->nr_declarations; i++) {
		const struct declaration *declared = &binary->declarations[i];
		struct ptrtag_needs needs = declared->needs;
		const struct ptrtag_facts best = at_best(facts, &needs);
		enum outlook outlook = WILL_NOT_RUN;

		fit->schemes[i] = choose_for(declared, &facts, &needs);
		if (fit->schemes[i])
			continue;
		if (choose_for(declared, &best, &needs) ||
		    (!declared->fixed &&
		     declared->kinds & ~PTRTAG_KNOWN_KINDS_))
			outlook = CANNOT_TELL;
		explain_misfit(fit, outlook, declared, &facts, &needs);
		fit->tagging = MAX(fit->tagging, outlook);
	}
	if (binary->declares_newer)
		object(fit, CANNOT_TELL,
		       "its ptrtag note is newer than this ptrtag");
}

struct fit fit_binary(const struct binary *binary,
		      const struct ptrtag_facts *host)
{
	struct fit fit = { .tagging = CANNOT_TELL };

	if (binary->other_system) {
		object(&fit, WILL_NOT_RUN, "it is for %s, not Linux",
		       binary->other_system);
	} else if (fit_abi(&fit, &binary->abi, host)) {
		fit_segments(&fit, binary, host);
		fit_declarations(&fit, binary, host);
		fit_marks(&fit, binary, host);
	}
	return fit;
}

static bool can_commit(uint64_t bytes)
{
	void *p;

	/* A 32-bit ptrtag cannot ask for so much. */
	if (bytes > SIZE_MAX / 4 && PTRTAG_WORD_BITS == 32)
		return true;
	p = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return p != MAP_FAILED && !munmap(p, (size_t)bytes);
}

void fit_this_machine(struct fit *fit, const struct binary *binary)
{
	if (*binary->interpreter && access(binary->interpreter, X_OK))
		object(fit,
		       errno == ENOENT || errno == ENOTDIR || errno == EACCES ?
			       WILL_NOT_RUN :
			       CANNOT_TELL,
		       "its ELF interpreter %s: %s", binary->interpreter,
		       strerror(errno));
	if (binary->largest_bss > LARGE_BSS && !can_commit(binary->largest_bss))
		object(fit, WILL_NOT_RUN,
		       "it starts with %" PRIu64
		       " MiB of memory, which this machine refuses",
		       binary->largest_bss >> 20);
}

const char *outlook_name(enum outlook outlook)
{
	static const char *const names[] = { "runs", "cannot tell",
					     "will not run" };

	return names[outlook];
}

const char *tagging_name(const struct binary *binary, const struct fit *fit)
{
	static const char *const names[] = { "safe", "unknown", "unsafe" };

	return declares_tagging(binary) ? names[fit->tagging] : "not declared";
}

uint64_t declared_layout(const struct binary *binary,
			 const struct declaration *declaration)
{
	if (ptrtag_misfit_(declaration->fixed, &declaration->needs,
			   binary->abi.word_bits))
		return 0;
	return ptrtag_geometry_(declaration->fixed, &declaration->needs,
				binary->abi.word_bits)
		.id;
}
