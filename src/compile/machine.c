/* State machines. */
#include "compile/statement.h"

typedef struct named_state {
    int32_t index;
    span at;
} named_state;

typedef struct machine {
    const ast_stmt *written;
    name_map states; /* To each one's named_state. */
    ARRAY(transition) transitions;
} machine;

static int32_t state_index(compiler *c, const machine *of, ast_name name) {
    const named_state *found = etho_map_get(&of->states, name.text);
    if (found) note_state(c, name, found->at);
    if (found) return found->index;
    if (etho_keeps_quiet(c, name)) return 0;
    nearest search = etho_nearest_start(name.text);
    for (const ast_stmt *state = of->written->children; state; state = state->next) {
        etho_nearest_offer(&search, state->name.text);
    }
    etho_complain(c, name.at, etho_nearest_best(&search), "this machine has no state '%s'", name.text);
    return 0;
}

static bool name_states(compiler *c, machine *of) {
    named_state *states = ARENA_NEW(c->nodes, named_state, of->written->child_count);
    int32_t count = 0;
    for (const ast_stmt *state = of->written->children; states && state; state = state->next, count++) {
        states[count] = (named_state){count, state->name.at};
        note_state(c, state->name, state->name.at);
        if (etho_map_get(&of->states, state->name.text))
            COMPLAIN(c, state->name.at, "this machine already has a state '%s'", state->name.text);
        else if (!etho_map_put(c->nodes, &of->states, state->name.text, &states[count]))
            return false;
    }
    return states;
}

static void add_transitions(compiler *c, machine *of, const ast_stmt *first, int32_t from, uint64_t key) {
    uint32_t count = 0;
    c->in.in_transition = true;
    for (const ast_stmt *line = first; line; line = line->next) {
        c->in.key = hash_add(hash_add(key, STMT_TRANSITION), count++);
        c->in.keys_taken = 0;
        transition added = {.test = etho_expect_sort(c, line->value, ETHO_BOOL), .from = from};
        added.to = line->name.text ? state_index(c, of, line->name) : line->flags & FLAG_SUCCEED ? TO_SUCCEED : TO_FAIL;
        if (!ARENA_PUSH(c->nodes, of->transitions, added)) break;
    }
    c->in.in_transition = false;
}

void etho_machine(compiler *c, const ast_stmt *written, node *into) {
    machine *built = ARENA_NEW(c->nodes, machine, 1);
    if (!built) return;
    built->written = written;
    if (!name_states(c, built) || !etho_reserve_children(c, into, written->child_count)) return;
    c->in.machine = built;
    add_transitions(c, built, written->transitions, FROM_ANY, into->key);
    for (const ast_stmt *state = written->children; state; state = state->next) {
        uint64_t key = hash_name(into->key, state->name.text);
        add_transitions(c, built, state->transitions, (int32_t)into->child_count, ~key);
        node *body = etho_statement(c, state->body, key);
        body->name = state->name.text;
        etho_add_child(into, body);
    }
    into->transitions = built->transitions.items;
    into->transition_count = (uint32_t)built->transitions.count;
}

void etho_goto(compiler *c, const ast_stmt *written, node *into) {
    if (c->in.machine)
        into->number = (uint32_t)state_index(c, c->in.machine, written->name);
    else
        COMPLAIN(c, written->at, "'goto' needs a machine's state around it, with no call in between");
}
