// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "range.h"
#include "refusals.h"

/* Memory goes back to the system in tracts of this size, or of a page. */
#define LEAST_TRACT (64U << 10)
#define LEAST_UNIT 4

/* How much may be idle, beside a share of what is in use. */
#define IDLE_ALLOWED (4U << 20)
#define IDLE_ALLOWED_AT_A_PEAK (1U << 20)
#define MOST_RETAKEN (32U << 20)

enum tract_state {
	IN_USE,
	IDLE,
	RETURNED
};

static unsigned char *tract_states(const struct stock *stock)
{
	return stock->holes.tables.arrays[OWNERS_TABLE];
}

size_t ptrtag_stock_top(const struct ptrtag_range_ *range)
{
	return MAX(range->first,
		   range->stock.holes.end << range->stock.unit_shift);
}

static size_t bytes_in_use(const struct ptrtag_range_ *range)
{
	return ptrtag_stock_top(range) - range->stock.in_holes;
}

/* Returns the idle tracts that make up whole aligned pieces of @bytes. */
static void return_idle(struct ptrtag_range_ *range, size_t bytes)
{
	struct stock *stock = &range->stock;
	const size_t each = MAX(bytes >> stock->tract_shift, 1),
		     shift = stock->tract_shift;
	const size_t nr_tracts = ptrtag_stock_top(range) >> shift;
	unsigned char *states = tract_states(stock), *idle;

	for (size_t at = 0;
	     (idle = memchr(states + at, IDLE, nr_tracts - at));) {
		size_t from = (size_t)(idle - states), to;

		/* What was returned before helps to make a piece whole. */
		while (from % each && states[from - 1] != IN_USE)
			from--;
		for (at = (size_t)(idle - states);
		     at < nr_tracts && (states[at] == IDLE ||
					(states[at] == RETURNED && at % each));)
			at++;
		from = roundup(from, each);
		to = at - at % each;
		for (size_t i = from; i < to; i++) {
			size_t moved = (size_t)(states[i] == IDLE) << shift;

			stock->idle -= moved;
			stock->returned += moved;
			states[i] = RETURNED;
		}
		if (from < to)
			ptrtag_range_discard(range, from << shift, to << shift);
	}
}

/* Whole huge pages go first: a part of one comes back as small pages. */
static void limit_idle(struct ptrtag_range_ *range, size_t allowed)
{
	if (range->stock.idle <= allowed || range->resident)
		return;
	if (range->pages == PTRTAG_PAGES_AUTO)
		return_idle(range, range->huge_page);
	if (range->stock.idle > allowed - allowed / 8)
		return_idle(range, 0);
}

/* Whatever would raise the peak takes the place of what is idle, if there is much. */
static void watch_peak(struct ptrtag_range_ *range)
{
	struct stock *stock = &range->stock;
	size_t top = ptrtag_stock_top(range);

	if (top - stock->returned <= stock->most_resident)
		return;
	limit_idle(range, IDLE_ALLOWED_AT_A_PEAK + bytes_in_use(range) / 32);
	stock->most_resident = MAX(stock->most_resident, top - stock->returned);
}

void ptrtag_stock_put(struct ptrtag_range_ *range, uintptr_t start,
		      size_t bytes)
{
	struct stock *stock = &range->stock;
	const size_t from = start - (uintptr_t)range->space.base,
		     to = from + bytes;
	const unsigned int shift = stock->tract_shift,
			   to_units = shift - stock->unit_shift;
	size_t was_idle = stock->idle;

	ptrtag_holes_add(&stock->holes, from >> stock->unit_shift,
			 to >> stock->unit_shift);
	stock->in_holes += bytes;
	for (size_t i = from >> shift; i <= (to - 1) >> shift; i++) {
		if ((i << shift < from || (i + 1) << shift > to) &&
		    !ptrtag_holes_cover(&stock->holes, i << to_units,
					(i + 1) << to_units))
			continue;
		tract_states(stock)[i] = IDLE;
		stock->idle += BIT(shift);
	}
	if (stock->idle > was_idle)
		limit_idle(range, IDLE_ALLOWED + stock->retaken +
					  bytes_in_use(range) / 8);
}

/* Accounts for units that have left the holes. */
static void note_taken(struct stock *stock, size_t from, size_t to)
{
	const unsigned int to_units = stock->tract_shift - stock->unit_shift;
	const size_t tract = BIT(stock->tract_shift);

	stock->in_holes -= (to - from) << stock->unit_shift;
	for (size_t i = from >> to_units; i <= (to - 1) >> to_units; i++) {
		unsigned char *state = &tract_states(stock)[i];

		if (*state == IDLE)
			stock->idle -= tract;
		if (*state == RETURNED) {
			stock->returned -= tract;
			stock->retaken =
				MIN(stock->retaken + tract, MOST_RETAKEN);
		}
		*state = IN_USE;
	}
}

struct delivery {
	struct ptrtag_range_ *range;
	const struct order *order;
};

static void deliver_hole(void *context, size_t from, size_t to)
{
	const struct delivery *delivery = context;
	struct stock *stock = &delivery->range->stock;
	uintptr_t base = (uintptr_t)delivery->range->space.base;

	note_taken(stock, from, to);
	delivery->order->deliver(delivery->order->context,
				 base + (from << stock->unit_shift),
				 base + (to << stock->unit_shift));
}

/* In bytes. A type's alignment divides its size, and is at most 16. */
static size_t alignment_of(size_t stride)
{
	return ((stride - 1) & ~stride & 15) + 1;
}

bool ptrtag_stock_take(struct ptrtag_range_ *range, const struct order *order)
{
	const unsigned int shift = range->stock.unit_shift;

	if (!ptrtag_holes_take(&range->stock.holes, order->stride >> shift,
			       ptrtag_width_(alignment_of(order->stride) >>
					     shift >> 1),
			       order->most_bytes >> shift, deliver_hole,
			       &(struct delivery){ range, order }))
		return false;
	watch_peak(range);
	return true;
}

bool ptrtag_stock_make_room(struct ptrtag_range_ *range, size_t offset)
{
	struct stock *stock = &range->stock;

	if (offset >> stock->unit_shift <= stock->holes.capacity)
		return true;
	offset = MAX(offset, LEAST_TRACT * 16);
	offset +=
		MIN(offset, range->space.size - MIN(offset, range->space.size));
	return ptrtag_holes_make_room(&stock->holes,
				      offset >> stock->unit_shift,
				      (offset >> stock->tract_shift) + 1);
}

/* Takes the offsets @from to @to, which are free up to the top, and may pass it. */
static bool take_between(struct ptrtag_range_ *range, size_t from, size_t to,
			 char *error)
{
	struct stock *stock = &range->stock;
	const size_t top = ptrtag_stock_top(range), shift = stock->unit_shift;

	if (to > top) {
		if (ptrtag_range_commit(range, to, error))
			return false;
		ptrtag_holes_extend(&stock->holes, to >> shift);
	}
	if (from < top) {
		ptrtag_holes_remove(&stock->holes, from >> shift,
				    MIN(to, top) >> shift);
		note_taken(stock, from >> shift, MIN(to, top) >> shift);
	} else if (from > top) {
		ptrtag_stock_put(range, (uintptr_t)range->space.base + top,
				 from - top);
	}
	watch_peak(range);
	return true;
}

bool ptrtag_stock_grow(struct ptrtag_range_ *range, const struct order *order,
		       char *error)
{
	const struct stock *stock = &range->stock;
	const uintptr_t base = (uintptr_t)range->space.base;
	size_t from = ptrtag_hole_start(&stock->holes, stock->holes.end, 0)
		      << stock->unit_shift;
	size_t room, bytes;

	from = roundup(MAX(from, range->first), alignment_of(order->stride));
	room = range->space.size - from;
	bytes = order->most_bytes <= room ? order->most_bytes :
					    room - room % order->stride;
	if (!bytes) {
		errno = ENOSPC;
		return false;
	}
	if (!take_between(range, from, from + bytes, error))
		return false;
	order->deliver(order->context, base + from, base + from + bytes);
	return true;
}

bool ptrtag_stock_take_at(struct ptrtag_range_ *range, uintptr_t start,
			  size_t bytes)
{
	const size_t from = start - (uintptr_t)range->space.base,
		     shift = range->stock.unit_shift;
	char ignored[sizeof(((struct ptrtag_pool *)0)->error)];
	size_t end;

	if (bytes > range->space.size - from)
		return false;
	end = MIN(from + bytes, ptrtag_stock_top(range)) >> shift;
	return ptrtag_holes_next(&range->stock.holes, from >> shift, end,
				 false) == end &&
	       take_between(range, from, from + bytes, ignored);
}

void ptrtag_stock_trim(struct ptrtag_range_ *range)
{
	const struct holes *holes = &range->stock.holes;
	const unsigned int shift = range->stock.unit_shift;

	if (range->resident || !range->stock.in_holes)
		return;
	return_idle(range, 0);
	range->stock.retaken = 0;
	for (size_t from, to = 0;
	     (from = ptrtag_holes_next(holes, to, holes->end, true)) <
	     holes->end;) {
		to = ptrtag_holes_next(holes, from, holes->end, false);
		ptrtag_range_discard(range, from << shift, to << shift);
	}
}

void ptrtag_stock_open(struct ptrtag_range_ *range)
{
	range->stock.unit_shift = MAX(range->space.shift,
				      (unsigned int)__builtin_ctz(LEAST_UNIT));
	range->stock.tract_shift =
		(unsigned int)__builtin_ctzl(MAX(range->page, LEAST_TRACT));
}

/* What two rounds in a row have needed stays in memory, so a single peak does not. */
static void return_after_reset(struct ptrtag_range_ *range)
{
	struct stock *stock = &range->stock;
	const size_t top = ptrtag_stock_top(range),
		     in_memory = MAX(top, stock->kept_at_reset);
	size_t needed = MIN(top, stock->top_at_reset);

	stock->top_at_reset = top;
	stock->kept_at_reset =
		needed + MIN(in_memory - needed, MOST_RETAKEN + needed / 8);
	if (!range->resident)
		ptrtag_range_discard(range, stock->kept_at_reset,
				     MIN(in_memory, range->committed));
}

void ptrtag_stock_reset(struct ptrtag_range_ *range)
{
	struct stock *stock = &range->stock;

	return_after_reset(range);
	if (stock->idle || stock->returned)
		memset(tract_states(stock), IN_USE,
		       ptrtag_stock_top(range) >> stock->tract_shift);
	ptrtag_holes_clear(&stock->holes);
	stock->in_holes = stock->idle = stock->returned = 0;
}
