/* Statements. A function that takes `into` fills in a node whose form, key and source are already set. */
#ifndef ETHO_COMPILE_STATEMENT_H
#define ETHO_COMPILE_STATEMENT_H

#include "compile/expression.h"

/* Counts the siblings of each form, since a key must not change when one of another form is added. */
typedef struct sibling_counts {
    uint32_t of_kind[STMT_KIND_COUNT];
} sibling_counts;

static inline uint64_t sibling_key(uint64_t parent, sibling_counts *counts, const ast_stmt *child) {
    return hash_add(hash_add(parent, child->kind), counts->of_kind[child->kind]++);
}

/* statement.c */
/* These two never give NULL. */
node *etho_statement(compiler *c, const ast_stmt *written, uint64_t key);
node *etho_finish_node(compiler *c, node *built);
node *etho_new_node(compiler *c, node_form form, uint64_t key);
/* Makes room for that many children, which etho_add_child then appends. */
bool etho_reserve_children(compiler *c, node *into, uint32_t count);
void etho_add_child(node *into, node *child);
node *etho_wrap_node(compiler *c, node_form form, node *child);
node *etho_let_node(compiler *c, local *bound, const expr *value);
/* Its `body` and `otherwise`, or its `children`. */
void etho_add_blocks(compiler *c, const ast_stmt *written, node *into);
void etho_add_children(compiler *c, const ast_stmt *written, node *into);
/* Notes a statement that can keep running, which is an error where code must be instant. */
void etho_note_waiting(compiler *c, const char *word, const symbol *through, span at);
/* A block that must be instant. `what` is as "a handler". */
node *etho_instant_block(compiler *c, const ast_stmt *written, const char *what, uint64_t key);

/* simple.c */
void etho_assignment(compiler *c, const ast_stmt *written, node *into);
void etho_let(compiler *c, const ast_stmt *written, node *into);
void etho_log(compiler *c, const ast_stmt *written, node *into);
void etho_wait(compiler *c, const ast_stmt *written, node *into);
void etho_wait_for(compiler *c, const ast_stmt *written, node *into);
/* `push` or `remove`. */
void etho_list_change(compiler *c, const ast_stmt *written, node *into);
/* Binds `sender` and the named fields. Gives the sender's local, then each field's, once they are used. */
local **etho_bind_event(compiler *c, const symbol *heard, const ast_item *fields);

/* choices.c */
/* Sorts the arguments of `word` by `names`, which end with NULL. */
void etho_read_options(compiler *c, const ast_argument *written, const char *word, const char *const *names,
                       const ast_expr **values);
void etho_branches(compiler *c, const ast_stmt *written, node *into);
void etho_utility(compiler *c, const ast_stmt *written, node *into);
void etho_choose(compiler *c, const ast_stmt *written, node *into);
void etho_chance(compiler *c, const ast_stmt *written, node *into);
void etho_shuffle(compiler *c, const ast_stmt *written, node *into);
void etho_parallel(compiler *c, const ast_stmt *written, node *into);

/* decorators.c */
void etho_for(compiler *c, const ast_stmt *written, node *into);
void etho_break(compiler *c, const ast_stmt *written, node *into);
void etho_timed(compiler *c, const ast_stmt *written, node *into);
void etho_once(compiler *c, const ast_stmt *written, node *into);
void etho_finally(compiler *c, const ast_stmt *written, node *into);
void etho_timeline(compiler *c, const ast_stmt *written, node *into);
void etho_warn_of_skipping(compiler *c, const ast_stmt *written, const char *word);
/* The named cooldown that `ready` asks about. */
const owner *etho_cooldown_named(compiler *c, ast_name name);
void etho_check_cooldown_names(compiler *c);

/* machine.c */
void etho_machine(compiler *c, const ast_stmt *written, node *into);
void etho_goto(compiler *c, const ast_stmt *written, node *into);

/* circuit.c */
void etho_circuit(compiler *c, const ast_stmt *written, node *into);

/* agents.c */
void etho_send_statement(compiler *c, const ast_stmt *written, node *into);
void etho_spawn_statement(compiler *c, const ast_stmt *written, node *into);
void etho_clone_statement(compiler *c, const ast_stmt *written, node *into);
void etho_destroy_statement(compiler *c, const ast_stmt *written, node *into);
/* `attach` or `detach`. */
void etho_attachment(compiler *c, const ast_stmt *written, node *into);
/* `take` or `claim`. */
void etho_request(compiler *c, const ast_stmt *written, node *into);
/* Arguments that replace the starting values of the scope's variables. */
void etho_starting_values(compiler *c, const symbol *scope, const ast_argument *written, bool constant, node *into);

/* queries.c: false if this is no `for` over agents. */
bool etho_for_agents(compiler *c, const ast_stmt *written, node *into);

/* fields.c */
/* Aims a change or a request at the cell `f[p]`. False if `written` is no cell of a named field. */
bool etho_aim_at_cell(compiler *c, const ast_expr *written, node *into);
void etho_fill(compiler *c, const ast_stmt *written, node *into);
/* NULL if the field has no expression to start from. */
node *etho_starting_fill(compiler *c, const ast_decl *declaration);

/* drawing.c */
/* Reports it, if a call in `on draw` is a figure that lacks its `draw`. */
bool etho_advise_draw(compiler *c, ast_name name);
void etho_draw_statement(compiler *c, const ast_stmt *written, node *into);
node *etho_draw_handler(compiler *c, const ast_decl *handler, uint64_t key);
/* Reports a statement that does more than read and draw. */
void etho_check_drawing(compiler *c, const node *built, span at);

/* halting.c */
/* `halt` or `resume`. */
void etho_halt(compiler *c, const ast_stmt *written, node *into);
/* Makes a member stop while its agent is halted. */
node *etho_unless_halted(compiler *c, node *body);

/* calls.c */
void etho_call_statement(compiler *c, const ast_stmt *written, node *into);
/* Of a tree or a rule, whose parameters are bound. */
node *etho_callee_body(compiler *c, const ast_decl *callee);
void etho_pass_arguments(compiler *c, const symbol *callee, const actual *arguments, node *into);

#endif
