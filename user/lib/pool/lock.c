// SPDX-License-Identifier: MIT
/* A range's lock, which a fork must not catch in another thread's hands. */
#include "range.h"

/* Some microseconds, which is as long as the lock is mostly held. */
#define SHORT_WAIT 100
/* Some tenths of a second: only a holder that cannot run at all outlasts it. */
#define WAIT_WITHOUT_SYSTEM_CALL (1U << 22)

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct ptrtag_range_ *open_ranges;
static bool has_fork_handlers;

static void spin_once(void)
{
#if defined(__x86_64__) || defined(__i386__)
	__builtin_ia32_pause();
#elif defined(__aarch64__)
	__asm__ volatile("isb");
#endif
}

void ptrtag_range_lock(struct ptrtag_range_ *range)
{
	unsigned int tries = range->resident ? WAIT_WITHOUT_SYSTEM_CALL :
					       SHORT_WAIT;

	while (pthread_mutex_trylock(&range->mutex)) {
		if (!tries--) {
			pthread_mutex_lock(&range->mutex);
			return;
		}
		spin_once();
	}
}

void ptrtag_range_unlock(struct ptrtag_range_ *range)
{
	pthread_mutex_unlock(&range->mutex);
}

static void lock_all(void)
{
	pthread_mutex_lock(&list_mutex);
	for (struct ptrtag_range_ *each = open_ranges; each; each = each->next)
		pthread_mutex_lock(&each->mutex);
}

static void unlock_all(void)
{
	for (struct ptrtag_range_ *each = open_ranges; each; each = each->next)
		pthread_mutex_unlock(&each->mutex);
	pthread_mutex_unlock(&list_mutex);
}

static void add_fork_handlers(void)
{
	has_fork_handlers = !pthread_atfork(lock_all, unlock_all, unlock_all);
}

bool ptrtag_lock_open(struct ptrtag_range_ *range)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, add_fork_handlers);
	if (!has_fork_handlers)
		return false;
	pthread_mutex_init(&range->mutex, NULL);
	pthread_mutex_lock(&list_mutex);
	range->next = open_ranges;
	range->link = &open_ranges;
	if (open_ranges)
		open_ranges->link = &range->next;
	open_ranges = range;
	pthread_mutex_unlock(&list_mutex);
	return true;
}

void ptrtag_lock_close(struct ptrtag_range_ *range)
{
	pthread_mutex_lock(&list_mutex);
	*range->link = range->next;
	if (range->next)
		range->next->link = range->link;
	pthread_mutex_unlock(&list_mutex);
	pthread_mutex_destroy(&range->mutex);
}
