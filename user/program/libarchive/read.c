// SPDX-License-Identifier: MIT
#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <locale.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "common/array.h"
#include "common/progress.h"
#include "program/files/archive.h"
#include "program/files/loader.h"

#define BLOCK_SIZE (64 << 10)
#define LARGEST_MANIFEST (4 << 20)

/* What is shared by an archive and all those within it. */
struct budget {
	const struct ptrtag_needs *promises;
	const char *name;
	uint64_t most_bytes, bytes;
	size_t members;
	struct error exceeded; /* empty until then */
};

/* A member whose head was read already, as the source of an inner archive. */
struct source {
	struct archive *outer;
	struct budget *budget;
	bool is_counted; /* its size was known, and taken from the budget */
	size_t head_size;
	char head[HEAD_SIZE];
	char *block;
};

static struct content read_members(struct archive *archive, int status,
				   struct budget *budget, unsigned int depth);

static bool spend(struct budget *budget, uint64_t bytes)
{
	budget->bytes += MIN(bytes, budget->most_bytes + 1);
	return budget->bytes <= budget->most_bytes ||
	       set_error(
		       &budget->exceeded,
		       "it expands to over 1 GiB and %d times its size, which is the limit",
		       MAX_EXPANSION);
}

static const char *error_of(struct archive *archive)
{
	return archive_error_string(archive) ?: "damaged or truncated";
}

/* Fills @to unless the member ends first. Negative on failure. */
static ssize_t read_fully(struct source *source, char *to, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t n = archive_read_data(source->outer, to + done,
					      size - done);

		if (n < 0 || (!source->is_counted &&
			      !spend(source->budget, (uint64_t)n)))
			return -1;
		if (!n)
			break;
		done += (size_t)n;
	}
	return (ssize_t)done;
}

static struct content failure(const char *why)
{
	return (struct content){ .result = READ_FAILED,
				 .why = copy_or_die(why) };
}

/* The whole member, with a NUL after it. @expected may be wrong, or 0. */
static struct content read_bytes(struct source *source, uint64_t expected,
				 uint64_t most)
{
	struct content content = { .result = READ_OTHER,
				   .size = source->head_size };
	size_t room =
		(size_t)MIN(MAX(expected + 1, 2 * HEAD_SIZE), SIZE_MAX / 4);
	ssize_t n;

	if (expected > most)
		return failure("larger than a member may be");
	content.bytes =
		memcpy(allocate_or_die(room + 1), source->head, content.size);
	while ((n = read_fully(source, content.bytes + content.size,
			       room - content.size)) >= 0 &&
	       (content.size += (size_t)n) == room && room <= most) {
		room *= 2;
		content.bytes =
			or_out_of_memory(realloc(content.bytes, room + 1));
	}
	content.bytes[content.size] = '\0';
	if (n >= 0 && content.size <= most)
		return content;
	free(content.bytes);
	return failure(n < 0 ? error_of(source->outer) :
			       "larger than a member may be");
}

static struct content read_elf(struct source *source, uint64_t expected)
{
	struct content raw = read_bytes(source, expected, LARGEST_MEMBER);
	struct program program;
	enum read_result result;
	struct error error;

	if (!raw.bytes)
		return raw;
	result = parse_program(raw.bytes, raw.size, &program, &error);
	free(raw.bytes);
	program.promises = *source->budget->promises;
	return content_of(result, &program, &error);
}

static struct archive *new_archive(void)
{
	struct archive *archive = or_out_of_memory(archive_read_new());

	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_filter_rpm(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_ar(archive);
	archive_read_support_format_cpio(archive);
	archive_read_support_format_empty(archive);
	archive_read_support_format_raw(archive);
	archive_read_support_format_tar(archive);
	archive_read_support_format_zip(archive);
	/* An Alpine package is several tar files in a row. */
	archive_read_set_format_option(archive, "tar",
				       "read_concatenated_archives", "1");
	return archive;
}

static la_ssize_t read_from_outer(struct archive *inner, void *context,
				  const void **bytes)
{
	struct source *source = context;
	ssize_t n = (ssize_t)source->head_size;

	*bytes = n ? source->head : source->block;
	source->head_size = 0;
	n = n ?: read_fully(source, source->block, BLOCK_SIZE);
	if (n < 0)
		archive_set_error(inner, EIO, "%s", error_of(source->outer));
	return n;
}

static struct content read_inner(struct source *source, unsigned int depth)
{
	struct archive *archive;
	struct content content;

	if (depth == MAX_NESTING)
		return failure("nested in over " TEXT_OF(
			MAX_NESTING) " archives, which is the limit");
	archive = new_archive();
	source->block = allocate_or_die(BLOCK_SIZE);
	content = read_members(archive,
			       archive_read_open(archive, source, NULL,
						 read_from_outer, NULL),
			       source->budget, depth + 1);
	free(source->block);
	return content;
}

/* A container image's description of itself. */
static bool may_be_manifest(const char *path, const char *head)
{
	return (*head == '{' || *head == '[') &&
	       (!strcmp(path, "/manifest.json") ||
		!strcmp(path, "/index.json") ||
		!strncmp(path, "/blobs/", strlen("/blobs/")));
}

/* They are most of any jar, and never native code. */
static bool is_java_class(const char *path)
{
	return !strcmp(strrchr(path, '.') ?: "", ".class");
}

static struct content read_member(struct archive *archive,
				  struct archive_entry *entry, const char *path,
				  struct budget *budget, unsigned int depth)
{
	/* The holes of a sparse file cost nothing, unless they are read. */
	struct source source = { archive, budget,
				 .is_counted =
					 archive_entry_size_is_set(entry) &&
					 !archive_entry_sparse_count(entry) };
	uint64_t size = (uint64_t)archive_entry_size(entry);
	const char *why;
	ssize_t n;

	if ((source.is_counted && !spend(budget, size)) || is_java_class(path))
		return (struct content){ .result = READ_OTHER };
	n = read_fully(&source, source.head, HEAD_SIZE);
	if (n < 0)
		return failure(error_of(archive));
	source.head_size = (size_t)n;
	if (is_elf(source.head, source.head_size))
		return read_elf(&source, size);
	if (!strcmp(path, LOADER_CACHE))
		return read_bytes(&source, size, LARGEST_LOADER_CACHE);
	if (size <= LARGEST_MANIFEST && may_be_manifest(path, source.head))
		return read_bytes(&source, size, LARGEST_MANIFEST);
	switch (find_packing(source.head, source.head_size, &why)) {
	case PACKED:
		return read_inner(&source, depth);
	case PACKED_OTHERWISE:
		return (struct content){ .result = READ_OTHER,
					 .why = copy_or_die(why) };
	default:
		return (struct content){ .result = READ_OTHER };
	}
}

/* "./a" and "a" are both "/a". */
static char *path_from_top(const char *name)
{
	while (*name == '/' || !strncmp(name, "./", 2))
		name++;
	return format_or_die("/%.*s", PATH_MAX, name);
}

static struct member take_entry(struct archive *archive,
				struct archive_entry *entry,
				struct budget *budget, unsigned int depth)
{
	const char *hard_link = archive_entry_hardlink(entry),
		   *link = archive_entry_symlink(entry);
	struct member member = { .content.result = READ_OTHER };

	member.path = archive_format(archive) == ARCHIVE_FORMAT_RAW ?
			      copy_or_die("") :
			      path_from_top(archive_entry_pathname(entry) ?:
						    "(no name)");
	/* In cpio, the last of the hard links has the bytes. */
	member.is_hard_link = hard_link && !archive_entry_size(entry);
	if (member.is_hard_link)
		member.link = path_from_top(hard_link);
	else if (link)
		member.link = or_out_of_memory(strndup(link, PATH_MAX));
	else if (archive_entry_filetype(entry) == AE_IFREG)
		member.content =
			read_member(archive, entry, member.path, budget, depth);
	return member;
}

/* It frees @archive, which was opened with @status. */
static struct content read_members(struct archive *archive, int status,
				   struct budget *budget, unsigned int depth)
{
	struct members *members = or_out_of_memory(calloc(1, sizeof(*members)));
	struct archive_entry *entry;

	while (status >= ARCHIVE_WARN && !*budget->exceeded.text &&
	       (status = archive_read_next_header(archive, &entry)) >=
		       ARCHIVE_WARN &&
	       status != ARCHIVE_EOF && status != ARCHIVE_RETRY) {
		if (++budget->members > MAX_MEMBERS)
			set_error(&budget->exceeded,
				  "it has over %d members, which is the limit",
				  MAX_MEMBERS);
		if (archive_entry_filetype(entry) == AE_IFDIR)
			continue;
		show_progress(budget->name);
		members->all = with_room(members->all, members->count,
					 sizeof(*members->all));
		members->all[members->count++] =
			take_entry(archive, entry, budget, depth);
	}
	if (*budget->exceeded.text && depth == 1)
		members->damage = budget->exceeded;
	else if (status != ARCHIVE_EOF && !*budget->exceeded.text)
		set_error(&members->damage, "%s", error_of(archive));
	archive_read_free(archive);
	return (struct content){ .result = READ_OTHER, .members = members };
}

struct content read_archive(int fd, const char *name,
			    const struct ptrtag_needs *promises)
{
	/* In another locale, libarchive drops a name that it cannot convert. */
	static locale_t utf8;
	struct budget budget = { promises, name, .most_bytes = FREE_EXPANSION };
	struct archive *archive = new_archive();
	struct content content;
	struct stat status;
	locale_t before;

	if (!fstat(fd, &status))
		budget.most_bytes += (uint64_t)status.st_size * MAX_EXPANSION;
	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(utf8);
	content = read_members(archive,
			       archive_read_open_fd(archive, fd, BLOCK_SIZE),
			       &budget, 1);
	uselocale(before);
	return content;
}
