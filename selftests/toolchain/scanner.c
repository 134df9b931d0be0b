// SPDX-License-Identifier: GPL-2.0
/*
 * scanner safe|SCHEME: the only references to some objects are tagged words.
 * It exits with 1 if LeakSanitizer, or with -DBOEHM the collector, loses one.
 * "safe" tries each scanner_safe layout, with its largest tag and least object.
 */
#include <ptrtag.h>
#include <stdlib.h>
#include <string.h>

#define OBJECTS 400

#ifdef BOEHM
#include <gc/gc.h>

static int collected;

static void note_collected(void *object, void *unused)
{
	(void)object;
	(void)unused;
	collected++;
}

static void *allocate(size_t size)
{
	void *object = GC_MALLOC(size);

	GC_REGISTER_FINALIZER(object, note_collected, NULL, NULL, NULL);
	return object;
}

static int lost(void)
{
	GC_gcollect();
	GC_invoke_finalizers();
	return collected > 0;
}
#else
#define GC_INIT()
#define allocate malloc
#define lost() 0 /* LeakSanitizer looks at exit */
#endif

static volatile ptrtag_word roots[OBJECTS];

int main(int argc, char **argv)
{
	bool safe = argc > 1 && !strcmp(argv[1], "safe");
	int packed = 0;

	GC_INIT();
	if (!safe)
		setenv("PTRTAG_SCHEME", argv[1], 1);
	for (unsigned int i = 0; i < OBJECTS; i++) {
		const struct ptrtag_needs needs = {
			.tag_bits = 1 + i % 3,
			.align = 8,
			.int_bits = i / 3 % 2,
			.doubles = i / 6 % 2,
			.scanner_safe = safe,
		};
		struct ptrtag_scheme s;
		ptrtag_word w;

		if (ptrtag_select(&needs, &s))
			continue;
		if (!ptrtag_pack(s, allocate((size_t)1 << s.tag_bits),
				 ptrtag_tag_max(s), &w))
			return 2;
		roots[packed++].bits = w.bits;
	}
	return packed < OBJECTS / 3 ? 2 : lost();
}
