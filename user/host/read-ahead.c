// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "read-ahead.h"

#define MOST_HELPERS 7
/* Fewer are parsed sooner than a thread starts. */
#define OBJECTS_FOR_A_HELPER 64

struct job {
	struct parsed_object *objects;
	size_t n;
	atomic_size_t next;
};

static void *work(void *argument)
{
	struct job *job = argument;

	for (size_t i; (i = job->next++) < job->n;)
		parse_object(&job->objects[i]);
	return NULL;
}

/* The calling thread works too, so all gets done even if no helper can be started. */
void parse_objects(struct parsed_object *objects, size_t n)
{
	size_t wanted = MIN(n / OBJECTS_FOR_A_HELPER, MOST_HELPERS),
	       started = 0;
	struct job job = { objects, n, 0 };
	pthread_t helpers[MOST_HELPERS];
	cpu_set_t cpus;

	if (wanted && !sched_getaffinity(0, sizeof(cpus), &cpus))
		wanted = MIN(wanted, (size_t)CPU_COUNT(&cpus) - 1);
	/* Seed jansson's hash function now, before the threads could race to do it. */
	json_object_seed(0);
	while (started < wanted &&
	       !pthread_create(&helpers[started], NULL, work, &job))
		started++;
	work(&job);
	while (started)
		pthread_join(helpers[--started], NULL);
}
