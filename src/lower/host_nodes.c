/* A host node: a site for each of its moments, and for one with children a loop that does what it asks. */
#include "lower/lowering.h"

#include "base/hash.h"
#include "etho/host_node.h"
#include "program/host.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PATH_STEPS = 4 };

typedef struct host_call {
    node *of;
    host_use *use;
    value *copies; /* By parameter; with no sort where the node sees a constant or the variable itself. */
    home words;
    operand outcome;
    label faulted; /* For a fault once it has been entered. */
} host_call;

static home take_words(lowering *l, const node *of, uint32_t count) {
    return of->can_run ? etho_take_slot(l, count) : etho_take_scratch(&l->b, count);
}

static void declare_word(lowering *l, const host_call *call, uint32_t word, etho_sort sort) {
    etho_declare_slot(l, hash_add(call->of->key, word), plain_type(sort), (home){l->owner, call->words.word + word});
}

static bool is_stored(const lowering *l, const expr *source, const value *held) {
    if (source->form == EXPR_PART) source = source->operands[0];
    if (source->form != EXPR_VARIABLE && source->form != EXPR_LOCAL) return false;
    return held->type.capacity || (held->parts[0].cell && l->b.cells.items[held->parts[0].cell].sort == CELL_COLUMN);
}

static bool make_constant(host_port *port, const value *given) {
    if (given->type.capacity) return false;
    for (uint32_t i = 0; i < sort_words(given->type.sort); i++) {
        if (!is_constant(given->parts[i])) return false;
        port->constant[i] = given->parts[i].bits;
    }
    return port->is_constant = true;
}

/* Whether a variable that is passed by value may change before the node has ended. */
static bool outlasts_values(const node *of) {
    bool writes = false;
    for (uint32_t i = 0; i < of->argument_count; i++) writes |= of->arguments[i].written;
    return writes || of->can_run;
}

static void pass_argument(lowering *l, const host_call *call, const node_argument *given, host_port *port) {
    const node *of = call->of;
    value held = etho_lower_value(l, given->value);
    *port = (host_port){.type = given->value->type, .is_out = given->written};
    if (l->b.work->failed || make_constant(port, &held)) return;
    if ((given->written || given->live || !outlasts_values(of)) && is_stored(l, given->value, &held) &&
        held.type.capacity == port->type.capacity) {
        port->at = etho_value_place(l, &held);
        return;
    }
    home at = take_words(l, of, type_words(port->type));
    call->copies[given->field] = etho_value_at(l, port->type, at);
    etho_store(l, &call->copies[given->field], held);
    if (of->can_run) etho_declare_slot(l, hash_add(of->key, HOST_WORDS + given->field), port->type, at);
    port->at = etho_place_of(&l->b, at);
}

/* The owner, and the innermost steps from it to the host node that is being lowered. */
static const char *path_to_call(lowering *l) {
    const node *steps[MOST_PATH_STEPS];
    size_t count = 0;
    const named_step *next = l->inside->outer;
    for (; next && count < MOST_PATH_STEPS; next = next->outer) steps[count++] = next->of;
    char path[96 * (MOST_PATH_STEPS + 1)];
    size_t length = (size_t)snprintf(path, sizeof path, "%.64s%s", l->owner->name, next ? " > ..." : "");
    while (count--) {
        length += (size_t)snprintf(path + length, sizeof path - length, " > %.64s (line %lu)", steps[count]->name,
                                   (unsigned long)steps[count]->source.line);
    }
    return etho_arena_text(&l->program->memory, path, length);
}

static bool enter_call(lowering *l, node *of, host_call *call) {
    builder *b = &l->b;
    host_port *ports = ARENA_NEW(&l->program->memory, host_port, of->argument_count);
    *call = (host_call){.of = of,
                        .use = ARENA_NEW(&l->program->memory, host_use, 1),
                        .copies = ARENA_NEW(b->work, value, of->argument_count),
                        .faulted = etho_new_label(b)};
    if (!ports || !call->use || !call->copies) return false;
    for (uint32_t i = 0; i < of->argument_count; i++)
        pass_argument(l, call, &of->arguments[i], &ports[of->arguments[i].field]);
    call->words = take_words(l, of, of->child_count ? HOST_WORDS : HOST_CHILD);
    call->outcome = column(b, call->words, HOST_OUTCOME);
    *call->use = (host_use){.name = of->name,
                            .signature = of->signature,
                            .path = path_to_call(l),
                            .name_hash = hash_text(0, of->name, strlen(of->name)),
                            .source = of->source,
                            .ports = ports,
                            .port_count = of->argument_count,
                            .child_count = of->child_count,
                            .number = (uint32_t)b->sites.count,
                            .may_run = of->can_run,
                            .ignores_aborts = of->ignores_aborts,
                            .words = etho_place_of(b, call->words),
                            .owner = l->owner};
    if (!call->use->path) return false;
    for (uint32_t i = 0; i < of->argument_count; i++) call->use->checks_ports |= needs_checking(&ports[i]);
    if (!of->can_run) return true;
    declare_word(l, call, HOST_OUTCOME, ETHO_INT);
    declare_word(l, call, HOST_STATE, ETHO_HANDLE);
    declare_word(l, call, HOST_SAVED, ETHO_TEXT);
    if (of->child_count) declare_word(l, call, HOST_CHILD, ETHO_INT);
    return true;
}

static void copy_in_again(lowering *l, const host_call *call, bool live_too, label on_fault) {
    l->fault = on_fault;
    for (uint32_t i = 0; i < call->of->argument_count; i++) {
        const node_argument *given = &call->of->arguments[i];
        const value *copy = &call->copies[given->field];
        if (copy->type.sort && (given->written || (given->live && live_too)))
            etho_store(l, copy, etho_lower_value(l, given->value));
    }
}

static uint32_t count_refs(const node *of) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < of->argument_count; i++) count += of->arguments[i].written;
    return count;
}

/* Two refs may be the same thing, so a copy that the node has left alone must not undo what it wrote to the other. */
static void write_back(lowering *l, const expr *target, const value *copy, const value *before) {
    builder *b = &l->b;
    if (!before->type.sort) {
        etho_assign(l, target, *copy);
        return;
    }
    label changed = etho_new_label(b), done = etho_new_label(b);
    for (uint32_t i = 0; i < sort_words(copy->type.sort); i++)
        jump_unless(b, OP_EQUAL_I, copy->parts[i], before->parts[i], changed);
    etho_emit_jump(b, done);
    etho_bind_label(b, changed);
    etho_assign(l, target, *copy);
    etho_bind_label(b, done);
}

static void ask_host(lowering *l, const host_call *call, host_moment when, label on_fault) {
    const node *of = call->of;
    uint32_t scratch_top = l->b.scratch_top;
    bool may_alias = count_refs(of) > 1;
    value *before = ARENA_NEW(l->b.work, value, of->argument_count);
    if (!before) return;
    for (uint32_t i = 0; may_alias && i < of->argument_count; i++) {
        const value *copy = &call->copies[of->arguments[i].field];
        if (!copy->type.sort || copy->type.capacity || !of->arguments[i].written) continue;
        before[i] = etho_value_at(l, copy->type, etho_take_scratch(&l->b, type_words(copy->type)));
        etho_store(l, &before[i], *copy);
    }
    etho_emit_site(&l->b, &(site){.service = SERVE_HOST, .source = of->source, .number = when, .host = call->use});
    l->fault = on_fault;
    for (uint32_t i = 0; i < of->argument_count; i++) {
        const node_argument *given = &of->arguments[i];
        const value *copy = &call->copies[given->field];
        if (copy->type.sort && given->written) write_back(l, given->value, copy, &before[i]);
    }
    l->b.scratch_top = scratch_top;
}

static void update_again(lowering *l, const host_call *call, host_moment when) {
    copy_in_again(l, call, true, call->faulted);
    ask_host(l, call, when, call->faulted);
}

/* No fault keeps the node from being told. */
static void tell_end(lowering *l, const host_call *call, host_moment when, label then) {
    label tell = etho_new_label(&l->b);
    copy_in_again(l, call, false, tell);
    etho_bind_label(&l->b, tell);
    if (when == HOST_ABORTED && l->strand.positions)
        (void)ARENA_PUSH(l->b.work, l->host_positions,
                         (host_position){&l->strand.positions[call->of->first - 1], (uint32_t)l->b.sites.count});
    ask_host(l, call, when, then);
    etho_emit_jump(&l->b, then);
}

static void tell_aborted_at(lowering *l, const host_call *call, label from, label to) {
    etho_bind_label(&l->b, from);
    etho_jump_if_spared(l, call->of, to);
    tell_end(l, call, HOST_ABORTED, to);
}

static void leave_by_outcome(lowering *l, const host_call *call, exits to) {
    etho_emit_branch(&l->b, OP_EQUAL_I, call->outcome, constant(ETHO_SUCCESS), to.success, to.failure);
}

static void lower_leaf(lowering *l, const host_call *call, exits to) {
    builder *b = &l->b;
    const node *of = call->of;
    label ended = etho_new_label(b);
    etho_describe_position(l, of->first, of->key);
    jump_if(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), ended);
    etho_stay_at(l, of->first, to.running);

    etho_bind_label(b, of->resume);
    update_again(l, call, HOST_RESUMED);
    jump_unless(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), to.running);
    etho_bind_label(b, ended);
    etho_clear_position(l);
    leave_by_outcome(l, call, to);

    etho_bind_label(b, call->faulted);
    etho_clear_position(l);
    tell_end(l, call, HOST_ABORTED, to.failure);
    if (of->needs_abort) tell_aborted_at(l, call, of->abort, to.aborted);
}

typedef struct host_parent {
    const host_call *call;
    forking fork;
    operand child, child_outcome;
    home due; /* For each child: whether it was running when this tick began, and has not been ticked since. */
    label updated;
    label ticks, ticks_unasked; /* For each child. */
    label suspended;            /* For each child and one more: ticks those from there on that are due. */
} host_parent;

static void tell_child_outcome(lowering *l, const host_parent *it, label from, etho_outcome outcome) {
    etho_bind_label(&l->b, from);
    etho_emit_move(&l->b, it->child_outcome, constant(outcome));
    etho_emit_jump(&l->b, it->updated);
}

/* While a node is suspended, its children run on. */
static void tick_due_children(lowering *l, const host_parent *it) {
    builder *b = &l->b;
    uint32_t count = it->call->of->child_count;
    for (uint32_t i = 0; i < count; i++) {
        etho_bind_label(b, it->suspended + i);
        if (!it->call->of->children[i]->can_run) continue;
        jump_unless(b, OP_EQUAL_I, column(b, it->due, i), constant(0), it->ticks_unasked + i);
    }
    etho_bind_label(b, it->suspended + count);
}

static void note_due_children(lowering *l, const host_parent *it) {
    builder *b = &l->b;
    for (uint32_t i = 0; i < it->call->of->child_count; i++) {
        if (it->call->of->children[i]->can_run)
            etho_emit_move(b, column(b, it->due, i), column(b, it->fork.children[i].at, 0));
    }
}

static void clear_due(lowering *l, const host_parent *it, uint32_t child) {
    if (it->call->of->children[child]->can_run) etho_emit_move(&l->b, column(&l->b, it->due, child), constant(0));
}

/* A node that is suspended needs no call, unless it has a saved block to load. */
static void jump_if_asleep(lowering *l, const host_call *call, label to) {
    builder *b = &l->b;
    label awake = etho_new_label(b);
    jump_unless(b, OP_EQUAL_I, call->outcome, constant(ETHO_SUSPENDED), awake);
    jump_if(b, OP_EQUAL_I, column(b, call->words, HOST_SAVED), constant(0), to);
    etho_bind_label(b, awake);
}

static void abort_child(lowering *l, host_parent *it) {
    builder *b = &l->b;
    uint32_t count = it->call->of->child_count;
    label stopped = etho_new_label(b), children = etho_dispatch_index(l, it->child, count);
    for (uint32_t i = 0; i < count; i++) {
        etho_bind_label(b, children + i);
        clear_due(l, it, i);
        etho_stop_child(l, &it->fork, i, stopped);
    }
    tell_child_outcome(l, it, stopped, ETHO_ABORTED);
}

static void tick_children(lowering *l, host_parent *it) {
    builder *b = &l->b;
    label succeeded = etho_new_label(b), failed = etho_new_label(b), runs = etho_new_label(b);
    bool repeats = l->repeats;
    l->repeats = true;
    for (uint32_t i = 0; i < it->call->of->child_count; i++) {
        exits inner = {succeeded, failed, etho_new_label(b), 0, 0};
        etho_bind_label(b, it->ticks_unasked + i);
        etho_emit_move(b, it->child, constant(i));
        etho_bind_label(b, it->ticks + i);
        clear_due(l, it, i);
        etho_tick_forked(l, &it->fork, i, inner);
        etho_bind_label(b, inner.running);
        jump_if(b, OP_EQUAL_I, it->call->outcome, constant(ETHO_SUSPENDED), it->suspended + i + 1);
        etho_emit_jump(b, runs);
    }
    l->repeats = repeats;
    tell_child_outcome(l, it, succeeded, ETHO_SUCCESS);
    tell_child_outcome(l, it, failed, ETHO_FAILURE);
    tell_child_outcome(l, it, runs, ETHO_RUNNING);
}

/* Does what the node has asked for, and goes back to `decide` with its next answer. */
static void obey(lowering *l, host_parent *it, label decide, label ended, label running) {
    builder *b = &l->b;
    const host_call *call = it->call;
    label asks = etho_new_label(b), aborts = etho_new_label(b);
    etho_bind_label(b, decide);
    jump_if(b, OP_EQUAL_I, call->outcome, constant(ETHO_TICK_CHILD), asks);
    jump_if(b, OP_EQUAL_I, call->outcome, constant(ETHO_RUNNING), running);
    jump_if(b, OP_LESS_I, call->outcome, constant(ETHO_RUNNING), ended);
    etho_emit_branch(b, OP_EQUAL_I, call->outcome, constant(ETHO_SUSPENDED), it->suspended, aborts);

    etho_bind_label(b, asks);
    l->fault = call->faulted;
    etho_spend(l, call->of->source, 1);
    it->ticks = etho_dispatch_index(l, it->child, call->of->child_count);
    tick_due_children(l, it);
    etho_emit_jump(b, running);
    tick_children(l, it);
    etho_bind_label(b, aborts);
    l->fault = call->faulted;
    etho_spend(l, call->of->source, 1);
    abort_child(l, it);

    etho_bind_label(b, it->updated);
    update_again(l, call, HOST_CHILD_UPDATED);
    etho_emit_jump(b, decide);
}

static void lower_parent(lowering *l, const host_call *call, exits to) {
    builder *b = &l->b;
    node *of = call->of;
    host_parent it = {.call = call,
                      .child = column(b, call->words, HOST_CHILD),
                      .child_outcome = column(b, call->words, HOST_CHILD_OUTCOME),
                      .due = etho_take_scratch(b, of->child_count),
                      .updated = etho_new_label(b),
                      .ticks_unasked = etho_new_labels(b, of->child_count),
                      .suspended = etho_new_labels(b, of->child_count + 1)};
    label decide = etho_new_label(b), ended = etho_new_label(b), running = etho_new_label(b);
    if (!etho_open_fork(l, of, &it.fork)) return;
    it.fork.stops_one = column(b, etho_take_scratch(b, 1), 0);
    note_due_children(l, &it);
    ask_host(l, call, HOST_ENTERED, call->faulted);
    etho_emit_jump(b, decide);
    etho_bind_label(b, of->resume);
    note_due_children(l, &it);
    jump_if_asleep(l, call, it.suspended);
    update_again(l, call, HOST_RESUMED);
    obey(l, &it, decide, ended, running);
    etho_bind_label(b, running);
    etho_stay_at(l, of->first, to.running);

    label stopped = etho_new_label(b), told = etho_new_label(b);
    label dropped = etho_new_label(b), aborted = etho_new_label(b);
    etho_end_fork_at(l, &it.fork, ended, stopped);
    etho_end_fork_at(l, &it.fork, call->faulted, dropped);
    etho_close_fork(l, &it.fork, aborted);
    etho_bind_label(b, stopped);
    tell_end(l, call, HOST_ENDED, told);
    etho_bind_label(b, told);
    leave_by_outcome(l, call, to);
    etho_bind_label(b, dropped);
    tell_end(l, call, HOST_ABORTED, to.failure);
    tell_aborted_at(l, call, aborted, to.aborted);
}

void etho_lower_host(lowering *l, node *of, exits to) {
    host_call call;
    if (!enter_call(l, of, &call)) return;
    if (of->child_count) {
        lower_parent(l, &call, to);
        return;
    }
    ask_host(l, &call, HOST_ENTERED, of->can_run ? call.faulted : to.failure);
    if (of->can_run)
        lower_leaf(l, &call, to);
    else
        leave_by_outcome(l, &call, to);
}
