// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "walk.h"

struct walk {
	const struct walker *walker;
	FTS *tree;
	char *root; /* with no link in it, or NULL */
	void *entered; /* a tree of struct file_id */
};

struct file_id {
	dev_t device;
	ino_t inode;
};

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static int by_file_id(const void *left, const void *right)
{
	const struct file_id *a = left, *b = right;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	return (a->inode > b->inode) - (a->inode < b->inode);
}

/*
 * Without memory to remember a directory, it counts as new, and is at worst
 * read twice.
 */
static bool is_first_visit(struct walk *walk, const struct stat *status)
{
	struct file_id *new = malloc(sizeof(*new)), **found = NULL;

	if (new) {
		*new = (struct file_id){ status->st_dev, status->st_ino };
		found = tsearch(new, &walk->entered, by_file_id);
	}
	if (found && *found == new)
		return true;
	free(new);
	return !found;
}

/* To follow such a link could be to walk the whole machine. */
static bool is_above(const char *path, const char *root)
{
	char real[PATH_MAX];
	struct stat link;
	size_t length;

	if (!root || lstat(path, &link) || !S_ISLNK(link.st_mode) ||
	    !realpath(path, real))
		return false;
	length = strlen(real);
	return length == 1 ||
	       (!strncmp(real, root, length) && root[length] == '/');
}

static bool enters(struct walk *walk, const FTSENT *entry)
{
	const struct walker *walker = walk->walker;

	if (entry->fts_level == FTS_ROOTLEVEL)
		return is_first_visit(walk, entry->fts_statp);
	if (walker->skips_dot_directories && is_dot_file(entry->fts_name))
		return false;
	if (!is_above(entry->fts_path, walk->root))
		return is_first_visit(walk, entry->fts_statp);
	walker->skip(entry->fts_path,
		     "a link to a directory above, which is not followed",
		     walker->context);
	return false;
}

static void take(struct walk *walk, FTSENT *entry)
{
	const struct walker *walker = walk->walker;
	bool named = entry->fts_level == FTS_ROOTLEVEL;
	const char *path = entry->fts_path;

	/* A directory's fts_number is set once it is known not to be empty. */
	if (!named && !is_dot_file(entry->fts_name))
		entry->fts_parent->fts_number = true;

	switch (entry->fts_info) {
	case FTS_D:
		if (enters(walk, entry))
			break;
		entry->fts_number = true;
		fts_set(walk->tree, entry, FTS_SKIP);
		break;
	case FTS_DP:
		if (!entry->fts_number && walker->empty)
			walker->empty(path, walker->context);
		break;
	case FTS_DNR:
	case FTS_ERR:
	case FTS_NS:
		walker->fail(path, strerror(entry->fts_errno), walker->context);
		break;
	case FTS_SLNONE:
		(named ? walker->fail : walker->skip)(
			path, "a link that leads nowhere", walker->context);
		break;
	case FTS_DEFAULT:
	case FTS_F:
	case FTS_SL:
		if (named || entry->fts_info != FTS_DEFAULT)
			walker->visit(path, named, walker->context);
		break;
	}
}

void walk(const char *path, const struct walker *walker)
{
	struct walk walk = { .walker = walker, .root = realpath(path, NULL) };
	FTSENT *entry;

	walk.tree = fts_open((char *[]){ (char *)path, NULL },
			     FTS_NOCHDIR | FTS_COMFOLLOW |
				     (walker->visits_links ? FTS_PHYSICAL :
							     FTS_LOGICAL),
			     by_name);
	while (walk.tree && (errno = 0, entry = fts_read(walk.tree)))
		take(&walk, entry);
	if (errno)
		walker->fail(path, strerror(errno), walker->context);
	if (walk.tree)
		fts_close(walk.tree);
	tdestroy(walk.entered, free);
	free(walk.root);
}
