#include "syntax/tokens.h"

#include "syntax/characters.h"
#include "syntax/lexer.h"

bool etho_tokenize(arena *memory, const source_file *source, token_list *list) {
    reporter silent = {.muted = true};
    ast_file file = {.source = source};
    lexer in;
    token next;
    *list = (token_list){.source = source};
    etho_lexer_start(&in, memory, &silent, &file);
    if (!etho_check_encoding(&silent, source)) in.next = source->text + source->length;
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
