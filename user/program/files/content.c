// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive.h"
#include "common/print.h"

struct content content_of(enum read_result result,
			  const struct program *program,
			  const struct error *error)
{
	struct content content = { .result = result };

	if (result == READ_WHOLE)
		content.program = memcpy(allocate_or_die(sizeof(*program)),
					 program, sizeof(*program));
	else
		content.why = copy_or_die(error->text);
	return content;
}

void free_content(struct content *content)
{
	struct members *members = content->members;

	if (content->program)
		free_program(content->program);
	for (size_t i = 0; members && i < members->count; i++) {
		free(members->all[i].path);
		free(members->all[i].link);
		free_content(&members->all[i].content);
	}
	if (members)
		free(members->all);
	free(members);
	free(content->program);
	free(content->why);
	free(content->bytes);
	*content = (struct content){ .result = READ_OTHER };
}

struct cached_file {
	dev_t device;
	ino_t inode;
	struct content content;
};

static int by_file_id(const void *left, const void *right)
{
	const struct cached_file *a = left, *b = right;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	return (a->inode > b->inode) - (a->inode < b->inode);
}

static struct content read_content(const char *name, const struct stat *status)
{
	enum read_result result = READ_OTHER;
	struct program program;
	struct error error;
	int fd;

	/* Opening a device can have effects, and opening a pipe can block. */
	if (!S_ISREG(status->st_mode)) {
		set_error(&error, "not a regular file");
	} else if ((fd = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
		set_error(&error, "%s", strerror(errno));
		result = READ_FAILED;
	} else {
		result = read_program(fd, &program, &error);
		close(fd);
	}
	return content_of(result, &program, &error);
}

const struct content *read_cached(struct file_cache *cache, const char *name)
{
	struct cached_file key, *file, **found;
	struct stat status;

	if (stat(name, &status))
		return NULL;
	key = (struct cached_file){ status.st_dev, status.st_ino, { 0 } };
	found = tfind(&key, &cache->files, by_file_id);
	if (found)
		return &(*found)->content;
	file = allocate_or_die(sizeof(*file));
	*file = key;
	file->content = read_content(name, &status);
	if (file->content.program)
		file->content.program->promises = cache->promises;
	or_out_of_memory(tsearch(file, &cache->files, by_file_id));
	cache->count++;
	return &file->content;
}

static void free_cached_file(void *file)
{
	free_content(&((struct cached_file *)file)->content);
	free(file);
}

void clear_file_cache(struct file_cache *cache)
{
	tdestroy(cache->files, free_cached_file);
	cache->files = NULL;
	cache->count = 0;
}
