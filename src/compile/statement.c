/* What all statements share: their nodes, children, keys, and the rule about instant code. */
#include "compile/statement.h"
#include "compile/trace_marks.h"

node *etho_new_node(compiler *c, node_form form, uint64_t key) {
    node *made = ARENA_NEW(c->nodes, node, 1);
    c->size++;
    if (!made) return NULL;
    made->form = form;
    made->key = key;
    made->source = c->place;
    return made;
}

node *etho_finish_node(compiler *c, node *built) {
    if (!built) return &c->broken;
    etho_node_complete(built);
    return built;
}

bool etho_reserve_children(compiler *c, node *into, uint32_t count) {
    if (into) into->children = ARENA_NEW(c->nodes, node *, count);
    return into && into->children;
}

void etho_add_child(node *into, node *child) { into->children[into->child_count++] = child; }

node *etho_wrap_node(compiler *c, node_form form, node *child) {
    node *wrapper = etho_new_node(c, form, hash_mix(child->key));
    if (!etho_reserve_children(c, wrapper, 1)) return NULL;
    etho_add_child(wrapper, child);
    return wrapper;
}

node *etho_let_node(compiler *c, local *bound, const expr *value) {
    node *let = bound ? etho_new_node(c, NODE_LET, hash_mix(bound->key)) : NULL;
    if (let) {
        let->local = bound;
        let->value = value;
    }
    return etho_finish_node(c, let);
}

void etho_note_waiting(compiler *c, const char *word, const symbol *through, span at) {
    if (!c->waits) c->waits = word;
    if (!c->in.instant) return;
    if (through) {
        COMPLAIN(c, at, "%s must be instant, but '%s' holds '%s', which can keep running", c->in.instant, through->name,
                 word);
    } else {
        COMPLAIN(c, at, "%s must be instant, but '%s' can keep running; move it into a tree", c->in.instant, word);
    }
    c->in.instant = NULL; /* What is inside it has the same cause. */
}

node *etho_instant_block(compiler *c, const ast_stmt *written, const char *what, uint64_t key) {
    const char *outer = c->in.instant;
    c->in.instant = what;
    node *block = etho_statement(c, written, key);
    c->in.instant = outer;
    return block;
}

void etho_add_blocks(compiler *c, const ast_stmt *written, node *into) {
    if (!etho_reserve_children(c, into, 2)) return;
    etho_add_child(into, etho_statement(c, written->body, hash_add(into->key, 0)));
    if (written->otherwise) etho_add_child(into, etho_statement(c, written->otherwise, hash_add(into->key, 1)));
}

void etho_add_children(compiler *c, const ast_stmt *written, node *into) {
    if (!etho_reserve_children(c, into, written->child_count)) return;
    sibling_counts counts = {0};
    for (const ast_stmt *child = written->children; child; child = child->next) {
        etho_add_child(into, etho_statement(c, child, sibling_key(into->key, &counts, child)));
    }
}

static node *statement_keeping_locals(compiler *c, const ast_stmt *written, uint64_t key);

static void sequence(compiler *c, const ast_stmt *written, node *into) {
    if (!etho_reserve_children(c, into, written->child_count)) return;
    sibling_counts counts = {0};
    exposure of_last = c->in.exposure;
    local_name *outer_locals = c->in.locals;
    for (const ast_stmt *child = written->children; child; child = child->next) {
        c->in.exposure = child->next && of_last != FAILURE_HARMLESS ? FAILURE_SKIPS_REST : of_last;
        etho_add_child(into, statement_keeping_locals(c, child, sibling_key(into->key, &counts, child)));
    }
    etho_unbind_names(c, outer_locals);
}

static void alternatives(compiler *c, const ast_stmt *written, node *into) {
    c->in.exposure = FAILURE_HARMLESS;
    etho_add_children(c, written, into);
}

static void handled_block(compiler *c, const ast_stmt *written, node *into) {
    c->in.exposure = FAILURE_HARMLESS;
    etho_add_blocks(c, written, into);
}

static void condition(compiler *c, const ast_stmt *written, node *into) {
    into->value = etho_expect_sort(c, written->value, ETHO_BOOL);
    if (written->body) etho_add_blocks(c, written, into);
}

static void rounds(compiler *c, const ast_stmt *written, node *into) {
    into->value = etho_expect_sort(c, written->value, ETHO_INT);
    if (written->kind == STMT_RETRY) c->in.exposure = FAILURE_HARMLESS;
    etho_add_blocks(c, written, into);
}

static const struct statement_form {
    node_form form;
    void (*fill)(compiler *c, const ast_stmt *written, node *into);
    const char *waits; /* Its word, if it can keep running. */
} forms[] = {
    [STMT_BLOCK] = {NODE_SEQUENCE, sequence, NULL},
    [STMT_ASSIGN] = {NODE_ASSIGN, etho_assignment, NULL},
    [STMT_LET] = {NODE_LET, etho_let, NULL},
    [STMT_CHECK] = {NODE_CHECK, condition, NULL},
    [STMT_SUCCEED] = {NODE_SEQUENCE, NULL, NULL},
    [STMT_FAIL] = {NODE_FAIL, NULL, NULL},
    [STMT_IDLE] = {NODE_IDLE, NULL, "idle"},
    [STMT_BREAK] = {NODE_BREAK, etho_break, NULL},
    [STMT_LOG] = {NODE_LOG, etho_log, NULL},
    [STMT_WAIT] = {NODE_WAIT, etho_wait, "wait"},
    [STMT_WAIT_UNTIL] = {NODE_WAIT_UNTIL, condition, "wait until"},
    [STMT_WAIT_FOR] = {NODE_WAIT_FOR, etho_wait_for, "wait for"},
    [STMT_IF] = {NODE_IF, etho_branches, NULL},
    [STMT_SELECT] = {NODE_SELECT, etho_branches, NULL},
    [STMT_UTILITY] = {NODE_UTILITY, etho_utility, NULL},
    [STMT_GUARD] = {NODE_GUARD, condition, NULL},
    [STMT_UNTIL] = {NODE_UNTIL, condition, "until"},
    [STMT_FALLBACK] = {NODE_FALLBACK, alternatives, NULL},
    [STMT_REACTIVE_SEQUENCE] = {NODE_REACTIVE_SEQUENCE, etho_add_children, NULL},
    [STMT_REACTIVE_FALLBACK] = {NODE_REACTIVE_FALLBACK, alternatives, NULL},
    [STMT_SHUFFLE_SEQUENCE] = {NODE_SHUFFLE_SEQUENCE, etho_shuffle, NULL},
    [STMT_SHUFFLE_FALLBACK] = {NODE_SHUFFLE_FALLBACK, etho_shuffle, NULL},
    [STMT_PARALLEL] = {NODE_PARALLEL, etho_parallel, NULL},
    [STMT_RACE] = {NODE_RACE, etho_parallel, NULL},
    [STMT_REPEAT] = {NODE_REPEAT, rounds, NULL},
    [STMT_RETRY] = {NODE_RETRY, rounds, NULL},
    [STMT_FOR_RANGE] = {NODE_FOR_RANGE, etho_for, NULL},
    [STMT_FOR_EACH] = {NODE_FOR_LIST, etho_for, NULL},
    [STMT_LOOP] = {NODE_LOOP, etho_add_blocks, "loop"},
    [STMT_WHILE] = {NODE_LOOP, condition, "while"},
    [STMT_TIMEOUT] = {NODE_TIMEOUT, etho_timed, NULL},
    [STMT_COOLDOWN] = {NODE_COOLDOWN, etho_timed, NULL},
    [STMT_INVERT] = {NODE_INVERT, handled_block, NULL},
    [STMT_TRY] = {NODE_TRY, handled_block, NULL},
    [STMT_ONCE] = {NODE_ONCE, etho_once, NULL},
    [STMT_DO] = {NODE_FINALLY, etho_finally, NULL},
    [STMT_CHANCE] = {NODE_CHANCE, etho_chance, NULL},
    [STMT_CHOOSE] = {NODE_CHOOSE, etho_choose, NULL},
    [STMT_CALL] = {NODE_SEQUENCE, etho_call_statement, NULL},
    [STMT_TIMELINE] = {NODE_TIMELINE, etho_timeline, "timeline"},
    [STMT_CIRCUIT] = {NODE_CIRCUIT, etho_circuit, NULL},
    [STMT_MACHINE] = {NODE_MACHINE, etho_machine, "machine"},
    [STMT_GOTO] = {NODE_GOTO, etho_goto, "goto"},
    [STMT_SEND] = {NODE_SEND, etho_send_statement, NULL},
    [STMT_SPAWN] = {NODE_SPAWN, etho_spawn_statement, NULL},
    [STMT_CLONE] = {NODE_CLONE, etho_clone_statement, NULL},
    [STMT_DESTROY] = {NODE_DESTROY, etho_destroy_statement, NULL},
    [STMT_ATTACH] = {NODE_ATTACH, etho_attachment, NULL},
    [STMT_DETACH] = {NODE_DETACH, etho_attachment, NULL},
    [STMT_TAKE] = {NODE_TAKE, etho_request, "take"},
    [STMT_CLAIM] = {NODE_CLAIM, etho_request, "claim"},
    [STMT_FILL] = {NODE_FILL, etho_fill, NULL},
    [STMT_DRAW] = {NODE_DRAW, etho_draw_statement, NULL},
    [STMT_HALT] = {NODE_ASSIGN, etho_halt, NULL},
    [STMT_RESUME] = {NODE_ASSIGN, etho_halt, NULL},
};

static node *statement_keeping_locals(compiler *c, const ast_stmt *written, uint64_t key) {
    const struct statement_form *form = &forms[written->kind];
    context outer = c->in;
    source_place outer_place = c->place;
    etho_move_to(c, written->at);
    c->in.key = key;
    c->in.keys_taken = 0;
    c->depth++;
    node *built = etho_depth_fits(c, 1) ? etho_new_node(c, form->form, key) : NULL;
    if (form->waits) etho_note_waiting(c, form->waits, NULL, written->at);
    if (built) etho_mark_statement(c, written, built);
    if (built && form->fill) form->fill(c, written, built);
    if (built) etho_mark_transitions(c, written, built);
    if (built && c->in.drawing && !form->waits) etho_check_drawing(c, built, written->at);
    c->depth--;
    c->place = outer_place;
    outer.locals = c->in.locals;
    c->in = outer;
    return etho_finish_node(c, built);
}

node *etho_statement(compiler *c, const ast_stmt *written, uint64_t key) {
    local_name *outer_locals = c->in.locals;
    node *built = statement_keeping_locals(c, written, key);
    etho_unbind_names(c, outer_locals);
    return built;
}
