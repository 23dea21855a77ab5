#include "lower/host_calls.h"

#include "base/hash.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PATH_STEPS = 4 };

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

bool etho_enter_host_call(lowering *l, node *of, host_call *call) {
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

void etho_ask_host(lowering *l, const host_call *call, host_moment when, label on_fault) {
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

void etho_update_host_again(lowering *l, const host_call *call, host_moment when) {
    copy_in_again(l, call, true, call->faulted);
    etho_ask_host(l, call, when, call->faulted);
}

void etho_tell_host_of_end(lowering *l, const host_call *call, host_moment when, label then) {
    label tell = etho_new_label(&l->b);
    copy_in_again(l, call, false, tell);
    etho_bind_label(&l->b, tell);
    if (when == HOST_ABORTED && l->strand.positions)
        (void)ARENA_PUSH(l->b.work, l->host_positions,
                         (host_position){&l->strand.positions[call->of->first - 1], (uint32_t)l->b.sites.count});
    etho_ask_host(l, call, when, then);
    etho_emit_jump(&l->b, then);
}
