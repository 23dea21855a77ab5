/* The engine counts bytes of UTF-8, or characters in a line; the page and LSP count UTF-16 units. This converts. */
#ifndef ETHO_INSPECTOR_TEXT_POSITIONS_H
#define ETHO_INSPECTOR_TEXT_POSITIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Start it as {text, length}; the text is borrowed. It remembers the last place, so a conversion costs the distance
 * from the one before, in either direction. A byte-order mark counts as one unit. Places past the end give the end. */
typedef struct etho_text_positions {
    const char *text;
    size_t length;
    size_t byte, unit;
} etho_text_positions;

size_t etho_units_from_bytes(etho_text_positions *in, size_t byte);
size_t etho_bytes_from_units(etho_text_positions *in, size_t unit);

/* Whether that byte is the last of an LF, a CRLF or a CR. */
bool etho_ends_line(const etho_text_positions *in, size_t at);
/* The byte at a line and column of a diagnostic, which count characters from 1. Costs the length of the text. */
size_t etho_bytes_from_column(const etho_text_positions *in, size_t line, size_t column);

#endif
