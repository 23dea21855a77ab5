/* The kind of each statement, and its slots. */
#include "edit/structure.h"

typedef enum shape {
    LEAF,
    BODY,          /* { } */
    BODY_AND_ELSE, /* { } else { } */
    LIST,          /* Its children stand in its own braces. */
    SPECIAL
} shape;

static const struct statement_form {
    const char *kind;
    shape shape;
    const char *list; /* The name of the slot of a LIST. */
} statement_forms[STMT_KIND_COUNT] = {
    [STMT_BLOCK] = {"sequence", LIST, "children"},
    [STMT_ASSIGN] = {"assign", LEAF, NULL},
    [STMT_LET] = {"let", LEAF, NULL},
    [STMT_CHECK] = {"check", LEAF, NULL},
    [STMT_SUCCEED] = {"succeed", LEAF, NULL},
    [STMT_FAIL] = {"fail", LEAF, NULL},
    [STMT_IDLE] = {"idle", LEAF, NULL},
    [STMT_BREAK] = {"break", LEAF, NULL},
    [STMT_LOG] = {"log", LEAF, NULL},
    [STMT_WAIT] = {"wait", LEAF, NULL},
    [STMT_WAIT_UNTIL] = {"wait until", LEAF, NULL},
    [STMT_WAIT_FOR] = {"wait for", LEAF, NULL},
    [STMT_IF] = {"if", SPECIAL, NULL},
    [STMT_SELECT] = {"select", SPECIAL, NULL},
    [STMT_UTILITY] = {"utility", LIST, "branches"},
    [STMT_BRANCH] = {"branch", BODY, NULL},
    [STMT_GUARD] = {"guard", BODY, NULL},
    [STMT_UNTIL] = {"until", BODY, NULL},
    [STMT_FALLBACK] = {"fallback", LIST, "children"},
    [STMT_REACTIVE_SEQUENCE] = {"reactive sequence", LIST, "children"},
    [STMT_REACTIVE_FALLBACK] = {"reactive fallback", LIST, "children"},
    [STMT_SHUFFLE_SEQUENCE] = {"shuffle sequence", LIST, "children"},
    [STMT_SHUFFLE_FALLBACK] = {"shuffle fallback", LIST, "children"},
    [STMT_PARALLEL] = {"parallel", LIST, "children"},
    [STMT_RACE] = {"race", LIST, "children"},
    [STMT_REPEAT] = {"repeat", BODY, NULL},
    [STMT_RETRY] = {"retry", BODY, NULL},
    [STMT_FOR_RANGE] = {"for", BODY, NULL},
    [STMT_FOR_EACH] = {"for", BODY, NULL},
    [STMT_LOOP] = {"loop", BODY, NULL},
    [STMT_WHILE] = {"while", BODY, NULL},
    [STMT_TIMEOUT] = {"timeout", BODY_AND_ELSE, NULL},
    [STMT_COOLDOWN] = {"cooldown", BODY_AND_ELSE, NULL},
    [STMT_INVERT] = {"invert", BODY, NULL},
    [STMT_TRY] = {"try", BODY, NULL},
    [STMT_ONCE] = {"once", BODY, NULL},
    [STMT_DO] = {"do", SPECIAL, NULL},
    [STMT_CHANCE] = {"chance", BODY_AND_ELSE, NULL},
    [STMT_CHOOSE] = {"choose", LIST, "children"},
    [STMT_WEIGHT] = {"weight", BODY, NULL},
    [STMT_CALL] = {"call", SPECIAL, NULL},
    [STMT_TIMELINE] = {"timeline", LIST, "entries"},
    [STMT_AT] = {"at", BODY, NULL},
    [STMT_CIRCUIT] = {"circuit", LIST, "lines"},
    [STMT_REGISTER] = {"block", LEAF, NULL},
    [STMT_MACHINE] = {"machine", SPECIAL, NULL},
    [STMT_STATE] = {"state", SPECIAL, NULL},
    [STMT_TRANSITION] = {"transition", LEAF, NULL},
    [STMT_GOTO] = {"goto", LEAF, NULL},
    [STMT_SEND] = {"send", LEAF, NULL},
    [STMT_SPAWN] = {"spawn", LEAF, NULL},
    [STMT_CLONE] = {"clone", LEAF, NULL},
    [STMT_DESTROY] = {"destroy", LEAF, NULL},
    [STMT_ATTACH] = {"attach", LEAF, NULL},
    [STMT_DETACH] = {"detach", LEAF, NULL},
    [STMT_TAKE] = {"take", BODY_AND_ELSE, NULL},
    [STMT_CLAIM] = {"claim", BODY_AND_ELSE, NULL},
    [STMT_FILL] = {"fill", LEAF, NULL},
    [STMT_DRAW] = {"draw", LEAF, NULL},
    [STMT_HALT] = {"halt", LEAF, NULL},
    [STMT_RESUME] = {"resume", LEAF, NULL},
};

static const char *kind_of(const ast_stmt *statement, const ast_stmt *parent) {
    if (statement->kind == STMT_IF && statement->child_count > 1) return "if chain";
    if (parent && parent->kind == STMT_SELECT) return "when";
    if (parent && parent->kind == STMT_UTILITY) return "score";
    return statement_forms[statement->kind].kind;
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
