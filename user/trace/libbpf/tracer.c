// SPDX-License-Identifier: MIT
#include <bpf/bpf.h>
#include <string.h>
#include <trace.skel.h>

#include "loading.h"

#define EVENTS_AT_A_TIME 1000
/* The word of struct bpf_prog_info that has this count. Linux 5.10's header ends before it. */
#define RECURSION_MISSES \
	(offsetof(struct bpf_prog_info, run_cnt) / sizeof(uint64_t) + 1)

struct tracer {
	struct trace_options options;
	struct trace_bpf *bpf;
	struct ring_buffer *ring;
	size_t events_left;
};

static bool is_named(const struct bpf_program *program, const char *prefix)
{
	return !strncmp(bpf_program__name(program), prefix, strlen(prefix));
}

/* The hooks on these calls cost most, and are for high mappings alone. */
static bool hooks_a_mapping_call(const struct bpf_program *program)
{
	const char *name = bpf_program__name(program);

	return strstr(name, "_mmap") || strstr(name, "_mremap") ||
	       strstr(name, "_shmat");
}

static bool is_wanted(const struct bpf_program *program,
		      const struct trace_options *options,
		      const struct ptrtag_facts *host)
{
	if (is_named(program, "x32_"))
		return options->x32_calls;
	if (is_named(program, "on_fork"))
		return options->only_followed;
	return !hooks_a_mapping_call(program) ||
	       host->user_bits_max != host->user_bits_default;
}

/* @unwanted is the form of the system-call hooks that is left out. */
static struct trace_bpf *attach(const struct trace_options *options,
				struct settings settings,
				const struct ptrtag_facts *host,
				const char *unwanted, struct error *error)
{
	struct trace_bpf *bpf = trace_bpf__open();
	struct bpf_program *program;

	if (!bpf) {
		explain_failure("open the BPF programs", error);
		return NULL;
	}
	bpf->rodata->window_end = settings.window_end;
	bpf->rodata->pid_namespace = settings.pid_namespace;
	bpf->rodata->only_followed = options->only_followed;
	bpf->rodata->va_bits = host->va_bits ?: host->user_bits_default + 1;
	bpf->rodata->signature_bits = host->pac_mask;
	bpf_map__set_max_entries(bpf->maps.events, options->buffer_bytes);
	bpf_object__for_each_program(program, bpf->obj)
		bpf_program__set_autoload(
			program, !is_named(program, unwanted) &&
					 is_wanted(program, options, host));

	if (trace_bpf__load(bpf))
		explain_failure("load the BPF programs", error);
	else if (!bpf->bss) /* libbpf takes any failed probe for an old kernel */
		set_error(error, "cannot map the BPF programs' counters");
	else if (trace_bpf__attach(bpf))
		explain_failure("attach to a hook", error);
	else
		return bpf;
	trace_bpf__destroy(bpf);
	return NULL;
}

/* A negative result stops libbpf, which has already taken this event. */
static int take_event(void *context, void *event, size_t size)
{
	struct tracer *tracer = context;

	(void)size;
	tracer->options.show(event, tracer->options.context);
	return --tracer->events_left ? 0 : -EAGAIN;
}

struct tracer *start_tracer(const struct trace_options *options,
			    const struct ptrtag_facts *host,
			    struct error *error)
{
	struct settings settings;
	struct tracer *tracer;

	if (!prepare_loading(&settings, host, error))
		return NULL;
	tracer = calloc(1, sizeof(*tracer));
	if (!tracer) {
		set_error(error, "out of memory");
		return NULL;
	}
	tracer->options = *options;
	tracer->bpf = attach(options, settings, host, "kprobe_", error) ?:
			      attach(options, settings, host, "fexit_", error);
	if (tracer->bpf) {
		tracer->ring =
			ring_buffer__new(bpf_map__fd(tracer->bpf->maps.events),
					 take_event, tracer, NULL);
		if (tracer->ring)
			return tracer;
		explain_failure("map the buffer", error);
	}
	trace_bpf__destroy(tracer->bpf);
	free(tracer);
	return NULL;
}

bool tracer_follow(struct tracer *tracer, int pidfd, struct error *error)
{
	return !bpf_map_update_elem(bpf_map__fd(tracer->bpf->maps.followed),
				    &pidfd, &(uint32_t){ 0 }, BPF_ANY) ||
	       explain_failure("follow the process", error);
}

int tracer_fd(const struct tracer *tracer)
{
	return ring_buffer__epoll_fd(tracer->ring);
}

void tracer_show_some(struct tracer *tracer)
{
	tracer->events_left = EVENTS_AT_A_TIME;
	ring_buffer__consume(tracer->ring);
}

/* The kernel skips a program that is already running on that CPU. */
static uint64_t skipped_runs(const struct trace_bpf *bpf)
{
	struct bpf_program *program;
	uint64_t total = 0;

	bpf_object__for_each_program(program, bpf->obj) {
		uint64_t info[RECURSION_MISSES + 1] = { 0 };
		uint32_t size = sizeof(info);

		if (bpf_program__autoload(program) &&
		    !bpf_obj_get_info_by_fd(bpf_program__fd(program), info,
					    &size))
			total += info[RECURSION_MISSES];
	}
	return total;
}

struct losses stop_tracer(struct tracer *tracer)
{
	struct trace_bpf *bpf = tracer->bpf;
	struct losses losses;

	trace_bpf__detach(bpf);
	tracer->events_left = SIZE_MAX;
	ring_buffer__consume(tracer->ring);
	losses = (struct losses){ bpf->bss->lost_events, skipped_runs(bpf),
				  bpf->bss->lost_children };

	ring_buffer__free(tracer->ring);
	trace_bpf__destroy(bpf);
	free(tracer);
	return losses;
}
