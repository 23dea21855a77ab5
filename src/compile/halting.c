/* `halt` and `resume` set a word that every tree, rule and timeline then tests. */
#include "compile/statement.h"

static const expr *halted(compiler *c) {
    if (!c->symbols->halted) {
        variable *made = ARENA_NEW(&c->program->memory, variable, 1);
        const owner *holder = made ? etho_shared_owner(c, "halt", 1) : NULL;
        if (!holder) return NULL;
        *made = (variable){.name = "halted", .type = plain_type(ETHO_BOOL), .owner = holder};
        c->symbols->halted = made;
    }
    expr *read = etho_make_leaf(c, EXPR_VARIABLE, plain_type(ETHO_BOOL));
    if (read) read->variable = c->symbols->halted;
    return read;
}

void etho_halt(compiler *c, const ast_stmt *written, node *into) {
    if (c->owner == c->program->world) COMPLAIN(c, written->at, "the world is no agent, and cannot halt or resume");
    etho_may_act_on_self(c, "halt", written->at);
    into->target = halted(c);
    into->value = etho_word_constant(c, plain_type(ETHO_BOOL), written->kind == STMT_HALT);
}

node *etho_unless_halted(compiler *c, node *body) {
    if (!c->symbols->halted) return body;
    node *guard = etho_wrap_node(c, NODE_GUARD, body);
    if (guard) guard->value = etho_make_unary(c, EXPR_NOT, plain_type(ETHO_BOOL), halted(c));
    return etho_finish_node(c, guard);
}
