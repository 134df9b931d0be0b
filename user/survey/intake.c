// SPDX-License-Identifier: MIT
/* While the helpers parse one batch, the caller's thread fills the other. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "intake.h"
#include "split.h"

#define BATCH_ITEMS 2048
#define BATCH_BYTES (3 * REPORT_MAX_BYTES)
#define MOST_HELPERS 7
#define SCRATCH_BYTES (32 << 10)

struct item {
	struct origin origin;
	const char *text; /* NULL if it has failed already */
	size_t length;
	bool is_read;
	struct problem problem;
	struct report report;
};

struct batch {
	struct item items[BATCH_ITEMS];
	char text[BATCH_BYTES];
	size_t nr_items, nr_bytes;
	atomic_size_t next;
	pthread_t helpers[MOST_HELPERS];
	int nr_helpers;
};

struct intake {
	struct fleet *fleet;
	const char *file;
	struct batch batches[2], *filling, *parsing;
	json_malloc_t callers_malloc;
	json_free_t callers_free;
};

/* A report is some 200 small objects that die together; malloc took a third of the time. */
static _Thread_local struct scratch {
	_Alignas(16) char bytes[SCRATCH_BYTES];
	size_t used;
} * scratch;

static void *scratch_alloc(size_t size)
{
	void *p = scratch->bytes + scratch->used;

	if (size >= SCRATCH_BYTES - scratch->used)
		return or_out_of_memory(malloc(size));
	scratch->used += roundup(size, 16);
	return p;
}

static void scratch_free(void *p)
{
	if ((uintptr_t)p - (uintptr_t)scratch->bytes >= SCRATCH_BYTES)
		free(p);
}

static void *parse_items(void *argument)
{
	struct batch *batch = argument;
	struct scratch own;

	scratch = &own;
	for (size_t i; (i = batch->next++) < batch->nr_items;) {
		struct item *item = &batch->items[i];

		own.used = 0;
		if (item->text)
			item->is_read = report_parse(&item->report, item->text,
						     item->length,
						     item->origin.line,
						     &item->problem);
	}
	scratch = NULL;
	return NULL;
}

static void finish_batch(struct batch *batch)
{
	parse_items(batch);
	while (batch->nr_helpers)
		pthread_join(batch->helpers[--batch->nr_helpers], NULL);
}

static void merge_batch(struct fleet *fleet, struct batch *batch)
{
	for (const struct item *item = batch->items;
	     item < batch->items + batch->nr_items; item++) {
		if (item->is_read)
			fleet_add(fleet, &item->report, item->origin);
		else
			fleet_fail(fleet, item->origin, item->report.host,
				   item->problem.text);
	}
	batch->nr_items = batch->nr_bytes = 0;
}

/* What a helper cannot be started for, finish_batch() does. */
static void start_batch(struct batch *batch)
{
	cpu_set_t cpus;
	int wanted = sched_getaffinity(0, sizeof(cpus), &cpus) ?
			     MOST_HELPERS :
			     MIN(CPU_COUNT(&cpus) - 1, MOST_HELPERS);

	batch->next = 0;
	while (batch->nr_helpers < wanted &&
	       batch->nr_items > BATCH_ITEMS / 16 &&
	       !pthread_create(&batch->helpers[batch->nr_helpers], NULL,
			       parse_items, batch))
		batch->nr_helpers++;
}

static void swap_batches(struct intake *intake)
{
	struct batch *done = intake->parsing;

	finish_batch(done);
	start_batch(intake->filling);
	merge_batch(intake->fleet, done);
	intake->parsing = intake->filling;
	intake->filling = done;
}

static struct item *new_item(struct intake *intake, size_t line, size_t length)
{
	struct item *item;

	if (intake->filling->nr_items == BATCH_ITEMS ||
	    length > BATCH_BYTES - intake->filling->nr_bytes)
		swap_batches(intake);
	item = &intake->filling->items[intake->filling->nr_items++];
	item->origin = (struct origin){ intake->file, line };
	item->text = NULL;
	item->is_read = false;
	*item->report.host = '\0';
	return item;
}

static void add_piece(const char *text, size_t length, size_t line,
		      void *context)
{
	struct intake *intake = context;
	struct item *item = new_item(intake, line, length);

	item->text = memcpy(intake->filling->text + intake->filling->nr_bytes,
			    text, length);
	item->length = length;
	intake->filling->nr_bytes += length;
}

static void add_failure(const char *why, size_t line, void *context)
{
	complain(&new_item(context, line, 0)->problem, "%s", why);
}

struct intake *intake_start(struct fleet *fleet)
{
	struct intake *intake = or_out_of_memory(calloc(1, sizeof(*intake)));

	intake->fleet = fleet;
	intake->filling = &intake->batches[0];
	intake->parsing = &intake->batches[1];
	json_object_seed(0);
	json_get_alloc_funcs(&intake->callers_malloc, &intake->callers_free);
	json_set_alloc_funcs(scratch_alloc, scratch_free);
	return intake;
}

void intake_fail(struct intake *intake, const char *path, const char *why)
{
	intake->file = fleet_keep(intake->fleet, path);
	add_failure(why, 0, intake);
}

void intake_file(struct intake *intake, const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) :
				     dup(STDIN_FILENO);

	if (fd < 0) {
		intake_fail(intake, path, strerror(errno));
		return;
	}
	intake->file = fleet_keep(intake->fleet, path);
	split_reports(fd, &(struct splitter_output){ add_piece, add_failure,
						     intake });
	close(fd);
}

void intake_finish(struct intake *intake)
{
	swap_batches(intake);
	swap_batches(intake);
	json_set_alloc_funcs(intake->callers_malloc, intake->callers_free);
	free(intake);
}
