// SPDX-License-Identifier: MIT
/* Saved container images: Docker's manifest.json, or an OCI layout's index.json. */
#include "archive.h"
#include "common/array.h"
#include "common/json.h"

#define WHITEOUT ".wh."
#define OPAQUE_WHITEOUT WHITEOUT WHITEOUT ".opq"
#define MOST_INDEX_LEVELS 4
#define MOST_MANIFESTS 1024

struct finder {
	struct tree *tree;
	struct image *images;
	size_t count, nr_manifests;
};

static json_t *read_json(struct tree *tree, const char *path)
{
	const struct node *node = find_file(tree, path);

	return node && node->content->bytes ?
		       json_loadb(node->content->bytes, node->content->size, 0,
				  NULL) :
		       NULL;
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/* Docker gives a path, and OCI a descriptor whose digest "a:b" is the file blobs/a/b. */
static void find_blob(const json_t *reference, char path[PATH_MAX])
{
	const char *digest = text_of(reference, "digest") ?: "";
	size_t length = strcspn(digest, ":");

	if (json_is_string(reference))
		snprintf(path, PATH_MAX, "%s", json_string_value(reference));
	else
		snprintf(path, PATH_MAX, "blobs/%.*s/%s", (int)length, digest,
			 digest + length + !!digest[length]);
}

static void add_image(struct finder *finder, const char *name,
		      const json_t *layers)
{
	struct image image = { .name = copy_or_die(name) };
	char path[PATH_MAX];
	const json_t *layer;
	size_t i;

	json_array_foreach(layers, i, layer) {
		const struct node *node;

		find_blob(layer, path);
		node = find_file(finder->tree, path);
		if (!node)
			set_error(&image.damage, "its layer %.200s is missing",
				  path);
		else if (node->content->why)
			set_error(&image.damage, "its layer %.200s: %.200s",
				  path, node->content->why);
		/* An empty layer, or an attestation, is no archive. */
		if (!node || !node->content->members)
			continue;
		image.layers = with_room(image.layers, image.nr_layers,
					 sizeof(const struct members *));
		image.layers[image.nr_layers++] = node->content->members;
	}
	finder->images =
		with_room(finder->images, finder->count, sizeof(image));
	finder->images[finder->count++] = image;
}

static void read_docker_manifest(struct finder *finder)
{
	json_t *manifest = read_json(finder->tree, "manifest.json"), *entry;
	size_t i;

	json_array_foreach(manifest, i, entry) {
		const json_t *tag =
			json_array_get(json_object_get(entry, "RepoTags"), 0);

		if (i < MOST_MANIFESTS &&
		    json_is_array(json_object_get(entry, "Layers")))
			add_image(finder,
				  json_string_value(tag)	   ?:
					  text_of(entry, "Config") ?:
								     "",
				  json_object_get(entry, "Layers"));
	}
	json_decref(manifest);
}

/* An index may list platforms whose manifests were not saved. */
static void read_oci_index(struct finder *finder, const char *path,
			   unsigned int levels)
{
	json_t *json = read_json(finder->tree, path), *entry;
	char blob[PATH_MAX];
	size_t i;

	if (json_is_array(json_object_get(json, "layers")))
		add_image(finder, path, json_object_get(json, "layers"));
	json_array_foreach(json_object_get(json, "manifests"), i, entry) {
		find_blob(entry, blob);
		if (levels && ++finder->nr_manifests <= MOST_MANIFESTS)
			read_oci_index(finder, blob, levels - 1);
	}
	json_decref(json);
}

size_t find_images(struct tree *tree, struct image **images)
{
	struct finder finder = { .tree = tree };

	read_docker_manifest(&finder);
	if (!finder.count)
		read_oci_index(&finder, "index.json", MOST_INDEX_LEVELS);
	*images = finder.images;
	return finder.count;
}

void free_images(struct image *images, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		free(images[i].name);
		free(images[i].layers);
	}
	free(images);
}

/* @set has the paths that are gone with all below them. One that ends in "/" stays itself. */
static bool is_hidden(const json_t *set, const char *path)
{
	for (size_t length = 1; path[length - 1]; length++)
		if ((path[length - 1] == '/' || !path[length] ||
		     path[length] == '/') &&
		    json_object_getn(set, path, length))
			return true;
	return false;
}

static void hide(json_t *set, char *path)
{
	require_memory(!json_object_set_new_nocheck(set, path, json_true()));
	free(path);
}

/* Returns whether it is a whiteout: a sign that hides what the layers below have. */
static bool take_whiteout(json_t *set, const char *path)
{
	const char *name = strrchr(path, '/');
	int directory = name ? (int)(++name - path) : 0;

	if (!name || strncmp(name, WHITEOUT, strlen(WHITEOUT)) != 0)
		return false;
	hide(set, format_or_die("%.*s%s", directory, path,
				strcmp(name, OPAQUE_WHITEOUT) ?
					name + strlen(WHITEOUT) :
					""));
	return true;
}

/* A hard link keeps its bytes even if a later layer removes the other name. */
static json_t *index_members(const struct members *layer)
{
	json_t *index = json_object();

	for (size_t i = 0; i < layer->count; i++)
		if (layer->all[i].content.result != READ_OTHER)
			require_memory(!json_object_set_new_nocheck(
				index, layer->all[i].path,
				json_integer((json_int_t)i)));
	return index;
}

static void stack_layer(struct tree *tree, const struct members *layer,
			json_t *hidden, member_fn *each, void *context)
{
	json_t *hides = json_object(), *index = index_members(layer);

	for (size_t i = layer->count; i--;) {
		const struct member *member = &layer->all[i], *bytes = member;
		const json_t *other =
			member->is_hard_link ?
				json_object_get(index, member->link) :
				NULL;

		if (take_whiteout(hides, member->path) ||
		    is_hidden(hidden, member->path))
			continue;
		hide(hides, copy_or_die(member->path));
		if (other)
			bytes = &layer->all[json_integer_value(other)];
		if (add_node(tree, member->path, bytes->link, &bytes->content))
			each(member->path, &bytes->content, context);
	}
	require_memory(!json_object_update(hidden, hides));
	json_decref(hides);
	json_decref(index);
}

void stack_layers(struct tree *tree, const struct members *const *layers,
		  size_t nr_layers, member_fn *each, void *context)
{
	json_t *hidden = json_object();

	while (nr_layers--)
		stack_layer(tree, layers[nr_layers], hidden, each, context);
	json_decref(hidden);
}
