// SPDX-License-Identifier: MIT
#include "common/array.h"
#include "loader.h"
#include "members.h"

struct found {
	const char *path;
	const struct content *content;
};

/* An archive or an image, as if it were unpacked. */
struct unpacked {
	struct tree tree;
	struct found *found; /* all that there is something to say of */
	size_t nr_found;
	struct abi *abis;
	size_t nr_abis;
};

static void add_abi(struct unpacked *unpacked, const struct abi *abi)
{
	for (size_t i = 0; i < unpacked->nr_abis; i++)
		if (is_same_abi(&unpacked->abis[i], abi))
			return;
	unpacked->abis =
		with_room(unpacked->abis, unpacked->nr_abis, sizeof(*abi));
	unpacked->abis[unpacked->nr_abis++] = *abi;
}

static void add_found(const char *path, const struct content *content,
		      void *context)
{
	struct unpacked *unpacked = context;

	if (!content->program && !content->why && !content->members)
		return;
	unpacked->found = with_room(unpacked->found, unpacked->nr_found,
				    sizeof(*unpacked->found));
	unpacked->found[unpacked->nr_found++] = (struct found){ path, content };
	if (content->program && !content->program->other_system)
		add_abi(unpacked, &content->program->abi);
}

static int by_path(const void *left, const void *right)
{
	return strcmp(((const struct found *)left)->path,
		      ((const struct found *)right)->path);
}

/* It takes @prefix. */
static void unpack(struct unpacked *unpacked, char *prefix,
		   const struct members *const *layers, size_t nr_layers)
{
	*unpacked = (struct unpacked){ .tree.prefix = prefix };
	stack_layers(&unpacked->tree, layers, nr_layers, add_found, unpacked);
	if (unpacked->nr_found)
		qsort(unpacked->found, unpacked->nr_found,
		      sizeof(*unpacked->found), by_path);
}

static void free_unpacked(struct unpacked *unpacked)
{
	clear_tree(&unpacked->tree);
	free((char *)unpacked->tree.prefix);
	free(unpacked->found);
	free(unpacked->abis);
}

static void visit_found(struct unpacked *unpacked, struct found found,
			struct tree *system,
			const struct program_visitor *visitor)
{
	const char *prefix = unpacked->tree.prefix;
	/* What a compressed file holds goes by that file's name, with no "!". */
	char *name = format_or_die("%.*s%s", (int)strlen(prefix) - !*found.path,
				   prefix, found.path);
	const struct content *content = found.content;
	struct linked_program program = {
		.is_in_own_system = unpacked->tree.is_whole_system,
		.packed_abis = unpacked->abis,
		.nr_packed_abis = unpacked->nr_abis
	};

	if (content->members) {
		visit_members(name, content->members, system, visitor);
	} else if (content->program) {
		link_program(&program,
			     (struct linked_file){ name, name, content->program,
						   NULL },
			     (struct place){ &unpacked->tree,
					     *found.path ? found.path : "/" },
			     system);
		visitor->visit(&program, visitor->context);
		free(program.files);
	} else if (content->result == READ_FAILED) {
		visitor->fail(name, content->why, visitor->context);
	} else {
		visitor->skip(name, content->why,
			      content->result == READ_NO_CODE ? SKIP_NO_CODE :
								SKIP_UNREAD,
			      visitor->context);
	}
	free(name);
}

static void visit_image(char *prefix, const struct image *image,
			struct tree *system,
			const struct program_visitor *visitor)
{
	char *name = or_out_of_memory(strndup(prefix, strlen(prefix) - 1));
	struct unpacked unpacked;

	if (*image->damage.text)
		visitor->fail(name, image->damage.text, visitor->context);
	for (size_t i = 0; i < image->nr_layers; i++)
		if (*image->layers[i]->damage.text)
			visitor->fail(name, image->layers[i]->damage.text,
				      visitor->context);
	unpack(&unpacked, prefix, image->layers, image->nr_layers);
	unpacked.tree.is_whole_system = true;
	for (size_t i = 0; i < unpacked.nr_found; i++)
		visit_found(&unpacked, unpacked.found[i], system, visitor);
	free_unpacked(&unpacked);
	free(name);
}

static bool is_a_layer(const struct members *members,
		       const struct image *images, size_t nr_images)
{
	for (size_t i = 0; i < nr_images; i++)
		for (size_t k = 0; k < images[i].nr_layers; k++)
			if (images[i].layers[k] == members)
				return true;
	return false;
}

void visit_members(const char *name, const struct members *members,
		   struct tree *system, const struct program_visitor *visitor)
{
	struct unpacked unpacked;
	struct image *images;
	size_t nr_images;

	unpack(&unpacked, format_or_die("%s!", name), &members, 1);
	nr_images = find_images(&unpacked.tree, &images);
	for (size_t i = 0; i < nr_images; i++)
		visit_image(nr_images == 1 ? format_or_die("%s!", name) :
					     format_or_die("%s!%s!", name,
							   images[i].name),
			    &images[i], system, visitor);
	for (size_t i = 0; i < unpacked.nr_found; i++)
		if (!is_a_layer(unpacked.found[i].content->members, images,
				nr_images))
			visit_found(&unpacked, unpacked.found[i], system,
				    visitor);
	if (*members->damage.text)
		visitor->fail(name, members->damage.text, visitor->context);
	free_images(images, nr_images);
	free_unpacked(&unpacked);
}
