// SPDX-License-Identifier: GPL-2.0
/* subject ACT: one thing that a program does with its memory. It prints what the test compares. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB (1UL << 20)
#define LOW_48 0xffffffffffffUL
#define OWN_HINT ((void *)0x200000000)

static sigjmp_buf caught;

static void *map(void *hint, size_t size, int protection)
{
	return mmap(hint, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static const char *height(const void *p)
{
	return p == MAP_FAILED ? "failed" : (uintptr_t)p >> 48 ? "high" : "low";
}

__attribute__((noinline)) static int load(uintptr_t address)
{
	return *(volatile char *)address; /* the faulting line */
}

static int cut(void)
{
	return load((uintptr_t)calloc(1, 1) & LOW_48);
}

static void *cut_in_thread(void *unused)
{
	cut();
	return unused;
}

static void *show_stack(void *unused)
{
	printf("stack:%s ", height(&unused));
	return NULL;
}

static void in_thread(void *(*function)(void *))
{
	pthread_t thread;

	pthread_create(&thread, NULL, function, NULL);
	pthread_join(thread, NULL);
}

/* The second half is in the way, so the first cannot grow in place. */
static int show_places(void)
{
	char *two = map(NULL, 2 * MIB, PROT_READ | PROT_WRITE), *grown;
	int segment = shmget(IPC_PRIVATE, MIB, 0600);

	*two = 7;
	grown = mremap(two, MIB, 8 * MIB, MREMAP_MAYMOVE);
	in_thread(show_stack);
	printf("malloc:%s mmap:%s mremap:%s:%d shmat:%s hint:%s\n",
	       height(malloc(1)), height(two), height(grown), *grown,
	       height(shmat(segment, NULL, 0)),
	       map(OWN_HINT, MIB, PROT_READ) == OWN_HINT ? "kept" : "lost");
	return shmctl(segment, IPC_RMID, NULL);
}

static void escape(int number)
{
	siglongjmp(caught, number);
}

/* As a collector's write barrier, and a runtime's null check. */
static int fault_on_purpose(void)
{
	char *guard = map(NULL, MIB, PROT_NONE);

	signal(SIGSEGV, escape);
	for (volatile int i = 0; i < 200; i++)
		if (!sigsetjmp(caught, 1))
			return load(i % 2 ? (uintptr_t)guard : 8) + 1;
	return 0;
}

static int in_child(int (*act)(void))
{
	if (!fork())
		_exit(act());
	wait(NULL);
	return 0;
}

static int use_after_unmap(void)
{
	char *p = map(NULL, MIB, PROT_READ);

	munmap(p, MIB);
	return load((uintptr_t)p);
}

static int run(const char *act)
{
	uintptr_t heap = (uintptr_t)calloc(1, 16);

	if (!strcmp(act, "places"))
		return show_places();
	if (!strcmp(act, "cut"))
		return cut();
	if (!strcmp(act, "cut-in-child"))
		return in_child(cut);
	if (!strcmp(act, "on-purpose"))
		return fault_on_purpose();
	if (!strcmp(act, "death-test"))
		return in_child(use_after_unmap);
	if (!strcmp(act, "unmapped"))
		return use_after_unmap();
	if (!strcmp(act, "unmapped-if-high"))
		return heap >> 48 ? use_after_unmap() : 0;
	if (!strcmp(act, "overflow"))
		return load(heap + 32) & 0;
	if (!strcmp(act, "brk"))
		return sbrk(4 * MIB) == (void *)-1;
	if (!strcmp(act, "pages"))
		return munmap((char *)map(NULL, MIB, PROT_READ) + 4096, 4096) !=
		       0;
	if (!strcmp(act, "far"))
		return mmap((void *)(1UL << 44), MIB, PROT_READ,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
			    0) == MAP_FAILED;

	if (!strcmp(act, "cut-in-thread"))
		in_thread(cut_in_thread);
	else if (!strcmp(act, "cut-and-free"))
		free((void *)(heap & LOW_48));
	else if (!strcmp(act, "assert") && heap >> 48)
		abort();
	else if (!strcmp(act, "hang") && heap >> 48)
		pause();
	else if (!strcmp(act, "misprint"))
		printf("same\n%d\n", (heap & LOW_48) == heap);
	else if (!strcmp(act, "print-address"))
		printf("%lx\n", (unsigned long)heap);
	return 0;
}

int main(int argc, char **argv)
{
	return argc != 2 || run(argv[1]);
}
