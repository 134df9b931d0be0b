/* SPDX-License-Identifier: MIT */
/* Reading what the kernel module reports. */
#ifndef PTRTAG_LIB_DETECT_MODULE_H
#define PTRTAG_LIB_DETECT_MODULE_H

#include "../facts.h"

#define SOURCE_MODULE "module"

/* Returns false, and changes nothing, if the module has no such value. */
bool ptrtag_module_read(struct ptrtag_facts *facts, enum fact_id id);

/* Reads every fact. Returns false if the module is not loaded. */
bool ptrtag_module_read_all(struct ptrtag_facts *facts);

#endif
