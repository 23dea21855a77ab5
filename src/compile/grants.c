/* What an addon may do to its base. It may change nothing there that a grant does not name. */
#include "compile/host_nodes.h"

enum {
    GRANTED_FROM_BASE = AGENT_SYMBOLS | SYMBOL_EVENT | SYMBOL_EXTERN | SYMBOL_FIELD,
    GRANTED_OF_OWN = SYMBOL_EVENT | SYMBOL_EXTERN
};

static const char *variable_grant(compiler *c, const char *owner_name, const char *variable_name) {
    return etho_phrase(c, "%s.%s", owner_name, variable_name);
}

static void report_unknown_grant(compiler *c, const char *grant, const char *suggestion) {
    const char *path = c->symbols->sources.items[0]->path;
    if (suggestion)
        etho_file_error(&c->errors, path, "unknown grant '%s'; did you mean '%s'?", grant, suggestion);
    else
        etho_file_error(&c->errors, path, "unknown grant '%s'", grant);
}

static void check_variable_grant(compiler *c, const char *grant, const char *dot) {
    const char *owner_name = etho_phrase(c, "%.*s", (int)(dot - grant), grant), *variable_name = dot + 1;
    const symbol *container = same_text(owner_name, "world")
                                  ? c->symbols->world
                                  : etho_find_global(c->symbols->base, owner_name, AGENT_SYMBOLS);
    if (container && etho_table_get(container->members, variable_name, SYMBOL_VARIABLE)) return;
    nearest search = etho_nearest_start(container ? variable_name : owner_name);
    if (container)
        etho_offer_table(&search, container->members, SYMBOL_VARIABLE);
    else
        etho_offer_globals(&search, c->symbols->base, OWNER_SYMBOLS);
    const char *best = etho_nearest_best(&search);
    if (best) best = container ? variable_grant(c, owner_name, best) : variable_grant(c, best, variable_name);
    report_unknown_grant(c, grant, best);
}

static void check_plain_grant(compiler *c, const char *grant) {
    if (same_text(grant, "destroy") || same_text(grant, "clone") || same_text(grant, "halt")) return;
    if (etho_find_global(c->symbols->base, grant, GRANTED_FROM_BASE) || etho_is_registered(c, grant)) return;
    if (etho_table_get(&c->symbols->table, grant, GRANTED_OF_OWN)) return;
    nearest search = etho_nearest_start(grant);
    etho_offer_globals(&search, c->symbols->base, GRANTED_FROM_BASE);
    etho_offer_table(&search, &c->symbols->table, GRANTED_OF_OWN);
    etho_nearest_offer(&search, "destroy");
    etho_nearest_offer(&search, "clone");
    report_unknown_grant(c, grant, etho_nearest_best(&search));
}

void etho_read_grants(compiler *c) {
    for (uint32_t i = 0; i < c->def->grant_count; i++) {
        const char *grant = c->def->grants[i], *dot = strchr(grant, '.');
        if (dot)
            check_variable_grant(c, grant, dot);
        else
            check_plain_grant(c, grant);
        etho_map_put(&c->work, &c->grants, grant, c);
    }
}

static bool is_of_base(const compiler *c, const owner *of) { return of->index < c->program->first_owner; }

static bool needs_grant(compiler *c, const char *grant, const char *verb, const char *object, span at) {
    if (etho_map_get(&c->grants, grant)) return true;
    COMPLAIN(c, at, "an addon may not %s %s without the grant '%s'", verb, object, grant);
    return false;
}

bool etho_may_send(compiler *c, const event *sent, aim to, span at) {
    if (sent->index < c->program->first_event) return needs_grant(c, sent->name, "send", "this event", at);
    return !c->program->base || to != AIM_HOST || needs_grant(c, sent->name, "send", "an event to the host", at);
}

bool etho_may_use_owner(compiler *c, const owner *used, const char *verb, span at) {
    return !is_of_base(c, used) || needs_grant(c, used->name, verb, used->name, at);
}

static bool may_change(compiler *c, const variable *changed, const char *verb, span at) {
    if (!is_of_base(c, changed->owner)) return true;
    const char *grant = changed->field ? changed->name : variable_grant(c, changed->owner->name, changed->name);
    return needs_grant(c, grant, verb, grant, at);
}

bool etho_may_write(compiler *c, const variable *written, span at) {
    if (written->owner->sort == OWNER_BEHAVIOUR && etho_map_get(&c->grants, written->owner->name)) return true;
    return may_change(c, written, "change", at);
}

bool etho_may_take(compiler *c, const variable *taken, span at) { return may_change(c, taken, "take from", at); }

bool etho_may_call_host(compiler *c, const char *name, span at) {
    return !c->program->base || needs_grant(c, name, "call", "a host node", at);
}

bool etho_may_act_on_self(compiler *c, const char *verb, span at) {
    if (!c->program->base || !c->owner || c->owner->sort != OWNER_BEHAVIOUR) return true;
    return needs_grant(c, verb, verb, "the agent that its behaviour is attached to", at);
}

bool etho_may_act_on(compiler *c, const expr *reference, const char *verb, span at) {
    const owner *kind = reference->type.owner;
    if (!c->program->base) return true;
    if (kind && kind->sort == OWNER_KIND) return etho_may_use_owner(c, kind, verb, at);
    COMPLAIN(c, at, "an addon may only %s an agent of its own kinds or of a granted kind, and this may be any agent",
             verb);
    return false;
}
