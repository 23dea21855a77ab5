#include "base/excerpt.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_BEFORE = 80, SHOWN_IN_ALL = 140, TAB_WIDTH = 4 };

typedef struct glyph {
    const char *shown;
    unsigned shown_size, source_size, width;
} glyph;

static bool within(uint32_t c, uint32_t first, uint32_t last) { return c >= first && c <= last; }

/* Includes the marks that reorder a line. */
static bool is_control(uint32_t c) {
    return c < 0x20 || within(c, 0x7F, 0x9F) || within(c, 0x2028, 0x202E) || within(c, 0x2066, 0x2069);
}

/* Combining marks take no cell; East Asian scripts and emoji take two. */
static unsigned cells(uint32_t c) {
    if (within(c, 0x300, 0x36F) || within(c, 0x200B, 0x200F) || within(c, 0xFE00, 0xFE0F)) return 0;
    bool wide = within(c, 0x1100, 0x115F) || within(c, 0x2E80, 0xA4CF) || within(c, 0xAC00, 0xD7A3) ||
                within(c, 0xF900, 0xFAFF) || within(c, 0xFF00, 0xFF60) || within(c, 0x1F300, 0x1FAFF) ||
                within(c, 0x20000, 0x3FFFD);
    return wide ? 2 : 1;
}

static glyph glyph_at(const char *text) {
    uint32_t c;
    unsigned size = etho_utf8_decode(text, &c);
    if (c == '\t') return (glyph){"    ", TAB_WIDTH, 1, TAB_WIDTH};
    if (!size || is_control(c)) return (glyph){"?", 1, MAX(size, 1), 1};
    return (glyph){text, size, size, cells(c)};
}

void etho_make_printable(char *text) {
    while (*text) {
        glyph next = glyph_at(text);
        if (next.shown != text) memset(text, '?', next.source_size);
        text += next.source_size;
    }
}

static uint32_t count_characters(const char *from, const char *to) {
    uint32_t count = 0;
    for (; from < to; count++) from += glyph_at(from).source_size;
    return count;
}

static char *append(char *to, const char *text, size_t size) { return (char *)memcpy(to, text, size) + size; }

static char *repeat(char *to, char c, size_t count) { return (char *)memset(to, c, count) + count; }

void etho_excerpt(source_line line, span at, excerpt *out) {
    const char *next = line.file->text + line.file->line_starts[line.number - 1], *end = source_line_end(line);
    const char *mark = MIN(line.file->text + (at.start - line.file->base), end);
    const char *mark_end = mark + MIN(at.length, (size_t)(end - mark));
    out->column = count_characters(next, mark) + 1;
    out->length = MAX(count_characters(mark, mark_end), 1);

    size_t gutter = (size_t)snprintf(out->text, sizeof out->text, "%4lu | ", (unsigned long)line.number);
    char *to = out->text + gutter;
    size_t indent = 0, marked = 0, shown = 0;
    if (out->column > SHOWN_BEFORE) {
        for (uint32_t i = SHOWN_BEFORE; i < out->column + SHOWN_BEFORE / 2; i++) next += glyph_at(next).source_size;
        to = append(to, "...", 3);
        indent = 3;
    }
    while (next < end && shown++ < SHOWN_IN_ALL) {
        glyph one = glyph_at(next);
        to = append(to, one.shown, one.shown_size);
        if (next < mark)
            indent += one.width;
        else if (next < mark_end)
            marked += one.width;
        next += one.source_size;
    }
    if (next < end) to = append(to, "...", 3);
    to = append(to, "\n", 1);
    to = append(repeat(to, ' ', gutter - 2), "| ", 2);
    to = repeat(repeat(to, ' ', indent), '^', MAX(marked, 1));
    memcpy(to, "\n", 2);
}
