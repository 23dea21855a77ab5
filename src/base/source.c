#include "base/source.h"

#include <string.h>

#include "etho/assist.h"

static bool ends_line(const char *at) { return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n'); }

static bool index_lines(arena *memory, source_file *file) {
    file->line_count = 1;
    for (uint32_t i = 0; i < file->length; i++) file->line_count += ends_line(file->text + i);
    uint32_t *starts = ARENA_NEW(memory, uint32_t, file->line_count);
    if (!starts) return false;
    for (uint32_t i = 0, line = 1; line < file->line_count; i++)
        if (ends_line(file->text + i)) starts[line++] = i + 1;
    file->line_starts = starts;
    return true;
}

const source_file *etho_source_add(arena *memory, source_set *sources, const char *path, const char *text,
                                   size_t length) {
    if (length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3)) text += 3, length -= 3;
    /* Offset 0 means nowhere, and the end of each file has an offset of its own. */
    const source_file *last = sources->count ? sources->items[sources->count - 1] : NULL;
    uint32_t base = last ? last->base + last->length + 1 : 1;
    if (length >= UINT32_MAX - base) return NULL;

    source_file *file = ARENA_NEW(memory, source_file, 1);
    if (!file) return NULL;
    file->path = etho_arena_text(memory, path, strlen(path));
    file->text = etho_arena_text(memory, length ? text : "", length);
    file->length = (uint32_t)length;
    file->base = base;
    file->index = (uint32_t)sources->count;
    return file->path && file->text && index_lines(memory, file) && ARENA_PUSH(memory, *sources, file) ? file : NULL;
}

static const source_file *file_holding(const source_set *sources, uint32_t offset) {
    size_t low = 0, high = sources->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sources->items[middle]->base <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const source_file *file = low ? sources->items[low - 1] : NULL;
    return file && offset - file->base <= file->length ? file : NULL;
}

source_line etho_source_line(const source_set *sources, span at) {
    const source_file *file = file_holding(sources, at.start);
    uint32_t low = 0, high = file ? file->line_count : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (file->line_starts[middle] <= at.start - file->base)
            low = middle + 1;
        else
            high = middle;
    }
    return (source_line){file, low};
}

bool etho_looks_like_utf16(const source_file *source) {
    const char *text = source->text;
    if (source->length < 4) return !strcmp(text, "\xFF\xFE") || !strcmp(text, "\xFE\xFF");
    if (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)) return true;
    return (text[0] && !text[1] && text[2] && !text[3]) || (!text[0] && text[1] && !text[2] && text[3]);
}

unsigned etho_utf8_decode(const char *text, uint32_t *code_point) {
    static const uint32_t least_for_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return 0;
    unsigned size = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7Fu >> size);
    for (unsigned i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    if (value < least_for_size[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return 0;
    *code_point = value;
    return size;
}

unsigned etho_read_character(const char *text, size_t length, uint32_t *code_point) {
    char character[5] = {0};
    if (!text || !length || !code_point) return 0;
    return etho_utf8_decode(memcpy(character, text, MIN(length, sizeof character - 1)), code_point);
}
