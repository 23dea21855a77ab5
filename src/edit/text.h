/* Finding things in the text of a source: lines, blanks, comments and braces. */
#ifndef ETHO_EDIT_TEXT_H
#define ETHO_EDIT_TEXT_H

#include "etho/edit.h"
#include "syntax/tree.h"

typedef struct range {
    uint32_t start, end;
} range;

typedef struct document {
    const char *bytes; /* With its byte-order mark, and followed by a zero byte. */
    uint32_t length;
    uint32_t first; /* Past the mark. */
    source_set sources;
    const span *comments;
    size_t comment_count;
    const uint32_t *characters_before; /* Each CHARACTER_STRIDE bytes, so that a long line costs no more. */
} document;

/* False when memory is refused. The comments are still to be set. */
bool etho_document_start(arena *memory, document *text, const char *name, const char *bytes, size_t length);

/* A span that is nowhere gives the empty range at 0. */
static inline range range_of(const document *in, span at) {
    return at.start ? (range){at.start - 1 + in->first, at.start - 1 + in->first + at.length} : (range){0, 0};
}
static inline range range_at(uint32_t offset) { return (range){offset, offset}; }
static inline range range_within(etho_stretch at) { return (range){at.start, at.end}; }
static inline bool range_holds(range outer, range inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}
static inline bool same_range(range a, range b) { return a.start == b.start && a.end == b.end; }
static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

etho_stretch etho_stretch_of(const document *in, range at);
/* These give "" when memory is refused. */
const char *etho_text_in(arena *memory, const document *in, range at);
/* Without comments, and with one space for each line end and the blanks around it. */
const char *etho_one_line(arena *memory, const document *in, range at);
const char *etho_joined(arena *memory, const char *const *pieces);
#define JOINED(memory, ...) etho_joined(memory, (const char *const[]){__VA_ARGS__, NULL})
const char *etho_number_text(arena *memory, size_t number);

/* The length of a name without an ending such as _2. */
size_t etho_stem_length(const char *name);
/* Whether it is that word with such an ending. `name` may be NULL. */
bool etho_is_numbered(const char *name, const char *stem);
/* The `{` of the first pair with nothing between, or NULL. */
const char *etho_empty_braces(const char *text);

/* Past blanks, line ends and comments. */
uint32_t etho_next_token(const document *in, uint32_t from);
/* The next `mark` outside comments, or the end. No text literal may lie before it. */
uint32_t etho_next_mark(const document *in, uint32_t from, char mark);
uint32_t etho_word_end(const document *in, uint32_t from);
uint32_t etho_skip_blanks(const document *in, uint32_t from);
uint32_t etho_back_over_blanks(const document *in, uint32_t from);
uint32_t etho_line_start(const document *in, uint32_t inside);
/* Whether only blanks come before it on its line. */
bool etho_starts_line(const document *in, uint32_t at);
/* Where the comment lines right above `at` start, at their first `#`; `at` itself if there are none. */
uint32_t etho_comments_above(const document *in, uint32_t at);

#endif
