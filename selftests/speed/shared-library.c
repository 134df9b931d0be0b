// SPDX-License-Identifier: GPL-2.0
/* What another language pays: the exported symbols against the inline code. */
#include <dlfcn.h>

#include "common/random.h"
#include "targets.h"

#define ROUNDS 21
#define TAG 1

struct input {
	struct ptrtag_scheme scheme;
	struct ptrtag_tagset set;
	ptrtag_word *words;
	size_t n;
};

static __typeof__(ptrtag_tag) *exported_tag;
static __typeof__(ptrtag_ptr) *exported_ptr;
static __typeof__(ptrtag_pack) *exported_pack;
static __typeof__(ptrtag_count) *exported_count;

#define PASSES(way, tag, ptr, pack, count)                                    \
	static uint64_t tag_##way(const void *input)                          \
	{                                                                     \
		const struct input in = *(const struct input *)input;         \
		uint64_t found = 0;                                           \
                                                                              \
		for (size_t i = 0; i < in.n; i++)                             \
			found += tag(in.scheme, in.words[i]) == TAG;          \
		return found;                                                 \
	}                                                                     \
	static uint64_t repack_##way(const void *input)                       \
	{                                                                     \
		const struct input in = *(const struct input *)input;         \
		ptrtag_word w = { 0 };                                        \
		uint64_t sum = 0;                                             \
                                                                              \
		for (size_t i = 0; i < in.n; i++)                             \
			if (pack(in.scheme, ptr(in.scheme, in.words[i]), TAG, \
				 &w))                                         \
				sum += w.bits;                                \
		return sum;                                                   \
	}                                                                     \
	static uint64_t count_##way(const void *input)                        \
	{                                                                     \
		const struct input *in = input;                               \
                                                                              \
		return count(in->scheme, in->words, in->n, &in->set);         \
	}

PASSES(inline, ptrtag_tag, ptrtag_ptr, ptrtag_pack, ptrtag_count)
PASSES(exported, exported_tag, exported_ptr, exported_pack, exported_count)

static void *exported(const char *name)
{
	char path[PATH_MAX];
	void *library = dlopen(built(path, "../libptrtag.so"), RTLD_NOW);
	void *symbol = library ? dlsym(library, name) : NULL;

	if (!symbol)
		give_up("%s", dlerror());
	return symbol;
}

static void compare(struct figure *figure, const char *name, size_t n,
		    pass_fn *inlined, pass_fn *called)
{
	const struct ptrtag_needs needs = { .tag_bits = 3, .align = 8 };
	struct trial trial = { .rounds = ROUNDS, .items = n };
	struct input in = { .n = n };
	uint64_t seed = 1;

	in.words = trial_alloc(&trial, n, sizeof(*in.words));
	if (!in.words || ptrtag_select(&needs, &in.scheme))
		give_up("cannot make %zu words", n);
	for (size_t i = 0; i < n; i++)
		in.words[i] = ptrtag_pack_unchecked(in.scheme, &in.words[i],
						    next_random(&seed) % 8);
	ptrtag_tagset_add(&in.set, TAG);
	snprintf(trial.name, sizeof(trial.name), "%s-%zu", name, n);
	trial_add(&trial, "inline", inlined, &in);
	trial_add(&trial, "exported", called, &in);
	measure_trial(figure, &trial);
}

double measure_shared_library(void)
{
	static const size_t sizes[] = { 100, 10000000 };
	struct figure figure = { 0 };

	exported_tag = exported("ptrtag_tag");
	exported_ptr = exported("ptrtag_ptr");
	exported_pack = exported("ptrtag_pack");
	exported_count = exported("ptrtag_count");
	for_each(n, sizes) {
		compare(&figure, "tag", *n, tag_inline, tag_exported);
		compare(&figure, "repack", *n, repack_inline, repack_exported);
		compare(&figure, "count", *n, count_inline, count_exported);
	}
	return figure.worst;
}
