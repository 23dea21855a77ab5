/* The words of a command line: splitting them, reading numbers, and reporting those that mean nothing. */
#ifndef ETHO_CLI_WORDS_H
#define ETHO_CLI_WORDS_H

#include "common/console.h"

#include <stdint.h>

static inline bool is_blank(char character) { return character == ' ' || character == '\t'; }
static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
static inline bool is_option(const char *word) { return word[0] == '-' && word[1] != '\0'; }

const char *skip_blanks(const char *at);
bool words_hold(const word_list *words, const char *word);

/* Reads digits and moves `*at` past them. False if there are none, or they pass `most`. */
bool scan_whole_number(const char **at, uint64_t most, uint64_t *number);

/* Adds the words of `line` by a shell's rules for quotes, backslashes and comments. False if a quote is left open. */
bool split_like_shell(const char *line, word_list *words, pool *memory);

/* Finds the known name that a mistyped word most likely meant: set `word`, then offer each name. */
typedef struct guess {
    const char *word, *nearest;
} guess;

void guess_offer(guess *search, const char *name);
/* Reports that no `noun` is called that, with the nearest name or else `hint`. */
exit_status guess_report(const guess *search, console *io, const char *noun, const char *hint);

#endif
