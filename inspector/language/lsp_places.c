#include "language/lsp_places.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char file_scheme[] = "file://";

/* The byte that `%2F` and the like stand for, or 0. */
static char escaped_byte(const char *at) {
    if (at[0] != '%' || strspn(at + 1, "0123456789abcdefABCDEF") < 2) return 0;
    return (char)strtol((const char[]){at[1], at[2], 0}, NULL, 16);
}

/* After `file:`, editors write an empty host, `//localhost`, or none. NULL for any other scheme. */
static const char *path_part(const char *uri) {
    if (!strncmp(uri, file_scheme, strlen(file_scheme))) return strchr(uri + strlen(file_scheme), '/');
    return strncmp(uri, "file:/", strlen("file:/")) ? NULL : strchr(uri, '/');
}

char *etho_path_from_uri(const char *uri) {
    const char *next = path_part(uri);
    char *path = strdup(next ? next : uri), *end = path;
    if (!path || !next) return path;
    for (; *next; end++) {
        *end = escaped_byte(next);
        if (*end)
            next += 3;
        else
            *end = *next++;
    }
    *end = 0;
    return path;
}

json_t *etho_uri_from_path(const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
    size_t capacity = sizeof file_scheme + 3 * strlen(path);
    char *uri = malloc(capacity);
    if (!uri) return NULL;
    size_t length = (size_t)snprintf(uri, capacity, "%s", file_scheme);
    for (; *path; path++)
        length += (size_t)snprintf(uri + length, capacity - length, strchr(plain, *path) ? "%c" : "%%%02X",
                                   (unsigned char)*path);
    json_t *made = json_stringn(uri, length);
    free(uri);
    return made;
}

bool etho_lines_find(etho_lines *lines, const char *text, size_t length) {
    *lines = (etho_lines){.text = {.text = text, .length = length}, .count = 1};
    for (size_t at = 0; at < length; at++) lines->count += etho_ends_line(&lines->text, at);
    lines->starts = calloc(lines->count, sizeof *lines->starts);
    for (size_t at = 0, line = 1; lines->starts && at < length; at++) {
        if (etho_ends_line(&lines->text, at))
            lines->starts[line++] = (etho_line_start){at + 1, etho_units_from_bytes(&lines->text, at + 1)};
    }
    return lines->starts;
}

size_t etho_lines_byte(const etho_lines *in, size_t line, size_t character) {
    if (line >= in->count) return in->text.length;
    size_t start = in->starts[line].byte;
    etho_text_positions row = {.text = in->text.text + start};
    while (start + row.length < in->text.length && row.text[row.length] != '\n' && row.text[row.length] != '\r')
        row.length++;
    return start + etho_bytes_from_units(&row, character);
}

static json_t *position_of(etho_lines *in, size_t byte) {
    size_t line = 0;
    for (size_t after = in->count; after - line > 1;) {
        size_t middle = line + (after - line) / 2;
        *(in->starts[middle].byte <= byte ? &line : &after) = middle;
    }
    size_t character = etho_units_from_bytes(&in->text, byte) - in->starts[line].unit;
    return json_pack("{sIsI}", "line", (json_int_t)line, "character", (json_int_t)character);
}

json_t *etho_lines_range(etho_lines *in, etho_text_range range) {
    json_t *start = position_of(in, range.start);
    return json_pack("{soso}", "start", start, "end", position_of(in, range.end));
}
