/* The standard libraries, which the build generates from the files of lib/. */
#ifndef ETHO_COMPILE_LIBRARIES_H
#define ETHO_COMPILE_LIBRARIES_H

#include <stddef.h>

typedef struct library_source {
    const char *name;
    const char *text;
    size_t length;
} library_source;

/* Ended by a NULL name. */
extern const library_source etho_libraries[];

#endif
