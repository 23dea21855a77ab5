/* From source text to a syntax tree. */
#ifndef ETHO_SYNTAX_PARSE_H
#define ETHO_SYNTAX_PARSE_H

#include "base/diagnostics.h"
#include "syntax/tree.h"

/* These bound the stack of every pass that recurses over the tree. */
enum {
    MAX_NESTING = 200,          /* Blocks, brackets, prefix operators and text holes inside each other, all together. */
    MAX_EXPRESSION_DEPTH = 1000 /* Of an expression's tree, which a chain such as a + b + c deepens on the left. */
};

/* Source of the largest size could make a tree of many gigabytes, before the compiler has counted anything. */
enum { MAX_WRITTEN_NODES = 4000000, NODES_IN_DECLARATION = 4 };

typedef struct node_allowance {
    size_t used, limit;
} node_allowance;

/* `source` is one of errors->sources. NULL only when memory is refused. */
ast_file *etho_parse(arena *memory, reporter *errors, const source_file *source);
/* The same, for a file that shares its allowance with others. Past that it gives an error and no declarations. */
ast_file *etho_parse_within(arena *memory, reporter *errors, const source_file *source, node_allowance *nodes);

#endif
