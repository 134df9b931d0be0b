// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "walk.h"

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void take(const FTSENT *entry, const struct walker *walker)
{
	const char *path = entry->fts_path;
	bool named = entry->fts_level == FTS_ROOTLEVEL;
	struct stat target;

	switch (entry->fts_info) {
	case FTS_DNR:
	case FTS_ERR:
	case FTS_NS:
		walker->fail(path, strerror(entry->fts_errno), walker->context);
		break;
	case FTS_SLNONE:
		walker->fail(path, "a link that leads nowhere",
			     walker->context);
		break;
	case FTS_SL:
		if (!stat(path, &target) && S_ISREG(target.st_mode))
			walker->visit(path, named, walker->context);
		break;
	case FTS_DEFAULT:
	case FTS_F:
		if (named || entry->fts_info == FTS_F)
			walker->visit(path, named, walker->context);
		break;
	}
}

void walk(const char *path, const struct walker *walker)
{
	FTS *tree = fts_open((char *[]){ (char *)path, NULL },
			     FTS_NOCHDIR | FTS_COMFOLLOW |
				     (walker->follow_all ? FTS_LOGICAL :
							   FTS_PHYSICAL),
			     by_name);
	const FTSENT *entry;

	while (tree && (errno = 0, entry = fts_read(tree)))
		take(entry, walker);
	if (errno)
		walker->fail(path, strerror(errno), walker->context);
	if (tree)
		fts_close(tree);
}
