/* Statements that queue something for settling, and those that wait for its result. */
#include "lower/lowering.h"

#include "base/hash.h"

static service service_of(node_form form) {
    switch (form) {
    case NODE_SEND: return SERVE_SEND;
    case NODE_SPAWN: return SERVE_SPAWN;
    case NODE_CLONE: return SERVE_CLONE;
    case NODE_DESTROY: return SERVE_DESTROY;
    case NODE_ATTACH: return SERVE_ATTACH;
    case NODE_DETACH: return SERVE_DETACH;
    case NODE_TAKE: return SERVE_TAKE;
    case NODE_CLAIM: return SERVE_CLAIM;
    default: return SERVE_CHANGE;
    }
}

/* A claim remembers its cell, since the agent may move. */
static site_argument cell_argument(lowering *l, const node *of) {
    operand index = lower_word(l, of->target);
    if (of->form == NODE_CLAIM) index = etho_node_int(l, of, 0, true, index);
    return etho_argument_of(l, word_value(ETHO_INT, index), plain_type(ETHO_INT));
}

/* A request that has a cell already keeps it. */
static void add_amount(lowering *l, const node *of, site *request) {
    site_argument *amount = etho_new_arguments(l, 2);
    if (!amount) return;
    *amount = etho_argument_of(l, etho_lower_value(l, of->value), of->variable->type);
    if (request->argument_count == 2)
        amount[1] = request->arguments[1];
    else if (of->variable->field)
        amount[1] = cell_argument(l, of);
    request->arguments = amount;
    request->argument_count = 1 + (of->variable->field != NULL);
}

static void add_arguments(lowering *l, const node *of, site *request) {
    site_argument *arguments = etho_new_arguments(l, of->argument_count);
    if (!arguments) return;
    for (uint32_t i = 0; i < of->argument_count; i++) {
        const node_argument *given = &of->arguments[i];
        site_argument *made = &arguments[of->event ? given->field : i];
        value_type type = of->event ? of->event->fields[given->field].type : given->variable->type;
        *made = etho_argument_of(l, etho_lower_value(l, given->value), type);
        made->variable = given->variable;
    }
    request->arguments = arguments;
    request->argument_count = of->argument_count;
}

static site request_for(lowering *l, const node *of) {
    site request = {.service = service_of(of->form),
                    .aim = of->aim,
                    .source = of->source,
                    .number = of->number,
                    .owner = of->owner,
                    .variable = of->variable,
                    .event = of->event};
    if (request.service >= SERVE_CHANGE)
        add_amount(l, of, &request);
    else
        add_arguments(l, of, &request);
    if (request.aim == AIM_AGENT) {
        value target = etho_lower_value(l, of->target);
        request.target = etho_value_place(l, &target);
    }
    return request;
}

void etho_lower_message(lowering *l, node *of, exits to) {
    site request = request_for(l, of);
    if (of->form == NODE_CHANGE && l->owner->sort == OWNER_WORLD) request.service = SERVE_WRITE;
    etho_emit_queued(l, &request);
    etho_emit_jump(&l->b, to.success);
}

static void queue_births(lowering *l, const node *of, operand count) {
    site request = request_for(l, of);
    value births = word_value(ETHO_INT, count);
    request.count = etho_value_place(l, &births);
    etho_emit_queued(l, &request);
}

/* Only a draw can make the arguments differ from one newborn to the next. */
void etho_lower_spawn(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    bool differ = false, repeats = l->repeats;
    for (uint32_t i = 0; of->value && i < of->argument_count; i++) differ |= etho_draws(of->arguments[i].value);
    operand count = of->value ? lower_word(l, of->value) : constant(1);
    jump_if(b, OP_LESS_I, count, constant(1), to.success);
    if (!differ) {
        queue_births(l, of, count);
        etho_emit_jump(b, to.success);
        return;
    }
    operand left = etho_node_int(l, of, 0, false, count);
    label round = etho_new_label(b);
    etho_bind_label(b, round);
    l->repeats = true;
    queue_births(l, of, constant(1));
    l->repeats = repeats;
    update(b, left, OP_SUBTRACT_I, constant(1));
    if (l->program->base) etho_spend_round(l, of->source, round);
    etho_emit_branch(b, OP_GREATER_I, left, constant(0), round, to.success);
    etho_close_loop(b, round);
}

/* A new ticket voids whatever the old one asked for. */
static void renew(builder *b, operand ticket) {
    etho_emit_move(b, ticket, etho_compute(b, OP_ADD_I, etho_compute(b, OP_OR, ticket, constant(1)), constant(1)));
}

static operand is_granted(builder *b, operand ticket) { return etho_compute(b, OP_AND, ticket, constant(1)); }

/* A claim remembers from whom it is, since the expression may change. */
static place remember_source(lowering *l, const node *of, place source) {
    value_type reference = plain_type(ETHO_AGENT);
    home kept = etho_take_slot(l, type_words(reference));
    for (uint32_t i = 0; i < type_words(reference); i++)
        etho_emit_move(&l->b, column(&l->b, kept, i), etho_cell_at(&l->b, (place){source.space, source.word + i}));
    etho_declare_slot(l, hash_add(of->key, 0), reference, kept);
    return etho_place_of(&l->b, kept);
}

static void lower_claimed(lowering *l, node *of, exits to, site request, operand ticket) {
    builder *b = &l->b;
    subroutine release = open_subroutine(l);
    label held = etho_new_label(b), done = etho_new_label(b);
    etho_lower_guarded(l, of, to, &release);
    etho_emit_branch_on(b, is_granted(b, ticket), held, done);
    etho_bind_label(b, held);
    request.service = SERVE_CHANGE;
    request.number = CHANGE_ADD;
    add_amount(l, of, &request);
    etho_emit_site(b, &request);
    etho_bind_label(b, done);
    renew(b, ticket);
    etho_return(l, &release);
}

void etho_lower_take(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    home kept = etho_keep_words(l, of->key, plain_type(ETHO_INT));
    operand ticket = column(b, kept, 0);
    label granted = etho_new_label(b), refused = etho_new_label(b);
    site request = request_for(l, of);
    request.owner = l->owner;
    request.result = etho_place_of(b, kept);
    if (of->form == NODE_CLAIM && of->aim == AIM_AGENT) request.target = remember_source(l, of, request.target);
    renew(b, ticket);
    etho_emit_queued(l, &request);
    etho_describe_position(l, of->first, of->key);
    etho_stay_at(l, of->first, to.running);

    etho_bind_label(b, of->resume);
    etho_clear_position(l);
    etho_emit_branch_on(b, is_granted(b, ticket), granted, refused);
    etho_bind_label(b, granted);
    if (of->form == NODE_CLAIM)
        lower_claimed(l, of, to, request, ticket);
    else
        etho_lower_else(l, of, 0, to, to.success);
    etho_bind_label(b, refused);
    etho_lower_else(l, of, 1, to, to.failure);
}

/* Goes through the events that the agent has heard, until one matches. */
static void find_match(lowering *l, const node *of, operand first, label matched, label none) {
    builder *b = &l->b;
    const event *wanted = of->event;
    home cursor = etho_take_scratch(b, 1), loaded = etho_take_scratch(b, INPUT_FIELDS + wanted->words);
    site_argument *argument = etho_new_arguments(l, 1);
    if (!argument) return;
    *argument = (site_argument){.type = plain_type(ETHO_INT), .at = etho_place_of(b, cursor)};
    label next = etho_new_label(b);
    etho_emit_move(b, column(b, cursor, 0), first);
    etho_bind_label(b, next);
    jump_if(b, OP_EQUAL_I, column(b, cursor, 0), constant(0), none);
    etho_emit_site(b, &(site){.service = SERVE_HEARD,
                              .arguments = argument,
                              .argument_count = 1,
                              .event = wanted,
                              .result = etho_place_of(b, loaded)});
    for (uint32_t i = 0; of->locals && i <= wanted->field_count; i++) {
        home at = {NULL, loaded.word + (i ? INPUT_FIELDS + wanted->fields[i - 1].word : INPUT_SENDER)};
        if (of->locals[i]) etho_bind_local(l, of->locals[i], etho_value_at(l, of->locals[i]->type, at));
    }
    label missed = etho_new_label(b);
    if (of->value) etho_lower_condition(l, of->value, matched, missed);
    etho_emit_jump(b, matched);
    etho_bind_label(b, missed);
    if (l->program->base) etho_spend_round(l, of->source, next);
    etho_emit_jump(b, next);
    etho_close_loop(b, next);
}

void etho_lower_wait_for(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    label matched = etho_new_label(b), faulted = l->fault = etho_new_label(b);
    operand first = etho_first_heard(l, of->event);
    bool repeats = l->repeats;
    etho_describe_position(l, of->first, of->key);
    etho_stay_at(l, of->first, to.running);
    etho_bind_label(b, of->resume);
    jump_if(b, OP_EQUAL_I, first, constant(0), to.running);
    l->repeats = true;
    if (of->locals || of->value) find_match(l, of, first, matched, to.running);
    l->repeats = repeats;
    etho_emit_jump(b, matched);
    etho_leave_at(l, faulted, to.failure);
    etho_leave_at(l, matched, to.success);
}
