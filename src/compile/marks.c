#include "compile/marks.h"

enum { MOST_DIGITS = 9, LONGEST_PATH = 4096 };

/* Takes `:` and digits off the end of a text. Gives 0 if they are not there. */
static uint32_t take_last_number(const char *start, const char **end) {
    const char *at = *end;
    uint32_t number = 0;
    for (uint32_t unit = 1; at > start && *end - at < MOST_DIGITS && at[-1] >= '0' && at[-1] <= '9'; unit *= 10)
        number += unit * (uint32_t)(*--at - '0');
    if (at == start || at[-1] != ':') return 0;
    *end = at - 1;
    return number;
}

static const char *find_path(const char *start, const char *end) {
    static const char opening[] = "#@ ";
    const ptrdiff_t length = sizeof opening - 1;
    for (const char *path = end; path - start >= length && end - path < LONGEST_PATH; path--) {
        if (memcmp(path - length, opening, length) == 0) return path;
    }
    return NULL;
}

void etho_follow_mark(compiler *c, source_line line) {
    if (c->program->base) return; /* An addon may not blame another file. */
    const char *start = line.file->text + line.file->line_starts[line.number - 1], *end = source_line_end(line);
    uint32_t column = take_last_number(start, &end), number = column ? take_last_number(start, &end) : 0;
    const char *path = number ? find_path(start, end) : NULL;
    const char *kept = path ? etho_arena_text(&c->program->memory, path, (size_t)(end - path)) : NULL;
    if (kept) c->place = (source_place){kept, number, column};
}
