/* A host node: a loop that calls the host, and ticks whichever child it asks for. */
#include "lower/lowering.h"

#include "base/hash.h"
#include "etho/host_node.h"

typedef struct host_call {
    const node *of;
    site request;
    value *arguments; /* By parameter. */
    home words;
} host_call;

static home take_words(lowering *l, const node *of, uint32_t count) {
    return of->can_run ? etho_take_slot(l, count) : etho_take_scratch(&l->b, count);
}

static void declare_words(lowering *l, const node *of, uint32_t which, value_type type, home at) {
    if (of->can_run) etho_declare_slot(l, hash_add(of->key, which), type, at);
}

static void set_word(lowering *l, const host_call *call, uint32_t word, uint32_t to) {
    etho_emit_move(&l->b, column(&l->b, call->words, word), constant(to));
}

static bool enter(lowering *l, const node *of, host_call *call) {
    site_argument *passed = etho_new_arguments(l, of->argument_count);
    *call = (host_call){.of = of, .arguments = ARENA_NEW(l->b.work, value, of->argument_count)};
    if (!passed || !call->arguments) return false;
    for (uint32_t i = 0; i < of->argument_count; i++) {
        const node_argument *given = &of->arguments[i];
        value_type type = given->value->type;
        home at = take_words(l, of, type_words(type));
        call->arguments[given->field] = etho_value_at(l, type, at);
        etho_store(l, &call->arguments[given->field], etho_lower_value(l, given->value));
        declare_words(l, of, HOST_WORDS + given->field, type, at);
        passed[given->field] = (site_argument){.type = type, .at = etho_place_of(&l->b, at), .written = given->written};
    }
    call->words = take_words(l, of, HOST_WORDS);
    for (uint32_t word = 0; word < HOST_WORDS; word++) set_word(l, call, word, word == HOST_MOMENT ? ETHO_ENTERED : 0);
    declare_words(l, of, HOST_CHILD, plain_type(ETHO_INT), (home){l->owner, call->words.word + HOST_CHILD});
    declare_words(l, of, HOST_STATE, plain_type(ETHO_HANDLE), (home){l->owner, call->words.word + HOST_STATE});
    call->request = (site){.service = SERVE_HOST,
                           .source = of->source,
                           .arguments = passed,
                           .argument_count = of->argument_count,
                           .number = of->child_count,
                           .result = etho_place_of(&l->b, call->words),
                           .text = of->name,
                           .may_run = of->can_run};
    return true;
}

static void read_again(lowering *l, const host_call *call, bool live_too) {
    for (uint32_t i = 0; i < call->of->argument_count; i++) {
        const node_argument *given = &call->of->arguments[i];
        if (given->written || (given->live && live_too))
            etho_store(l, &call->arguments[given->field], etho_lower_value(l, given->value));
    }
}

static void ask_host(lowering *l, const host_call *call) {
    etho_emit_site(&l->b, &call->request);
    for (uint32_t i = 0; i < call->of->argument_count; i++) {
        const node_argument *given = &call->of->arguments[i];
        if (given->written) etho_assign(l, given->value, call->arguments[given->field]);
    }
}

static void tell_aborted_at(lowering *l, const host_call *call, label from, label to) {
    etho_bind_label(&l->b, from);
    etho_jump_if_spared(l, call->of, to);
    l->fault = to;
    read_again(l, call, false);
    set_word(l, call, HOST_MOMENT, ETHO_ABORTED);
    ask_host(l, call);
    etho_emit_jump(&l->b, to);
}

static void tick_children(lowering *l, const host_call *call, forking *fork, label again) {
    builder *b = &l->b;
    label updated = etho_new_label(b),
          children = etho_dispatch_index(l, column(b, call->words, HOST_CHILD), call->of->child_count);
    label outcomes[] = {
        [ETHO_SUCCESS] = etho_new_label(b), [ETHO_FAILURE] = etho_new_label(b), [ETHO_RUNNING] = etho_new_label(b)};
    bool repeats = l->repeats;
    l->repeats = true;
    for (uint32_t i = 0; i < call->of->child_count; i++) {
        etho_bind_label(b, children + i);
        etho_tick_forked(l, fork, i,
                         (exits){outcomes[ETHO_SUCCESS], outcomes[ETHO_FAILURE], outcomes[ETHO_RUNNING], 0, 0});
    }
    l->repeats = repeats;
    for (uint32_t outcome = 0; outcome < COUNT_OF(outcomes); outcome++) {
        etho_bind_label(b, outcomes[outcome]);
        set_word(l, call, HOST_OUTCOME, outcome);
        etho_emit_jump(b, updated);
    }
    etho_bind_label(b, updated);
    set_word(l, call, HOST_MOMENT, ETHO_CHILD_UPDATED);
    etho_emit_jump(b, again);
}

void etho_lower_host(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    host_call call;
    forking fork;
    if (!enter(l, of, &call) || !etho_open_fork(l, of, &fork)) return;
    label ask = etho_new_label(b), again = etho_new_label(b), faulted = etho_new_label(b);
    etho_emit_jump(b, ask);
    etho_bind_label(b, of->resume);
    set_word(l, &call, HOST_MOMENT, ETHO_RESUMED);
    etho_bind_label(b, again);
    l->fault = faulted;
    read_again(l, &call, true);
    etho_bind_label(b, ask);
    if (of->can_run && l->strand.positions)
        (void)ARENA_PUSH(b->work, l->host_positions,
                         (host_position){&l->strand.positions[of->first - 1], (uint32_t)b->sites.count});
    ask_host(l, &call);
    label outcomes = etho_dispatch_index(l, column(b, call.words, HOST_OUTCOME), ETHO_TICK_CHILD + 1);
    etho_bind_label(b, outcomes + ETHO_TICK_CHILD);
    if (of->child_count) {
        etho_spend(l, of->source, 1);
        tick_children(l, &call, &fork, again);
    }
    etho_bind_label(b, outcomes + ETHO_RUNNING);
    if (of->can_run) etho_stay_at(l, of->first, to.running);
    etho_end_fork_at(l, &fork, outcomes + ETHO_FAILURE, to.failure);
    etho_end_fork_at(l, &fork, outcomes + ETHO_SUCCESS, to.success);
    label dropped = etho_new_label(b), aborted = etho_new_label(b);
    etho_end_fork_at(l, &fork, faulted, dropped);
    etho_close_fork(l, &fork, aborted);
    tell_aborted_at(l, &call, dropped, to.failure);
    tell_aborted_at(l, &call, aborted, to.aborted);
}
