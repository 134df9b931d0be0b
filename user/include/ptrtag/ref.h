/* SPDX-License-Identifier: MIT */
/*
 * References into a pool. A reference is an offset from the base, shifted by the
 * granularity. It is valid in every pool that shares the range, and 0 is null.
 */
#ifndef PTRTAG_REF_H
#define PTRTAG_REF_H

#include "pool.h"
#include "word.h"

typedef struct ptrtag_ref {
	uint32_t bits;
} ptrtag_ref;

PTRTAG_API void ptrtag_ref_out_of_reach_(struct ptrtag_pool *pool, void *p,
					 size_t size) __attribute__((cold));

/*
 * It traps if the pool has another granularity.
 *
 * Return: pool->space, with a constant granularity that folds into each load's
 * address.
 */
PTRTAG_INLINE struct ptrtag_space
ptrtag_space_of(const struct ptrtag_pool *pool, unsigned int granularity)
{
	struct ptrtag_space space = pool->space;

	if (pool->granule_mask + 1 != granularity)
		__builtin_trap();
	space.shift = (unsigned int)__builtin_ctz(granularity);
	return space;
}

/* Return: whether it is null. */
PTRTAG_INLINE bool ptrtag_ref_is_null(ptrtag_ref ref)
{
	return !ref.bits;
}

/*
 * A null reference leads to a guard page.
 * Return: the object.
 */
PTRTAG_INLINE void *ptrtag_ref_ptr(struct ptrtag_space space, ptrtag_ref ref)
{
	return space.base + ((uintptr_t)ref.bits << space.shift);
}

/* Return: the object, or NULL for a null reference. */
PTRTAG_INLINE void *ptrtag_decompress(struct ptrtag_space space, ptrtag_ref ref)
{
	return ref.bits ? ptrtag_ref_ptr(space, ref) : NULL;
}

/* NULL has the offset 0. False for any other pointer that is not in the pool. */
PTRTAG_HELPER_ bool ptrtag_offset_(struct ptrtag_space space, const void *p,
				   uintptr_t *offset)
{
	*offset = p ? (uintptr_t)p - (uintptr_t)space.base : 0;
	return *offset < space.size && p != space.base;
}

PTRTAG_HELPER_ void *ptrtag_at_offset_(struct ptrtag_space space,
				       uintptr_t offset)
{
	return offset ? space.base + offset : NULL;
}

/*
 * Sets *@ref to the reference to @p, which may be NULL.
 *
 * Return: false for a pointer outside the pool, out of reach, or inside a
 * granule.
 */
PTRTAG_CHECKED_ ptrtag_compress(struct ptrtag_space space, const void *p,
				ptrtag_ref *ref)
{
	uintptr_t offset;

	if (!ptrtag_offset_(space, p, &offset) ||
	    (uintptr_t)(uint32_t)(offset >> space.shift) << space.shift !=
		    offset)
		return false;
	ref->bits = (uint32_t)(offset >> space.shift);
	return true;
}

/*
 * ptrtag_pool_alloc(), for a reference.
 *
 * Return: the reference; or null, with errno set and the cause in pool->error.
 * ENOSPC: the pool is full, or a wide one has grown past what references reach.
 * ENOMEM: the system refuses more memory.
 */
PTRTAG_INLINE ptrtag_ref ptrtag_ref_alloc(struct ptrtag_pool *pool, size_t size)
{
	void *p = ptrtag_pool_alloc(pool, size);
	uint64_t granule = ((uintptr_t)p - (uintptr_t)pool->space.base) >>
			   pool->space.shift;
	ptrtag_ref ref = { 0 };

	/* In a 64-bit process, NULL is out of reach too. */
	if (PTRTAG_RARELY_(PTRTAG_WORD_BITS == 64 ? granule > UINT32_MAX :
						    !p)) {
		ptrtag_ref_out_of_reach_(pool, p, size);
		return ref;
	}
	ref.bits = (uint32_t)granule;
	PTRTAG_ASSUME_(ref.bits);
	return ref;
}

/* ptrtag_pool_free(), for a reference. */
PTRTAG_INLINE void ptrtag_ref_free(struct ptrtag_pool *pool, ptrtag_ref ref,
				   size_t size)
{
	if (ref.bits)
		ptrtag_release_(pool, ptrtag_ref_ptr(pool->space, ref), size);
}

/*
 * ptrtag_pool_resize(), for a reference.
 *
 * Return: the reference; or null as from ptrtag_ref_alloc(), and the object
 * stays as it was.
 * ENOSPC: the pool is full, or a wide one has grown past what references reach.
 * ENOMEM: the system refuses more memory.
 */
PTRTAG_INLINE ptrtag_ref ptrtag_ref_resize(struct ptrtag_pool *pool,
					   ptrtag_ref ref, size_t old_size,
					   size_t size)
{
	void *p = ptrtag_decompress(pool->space, ref);

	if (p && ptrtag_pool_resize_in_place_(pool, p, old_size, size))
		return ref;
	ref = ptrtag_ref_alloc(pool, size);
	if (ref.bits)
		ptrtag_move_object_(pool, ptrtag_ref_ptr(pool->space, ref),
				    size, p, old_size);
	return ref;
}

/* Return: the width of an offset into this pool, for needs.pool_bits. */
PTRTAG_INLINE unsigned int ptrtag_pool_bits(struct ptrtag_space space)
{
	return ptrtag_width_(space.size - 1);
}

/*
 * ptrtag_pack() for a scheme that was chosen with needs.pool_bits.
 * Return: false if @p is outside the pool, or it or the tag does not fit.
 */
PTRTAG_CHECKED_ ptrtag_pack_offset(struct ptrtag_scheme s,
				   struct ptrtag_space space, const void *p,
				   uintptr_t tag, ptrtag_word *w)
{
	uintptr_t offset;

	return ptrtag_offset_(space, p, &offset) &&
	       ptrtag_pack(s, (const void *)offset, tag, w);
}

/*
 * The word must be from ptrtag_pack_offset().
 * Return: its pointer.
 */
PTRTAG_INLINE void *ptrtag_offset_ptr(struct ptrtag_scheme s,
				      struct ptrtag_space space, ptrtag_word w)
{
	return ptrtag_at_offset_(space, (uintptr_t)ptrtag_ptr(s, w));
}

#endif
