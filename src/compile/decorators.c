/* Statements that decide when and how often a body runs. */
#include "compile/statement.h"

static value_type loop_values(compiler *c, const ast_stmt *written, node *into) {
    if (written->kind == STMT_FOR_RANGE) {
        into->value = etho_expect_sort(c, written->value, ETHO_INT);
        into->limit = etho_expect_sort(c, written->limit, ETHO_INT);
        return plain_type(ETHO_INT);
    }
    into->value = etho_expression(c, written->value);
    if (into->value && !into->value->type.capacity) {
        into->value = COMPLAIN(c, written->value->at, "'for' goes over a list or a range such as 0..n, but this is %s",
                               etho_type_name(c, into->value->type));
    }
    return into->value ? item_type(into->value->type) : (value_type){0};
}

void etho_for(compiler *c, const ast_stmt *written, node *into) {
    local_name *outer_locals = c->in.locals;
    span first_break = {0};
    if (!etho_for_agents(c, written, into))
        into->local = etho_declare_local(c, written->name.text, loop_values(c, written, into));
    note_declaration(c, written->name);
    c->in.first_break = &first_break;
    etho_add_blocks(c, written, into);
    c->in.first_break = NULL;
    etho_unbind_names(c, outer_locals);
    if (first_break.length && into->children[0]->can_run) {
        COMPLAIN(c, first_break, "'break' only ends an instant 'for', and this one's body can keep running");
    }
}

void etho_break(compiler *c, const ast_stmt *written, node *into) {
    (void)into;
    if (!c->in.first_break)
        COMPLAIN(c, written->at, "'break' needs a 'for' around it, with no call or 'finally' in between");
    else if (!c->in.first_break->length)
        *c->in.first_break = written->at;
}

void etho_warn_of_skipping(compiler *c, const ast_stmt *written, const char *word) {
    if (written->otherwise || c->in.exposure != FAILURE_SKIPS_REST || in_base_code(c)) return;
    etho_warning(&c->errors, written->at,
                 "this '%s' can fail, which skips the rest of the handler; give it an 'else { }'", word);
}

static shared_name *shared_named(compiler *c, name_map *names, ast_name name, uint32_t words) {
    shared_name *found = etho_map_get(names, name.text);
    if (found) return found;
    found = ARENA_NEW(&c->work, shared_name, 1);
    if (!found) return NULL;
    *found = (shared_name){.owner = etho_shared_owner(c, name.text, words), .first_use = shown_span(c, name.at)};
    if (!found->owner || (names == &c->cooldowns && !ARENA_PUSH(&c->work, c->cooldown_names, found))) return NULL;
    found->owner->is_cooldown = names == &c->cooldowns;
    return etho_map_put(&c->work, names, name.text, found) ? found : NULL;
}

const owner *etho_cooldown_named(compiler *c, ast_name name) {
    const shared_name *named = shared_named(c, &c->cooldowns, name, NAMED_COOLDOWN_WORDS);
    return named ? named->owner : NULL;
}

void etho_check_cooldown_names(compiler *c) {
    for (size_t i = 0; i < c->cooldown_names.count && !etho_reporter_full(&c->errors); i++) {
        const shared_name *asked = c->cooldown_names.items[i];
        if (asked->declared || etho_is_lost(c, asked->owner->name)) continue;
        nearest search = etho_nearest_start(asked->owner->name);
        for (size_t k = 0; k < c->cooldown_names.count; k++) {
            const shared_name *candidate = c->cooldown_names.items[k];
            if (candidate->declared) etho_nearest_offer(&search, candidate->owner->name);
        }
        etho_complain(c, asked->first_use, etho_nearest_best(&search), "no cooldown is named '%s'", asked->owner->name);
    }
}

void etho_timed(compiler *c, const ast_stmt *written, node *into) {
    etho_warn_of_skipping(c, written, written->kind == STMT_TIMEOUT ? "timeout" : "cooldown");
    shared_name *named =
        written->name.text ? shared_named(c, &c->cooldowns, written->name, NAMED_COOLDOWN_WORDS) : NULL;
    if (named) {
        named->declared = true;
        into->owner = named->owner;
    }
    into->value = etho_duration(c, written->duration);
    etho_add_blocks(c, written, into);
}

void etho_once(compiler *c, const ast_stmt *written, node *into) {
    const shared_name *named = written->name.text ? shared_named(c, &c->onces, written->name, NAMED_ONCE_WORDS) : NULL;
    if (named) into->owner = named->owner;
    etho_add_blocks(c, written, into);
}

void etho_finally(compiler *c, const ast_stmt *written, node *into) {
    if (!etho_reserve_children(c, into, 2)) return;
    etho_add_child(into, etho_statement(c, written->body, hash_add(into->key, 0)));
    c->in.first_break = NULL;
    c->in.exposure = FAILURE_HARMLESS;
    etho_add_child(into, etho_instant_block(c, written->otherwise, "a 'finally' block", hash_add(into->key, 1)));
}

void etho_timeline(compiler *c, const ast_stmt *written, node *into) {
    head *next = ARENA_NEW(c->nodes, head, written->child_count);
    if (!next || !etho_reserve_children(c, into, written->child_count)) return;
    into->heads = next;
    c->in.exposure = FAILURE_HARMLESS;
    for (const ast_stmt *entry = written->children; entry; entry = entry->next, next++) {
        c->in.key = hash_add(into->key, into->child_count);
        c->in.keys_taken = 0;
        next->test = etho_duration(c, entry->duration);
        if (entry->period) next->every = etho_duration(c, entry->period);
        if (entry->value) next->times = etho_expect_sort(c, entry->value, ETHO_INT);
        etho_add_child(into, etho_instant_block(c, entry->body, "a timeline's entry", hash_add(c->in.key, 0)));
    }
}
