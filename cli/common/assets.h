/* The files that a program names: its sprites and sounds. */
#ifndef ETHO_CLI_ASSETS_H
#define ETHO_CLI_ASSETS_H

#include "common/containers.h"

/* Looks for `name` with each of `endings`, which end with NULL, in the program's folder and in `subfolder` of it.
 * Returns the path, or NULL. */
const char *find_asset(const char *program_path, const char *subfolder, const char *name, const char *const *endings,
                       pool *memory);

#endif
