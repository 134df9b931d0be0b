// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "common/array.h"
#include "loader.h"

/* The last two are musl's and Android's. */
#define SYSTEM_DIRECTORIES \
	"/$LIB:/usr/$LIB:/lib64:/usr/lib64:/lib:/usr/lib:/usr/local/lib:/system/lib64"

struct loaded {
	struct place place;
	const char *needed_as;
	size_t needed_by;
};

struct loader {
	struct linked_program *program;
	struct loaded *loaded; /* one for each of its files */
	struct tree *system;
};

/* One library that one file needs. */
struct request {
	struct loader *loader;
	const char *name;
	size_t needed_by;
};

static const struct program *program_of(const struct loader *loader, size_t i)
{
	return loader->program->files[i].program;
}

static void add_file(struct loader *loader, struct linked_file file,
		     struct loaded loaded)
{
	struct linked_program *program = loader->program;
	size_t n = program->nr_files++;

	program->files = with_room(program->files, n, sizeof(file));
	loader->loaded = with_room(loader->loaded, n, sizeof(loaded));
	program->files[n] = file;
	loader->loaded[n] = loaded;
}

/* The loader passes over a file for another ABI, and stops at a damaged one. */
static bool try_file(const struct request *request, struct tree *tree,
		     const char *path)
{
	const struct node *node = find_file(tree, path);
	struct loader *loader = request->loader;
	const struct program *program = node ? node->content->program : NULL;

	if (!node || (program ? !is_same_abi(&program->abi,
					     &program_of(loader, 0)->abi) :
				node->content->result != READ_FAILED))
		return false;
	for (size_t i = 0; program && i < loader->program->nr_files; i++)
		if (program_of(loader, i) == program)
			return true;
	add_file(loader,
		 (struct linked_file){ node->name, node->name, program,
				       node->content->why },
		 (struct loaded){ { tree, node->path },
				  request->name,
				  request->needed_by });
	return true;
}

/* The trees that an absolute path may mean: the program's archive, and the system. */
static size_t system_trees(const struct loader *loader, struct tree *trees[2])
{
	struct tree *own = loader->loaded->place.tree;
	size_t n = 0;

	if (!own->cache)
		trees[n++] = own;
	if (own->cache || !own->is_whole_system)
		trees[n++] = loader->system;
	return n;
}

static bool try_path(const struct request *request, const char *path)
{
	struct tree *trees[2];
	size_t n = system_trees(request->loader, trees);

	for (size_t i = 0; i < n; i++)
		if (try_file(request, trees[i], path))
			return true;
	return false;
}

/* The length of $NAME or ${NAME} at @text; 0 if that is not there. */
static size_t variable_at(const char *text, const char *name)
{
	size_t has_braces = text[0] == '$' && text[1] == '{',
	       length = strlen(name);

	if (*text != '$' || strncmp(text + 1 + has_braces, name, length) != 0 ||
	    (has_braces && text[2 + length] != '}'))
		return 0;
	return 1 + length + 2 * has_braces;
}

/* Tries the @length bytes at @text, which file @owner gave, followed by "/" and @name if there is one. */
static bool try_expanded(const struct request *request, const char *text,
			 size_t length, size_t owner, const char *name)
{
	const struct place origin = request->loader->loaded[owner].place;
	bool is_relative = variable_at(text, "ORIGIN");
	const char *end = text + length;
	char path[3 * PATH_MAX + 2], *to = path;

	if (!is_relative && *text != '/')
		return false;
	while (text < end && to < path + PATH_MAX) {
		size_t skip;

		if ((skip = variable_at(text, "ORIGIN")))
			to = mempcpy(to, origin.path,
				     (size_t)(strrchr(origin.path, '/') -
					      origin.path));
		else if ((skip = variable_at(text, "LIB")))
			to = stpcpy(
				stpcpy(to, "lib/"),
				program_of(request->loader, 0)->abi.multiarch ?:
					"");
		else
			*to++ = *text;
		text += skip ?: 1;
	}
	stpcpy(stpcpy(to, *name ? "/" : ""), name);
	return is_relative ? try_file(request, origin.tree, path) :
			     try_path(request, path);
}

static bool try_list(const struct request *request, const char *list,
		     size_t owner)
{
	for (size_t length; list && *list; list += length + !!list[length]) {
		length = strcspn(list, ":");
		if (try_expanded(request, list, length, owner, request->name))
			return true;
	}
	return false;
}

/* An RPATH serves all that its file brings in, unless a RUNPATH overrules it. */
static bool try_rpaths(const struct request *request)
{
	const struct loader *loader = request->loader;

	if (program_of(loader, request->needed_by)->linking.runpath)
		return false;
	for (size_t i = request->needed_by;; i = loader->loaded[i].needed_by) {
		const struct linking *linking = &program_of(loader, i)->linking;

		if (!linking->runpath && try_list(request, linking->rpath, i))
			return true;
		if (!i)
			return false;
	}
}

static bool try_caches(const struct request *request)
{
	struct tree *trees[2];
	size_t n = system_trees(request->loader, trees), k;
	const json_t *path;

	for (size_t i = 0; i < n; i++) {
		const json_t *paths =
			cached_library_paths(trees[i], request->name);

		json_array_foreach(paths, k, path)
			if (try_file(request, trees[i],
				     json_string_value(path)))
				return true;
	}
	return false;
}

static bool find_library(const struct request *request)
{
	const struct loader *loader = request->loader;
	size_t owner = request->needed_by;

	if (strchr(request->name, '/'))
		return try_expanded(request, request->name,
				    strlen(request->name), owner, "");
	return try_rpaths(request) ||
	       (loader->program->is_on_this_machine &&
		try_list(request, getenv("LD_LIBRARY_PATH"), 0)) ||
	       try_list(request, program_of(loader, owner)->linking.runpath,
			owner) ||
	       try_caches(request) ||
	       try_list(request, SYSTEM_DIRECTORIES, 0) ||
	       /* Android looks there, and so do most programs that a script starts. */
	       try_list(request, "$ORIGIN", owner);
}

static bool is_loaded(const struct loader *loader, const char *name)
{
	for (size_t i = 0; i < loader->program->nr_files; i++) {
		const struct program *program = program_of(loader, i);

		if (!strcmp(name, loader->loaded[i].needed_as) ||
		    (program && program->linking.soname &&
		     !strcmp(name, program->linking.soname)))
			return true;
	}
	return false;
}

static void load(struct loader *loader, const char *name, size_t needed_by)
{
	if (!is_loaded(loader, name) &&
	    !find_library(&(struct request){ loader, name, needed_by }))
		add_file(loader, (struct linked_file){ name, name, NULL, NULL },
			 (struct loaded){ .needed_as = name });
}

void link_program(struct linked_program *program, struct linked_file file,
		  struct place place, struct tree *system)
{
	struct loader loader = { program, NULL, system };

	program->files = NULL;
	program->nr_files = 0;
	add_file(&loader, file, (struct loaded){ place, "", 0 });
	if (file.program->interpreter)
		load(&loader, file.program->interpreter, 0);
	for (size_t i = 0; i < program->nr_files; i++) {
		const struct program *each = program_of(&loader, i);

		for (size_t k = 0; each && k < each->linking.nr_needed; k++)
			load(&loader, each->linking.needed[k], i);
	}
	free(loader.loaded);
}
