/* The source files of one compile. They share one range of offsets, so a span alone tells file, line and column. */
#ifndef ETHO_BASE_SOURCE_H
#define ETHO_BASE_SOURCE_H

#include "base/memory.h"

/* In bytes. Zeroed, it is nowhere. */
typedef struct span {
    uint32_t start, length;
} span;

typedef struct source_file {
    const char *path;
    const char *text; /* Without a byte-order mark, and followed by a zero byte. */
    uint32_t length;
    uint32_t base;  /* The `start` of a span at text[0]. */
    uint32_t index; /* From 0, in the order added. */
    uint32_t line_count;
    const uint32_t *line_starts; /* Offsets into `text`. */
} source_file;

/* Zeroed, it is empty. */
typedef ARRAY(const source_file *) source_set;

typedef struct source_line {
    const source_file *file; /* NULL for a span that is nowhere. */
    uint32_t number;         /* From 1. */
} source_line;

/* Copies path and text. NULL when memory is refused, or the files together would reach 4 GB. */
const source_file *etho_source_add(arena *memory, source_set *sources, const char *path, const char *text,
                                   size_t length);
source_line etho_source_line(const source_set *sources, span at);

static inline bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static inline uint32_t characters_between(const char *text, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (uint32_t i = from; i < to; i++) count += !continues_character(text[i]);
    return count;
}

#define SAVED_AS_UTF16 "this file is UTF-16; save it as UTF-8"
bool etho_looks_like_utf16(const source_file *source);

/* The bytes in the UTF-8 character that starts a text, or 0 if it is not valid. The text must end in a zero byte. */
unsigned etho_utf8_decode(const char *text, uint32_t *code_point);

/* Before its line break. */
static inline const char *source_line_end(source_line line) {
    const source_file *file = line.file;
    const char *start = file->text + file->line_starts[line.number - 1];
    const char *end = file->text + (line.number < file->line_count ? file->line_starts[line.number] : file->length);
    while (end > start && (end[-1] == '\n' || end[-1] == '\r')) end--;
    return end;
}

static inline span span_join(span first, span last) {
    return (span){first.start, last.start + last.length - first.start};
}

#endif
