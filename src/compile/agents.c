/* Statements that queue something for the world to settle. */
#include "compile/statement.h"

static bool runs_in_world(const compiler *c) { return c->owner == c->program->world; }

static void aim_at_reference(compiler *c, const ast_expr *written, node *into) {
    into->aim = AIM_AGENT;
    into->target = etho_expression(c, written);
    if (into->target && !is_sort(into->target->type, ETHO_AGENT)) {
        into->target = etho_coerce(c, into->target, plain_type(ETHO_AGENT), written->at);
    }
}

/* For `destroy`, `attach` and `detach`, whose target is the agent itself if none is written. */
static void aim_at_agent(compiler *c, const ast_stmt *written, const char *verb, node *into) {
    if (written->target && !etho_is_word(c, written->target, "self")) {
        aim_at_reference(c, written->target, into);
        if (into->target) etho_may_act_on(c, into->target, verb, written->target->at);
    } else if (runs_in_world(c)) {
        COMPLAIN(c, written->at, "the world is no agent: name the agent to %s", verb);
    }
}

static void aim_event(compiler *c, const ast_stmt *written, node *into) {
    const ast_expr *target = written->target;
    if (written->flags & FLAG_ALL) {
        const symbol *receivers = etho_expect_global(c, target->name, AGENT_SYMBOLS, "kind or behaviour");
        into->aim = AIM_ALL;
        into->owner = receivers ? receivers->owner : NULL;
    } else if (etho_is_word(c, target, "self")) {
        into->aim = runs_in_world(c) ? AIM_WORLD : AIM_SELF;
    } else if (etho_is_word(c, target, "world")) {
        into->aim = AIM_WORLD;
    } else if (etho_is_word(c, target, "host")) {
        into->aim = AIM_HOST;
    } else if (target->kind == AST_NAME && etho_is_word(c, target, target->name.text) &&
               etho_find_global(c->in.home, target->name.text, AGENT_SYMBOLS)) {
        COMPLAIN(c, target->at, "'%s' is not one agent; write 'to all %s', or give a reference", target->name.text,
                 target->name.text);
    } else {
        aim_at_reference(c, target, into);
    }
}

void etho_send_statement(compiler *c, const ast_stmt *written, node *into) {
    const symbol *sent = etho_expect_event(c, written->name);
    etho_pass_arguments(c, sent, etho_arguments(c, sent, written->arguments, written->at), into);
    aim_event(c, written, into);
    if (sent && etho_may_send(c, sent->event, into->aim, written->name.at)) into->event = sent->event;
}

static const symbol *started_variable(compiler *c, const symbol *scope, const ast_argument *written, name_map *given) {
    ast_name name = written->name;
    if (!name.text) return COMPLAIN(c, written->value->at, "a starting value needs its variable's name, as in (x: 1)");
    if (etho_map_get(given, name.text)) return COMPLAIN(c, name.at, "'%s' is given twice", name.text);
    etho_map_put(c->nodes, given, name.text, given);
    const symbol *started = etho_expect_variable(c, scope, name);
    bool of_behaviour = started && started->variable->owner->sort == OWNER_BEHAVIOUR;
    return !of_behaviour || etho_may_write(c, started->variable, name.at) ? started : NULL;
}

void etho_starting_values(compiler *c, const symbol *scope, const ast_argument *written, bool constant, node *into) {
    ARRAY(node_argument) starts = {0};
    name_map given = {0};
    for (; written; written = written->next) {
        const symbol *started = started_variable(c, scope, written, &given);
        value_type type = started ? started->type : (value_type){0};
        const expr *value = constant ? etho_constant(c, written->value, &type, "a starting value")
                                     : etho_expect(c, written->value, type);
        if (!started || !value) continue;
        if (!ARENA_PUSH(c->nodes, starts, (node_argument){.value = value, .variable = started->variable})) return;
    }
    into->arguments = starts.items;
    into->argument_count = (uint32_t)starts.count;
}

/* `as v`. `kind` is NULL if the newborn's is not known. */
static void store_newborn(compiler *c, const ast_expr *written, const owner *kind, node *into) {
    const expr *target = etho_target(c, written, false);
    if (!target) return;
    const owner *held = target->type.owner;
    if (!is_sort(target->type, ETHO_AGENT) || (held && held->sort == OWNER_KIND && held != kind)) {
        COMPLAIN(c, written->at, "this is %s, which cannot hold the newborn; make it %s",
                 etho_type_name(c, target->type), kind ? kind->name : "agent");
    } else if (target->form == EXPR_VARIABLE) {
        into->variable = target->variable;
    } else if (target->form != EXPR_LOCAL || !local_details(target->local)->stands_in) {
        COMPLAIN(c, written->at, "'as' needs a whole variable, since it is set later, when the agent is born");
    }
}

void etho_spawn_statement(compiler *c, const ast_stmt *written, node *into) {
    if (written->value) into->value = etho_expect_sort(c, written->value, ETHO_INT);
    const symbol *kind = etho_expect_global(c, written->name, SYMBOL_KIND, "kind");
    if (!kind) {
        etho_check_arguments(c, written->arguments);
        return;
    }
    into->owner = kind->owner;
    etho_may_use_owner(c, kind->owner, "spawn", written->name.at);
    etho_starting_values(c, kind, written->arguments, false, into);
    if (written->target) store_newborn(c, written->target, kind->owner, into);
}

void etho_clone_statement(compiler *c, const ast_stmt *written, node *into) {
    if (runs_in_world(c)) COMPLAIN(c, written->at, "the world is no agent, and cannot clone itself");
    etho_may_act_on_self(c, "clone", written->at);
    etho_starting_values(c, c->in.scope, written->arguments, false, into);
    for (uint32_t i = 0; i < into->argument_count; i++) etho_may_write(c, into->arguments[i].variable, written->at);
    const symbol *own = etho_own_owner(c->in.scope);
    if (written->target) store_newborn(c, written->target, own && own->sort == SYMBOL_KIND ? own->owner : NULL, into);
}

void etho_destroy_statement(compiler *c, const ast_stmt *written, node *into) {
    aim_at_agent(c, written, "destroy", into);
    if (into->aim == AIM_SELF) etho_may_act_on_self(c, "destroy", written->at);
}

void etho_attachment(compiler *c, const ast_stmt *written, node *into) {
    bool attaches = written->kind == STMT_ATTACH;
    const symbol *behaviour = etho_expect_global(c, written->name, SYMBOL_BEHAVIOUR, "behaviour");
    if (behaviour) {
        into->owner = behaviour->owner;
        etho_may_use_owner(c, behaviour->owner, attaches ? "attach" : "detach", written->name.at);
    }
    if (attaches && !behaviour) etho_check_arguments(c, written->arguments);
    if (attaches && behaviour) etho_starting_values(c, behaviour, written->arguments, false, into);
    for (uint32_t i = 0; i < into->argument_count; i++) {
        const variable *started = into->arguments[i].variable;
        if (started->owner == into->owner) continue;
        COMPLAIN(c, written->at, "'%s' belongs to '%s'; attach that first, with its own arguments", started->name,
                 started->owner->name);
    }
    aim_at_agent(c, written, attaches ? "attach to" : "detach from", into);
}

/* The type of the number that is asked for. */
static value_type aim_request(compiler *c, const ast_expr *written, node *into) {
    if (etho_aim_at_cell(c, written, into)) {
        return into->variable && etho_may_take(c, into->variable, written->at) ? into->variable->type : (value_type){0};
    }
    const expr *source = etho_expression(c, written);
    if (!source) return (value_type){0};
    bool is_variable = source->form == EXPR_OTHER || source->form == EXPR_WORLD || source->form == EXPR_VARIABLE;
    if (!is_variable || !is_number(source->type)) {
        COMPLAIN(c, written->at, "this must be a variable that holds a number, as in other.food or world.food");
        return (value_type){0};
    }
    into->variable = source->variable;
    into->aim = source->form == EXPR_OTHER                     ? AIM_AGENT
                : source->variable->owner->sort == OWNER_WORLD ? AIM_WORLD
                                                               : AIM_SELF;
    if (into->aim == AIM_AGENT) into->target = source->operands[0];
    etho_may_take(c, source->variable, written->at);
    return source->type;
}

void etho_request(compiler *c, const ast_stmt *written, node *into) {
    value_type type = aim_request(c, written->target, into);
    into->value = written->kind == STMT_TAKE
                      ? etho_expect(c, written->value, type)
                      : etho_coerce(c, etho_word_constant(c, plain_type(ETHO_INT), 1), type, written->at);
    etho_add_blocks(c, written, into);
}
