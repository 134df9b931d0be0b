// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spawn.h"

char *beside_this_test(const char *name)
{
	static char path[PATH_MAX];
	const char *self = program_invocation_name;

	snprintf(path, sizeof(path), "%.*s%s",
		 (int)(program_invocation_short_name - self), self, name);
	return path;
}

static void slurp(int fd, char **text)
{
	size_t size = (size_t)lseek(fd, 0, SEEK_END);

	free(*text);
	*text = calloc(size + 1, 1);
	if (!*text || pread(fd, *text, size, 0) != (ssize_t)size)
		abort();
	close(fd);
}

static _Noreturn void become(struct launch how, const int *fds)
{
	char *argv[32] = { beside_this_test(how.program ?: "ptrtag") };
	char *words = strdup(how.arguments ?: "");
	size_t argc = 1;

	for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
		argv[argc++] = word;
	argv[argc] = (char *)how.last_argument;
	for (int i = 0; i < 3; i++)
		dup2(fds[i], i);
	if (how.setup)
		how.setup();
	execv(argv[0], argv);
	_exit(127);
}

struct outcome launch(struct launch how)
{
	static struct outcome outcome;
	const char *input = how.input ?: "";
	size_t length = how.input_length ?: strlen(input);
	int fds[3], status;
	pid_t child;

	for (int i = 0; i < 3; i++)
		fds[i] = memfd_create("stream", MFD_CLOEXEC);
	if (pwrite(fds[0], input, length, 0) != (ssize_t)length)
		abort();

	child = fork();
	if (!child)
		become(how, fds);
	if (child < 0 || waitpid(child, &status, 0) != child)
		abort();

	outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) :
					     128 + WTERMSIG(status);
	close(fds[0]);
	slurp(fds[1], &outcome.out);
	slurp(fds[2], &outcome.err);
	return outcome;
}

json_t *json_of(struct outcome outcome)
{
	static json_t *json;

	json_decref(json);
	json = json_loads(outcome.out, JSON_REJECT_DUPLICATES, NULL);
	if (!json)
		printf("# status %d, and no JSON: %s\n", outcome.status,
		       outcome.err);
	return json;
}

const char *text_at(const json_t *object, const char *key)
{
	static char ring[8][32];
	static unsigned int next;
	const json_t *value = json_object_get(object, key);
	char *text = ring[next++ % 8];

	if (!value)
		return "(missing)";
	if (json_is_null(value))
		return "unknown";
	if (json_is_string(value))
		return json_string_value(value);
	memset(text, 0, sizeof(ring[0]));
	json_dumpb(value, text, sizeof(ring[0]) - 1, JSON_ENCODE_ANY);
	return text;
}

bool contains(const char *text, const char *words)
{
	if (strstr(text, words))
		return true;
	fprintf(stderr, "# no \"%s\" in: %.2000s\n", words, text);
	return false;
}

bool is_refusal(struct outcome outcome, const char *words)
{
	const char *newline = strchr(outcome.err, '\n');

	return contains(outcome.err, words) && outcome.status == 2 &&
	       !*outcome.out && newline && !newline[1];
}
