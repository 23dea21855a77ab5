/* What each sort of expression is called as a block, and which operands its ports stand for. */
#include <string.h>

#include "edit/structure.h"

static void add_operand(etho_structure *in, block_source *to, const char *name, const ast_expr *value) {
    (void)ARENA_PUSH(&in->memory, to->operands, etho_value_setting(in, name, value));
}

static void add_word(etho_structure *in, block_source *to, const char *name, span at) {
    setting word = etho_make_setting(in, name, ETHO_PROPERTY_REFERENCE, range_of(&in->text, at));
    word.is_word = true;
    (void)ARENA_PUSH(&in->memory, to->operands, word);
}

/* a, b, c and so on, then numbers. */
static const char *nth_name(etho_structure *in, size_t index) {
    return index < 26 ? JOINED(&in->memory, (char[]){(char)('a' + index), '\0'})
                      : etho_number_text(&in->memory, index + 1);
}

static bool is_chained(ast_operator op) {
    return op == OPERATOR_ADD || op == OPERATOR_MULTIPLY || op == OPERATOR_AND || op == OPERATOR_OR;
}

/* `a + b + c` is one block, but `(a + b) + c` is two. */
static void add_chain(etho_structure *in, block_source *to, const ast_expr *link) {
    const ast_expr *left = link->left;
    if (is_chained(link->op) && left->kind == AST_BINARY && left->op == link->op &&
        left->at.start == left->left->at.start)
        add_chain(in, to, left);
    else
        add_operand(in, to, nth_name(in, 0), left);
    add_operand(in, to, nth_name(in, to->operands.count), link->right);
}

static void allow_more(block_source *to, const char *between) {
    if (!to->operands.count) return;
    to->shown.takes_more = true;
    to->more = (clause){range_at(to->operands.items[to->operands.count - 1].shown.at.end), between, ""};
}

static void add_call(etho_structure *in, block_source *to, const ast_expr *call) {
    static const char *const joining[] = {"add", "multiply", "min", "max", NULL};
    static const char *const naming[] = {"gradient", "around", "clear", "distance_to", "heard", "has", "ready", NULL};
    etho_add_arguments(in, &to->operands, call->name.text, call->arguments, range_of(&in->text, call->name.at).end);
    if (to->operands.count && is_one_of(call->name.text, naming)) to->operands.items[0].is_word = true;
    to->shown.calls_declared = etho_symbol_at(in, range_of(&in->text, call->name.at).start) != NULL;
    if (is_one_of(call->name.text, joining)) allow_more(to, ", ");
}

static void add_query_clause(etho_structure *in, block_source *to, const char *name, const ast_expr *value,
                             const char *before, uint32_t *anchor) {
    setting made = etho_value_setting(in, name, value);
    if (before) made = etho_optional_setting(in, made, *anchor, before, "");
    made.is_word = !before || !strcmp(name, "where");
    if (before) *anchor = made.clause.at.end;
    (void)ARENA_PUSH(&in->memory, to->operands, made);
}

static void add_query(etho_structure *in, block_source *to, const ast_query *query) {
    uint32_t anchor = range_of(&in->text, query->population.at).end;
    add_word(in, to, "kind", query->population.at);
    bool tests_first = query->condition && query->range && query->condition->at.start < query->range->at.start;
    if (tests_first) add_query_clause(in, to, "where", query->condition, " where ", &anchor);
    if (!query->touching) add_query_clause(in, to, "within", query->range, " within ", &anchor);
    if (query->centre) add_query_clause(in, to, "of", query->centre, " of ", &anchor);
    if (query->touching) anchor = etho_word_end(&in->text, etho_next_token(&in->text, anchor));
    bool scores_first =
        query->value && !query->value_first && query->condition && query->value->at.start < query->condition->at.start;
    if (scores_first) anchor = range_of(&in->text, query->value->at).end;
    if (!tests_first) add_query_clause(in, to, "where", query->condition, " where ", &anchor);
    if (query->value) add_query_clause(in, to, query->value_first ? "value" : "by", query->value, NULL, &anchor);
}

static bool names_field(const etho_structure *in, const ast_expr *value) {
    const symbol *named = value->kind == AST_NAME ? etho_symbol_at(in, range_of(&in->text, value->at).start) : NULL;
    return named && named->sort == SYMBOL_FIELD;
}

static const char *add_operands(etho_structure *in, block_source *to, const ast_expr *of) {
    switch (of->kind) {
    case AST_CALL: add_call(in, to, of); return of->name.text;
    case AST_QUERY: add_query(in, to, of->query); return of->name.text;
    case AST_BINARY:
        add_chain(in, to, of);
        if (is_chained(of->op)) allow_more(to, JOINED(&in->memory, " ", etho_operator_text(of->op), " "));
        return etho_operator_text(of->op);
    case AST_UNARY: add_operand(in, to, "a", of->left); return of->op == OPERATOR_NOT ? "not" : "negate";
    case AST_MEMBER: add_operand(in, to, "of", of->left); return JOINED(&in->memory, ".", of->name.text);
    case AST_INDEX:
        add_operand(in, to, "of", of->left);
        if (to->operands.count) to->operands.items[0].is_word = names_field(in, of->left);
        add_operand(in, to, "at", of->right);
        return "[]";
    case AST_IS:
    case AST_HAS:
        add_operand(in, to, "agent", of->left);
        add_word(in, to, of->kind == AST_IS ? "kind" : "behaviour", of->name.at);
        return of->kind == AST_IS ? "is" : "has";
    case AST_IF:
        add_operand(in, to, "if", of->condition);
        add_operand(in, to, "then", of->left);
        add_operand(in, to, "else", of->right);
        return "if";
    default:
        for (const ast_expr *item = of->items; item; item = item->next)
            add_operand(in, to, nth_name(in, to->operands.count), item);
        allow_more(to, ", ");
        return "list";
    }
}

void etho_describe_operation(etho_structure *in, block_source *block) {
    block->shown.label = add_operands(in, block, block->value);
}

static bool is_bracketed(const document *in, const ast_expr *value) {
    return in->bytes[range_of(in, value->at).start] == '(' &&
           !(value->left && value->left->at.start == value->at.start);
}

const char *etho_block_text(arena *memory, const document *in, const block_source *block) {
    range at = range_within(block->shown.at);
    if (!block->value) return block->shown.label;
    const char *text = etho_text_in(memory, in, at);
    bool has_brackets = is_bracketed(in, block->value);
    if (strpbrk(text, "\r\n")) return has_brackets ? text : JOINED(memory, "(", text, ")");
    return has_brackets ? etho_one_line(memory, in, (range){etho_skip_blanks(in, at.start + 1), at.end - 1}) : text;
}
