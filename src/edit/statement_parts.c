/* The kind of each statement, and its slots. */
#include "edit/structure.h"
#include "syntax/statement_names.h"

typedef enum shape {
    LEAF,
    BODY,          /* { } */
    BODY_AND_ELSE, /* { } else { } */
    LIST,          /* Its children stand in its own braces. */
    SPECIAL
} shape;

/* Those that are left out are leaves. */
static const struct statement_form {
    shape shape;
    const char *list; /* The name of the slot of a LIST. */
} statement_forms[STMT_KIND_COUNT] = {
    [STMT_BLOCK] = {LIST, "children"},
    [STMT_IF] = {SPECIAL, NULL},
    [STMT_SELECT] = {SPECIAL, NULL},
    [STMT_UTILITY] = {LIST, "branches"},
    [STMT_BRANCH] = {BODY, NULL},
    [STMT_GUARD] = {BODY, NULL},
    [STMT_UNTIL] = {BODY, NULL},
    [STMT_FALLBACK] = {LIST, "children"},
    [STMT_REACTIVE_SEQUENCE] = {LIST, "children"},
    [STMT_REACTIVE_FALLBACK] = {LIST, "children"},
    [STMT_SHUFFLE_SEQUENCE] = {LIST, "children"},
    [STMT_SHUFFLE_FALLBACK] = {LIST, "children"},
    [STMT_PARALLEL] = {LIST, "children"},
    [STMT_RACE] = {LIST, "children"},
    [STMT_REPEAT] = {BODY, NULL},
    [STMT_RETRY] = {BODY, NULL},
    [STMT_FOR_RANGE] = {BODY, NULL},
    [STMT_FOR_EACH] = {BODY, NULL},
    [STMT_LOOP] = {BODY, NULL},
    [STMT_WHILE] = {BODY, NULL},
    [STMT_TIMEOUT] = {BODY_AND_ELSE, NULL},
    [STMT_COOLDOWN] = {BODY_AND_ELSE, NULL},
    [STMT_INVERT] = {BODY, NULL},
    [STMT_TRY] = {BODY, NULL},
    [STMT_ONCE] = {BODY, NULL},
    [STMT_DO] = {SPECIAL, NULL},
    [STMT_CHANCE] = {BODY_AND_ELSE, NULL},
    [STMT_CHOOSE] = {LIST, "children"},
    [STMT_WEIGHT] = {BODY, NULL},
    [STMT_CALL] = {SPECIAL, NULL},
    [STMT_TIMELINE] = {LIST, "entries"},
    [STMT_AT] = {BODY, NULL},
    [STMT_CIRCUIT] = {LIST, "lines"},
    [STMT_MACHINE] = {SPECIAL, NULL},
    [STMT_STATE] = {SPECIAL, NULL},
    [STMT_TAKE] = {BODY_AND_ELSE, NULL},
    [STMT_CLAIM] = {BODY_AND_ELSE, NULL},
};

static const char *kind_of(const ast_stmt *statement, const ast_stmt *parent) {
    return statement->kind == STMT_IF && statement->child_count > 1 ? "if chain"
                                                                    : etho_statement_name(statement, parent);
}

void etho_add_statement_slot(etho_structure *in, part_source *to, slot_source slot, const ast_stmt *first,
                             const ast_stmt *parent) {
    for (const ast_stmt *each = first; each; each = each->next) slot.shown.part_count++;
    etho_part *next = etho_add_slot(in, to, slot);
    for (const ast_stmt *each = first; next && each; each = each->next) etho_read_statement(in, next++, each, parent);
}

/* A slot in the braces that open at or after `from`, and end `at`. */
static slot_source braces_from(const etho_structure *in, const char *name, uint32_t from, span at) {
    uint32_t start = etho_next_mark(&in->text, from, '{') + 1, end = range_of(&in->text, at).end - 1;
    return (slot_source){{name, true, 0, NULL, 0}, SLOT_BRACES, {start, MAX(start, end)}, NULL};
}

void etho_add_block_slot(etho_structure *in, part_source *to, const char *name, const ast_stmt *block) {
    if (block)
        etho_add_statement_slot(in, to, braces_from(in, name, range_of(&in->text, block->at).start, block->at),
                                block->children, block);
    else
        etho_add_slot(in, to, (slot_source){{name, false, 0, NULL, 0}, SLOT_BRACES, range_at(to->shown->at.end), name});
}

static void add_list(etho_structure *in, part_source *to, const char *name, const ast_stmt *first) {
    etho_add_statement_slot(in, to, braces_from(in, name, to->header_end, to->statement->at), first, to->statement);
}

static void add_special_slots(etho_structure *in, part_source *to) {
    const ast_stmt *of = to->statement;
    switch (of->kind) {
    case STMT_IF:
        if (of->child_count == 1)
            etho_add_block_slot(in, to, "body", of->children->body);
        else
            etho_add_statement_slot(in, to, (slot_source){{"branches", true, 0, NULL, 0}, SLOT_CHAIN, {0, 0}, NULL},
                                    of->children, of);
        etho_add_block_slot(in, to, "else", of->otherwise);
        break;
    case STMT_SELECT:
        add_list(in, to, "branches", of->children);
        etho_add_block_slot(in, to, "else", of->otherwise);
        break;
    case STMT_DO:
        etho_add_block_slot(in, to, "body", of->body);
        etho_add_block_slot(in, to, "finally", of->otherwise);
        break;
    case STMT_MACHINE:
        add_list(in, to, "transitions", of->transitions);
        add_list(in, to, "states", of->children);
        break;
    case STMT_STATE:
        add_list(in, to, "transitions", of->transitions);
        add_list(in, to, "body", of->body->children);
        break;
    default:
        if (of->flags & FLAG_BRACES) add_list(in, to, "children", of->children);
    }
}

void etho_read_statement(etho_structure *in, etho_part *shown, const ast_stmt *statement, const ast_stmt *parent) {
    part_source *part = etho_start_part(in, shown, kind_of(statement, parent), range_of(&in->text, statement->at));
    if (!part) return;
    const struct statement_form *form = &statement_forms[statement->kind];
    part->statement = statement;
    shown->name = statement->name.text;
    etho_add_statement_settings(in, part, parent);
    if (form->shape == BODY || form->shape == BODY_AND_ELSE) etho_add_block_slot(in, part, "body", statement->body);
    if (form->shape == BODY_AND_ELSE) etho_add_block_slot(in, part, "else", statement->otherwise);
    if (form->shape == LIST) add_list(in, part, form->list, statement->children);
    if (form->shape == SPECIAL) add_special_slots(in, part);
    etho_finish_part(in, part);
    if (statement->kind == STMT_CIRCUIT) etho_read_circuit_blocks(in, part);
}
