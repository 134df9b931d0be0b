/* SPDX-License-Identifier: MIT */
/* A report for other tools. */
#ifndef PTRTAG_CLI_EXPORT_H
#define PTRTAG_CLI_EXPORT_H

#include "host/report.h"

/* For node_exporter's textfile collector. */
void export_prometheus(FILE *out, const struct report *report);

/* For node-feature-discovery's features.d. */
void export_nfd(FILE *out, const struct report *report);

#endif
