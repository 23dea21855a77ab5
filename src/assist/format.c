/* The standard layout. It writes the same tokens and comments, and mostly keeps the author's line breaks: only those
 * beside a brace are added or taken away, where they mean nothing. */
#include <string.h>

#include "assist/reading.h"

enum { INDENT = 4, FURTHEST_ALIGNMENT = 80 };

/* A brace or bracket that is open. */
typedef struct nest {
    uint32_t inner, outer; /* The indents of the lines in it, and of a line that starts by closing it. */
    bool holds_items;      /* Braces, or the file. */
} nest;

typedef struct printer {
    arena *memory;
    const reading *in;
    const token *tokens;
    const char *line_end;
    bool *is_tall; /* For each brace. */
    ARRAY(char) out;
    ARRAY(nest) nests; /* The first is the file. */
    uint32_t column, line_indent;
    uint32_t written_to; /* In the source. */
    size_t most;         /* Bytes. Indents can make a text hundreds of times as long. */
} printer;

static bool is_too_long(const printer *p) { return p->out.count > p->most; }

static void put(printer *p, const char *text, size_t length) {
    for (size_t i = 0; i < length && !is_too_long(p); i++) {
        (void)ARENA_PUSH(p->memory, p->out, text[i]);
        p->column += !continues_character(text[i]);
    }
}

static void put_spaces(printer *p, uint32_t count) {
    while (count-- && !is_too_long(p)) put(p, " ", 1);
}

static void put_source(printer *p, span at) {
    put(p, span_text(p->in->list.source, at), at.length);
    p->written_to = span_end(at);
}

static void start_line(printer *p, bool after_blank, uint32_t indent) {
    for (int i = 0; p->column && i <= after_blank; i++) put(p, p->line_end, strlen(p->line_end));
    p->column = 0;
    put_spaces(p, p->line_indent = indent);
}

static uint32_t line_ends_between(const printer *p, uint32_t from, uint32_t to) {
    const char *text = span_text(p->in->list.source, (span){from, 0});
    uint32_t count = 0;
    for (uint32_t i = 0; i < to - from; i++) count += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return count;
}

static bool follows_line_end(const printer *p, size_t i) {
    return i && line_ends_between(p, span_end(p->tokens[i - 1].at), p->tokens[i].at.start);
}

static bool is_opener(token_kind kind) {
    return kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE;
}
static bool is_closer(token_kind kind) {
    return kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE;
}
static bool starts_item(const printer *p, size_t i) { return p->in->roles[i] & ROLE_STARTS_ITEM; }
static bool is_tall_brace(const printer *p, size_t i, token_kind kind) {
    return p->tokens[i].kind == kind && p->is_tall[i];
}

static bool find_tall_braces(printer *p) {
    ARRAY(size_t) open = {0};
    size_t last_break = 0;
    p->is_tall = ARENA_NEW(p->memory, bool, p->in->list.tokens.count);
    for (size_t i = 0; p->is_tall && i < p->in->list.tokens.count; i++) {
        if (follows_line_end(p, i)) last_break = i;
        if (p->tokens[i].kind == TOKEN_OPEN_BRACE && !ARENA_PUSH(p->memory, open, i)) return false;
        if (p->tokens[i].kind != TOKEN_CLOSE_BRACE || !open.count) continue;
        size_t opener = open.items[--open.count];
        p->is_tall[opener] = p->is_tall[i] = last_break > opener;
    }
    return p->is_tall;
}

/* A `{`, `else` or `finally` of the statement before it. */
static bool carries_on(const printer *p, size_t i) {
    if (starts_item(p, i)) return false;
    return p->tokens[i].kind == TOKEN_OPEN_BRACE ||
           (p->tokens[i - 1].kind == TOKEN_CLOSE_BRACE && keyword_at(p->in, i));
}

static bool needs_new_line(const printer *p, size_t i) {
    if (!i || p->tokens[i].comment_count) return true;
    if (is_tall_brace(p, i - 1, TOKEN_OPEN_BRACE) || is_tall_brace(p, i, TOKEN_CLOSE_BRACE)) return true;
    if (is_tall_brace(p, i - 1, TOKEN_CLOSE_BRACE) && p->tokens[i].kind != TOKEN_SEMICOLON) return !carries_on(p, i);
    return follows_line_end(p, i) && (p->tokens[i].kind != TOKEN_OPEN_BRACE || starts_item(p, i));
}

static bool needs_space(const printer *p, size_t i) {
    token_kind before = p->tokens[i - 1].kind;
    unsigned role = p->in->roles[i];
    if (role & (ROLE_UNIT | ROLE_CLINGS_LEFT) || p->in->roles[i - 1] & ROLE_CLINGS_RIGHT) return false;
    if (before == TOKEN_OPEN_PAREN || before == TOKEN_OPEN_BRACKET || before == TOKEN_DOT || before == TOKEN_RANGE)
        return false;
    switch (p->tokens[i].kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET: return role & ROLE_STARTS_VALUE;
    case TOKEN_DOT: return before == TOKEN_INT; /* Or it would become the number's point. */
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_COMMA:
    case TOKEN_COLON:
    case TOKEN_SEMICOLON:
    case TOKEN_RANGE: return false;
    default: return true;
    }
}

static nest *innermost(const printer *p) { return &p->nests.items[p->nests.count - 1]; }

static uint32_t inner_indent(const printer *p, size_t i) {
    const nest *around = innermost(p);
    token_kind kind = p->tokens[i].kind;
    bool continues =
        around->holds_items && i && !starts_item(p, i) && !carries_on(p, i) && !is_closer(kind) && kind != TOKEN_END;
    return around->inner + (continues ? INDENT : 0);
}

/* A comment after code keeps its distance, which often lines it up with others. */
static bool put_comments(printer *p, size_t i) {
    bool may_part = !i || !is_opener(p->tokens[i - 1].kind);
    for (uint32_t k = 0; k < p->tokens[i].comment_count; k++) {
        span comment = p->in->list.comments[p->tokens[i].first_comment + k];
        uint32_t line_ends = line_ends_between(p, p->written_to, comment.start);
        if (line_ends || !p->column) {
            start_line(p, line_ends > 1 && may_part, inner_indent(p, i));
            may_part = true;
        } else {
            put_spaces(p, MAX(comment.start - p->written_to, 1));
        }
        put_source(p, comment);
    }
    return may_part;
}

static void put_gap(printer *p, size_t i) {
    const token *next = &p->tokens[i];
    if (next->kind != TOKEN_END && !needs_new_line(p, i)) {
        put_spaces(p, needs_space(p, i));
        return;
    }
    bool may_part = put_comments(p, i) && !is_closer(next->kind) && next->kind != TOKEN_END;
    start_line(p, may_part && line_ends_between(p, p->written_to, next->at.start) > 1,
               is_closer(next->kind) ? innermost(p)->outer : inner_indent(p, i));
}

/* Lines in a bracket stand under its first item, if that follows it on its line. */
static nest nest_after(const printer *p, size_t opener) {
    uint32_t around = innermost(p)->inner;
    if (p->tokens[opener].kind == TOKEN_OPEN_BRACE) return (nest){around + INDENT, around, true};
    bool aligns = !follows_line_end(p, opener + 1) && p->column <= FURTHEST_ALIGNMENT;
    return (nest){aligns ? p->column : p->line_indent + INDENT, p->line_indent, false};
}

/* A text is written as it stands, with all its holes. */
static size_t last_of_text(const printer *p, size_t head) {
    size_t last = head;
    for (size_t open = p->tokens[head].kind == TOKEN_TEXT_HEAD; open;) {
        last++;
        open += p->tokens[last].kind == TOKEN_TEXT_HEAD;
        open -= p->tokens[last].kind == TOKEN_TEXT_TAIL;
    }
    return last;
}

static void put_tokens(printer *p) {
    for (size_t i = 0; i < p->in->list.tokens.count && !p->memory->failed && !is_too_long(p); i++) {
        const token *each = &p->tokens[i];
        put_gap(p, i);
        i = last_of_text(p, i);
        if (each->op == OPERATOR_GREATER_EQUAL && p->in->roles[i] & ROLE_CLINGS_LEFT) { /* In `list<int, 8>= x`. */
            put(p, "> =", 3);
            p->written_to = span_end(each->at);
        } else {
            put_source(p, span_join(each->at, p->tokens[i].at));
        }
        if (is_closer(each->kind)) p->nests.count--;
        if (!is_opener(each->kind)) continue;
        nest opened = nest_after(p, i);
        (void)ARENA_PUSH(p->memory, p->nests, opened);
    }
}

/* The byte-order mark and the sort of line end stay as they are, since a checkout may have chosen them. */
static etho_status print(arena *memory, reporter *errors, const reading *in, const char *text, size_t length,
                         etho_take_text *take, void *context) {
    const source_file *source = in->list.source;
    bool has_crlf = !strncmp(source->text + strcspn(source->text, "\r\n"), "\r\n", 2);
    printer p = {.memory = memory,
                 .in = in,
                 .tokens = in->list.tokens.items,
                 .line_end = has_crlf ? "\r\n" : "\n",
                 .written_to = source->base,
                 .most = MAX(length, etho_compile_def_default().max_source_bytes)};
    put(&p, text, length - source->length);
    p.column = 0;
    if (find_tall_braces(&p) && ARENA_PUSH(memory, p.nests, (nest){.holds_items = true})) put_tokens(&p);
    if (memory->failed) return ETHO_ERR_MEMORY;
    if (is_too_long(&p)) {
        etho_file_error(errors, source->path, "in the standard layout it would pass the limit of %lu bytes",
                        (unsigned long)p.most);
        return errors->out_of_memory ? ETHO_ERR_MEMORY : ETHO_ERR_PROGRAM;
    }
    take(context, p.out.count ? p.out.items : "", p.out.count);
    return ETHO_OK;
}

etho_status etho_format_source(const etho_allocator *allocator, const char *name, const char *text, size_t length,
                               etho_take_text *take, void *context, etho_diagnostics **diagnostics) {
    if (diagnostics) *diagnostics = NULL;
    if (!name || (!text && length) || !take) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = allocator ? *allocator : (etho_allocator){0}};
    reporter errors = {.allocator = memory.allocator};
    reading read;
    etho_status status = ETHO_ERR_MEMORY;
    const ast_file *file = etho_parse_text(&memory, &errors, name, text, length);
    if (file && file->has_errors)
        status = ETHO_ERR_PROGRAM;
    else if (file && etho_read_roles(&memory, file, &read))
        status = print(&memory, &errors, &read, text ? text : "", length, take, context);
    reporter_hand_over(&errors, status == ETHO_ERR_PROGRAM ? diagnostics : NULL);
    etho_arena_free(&memory);
    return status;
}
