// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/print.h"
#include "common/progress.h"
#include "common/walk.h"
#include "loader.h"
#include "members.h"

/* Past so many files and paths, all are forgotten: memory must not grow with the input. */
#define MOST_REMEMBERED 8192

struct visit {
	const struct program_visitor *visitor;
	struct file_cache cache;
	struct tree machine, root;
	struct tree *system; /* one of those */
	const char *
		walked; /* the path in the root that is being walked; else NULL */
};

static void forget_files(struct visit *visit)
{
	clear_tree(&visit->machine);
	clear_tree(&visit->root);
	clear_file_cache(&visit->cache);
}

static void fail(const char *name, const char *why, void *context)
{
	const struct program_visitor *visitor =
		((struct visit *)context)->visitor;

	visitor->fail(name, why, visitor->context);
}

static void skip(const char *name, const char *why, void *context)
{
	const struct program_visitor *visitor =
		((struct visit *)context)->visitor;

	visitor->skip(name, why, SKIP_UNREAD, visitor->context);
}

/* A file as the walk names it, and as it is opened. */
struct file {
	const char *name, *real_name;
	bool is_named;
};

static void visit_elf(struct visit *visit, struct file file)
{
	const struct program_visitor *visitor = visit->visitor;
	const struct content *content =
		read_cached(&visit->cache, file.real_name);
	struct linked_program program = { .is_named = file.is_named,
					  .is_on_this_machine = !visitor->root,
					  .is_in_own_system = visitor->root };
	struct place place = { &visit->machine, "/" };
	char real[PATH_MAX];

	if (content && content->result == READ_NO_CODE && !file.is_named) {
		visitor->skip(file.name, content->why, SKIP_NO_CODE,
			      visitor->context);
		return;
	}
	if (!content || !content->program) {
		fail(file.name, content ? content->why : strerror(errno),
		     visit);
		return;
	}
	if (visit->walked) {
		program.path_in_root =
			file.real_name + strlen(visit->root.prefix);
		place = (struct place){ &visit->root, program.path_in_root };
	} else if (realpath(file.real_name, real)) {
		place.path = file.real_name = real;
	}
	link_program(&program,
		     (struct linked_file){ file.name, file.real_name,
					   content->program, NULL },
		     place, visit->system);
	visitor->visit(&program, visitor->context);
	free(program.files);
}

static void visit_archive(struct visit *visit, struct file file, int fd)
{
	struct content content =
		read_archive(fd, file.name, &visit->visitor->promises);

	if (content.members)
		visit_members(file.name, content.members, visit->system,
			      visit->visitor);
	else
		fail(file.name, content.why, visit);
	free_content(&content);
}

static void visit_open_file(struct visit *visit, struct file file, int fd)
{
	const char *why = "neither an ELF file nor an archive";
	char head[HEAD_SIZE];
	ssize_t size = pread(fd, head, sizeof(head), 0);
	enum packing packing =
		size < 0 ? NOT_PACKED : find_packing(head, (size_t)size, &why);

	if (size < 0)
		fail(file.name, strerror(errno), visit);
	else if (is_elf(head, (size_t)size))
		visit_elf(visit, file);
	else if (packing == PACKED)
		visit_archive(visit, file, fd);
	else if (file.is_named)
		fail(file.name, why, visit);
	else if (packing == PACKED_OTHERWISE)
		skip(file.name, why, visit);
}

static bool is_below(const char *path, const char *directory)
{
	size_t length = strlen(directory);

	return !strncmp(path, directory, length) &&
	       (path[length] == '/' || !path[length]);
}

/* Under a root, the walk follows no link, as an absolute one would leave it. */
static bool follow_in_root(struct visit *visit, const char *name,
			   char *real_name)
{
	const char *prefix = visit->root.prefix;
	char *path = stpcpy(real_name, prefix);
	struct stat status;

	if (!resolve_path(&visit->root, name + strlen(prefix), path) ||
	    stat(real_name, &status))
		skip(name, "a link that leads nowhere", visit);
	else if (S_ISDIR(status.st_mode) && !is_below(path, visit->walked))
		skip(name,
		     "a link to another directory of the root, which is not followed",
		     visit);
	else
		return S_ISREG(status.st_mode);
	return false;
}

static void visit_file(const char *name, bool is_named, void *context)
{
	struct visit *visit = context;
	struct file file = { name, name, is_named };
	char real_name[2 * PATH_MAX];
	struct stat status;
	int fd;

	if (visit->cache.count + visit->machine.nr_nodes +
		    visit->root.nr_nodes >
	    MOST_REMEMBERED)
		forget_files(visit);
	show_progress(name);
	if (visit->walked && !lstat(name, &status) && S_ISLNK(status.st_mode)) {
		if (!follow_in_root(visit, name, real_name))
			return;
		file.real_name = real_name;
	}
	/* Opening a device can have effects, and opening a pipe can block. */
	if (is_named && !stat(file.real_name, &status) &&
	    !S_ISREG(status.st_mode)) {
		fail(name, "not a regular file", visit);
		return;
	}
	fd = open(file.real_name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		fail(name, strerror(errno), visit);
		return;
	}
	visit_open_file(visit, file, fd);
	close(fd);
}

/* Where in the root @name is, by its spelling, by its real path, or as the root's own path. */
static bool find_in_root(struct visit *visit, const char *name,
			 char path[PATH_MAX])
{
	const char *prefix = visit->root.prefix;
	char real[PATH_MAX], real_root[PATH_MAX];

	if (is_below(name, prefix) && (*prefix || *name == '/'))
		return resolve_path(&visit->root, name + strlen(prefix), path);
	if (realpath(name, real) && realpath(prefix, real_root) &&
	    is_below(real, real_root))
		return resolve_path(&visit->root, real + strlen(real_root),
				    path);
	return *name == '/' && resolve_path(&visit->root, name, path);
}

static void visit_path(struct visit *visit, const char *name)
{
	struct walker walker = { visit_file, fail, skip, .context = visit };
	char path[PATH_MAX], *in_root = NULL;

	if (visit->visitor->root && find_in_root(visit, name, path))
		in_root = format_or_die("%s%s", visit->root.prefix,
					*path ? path : "/");
	visit->walked = in_root ? path : NULL;
	walker.visits_links = in_root;
	walk(in_root ?: name, &walker);
	free(in_root);
}

void visit_programs(char *const *paths, size_t nr_paths,
		    const struct program_visitor *visitor)
{
	struct visit visit = { visitor, .cache.promises = visitor->promises };
	char *prefix = copy_or_die(visitor->root ?: "/");
	struct stat status;

	if (stat(prefix, &status) ||
	    (errno = ENOTDIR, !S_ISDIR(status.st_mode)))
		die("--root %s: %s", prefix, strerror(errno));
	for (size_t length = strlen(prefix);
	     length && prefix[length - 1] == '/';)
		prefix[--length] = '\0';
	visit.machine = (struct tree){ .prefix = "", .cache = &visit.cache };
	visit.root = (struct tree){ .prefix = prefix, .cache = &visit.cache };
	visit.system = visitor->root ? &visit.root : &visit.machine;

	for (size_t i = 0; i < nr_paths; i++)
		visit_path(&visit, paths[i]);
	clear_progress();
	forget_files(&visit);
	free(prefix);
}
