/* Builds the members of each owner, and hands them to lowering. */
#include "compile/habits.h"
#include "compile/statement.h"
#include "compile/trace_marks.h"

/* The members without a name are told apart by their sort, and their place among those of that sort. */
typedef struct member_counts {
    sibling_counts roots;
    uint32_t moments[ON_DRAW + 1];
    name_map events;
} member_counts;

typedef struct member {
    const ast_decl *declaration;
    uint64_t key;
    member_node built;
    bool has_stand_ins;
} member;

typedef struct owner_code {
    const symbol *of;
    ARRAY(member) members;
} owner_code;

static uint64_t handler_key(compiler *c, uint64_t key, member_counts *counts, const ast_decl *handler) {
    key = hash_add(key, handler->moment);
    if (handler->moment != ON_EVENT) return hash_add(key, counts->moments[handler->moment]++);
    uint32_t *count = etho_map_get(&counts->events, handler->name.text);
    if (!count) count = ARENA_NEW(&c->work, uint32_t, 1);
    if (!count || !etho_map_put(&c->work, &counts->events, handler->name.text, count)) return 0;
    return hash_add(hash_name(key, handler->name.text), (*count)++);
}

static uint64_t member_key(compiler *c, const symbol *of, member_counts *counts, const ast_decl *declaration) {
    uint64_t key = hash_add(hash_name(0, of->name), declaration->kind);
    if (declaration->kind == DECL_HANDLER) return handler_key(c, key, counts, declaration);
    if (declaration->kind == DECL_ROOT) return sibling_key(key, &counts->roots, declaration->body);
    return declaration->kind == DECL_HAS ? key : hash_name(key, declaration->name.text);
}

static const char *why_no_moment(ast_moment moment, owner_sort sort) {
    if (moment == ON_START && sort != OWNER_WORLD) return "only the world has 'on start'; an agent has 'on spawn'";
    if (moment == ON_SPAWN && sort == OWNER_WORLD) return "the world is not spawned; it has 'on start'";
    if (moment == ON_DESTROY && sort == OWNER_WORLD) return "the world has no 'on destroy'";
    if ((moment == ON_ATTACH || moment == ON_DETACH) && sort != OWNER_BEHAVIOUR) {
        return "only a behaviour has 'on attach' and 'on detach'";
    }
    return NULL;
}

static void add_input(compiler *c, node *into, local *input, uint32_t word) {
    expr *value = input ? etho_make_leaf(c, EXPR_INPUT, input->type) : NULL;
    if (!value) return;
    value->number = word;
    etho_add_child(into, etho_let_node(c, input, value));
}

static node *event_handler(compiler *c, member *of) {
    const ast_decl *handler = of->declaration;
    const symbol *heard = etho_expect_event(c, handler->name);
    c->in.handled = heard;
    local **inputs = etho_bind_event(c, heard, handler->items);
    node *body = etho_instant_block(c, handler->body, "a handler", of->key);
    node *whole = etho_new_node(c, NODE_SEQUENCE, ~of->key);
    if (!heard || !inputs || !etho_reserve_children(c, whole, heard->parameter_count + 2)) return NULL;
    of->built.event = heard->event;
    add_input(c, whole, inputs[0], INPUT_SENDER);
    for (uint32_t i = 0; i < heard->event->field_count; i++) {
        add_input(c, whole, inputs[1 + i], INPUT_FIELDS + heard->event->fields[i].word);
    }
    etho_add_child(whole, body);
    return whole;
}

static node *moment_handler(compiler *c, member *of) {
    static const moment moments[] = {
        [ON_TICK] = AT_TICK,     [ON_LATE_TICK] = AT_LATE, [ON_SPAWN] = AT_SPAWN, [ON_DESTROY] = AT_DESTROY,
        [ON_ATTACH] = AT_ATTACH, [ON_DETACH] = AT_DETACH,  [ON_START] = AT_SPAWN, [ON_DRAW] = AT_DRAW};
    const ast_decl *handler = of->declaration;
    const char *refusal = why_no_moment(handler->moment, c->owner->sort);
    if (refusal) return COMPLAIN(c, handler->name.at, "%s", refusal);
    of->built.moment = moments[handler->moment];
    if (handler->moment == ON_DRAW) return etho_draw_handler(c, handler, of->key);

    local *parent = NULL, *cloned = NULL;
    if (handler->moment == ON_SPAWN) etho_declare_optional(c, "parent", plain_type(ETHO_AGENT), &parent);
    if (handler->moment == ON_SPAWN || handler->moment == ON_ATTACH) {
        etho_declare_optional(c, "cloned", plain_type(ETHO_BOOL), &cloned);
    }
    node *body = etho_instant_block(c, handler->body, "a handler", of->key);
    if (!parent && !cloned) return body;
    node *whole = etho_new_node(c, NODE_SEQUENCE, ~of->key);
    if (!etho_reserve_children(c, whole, 3)) return NULL;
    add_input(c, whole, parent, INPUT_SENDER);
    add_input(c, whole, cloned, INPUT_CLONED);
    etho_add_child(whole, body);
    return whole;
}

static node *starting_assignment(compiler *c, const variable *started, const expr *value) {
    node *assignment = etho_new_node(c, NODE_ASSIGN, hash_name(c->in.key, started->name));
    expr *target = etho_make_leaf(c, EXPR_VARIABLE, started->type);
    if (!assignment || !target) return NULL;
    target->variable = started;
    assignment->target = target;
    assignment->value = value;
    return assignment;
}

static bool is_zero(const expr *constant) {
    static const uint32_t zero[MAX_ITEM_WORDS] = {0};
    if (constant->form == EXPR_LIST) return constant->count == 0;
    return constant->form == EXPR_TEXT ? constant->text.length == 0 : !memcmp(constant->words, zero, sizeof zero);
}

static node *variable_start(compiler *c, const ast_decl *declaration) {
    const symbol *declared = etho_table_get(c->in.scope->members, declaration->name.text, SYMBOL_VARIABLE);
    if (!declared || !declared->value || is_zero(declared->value)) return NULL;
    c->size += declared->value->count;
    return starting_assignment(c, declared->variable, declared->value);
}

static node *has_arguments(compiler *c, const ast_decl *declaration) {
    uint32_t count = 0;
    for (const ast_item *item = declaration->items; item; item = item->next) {
        for (const ast_argument *argument = item->arguments; argument; argument = argument->next) count++;
    }
    node *whole = count ? etho_new_node(c, NODE_SEQUENCE, c->in.key) : NULL;
    if (!etho_reserve_children(c, whole, count)) return NULL;
    for (const ast_item *item = declaration->items; item; item = item->next) {
        const symbol *behaviour = etho_find_global(c->symbols, item->name.text, SYMBOL_BEHAVIOUR);
        node starts = {0};
        if (behaviour) etho_starting_values(c, behaviour, item->arguments, true, &starts);
        for (uint32_t i = 0; i < starts.argument_count; i++) {
            node *assignment = starting_assignment(c, starts.arguments[i].variable, starts.arguments[i].value);
            etho_add_child(whole, etho_finish_node(c, assignment));
        }
    }
    return whole;
}

/* NULL if there is nothing to run. */
static node *member_body(compiler *c, member *of) {
    const ast_decl *declaration = of->declaration;
    bool gives_start =
        declaration->kind == DECL_VAR || declaration->kind == DECL_HAS || declaration->kind == DECL_FIELD;
    of->built.moment = gives_start ? AT_INIT : AT_TICK;
    switch (declaration->kind) {
    case DECL_VAR: return variable_start(c, declaration);
    case DECL_HAS: return has_arguments(c, declaration);
    case DECL_FIELD: return etho_starting_fill(c, declaration);
    case DECL_RULE: return declaration->is_manual ? NULL : etho_callee_body(c, declaration);
    case DECL_HANDLER:
        c->in.exposure = FAILURE_ENDS_HANDLER;
        return declaration->moment == ON_EVENT ? event_handler(c, of) : moment_handler(c, of);
    default: {
        node *root = etho_statement(c, declaration->body, of->key);
        return declaration->body->kind == STMT_TIMELINE ? etho_wrap_node(c, NODE_ONCE, root) : root;
    }
    }
}

static void build_member(compiler *c, const symbol *container, member *of) {
    context outer;
    c->owner = container->owner;
    if (c->program->origin.tracing) c->program->origin.tracing->owner = container;
    c->size = 0;
    c->has_stand_ins = false;
    etho_enter_code(c, container, (span){0}, &outer);
    c->in.key = of->key;
    etho_move_to(c, of->declaration->at);
    node *body = member_body(c, of);
    of->built.body = body ? etho_finish_node(c, body) : NULL;
    of->has_stand_ins = c->has_stand_ins;
    etho_leave_code(c, &outer);
}

static void survey_owner(compiler *c, owner_code *code) {
    member_counts counts = {0};
    for (size_t i = 0; i < code->of->parts.count && !etho_out_of_memory(c); i++) {
        const ast_decl *declaration = code->of->parts.items[i];
        if (declaration->kind == DECL_RATE || declaration->kind == DECL_SIZE || declaration->kind == DECL_TREE)
            continue;
        member surveyed = {.declaration = declaration, .key = member_key(c, code->of, &counts, declaration)};
        build_member(c, code->of, &surveyed);
        etho_size_fits(c, c->size, declaration->name.at);
        if (surveyed.built.body && !ARENA_PUSH(&c->work, code->members, surveyed)) return;
    }
}

static void expand_owner(compiler *c, const owner_code *code) {
    for (size_t i = 0; i < code->members.count && !c->too_deep && !etho_out_of_memory(c); i++) {
        if (code->members.items[i].has_stand_ins) build_member(c, code->of, &code->members.items[i]);
    }
}

static void lower_owner(compiler *c, const owner_code *code) {
    owner *lowered = code->of->owner;
    member_node *members = ARENA_NEW(&c->work, member_node, code->members.count);
    if (!members) return;
    for (size_t i = 0; i < code->members.count; i++) {
        ast_decl_kind kind = code->members.items[i].declaration->kind;
        members[i] = code->members.items[i].built;
        if ((kind == DECL_ROOT || kind == DECL_RULE) && lowered->sort != OWNER_WORLD)
            members[i].body = etho_unless_halted(c, members[i].body);
    }
    if (etho_has_failed(c)) return;
    if (code->of->declaration) c->at = code->of->declaration->name.at;
    if (!etho_lower_owner(c->lowering, lowered, members, code->members.count)) {
        c->out_of_memory = true;
    } else if (lowered->words > c->def->max_agent_bytes / sizeof(uint32_t)) {
        COMPLAIN(c, code->of->declaration->name.at,
                 "the variables and running state of '%s' pass the limit of %lu bytes", lowered->name,
                 (unsigned long)c->def->max_agent_bytes);
    }
}

void etho_compile_owners(compiler *c) {
    ARRAY(owner_code) owners = {0};
    for (size_t i = 0; i < c->symbols->table.all.count; i++) {
        const symbol *declared = c->symbols->table.all.items[i];
        if (declared->members && !ARENA_PUSH(&c->work, owners, (owner_code){.of = declared})) return;
    }
    etho_start_marking(c);
    for (size_t i = 0; i < owners.count; i++) survey_owner(c, &owners.items[i]);
    for (size_t i = 0; i < owners.count; i++) etho_warn_of_idle_trees(c, owners.items[i].of);
    c->expanding = !etho_has_failed(c);
    for (size_t i = 0; i < owners.count && c->expanding; i++) expand_owner(c, &owners.items[i]);
    etho_check_cooldown_names(c);
    for (size_t i = 0; i < owners.count && !etho_has_failed(c); i++) lower_owner(c, &owners.items[i]);
}
