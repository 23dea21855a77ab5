#include "edit/text.h"

#include <string.h>

#include "base/numbers.h"

enum { CHARACTER_STRIDE = 64 };

bool etho_document_start(arena *memory, document *text, const char *name, const char *bytes, size_t length) {
    const source_file *source = etho_source_add(memory, &text->sources, name, bytes, length);
    text->bytes = etho_arena_text(memory, bytes, length);
    uint32_t *counts = ARENA_NEW(memory, uint32_t, length / CHARACTER_STRIDE + 1);
    if (!source || !text->bytes || !counts) return false;
    text->length = (uint32_t)length;
    text->first = text->length - source->length;
    for (uint32_t i = 1; i <= length / CHARACTER_STRIDE; i++)
        counts[i] = counts[i - 1] + characters_between(bytes, (i - 1) * CHARACTER_STRIDE, i * CHARACTER_STRIDE);
    text->characters_before = counts;
    return true;
}

static uint32_t characters_before(const document *in, uint32_t at) {
    return in->characters_before[at / CHARACTER_STRIDE] + characters_between(in->bytes, at - at % CHARACTER_STRIDE, at);
}

static uint32_t line_number(const document *in, uint32_t at) {
    return etho_source_line(&in->sources, (span){MAX(at, in->first) - in->first + 1, 0}).number;
}

uint32_t etho_line_start(const document *in, uint32_t inside) {
    return in->sources.items[0]->line_starts[line_number(in, inside) - 1] + in->first;
}

etho_stretch etho_stretch_of(const document *in, range at) {
    uint32_t column = characters_before(in, MAX(at.start, in->first)) + 1;
    return (etho_stretch){at.start, at.end, line_number(in, at.start),
                          column - characters_before(in, etho_line_start(in, at.start))};
}

const char *etho_text_in(arena *memory, const document *in, range at) {
    const char *text = etho_arena_text(memory, in->bytes + at.start, at.end - at.start);
    return text ? text : "";
}

/* The number of the first comment that ends after `at`. */
static size_t comment_after(const document *in, uint32_t at) {
    size_t low = 0, high = in->comment_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (range_of(in, in->comments[middle]).end <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool starts_comment(const document *in, uint32_t at) {
    if (in->bytes[at] != '#') return false;
    size_t found = comment_after(in, at);
    return found < in->comment_count && range_of(in, in->comments[found]).start == at;
}

const char *etho_one_line(arena *memory, const document *in, range at) {
    char *line = etho_arena_take(memory, at.end - at.start + 1), *end = line;
    if (!line) return "";
    for (uint32_t i = at.start; i < at.end;) {
        if (!is_line_end(in->bytes[i]) && !starts_comment(in, i)) {
            *end++ = in->bytes[i++];
            continue;
        }
        while (end > line && is_blank(end[-1])) end--;
        *end++ = ' ';
        i = etho_next_token(in, i);
    }
    while (end > line && is_blank(end[-1])) end--;
    *end = '\0';
    return line;
}

const char *etho_joined(arena *memory, const char *const *pieces) {
    size_t length = 0;
    for (const char *const *piece = pieces; *piece; piece++) length += strlen(*piece);
    char *whole = etho_arena_take(memory, length + 1), *end = whole;
    if (!whole) return "";
    for (const char *const *piece = pieces; *piece; piece++) {
        for (const char *c = *piece; *c; c++) *end++ = *c;
    }
    return whole;
}

const char *etho_number_text(arena *memory, size_t number) {
    char digits[NUMBER_TEXT_MAX];
    etho_format_int((int64_t)number, digits);
    return JOINED(memory, digits);
}

size_t etho_stem_length(const char *name) {
    const char *last = strrchr(name, '_');
    return last && last > name && last[1] && !last[1 + strspn(last + 1, "0123456789")] ? (size_t)(last - name)
                                                                                       : strlen(name);
}

bool etho_is_numbered(const char *name, const char *stem) {
    return name && etho_stem_length(name) == strlen(stem) && name[strlen(stem)] && !strncmp(name, stem, strlen(stem));
}

const char *etho_empty_braces(const char *text) {
    for (const char *open = strchr(text, '{'); open; open = strchr(open + 1, '{')) {
        if (open[1 + strspn(open + 1, " \t\r\n")] == '}') return open;
    }
    return NULL;
}

uint32_t etho_next_token(const document *in, uint32_t from) {
    for (;;) {
        from += (uint32_t)strspn(in->bytes + from, " \t\r\n");
        if (in->bytes[from] != '#') return from;
        from += (uint32_t)strcspn(in->bytes + from, "\r\n");
    }
}

uint32_t etho_next_mark(const document *in, uint32_t from, char mark) {
    for (from = etho_next_token(in, from); from < in->length && in->bytes[from] != mark;)
        from = etho_next_token(in, from + 1);
    return from;
}

uint32_t etho_word_end(const document *in, uint32_t from) {
    return from + (uint32_t)strspn(in->bytes + from, "abcdefghijklmnopqrstuvwxyz");
}

uint32_t etho_skip_blanks(const document *in, uint32_t from) {
    return from + (uint32_t)strspn(in->bytes + from, " \t");
}

uint32_t etho_back_over_blanks(const document *in, uint32_t from) {
    while (from > in->first && is_blank(in->bytes[from - 1])) from--;
    return from;
}

bool etho_starts_line(const document *in, uint32_t at) {
    at = etho_back_over_blanks(in, at);
    return at <= in->first || is_line_end(in->bytes[at - 1]);
}

uint32_t etho_comments_above(const document *in, uint32_t at) {
    for (size_t next = etho_starts_line(in, at) ? comment_after(in, at) : 0; next > 0; next--) {
        uint32_t start = range_of(in, in->comments[next - 1]).start;
        if (!etho_starts_line(in, start) || line_number(in, start) + 1 != line_number(in, at)) break;
        at = start;
    }
    return at;
}
