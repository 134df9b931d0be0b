// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/print.h"
#include "tree.h"

#define MAX_LINKS 40 /* as in the kernel */

static int by_path(const void *left, const void *right)
{
	return strcmp(((const struct node *)left)->path,
		      ((const struct node *)right)->path);
}

static struct node *known_node(const struct tree *tree, const char *path)
{
	struct node **found =
		tfind(&(struct node){ .path = path }, &tree->nodes, by_path);

	return found ? *found : NULL;
}

static struct node *new_node(struct tree *tree, const char *path)
{
	struct node *node = allocate_or_die(sizeof(*node));

	*node = (struct node){ .name = format_or_die("%s%s", tree->prefix,
						     path) };
	node->path = node->name + strlen(tree->prefix);
	or_out_of_memory(tsearch(node, &tree->nodes, by_path));
	tree->nr_nodes++;
	return node;
}

bool add_node(struct tree *tree, const char *path, const char *link,
	      const struct content *content)
{
	struct node *node;

	if (known_node(tree, path))
		return false;
	node = new_node(tree, path);
	node->link = link ? copy_or_die(link) : NULL;
	node->content = content;
	return true;
}

static void free_node(void *node)
{
	free(((struct node *)node)->name);
	free(((struct node *)node)->link);
	free(node);
}

void clear_tree(struct tree *tree)
{
	tdestroy(tree->nodes, free_node);
	json_decref(tree->cached_libraries);
	tree->nodes = tree->cached_libraries = NULL;
	tree->nr_nodes = 0;
}

/* An archive has no nodes for its directories. */
static struct node *node_at(struct tree *tree, const char *path)
{
	struct node *node = known_node(tree, path);
	char link[PATH_MAX];
	ssize_t length;

	if (node || !tree->cache)
		return node;
	node = new_node(tree, path);
	length = readlink(node->name, link, sizeof(link));
	if (length > 0)
		node->link = or_out_of_memory(strndup(link, (size_t)length));
	node->is_absent = length < 0 && errno != EINVAL;
	return node;
}

/* Appends @path to @resolved, which is empty for the top of the tree. */
static bool descend(struct tree *tree, const char *path,
		    char resolved[PATH_MAX], unsigned int *links)
{
	if (*path == '/')
		*resolved = '\0';
	for (size_t length; path += strspn(path, "/"), *path; path += length) {
		char *end = strchr(resolved, '\0');
		const struct node *node;

		length = strcspn(path, "/");
		if (!strncmp(path, "..", length)) {
			if (length == 2 && *resolved)
				*strrchr(resolved, '/') = '\0';
			continue;
		}
		if ((size_t)(end - resolved) + length + 2 > PATH_MAX)
			return false;
		*end = '/';
		*(char *)mempcpy(end + 1, path, length) = '\0';
		node = node_at(tree, resolved);
		if (node && node->is_absent)
			return false;
		if (!node || !node->link)
			continue;
		*end = '\0';
		if (++*links > MAX_LINKS ||
		    !descend(tree, node->link, resolved, links))
			return false;
	}
	return true;
}

bool resolve_path(struct tree *tree, const char *path, char resolved[PATH_MAX])
{
	unsigned int links = 0;

	*resolved = '\0';
	return descend(tree, path, resolved, &links);
}

const struct node *find_file(struct tree *tree, const char *path)
{
	char resolved[PATH_MAX];
	struct node *node = resolve_path(tree, path, resolved) ?
				    known_node(tree, resolved) :
				    NULL;

	if (node && !node->content && tree->cache)
		node->content = read_cached(tree->cache, node->name);
	return node && node->content ? node : NULL;
}
