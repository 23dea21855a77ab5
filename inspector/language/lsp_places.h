/* Files and places as the protocol names them: by URI, and by line and UTF-16 unit from 0. */
#ifndef ETHO_INSPECTOR_LSP_PLACES_H
#define ETHO_INSPECTOR_LSP_PLACES_H

#include "text_positions.h"

#include <etho/assist.h>
#include <jansson.h>

/* From malloc, or NULL. What is no file's URI is given back as it is. */
char *etho_path_from_uri(const char *uri);
json_t *etho_uri_from_path(const char *path);

typedef struct etho_line_start {
    size_t byte, unit;
} etho_line_start;

typedef struct etho_lines {
    etho_text_positions text;
    etho_line_start *starts; /* To be freed. */
    size_t count;
} etho_lines;

/* False when memory is refused. */
bool etho_lines_find(etho_lines *lines, const char *text, size_t length);
/* A place past the end of its line, or of the text, gives that end. */
size_t etho_lines_byte(const etho_lines *in, size_t line, size_t character);
json_t *etho_lines_range(etho_lines *in, etho_text_range range);

#endif
