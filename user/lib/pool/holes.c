// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "holes.h"

#define LOG2_LEAF 10
#define LOG2_FANOUT 3
#define LEAF ((size_t)1 << LOG2_LEAF)
#define FANOUT ((size_t)1 << LOG2_FANOUT)
#define GROUP (LEAF * FANOUT)
#define NR_ALIGNMENTS 3

/* Of a node's units. All zero means that none is free. */
struct summary {
	size_t head, tail; /* the holes at its two ends */
	size_t longest[NR_ALIGNMENTS]; /* counted from a hole's first aligned unit */
};

/* The first table. Those after the owner's hold the levels above the leaves. */
struct group {
	struct summary leaves[FANOUT];
	uint64_t bits[GROUP / 64];
};

static size_t span_of(unsigned int level)
{
	return LEAF << LOG2_FANOUT * level;
}

static uint64_t *word_of(const struct holes *holes, size_t unit)
{
	struct group *groups = holes->tables.arrays[0];

	return &groups[unit / GROUP].bits[unit % GROUP / 64];
}

static struct summary *node_at(const struct holes *holes, unsigned int level,
			       size_t index)
{
	struct group *groups = holes->tables.arrays[0];
	struct summary *upper = holes->tables.arrays[OWNERS_TABLE + level];

	return level ? &upper[index] :
		       &groups[index / FANOUT].leaves[index % FANOUT];
}

static size_t aligned_unit(size_t unit, unsigned int alignment)
{
	size_t mask = ((size_t)1 << alignment) - 1;

	return (unit + mask) & ~mask;
}

size_t ptrtag_holes_next(const struct holes *holes, size_t from, size_t limit,
			 bool is_free)
{
	for (; from < limit; from = (from | 63) + 1) {
		uint64_t rest =
			(*word_of(holes, from) ^ (is_free ? 0 : UINT64_MAX)) >>
			from % 64;

		if (rest)
			return MIN(limit, from + (size_t)__builtin_ctzll(rest));
	}
	return limit;
}

size_t ptrtag_hole_start(const struct holes *holes, size_t end, size_t limit)
{
	for (; end > limit; end = (end - 1) & ~(size_t)63) {
		uint64_t in_use = ~*word_of(holes, end - 1) << (0 - end) % 64;

		if (in_use)
			return MAX(limit,
				   end - (size_t)__builtin_clzll(in_use));
	}
	return limit;
}

bool ptrtag_holes_cover(const struct holes *holes, size_t from, size_t to)
{
	/* Frees mostly advance from one end, so a look at the last unit saves a scan. */
	return to <= holes->end &&
	       ptrtag_holes_next(holes, to - 1, to, true) < to &&
	       ptrtag_holes_next(holes, from, to, false) == to;
}

static void flip_bits(const struct holes *holes, size_t from, size_t to)
{
	for (; from < to; from = (from | 63) + 1)
		*word_of(holes, from) ^=
			ptrtag_low_mask_((unsigned int)MIN(to - from, 64))
			<< from % 64;
}

/* Adds a hole to the summary of the node that has the @span units from @start. */
static void note_hole(struct summary *summary, size_t start, size_t span,
		      size_t from, size_t to)
{
	if (from == start)
		summary->head = to - from;
	if (to == start + span)
		summary->tail = to - from;
	for (unsigned int alignment = 0; alignment < NR_ALIGNMENTS;
	     alignment++) {
		size_t length = to - MIN(to, aligned_unit(from, alignment));

		summary->longest[alignment] =
			MAX(summary->longest[alignment], length);
	}
}

static struct summary summary_of_leaf(const struct holes *holes, size_t index)
{
	const size_t start = index * LEAF, end = start + LEAF;
	struct summary summary = { 0 };

	for (size_t from, to = start;
	     (from = ptrtag_holes_next(holes, to, end, true)) < end;) {
		to = ptrtag_holes_next(holes, from, end, false);
		note_hole(&summary, start, LEAF, from, to);
	}
	return summary;
}

static struct summary summary_of_children(const struct holes *holes,
					  unsigned int level, size_t index)
{
	const struct summary *child = node_at(holes, level - 1, index * FANOUT);
	const size_t span = span_of(level), start = index * span,
		     each = span / FANOUT;
	struct summary summary = { 0 };
	size_t from = start; /* of the hole that reaches the child */

	for (size_t at = start; at < start + span; at += each, child++) {
		if (child->head == each)
			continue;
		if (from < at + child->head)
			note_hole(&summary, start, span, from,
				  at + child->head);
		for (size_t i = 0; i < NR_ALIGNMENTS; i++)
			summary.longest[i] =
				MAX(summary.longest[i], child->longest[i]);
		from = at + each - child->tail;
	}
	note_hole(&summary, start, span, from, start + span);
	return summary;
}

/* Returns whether that changed it. */
static bool set_summary(struct summary *node, struct summary summary)
{
	size_t differences = (node->head ^ summary.head) |
			     (node->tail ^ summary.tail);

	for (size_t i = 0; i < NR_ALIGNMENTS; i++)
		differences |= node->longest[i] ^ summary.longest[i];
	if (differences)
		*node = summary;
	return differences;
}

/* After a change to the leaves @first to @last. */
static void renew_ancestors(const struct holes *holes, size_t first,
			    size_t last)
{
	bool changed = true;

	for (unsigned int level = 1; changed && level <= holes->height;
	     level++) {
		first /= FANOUT;
		last /= FANOUT;
		changed = false;
		for (size_t i = first; i <= last; i++)
			changed |= set_summary(node_at(holes, level, i),
					       summary_of_children(holes, level,
								   i));
	}
}

/* A hole only grows here, so the rest of its leaf needs no look. */
void ptrtag_holes_add(struct holes *holes, size_t from, size_t to)
{
	bool changed = false;

	flip_bits(holes, from, to);
	for (size_t start = from - from % LEAF; start < to; start += LEAF) {
		struct summary *leaf = node_at(holes, 0, start / LEAF),
			       summary = *leaf;

		note_hole(&summary, start, LEAF,
			  ptrtag_hole_start(holes, MAX(from, start), start),
			  ptrtag_holes_next(holes, to, start + LEAF, false));
		changed |= set_summary(leaf, summary);
	}
	if (changed)
		renew_ancestors(holes, from / LEAF, (to - 1) / LEAF);
}

static void renew_summaries(const struct holes *holes, size_t from, size_t to)
{
	for (size_t i = from / LEAF; i <= (to - 1) / LEAF; i++)
		*node_at(holes, 0, i) = summary_of_leaf(holes, i);
	renew_ancestors(holes, from / LEAF, (to - 1) / LEAF);
}

void ptrtag_holes_remove(struct holes *holes, size_t from, size_t to)
{
	flip_bits(holes, from, to);
	renew_summaries(holes, from, to);
}

/* Of a tree that has such a hole: where the lowest one starts, or else its leaf does. */
static size_t find_lowest(const struct holes *holes, size_t length,
			  unsigned int alignment)
{
	size_t at = 0;

	for (unsigned int level = holes->height; level--;) {
		const size_t each = span_of(level);
		const struct summary *child = node_at(holes, level, at / each);

		for (size_t from = at;; at += each, child++) {
			if (aligned_unit(from, alignment) + length <=
			    at + child->head)
				return from;
			if (child->longest[alignment] >= length)
				break;
			if (child->head < each)
				from = at + each - child->tail;
		}
	}
	return at;
}

size_t ptrtag_holes_take(struct holes *holes, size_t length,
			 unsigned int alignment, size_t most, piece_fn *found,
			 void *context)
{
	size_t first, limit, last = 0, taken = 0;

	if (!holes->end ||
	    node_at(holes, holes->height, 0)->longest[alignment] < length)
		return 0;
	first = find_lowest(holes, length, alignment);
	/* For a long object, most holes are too short to be worth a look. */
	limit = MIN((first | ((length <= LEAF / 64 ? GROUP : LEAF) - 1)) + 1,
		    holes->end);

	for (size_t at = first;
	     taken + length <= most &&
	     (at = ptrtag_holes_next(holes, at, limit, true)) < limit;) {
		size_t from = aligned_unit(at, alignment);

		at = ptrtag_holes_next(
			holes, at, MIN(holes->end, from + most - taken), false);
		if (at < from + length)
			continue;
		last = at - (at - from) % length;
		flip_bits(holes, from, last);
		found(context, from, last);
		taken += last - from;
	}
	renew_summaries(holes, first, last);
	return taken;
}

bool ptrtag_holes_make_room(struct holes *holes, size_t capacity,
			    size_t owners_bytes)
{
	size_t nodes = howmany(capacity, GROUP);
	size_t sizes[MOST_TABLES] = { nodes * sizeof(struct group),
				      owners_bytes };

	/* A node's children are always read as a whole family. */
	for (size_t *size = &sizes[OWNERS_TABLE + 1];;
	     nodes = howmany(nodes, FANOUT)) {
		*size++ = roundup(nodes, FANOUT) * sizeof(struct summary);
		if (nodes == 1)
			break;
	}
	if (!ptrtag_tables_grow(&holes->tables, sizes))
		return false;
	holes->capacity = capacity;
	return true;
}

void ptrtag_holes_extend(struct holes *holes, size_t end)
{
	holes->end = end;
	while (span_of(holes->height) < end) {
		holes->height++;
		set_summary(node_at(holes, holes->height, 0),
			    summary_of_children(holes, holes->height, 0));
	}
}

/* Touches only what has a hole. */
static void clear_node(const struct holes *holes, unsigned int level,
		       size_t index)
{
	struct summary *node = node_at(holes, level, index);

	if (!node->longest[0])
		return;
	*node = (struct summary){ 0 };
	if (!level)
		memset(word_of(holes, index * LEAF), 0, LEAF / 8);
	for (size_t i = 0; level && i < FANOUT; i++)
		clear_node(holes, level - 1, index * FANOUT + i);
}

void ptrtag_holes_clear(struct holes *holes)
{
	if (holes->end)
		clear_node(holes, holes->height, 0);
	holes->end = holes->height = 0;
}
