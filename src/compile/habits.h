/* Advice and warnings for habits from other languages. */
#ifndef ETHO_COMPILE_HABITS_H
#define ETHO_COMPILE_HABITS_H

#include "compile/compiler.h"

/* Reports an unknown name, if Etho has another way to say it. `what` is as "function". */
bool etho_advise_habit(compiler *c, ast_name name, const char *what);
/* For a binary operation. */
void etho_warn_of_power(compiler *c, const ast_expr *written);
/* For an assignment to a variable of the world or to a cell. */
void etho_warn_of_lost_changes(compiler *c, const ast_stmt *written);
/* Once all the code of that owner has been surveyed. */
void etho_warn_of_idle_trees(compiler *c, const symbol *owner);

#endif
