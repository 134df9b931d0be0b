// SPDX-License-Identifier: GPL-2.0
/* Each command, with each of its system calls and allocations failing once. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>

#include "host/report.h"
#include "support/fault-kinds.h"
#include "support/host.h"
#include "support/sandbox.h"
#include "support/spawn.h"

#define COMMAND "ptrtag-failing"
#define OLD_TEXT "what was there\n"
#define REPORT(host, bits)                                                  \
	"{\"format\": 1, \"host\": \"" host                                 \
	"\", \"arch\": \"x86_64\", \"word_bits\": 64, \"page_size\": 4096," \
	"\"user_bits_max\": " #bits                                         \
	", \"user_bits_default\": 47, \"heap_tag_mask\": \"0x0\"}\n"
#define FLEET REPORT("a", 47) REPORT("b", 56) REPORT("a", 47)

PTRTAG_DECLARE(needs, .tag_bits = 16, .align = 8);

static char directory[] = "/tmp/ptrtag-faults-XXXXXX";

struct job {
	const char *arguments, *input;
	const char *output; /* the file that it writes, in the directory */
	/* For a result that varies. Otherwise it must equal the clean run's. */
	bool (*is_sound)(const char *result, const char *clean);
	const char *program; /* if it is not COMMAND */
};

static char *path_of(const char *name)
{
	static char path[sizeof(directory) + NAME_MAX + 1];

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	return path;
}

static void put_file(const char *name, const char *text)
{
	close(creat(path_of(name), 0600));
	write_file(path_of(name), text);
}

/* Removes the files, and returns how many there were. */
static int empty_directory(void)
{
	DIR *entries = opendir(directory);
	int count = 0;

	for (const struct dirent *entry; (entry = readdir(entries));)
		count += !unlink(path_of(entry->d_name));
	closedir(entries);
	return count;
}

static char *text_of(const char *name)
{
	FILE *file = fopen(path_of(name), "re");
	char *text = NULL;

	if (!file || getdelim(&text, &(size_t){ 0 }, '\0', file) < 0)
		text = strdup("");
	if (file)
		fclose(file);
	return text;
}

struct result {
	int status;
	char *text;
	bool explained, littered;
};

static struct result run(struct job job, void (*setup)(void))
{
	static char arguments[512];
	struct outcome outcome;
	char *text;

	put_file("fleet.json", FLEET);
	put_file(job.output ?: "unused", OLD_TEXT);
	snprintf(arguments, sizeof(arguments), "%s %s", job.arguments,
		 job.output ? path_of(job.output) : "");
	outcome = RUN(job.program ?: COMMAND, arguments, .input = job.input,
		      .setup = setup);
	text = job.output ? text_of(job.output) : strdup(outcome.out);
	return (struct result){ outcome.status, text, *outcome.err,
				empty_directory() != 2 };
}

/* A survey that lost some of its input may still say what it read. */
static bool says_incomplete(struct job job, const char *text)
{
	if (strstr(job.arguments, "--csv"))
		return strstr(text, "Input/output error") ||
		       strstr(text, "Cannot allocate memory");
	return strstr(job.arguments, "survey") && strstr(text, "Incomplete: ");
}

static bool is_acceptable(struct job job, struct result got,
			  struct result clean, enum fault_kind kind)
{
	bool whole = job.is_sound ? job.is_sound(got.text, clean.text) :
				    !strcmp(got.text, clean.text);
	bool untouched = !job.output || !strcmp(got.text, OLD_TEXT);

	if (got.littered)
		return false;
	if (kind == FAULT_CTRL_C && got.status == 128 + SIGINT)
		return whole || untouched;
	/* 127: it could not be started. */
	if (got.status == 127)
		return untouched;
	/* 126: nor could the command to trace. */
	if (got.status == 126)
		return got.explained && strstr(job.arguments, " -- ");
	if (got.status == 2 && got.explained)
		return untouched || whole || says_incomplete(job, got.text);
	return got.status == clean.status && whole;
}

static void try(struct __test_metadata *_metadata, enum fault_kind kind,
		struct job job)
{
	struct result clean = run(job, NULL);

	ASSERT_LT(clean.status, 2)
	TH_LOG("%s", job.arguments);
	for (start_faults(kind); has_more_faults();) {
		struct result got = run(job, arm_fault);
		EXPECT_TRUE(is_acceptable(job, got, clean, kind))
		TH_LOG("%s: %s: status %d, %.200s", job.arguments, last_fault(),
		       got.status, got.text);
		free(got.text);
	}
	EXPECT_GT(faults_so_far(), 0);
	TH_LOG("%s: %u faults", job.arguments, faults_so_far());
	free(clean.text);
}

#define TRY(...) \
	try(_metadata, variant->kind, (struct job){ .arguments = __VA_ARGS__ })

static int tag_bits_of(const char *text)
{
	struct parsed_object object = { .text = text, .length = strlen(text) };

	parse_object(&object);
	if (!object.is_report)
		return INT_MAX;
	return ptrtag_max_tag_bits(&object.report.found.facts, &needs);
}

static bool grants_no_more(const char *result, const char *clean)
{
	return tag_bits_of(result) <= tag_bits_of(clean);
}

/* The same keys and the same number of elements throughout; values may differ. */
static bool has_same_shape(json_t *result,
			   json_t *clean) // NOLINT(misc-no-recursion)
{
	const char *key;
	json_t *value;
	size_t i;

	if (!result || json_array_size(result) != json_array_size(clean))
		return false;
	json_array_foreach(clean, i, value)
		if (!has_same_shape(json_array_get(result, i), value))
			return false;
	/* Counters have keys only if they could be opened and read. */
	json_object_foreach(clean, key, value)
		if (!has_same_shape(json_object_get(result, key), value) &&
		    !(json_is_real(value) &&
		      json_object_get(clean, "counters") &&
		      !strstr("real_time cpu_time", key)))
			return false;
	return true;
}

static bool is_whole_json(const char *result, const char *clean)
{
	json_t *got = json_loads(result, 0, NULL),
	       *wanted = json_loads(clean, 0, NULL);
	bool whole = wanted && has_same_shape(got, wanted);

	json_decref(got);
	json_decref(wanted);
	return whole;
}

static size_t occurrences(const char *text, const char *word)
{
	size_t n = 0;

	for (; (text = strstr(text, word)); text++)
		n++;
	return n;
}

/* A fact that a fault leaves unknown has no number; all else is always there. */
static bool has_every_metric(const char *result, const char *clean)
{
	static const char *const starts[] = { "# TYPE ", "\nptrtag_info{",
					      "\nptrtag_max_tag_width{",
					      "\nptrtag_state{",
					      "\nptrtag_disagreement{" };

	for_each(start, starts)
		if (occurrences(result, *start) != occurrences(clean, *start))
			return false;
	return occurrences(result, "\n") ==
	       occurrences(result, "# ") + occurrences(result, "} ");
}

static bool is_whole_chart(const char *result, const char *clean)
{
	return occurrences(result, "<") == occurrences(clean, "<") &&
	       occurrences(result, "</svg>\n") == 1;
}

TEST_F(failing, probe)
{
	TRY("probe --json --output", NULL, "report.json", grants_no_more);
	TRY("probe --format prometheus --output", NULL, "ptrtag.prom",
	    has_every_metric);
}

TEST_F(failing, choose)
{
	TRY("choose --tag-bits 16 --align 8 --host -", REPORT("a", 56));
	TRY("choose --tag-bits 16 --align 8 --host - --json", REPORT("a", 47));
}

TEST_F(failing, inspect)
{
	char arguments[PATH_MAX];

	if (strstr(RUN(COMMAND, .arguments = "inspect /proc/self/exe").err,
		   "built without"))
		SKIP(return, "this build has no libelf");
	snprintf(arguments, sizeof(arguments), "inspect --json --host - %s",
		 program_invocation_name);
	TRY(arguments, REPORT("a", 56));
}

TEST_F(failing, survey)
{
	char arguments[PATH_MAX];

	snprintf(arguments, sizeof(arguments),
		 "survey --tag-bits 16 --align 8 %s", path_of("fleet.json"));
	TRY(arguments);
	TRY("survey - --tag-bits 16 --align 8 --json --expect a,b", FLEET);
	TRY("survey - --csv --output", FLEET, "hosts.csv");
	TRY("survey - --html --output", FLEET, "hosts.html");
}

TEST_F_TIMEOUT(failing, bench, 120)
{
	TRY("--rounds 6 tag/count-tag1-constant-10k/low-bits --json",
	    .is_sound = is_whole_json, "ptrtag-bench-failing");
	TRY("--rounds 6 tag/count-tag1-constant-10k/low-bits --svg", NULL,
	    "chart.svg", is_whole_chart, "ptrtag-bench-failing");
}

/* Hundreds of BPF loads under emulation take minutes. */
TEST_F_TIMEOUT(failing, ps_and_trace, 3000)
{
	if (!expected("extra") || !strstr(expected("extra"), "bpf-faults"))
		SKIP(return, "only in the guest of make test-long");
	spare_close = true; /* trace waits for a socket to close */
	TRY("ps --json", .is_sound = is_whole_json);
	TRY("trace --json -- true", .is_sound = is_whole_json);
}

TEST(ctrl_c_leaves_the_old_file_or_the_new)
{
	if (!start_faults(FAULT_CTRL_C))
		SKIP(return, "seccomp cannot notify a supervisor here");
	try(_metadata, FAULT_CTRL_C,
	    (struct job){ .arguments = "probe --json --output",
			  NULL,
			  "report.json",
			  grants_no_more });
	try(_metadata, FAULT_CTRL_C,
	    (struct job){ .arguments = "survey - --html --output",
			  FLEET,
			  "hosts.html" });
}

static void close_the_pipe(void)
{
	int ends[2];

	if (pipe(ends) || close(ends[0]) || dup2(ends[1], STDOUT_FILENO) < 0)
		abort();
	signal(SIGPIPE, SIG_IGN);
}

TEST(a_closed_pipe_is_an_error)
{
	EXPECT_TRUE(is_refusal(RUN(COMMAND, "survey - --html", .input = FLEET,
				   .setup = close_the_pipe),
			       "Broken pipe"));
}

static void allow_small_files(void)
{
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4096, 4096 });
}

TEST(a_disk_that_fills_midway_leaves_the_old_file)
{
	struct result got =
		run((struct job){ .arguments = "survey - --html --output",
				  FLEET,
				  "hosts.html" },
		    allow_small_files);

	EXPECT_EQ(2, got.status);
	EXPECT_STREQ(OLD_TEXT, got.text);
	EXPECT_FALSE(got.littered);
	free(got.text);
}

int main(int argc, char **argv)
{
	int status;

	if (!mkdtemp(directory))
		return KSFT_FAIL;
	status = test_harness_run(argc, argv);
	rmdir(directory);
	return status;
}
