/* What tools call each sort of statement: as a rule, its first words. */
#ifndef ETHO_SYNTAX_STATEMENT_NAMES_H
#define ETHO_SYNTAX_STATEMENT_NAMES_H

#include "syntax/tree.h"

/* `parent` has it among its children, or is NULL. */
const char *etho_statement_name(const ast_stmt *of, const ast_stmt *parent);

#endif
