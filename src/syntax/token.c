#include "syntax/token.h"

const char *etho_word_text(word which) {
#define AS_TEXT(id, text) text,
    static const char *const texts[] = {NULL, WORDS(AS_TEXT)};
    return texts[which];
}

const char *etho_operator_text(ast_operator op) {
    static const char *const texts[] = {"",  "or", "and", "not", "==", "!=", "<", "<=", ">", ">=", "|",   "^",
                                        "&", "<<", ">>",  "+",   "-",  "*",  "/", "//", "%", "-",  "max", "min"};
    _Static_assert(COUNT_OF(texts) == OPERATOR_MIN + 1, "one text for each operator");
    return texts[op];
}
