#include "common/words.h"

#include <etho/assist.h>
#include <stdlib.h>
#include <string.h>

const char *skip_blanks(const char *at) {
    while (is_blank(*at)) at++;
    return at;
}

bool words_hold(const word_list *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0) return true;
    return false;
}

bool scan_whole_number(const char **at, uint64_t most, uint64_t *number) {
    if (!is_digit(**at)) return false;
    for (*number = 0; is_digit(**at); ++*at) {
        uint64_t digit = (uint64_t)(**at - '0');
        if (digit > most || *number > (most - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    return true;
}

static bool is_escape(const char *at, char quote) {
    if (at[0] != '\\' || at[1] == '\0' || quote == '\'') return false;
    return !quote || strchr("\"\\$`", at[1]);
}

static bool scan_shell_word(const char **at, text *word) {
    char quote = '\0';
    for (; **at && (quote || !is_blank(**at)); ++*at) {
        if (is_escape(*at, quote))
            text_add_char(word, *++*at);
        else if (**at == quote)
            quote = '\0';
        else if (!quote && (**at == '"' || **at == '\''))
            quote = **at;
        else
            text_add_char(word, **at);
    }
    return !quote;
}

bool split_like_shell(const char *line, word_list *words, pool *memory) {
    text word = {0};
    bool closed = true;
    for (const char *at = skip_blanks(line); *at && *at != '#'; at = skip_blanks(at)) {
        text_clear(&word);
        closed = scan_shell_word(&at, &word);
        PUSH(*words, pool_string(memory, text_string(&word)));
    }
    free(word.items);
    return closed;
}

void guess_offer(guess *search, const char *name) {
    search->nearest = etho_nearer_name(search->word, search->nearest, name);
}

exit_status guess_report(const guess *search, console *io, const char *noun, const char *hint) {
    if (!search->nearest) return console_error(io, EXIT_WRONG_CALL, "unknown %s '%s'; %s", noun, search->word, hint);
    return console_error(io, EXIT_WRONG_CALL, "unknown %s '%s'; did you mean '%s'?", noun, search->word,
                         search->nearest);
}
