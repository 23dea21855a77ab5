#include "syntax/lexer.h"

#include <string.h>

#include "syntax/characters.h"

typedef struct spelling {
    word word;
    char text[];
} spelling;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_hex_digit(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }
static bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }
static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

static const char *line_end(const char *at) { return at + strcspn(at, "\r\n"); }

static span span_of(const lexer *in, const char *from, const char *to) {
    return (span){in->file->source->base + (uint32_t)(from - in->file->source->text), (uint32_t)(to - from)};
}

static void give(lexer *in, token *out, token_kind kind, const char *end) {
    out->kind = (uint8_t)kind;
    out->at = span_of(in, in->next, end);
    in->next = end;
}

static void give_bad(lexer *in, token *out, const char *end, const char *problem) {
    give(in, out, TOKEN_BAD, end);
    out->text = problem;
}

static const spelling *add_spelling(lexer *in, const char *text, size_t length, word which) {
    spelling *added = etho_arena_take(in->memory, sizeof(spelling) + length + 1);
    if (!added) return NULL;
    added->word = which;
    memcpy(added->text, text, length);
    return etho_map_put(in->memory, &in->names, added->text, added) ? added : NULL;
}

/* The bytes of the character, if it can be part of a name. */
static unsigned name_character(const char *at) {
    if ((unsigned char)*at < 0x80) return is_letter(*at) || is_digit(*at);
    uint32_t c;
    unsigned size = etho_utf8_decode(at, &c);
    return etho_character_problem(c) ? 0 : size;
}

static void read_name(lexer *in, token *out) {
    const char *end = in->next;
    for (unsigned size; (size = name_character(end)) != 0;) end += size;
    size_t length = (size_t)(end - in->next);
    const spelling *found = etho_map_find(&in->names, in->next, length);
    if (!found) found = add_spelling(in, in->next, length, NOT_A_WORD);
    if (!found) return;
    out->word = (uint8_t)found->word;
    out->text = found->text;
    give(in, out, TOKEN_NAME, end);
}

static const char *skip_digits(const char *at, bool (*is_wanted)(char)) {
    while (is_wanted(*at) || (*at == '_' && is_wanted(at[1]))) at++;
    return at;
}

static const char *skip_fraction_and_exponent(const char *at) {
    if (*at == '.' && is_digit(at[1])) at = skip_digits(at + 1, is_digit);
    if (*at != 'e' && *at != 'E') return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    return is_digit(*digits) ? skip_digits(digits, is_digit) : at;
}

static void read_number(lexer *in, token *out) {
    const char *start = in->next;
    bool is_hex = start[0] == '0' && (start[1] | 0x20) == 'x' && is_hex_digit(start[2]);
    const char *whole_end = is_hex ? skip_digits(start + 2, is_hex_digit) : skip_digits(start, is_digit);
    const char *end = is_hex ? whole_end : skip_fraction_and_exponent(whole_end);
    if (end[0] == '.' && end[1] != '.' && end == whole_end) {
        give_bad(in, out, end + 1, "a number needs a digit after its point, as in 1.0");
        return;
    }
    char *digits = etho_arena_take(in->memory, (size_t)(end - start) + 1);
    if (!digits) return;
    out->text = digits;
    for (const char *at = start; at < end; at++)
        if (*at != '_') *digits++ = (char)(is_letter(*at) ? *at | 0x20 : *at);
    give(in, out, end == whole_end ? TOKEN_INT : TOKEN_DECIMAL, end);
}

static const char *unescape(lexer *in, const char *from, const char *end) {
    char *text = etho_arena_take(in->memory, (size_t)(end - from) + 1);
    for (char *to = text; to && from < end; from++) {
        char c = *from;
        if (c == '\\') {
            c = *++from;
            if (!strchr("{}\"\\nt", c))
                etho_error(in->errors, span_of(in, from - 1, from + 1),
                           "unknown escape; a text has \\{, \\}, \\\", \\\\, \\n and \\t");
            c = (char)(c == 'n' ? '\n' : c == 't' ? '\t' : c);
        }
        *to++ = c;
    }
    return text;
}

static void give_unclosed_hole(lexer *in, token *out, const char *end) {
    give_bad(in, out, end, "this '{' in a text is never closed; write \\{ for the brace itself");
    out->at = span_of(in, in->outer_hole, in->outer_hole + 1);
    in->open_holes = in->open_brackets = 0;
}

/* From a quote or the `}` of a hole, to the next quote or hole. */
static void read_text(lexer *in, token *out) {
    bool resumes = *in->next == '}';
    const char *end = in->next + 1;
    while (*end != '"' && *end != '{' && !ends_line(*end)) end += *end == '\\' && !ends_line(end[1]) ? 2 : 1;
    in->open_holes -= resumes;
    if (ends_line(*end)) {
        if (in->open_holes)
            give_unclosed_hole(in, out, end);
        else
            give_bad(in, out, end, "this text is never closed; it needs a '\"' before the line ends");
        in->open_brackets = 0;
        return;
    }
    out->text = unescape(in, in->next + 1, end);
    if (!out->text) return;
    if (*end == '"') {
        give(in, out, resumes ? TOKEN_TEXT_TAIL : TOKEN_TEXT, end + 1);
        return;
    }
    if (in->open_holes++ == 0) in->outer_hole = end;
    give(in, out, resumes ? TOKEN_TEXT_MIDDLE : TOKEN_TEXT_HEAD, end + 1);
}

typedef struct mark {
    char text[3];
    uint8_t kind, op;
    const char *problem;
} mark;

/* The common ones lead, and each comes before any that it starts with. */
static const mark marks[] = {
    {"{", TOKEN_OPEN_BRACE, 0, NULL},
    {"}", TOKEN_CLOSE_BRACE, 0, NULL},
    {"(", TOKEN_OPEN_PAREN, 0, NULL},
    {")", TOKEN_CLOSE_PAREN, 0, NULL},
    {"==", TOKEN_OPERATOR, OPERATOR_EQUAL, NULL},
    {"=>", TOKEN_BAD, 0, "'=>' is not an operator; write '>=' to compare, or '->' for a transition"},
    {"=", TOKEN_ASSIGN, OPERATOR_NONE, NULL},
    {";", TOKEN_SEMICOLON, 0, NULL},
    {",", TOKEN_COMMA, 0, NULL},
    {"+=", TOKEN_ASSIGN, OPERATOR_ADD, NULL},
    {"++", TOKEN_BAD, 0, "there is no '++'; write '+= 1'"},
    {"+", TOKEN_OPERATOR, OPERATOR_ADD, NULL},
    {"-=", TOKEN_ASSIGN, OPERATOR_SUBTRACT, NULL},
    {"->", TOKEN_ARROW, 0, NULL},
    {"-", TOKEN_OPERATOR, OPERATOR_SUBTRACT, NULL},
    {"*=", TOKEN_ASSIGN, OPERATOR_MULTIPLY, NULL},
    {"**", TOKEN_BAD, 0, "there is no '**'; write pow(a, b)"},
    {"*", TOKEN_OPERATOR, OPERATOR_MULTIPLY, NULL},
    {"..", TOKEN_RANGE, 0, NULL},
    {".", TOKEN_DOT, 0, NULL},
    {":", TOKEN_COLON, 0, NULL},
    {"<=", TOKEN_OPERATOR, OPERATOR_LESS_EQUAL, NULL},
    {"<<", TOKEN_OPERATOR, OPERATOR_SHIFT_LEFT, NULL},
    {"<", TOKEN_OPERATOR, OPERATOR_LESS, NULL},
    {">=", TOKEN_OPERATOR, OPERATOR_GREATER_EQUAL, NULL},
    {">>", TOKEN_OPERATOR, OPERATOR_SHIFT_RIGHT, NULL},
    {">", TOKEN_OPERATOR, OPERATOR_GREATER, NULL},
    {"%=", TOKEN_BAD, 0, "there is no '%='; write x = x % n"},
    {"%", TOKEN_OPERATOR, OPERATOR_REMAINDER, NULL},
    {"/=", TOKEN_ASSIGN, OPERATOR_DIVIDE, NULL},
    {"//", TOKEN_OPERATOR, OPERATOR_FLOOR_DIVIDE, NULL},
    {"/", TOKEN_OPERATOR, OPERATOR_DIVIDE, NULL},
    {"[", TOKEN_OPEN_BRACKET, 0, NULL},
    {"]", TOKEN_CLOSE_BRACKET, 0, NULL},
    {"!=", TOKEN_OPERATOR, OPERATOR_NOT_EQUAL, NULL},
    {"!", TOKEN_BAD, 0, "'!' is not an operator; write 'not'"},
    {"&&", TOKEN_BAD, 0, "'&&' is not an operator; write 'and'"},
    {"&", TOKEN_OPERATOR, OPERATOR_BIT_AND, NULL},
    {"||", TOKEN_BAD, 0, "'||' is not an operator; write 'or'"},
    {"|", TOKEN_OPERATOR, OPERATOR_BIT_OR, NULL},
    {"^", TOKEN_OPERATOR, OPERATOR_BIT_XOR, NULL},
    {"?", TOKEN_BAD, 0, "'?' is not an operator; write 'if c then a else b'"},
    {"'", TOKEN_BAD, 0, "text goes between double quotes, as in \"hello\""},
};

/* A brace or a semicolon cannot stand inside brackets, so one that was left open is forgotten there. */
static void count_brackets(lexer *in, token_kind kind) {
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET) in->open_brackets++;
    if ((kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET) && in->open_brackets) in->open_brackets--;
    if (kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE || kind == TOKEN_SEMICOLON) in->open_brackets = 0;
}

static void read_mark(lexer *in, token *out) {
    const char *at = in->next;
    for (const mark *one = marks; one < marks + COUNT_OF(marks); one++) {
        if (one->text[0] != at[0] || (one->text[1] && one->text[1] != at[1])) continue;
        give(in, out, one->kind, at + (one->text[1] ? 2 : 1));
        out->op = one->op;
        out->text = one->problem;
        count_brackets(in, one->kind);
        return;
    }
    uint32_t c;
    unsigned size = etho_utf8_decode(at, &c);
    give_bad(in, out, at + size, c < 0x80 ? "this character has no meaning here" : etho_character_problem(c));
}

/* Skips a comment in the style of C, with an error. `//` is one only where it cannot be a division. */
static bool skip_foreign_comment(lexer *in, bool starts_line) {
    const char *at = in->next;
    bool follows_statement = starts_line || in->previous == TOKEN_END || in->previous == TOKEN_SEMICOLON ||
                             in->previous == TOKEN_OPEN_BRACE || in->previous == TOKEN_CLOSE_BRACE;
    if (at[1] == '*') {
        for (in->next += 2; *in->next && !(in->next[0] == '*' && in->next[1] == '/');) in->next++;
        if (*in->next) in->next += 2;
    } else if (at[1] == '/' && follows_statement) {
        in->next = line_end(at);
    } else {
        return false;
    }
    etho_error(in->errors, span_of(in, at, at + 2), "a comment starts with '#', not '%.2s'", at);
    return true;
}

static void count_token(lexer *in) {
    if (++in->count <= in->most || in->is_stopped) return;
    etho_error(in->errors, span_of(in, in->next, in->next),
               "the file is too large: it passes the limit of %lu words, marks and comments here",
               (unsigned long)in->most);
    in->is_stopped = in->errors->muted = true;
}

static void skip_blanks(lexer *in, token *out) {
    out->first_comment = (uint32_t)in->file->comments.count;
    while (!in->is_stopped) {
        const char *at = in->next;
        if (*at == ' ' || *at == '\t') {
            in->next++;
        } else if (*at == '#' && !in->open_holes) {
            count_token(in);
            in->next = line_end(at);
            out->comment_count += ARENA_PUSH(in->memory, in->file->comments, span_of(in, at, in->next));
        } else if ((*at == '\n' || *at == '\r') && !in->open_holes) {
            out->starts_line = !in->open_brackets;
            in->indent = (uint32_t)strspn(at + 1, " \t");
            in->next += 1 + in->indent;
        } else if (*at != '/' || in->open_holes || !skip_foreign_comment(in, out->starts_line)) {
            return;
        }
    }
}

static void read_token(lexer *in, token *out) {
    char c = *in->next;
    if (in->open_holes && (ends_line(c) || c == '{'))
        give_unclosed_hole(in, out, line_end(in->next));
    else if (!c)
        give(in, out, TOKEN_END, in->next);
    else if (is_digit(c))
        read_number(in, out);
    else if (name_character(in->next))
        read_name(in, out);
    else if (c == '"' || (c == '}' && in->open_holes))
        read_text(in, out);
    else if (c == '.' && is_digit(in->next[1]))
        give_bad(in, out, in->next + 1, "a number needs a digit before its point, as in 0.5");
    else
        read_mark(in, out);
}

void etho_lexer_next(lexer *in, token *out) {
    *out = (token){.kind = TOKEN_END};
    if (in->memory->failed || in->is_stopped) return;
    skip_blanks(in, out);
    out->indent = in->indent;
    if (*in->next) count_token(in);
    if (in->is_stopped)
        give(in, out, TOKEN_END, in->next);
    else
        read_token(in, out);
    in->previous = out->kind;
}

void etho_lexer_start(lexer *in, arena *memory, reporter *errors, ast_file *file) {
    *in = (lexer){.memory = memory, .errors = errors, .file = file, .next = file->source->text, .most = MAX_TOKENS};
    for (word which = NOT_A_WORD + 1; which < WORD_COUNT; which++)
        add_spelling(in, etho_word_text(which), strlen(etho_word_text(which)), which);
    add_spelling(in, "behavior", strlen("behavior"), WORD_BEHAVIOUR);
}
