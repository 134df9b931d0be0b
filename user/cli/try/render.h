/* SPDX-License-Identifier: MIT */
/* The result of a try, in words and as JSON. */
#ifndef PTRTAG_CLI_TRY_RENDER_H
#define PTRTAG_CLI_TRY_RENDER_H

#include "try/trial.h"

/* Its sentences, as an array; the first is the verdict. */
json_t *describe_try(const struct try_options *options,
		     const struct try_result *result);
json_t *try_to_json(const struct try_options *options,
		    const struct try_result *result);

/* Only a failure that the worst case caused is put down to a pointer's bits. */
static inline bool is_explained(const struct try_result *result)
{
	return result->outcome == BREAKS && result->run.crash &&
	       result->run.crash->explanation;
}

#endif
