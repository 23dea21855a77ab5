#include "syntax/tokens.h"

#include "syntax/characters.h"
#include "syntax/lexer.h"

enum { MOST_BYTES_UNCOUNTED = 1 << 20 };

/* A list that grew in the arena would leave as much again behind it. */
static size_t count_tokens(arena *memory, const source_file *source) {
    arena scratch = {.allocator = memory->allocator};
    lexer in;
    token next;
    size_t count = 0;
    reporter silent = {.muted = true};
    ast_file file = {.source = source};
    etho_lexer_start(&in, &scratch, &silent, &file);
    do {
        etho_lexer_next(&in, &next);
        count++;
    } while (next.kind != TOKEN_END);
    memory->failed |= scratch.failed;
    etho_arena_free(&scratch);
    return count;
}

bool etho_tokenize(arena *memory, const source_file *source, token_list *list) {
    reporter silent = {.muted = true};
    ast_file file = {.source = source};
    lexer in;
    token next;
    *list = (token_list){.source = source};
    etho_lexer_start(&in, memory, &silent, &file);
    if (!etho_check_encoding(&silent, source))
        in.next = source->text + source->length;
    else if (source->length > MOST_BYTES_UNCOUNTED)
        etho_arena_grow(memory, &list->tokens.items, &list->tokens.capacity, count_tokens(memory, source), sizeof next);
    do {
        etho_lexer_next(&in, &next);
    } while (ARENA_PUSH(memory, list->tokens, next) && next.kind != TOKEN_END);
    list->comments = file.comments.items;
    return !memory->failed;
}

size_t etho_token_from(const token_list *list, uint32_t start) {
    size_t low = 0, high = list->tokens.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->tokens.items[middle].at.start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
