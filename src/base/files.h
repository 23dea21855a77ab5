/* Opening files by paths that are UTF-8 on Windows too. */
#ifndef ETHO_BASE_FILES_H
#define ETHO_BASE_FILES_H

#include "base/memory.h"

#include <stdio.h>

enum { LONGEST_PATH = 4096 };

typedef enum file_use { TO_READ, TO_OVERWRITE, TO_CREATE /* Fails with EEXIST if there is one. */ } file_use;

/* A binary stream; or NULL, with errno set. */
FILE *etho_open_stream(const char *path, file_use use);

typedef ARRAY(char) file_bytes;

/* Replaces the array's content. It stops soon after `most` bytes, so an endless file does no harm. */
etho_status etho_read_up_to(const etho_allocator *allocator, const char *path, size_t most, file_bytes *into);

#ifdef _WIN32
/* False, with errno set, if the path is too long or is not UTF-8. */
bool etho_wide_path(const char *path, wchar_t wide[LONGEST_PATH]);
#endif

#endif
