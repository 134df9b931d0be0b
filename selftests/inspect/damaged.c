// SPDX-License-Identifier: GPL-2.0
/* This very program, whole, cut short, and with its bytes changed. */
#include <elf.h>
#include <fcntl.h>
#include <kselftest_harness.h>
#include <sys/sendfile.h>

#include "common/random.h"
#include "verdict/verdict.h"
#include "support/platforms.h"

#define HEAD 2048

PTRTAG_DECLARE(needs, .tag_bits = 13, .align = 32, .int_bits = 17);

/* clang-format off */
FIXTURE(copy) { int fd; off_t size, note_at; char head[HEAD]; struct program program; struct error error; };
	/* clang-format on */

#define READ()                         \
	(free_program(&self->program), \
	 read_program(self->fd, &self->program, &self->error))

FIXTURE_SETUP(copy)
{
	int original = open("/proc/self/exe", O_RDONLY);
	const char *note;

	self->fd = memfd_create("copy", 0);
	self->size = sendfile(self->fd, original, NULL, 1 << 30);
	ASSERT_EQ(HEAD, pread(self->fd, self->head, HEAD, 0));
	note = memmem(self->head, HEAD, &needs_note_, sizeof(needs_note_));
	ASSERT_NE(NULL, note);
	self->note_at = note - self->head;
	if (READ() != READ_WHOLE && strstr(self->error.text, "built without"))
		SKIP(return, "this build has no libelf");
}

FIXTURE_TEARDOWN(copy)
{
	free_program(&self->program);
}

#define POKE(member, value)                                    \
	ASSERT_EQ(4, pwrite(self->fd, &(uint32_t){ value }, 4, \
			    self->note_at +                    \
				    offsetof(struct ptrtag_note_, member)))

TEST_F(copy, whole)
{
	ASSERT_EQ(READ_WHOLE, READ());
	ASSERT_EQ(1, self->program.nr_declarations);
	EXPECT_EQ(needs.tag_bits, self->program.declarations[0].needs.tag_bits);
	EXPECT_EQ(needs.align, self->program.declarations[0].needs.align);
	EXPECT_EQ(needs.int_bits, self->program.declarations[0].needs.int_bits);
}

TEST_F(copy, cut_anywhere_is_called_truncated)
{
	for (off_t size = self->size - 1; size >= SELFMAG;
	     size -= size > HEAD ? size / 9 : 1) {
		ASSERT_EQ(0, ftruncate(self->fd, size));
		ASSERT_EQ(READ_FAILED, READ());
		ASSERT_NE(NULL, strstr(self->error.text, "truncated"))
		TH_LOG("%s", self->error.text);
	}
}

TEST_F(copy, a_damaged_note_is_an_error)
{
	POKE(declaration.needs.align, 3);
	EXPECT_EQ(READ_FAILED, READ());
	POKE(declaration.needs.align, 4);
	POKE(declaration_size, 1 << 20);
	EXPECT_EQ(READ_FAILED, READ());
	POKE(declaration_size, 8);
	EXPECT_EQ(READ_FAILED, READ());
}

TEST_F(copy, a_newer_note_is_not_called_safe)
{
	struct ptrtag_facts host;
	struct verdict verdict;

	ptrtag_detect(&host);
	for (int way = 0; way < 3; way++) {
		POKE(type, way == 0 ? 2 : 1);
		POKE(declaration.fixed, way == 1 ? PTRTAG_LAST_KIND + 1 : 0);
		POKE(declaration.needs.reserved, way == 2);
		ASSERT_EQ(READ_WHOLE, READ());
		verdict = judge(&self->program, &host, THIS_MACHINE);
		EXPECT_EQ(CANNOT_TELL, verdict.answer);
		EXPECT_STREQ("unknown", tagging_name(&self->program, &verdict));
	}
}

TEST_F(copy, changed_bytes_give_an_answer_or_a_reason)
{
	size_t outcomes[READ_FAILED + 1] = { 0 };
	uint64_t seed = 1;

	for (int try = 0; try < 500; try++) {
		char head[HEAD];
		enum read_result result;

		memcpy(head, self->head, HEAD);
		for (int i = 0; i < 4; i++)
			head[next_random(&seed) % (self->note_at + 128)] =
				(char)next_random(&seed);
		ASSERT_EQ(HEAD, pwrite(self->fd, head, HEAD, 0));
		*self->error.text = '\0';
		result = READ();
		outcomes[result]++;
		ASSERT_EQ(result == READ_WHOLE, !*self->error.text);
	}
	EXPECT_GT(outcomes[READ_WHOLE], 0);
	EXPECT_GT(outcomes[READ_FAILED], 0);
}

TEST_HARNESS_MAIN
