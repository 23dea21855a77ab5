/* Shows source in a terminal. Control characters and invalid bytes never get through. */
#ifndef ETHO_BASE_EXCERPT_H
#define ETHO_BASE_EXCERPT_H

#include "base/source.h"

typedef struct excerpt {
    uint32_t column, length; /* In characters; the length stops at the end of the line. */
    char text[1280];         /* The line, clipped if it is long, and a marker under the span. */
} excerpt;

void etho_excerpt(source_line line, span at, excerpt *out);

/* Replaces each byte of what a terminal would not show as a character by '?'. */
void etho_make_printable(char *text);

#endif
