// SPDX-License-Identifier: GPL-2.0
/* act ACTION...: does each thing that ps and trace look for. Status 99: one failed. */
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "support/act.h"
#include "support/truth.h"

#define X32_CALL(number) syscall(0x40000000 | (number), 0)
#define X32_GETPID 39
#define X32_EXIT_GROUP 231
#define PROT_TAGGED 0x20

extern const char
	__executable_start[]; // NOLINT(bugprone-reserved-identifier): the linker's
static size_t page;

static void must(bool done)
{
	if (!done)
		_exit(99);
}

static char *high(uint64_t pages)
{
	return (char *)(uintptr_t)(HIGH_ADDRESS + pages * page);
}

static void *map_at(void *address, size_t size, int protection)
{
	return mmap(address, size, protection,
		    MAP_PRIVATE | MAP_ANONYMOUS |
			    (address ? MAP_FIXED_NOREPLACE : 0),
		    -1, 0);
}

static void *map_high(void *pages)
{
	must(map_at(high((uintptr_t)pages), page, PROT_READ) ==
	     high((uintptr_t)pages));
	return NULL;
}

static void high_mmap(void)
{
	map_high(0);
	must(map_at(high(0), page, PROT_READ) == MAP_FAILED); /* is no event */
}

static void high_mremap(void)
{
	must(mremap(map_at(NULL, page, PROT_READ), page, 2 * page,
		    MREMAP_MAYMOVE | MREMAP_FIXED, high(10)) == high(10));
}

static void high_shmat(void)
{
	int id = shmget(IPC_PRIVATE, 3 * page, 0600);

	must(shmat(id, high(32), 0) == high(32) && !shmctl(id, IPC_RMID, NULL));
}

/* Stacks are randomised, so the last page of the window is free. */
static void straddle(void)
{
	char *start = (char *)(uintptr_t)BIT(true_default_bits()) - page;

	must(map_at(start, 2 * page, PROT_NONE) == start);
}

static void in_thread(void)
{
	pthread_t thread;

	must(!pthread_create(&thread, NULL, map_high, (void *)40) &&
	     !pthread_join(thread, NULL));
}

/* The grandchild acts once the command itself has gone. */
static void in_orphan(void)
{
	int ends[2];
	char byte;

	must(!pipe(ends));
	if (fork())
		return;
	if (!fork()) {
		close(ends[1]);
		must(!read(ends[0], &byte, 1));
		map_high((void *)50);
	}
	_exit(0);
}

static void flood(void)
{
	for (int i = 0; i < FLOOD; i++) {
		map_high(0);
		munmap(high(0), page);
	}
}

static void ordinary(void)
{
	char *p = map_at(NULL, page, PROT_READ);

	must(mremap(p, page, 99 * page, MREMAP_MAYMOVE) != MAP_FAILED);
	map_at((void *)UINTPTR_MAX, page, PROT_READ);
	prctl(PR_GET_DUMPABLE);
}

static void tagging_on(void)
{
	must(opt_in_to_tags());
}

static void mte_on(void)
{
	must(opt_in_to_mte());
}

static void crash_child(uint64_t address)
{
	int status = 0;

	if (!fork()) {
		if (address == 1)
			raise(SIGSEGV);
		_exit(*(volatile char *)(uintptr_t)address);
	}
	must(wait(&status) > 0 && WIFSIGNALED(status));
}

static void ordinary_crashes(void)
{
	crash_child(1);
	crash_child(8);
	crash_child(UINT64_MAX);
}

static void tagged_crash(void)
{
	crash_child((uintptr_t)&page | BIT(55) | BIT(60));
}

/* Where the top byte is ignored, it is not what went wrong. */
static void crashes_on_a_tagged_heap(void)
{
	char *gone = map_at(NULL, page, PROT_READ);

	must(!munmap(gone, page));
	crash_child((uintptr_t)gone | UINT64_C(0xb4) << 56);
	crash_child(UINT64_C(0x0a) << 56 | 8);
}

static void jump_to_a_signed_pointer(void)
{
	int status = 0;

	if (!fork())
		((void (*)(void))((uintptr_t)ordinary |
				  (uintptr_t)BITS(54, 53)))();
	must(wait(&status) > 0 && WIFSIGNALED(status));
}

static void tag_check_crash(void)
{
	crash_child((uintptr_t)map_at(NULL, page, PROT_READ | PROT_TAGGED) |
		    BIT(56));
}

/* An instruction that the kernel does not emulate, but steps in a page of its own. */
static __attribute__((noinline)) void probed(void)
{
	volatile char frame[64];

	frame[0] = 1;
	frame[63] = frame[0];
}

static void hit_a_uprobe(void)
{
	struct perf_event_attr probe = {
		.size = sizeof(probe),
		.uprobe_path = (uintptr_t) "/proc/self/exe",
		.probe_offset =
			(uintptr_t)probed - (uintptr_t)__executable_start,
	};
	FILE *type = fopen("/sys/bus/event_source/devices/uprobe/type", "re");
	char line[16];

	must(type && fgets(line, sizeof(line), type));
	probe.type = (uint32_t)strtoul(line, NULL, 10);
	must(syscall(SYS_perf_event_open, &probe, 0, -1, -1, 0) >= 0);
	probed();
}

static void x32_calls(void)
{
	X32_CALL(X32_GETPID);
	syscall(-1);
	X32_CALL(X32_EXIT_GROUP);
}

static void hostile_name(void)
{
	must(!prctl(PR_SET_NAME, HOSTILE_NAME));
}

static void stop_parent(void)
{
	must(!kill(getppid(), SIGSTOP));
}

static void wake_parent(void)
{
	must(!kill(getppid(), SIGCONT));
}

static void stop(void)
{
	must(!raise(SIGSTOP));
}

static void exit_7(void)
{
	_exit(7);
}

#define ACTION(name)        \
	{                   \
#name, name \
	}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} actions[] = { ACTION(high_mmap),
			ACTION(high_mremap),
			ACTION(high_shmat),
			ACTION(straddle),
			ACTION(in_thread),
			ACTION(in_orphan),
			ACTION(flood),
			ACTION(ordinary),
			ACTION(tagging_on),
			ACTION(mte_on),
			ACTION(ordinary_crashes),
			ACTION(tagged_crash),
			ACTION(crashes_on_a_tagged_heap),
			ACTION(jump_to_a_signed_pointer),
			ACTION(hit_a_uprobe),
			ACTION(tag_check_crash),
			ACTION(x32_calls),
			ACTION(hostile_name),
			ACTION(stop_parent),
			ACTION(wake_parent),
			ACTION(stop),
			ACTION(exit_7) };

	page = (size_t)getpagesize();
	for (int i = 1; i < argc; i++) {
		bool known = false;

		if (strchr(argv[i], '/'))
			execv(argv[i], argv + i);
		for_each(action, actions) {
			if (!strcmp(argv[i], action->name)) {
				action->run();
				known = true;
			}
		}
		must(known);
	}
	return 0;
}
