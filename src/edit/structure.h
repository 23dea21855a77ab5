/* What stands behind the public parts: their syntax, and where in the text each thing can be added or removed.
 *
 * All offsets in this folder are bytes from the start of the text. Refused memory is not passed up: the arena
 * remembers it, and the public call tests that once at its end. */
#ifndef ETHO_EDIT_STRUCTURE_H
#define ETHO_EDIT_STRUCTURE_H

#include <string.h>

#include "assist/analysis.h"
#include "edit/text.h"
#include "etho/edit.h"

/* How something optional is written: `before`, the text and `after` go in the place of `at`. Removing it takes `at`. */
typedef struct clause {
    range at;
    const char *before, *after;
} clause;

/* A property, or the operand at a port. */
typedef struct setting {
    etho_property shown;
    const ast_expr *value; /* NULL unless it is an expression that is written. */
    clause clause;
    bool is_word; /* Though an expression, it names a field, a kind or the like, or means nothing outside its query. */
} setting;
typedef ARRAY(setting) setting_list;

typedef enum slot_form {
    SLOT_BRACES,  /* `inside` is between the braces. If it is not written, `opening` and braces go at `inside`. */
    SLOT_FILE,    /* Likewise, with no braces. */
    SLOT_CHAIN,   /* The branches of an `if`, with `else` between them. */
    SLOT_BRACKETS /* Parameters, with commas between them. */
} slot_form;

typedef struct slot_source {
    etho_slot shown;
    slot_form form;
    range inside;
    const char *opening;
} slot_source;

typedef struct block_source {
    etho_block shown;
    const ast_expr *value;   /* NULL for an input, an output, and a `block` that nothing drives. */
    const etho_part *driver; /* The separate line `name = e` of a `block`, or NULL. */
    setting_list operands;   /* One for each port. */
    clause more;             /* Where a further input goes. */
    uint32_t reader_count;
    bool is_nested; /* Inside the expression of another block. */
} block_source;
typedef ARRAY(block_source) block_list;

typedef struct part_source {
    etho_part *shown;
    const ast_stmt *statement;
    const ast_decl *declaration;
    setting_list settings;
    ARRAY(slot_source) slots;
    block_list blocks;
    uint32_t slot_number, index; /* Its place in its parent. */
    uint32_t header_end;         /* Past its last property. */
} part_source;

struct etho_structure {
    arena memory; /* Holds this too. */
    etho_compile_def def;
    document text;
    const ast_file *file;
    const char *first; /* The file that the analysis starts from, if that is another. */
    etho_analysis *analysis;
    uint32_t analysed_base;  /* The start of this file among the analysis's spans. */
    ARRAY(mention) mentions; /* Those in this file, in order. */
    ARRAY(part_source *) parts;
};

/* The editor names a line wire_1, wire_2 and so on, when the text needs a name and the user has given none. */
#define LOOSE_STEM "wire"

/* Whether it is the value of a line whose name the editor made up. */
static inline bool is_loose(const block_source *block) {
    return !block->shown.is_delayed && etho_is_numbered(block->shown.name, LOOSE_STEM);
}

static inline const char *source_name(const etho_structure *in) { return in->text.sources.items[0]->path; }
static inline bool is_select(const part_source *part) { return same_text(part->shown->kind, "select"); }

static inline bool is_one_of(const char *name, const char *const *names) {
    while (*names && !same_text(name, *names)) names++;
    return *names != NULL;
}

static inline bool holds_statements(const etho_slot *slot) {
    return is_one_of(slot->name, (const char *const[]){"body", "else", "finally", "children", NULL});
}

/* The declaration that a part is in. */
static inline const etho_part *outermost_part(const etho_part *part) {
    while (part->parent && part->parent->parent) part = part->parent;
    return part;
}

static inline part_source *source_of(const etho_structure *in, const etho_part *part) {
    return in->parts.items[part->id];
}

/* parts.c. A part is started, given its settings and then its slots, and finished. */
part_source *etho_start_part(etho_structure *in, etho_part *shown, const char *kind, range at);
void etho_finish_part(etho_structure *in, part_source *part);
setting etho_make_setting(etho_structure *in, const char *name, etho_property_sort sort, range at);
setting etho_value_setting(etho_structure *in, const char *name, const ast_expr *value);
/* Makes it optional. If it is written, its clause runs from `anchor` to the end of `after`; if not, it would go there.
 */
setting etho_optional_setting(const etho_structure *in, setting of, uint32_t anchor, const char *before,
                              const char *after);
void etho_add_setting(etho_structure *in, part_source *to, setting added);
/* Gives the parts of the slot, to be started; NULL if memory is refused. */
etho_part *etho_add_slot(etho_structure *in, part_source *to, slot_source slot);

const setting *etho_find_setting(const part_source *in, const char *name);

/* meanings.c: what the compiler has found. */
typedef ARRAY(range) range_list;
/* Fills in the analysis, and the mentions. */
etho_status etho_find_meanings(etho_structure *in);
/* A span of the analysis as one of this file's own parse: nowhere, if it is in another file. */
span etho_own_span(const etho_structure *in, span analysed);
const char *etho_type_at(const etho_structure *in, range expression);
/* What the name that starts there stands for, or NULL. */
const symbol *etho_symbol_at(const etho_structure *in, uint32_t start);
/* The other places in this file of the name that is declared there. */
range_list etho_uses_of(arena *memory, const etho_structure *in, range declared);
/* From any file of the program. */
const char *etho_program_text(arena *memory, const etho_structure *in, span at);
/* The source of a type's zero, or of its one. `type` may be NULL. */
const char *etho_plain_value(arena *memory, const etho_structure *in, const char *type, bool is_one);

/* statement_parts.c */
void etho_read_statement(etho_structure *in, etho_part *shown, const ast_stmt *statement, const ast_stmt *parent);
/* `block` may be NULL, for an `else` that is left out. */
void etho_add_block_slot(etho_structure *in, part_source *to, const char *name, const ast_stmt *block);
void etho_add_statement_slot(etho_structure *in, part_source *to, slot_source slot, const ast_stmt *first,
                             const ast_stmt *parent);

/* statement_settings.c */
void etho_add_statement_settings(etho_structure *in, part_source *to, const ast_stmt *parent);
/* `: type`, after a name that ends at `anchor`. */
void etho_add_type_setting(etho_structure *in, part_source *to, const ast_type *type, uint32_t anchor);
/* `(a, b)` or `a, b`, with `before` and `after` around them. */
void etho_add_names_setting(etho_structure *in, part_source *to, const char *name, const ast_item *first,
                            clause around);

/* declaration_parts.c */
void etho_read_declarations(etho_structure *in, etho_part *shown);

/* arguments.c: a setting for each argument, and then for each parameter that has none. Gives the end of the brackets,
 * which would start at `name_end`. */
uint32_t etho_add_arguments(etho_structure *in, setting_list *to, const char *callee, const ast_argument *first,
                            uint32_t name_end);

/* operands.c: labels a block, and lists the operands of its expression. */
void etho_describe_operation(etho_structure *in, block_source *block);

/* The block's expression, fit to stand by itself. */
const char *etho_block_text(arena *memory, const document *in, const block_source *block);

/* circuit_blocks.c */
void etho_read_circuit_blocks(etho_structure *in, part_source *circuit);

#endif
