#include "assist/reading.h"

#include "syntax/parse.h"

static size_t token_at(const reading *in, uint32_t start) { return etho_token_from(&in->list, start); }

static void mark(reading *in, span at, unsigned role) { in->roles[token_at(in, at.start)] |= (uint8_t)role; }

static void mark_before(reading *in, uint32_t start, unsigned role) {
    in->roles[token_at(in, start) - 1] |= (uint8_t)role;
}

static void mark_name(reading *in, ast_name name, unsigned role) {
    if (name.text) mark(in, name.at, role);
}

static void mark_value(reading *in, const ast_expr *value);

static void mark_arguments(reading *in, const ast_argument *first) {
    for (const ast_argument *each = first; each; each = each->next) {
        mark_name(in, each->name, ROLE_NAME);
        mark_value(in, each->value);
    }
}

static void mark_query(reading *in, const ast_query *asked) {
    mark_name(in, asked->variable, ROLE_NAME);
    mark_name(in, asked->population, ROLE_TYPE);
    const ast_expr *parts[] = {asked->range, asked->centre, asked->condition, asked->value};
    for (size_t i = 0; i < COUNT_OF(parts); i++) mark_value(in, parts[i]);
}

/* Its span starts with any brackets around it. */
static void mark_minus(reading *in, const ast_expr *negation) {
    mark_before(in, negation->left->at.start, ROLE_CLINGS_RIGHT);
}

static void mark_value(reading *in, const ast_expr *value) {
    if (!value) return;
    mark(in, value->at, ROLE_STARTS_VALUE);
    mark_value(in, value->left);
    mark_value(in, value->right);
    switch (value->kind) {
    case AST_NAME:
    case AST_MEMBER: mark_name(in, value->name, ROLE_NAME); break;
    case AST_IS:
    case AST_HAS: mark_name(in, value->name, ROLE_TYPE); break;
    case AST_IF: mark_value(in, value->condition); break;
    case AST_CALL:
        mark_name(in, value->name, ROLE_CALL);
        mark_arguments(in, value->arguments);
        break;
    case AST_QUERY:
        mark_name(in, value->name, ROLE_CALL);
        mark_query(in, value->query);
        break;
    case AST_LIST:
    case AST_FORMAT:
        for (const ast_expr *item = value->items; item; item = item->next) mark_value(in, item);
        break;
    default:
        if (value->op == OPERATOR_NEGATE) mark_minus(in, value);
    }
}

static void mark_type(reading *in, const ast_type *type) {
    if (!type) return;
    mark_name(in, type->name, ROLE_TYPE);
    if (!type->item) return;
    mark_before(in, type->item->at.start, ROLE_CLINGS_LEFT | ROLE_CLINGS_RIGHT);
    mark_before(in, span_end(type->at), ROLE_CLINGS_LEFT);
    mark_type(in, type->item);
    mark_value(in, type->capacity);
}

static void mark_duration(reading *in, const ast_duration *duration) {
    if (!duration) return;
    mark_value(in, duration->amount);
    word unit = in->list.tokens.items[token_at(in, span_end(duration->at)) - 1].word;
    if (unit == WORD_S || unit == WORD_MS) mark_before(in, span_end(duration->at), ROLE_UNIT);
}

static void mark_items(reading *in, const ast_item *first, unsigned role) {
    for (const ast_item *each = first; each; each = each->next) {
        mark_name(in, each->name, role);
        mark_arguments(in, each->arguments);
    }
}

static token_role role_of_name(ast_stmt_kind kind) {
    switch (kind) {
    case STMT_CALL:
    case STMT_DRAW: return ROLE_CALL;
    case STMT_WAIT_FOR:
    case STMT_STATE:
    case STMT_TRANSITION:
    case STMT_GOTO:
    case STMT_SEND:
    case STMT_SPAWN:
    case STMT_ATTACH:
    case STMT_DETACH: return ROLE_TYPE;
    default: return ROLE_NAME;
    }
}

static void mark_statements(reading *in, const ast_stmt *first);

/* The members of the unions. */
static void mark_details(reading *in, const ast_stmt *of) {
    bool is_timed =
        of->kind == STMT_WAIT || of->kind == STMT_TIMEOUT || of->kind == STMT_COOLDOWN || of->kind == STMT_AT;
    if (is_timed)
        mark_duration(in, of->duration);
    else
        mark_value(in, of->target);
    switch (of->kind) {
    case STMT_LET:
    case STMT_REGISTER: mark_type(in, of->type); break;
    case STMT_WAIT_FOR: mark_items(in, of->fields, ROLE_NAME); break;
    case STMT_AT: mark_duration(in, of->period); break;
    case STMT_MACHINE:
    case STMT_STATE: mark_statements(in, of->transitions); break;
    default: mark_arguments(in, of->arguments);
    }
}

static void mark_statement(reading *in, const ast_stmt *of) {
    if (!of) return;
    mark_name(in, of->name, role_of_name(of->kind));
    mark_value(in, of->value);
    mark_details(in, of);
    if (of->op == OPERATOR_MAX || of->op == OPERATOR_MIN) mark_before(in, of->value->at.start, ROLE_CLINGS_LEFT);
    if (of->kind == STMT_SELECT && of->otherwise) mark_before(in, of->otherwise->at.start, ROLE_STARTS_ITEM);
    if (of->kind == STMT_IF) {
        for (const ast_stmt *branch = of->children; branch; branch = branch->next) mark_statement(in, branch);
    } else {
        mark_statements(in, of->children);
    }
    mark_statement(in, of->body);
    mark_statement(in, of->otherwise);
}

static void mark_statements(reading *in, const ast_stmt *first) {
    for (const ast_stmt *each = first; each; each = each->next) {
        mark(in, each->at, ROLE_STARTS_ITEM);
        mark_statement(in, each);
    }
}

static token_role role_of_declared(ast_decl_kind kind) {
    switch (kind) {
    case DECL_AGENT:
    case DECL_BEHAVIOUR:
    case DECL_EVENT:
    case DECL_ENUM:
    case DECL_HANDLER: return ROLE_TYPE;
    case DECL_FUNC:
    case DECL_EXTERN:
    case DECL_CIRCUIT:
    case DECL_TREE:
    case DECL_RULE: return ROLE_CALL;
    default: return ROLE_NAME;
    }
}

static void mark_declarations(reading *in, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) {
        mark(in, each->at, ROLE_STARTS_ITEM);
        mark_name(in, each->name, role_of_declared(each->kind));
        mark_name(in, each->was, ROLE_NAME);
        for (const ast_parameter *parameter = each->parameters; parameter; parameter = parameter->next) {
            mark_name(in, parameter->name, ROLE_NAME);
            mark_type(in, parameter->type);
            mark_value(in, parameter->initial);
        }
        unsigned role = each->kind == DECL_HANDLER ? ROLE_NAME : ROLE_TYPE;
        mark_items(in, each->items, each->kind == DECL_ENUM ? ROLE_NAME | ROLE_STARTS_ITEM : role);
        mark_type(in, each->type);
        mark_value(in, each->value);
        mark_value(in, each->measure);
        mark_statement(in, each->body);
        mark_statement(in, each->otherwise);
        mark_declarations(in, each->members);
    }
}

bool etho_read_roles(arena *memory, const ast_file *file, reading *into) {
    into->file = file;
    if (!etho_tokenize(memory, file->source, &into->list)) return false;
    into->roles = ARENA_NEW(memory, uint8_t, into->list.tokens.count);
    if (into->roles) mark_declarations(into, file->declarations);
    return into->roles;
}

const ast_file *etho_parse_text(arena *memory, reporter *errors, const char *name, const char *text, size_t length) {
    const source_file *source = etho_source_add(memory, &errors->sources, name, text, length);
    const ast_file *file = source ? etho_parse(memory, errors, source) : NULL;
    return errors->out_of_memory ? NULL : file;
}
