// SPDX-License-Identifier: GPL-2.0
/* misuse WHAT: one mistake with a pool's object, or "none", for a checker to find. */
#include <ptrtag.h>
#include <stdlib.h>
#include <stdio.h>
#include <string.h>

/* No mistake: a batch needs no initialising. */
static int use_a_fresh_batch(void)
{
	struct ptrtag_batch *batch = malloc(sizeof(*batch));

	ptrtag_dispatch(ptrtag_scheme32(0, false), &(ptrtag_word){ 0 }, 1,
			&(struct ptrtag_handlers){ 0 }, batch, NULL);
	free(batch);
	return 0;
}

int main(int argc, char **argv)
{
	struct ptrtag_pool_options options = { .size = 1 << 24,
					       .granularity = 4,
					       .wide = 1 };
	const char *what = argc > 1 ? argv[1] : "";
	static struct ptrtag_pool pool;
	volatile char *p;

	if (!strcmp(what, "fresh-batch"))
		return use_a_fresh_batch();
	if (!strcmp(what, "one-tebibyte"))
		options.size = UINT64_C(1) << 40;
	if (ptrtag_pool_init(&pool, &options))
		return fputs(pool.error, stderr), 2;
	p = ptrtag_pool_alloc(&pool, 12);
	p[!strcmp(what, "overflow") ? 12 : 11] = 1;
	ptrtag_pool_free(&pool, (void *)p,
			 !strcmp(what, "wrong-size") ? 16 : 12);

	/* Even once another object of its size has been made. */
	memset(ptrtag_pool_alloc(&pool, 12), 0, 12);
	if (!strcmp(what, "use-after-free"))
		p[0] = 1;
	if (!strcmp(what, "double-free"))
		ptrtag_pool_free(&pool, (void *)p, 12);

	p = ptrtag_pool_alloc(&pool, 5000);
	ptrtag_pool_reset(&pool);
	if (!strcmp(what, "use-after-reset"))
		p[0] = 1;
	memset(ptrtag_pool_alloc(&pool, 9000), 0, 9000);
	ptrtag_pool_destroy(&pool);
	return 0;
}
