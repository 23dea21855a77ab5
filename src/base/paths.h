/* Paths as text. Both `/` and `\` separate folders on every system, so that a program is the same everywhere. */
#ifndef ETHO_BASE_PATHS_H
#define ETHO_BASE_PATHS_H

#include "base/memory.h"

bool etho_path_is_absolute(const char *path);
/* Of the part of the first `length` bytes that names a folder, with its last separator. */
size_t etho_folder_length(const char *path, size_t length);
/* Without `.`, and without each `..` that has a folder before it, so that two ways to one file compare equal.
 * NULL when memory is refused. */
const char *etho_normal_path(arena *memory, const char *path);

#endif
