/* Source that was generated can end a line with `#@ FILE:LINE:COLUMN`, to say what its faults should name. */
#ifndef ETHO_COMPILE_MARKS_H
#define ETHO_COMPILE_MARKS_H

#include "compile/compiler.h"

/* Moves the compiler's place to the mark on that line, if there is one. */
void etho_follow_mark(compiler *c, source_line line);

#endif
