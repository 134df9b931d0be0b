// SPDX-License-Identifier: MIT
/* Running the iterators, and merging threads and mappings into processes. */
#include <bpf/bpf.h>
#include <ps.skel.h>
#include <unistd.h>

#include "loading.h"

static bool iterate(struct bpf_program *program, FILE *sightings,
		    struct error *error)
{
	struct bpf_link *link = bpf_program__attach_iter(program, NULL);
	int fd = link ? bpf_iter_create(bpf_link__fd(link)) : -1;
	ssize_t length = -1;
	char buffer[4096];

	while (fd >= 0 && (length = read(fd, buffer, sizeof(buffer)))) {
		/* EAGAIN: the kernel walked a million objects without output. */
		if (length < 0 && errno != EAGAIN)
			break;
		/* A memory stream that cannot grow sets no error flag. */
		if (length > 0 && !fwrite(buffer, (size_t)length, 1, sightings))
			break;
	}
	if (length)
		explain_failure("walk the processes", error);
	if (fd >= 0)
		close(fd);
	bpf_link__destroy(link);
	return !length;
}

static bool gather(FILE *sightings, struct settings settings,
		   struct error *error)
{
	struct ps_bpf *bpf = ps_bpf__open();
	bool ok;

	if (!bpf)
		return explain_failure("open the BPF programs", error);
	bpf->rodata->window_end = settings.window_end;
	bpf->rodata->pid_namespace = settings.pid_namespace;
	ok = (!ps_bpf__load(bpf) ||
	      explain_failure("load the BPF programs", error)) &&
	     iterate(bpf->progs.each_thread, sightings, error) &&
	     iterate(bpf->progs.each_mapping, sightings, error);
	ps_bpf__destroy(bpf);
	return ok;
}

static int by_pid_and_address(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	if (a->who.pid != b->who.pid)
		return a->who.pid < b->who.pid ? -1 : 1;
	return (a->last_address > b->last_address) -
	       (a->last_address < b->last_address);
}

static void merge(struct census *census, const struct sighting *next,
		  const struct sighting *end)
{
	while (next < end) {
		struct process process = { .who = next->who };

		for (; next < end && next->who.pid == process.who.pid; next++) {
			process.uses |= next->uses;
			/* Each thread may bring the same mapping. */
			process.high_mappings += next->last_address !=
						 process.last_address;
			process.last_address = next->last_address;
		}
		census->usage.processes++;
		for (enum use use = 0; use < NR_USES; use++)
			census->usage.of[use] += process.uses >> use & 1;
		if (process.uses)
			census->processes[census->nr_processes++] = process;
	}
}

bool take_census(struct census *census, const struct ptrtag_facts *host,
		 struct error *error)
{
	struct settings settings;
	char *bytes = NULL;
	size_t size = 0, n;
	FILE *sightings;
	bool ok, whole;

	if (!prepare_loading(&settings, host, error))
		return false;
	sightings = open_memstream(&bytes, &size);
	if (!sightings)
		return set_error(error, "out of memory");
	ok = gather(sightings, settings, error);
	whole = !fclose(sightings) && bytes;

	n = size / sizeof(struct sighting);
	*census = (struct census){
		.usage.counted = true,
		.processes = ok && whole ?
				     calloc(n + 1, sizeof(struct process)) :
				     NULL
	};
	if (census->processes) {
		qsort(bytes, n, sizeof(struct sighting), by_pid_and_address);
		merge(census, (struct sighting *)bytes,
		      (struct sighting *)bytes + n);
	}
	free(bytes);
	return census->processes || (ok && set_error(error, "out of memory"));
}
