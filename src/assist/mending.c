/* A statement that is being typed seldom parses, and the compiler would skip it. So completion finishes it in each of
 * a few ways, and analyses the first that the parser keeps. */
#include "assist/analysis.h"
#include "syntax/parse.h"

/* What follows the stand-in at once, and what follows the rest of its line once the brackets are closed. */
static const struct ending {
    const char *first, *last;
} endings[] = {
    {"", ""},          {"", " {}"}, {" = 0", ""},        {"", " -> fail"},    {"", " to self"},       {"", " ticks"},
    {"", " ticks {}"}, {": 0", ""}, {": 0", " to self"}, {" for _ in _", ""}, {" then 0 else 0", ""}, {" else 0", ""},
};

typedef struct mender {
    const etho_analysis *of;
    analysed_file file;
    etho_text_range word;
    arena memory;
    uint32_t statement_end;
    ARRAY(char) closers; /* Of the brackets that are open there, the outermost first. */
    ARRAY(char) text;
} mender;

static bool ends_statement(token_kind kind) {
    return kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE;
}

static void follow_brackets(mender *it, token_kind kind) {
    if (ends_statement(kind)) it->closers.count = 0;
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET)
        (void)ARENA_PUSH(&it->memory, it->closers, kind == TOKEN_OPEN_PAREN ? ')' : ']');
    if ((kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET) && it->closers.count) it->closers.count--;
}

/* The statement is taken to end with the word's line, or before a brace or a semicolon on it. */
static void find_statement_end(mender *it) {
    token_list list;
    if (!etho_tokenize(&it->memory, it->file.tree->source, &list)) return;
    size_t line_end = it->word.end + strcspn(it->file.text + it->word.end, "\r\n");
    it->statement_end = it->word.end;
    for (const token *each = list.tokens.items; each->kind != TOKEN_END; each++) {
        etho_text_range at = range_in_text(list.source, it->file.length, each->at);
        if (at.start >= it->word.end && (at.start >= line_end || ends_statement(each->kind))) return;
        follow_brackets(it, each->kind);
        it->statement_end = MAX(it->statement_end, at.end);
    }
}

static void add_bytes(mender *it, const char *text, size_t length) {
    if (it->text.count + length > it->text.capacity &&
        !etho_arena_grow(&it->memory, &it->text.items, &it->text.capacity, it->text.count + length, 1))
        return;
    if (length) memcpy(it->text.items + it->text.count, text, length);
    it->text.count += length;
}

static void write_text(mender *it, const struct ending *ending, bool closes) {
    it->text.count = 0;
    add_bytes(it, it->file.text, it->word.start);
    add_bytes(it, STAND_IN, strlen(STAND_IN));
    add_bytes(it, ending->first, strlen(ending->first));
    add_bytes(it, it->file.text + it->word.end, it->statement_end - it->word.end);
    for (size_t i = it->closers.count; closes && i-- > 0;) add_bytes(it, &it->closers.items[i], 1);
    add_bytes(it, ending->last, strlen(ending->last));
    add_bytes(it, it->file.text + it->statement_end, it->file.length - it->statement_end);
}

static bool is_word_kept(mender *it) {
    arena scratch = {.allocator = it->memory.allocator};
    reporter silent = {.muted = true};
    const source_file *source = etho_source_add(&scratch, &silent.sources, "", it->text.items, it->text.count);
    const ast_file *parsed = source ? etho_parse(&scratch, &silent, source) : NULL;
    bool is_kept = parsed;
    for (size_t i = 0; is_kept && i < parsed->losses.count; i++) {
        etho_text_range lost = range_in_text(source, it->text.count, parsed->losses.items[i].at);
        is_kept = it->word.start < lost.start || it->word.start >= lost.end;
    }
    it->memory.failed |= scratch.failed;
    etho_arena_free(&scratch);
    return is_kept;
}

/* Brackets that are open at the line's end may well close on a later one, so that is tried first. */
static void mend(mender *it) {
    for (int closes = 0; closes <= (it->closers.count > 0); closes++) {
        for (size_t i = 0; i < COUNT_OF(endings) && !it->memory.failed; i++) {
            write_text(it, &endings[i], closes);
            if (is_word_kept(it)) return;
        }
    }
    write_text(it, &endings[0], false);
}

static bool read_mended(void *context, const char *path, const char **text, size_t *length) {
    const mender *it = context;
    analysed_file file = etho_analysed_file(it->of, path);
    bool is_mended = file.tree == it->file.tree;
    *text = is_mended ? it->text.items : file.text;
    *length = is_mended ? it->text.count : file.length;
    return file.tree;
}

etho_status etho_analyse_mended(etho_analysis *a, analysed_file file, etho_text_range word) {
    mender it = {.of = a, .file = file, .word = word, .memory.allocator = a->memory.allocator};
    etho_analysis_free(a->mended);
    a->mended = NULL;
    find_statement_end(&it);
    if (!it.memory.failed) mend(&it);
    etho_compile_def def = etho_compile_def_default();
    def.allocator = a->memory.allocator;
    def.files = (etho_files){read_mended, &it};
    def.nodes = a->index.program->origin.nodes;
    def.max_nodes = a->index.program->origin.max_nodes;
    const char *first_file = etho_analysed_file(a, NULL).tree->source->path;
    etho_status status = it.memory.failed ? ETHO_ERR_MEMORY : etho_analyse(&def, first_file, NULL, 0, &a->mended);
    etho_arena_free(&it.memory);
    return status;
}
