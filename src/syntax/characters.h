/* Which characters source may hold, and what to say about the others. */
#ifndef ETHO_SYNTAX_CHARACTERS_H
#define ETHO_SYNTAX_CHARACTERS_H

#include "base/diagnostics.h"

/* Reports UTF-16, zero bytes and invalid UTF-8. The lexer takes only a file that passes. */
bool etho_check_encoding(reporter *errors, const source_file *source);

/* Why a character beyond ASCII cannot be part of a name, or NULL if it can. */
const char *etho_character_problem(uint32_t code_point);

#endif
